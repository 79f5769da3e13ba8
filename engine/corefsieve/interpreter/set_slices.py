"""Sets as slices of one array, and the bounds that keep their cost linear in the number of words."""

from typing import NamedTuple

import numpy as np

from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.jit import compile_cached

MAX_SET_MEMBERS = 300
"""A larger set keeps this many members: half from its start and half from its end."""
MAX_NESTED_MEMBERS = 30_000
"""The maximum product of the set sizes along nested filters whose conditions use outer variables."""
MAX_CHUNK_MEMBERS = 500_000
"""The number of set members above which a frame is evaluated in chunks. It does not affect any value."""


class FrameTooLargeError(Exception):
    """The sets of a frame have `member_count` > `MAX_CHUNK_MEMBERS` members. The evaluator retries in chunks."""

    def __init__(self, member_count: int) -> None:
        super().__init__(member_count)
        self.member_count = member_count


def require_single_chunk(row_count: int, member_count: int) -> None:
    """Raise `FrameTooLargeError` if `member_count` exceeds `MAX_CHUNK_MEMBERS` and `row_count` can be split."""
    if member_count > MAX_CHUNK_MEMBERS and row_count > 1:
        raise FrameTooLargeError(member_count)


class SetSlices(NamedTuple):
    """Row i is the set `members[starts[i]:ends[i]]`, in constant space per row. All arrays are int64."""

    members: Array
    starts: Array
    ends: Array

    @staticmethod
    def from_word_ranges(all_words: Array, first: Array, last: Array) -> SetSlices:
        """Return the words from `first` to `last` inclusive, or no words if either is NONE or `last < first`."""
        return SetSlices(all_words, *_compute_range_bounds(first, last))

    @staticmethod
    def from_rows(sets: RaggedArray, rows: Array) -> SetSlices:
        """Return the `rows` of `sets`, which may be negative or repeat."""
        return SetSlices(sets.members, sets.bounds[:-1][rows], sets.bounds[1:][rows])

    def filter_members(self, mask: Array) -> SetSlices:
        """Keep the members in `mask`: bool, shape (len(members),)."""
        indices = mask.nonzero()[0]
        return SetSlices(self.members[indices], indices.searchsorted(self.starts), indices.searchsorted(self.ends))

    def compute_aggregate(self, operator: str) -> Array:
        """Return "count", "exists", "first" or "last" of each whole set. Each row's members must be ascending."""
        counts: Array = self.ends - self.starts
        if operator in ("count", "exists"):
            return counts.astype(float if operator == "count" else bool)
        result, rows = np.full(len(counts), NONE), counts.nonzero()[0]
        result[rows] = self.members[self.starts[rows] if operator == "first" else self.ends[rows] - 1]
        return result

    def materialize_sets(self, budgets: Array | None) -> tuple[RaggedArray, bool]:
        """Return the sets, each with at most `MAX_SET_MEMBERS` members, and whether any was truncated.

        Args:
            budgets: A further limit on the size of each row's set, or None.

        Raises:
            FrameTooLargeError: There are several rows, with more than `MAX_CHUNK_MEMBERS` members in total.
        """
        size = len(self.starts)
        counts, total, is_truncated = _limit_counts(
            self.starts, self.ends, _NO_BUDGETS if budgets is None else budgets, MAX_SET_MEMBERS
        )
        require_single_chunk(size, total)
        return RaggedArray(*_copy_slice_ends(self.members, self.starts, self.ends, counts, total), size), is_truncated


_NO_BUDGETS = np.zeros(0, np.int64)


@compile_cached
def _compute_range_bounds(first: Array, last: Array) -> tuple[Array, Array]:
    starts, ends = np.zeros(len(first), np.int64), np.zeros(len(first), np.int64)
    for row in range(len(first)):
        if NONE < first[row] <= last[row]:
            starts[row], ends[row] = first[row], last[row] + 1
    return starts, ends


@compile_cached
def _limit_counts(starts: Array, ends: Array, budgets: Array, max_members: int) -> tuple[Array, int, bool]:
    counts, total, is_truncated = np.empty(len(starts), np.int64), 0, False
    for row in range(len(starts)):
        counts[row] = min(ends[row] - starts[row], max_members, budgets[row] if len(budgets) else max_members)
        total += counts[row]
        is_truncated |= counts[row] < ends[row] - starts[row]
    return counts, total, is_truncated


@compile_cached
def _copy_slice_ends(members: Array, starts: Array, ends: Array, counts: Array, total: int) -> tuple[Array, Array]:
    """Return the rows and the members, with `counts[row]` members from the two ends of each slice."""
    result_rows, result_members, position = np.empty(total, np.int64), np.empty(total, np.int64), 0
    for row in range(len(starts)):
        count = counts[row]
        for offset in range(count):
            index = starts[row] + offset if 2 * offset < count else ends[row] - count + offset
            result_rows[position], result_members[position] = row, members[index]
            position += 1
    return result_rows, result_members
