"""A support vector machine with an RBF kernel, over rows of codes."""

from typing import NamedTuple

import numpy as np

from corefsieve.utils.arrays import Array

_CHUNK_ROWS = 256


class SvmModel(NamedTuple):
    """A fitted binary classifier. The field names are keys in the classifier file."""

    vectors: Array
    """uint8, (vector_count, feature_count). The support vectors, as rows of codes."""
    weights: Array
    """float64, (vector_count,). The dual coefficients."""
    constants: Array
    """The intercept, the kernel's gamma, and the epsilon that it was fitted with."""
    spans: Array
    """int64, (feature_count,). A feature's maximum code or, for a text feature, its negated number of codes."""

    @property
    def epsilon(self) -> float:
        """The epsilon that the model was fitted with."""
        _, _, epsilon = self.constants
        return float(epsilon)

    def compute_scores(self, rows: Array) -> Array:
        """Return the decision value of each row. Features have few values, so each distinct row is scored once."""
        distinct, inverse = find_distinct_rows(rows)
        intercept, gamma, _ = self.constants
        vectors = to_feature_vectors(self.vectors, self.spans)
        squared_norms = (vectors**2).sum(axis=1)
        scores = np.empty(len(distinct))
        for start in range(0, len(distinct), _CHUNK_ROWS):
            points = to_feature_vectors(distinct[start : start + _CHUNK_ROWS], self.spans)
            exponents = points @ (2 * gamma * vectors.T)
            exponents -= gamma * squared_norms
            exponents -= gamma * (points**2).sum(axis=1)[:, None]
            scores[start : start + _CHUNK_ROWS] = np.exp(exponents, out=exponents) @ self.weights + intercept
        # Rounded, because the low-order bits of a matrix product depend on which rows are multiplied together.
        rounded: Array = scores.round(6)[inverse]
        return rounded


def to_feature_vectors(rows: Array, spans: Array) -> Array:
    """Convert rows of codes to floats: divide by a positive span, and one-hot encode for a negative span."""
    return np.hstack(
        [
            column[:, None] / span if span > 0 else (column[:, None] == np.arange(-span)).astype(float)
            for column, span in zip(rows.T, spans.tolist(), strict=True)
        ]
    )


def find_distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Return the distinct rows of a uint8 matrix, and the index of each input row among them."""
    row_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel()
    _, first_indices, inverse = np.unique(row_bytes, return_index=True, return_inverse=True)
    return rows[first_indices], inverse
