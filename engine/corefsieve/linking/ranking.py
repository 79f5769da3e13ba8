"""The part of the kernel that selects among an anaphor's acceptable candidates with a classifier."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from corefsieve.models.encoding import MAX_CODE
from corefsieve.models.softmax import compute_odds, normalize_odds
from corefsieve.models.trees import TreeEnsemble, score_rows
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.jit import compile_inlined

_compute_odds = compile_inlined(compute_odds)
_normalize_odds = compile_inlined(normalize_odds)


class Source(IntEnum):
    """Where an entity feature gets its value."""

    TEST = 0
    """1 if a test accepts the pair, else 0."""
    SIZE = 1
    """The number of the entity's mentions."""
    COUNT = 2
    """The number of the entity's values in a pool."""
    RANK = 3
    """The number of distinct entities that precede the candidate's entity in search order."""
    CANDIDATES = 4
    """The number of acceptable candidates in the candidate's entity."""
    NEARER = 5
    """The number of those that precede the candidate in search order."""


class EntityFeature(NamedTuple):
    """A row of `Ranking.entity_features`."""

    source: int
    operand: int = 0
    """The first instruction for `Source.TEST`, or the pool for `Source.COUNT`."""
    side: int = 0
    """`kernel.ANAPHOR_SIDE` or `kernel.CANDIDATE_SIDE`."""


FEATURE_SOURCE_COLUMN = EntityFeature._fields.index("source")
FEATURE_OPERAND_COLUMN = EntityFeature._fields.index("operand")
FEATURE_SIDE_COLUMN = EntityFeature._fields.index("side")


class CandidateBuffers(NamedTuple):
    """Scratch space for one anaphor's candidates, because the kernel cannot allocate.

    Each array has `max_candidates` rows, and is int64 unless noted.
    """

    pair: Array
    """By candidate: the index of its pair. Written by the caller of `select_best_candidate`."""
    entity: Array
    """By candidate: the root of its entity. Written by the caller of `select_best_candidate`."""
    rank: Array
    """By candidate: the value of `Source.RANK`."""
    nearer_count: Array
    """By candidate: the value of `Source.NEARER`."""
    entity_by_rank: Array
    candidate_count_by_rank: Array
    odds_by_rank: Array
    """float64. The sum over the entity's candidates."""
    unscored_pair: Array
    """The indices of the pairs that the trees must score."""
    unscored_rows: Array
    """uint8, (max_candidates, feature_count). The feature codes of those pairs."""
    new_scores: Array
    """float64. The trees' output for those pairs."""

    @staticmethod
    def allocate(max_candidates: int, feature_count: int) -> CandidateBuffers:
        """Return uninitialized buffers."""
        return CandidateBuffers(
            pair=np.empty(max_candidates, np.int64),
            entity=np.empty(max_candidates, np.int64),
            rank=np.empty(max_candidates, np.int64),
            nearer_count=np.empty(max_candidates, np.int64),
            entity_by_rank=np.empty(max_candidates, np.int64),
            candidate_count_by_rank=np.empty(max_candidates, np.int64),
            odds_by_rank=np.empty(max_candidates),
            unscored_pair=np.empty(max_candidates, np.int64),
            unscored_rows=np.empty((max_candidates, feature_count), np.uint8),
            new_scores=np.empty(max_candidates),
        )


class Ranking(NamedTuple):
    """A classifier with its inputs and outputs for one kernel run.

    The kernel writes `entity_codes`, `scores`, `probabilities` and `buffers`. Codes are uint8, with a column for each
    feature of their group. Scores and probabilities are float64, (pair_count,).
    """

    is_enabled: bool
    uses_softmax: bool
    """Whether the candidates compete in one softmax. If not, each has an independent probability."""
    threshold: float
    """The minimum probability of a link."""
    trees: TreeEnsemble
    anaphor_codes: Array
    """A row per mention."""
    candidate_codes: Array
    """A row per mention."""
    pair_codes: Array
    """A row per pair."""
    entity_features: Array
    """int64, an `EntityFeature` per row."""
    cached_codes: Array
    """The `entity_codes` of an earlier run, or empty."""
    cached_scores: Array
    """The `scores` of that run. A pair whose entity codes are unchanged reuses its score."""
    entity_codes: Array
    """A row per pair."""
    scores: Array
    """NaN until computed."""
    probabilities: Array
    """NaN for a pair that was not ranked."""
    buffers: CandidateBuffers


_NO_CODES = np.zeros((0, 0), np.uint8)
NO_RANKING = Ranking(
    is_enabled=False,
    uses_softmax=False,
    threshold=np.nan,
    trees=TreeEnsemble.create_empty(),
    anaphor_codes=_NO_CODES,
    candidate_codes=_NO_CODES,
    pair_codes=_NO_CODES,
    entity_features=np.zeros((0, len(EntityFeature._fields)), np.int64),
    cached_codes=_NO_CODES,
    cached_scores=np.zeros(0),
    entity_codes=_NO_CODES,
    scores=np.zeros(0),
    probabilities=np.zeros(0),
    buffers=CandidateBuffers.allocate(max_candidates=0, feature_count=0),
)
"""For hand-written sieves. It has the array types of an enabled ranking, so the kernel compiles only once."""


