"""The only sequential step: select each anaphor's first or best acceptable candidate, and merge their entities.

Everything that varies between packs is passed in as arrays, so editing a rule never recompiles this module.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from corefsieve.linking.pools import END_OF_LIST, Pools, add_member, has_matching_member, move_members
from corefsieve.linking.ranking import (
    FEATURE_OPERAND_COLUMN,
    FEATURE_SIDE_COLUMN,
    FEATURE_SOURCE_COLUMN,
    Ranking,
    Source,
    select_best_candidate,
)
from corefsieve.models.encoding import MAX_CODE
from corefsieve.utils.arrays import NONE, Array, create_filled_array
from corefsieve.utils.jit import compile_inlined, compile_without_refcounts
from corefsieve.utils.packing import pack_pair

_pack_pair = compile_inlined(pack_pair)

# A negative jump target ends a test, and is its outcome.
ACCEPT, REJECT = -1, -2
REPORT_ONLY = -3
"""The outcome of a query that holds. Its pair is returned with the linked pairs, but no entities are merged."""

ANAPHOR_SIDE, CANDIDATE_SIDE = 0, 1
type SidePair = tuple[int, int]
"""A value for the anaphor and a value for the candidate."""


class Operation(IntEnum):
    """What an `Instruction` tests."""

    BIT = 0
    """Bit `left` of the pair's mask is set."""
    IS_FIRST = 1
    """The mention on `left_side` is the first of its entity."""
    SIZE_AT_LEAST = 2
    """The entity on `left_side` has at least `left` mentions."""
    EXISTS = 3
    """The left set is not empty. The left set is that of pool `left` on `left_side`, and likewise the right set."""
    OVERLAPS = 4
    """The left and right sets intersect."""
    SUBSET = 5
    """The left set is a subset of the right set."""
    AGREES = 6
    """The left and right sets intersect, or either is empty."""
    SAME_ENTITY = 7
    """The anaphor and the candidate are already in one entity."""
    IS_RELAXED = 8
    """Relaxation flag `left` is set."""
    THRESHOLD = 9
    """Row `left` of the pair's numbers satisfies `comparator` against threshold `right`."""
    ACROSS = 10
    """The learned value of any two keys in pool `left`, one per entity, satisfies `comparator` against `right`."""


class Comparator(IntEnum):
    """How a number is compared with a threshold."""

    LESS = 0
    LESS_OR_EQUAL = 1
    GREATER = 2
    GREATER_OR_EQUAL = 3


class Instruction(NamedTuple):
    """A row of `KernelState.program`: a test and its two jump targets. `Operation` describes the operands."""

    operation: int
    if_true: int
    if_false: int
    left: int = 0
    left_side: int = ANAPHOR_SIDE
    right: int = 0
    right_side: int = ANAPHOR_SIDE
    comparator: int = Comparator.LESS


_OPERATION_COLUMN = Instruction._fields.index("operation")
_IF_TRUE_COLUMN = Instruction._fields.index("if_true")
_IF_FALSE_COLUMN = Instruction._fields.index("if_false")
_LEFT_COLUMN = Instruction._fields.index("left")
_LEFT_SIDE_COLUMN = Instruction._fields.index("left_side")
_RIGHT_COLUMN = Instruction._fields.index("right")
_RIGHT_SIDE_COLUMN = Instruction._fields.index("right_side")
_COMPARATOR_COLUMN = Instruction._fields.index("comparator")


class Pairs(NamedTuple):
    """The pairs of one kernel run, in evaluation order. The arrays are int64, (pair_count,), unless noted.

    Consecutive pairs with the same `sieve` and `anaphor` form a group, which yields at most one link.
    """

    anaphor: Array
    candidate: Array
    sieve: Array
    entry: Array
    """The first instruction of the pair's rule."""
    mask: Array
    """A bit for each of the rule's precomputed conditions."""
    numbers: Array
    """float64, (number_count, pair_count). The values that the rule compares with thresholds."""


class KernelSettings(NamedTuple):
    """`TunedSettings` as arrays."""

    relaxed: Array
    """bool, in the order of `Program.flags`."""
    thresholds: Array
    """float64, in the order of `Program.thresholds`. NaN for a disabled threshold."""
    pruned: Array
    """bool, (mention_count,). The mentions that must not be linked."""


class LearnedTables(NamedTuple):
    """The arrays of `LookupTables` that `Operation.ACROSS` reads."""

    codes: Array
    """int64, ascending. The packed pair of keys of each table row, and a final sentinel."""
    values: Array
    """float64, (view_count, len(codes))."""
    views: Array
    """(mention_count,). The row of `values` for each mention's document."""


