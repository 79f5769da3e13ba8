"""Pair anaphors with candidates through an index or a window, without enumerating all pairs."""

from collections.abc import Iterator, Mapping

import numpy as np

from corefsieve.dsl.entity_tests import SetTest, ThresholdTest
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE, Expression, Variable
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.packs.model import PairRule, Sieve, Threshold
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.jit import compile_cached, compile_inlined
from corefsieve.utils.packing import pack_pair, unpack_high, unpack_low

MAX_COMPOSITE_KEYS = 300
"""The maximum number of combinations of several sets' values under which one mention is indexed."""

MAX_EXTRA_CANDIDATES = 100
"""How many candidates more than the search limit an anaphor with several keys can have in each direction."""

_SIDES = (ANAPHOR, CANDIDATE)
_NO_PAIRS = Frame(dict.fromkeys(_SIDES, np.zeros(0, np.int64)), 0)
_pack_pair, _unpack_high, _unpack_low = (
    compile_inlined(pack_pair),
    compile_inlined(unpack_high),
    compile_inlined(unpack_low),
)


def find_pairs(evaluator: Evaluator, rule: PairRule, thresholds: Mapping[str, Threshold]) -> Frame:
    """Return the pairs in the rule's search window that satisfy `rule.filters`."""
    anaphor_filters, candidate_filters, matches, pair_filters = rule.partitioned_filters
    side_rows = {}
    for side, conditions in ((ANAPHOR, anaphor_filters), (CANDIDATE, candidate_filters)):
        side_rows[side] = evaluator.select_rows(conditions, evaluator.get_full_frame(side))
        if not len(side_rows[side]):
            return _NO_PAIRS
    if rule.search.direction == "backward" and side_rows[CANDIDATE][0] >= side_rows[ANAPHOR][-1]:
        return _NO_PAIRS
    keys = list(_iter_index_keys(evaluator, rule, matches, side_rows, thresholds))
    anaphor_keys, candidate_keys = _combine_keys(side_rows, keys)
    search, words, mentions = rule.search, evaluator.words, evaluator.mentions
    index = pack_pair(candidate_keys.members, side_rows[CANDIDATE][candidate_keys.rows])
    index.sort()
    anaphors, candidates = _look_up_candidates(
        anaphors=side_rows[ANAPHOR][anaphor_keys.rows],
        keys=anaphor_keys.members,
        index=index,
        documents=mentions.document,
        sentences=mentions.sentence_index,
        max_distance=words.size if search.max_sentence_distance is None else search.max_sentence_distance,
        backward_limit=0 if search.direction == "forward" else search.limit,
        forward_limit=0 if search.direction == "backward" else search.limit,
    )
    pairs = Frame({ANAPHOR: anaphors, CANDIDATE: candidates}, len(anaphors))
    return pairs.take(evaluator.select_rows(pair_filters, pairs)) if pair_filters and pairs.size else pairs


def _iter_index_keys(
    evaluator: Evaluator,
    rule: PairRule,
    matches: list[Expression],
    side_rows: dict[Variable, Array],
    thresholds: Mapping[str, Threshold],
) -> Iterator[dict[Variable, RaggedArray]]:
    """Yield each index key, as a set of values for each mention in `side_rows`. A pair must share a value of each."""
    for match in matches:
        yield {
            side: evaluator.evaluate_sets(operand, Frame.from_rows(side, side_rows[side]))
            for operand in match.operands
            for side in operand.variables
        }
    for test in rule.test.operands:
        if isinstance(test, ThresholdTest) and _requires_high_pair_probability(test):
            keys = evaluator.get_table_keys(test.number.value)
            paired_keys = evaluator.words.lookups.find_paired_keys(
                keys[side_rows[ANAPHOR]], thresholds[test.threshold].values[0]
            )
            yield {ANAPHOR: paired_keys, CANDIDATE: RaggedArray.from_values(keys[side_rows[CANDIDATE]])}
            return
    if matches or rule.search.max_sentence_distance is not None:
        return
    # With no other key and no window, index an overlap with an entity by the mentions that have the values.
    for test in rule.test.operands:
        if isinstance(test, SetTest) and test.relation == "overlaps":
            operands = {operand.side: operand.values for operand in (test.left, test.right)}
            if len(operands) == 2 and all(values.body.variables for values in operands.values()):
                yield {
                    side: RaggedArray.from_values(evaluator.get_column(values)[side_rows[side]])
                    for side, values in operands.items()
                }
                return


