"""The mentions of a batch, as integer columns."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import numpy as np

from corefsieve.dsl.builtins import GIVEN_ATTRIBUTES
from corefsieve.dsl.expressions import BOOLEAN
from corefsieve.interpreter.ragged_arrays import Values
from corefsieve.interpreter.words import WordTable
from corefsieve.utils.arrays import NONE, Array, append_sentinel, find_first_occurrences
from corefsieve.utils.packing import MAX_LOW, pack_pair


class MentionSpans(NamedTuple):
    """Parallel int64 arrays of shape (span_count,).

    `first`, `last` (inclusive) and `head` are word indices in the batch. `label` and `source` are text ids.
    """

    first: Array
    last: Array
    head: Array
    label: Array
    source: Array

    def take(self, rows: Array) -> MentionSpans:
        """Return the spans at `rows`, which is an index array or a bool mask."""
        return MentionSpans(*[column[rows] for column in self])

    def compute_sort_keys(self) -> Array:
        """Return an int64 key for each span, which sorts by ascending `first` and then descending `last`."""
        codes: Array = pack_pair(self.first, MAX_LOW - self.last)
        return codes

    def argsort_unique(self) -> Array:
        """Return the rows in the order of `compute_sort_keys`, keeping only the first of spans with equal bounds."""
        return find_first_occurrences(self.compute_sort_keys())


class MentionTable:
    """The distinct `spans` in document order, with attribute columns that are built on first use."""

    def __init__(self, words: WordTable, spans: MentionSpans) -> None:
        rows = spans.argsort_unique()
        self.words = words
        self.spans = spans.take(rows)
        self.size = len(rows)
        self.rows = np.arange(self.size)
        self.document = words.document[append_sentinel(self.spans.head)]
        self.sentence_index = words.sentence_index[self.spans.first]
        self.columns = {name: append_sentinel(column) for name, column in self.spans._asdict().items()}
        self.cache: dict[Hashable, Values] = {}

    def find_span_rows(self, spans: MentionSpans) -> Array:
        """Return the row of the mention that has the bounds of each of `spans`, or NONE."""
        query_keys, sorted_keys = spans.compute_sort_keys(), self.spans.compute_sort_keys()
        rows = sorted_keys.searchsorted(query_keys)
        return np.where(sorted_keys.searchsorted(query_keys, "right") > rows, rows, NONE)

    def find_subset_rows(self, subset: MentionTable) -> Array | None:
        """Return the row of each mention of `subset`, or None if any is missing or differs in a span field."""
        rows = self.find_span_rows(subset.spans)
        is_identical = all(
            self.columns[name][rows].tobytes() == column.tobytes() for name, column in subset.spans._asdict().items()
        )
        return rows if is_identical else None

    def get_column(self, name: str) -> Array:
        """Return the built-in attribute `name`: shape (size + 1,), ending in the sentinel row."""
        if name not in self.columns:
            self.columns[name] = append_sentinel(_COLUMN_BUILDERS[name](self))
        return self.columns[name]


def _build_larger_column(table: MentionTable) -> Array:
    """Return the next larger mention with the same head, for each mention."""
    order = table.spans.head.argsort(kind="stable")
    same_head_indices = (np.diff(table.spans.head[order]) == 0).nonzero()[0]
    larger = np.full(table.size, NONE)
    larger[order[same_head_indices + 1]] = order[same_head_indices]
    return larger


def _build_word_mention_column(table: MentionTable) -> Array:
    """Return the smallest mention that each word heads."""
    smallest = np.full(table.words.size, NONE)
    np.maximum.at(smallest, table.spans.head, np.arange(table.size))
    return smallest


def _build_position_column(table: MentionTable) -> Array:
    documents = table.document[:-1]
    return np.arange(table.size, dtype=float) - documents.searchsorted(documents)


def _build_default_given_column(is_boolean: bool, table: MentionTable) -> Array:
    return np.full(table.size, False if is_boolean else NONE)


_COLUMN_BUILDERS: dict[str, Callable[[MentionTable], Array]] = {
    "length": lambda table: table.spans.last - table.spans.first + 1.0,
    "sentence": lambda table: table.words.get_column("sentence")[table.spans.first],
    "position": _build_position_column,
    "larger": _build_larger_column,
    "mention": _build_word_mention_column,
    **{name: partial(_build_default_given_column, type == BOOLEAN) for name, type in GIVEN_ATTRIBUTES.items()},
}
