"""Explain a classifier's prediction for a pair or mention by its most influential features."""

import numpy as np

from corefsieve.dsl.expressions import BOOLEAN
from corefsieve.explanation.model import ClassifierPrediction, FeatureWeight, ScoredCandidate
from corefsieve.explanation.values import ValueFormatter
from corefsieve.models.classifier import Model
from corefsieve.packs.model import Classifier, FeatureGroup, TunedSettings
from corefsieve.utils.arrays import Array

_MAX_FEATURES = 8


def explain_prediction(
    classifier: Classifier,
    model: Model,
    *,
    feature_codes: Array,
    probability: float,
    settings: TunedSettings,
    formatter: ValueFormatter,
    runner_up: ScoredCandidate | None = None,
) -> ClassifierPrediction:
    """Return a prediction's score and the features with the largest absolute attributions.

    Args:
        classifier: The classifier's declaration.
        model: Its trained model.
        feature_codes: The encoded input row, shape (feature_count,).
        probability: The probability that the classifier gave the row.
        settings: The settings that hold the classifier's threshold.
        formatter: A formatter bound to the same pair or mention.
        runner_up: The best candidate from another entity.
    """
    features, attributions = classifier.columns, model.compute_attributions(feature_codes)
    top_indices = np.argsort([-abs(attributions[feature.name]) for feature in features], kind="stable")[:_MAX_FEATURES]
    feature_weights = []
    for index in top_indices:
        feature, code = features[index], int(feature_codes[index])
        code_text = str(bool(code)).lower() if feature.expression.type == BOOLEAN else str(code)
        value = code_text if feature.group is FeatureGroup.ENTITY else formatter.format_value(feature.expression)
        if weight := round(attributions[feature.name], 3):
            feature_weights.append(FeatureWeight(feature.name, value or "none", weight))
    return ClassifierPrediction(
        score=round(float(model.predictor.compute_scores(feature_codes[None])[0]), 3),
        probability=round(probability, 4),
        threshold=dict(settings.thresholds).get(classifier.name),
        features=feature_weights,
        runner_up=runner_up,
    )