def _requires_high_pair_probability(test: ThresholdTest) -> bool:
    """Return whether `test` sets a lower bound on a learned probability of the two mentions."""
    sides = {operand.value for operand in test.number.operands if operand.operator == "variable"}
    return test.number.operator == "learned" and test.comparator in (">", ">=") and len(sides) == 2


def _combine_keys(side_rows: dict[Variable, Array], keys: list[dict[Variable, RaggedArray]]) -> list[RaggedArray]:
    """Return the anaphors' and the candidates' composite keys: an integer per combination of a mention's values."""
    if not keys:
        return [RaggedArray(np.arange(size), np.zeros(size, np.int64), size) for size in map(len, side_rows.values())]
    combined = [keys[0][side] for side in _SIDES]
    for key in keys[1:]:
        for side_index, side in enumerate(_SIDES):
            previous = _limit_combinations(combined[side_index], key[side])
            values = key[side][previous.rows]
            members = pack_pair(previous.members[values.rows], values.members)
            combined[side_index] = RaggedArray(previous.rows[values.rows], members, previous.size)
        codes = np.sort(np.concatenate([sets.members for sets in combined]))
        combined = [RaggedArray(sets.rows, codes.searchsorted(sets.members), sets.size) for sets in combined]
    return combined


def _limit_combinations(sets: RaggedArray, factors: RaggedArray) -> RaggedArray:
    """Truncate each of `sets` so that its product with that row of `factors` is within `MAX_COMPOSITE_KEYS`."""
    if len(sets.members) * len(factors.members) <= MAX_COMPOSITE_KEYS:
        return sets
    offsets = np.arange(len(sets.rows)) - sets.bounds[sets.rows]
    return sets.filter_members((offsets == 0) | ((offsets + 1) * factors.counts[sets.rows] <= MAX_COMPOSITE_KEYS))


@compile_cached
def _look_up_candidates(
    anaphors: Array,
    keys: Array,
    index: Array,
    documents: Array,
    sentences: Array,
    max_distance: int,
    backward_limit: int,
    forward_limit: int,
) -> tuple[Array, Array]:
    """Find the nearest candidates with the same key, for each anaphor and key.

    Args:
        anaphors: The mention of each query. The queries of one mention are consecutive.
        keys: The key of each query.
        index: Sorted `pack_pair(key, candidate)` codes.
        documents: The document of each mention.
        sentences: The sentence of each mention.
        max_distance: The maximum distance in sentences.
        backward_limit: The maximum number of candidates before the anaphor, per query.
        forward_limit: The maximum number of candidates after the anaphor, per query.

    Returns:
        The anaphor and the candidate of each distinct pair, as int64 arrays. All backward pairs come first.
    """
    # A half-open range of `index` for each query and direction.
    starts, ends = np.empty((len(anaphors), 2), np.int64), np.empty((len(anaphors), 2), np.int64)
    for row in range(len(anaphors)):
        anaphor, key = anaphors[row], keys[row]
        before = after = np.searchsorted(index, _pack_pair(key, anaphor))
        while after < len(index) and index[after] == _pack_pair(key, anaphor):
            after += 1
        for direction, (origin, step, limit) in enumerate(
            ((before - 1, -1, backward_limit), (after, 1, forward_limit))
        ):
            position = origin
            while (
                0 <= position < len(index) and abs(position - origin) < limit and _unpack_high(index[position]) == key
            ):
                candidate = _unpack_low(index[position])
                if (
                    documents[candidate] != documents[anaphor]
                    or abs(sentences[candidate] - sentences[anaphor]) > max_distance
                ):
                    break
                position += step
            starts[row, direction], ends[row, direction] = (origin, position) if step > 0 else (position + 1, before)
    return _collect_pairs(
        anaphors, starts, ends, index, len(documents), max(backward_limit, forward_limit) + MAX_EXTRA_CANDIDATES
    )


