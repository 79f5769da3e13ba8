"""Training examples of a classifier, and precision and recall counts over them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from corefsieve.utils.arrays import Array


class Examples(NamedTuple):
    """Parallel arrays with one entry per row.

    Attributes:
        rows: Feature codes, uint8, shape (row_count, feature_count).
        is_positive: The labels, bool.
        choice_id: Identifies a group of competing rows, such as one anaphor's candidates. A group's rows are adjacent.
        document_index: The row's document.
        weight: The number of rows that a sampled row represents, float64.
    """

    rows: Array
    is_positive: Array
    choice_id: Array
    document_index: Array
    weight: Array

    @staticmethod
    def from_parts(parts: Iterable[Examples]) -> Examples:
        """Concatenate `parts`."""
        return Examples(*map(np.concatenate, zip(*parts, strict=True)))

    def take_rows(self, rows: Array) -> Examples:
        """Select rows by an index array or a boolean mask."""
        return Examples(*(column[rows] for column in self))

    def mask_features(self, feature_mask: Array) -> Examples:
        """Set the features outside `feature_mask`, bool, shape (feature_count,), to the constant 0."""
        return self._replace(rows=self.rows * feature_mask)

    def find_choice_starts(self) -> Array:
        """Return the index of each choice's first row."""
        return np.flatnonzero(np.diff(self.choice_id, prepend=-1))

    def split_train_validation(self) -> tuple[Examples, Examples]:
        """Split by document: every third document is for validation, and the rest are for training."""
        is_validation = np.unique(self.document_index, return_inverse=True)[1] % 3 == 1
        return self.take_rows(~is_validation), self.take_rows(is_validation)


class MatchCounts(NamedTuple):
    """The numbers of true positives, predicted positives and gold positives."""

    correct: float
    predicted: float
    expected: float

    @staticmethod
    def sum_counts(counts: Iterable[MatchCounts]) -> MatchCounts:
        """Return the element-wise sum, which is all zeros if `counts` is empty."""
        return MatchCounts(*map(sum, zip((0, 0, 0), *counts, strict=True)))

    @property
    def precision(self) -> float:
        """Precision in percent."""
        return 100 * self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        """Recall in percent."""
        return 100 * self.correct / (self.expected or 1)

    @property
    def f1(self) -> float:
        """F1 in percent."""
        return 200 * self.correct / (self.predicted + self.expected or 1)

    def as_dict(self) -> dict[str, float]:
        """Return the three percentages for JSON output."""
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def count_matches(examples: Examples, probabilities: Array, threshold: float, measure: str) -> MatchCounts:
    """Compare a classifier's decisions with the labels.

    Args:
        examples: The labelled rows.
        probabilities: Shape (row_count,).
        threshold: The minimum probability of a predicted row.
        measure: With "pairs", each row is decided independently. With "links", each choice predicts at most its
            most probable row.
    """
    predicted, expected = probabilities >= threshold, examples.is_positive
    if measure == "links" and len(expected):
        starts = examples.find_choice_starts()
        is_best = np.zeros(len(expected), bool)
        is_best[np.lexsort([-probabilities, examples.choice_id])[starts]] = True
        predicted, expected = predicted & is_best, np.logical_or.reduceat(expected, starts)
    return MatchCounts(
        correct=int((predicted & examples.is_positive).sum()),
        predicted=int(predicted.sum()),
        expected=int(expected.sum()),
    )
