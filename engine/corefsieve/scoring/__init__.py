"""Score a response against a key with the metrics of the CoNLL and CorefUD scorers."""

import logging
import operator
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import NamedTuple

import numpy as np

from corefsieve.document import Document
from corefsieve.document.ids import IdAllocator, normalize_line
from corefsieve.errors import InputError, format_unknown_name
from corefsieve.scoring.matching import (
    FIRST_WORD_HINT,
    MATCH_MODES,
    MISSING_HEAD_MODES,
    Chains,
    lacks_heads,
    match_entities,
    should_use_conll_scorer,
)
from corefsieve.scoring.metrics import Clustering, ClusteringComparison, Score, Scores, compute_metric_score
from corefsieve.scoring.repeats import compute_counts_with_repeats, has_repeated_mention
from corefsieve.utils.arrays import Array
from corefsieve.utils.gc import pause_gc

_logger = logging.getLogger("corefsieve")

__all__ = ["MATCH_MODES", "Score", "Scores", "score", "score_pairs"]


def score(
    key: Iterable[Document],
    response: Iterable[Document],
    *,
    match: str = "exact",
    singletons: bool = False,
    zeros: bool = True,
    missing_heads: str = "tree",
) -> Scores:
    """Score a response against a key. Documents are paired by id, and in order where a file gave no id.

    Args:
        key: The gold documents.
        response: The predicted documents, in any order.
        match: How mentions are matched: "exact", "head" or "partial".
        singletons: Whether to score entities with one mention.
        zeros: Whether to score mentions headed by an empty node.
        missing_heads: The head of a mention that has no annotated one, for "head" and "partial" matching. "tree" takes
            the first word attached outside the mention; "first" takes its first word, as the CorefUD scorer does.

    Raises:
        InputError: If a document has no counterpart, paired documents differ in word count, the key has no entities,
            or `match` is unknown or needs heads that are unavailable.
    """
    pairs = _pair_documents(list(key), list(response))
    return score_pairs(pairs, match=match, singletons=singletons, zeros=zeros, missing_heads=missing_heads)


def score_pairs(
    pairs: Iterable[tuple[Document, Document]],
    *,
    match: str = "exact",
    singletons: bool = False,
    zeros: bool = True,
    missing_heads: str = "tree",
) -> Scores:
    """Score (key, response) `pairs` of documents. The options are those of `score`."""
    counts = compute_score_counts(pairs, match=match, singletons=singletons, zeros=zeros, missing_heads=missing_heads)
    return aggregate_scores([counts])


class ScoreCounts(NamedTuple):
    """The contribution of a batch of documents to the scores."""

    counts: dict[str, Array]
    """For each metric, the result of `ClusteringComparison.compute_counts`, with one row per document."""
    has_key_entities: bool
    has_response_entities: bool
    uses_conll_scorer: bool
    has_derived_heads: bool = False
    """Whether a head that is used for matching came from a tree instead of the annotation."""


def aggregate_scores(batches: Iterable[ScoreCounts]) -> Scores:
    """Sum `batches` into scores. Documents are added sequentially, so the result is bit-identical for any batching.

    Raises:
        InputError: If no key document has entities.
    """
    sums: dict[str, Array] = {}
    has_key_entities = has_response_entities = uses_conll_scorer = has_derived_heads = False
    for batch in (batch for batch in batches if batch.counts):
        for metric, counts in batch.counts.items():
            sums[metric] = np.concatenate([sums.get(metric, counts[:0]), counts]).cumsum(axis=0)[-1:]
        has_key_entities |= batch.has_key_entities
        has_response_entities |= batch.has_response_entities
        has_derived_heads |= batch.has_derived_heads
        uses_conll_scorer = batch.uses_conll_scorer
    if not has_key_entities:
        raise InputError("the key has no coreference annotation to score against")
    if not has_response_entities:
        _logger.warning("The response has no coreference annotation, so every score is 0.")
    if has_derived_heads:
        _logger.warning("Mentions without an annotated head got theirs from the trees; %s.", FIRST_WORD_HINT)
    return Scores(**{metric: compute_metric_score(counts[0], uses_conll_scorer) for metric, counts in sums.items()})


