"""A trained classifier, and the conversion of its scores to probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.models.encoding import Encoder, Encoding
from corefsieve.models.softmax import compute_odds, normalize_odds
from corefsieve.models.svm import SvmModel
from corefsieve.models.trees import TreeEnsemble
from corefsieve.packs.model import Feature
from corefsieve.utils.arrays import Array, mark_run_starts

# Small enough that a chunk's feature values stay in the CPU cache.
_CHUNK_ROWS = 60_000


@dataclass(frozen=True, eq=False)
class Model:
    """A predictor with the encodings of its features."""

    encodings: Mapping[str, Encoding]
    """By feature name, in the order of a row's columns."""
    predictor: TreeEnsemble | SvmModel
    background_rows: Array
    """uint8, (sample_count, feature_count). Training rows that are the baseline of `compute_attributions`."""
    _encoders: dict[tuple[str, ...], Encoder] = field(default_factory=dict, init=False, repr=False)

    def encode_features(self, evaluator: Evaluator, features: list[Feature], frame: Frame) -> Array:
        """Evaluate `features` on `frame`, and return their codes: uint8, (frame.size, len(features))."""
        names = tuple([feature.name for feature in features])
        if names not in self._encoders:
            self._encoders[names] = Encoder([self.encodings[name] for name in names])
        codes = np.empty((frame.size, len(features)), np.uint8)
        for start in range(0, frame.size, _CHUNK_ROWS):
            rows = slice(start, min(start + _CHUNK_ROWS, frame.size))
            chunk = frame if frame.size <= _CHUNK_ROWS else frame.take(np.arange(rows.start, rows.stop))
            columns = [evaluator.evaluate_array(feature.expression, chunk) for feature in features]
            codes[rows] = self._encoders[names].encode_columns(columns, chunk.size, evaluator.words.vocabulary).T
        return codes

    def compute_attributions(self, row: Array) -> dict[str, float]:
        """Return, by feature, the mean drop in the score of `row` when that feature takes the background values."""
        feature_count, sample_count = len(row), len(self.background_rows)
        variants = np.tile(row, (feature_count, sample_count, 1))
        variants[np.arange(feature_count), :, np.arange(feature_count)] = self.background_rows.T
        scores = self.predictor.compute_scores(np.vstack([row, variants.reshape(-1, feature_count)]))
        attributions = scores[0] - scores[1:].reshape(feature_count, sample_count).mean(axis=1)
        return dict(zip(self.encodings, attributions.tolist(), strict=True))


type Models = Mapping[str, Model | None]
"""The enabled classifiers by name. A classifier that is being trained maps to None, and has no effect."""


def compute_probabilities(scores: Array) -> Array:
    """Return the logistic function of `scores`, for rows that are classified independently."""
    probabilities: Array = (1 + np.tanh(scores / 2)) / 2
    return probabilities


def sum_by_group(starts: Array, values: Array) -> Array:
    """Return, for each row, the sum of `values` over its group. Groups are contiguous, and begin at `starts`."""
    totals: Array = np.add.reduceat(values, starts).repeat(np.concatenate((starts[1:], [len(values)])) - starts)
    return totals


def compute_group_probabilities(choices: Array, scores: Array) -> Array:
    """Return the softmax of `scores` within each run of equal `choices`. Choosing no row competes with score 0."""
    odds = compute_odds(scores)
    return normalize_odds(odds, sum_by_group(mark_run_starts(choices).nonzero()[0], odds)) if len(odds) else odds