@compile_cached
def _collect_pairs(
    anaphors: Array, starts: Array, ends: Array, index: Array, mention_count: int, max_candidates: int
) -> tuple[Array, Array]:
    """Return the distinct pairs in the ranges of `index`: the nearest `max_candidates` in each direction."""
    capacity = 0
    for direction in range(2):
        count = 0
        for row in range(len(anaphors)):
            count += ends[row, direction] - starts[row, direction]
            if row + 1 == len(anaphors) or anaphors[row + 1] != anaphors[row]:
                capacity, count = capacity + min(count, max_candidates), 0
    pair_anaphors, pair_candidates, pair_count = np.empty(capacity, np.int64), np.empty(capacity, np.int64), 0
    candidates = np.empty(mention_count, np.int64)
    for direction in range(2):
        # For each candidate, the latest anaphor that it was paired with.
        latest_anaphors, count = np.full(mention_count, NONE), 0
        for row in range(len(anaphors)):
            for position in range(starts[row, direction], ends[row, direction]):
                candidate = _unpack_low(index[position])
                if latest_anaphors[candidate] != anaphors[row]:
                    latest_anaphors[candidate], candidates[count] = anaphors[row], candidate
                    count += 1
            if row + 1 < len(anaphors) and anaphors[row + 1] == anaphors[row]:
                continue
            if count > max_candidates:
                candidates[:count].sort()
            kept_count = min(count, max_candidates)
            for offset in range(kept_count):
                pair_anaphors[pair_count] = anaphors[row]
                pair_candidates[pair_count] = candidates[offset if direction else count - kept_count + offset]
                pair_count += 1
            count = 0
    return pair_anaphors[:pair_count], pair_candidates[:pair_count]


def order_pairs(evaluator: Evaluator, sieve: Sieve, pairs: Frame) -> Array:
    """Return the rows of `pairs` that reach `sieve.min_score`, in evaluation order. Ties stay in rule order."""
    anaphors, candidates = pairs.bindings[ANAPHOR], pairs.bindings[CANDIDATE]
    # The keys are least significant first. At equal distance, the candidate before the anaphor comes first.
    if sieve.search.order == "tree":
        keys = _compute_tree_order_keys(evaluator, anaphors, candidates)
    else:
        keys = [2 * np.abs(anaphors - candidates) + (candidates > anaphors)]
        if not sieve.preferences and sieve.min_score is None:
            order: Array = pack_pair(anaphors, keys[0]).argsort(kind="stable")
            return order
    if not sieve.preferences and sieve.min_score is None:
        return np.lexsort([*keys, anaphors])
    score = sum_preference_scores(evaluator, sieve.preferences, pairs)
    rows = np.arange(pairs.size) if sieve.min_score is None else (score >= sieve.min_score).nonzero()[0]
    ordered: Array = rows[np.lexsort([key[rows] for key in (*keys, -score, anaphors)])]
    return ordered


def sum_preference_scores(evaluator: Evaluator, preferences: tuple[Expression, ...], frame: Frame) -> Array:
    """Return the sum of `preferences` for each row of `frame`, as float64. An undefined score counts as 0."""
    total = np.zeros(frame.size)
    for preference in preferences:
        scores = evaluator.evaluate_array(preference, frame)
        np.add(total, scores, out=total, where=scores == scores)
    return total


def _compute_tree_order_keys(evaluator: Evaluator, anaphors: Array, candidates: Array) -> list[Array]:
    """Return the `np.lexsort` keys of the tree order.

    It sorts by sentence distance, then within the anaphor's sentence by the steps from the anaphor up to the common
    ancestor, then by the candidate's depth, then from left to right.
    """
    words, heads = evaluator.words, evaluator.mentions.spans.head
    depths, anaphor_heads, candidate_heads = words.forest.depths, heads[anaphors], heads[candidates]
    distance = np.abs(words.sentence_index[anaphor_heads] - words.sentence_index[candidate_heads])
    same_sentence = (distance == 0).nonzero()[0]
    ancestors = words.forest.find_common_ancestor(anaphor_heads[same_sentence], candidate_heads[same_sentence])
    steps_up = np.zeros(len(anaphors), np.int64)
    steps_up[same_sentence] = depths[anaphor_heads[same_sentence]] - np.where(ancestors == NONE, -1, depths[ancestors])
    return [pack_pair(depths[candidate_heads], candidates), pack_pair(distance, steps_up)]
