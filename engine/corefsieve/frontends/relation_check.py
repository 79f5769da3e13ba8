"""Detect dependency trees whose relations a pack does not declare."""

from collections import Counter
from collections.abc import Set

from corefsieve.document import Document
from corefsieve.packs.pack import GENERAL_GENRE, Pack

_MAX_UNKNOWN_RATIO = 0.02
"""A larger fraction of words with unknown relations indicates another label set, not isolated annotation errors."""
_MAX_LISTED_RELATIONS = 5


def find_unknown_relations(pack: Pack, document: Document, extra_relations: Set[str] = frozenset()) -> list[str]:
    """Return the relations of `document` that are in neither `tags.yaml` nor `extra_relations`, most frequent first.

    A subtype of a known relation is known. The result is empty if few words are affected, or `pack` declares none.
    """
    known, relations = pack.get_rules(GENERAL_GENRE).namespace.tagsets.get("deprel"), document.words.deprel
    if not known:
        return []
    unknown = {label for label in set(relations) - known - extra_relations if label.partition(":")[0] not in known}
    if not (unknown := unknown - {""}):
        return []
    counts = Counter(relation for relation in relations if relation in unknown)
    return [label for label, _ in counts.most_common()] if counts.total() > _MAX_UNKNOWN_RATIO * len(relations) else []


def describe_unconverted_relations(pack: Pack, converted: Document) -> str | None:
    """Return the end of an error message if `converted` has unknown relations after the pack's conversion steps."""
    if not (relations := find_unknown_relations(pack, converted, pack.parser_rules.relations)):
        return None
    labels = ", ".join(map(repr, relations[:_MAX_LISTED_RELATIONS]))
    return (
        f"relations that the pack '{pack.name}' neither knows nor converts ({labels}); use Universal Dependencies "
        "relations, or a pack that converts these in parser.yaml or declares them in tags.yaml"
    )
