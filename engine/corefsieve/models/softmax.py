"""The ranker's softmax: the candidates compete with each other and with "no candidate", whose score is 0.

The functions take scalars or arrays, so that NumPy code and, through `compile_inlined`, the kernel share them.
"""

import numpy as np

from corefsieve.utils.arrays import Array

MAX_SCORE = 50.0
"""Scores are clipped to this magnitude, so that odds and their sums are finite and nonzero."""


def compute_odds[Floats: (float, Array)](scores: Floats) -> Floats:
    """Return the exponential of the clipped `scores`, which is their odds against "no candidate"."""
    odds: Floats = np.exp(np.minimum(np.maximum(scores, -MAX_SCORE), MAX_SCORE))
    return odds


def normalize_odds[Floats: (float, Array)](odds: Floats, total_odds: Floats) -> Floats:
    """Return the probability of `odds`, where `total_odds` is the sum over all competing candidates."""
    probabilities: Floats = odds / (1 + total_odds)
    return probabilities
