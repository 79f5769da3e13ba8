"""Fit a pack's classifiers in pipeline order, each on the output of the rules and classifiers before it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corefsieve.errors import InputError
from corefsieve.learning.boosting import fit_trees
from corefsieve.learning.dual_cost import DualCostProblem, choose_epsilon, compute_feature_spans
from corefsieve.learning.examples import Examples
from corefsieve.learning.training_set import TrainingSet
from corefsieve.models.classifier import Model, compute_group_probabilities
from corefsieve.models.trees import TreeEnsemble
from corefsieve.packs.model import Classifier, FeatureGroup, RankerOptions, SvmOptions
from corefsieve.utils.arrays import Array

_BACKGROUND_ROW_COUNT = 32
# The first round only has to produce plausible links and separate hard negatives from easy ones.
_FIRST_ROUND_TREES = 30
_FIRST_ROUND_LEARNING_RATE = 0.3
# A negative row is sampled in proportion to its probability plus this constant.
_MIN_IMPORTANCE = 0.002
_RESCALING_ITERATIONS = 20


class NoPositiveExamplesError(InputError):
    """A classifier has no positive example."""


def fit_classifiers(
    training_set: TrainingSet,
    document_mask: Array,
    stop_before: Classifier | None = None,
    on_fit: Callable[[], object] = lambda: None,
) -> dict[str, Model]:
    """Fit the classifiers of `training_set`, and leave the new models active in it.

    Args:
        training_set: The prepared documents.
        document_mask: The documents to fit on, bool, shape (document_count,).
        stop_before: This classifier and the later ones are left without a model.
        on_fit: Called after each classifier is fitted.

    Raises:
        NoPositiveExamplesError: A classifier has no positive example in the selected documents.
    """
    models = {}
    for classifier in training_set.classifiers:
        training_set.set_model(classifier, None)
    for classifier in training_set.classifiers:
        if classifier is stop_before:
            break
        untrained_model, examples = collect_examples(training_set, classifier, document_mask)
        models[classifier.name] = fit_classifier(untrained_model, examples, classifier)
        training_set.set_model(classifier, models[classifier.name], final=True)
        on_fit()
    return models


def collect_examples(training_set: TrainingSet, classifier: Classifier, document_mask: Array) -> tuple[Model, Examples]:
    """Return a model with fitted encodings but no predictor, and the examples to fit its predictor on.

    Raises:
        NoPositiveExamplesError: The classifier has no positive example in the selected documents.
    """
    encodings = training_set.fit_encodings(classifier, document_mask)
    untrained_model = Model(encodings, TreeEnsemble.create_empty(), np.zeros((0, len(encodings)), np.uint8))
    training_set.set_model(classifier, untrained_model)
    examples, _ = training_set.extract_examples(classifier, document_mask, linking=False)
    row_count = len(examples.rows)
    if not examples.is_positive.any():
        raise NoPositiveExamplesError(
            f"the classifier '{classifier.name}' has {row_count} examples in these documents, and none is positive; "
            "widen its conditions, check --scheme, or give more documents"
        )
    options = classifier.options
    has_entity_features = any(feature.group is FeatureGroup.ENTITY for feature in classifier.features)
    if isinstance(options, SvmOptions) or not (has_entity_features or row_count > options.max_rows):
        return untrained_model, examples

    starts, generator = examples.find_choice_starts(), np.random.default_rng(0)
    rank_in_choice = np.arange(row_count) - starts.repeat(np.diff(starts, append=row_count))
    first_round_options = replace(
        options, tree_count=min(options.tree_count, _FIRST_ROUND_TREES), learning_rate=_FIRST_ROUND_LEARNING_RATE
    )
    first_round_examples = _sample_hard_negatives(examples, 1 / (rank_in_choice + 3), options, generator)
    trees = fit_trees(first_round_examples, first_round_options)
    if has_entity_features:
        # Entity features must be learned on the entities that a ranker predicts, including its errors.
        training_set.set_model(classifier, replace(untrained_model, predictor=trees))
        examples, _ = training_set.extract_examples(classifier, document_mask, linking=True)
    probabilities = compute_group_probabilities(examples.choice_id, trees.compute_scores(examples.rows))
    return untrained_model, _sample_hard_negatives(examples, probabilities, options, generator)


def _sample_hard_negatives(
    examples: Examples, probabilities: Array, options: RankerOptions, generator: np.random.Generator
) -> Examples:
    """Keep every positive row, and importance-sample the negatives by `probabilities` toward `options.max_rows`."""
    row_count, negatives = len(examples.rows), np.flatnonzero(~examples.is_positive)
    positive_count = row_count - len(negatives)
    sample_size = max(options.max_rows - positive_count, options.max_rows // 2)
    if len(negatives) <= sample_size:
        return examples
    importance = probabilities[negatives] + _MIN_IMPORTANCE
    for _ in range(_RESCALING_ITERATIONS):
        importance = np.minimum(1, importance * sample_size / importance.sum())
    inclusion_probabilities = np.ones(row_count)
    inclusion_probabilities[negatives] = importance
    reweighted = examples._replace(weight=examples.weight / inclusion_probabilities)
    return reweighted.take_rows(generator.random(row_count) < inclusion_probabilities)


def fit_classifier(untrained_model: Model, examples: Examples, classifier: Classifier) -> Model:
    """Fit the predictor of a model returned by `collect_examples`."""
    encodings = untrained_model.encodings
    background_rows = examples.rows[np.linspace(0, len(examples.rows) - 1, _BACKGROUND_ROW_COUNT).astype(int)]
    if isinstance(options := classifier.options, RankerOptions):
        return Model(encodings, fit_trees(examples, options), background_rows)
    spans = compute_feature_spans(encodings)
    svm = DualCostProblem(examples, spans, options).fit_model(choose_epsilon(examples, spans, classifier))
    return Model(encodings, svm, background_rows)