def compute_score_counts(
    pairs: Iterable[tuple[Document, Document]],
    *,
    match: str,
    singletons: bool,
    zeros: bool,
    missing_heads: str = "tree",
) -> ScoreCounts:
    """Count every metric for (key, response) `pairs`, for `aggregate_scores`. The options are those of `score`."""
    if match not in MATCH_MODES:
        raise InputError(format_unknown_name("match mode", match, MATCH_MODES))
    if missing_heads not in MISSING_HEAD_MODES:
        raise InputError(format_unknown_name("value of missing_heads", missing_heads, MISSING_HEAD_MODES))
    chain_pairs: list[tuple[Chains, Chains]] = []
    rows_with_repeats = {}
    has_key_entities = has_response_entities = uses_conll_scorer = has_derived_heads = False
    for key, response in pairs:
        if len(key.words) != len(response.words):
            word_counts = f"{len(key.words)} words in the key but {len(response.words)} in the response"
            raise InputError(f"document {key.label} has {word_counts}", response.location)
        has_key_entities |= bool(key.entities)
        has_response_entities |= bool(response.entities)
        if 2 * sum(map(operator.ne, key.words.form, response.words.form, strict=False)) > len(key.words):
            _logger.warning("Most words of document %s differ between the key and the response.", key.label)
        uses_conll_scorer = should_use_conll_scorer(response)
        if match != "exact" and missing_heads == "tree" and (key.words.head or response.words.head):
            has_derived_heads = has_derived_heads or lacks_heads(key) or lacks_heads(response)
        with pause_gc():
            chain_pair = match_entities(key, response, match, singletons, zeros, missing_heads)
        if uses_conll_scorer and any(map(has_repeated_mention, chain_pair)):
            rows_with_repeats[len(chain_pairs)] = compute_counts_with_repeats(*chain_pair)
        chain_pairs.append(chain_pair)
    if not chain_pairs:
        return ScoreCounts(counts={}, has_key_entities=False, has_response_entities=False, uses_conll_scorer=False)
    id_counts = [
        1 + max((max(chain) for chains in chain_pair for chain in chains), default=0) for chain_pair in chain_pairs
    ]
    key_clustering, response_clustering = (
        _build_clustering(documents, id_counts) for documents in zip(*chain_pairs, strict=True)
    )
    comparison = ClusteringComparison(key_clustering, response_clustering, len(chain_pairs))
    counts = {metric.name: comparison.compute_counts(metric.name) for metric in fields(Scores)}
    for index, rows in rows_with_repeats.items():
        for name, row in rows.items():
            counts[name][index] = row
    return ScoreCounts(counts, has_key_entities, has_response_entities, uses_conll_scorer, has_derived_heads)


def _build_clustering(documents: Iterable[Chains], id_counts: list[int]) -> Clustering:
    """Concatenate the chains of `documents`, offsetting mention ids by the `id_counts` of earlier documents."""
    indexed_chains = [(document, chain) for document, chains in enumerate(documents) for chain in chains]
    document = np.array([index for index, _ in indexed_chains], np.int64)
    entity = np.arange(len(indexed_chains)).repeat([len(chain) for _, chain in indexed_chains])
    mention = np.array([mention for _, chain in indexed_chains for mention in chain], np.int64)
    return Clustering(mention + np.cumsum([0, *id_counts])[document[entity]], entity, document)


def _pair_documents(key: list[Document], response: list[Document]) -> Iterator[tuple[Document, Document]]:
    """Pair documents by id, and the rest in order if a file gave no id."""
    responses_by_id: dict[tuple[str, int], list[Document]] = {}
    for document in response:
        responses_by_id.setdefault((normalize_line(document.id), document.part or 0), []).append(document)
    unpaired_keys = []
    allocator = IdAllocator()
    for document in key:
        # The writers append the part where the format has none, and a suffix to a repeated id.
        name, unique_id, part = normalize_line(document.id), normalize_line(document.unique_id), document.part or 0
        written_id = allocator.allocate_id(unique_id)
        candidates = [(name, part), (unique_id, 0)]
        if written_id != unique_id:
            candidates += [(name + written_id.removeprefix(unique_id), part), (written_id, 0)]
        if same_id_responses := next(filter(None, map(responses_by_id.get, candidates)), None):
            yield document, same_id_responses.pop(0)
        else:
            unpaired_keys.append(document)
    unpaired_responses = [document for same_id_responses in responses_by_id.values() for document in same_id_responses]
    for document in unpaired_keys:
        if not unpaired_responses or (_has_id(document) and _has_id(unpaired_responses[0])):
            detail = f", which has {unpaired_responses[0].label} instead" if unpaired_responses else ""
            raise InputError(f"the key's document {document.label} is not in the response{detail}", document.location)
        yield document, unpaired_responses.pop(0)
    if unpaired_responses:
        raise InputError(
            f"the response's document {unpaired_responses[0].label} is not in the key", unpaired_responses[0].location
        )


def _has_id(document: Document) -> bool:
    return document.source is None or document.source.has_id