@compile_inlined
def select_best_candidate(ranking: Ranking, anaphor: int, candidates: Array, candidate_count: int) -> int:
    """Return the highest-scoring pair of the most probable entity, or NONE if that is below `ranking.threshold`.

    Args:
        ranking: Its `buffers.pair` and `buffers.entity` hold the acceptable candidates, in search order.
        anaphor: The mention to link.
        candidates: The candidate mention of each pair.
        candidate_count: The number of candidates in the buffers, at least 1.
    """
    buffers, scores, probabilities = ranking.buffers, ranking.scores, ranking.probabilities
    _rank_entities(buffers, candidate_count)
    _score_candidates(ranking, anaphor, candidates, candidate_count)
    _compute_probabilities(ranking, candidate_count)
    best_pair = buffers.pair[0]
    for index in range(candidate_count):
        pair = buffers.pair[index]
        margin = probabilities[pair] - probabilities[best_pair]
        if margin > 0 or (margin == 0 and scores[pair] > scores[best_pair]):
            best_pair = pair
    return int(best_pair) if probabilities[best_pair] >= ranking.threshold else NONE


@compile_inlined
def _rank_entities(buffers: CandidateBuffers, candidate_count: int) -> None:
    """Number the candidates' entities in search order, count the candidates of each, and zero its odds."""
    entity_count = 0
    for index in range(candidate_count):
        entity, rank = buffers.entity[index], 0
        while rank < entity_count and buffers.entity_by_rank[rank] != entity:
            rank += 1
        if rank == entity_count:
            buffers.entity_by_rank[rank] = entity
            buffers.candidate_count_by_rank[rank] = 0
            buffers.odds_by_rank[rank] = 0
            entity_count += 1
        buffers.rank[index] = rank
        buffers.nearer_count[index] = buffers.candidate_count_by_rank[rank]
        buffers.candidate_count_by_rank[rank] += 1


@compile_inlined
def _score_candidates(ranking: Ranking, anaphor: int, candidates: Array, candidate_count: int) -> None:
    """Fill in the candidates' scores that are NaN, from the cache or else from the trees."""
    buffers, features, entity_codes = ranking.buffers, ranking.entity_features, ranking.entity_codes
    unscored_count = 0
    for index in range(candidate_count):
        pair = buffers.pair[index]
        if not np.isnan(ranking.scores[pair]):
            continue
        for feature in range(len(features)):
            source = features[feature, FEATURE_SOURCE_COLUMN]
            if source == Source.RANK:
                entity_codes[pair, feature] = min(buffers.rank[index], MAX_CODE)
            elif source == Source.CANDIDATES:
                entity_codes[pair, feature] = min(buffers.candidate_count_by_rank[buffers.rank[index]], MAX_CODE)
            elif source == Source.NEARER:
                entity_codes[pair, feature] = min(buffers.nearer_count[index], MAX_CODE)
        if len(ranking.cached_scores) and _are_equal(entity_codes[pair], ranking.cached_codes[pair]):
            ranking.scores[pair] = ranking.cached_scores[pair]
            if not np.isnan(ranking.scores[pair]):
                continue
        row = buffers.unscored_rows[unscored_count]
        column = _copy_codes(ranking.anaphor_codes[anaphor], row, 0)
        column = _copy_codes(ranking.candidate_codes[candidates[pair]], row, column)
        column = _copy_codes(ranking.pair_codes[pair], row, column)
        _copy_codes(entity_codes[pair], row, column)
        buffers.unscored_pair[unscored_count] = pair
        unscored_count += 1
    score_rows(ranking.trees, buffers.unscored_rows, unscored_count, buffers.new_scores)
    for index in range(unscored_count):
        ranking.scores[buffers.unscored_pair[index]] = buffers.new_scores[index]


@compile_inlined
def _compute_probabilities(ranking: Ranking, candidate_count: int) -> None:
    """Fill in the candidates' probabilities. Under a softmax, each gets the sum over its entity's candidates."""
    buffers, total_odds = ranking.buffers, 0.0
    for index in range(candidate_count):
        odds = _compute_odds(ranking.scores[buffers.pair[index]])
        if ranking.uses_softmax:
            buffers.odds_by_rank[buffers.rank[index]] += odds
            total_odds += odds
        else:
            ranking.probabilities[buffers.pair[index]] = _normalize_odds(odds, odds)
    if ranking.uses_softmax:
        for index in range(candidate_count):
            entity_odds = buffers.odds_by_rank[buffers.rank[index]]
            ranking.probabilities[buffers.pair[index]] = _normalize_odds(entity_odds, total_odds)


@compile_inlined
def _are_equal(left_codes: Array, right_codes: Array) -> bool:
    differing_bits = 0
    for column in range(len(left_codes)):
        differing_bits |= left_codes[column] ^ right_codes[column]
    return differing_bits == 0


@compile_inlined
def _copy_codes(source: Array, target: Array, start: int) -> int:
    """Copy `source` to `target` at `start`, and return the end offset."""
    destination = target[start:]
    for column in range(len(source)):
        destination[column] = source[column]
    return start + len(source)
