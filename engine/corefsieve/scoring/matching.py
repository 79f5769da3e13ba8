"""Match the mentions of a response to the mentions of a key."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from corefsieve.document import Document, Mention, Node
from corefsieve.errors import InputError
from corefsieve.scoring.assignment import find_best_alignment

MATCH_MODES = ("exact", "head", "partial")
MISSING_HEAD_MODES = ("tree", "first")
FIRST_WORD_HINT = "--missing-heads first takes the first word, as the CorefUD scorer does"

type Chains = list[list[int]]
"""Entities as lists of mention ids."""
type Position = int | Node
"""A word's index, or an empty node."""

# The CorefUD scorer's weight for matching a zero's parent and relation, relative to matching its parent alone.
_LABELLED_WEIGHT = 10
_TIE_BREAK_BONUS = 1e-7


class _Extent(NamedTuple):
    nodes: frozenset[Position]
    head: Position
    dependencies: frozenset[tuple[str, str]] = frozenset()


def should_use_conll_scorer(document: Document) -> bool:
    """Return whether the source format selects the CoNLL scorer where it differs from the CorefUD scorer."""
    return document.source is not None and document.source.format == "conll"


def lacks_heads(document: Document) -> bool:
    """Return whether a mention of `document` has no annotated head, and more than one word that could be its head."""
    return any(
        mention.head is None and not mention.shape and mention.token_end - mention.token_start > 1
        for _, mention in document.iter_numbered_mentions()
    )


def match_entities(
    key: Document, response: Document, match: str, singletons: bool, zeros: bool, missing_heads: str
) -> tuple[Chains, Chains]:
    """Convert the entities of both documents to chains in which matching mentions have the same id.

    Args:
        key: The gold document.
        response: The predicted document, with the same words.
        match: One of `MATCH_MODES`.
        singletons: Whether to keep entities with one mention.
        zeros: Whether to keep mentions headed by an empty node.
        missing_heads: One of `MISSING_HEAD_MODES`.

    Returns:
        The key's chains and the response's chains.

    Raises:
        InputError: If `match` needs heads from trees, and neither document has trees.
    """
    parents = (key.words.head or response.words.head) if missing_heads == "tree" else ()
    if (
        match != "exact"
        and missing_heads == "tree"
        and key.entities
        and all(mention.head is None and not mention.shape for _, mention in key.iter_numbered_mentions())
    ):
        if not parents:
            message = f"{match} matching needs heads or trees, and {key.label} has neither; {FIRST_WORD_HINT}"
            raise InputError(message, key.location)
        # Derive the heads of both sides from the trees, because heads from different sources would not match.
        key, response = _strip_heads(key), _strip_heads(response)
    key_extents, key_chains = _index_mentions(key, parents, match, singletons, zeros)
    response_extents, response_chains = _index_mentions(response, parents, match, singletons, zeros)
    key_index_by_response = _match_mentions(key_extents, response_extents, match)
    key_size = len(key_extents)
    chains = [
        [key_index_by_response.get(mention, key_size + mention) for mention in chain] for chain in response_chains
    ]
    if should_use_conll_scorer(response):
        return key_chains, _drop_duplicate_matches(chains, key_size)
    return _deduplicate_within_chains(key_chains), _deduplicate_within_chains(chains)


def _strip_heads(document: Document) -> Document:
    entities = [
        replace(entity, mentions=[replace(mention, head=None) for mention in entity.mentions])
        for entity in document.entities
    ]
    return replace(document, entities=entities)


def _deduplicate_within_chains(chains: Chains) -> Chains:
    """Count a span once in each entity that has it, as the CorefUD scorer does."""
    return [list(dict.fromkeys(chain)) for chain in chains]


def _drop_duplicate_matches(chains: Chains, key_size: int) -> Chains:
    """Keep only the first response mention that matches each key mention, as the CoNLL scorer does."""
    seen: set[int] = set()
    kept: Chains = []
    for chain in chains:
        kept.append([])
        for mention in chain:
            if mention >= key_size or mention not in seen:
                seen.add(mention)
                kept[-1].append(mention)
    return [chain for chain in kept if chain]


