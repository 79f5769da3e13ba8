"""NumPy helpers, and the sentinel for missing values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

NONE = -1
"""A missing word, mention or text. Every column ends in a sentinel row, so indexing with NONE needs no check."""
_NONE_SCALAR = np.array(NONE)  # Avoids converting a Python int in every comparison.
_SENTINEL_ROWS = {"i": np.array([NONE]), "f": np.zeros(1), "b": np.zeros(1, bool)}


def expand_ranges(starts: Array, counts: Array) -> tuple[Array, Array]:
    """Expand every `range(starts[i], starts[i] + counts[i])`.

    Returns:
        The range index `i` and the value of each member: two int64 arrays of shape (counts.sum(),).
    """
    range_indices = np.arange(len(counts)).repeat(counts)
    return range_indices, np.arange(len(range_indices)) + (starts - counts.cumsum() + counts)[range_indices]


def create_filled_array(size: int, value: Any, dtype: type = np.int64) -> Array:
    """Return `np.full(size, value, dtype)`, in half the time for a short array."""
    column: Array = np.empty(size, dtype)
    column.fill(value)
    return column


def find_first_occurrences(values: Array) -> Array:
    """Return the index of the first occurrence of each distinct value, in ascending order of value."""
    order = values.argsort(kind="stable")
    return order[mark_run_starts(values[order])]


def append_sentinel(column: Array) -> Array:
    """Return `column` with the row for NONE appended: false for bool, 0 for float, and NONE for integers."""
    return np.concatenate((column, _SENTINEL_ROWS[column.dtype.kind]))


def is_present(values: Array) -> Array:
    """Return a bool mask of the `values` that are not NONE (integers), false (bool), or 0 or NaN (floats)."""
    kind = values.dtype.kind
    mask: Array = values != _NONE_SCALAR if kind == "i" else values if kind == "b" else np.abs(values) > 0
    return mask


def mark_run_starts(values: Array) -> Array:
    """Return a bool mask of the first row and of every row that differs from its predecessor."""
    is_start = create_filled_array(len(values), True, bool)
    is_start[1:] = values[1:] != values[:-1]
    return is_start
