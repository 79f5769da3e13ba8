"""Fit the dual-cost SVM of Zhang, Li and Fan: an error costs C on a positive row, and epsilon * C on a negative one."""

from collections.abc import Mapping

import numpy as np
lazy from sklearn.svm import SVC

from corefsieve.learning.examples import Examples, count_matches
from corefsieve.models.classifier import compute_probabilities
from corefsieve.models.encoding import Encoding
from corefsieve.models.svm import SvmModel, find_distinct_rows, to_feature_vectors
from corefsieve.packs.model import Classifier, SvmOptions
from corefsieve.utils.arrays import Array

_CACHE_MEGABYTES = 500


def compute_feature_spans(encodings: Mapping[str, Encoding]) -> Array:
    """Return each feature's span: the negated number of values of a text feature, or else the number of cuts plus 1."""
    return np.array(
        [-len(encoding.texts) if encoding.texts else 1 + len(encoding.cuts or ()) for encoding in encodings.values()]
    )


class DualCostProblem:
    """One set of examples, preprocessed once so that it can be fitted at any epsilon.

    Attributes:
        examples: The distinct labelled rows, at most `options.max_rows`, weighted by their frequency.
        points: The feature vectors of `examples`, shape (row_count, dimension_count).
    """

    def __init__(self, examples: Examples, spans: Array, options: SvmOptions, seed: int = 0) -> None:
        self._spans, self._cost = spans, options.cost
        merged = _merge_duplicate_rows(examples)
        if len(merged.rows) > options.max_rows:
            # Fitting takes quadratic time. Sampling uniformly before merging duplicates preserves the class ratio.
            order = np.random.default_rng(seed).permutation(len(examples.rows))
            distinct_ids = find_distinct_rows(_append_label_column(examples)[order])[1]
            first_occurrences = np.sort(np.unique(distinct_ids, return_index=True)[1])
            merged = _merge_duplicate_rows(examples.take_rows(order[: first_occurrences[options.max_rows]]))
        self.examples = merged
        self.points = to_feature_vectors(merged.rows, spans)
        mean = np.average(self.points, axis=0, weights=merged.weight)
        total_variance = np.average((self.points - mean) ** 2, axis=0, weights=merged.weight).sum()
        self._gamma = options.gamma or 1 / max(4 * float(total_variance), 1.0)

    def fit_svc(self, epsilon: float) -> SVC:
        """Fit scikit-learn's estimator. The examples must contain both classes."""
        svc = SVC(C=self._cost, gamma=self._gamma, class_weight={True: 1, False: epsilon}, cache_size=_CACHE_MEGABYTES)
        return svc.fit(self.points, self.examples.is_positive, sample_weight=self.examples.weight)

    def fit_model(self, epsilon: float) -> SvmModel:
        """Fit an SVM in the stored format. Examples of a single class give a constant decision value."""
        rows, is_positive = self.examples.rows, self.examples.is_positive
        if is_positive.all() or not is_positive.any():
            intercept = 1.0 if is_positive.any() else -1.0
            return SvmModel(rows[:0], np.zeros(0), np.array([intercept, 1.0, epsilon]), self._spans)
        svc = self.fit_svc(epsilon)
        constants = np.array([svc.intercept_[0], self._gamma, epsilon])
        return SvmModel(rows[svc.support_], svc.dual_coef_[0], constants, self._spans)

    def predict_probabilities(self, epsilon: float, rows: Array) -> Array:
        """Fit at `epsilon`, and return the probability of each of `rows`, uint8, shape (row_count, feature_count)."""
        return compute_probabilities(self.fit_model(epsilon).compute_scores(rows))


def _append_label_column(examples: Examples) -> Array:
    return np.column_stack([examples.rows, examples.is_positive.astype(np.uint8)])


def _merge_duplicate_rows(examples: Examples) -> Examples:
    """Merge identical labelled rows and sum their weights, which does not change the SVM's solution."""
    distinct_ids = find_distinct_rows(_append_label_column(examples))[1]
    first_occurrences = np.unique(distinct_ids, return_index=True)[1]
    return examples.take_rows(first_occurrences)._replace(weight=np.bincount(distinct_ids, examples.weight))


def choose_epsilon(examples: Examples, spans: Array, classifier: Classifier, seed: int = 0) -> float:
    """Return the classifier's epsilon with the best F1 on a validation split of `examples`. Ties go to the largest."""
    options = classifier.options
    assert isinstance(options, SvmOptions) and classifier.threshold.default
    training, validation = examples.split_train_validation()
    if len(options.epsilons) == 1 or not len(validation.rows):
        return options.epsilons[-1]
    problem, threshold = DualCostProblem(training, spans, options, seed), classifier.threshold.default

    def compute_f1(epsilon: float) -> float:
        probabilities = problem.predict_probabilities(epsilon, validation.rows)
        return count_matches(validation, probabilities, threshold, classifier.measure).f1

    return max(reversed(options.epsilons), key=compute_f1)
