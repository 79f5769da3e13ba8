"""A pruning rule that a classifier decides."""

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.models.classifier import Model, Models, compute_probabilities
from corefsieve.packs.model import PruningRule, TunedSettings
from corefsieve.utils.arrays import Array


class PruningClassifier:
    """Scores the mentions that satisfy the conditions of `rule`.

    Attributes:
        model: None while the classifier is untrained.
        frame: The mentions that the classifier scores.
        probabilities: float64, (mention_count,). The probability that each mention is an annotated one. NaN outside
            `frame`, and without a model.
    """

    def __init__(self, evaluator: Evaluator, rule: PruningRule, models: Models) -> None:
        assert rule.classifier
        self.classifier = rule.classifier
        self.model: Model | None = None
        self.frame = Frame.from_rows(
            MENTION_VARIABLE,
            evaluator.select_rows(rule.classifier_conditions, evaluator.get_full_frame(MENTION_VARIABLE)),
        )
        self.probabilities = np.full(evaluator.mentions.size, np.nan)
        self._evaluator = evaluator
        self.set_model(models[rule.classifier.name])

    def encode_rows(self, model: Model) -> Array:
        """Return the feature codes of the mentions in `frame`: uint8, (frame.size, feature_count)."""
        return model.encode_features(self._evaluator, self.classifier.columns, self.frame)

    def set_model(self, model: Model | None) -> None:
        """Replace the model, and recompute `probabilities`."""
        self.model = model
        mentions = self.frame.bindings[MENTION_VARIABLE]
        self.probabilities[mentions] = (
            compute_probabilities(model.predictor.compute_scores(self.encode_rows(model))) if model else np.nan
        )

    def compute_mask(self, settings: TunedSettings) -> Array:
        """Return whether each mention is pruned: its probability is below the threshold in `settings`."""
        pruned: Array = self.probabilities < dict(settings.thresholds).get(self.classifier.name, np.nan)
        return pruned
