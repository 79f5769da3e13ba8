"""Convert the user's annotations of a document to assertions about word ranges."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from corefsieve.document import Document
from corefsieve.errors import InputError
from corefsieve.frontends.user_spans import create_span_error, find_word_span
from corefsieve.mentions.name_index import NameIndex, NameMatch, collect_facts
from corefsieve.packs.knowledge_rules import KnowledgeRules


class AssertionStrength(IntEnum):
    """What an assertion requires. Of two assertions about one mention, the higher value takes precedence."""

    LABEL = 0
    """The facts apply to the extracted mention, if there is one."""
    NAMED_ENTITY = 1
    """A mention covers the range, and may have the edges that the pack extracted."""
    LISTED_NAME = 2
    """As `NAMED_ENTITY`, unless the range is only part of a longer name."""
    MENTION = 3
    """A mention has exactly this range."""


class Assertion(NamedTuple):
    """Facts that the user states about the half-open word range from `start` to `end`."""

    start: int
    end: int
    strength: AssertionStrength
    facts: Mapping[str, str]


def has_user_annotations(document: Document) -> bool:
    """Return whether the user supplied mentions, named entities or names with `document`."""
    return bool(document.given.mentions or document.given.named_entities or document.given.names)


def iter_assertions(document: Document, shared_index: NameIndex | None, rules: KnowledgeRules) -> Iterator[Assertion]:
    """Yield an assertion for each of the user's named entities, name occurrences and mentions in `document`.

    Args:
        document: A tokenized document.
        shared_index: The names that apply to all documents. The document's names take precedence over them.
        rules: Maps the user's labels to the pack's.

    Raises:
        InputError: A name or span is invalid, or one span is assigned to two entities.
    """
    name_indexes = [shared_index] if shared_index else []
    if document.given.names:
        try:
            name_indexes.append(NameIndex(document.given.names, rules))
        except InputError as error:
            raise error.add_document_context(document.id, document.location) from None

    def get_entity_facts(name: str) -> dict[str, str]:
        if not name:
            return {}
        # A numeric label groups mentions, but does not name their entity.
        return {**collect_facts(name, name_indexes), "entity": name, "entity_name": "" if name.isdecimal() else name}

    for char_span in document.given.named_entities:
        start, end, label = find_word_span(document, char_span)
        pack_type = rules.labels["type"].get(label.casefold())
        strength = AssertionStrength.NAMED_ENTITY if pack_type else AssertionStrength.LABEL
        yield Assertion(start, end, strength, {"type": pack_type or label})
    matches = [match for index in reversed(name_indexes) for match in index.find_matches(document)]
    for start, end, name in _select_outermost_matches(matches):
        if name:
            yield Assertion(start, end, AssertionStrength.LISTED_NAME, get_entity_facts(name))
    name_by_range: dict[tuple[int, int], str] = {}
    for char_span in document.given.mentions:
        start, end, label = find_word_span(document, char_span)
        name = next(filter(None, (index.get_canonical_name(label) for index in reversed(name_indexes))), label)
        if name and name_by_range.setdefault((start, end), name) != name:
            raise create_span_error(document, char_span, f"is given as both '{name_by_range[start, end]}' and '{name}'")
        yield Assertion(start, end, AssertionStrength.MENTION, get_entity_facts(name))


def _select_outermost_matches(matches: list[NameMatch]) -> Iterator[NameMatch]:
    """Yield non-overlapping matches, preferring the leftmost and then the longest."""
    previous_end = 0
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if match.start >= previous_end:
            yield match
            previous_end = match.end