class Entities(NamedTuple):
    """A union-find structure over the mentions. An entity is identified by its root mention."""

    parent: Array
    """int64, (mention_count,). Between kernel runs, it holds each mention's root."""
    first: Array
    """By root: the entity's first mention."""
    size: Array
    """By root: the number of the entity's mentions."""
    pools: Pools

    @staticmethod
    def create_singletons(mention_count: int, is_merged: Array, slots: Array, values: Array) -> Entities:
        """Return an entity for each mention. The arguments are those of `Pools.create_empty`."""
        pools = Pools.create_empty(is_merged, mention_count, slots, values)
        _populate_pools(pools)
        return Entities(
            parent=np.arange(mention_count),
            first=np.arange(mention_count),
            size=create_filled_array(mention_count, 1),
            pools=pools,
        )


class KernelState(NamedTuple):
    """Everything that the kernel reads and modifies, except the pairs and their ranking."""

    program: Array
    """int64, an `Instruction` per row."""
    entities: Entities
    settings: KernelSettings
    learned_tables: LearnedTables

    def link_pairs(self, pairs: Pairs, ranking: Ranking) -> Array:
        """Run the kernel, which updates `entities` in place, and return the indices of the linked pairs."""
        is_linked = np.zeros(len(pairs.anaphor), bool)
        _link_pairs(self, pairs, ranking, is_linked)
        return is_linked.nonzero()[0]


@compile_without_refcounts
def _populate_pools(pools: Pools) -> None:
    for member in range(len(pools.value)):
        add_member(pools, pools.slot[member], member)


@compile_without_refcounts
def _link_pairs(state: KernelState, pairs: Pairs, ranking: Ranking, is_linked: Array) -> None:
    parent, pruned, end = state.entities.parent, state.settings.pruned, 0
    while end < len(pairs.anaphor):
        start, anaphor = end, pairs.anaphor[end]
        while end < len(pairs.anaphor) and pairs.anaphor[end] == anaphor and pairs.sieve[end] == pairs.sieve[start]:
            end += 1
        anaphor_root = _find_root(parent, anaphor)
        selected_pair, accepted_count, last_accepted = NONE, np.int64(0), NONE
        for pair in range(start, start if pruned[anaphor] else end):
            candidate = pairs.candidate[pair]
            candidate_root = _find_root(parent, candidate)
            # Several rules can propose one candidate. Their pairs are adjacent, and only one of them is ranked.
            if pruned[candidate] or candidate == last_accepted:
                continue
            if ranking.is_enabled and anaphor_root == candidate_root:
                continue
            mentions, roots = (anaphor, candidate), (anaphor_root, candidate_root)
            outcome = _execute_test(state, pairs, pair, mentions, roots, pairs.entry[pair])
            is_linked[pair] = outcome == REPORT_ONLY
            if outcome != ACCEPT:
                continue
            if not ranking.is_enabled:
                selected_pair = pair
                break
            if np.isnan(ranking.scores[pair]):
                _encode_entity_features(state, pairs, pair, mentions, roots, ranking)
            ranking.buffers.pair[accepted_count] = pair
            ranking.buffers.entity[accepted_count] = candidate_root
            accepted_count, last_accepted = accepted_count + 1, candidate
        if accepted_count:
            selected_pair = select_best_candidate(ranking, anaphor, pairs.candidate, int(accepted_count))
        selected_root = anaphor_root if selected_pair == NONE else _find_root(parent, pairs.candidate[selected_pair])
        if selected_root != anaphor_root:
            is_linked[selected_pair] = True
            _merge_entities(state.entities, anaphor_root, selected_root)
    for mention in range(len(parent)):
        parent[mention] = _find_root(parent, mention)


@compile_inlined
def _execute_test(state: KernelState, pairs: Pairs, pair: int, mentions: SidePair, roots: SidePair, step: int) -> int:
    """Execute the instructions from index `step`, and return ACCEPT, REJECT or REPORT_ONLY."""
    program, entities, settings, pools = state.program, state.entities, state.settings, state.entities.pools
    mention_count = len(entities.parent)
    while step >= 0:
        operation = program[step, _OPERATION_COLUMN]
        left, left_side = program[step, _LEFT_COLUMN], program[step, _LEFT_SIDE_COLUMN]
        right, right_side = program[step, _RIGHT_COLUMN], program[step, _RIGHT_SIDE_COLUMN]
        if operation == Operation.IS_RELAXED:
            is_true = settings.relaxed[left]
        elif operation == Operation.BIT:
            is_true = pairs.mask[pair] >> left & 1 == 1
        elif operation == Operation.IS_FIRST:
            is_true = entities.first[_get_side(roots, left_side)] == _get_side(mentions, left_side)
        elif operation == Operation.SAME_ENTITY:
            is_true = roots[ANAPHOR_SIDE] == roots[CANDIDATE_SIDE]
        elif operation == Operation.SIZE_AT_LEAST:
            is_true = entities.size[_get_side(roots, left_side)] >= left
        elif operation == Operation.THRESHOLD:
            comparator, threshold = program[step, _COMPARATOR_COLUMN], settings.thresholds[right]
            is_true = _compare_to_threshold(pairs.numbers[left, pair], comparator, threshold)
        elif operation == Operation.ACROSS:
            comparator, threshold = program[step, _COMPARATOR_COLUMN], settings.thresholds[right]
            slots = left * mention_count + roots[ANAPHOR_SIDE], left * mention_count + roots[CANDIDATE_SIDE]
            view = state.learned_tables.views[mentions[ANAPHOR_SIDE]]
            is_true = _evaluate_across_test(pools, state.learned_tables, view, slots, comparator, threshold)
        else:
            left_slot = left * mention_count + _get_side(roots if pools.is_merged[left] else mentions, left_side)
            right_slot = right * mention_count + _get_side(roots if pools.is_merged[right] else mentions, right_side)
            is_true = _evaluate_set_relation(pools, operation, left_slot, right_slot)
        step = program[step, _IF_TRUE_COLUMN] if is_true else program[step, _IF_FALSE_COLUMN]
    return step


