"""Find conjunctions of conditions that cover many positive rows and few negative ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corefsieve.induction.atoms import AtomTable, Condition, ValueTest
from corefsieve.utils.arrays import Array, find_first_occurrences

MAX_CONDITIONS = 4
MIN_SUPPORT = 4
_BEAM_WIDTH = 4
_MAX_NEGATIVE_ROWS = 12_000
# A conjunction's score is its net support, less these many standard deviations and these costs, in rows.
_DEVIATIONS, _CONDITION_COST, _VALUE_COST, _EXCEPTION_COST = 0.5, 1.0, 0.4, 1.0
_MIN_VALUE_SUPPORT = 3


class Conjunction(NamedTuple):
    conditions: tuple[Condition, ...]
    doubtful: frozenset[Condition]
    """The conditions whose exclusions are not significantly more often negative than positive."""
    score: float


class _Node(NamedTuple):
    tests: tuple[ValueTest, ...]
    positives: Array
    negatives: Array
    """The rows of `AtomTable.codes` that pass `tests`."""


def find_conjunctions(
    table: AtomTable,
    is_positive: Array,
    is_negative: Array,
    *,
    error_cost: float,
    max_conditions: int = MAX_CONDITIONS,
    max_count: int = 6,
    groups: Array | None = None,
) -> Iterator[Conjunction]:
    """Yield conjunctions by sequential covering: the positive rows that one covers do not count for the next.

    Args:
        table: The atoms' values.
        is_positive: bool, shape (rows,). The rows that a rule would fix.
        is_negative: bool, shape (rows,). The rows that it would break.
        error_cost: The number of fixed rows that one broken row outweighs.
        max_conditions: The largest number of conditions in a conjunction.
        max_count: The largest number of conjunctions.
        groups: int64, shape (rows,). If given, a rule acts only on the first row of each group that it matches.
    """
    remaining, negatives = is_positive.copy(), is_negative.nonzero()[0]
    step = 1 + len(negatives) // _MAX_NEGATIVE_ROWS
    sample = np.random.default_rng(0).permutation(negatives)[::step]
    negative_codes = table.codes[sample]

    def count_rows(tests: tuple[ValueTest, ...]) -> tuple[int, int]:
        rows = table.match_all(tests).nonzero()[0]
        rows = rows if groups is None else rows[find_first_occurrences(groups[rows])]
        return int(remaining[rows].sum()), int(is_negative[rows].sum())

    def score_tests(tests: tuple[ValueTest, ...]) -> float:
        return float(_score_counts(*count_rows(tests), error_cost, _compute_cost(table, tests)))

    for _ in range(max_count):
        if remaining.sum() < MIN_SUPPORT or not table.codes.size:
            return
        root = _Node((), table.codes[remaining], negative_codes)
        found = _search_beam(table, table.find_supported_codes(remaining), root, error_cost, step, max_conditions)
        if not found:
            return
        tests = max(found, key=score_tests)
        # An early condition may have been made redundant by later ones.
        while len(tests) > 1 and score_tests(shorter := max(_iter_subsets(tests), key=score_tests)) >= score_tests(
            tests
        ):
            tests = shorter
        (fixed, broken), score = count_rows(tests), score_tests(tests)
        if score > 0 and fixed >= MIN_SUPPORT:
            conditions, doubtful = tuple(map(table.to_condition, tests)), set()
            for condition, others in zip(conditions[1:], list(_iter_subsets(tests))[1:], strict=True):
                more_fixed, more_broken = np.maximum(np.subtract(count_rows(others), (fixed, broken)), 0)
                if error_cost * more_broken - more_fixed < 2 * np.sqrt(more_fixed + error_cost**2 * more_broken):
                    doubtful.add(condition)
            yield Conjunction(conditions, frozenset(doubtful), score)
        remaining &= ~table.match_all(tests)


def _iter_subsets(tests: tuple[ValueTest, ...]) -> Iterator[tuple[ValueTest, ...]]:
    return (tests[:index] + tests[index + 1 :] for index in range(len(tests)))


def _score_counts(fixed: Array | int, broken: Array | float, error_cost: float, complexity: Array | float) -> Array:
    """Return a lower confidence bound of the net number of fixed rows, less the cost of the conjunction's complexity.

    That cost grows with the noise of the counts, so that of two rules that are about as good the simpler one wins.
    """
    deviation = np.sqrt(fixed + error_cost**2 * broken)
    score: Array = fixed - error_cost * broken - _DEVIATIONS * deviation - complexity * np.maximum(1, deviation / 8)
    return score


def _compute_cost(table: AtomTable, tests: tuple[ValueTest, ...]) -> float:
    """Approximate the description length: a test costs more the more alternatives its column had."""
    return sum(
        _CONDITION_COST
        + _VALUE_COST * table.value_bits[test.codes[0]] * len(test.codes)
        + _EXCEPTION_COST * (test.is_negated or table.is_none[test.codes[0]])
        for test in tests
    )


def _search_beam(
    table: AtomTable, is_supported: Array, root: _Node, error_cost: float, negative_weight: int, max_conditions: int
) -> list[tuple[ValueTest, ...]]:
    """Return the best few conjunctions whose estimated score is positive."""
    beam, scores = [root], dict[tuple[ValueTest, ...], float]()
    seen: set[frozenset[ValueTest]] = set()
    root_precision = len(root.positives) / (len(root.positives) + negative_weight * len(root.negatives))
    for _ in range(max_conditions):
        options: list[tuple[float, _Node, ValueTest]] = []
        for node in beam:
            tests, fixed, broken, costs = _count_tests(table, is_supported, node, error_cost, negative_weight)
            own_scores = _score_counts(fixed, broken, error_cost, costs + _compute_cost(table, node.tests))
            # FOIL's information gain ranks conjunctions that are not yet precise enough to score.
            promise = (fixed - costs) * np.log((fixed + 2 * root_precision) / (fixed + broken + 2) / root_precision)
            for index in (-own_scores).argsort(kind="stable")[:2].tolist():
                if own_scores[index] > 0:
                    scores[*node.tests, tests[index]] = own_scores[index]
            best = (-promise).argsort(kind="stable")[:_BEAM_WIDTH].tolist()
            options += [(promise[index], node, tests[index]) for index in best if promise[index] > 0]
        beam = []
        for _, node, test in sorted(options, key=lambda option: -option[0]):
            if len(beam) < _BEAM_WIDTH and (key := frozenset((*node.tests, test))) not in seen:
                seen.add(key)
                positives, negatives = (codes[table.match_rows(test, codes)] for codes in node[1:])
                beam.append(_Node((*node.tests, test), positives, negatives))
    return sorted(scores, key=lambda tests: -scores[tests])[:_BEAM_WIDTH]


def _count_tests(
    table: AtomTable, is_supported: Array, node: _Node, error_cost: float, negative_weight: int
) -> tuple[list[ValueTest], Array, Array, Array]:
    """Return the tests that could narrow `node`, each with its positive rows, its negative rows and its cost."""
    size = len(table.column_of)
    fixed = np.bincount(node.positives.ravel(), minlength=size)
    broken = np.bincount(node.negatives.ravel(), minlength=size) * negative_weight
    all_fixed, all_broken = len(node.positives), len(node.negatives) * negative_weight
    equal = (is_supported & (fixed >= MIN_SUPPORT) & (broken < all_broken + (not node.tests))).nonzero()[0]
    is_exception = table.is_testable & table.is_text & (broken >= MIN_SUPPORT) & (all_fixed - fixed >= MIN_SUPPORT)
    unequal = is_exception.nonzero()[0]
    tests = [ValueTest((code,)) for code in equal.tolist()] + [ValueTest((code,), True) for code in unequal.tolist()]
    counts = [(fixed[equal], broken[equal]), (all_fixed - fixed[unequal], all_broken - broken[unequal])]

    # One list for each text column: the values that would each pay for their own entry.
    is_listed = is_supported & table.is_text & ~table.is_none & (fixed >= _MIN_VALUE_SUPPORT)
    listed = (is_listed & (fixed - error_cost * broken > _VALUE_COST * table.value_bits + np.sqrt(broken))).nonzero()[0]
    for codes in np.split(listed, np.diff(table.column_of[listed]).nonzero()[0] + 1):
        if len(codes) > 1:
            tests.append(ValueTest(tuple(codes.tolist())))
            counts.append((fixed[codes].sum(keepdims=True), broken[codes].sum(keepdims=True)))
    test_fixed, test_broken = map(np.concatenate, zip(*counts, strict=True))
    return tests, test_fixed, test_broken, np.array([_compute_cost(table, (test,)) for test in tests], float)
