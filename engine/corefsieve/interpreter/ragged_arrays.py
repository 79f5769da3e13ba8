"""A set of words or texts for each row of a column."""

import numpy as np

from corefsieve.utils.arrays import NONE, Array, is_present
from corefsieve.utils.jit import compile_cached


class RaggedArray:
    """`size` rows of members, stored as the parallel int64 arrays `rows` and `members`.

    The members of a row keep their order and may repeat.
    """

    __slots__ = ("_bounds", "members", "rows", "size")

    def __init__(self, rows: Array, members: Array, size: int) -> None:
        self.rows = rows
        """The row of each member, ascending."""
        self.members = members
        self.size = size
        self._bounds: Array | None = None

    @staticmethod
    def from_values(values: Array | RaggedArray) -> RaggedArray:
        """Convert scalars to singleton rows, and missing values to empty rows. A `RaggedArray` is returned as is."""
        if isinstance(values, RaggedArray):
            return values
        rows = is_present(values).nonzero()[0]
        return RaggedArray(rows, values[rows].astype(np.int64, copy=False), len(values))

    @staticmethod
    def from_unsorted(rows: Array, members: Array, size: int) -> RaggedArray:
        """Create an array from `rows` in any order. The sort is stable."""
        order = rows.argsort(kind="stable")
        return RaggedArray(rows[order], members[order], size)

    @property
    def bounds(self) -> Array:
        """Offsets into `members`, such that row i is `bounds[i]:bounds[i + 1]`: int64, shape (size + 1,)."""
        if self._bounds is None:
            self._bounds = _compute_bounds(self.rows, self.size)
        return self._bounds

    @property
    def counts(self) -> Array:
        """The number of members in each row: int64, shape (size,)."""
        return np.bincount(self.rows, minlength=self.size)

    def __getitem__(self, rows: Array) -> RaggedArray:
        """Gather `rows`, an array of indices that may be negative or repeat."""
        member_rows, members = _take_rows(self.bounds, self.members, rows)
        return RaggedArray(member_rows, members, len(rows))

    def filter_members(self, mask: Array) -> RaggedArray:
        """Keep the members in `mask`: bool, shape (len(members),)."""
        indices = mask.nonzero()[0]
        return RaggedArray(self.rows[indices], self.members[indices], self.size)

    def replace_members(self, members: Array) -> RaggedArray:
        """Return the same rows with new `members`, dropping those that are NONE."""
        return RaggedArray(self.rows, members, self.size).filter_members(is_present(members))

    def mark_rows_containing(self, member_mask: Array) -> Array:
        """Return whether each row has a member in `member_mask`: bool, shape (size,)."""
        row_mask = np.zeros(self.size, bool)
        row_mask[self.rows[member_mask]] = True
        return row_mask

    def mark_members_in(self, other: RaggedArray) -> Array:
        """Return whether each member is also in the same row of `other`: bool, shape (len(members),)."""
        return _mark_members_in(self.rows, self.members, other.rows, other.members)

    def find_extremes(self, highest: bool) -> Array:
        """Return each row's maximum if `highest`, else its minimum, or NONE if it is empty: int64, shape (size,)."""
        return _find_extremes(self.rows, self.members, self.size, highest)


type Values = Array | RaggedArray


def concatenate_values(chunks: list[Values]) -> Values:
    """Return the rows of all `chunks`, in order. They must be all scalars or all sets."""
    if not (sets := [chunk for chunk in chunks if isinstance(chunk, RaggedArray)]):
        return np.concatenate([chunk for chunk in chunks if not isinstance(chunk, RaggedArray)])
    counts = np.concatenate([chunk.counts for chunk in sets])
    members = np.concatenate([chunk.members for chunk in sets])
    return RaggedArray(np.arange(len(counts)).repeat(counts), members, len(counts))


@compile_cached
def _compute_bounds(rows: Array, size: int) -> Array:
    bounds = np.zeros(size + 1, np.int64)
    for row in rows:
        bounds[row + 1] += 1
    for row in range(size):
        bounds[row + 1] += bounds[row]
    return bounds


@compile_cached
def _take_rows(bounds: Array, members: Array, rows: Array) -> tuple[Array, Array]:
    starts, ends, total = bounds[:-1], bounds[1:], 0
    for row in rows:
        total += ends[row] - starts[row]
    result_rows, result_members, count = np.empty(total, np.int64), np.empty(total, np.int64), 0
    for result_row in range(len(rows)):
        for index in range(starts[rows[result_row]], ends[rows[result_row]]):
            result_rows[count], result_members[count] = result_row, members[index]
            count += 1
    return result_rows, result_members


@compile_cached
def _mark_members_in(rows: Array, members: Array, other_rows: Array, other_members: Array) -> Array:
    max_member = 0
    for member in other_members:
        max_member = max(max_member, member)
    # For each value, the latest row visited so far that has it in `other_members`.
    latest_rows, mask, other_index = np.full(max_member + 1, NONE), np.empty(len(members), np.bool_), 0
    for index in range(len(members)):
        while other_index < len(other_rows) and other_rows[other_index] <= rows[index]:
            latest_rows[other_members[other_index]] = other_rows[other_index]
            other_index += 1
        mask[index] = members[index] <= max_member and latest_rows[members[index]] == rows[index]
    return mask


@compile_cached
def _find_extremes(rows: Array, members: Array, size: int, highest: bool) -> Array:
    extremes = np.full(size, NONE)
    for index in range(len(rows)):
        row, member = rows[index], members[index]
        if extremes[row] == NONE or (member > extremes[row]) == highest:
            extremes[row] = member
    return extremes