@compile_inlined
def _encode_entity_features(
    state: KernelState, pairs: Pairs, pair: int, mentions: SidePair, roots: SidePair, ranking: Ranking
) -> None:
    """Fill in `ranking.entity_codes[pair]`. `select_best_candidate` overwrites those that depend on all candidates."""
    features, entities = ranking.entity_features, state.entities
    for feature in range(len(features)):
        source, operand = features[feature, FEATURE_SOURCE_COLUMN], features[feature, FEATURE_OPERAND_COLUMN]
        root = _get_side(roots, features[feature, FEATURE_SIDE_COLUMN])
        if source == Source.TEST:
            value = int(_execute_test(state, pairs, pair, mentions, roots, operand) == ACCEPT)
        elif source == Source.COUNT:
            value = entities.pools.size[operand * len(entities.parent) + root]
        else:
            value = entities.size[root]
        ranking.entity_codes[pair, feature] = min(value, MAX_CODE)


@compile_inlined
def _merge_entities(entities: Entities, left_root: int, right_root: int) -> None:
    """Merge the smaller entity into the larger, with its sets in the merged pools."""
    is_left_smaller = entities.size[left_root] <= entities.size[right_root]
    source, target = (left_root, right_root) if is_left_smaller else (right_root, left_root)
    entities.parent[source] = target
    entities.size[target] += entities.size[source]
    entities.first[target] = min(entities.first[target], entities.first[source])
    for pool in range(len(entities.pools.is_merged)):
        if entities.pools.is_merged[pool]:
            offset = pool * len(entities.parent)
            move_members(entities.pools, offset + source, offset + target)


@compile_inlined
def _get_side(values: SidePair, side: int) -> int:
    return values[ANAPHOR_SIDE] if side == ANAPHOR_SIDE else values[CANDIDATE_SIDE]


@compile_inlined
def _find_root(parent: Array, mention: int) -> int:
    while parent[mention] != mention:
        mention = parent[mention]
    return mention


@compile_inlined
def _evaluate_set_relation(pools: Pools, operation: int, left_slot: int, right_slot: int) -> bool:
    """Evaluate EXISTS, OVERLAPS, SUBSET or AGREES, iterating over the smaller set."""
    if operation == Operation.EXISTS:
        return bool(pools.size[left_slot] > 0)
    if operation == Operation.AGREES and (pools.size[left_slot] == 0 or pools.size[right_slot] == 0):
        return True
    is_subset_test = operation == Operation.SUBSET
    if pools.size[left_slot] > pools.size[right_slot]:
        if is_subset_test:
            return False
        left_slot, right_slot = right_slot, left_slot
    # A subset has no unshared member. Intersecting sets have a shared one.
    return has_matching_member(pools, left_slot, right_slot, not is_subset_test) != is_subset_test


@compile_inlined
def _compare_to_threshold(number: float, comparator: int, threshold: float) -> bool:
    """Return False if `number` or `threshold` is NaN."""
    if number == threshold:
        return comparator == Comparator.LESS_OR_EQUAL or comparator == Comparator.GREATER_OR_EQUAL
    if comparator == Comparator.LESS or comparator == Comparator.LESS_OR_EQUAL:
        return number < threshold
    return number > threshold


@compile_inlined
def _evaluate_across_test(
    pools: Pools, tables: LearnedTables, view: int, slots: SidePair, comparator: int, threshold: float
) -> bool:
    """Evaluate ACROSS. An entity holds each of the table's keys once, so repeated mentions add no cost."""
    anaphor_member = END_OF_LIST if np.isnan(threshold) else pools.head[slots[ANAPHOR_SIDE]]
    while anaphor_member != END_OF_LIST:
        candidate_member = pools.head[slots[CANDIDATE_SIDE]]
        while candidate_member != END_OF_LIST:
            anaphor_key, candidate_key = pools.value[anaphor_member], pools.value[candidate_member]
            code = _pack_pair(min(anaphor_key, candidate_key), max(anaphor_key, candidate_key))
            row = np.searchsorted(tables.codes, code)
            if tables.codes[row] == code and _compare_to_threshold(tables.values[view, row], comparator, threshold):
                return True
            candidate_member = pools.next_member[candidate_member]
        anaphor_member = pools.next_member[anaphor_member]
    return False