def _index_mentions(
    document: Document, parents: Sequence[int], match: str, singletons: bool, zeros: bool
) -> tuple[list[_Extent], Chains]:
    """Return the distinct extents in document order, and the entities as indices into them."""
    entities = [
        [
            ((mention.token_start, mention.token_end), _compute_extent(mention, parents, zeros))
            for mention in entity.mentions
        ]
        for entity in document.entities
    ]
    if not zeros:
        entities = [[(span, extent) for span, extent in entity if isinstance(extent.head, int)] for entity in entities]
    entities = [entity for entity in entities if len(entity) > (0 if singletons else 1)]
    sorted_by_span = sorted((pair for entity in entities for pair in entity), key=itemgetter(0))
    extents = {_get_match_key(extent, match): extent for _, extent in sorted_by_span}
    indices = {match_key: index for index, match_key in enumerate(extents)}
    chains = [[indices[_get_match_key(extent, match)] for _, extent in entity] for entity in entities]
    return list(extents.values()), chains


def _get_match_key(extent: _Extent, match: str) -> object:
    return (extent.nodes, extent.head) if match == "head" else extent.nodes


def _compute_extent(mention: Mention, parents: Sequence[int], zeros: bool) -> _Extent:
    shape = mention.shape
    if shape is None:
        words = range(mention.token_start, mention.token_end)
        head = mention.head
        if head is None:
            head = next(word for word in words if not parents or parents[word] not in words)
        return _Extent(frozenset(words), head)
    nodes: set[Position] = set()
    for first, last in shape.parts:
        nodes.update(range(first.word + bool(first.empty), last.word + 1))
        nodes.update(node for node in (first, last, shape.head) if node.empty and zeros)
    return _Extent(frozenset(nodes), shape.head if shape.head.empty else shape.head.word, shape.dependencies)


def _match_mentions(key: list[_Extent], response: list[_Extent], match: str) -> dict[int, int]:
    """Map response indices to key indices: first zeros by dependencies, then equal extents, then overlapping ones."""
    matches = _align_mentions(_compute_zero_similarities(key, response))
    matched_key_indices = set(matches.values())
    unmatched_key_indices = {
        _get_match_key(extent, match): index for index, extent in enumerate(key) if index not in matched_key_indices
    }
    for index, extent in enumerate(response):
        if index not in matches and (match_key := _get_match_key(extent, match)) in unmatched_key_indices:
            matches[index] = unmatched_key_indices.pop(match_key)
    if match == "exact":
        return matches
    key_indices_by_head = defaultdict(list)
    for index in unmatched_key_indices.values():
        key_indices_by_head[key[index].head].append(index)
    overlaps = {
        (key_index, index): len(extent.nodes & key[key_index].nodes) / len(key[key_index].nodes)
        for index, extent in enumerate(response)
        if index not in matches
        for node in ([extent.head] if match == "head" else extent.nodes)
        for key_index in key_indices_by_head.get(node, ())
        if match == "head" or extent.nodes <= key[key_index].nodes
    }
    return matches | _align_mentions(overlaps)


def _align_mentions(similarity: dict[tuple[int, int], float]) -> dict[int, int]:
    """Map response indices to key indices, maximizing `similarity[key, response]`. Earlier mentions win ties."""
    weights = {pair: value + _TIE_BREAK_BONUS / (1 + sum(pair)) for pair, value in similarity.items() if value}
    if not weights:
        return {}
    key, response = np.array(list(weights)).T
    is_selected = find_best_alignment(key, response, np.array(list(weights.values())))
    return dict(zip(response[is_selected].tolist(), key[is_selected].tolist(), strict=True))


def _compute_zero_similarities(key: list[_Extent], response: list[_Extent]) -> dict[tuple[int, int], float]:
    key_indices_by_sentence = defaultdict(list)
    for index, extent in enumerate(key):
        if isinstance(extent.head, Node):
            key_indices_by_sentence[extent.head.sentence].append(index)
    return {
        (key_index, index): _LABELLED_WEIGHT * _compute_dice(extent.dependencies, key[key_index].dependencies)
        + _compute_dice(
            {parent for parent, _ in extent.dependencies}, {parent for parent, _ in key[key_index].dependencies}
        )
        for index, extent in enumerate(response)
        if isinstance(extent.head, Node)
        for key_index in key_indices_by_sentence[extent.head.sentence]
    }


def _compute_dice(left: Set[object], right: Set[object]) -> float:
    return 2 * len(left & right) / (len(left) + len(right)) if left and right else 0.0
