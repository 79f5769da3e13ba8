"""Cross-validate one classifier by document. Features and epsilon are selected without the fold that is reported."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean, median_low

import numpy as np

from corefsieve.document import Document
from corefsieve.errors import InputError, PackError, format_unknown_name
from corefsieve.learning.boosting import fit_trees
from corefsieve.learning.dual_cost import DualCostProblem, choose_epsilon, compute_feature_spans
from corefsieve.learning.examples import Examples, MatchCounts, count_matches
from corefsieve.learning.fitting import collect_examples, fit_classifier, fit_classifiers
from corefsieve.learning.gold import prepare_annotated_corpus
from corefsieve.learning.held_out_tables import estimate_held_out_tables
from corefsieve.learning.training_set import TrainingSet
from corefsieve.models.classifier import Model, compute_group_probabilities
from corefsieve.models.table_file import load_counts
from corefsieve.packs.classifier_rules import MEASURES
from corefsieve.packs.model import Classifier, SvmOptions
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.utils.arrays import Array
from corefsieve.utils.progress import create_progress_bar

INITIAL_FEATURE_COUNT = 3
BASELINE_EPSILON = 1.0


@dataclass(frozen=True)
class Fold:
    """The result on one held-out fold.

    Attributes:
        document_count: The number of held-out documents.
        counts: The counts at the selected epsilon of an SVM, or at the default threshold of a ranker.
        epsilon: The selected epsilon. None for a ranker.
        curve: The counts at each epsilon of an SVM, or at each threshold of a ranker.
        gains: The change in F1 from each feature that selection tried. A feature was kept if its gain is positive.
    """

    document_count: int
    counts: MatchCounts
    epsilon: float | None
    curve: dict[float, MatchCounts]
    gains: dict[str, float]


@dataclass(frozen=True)
class CrossValidation:
    """The output of `crossval`."""

    classifier: Classifier
    folds: list[Fold]

    @property
    def total(self) -> MatchCounts:
        """The counts summed over all folds."""
        return MatchCounts.sum_counts(fold.counts for fold in self.folds)

    @property
    def axis(self) -> str:
        """The name of the parameter that varies along `curve`."""
        return "epsilon" if self.classifier.learner == "svm" else "threshold"

    @property
    def curve(self) -> dict[float, MatchCounts]:
        """The folds' curves, summed."""
        return {
            value: MatchCounts.sum_counts(fold.curve[value] for fold in self.folds) for value in self.folds[0].curve
        }

    @property
    def features(self) -> list[dict[str, object]]:
        """For each feature, the number of folds that kept it and its mean gain. Empty without feature selection.

        The gain of an initial feature is None.
        """
        if not self.folds[0].gains:
            return []
        rows: list[dict[str, object]] = []
        for feature in self.classifier.features:
            gains = [fold.gains[feature.name] for fold in self.folds if feature.name in fold.gains]
            kept_count = len(self.folds) - sum(gain <= 0 for gain in gains)
            rows.append(
                {
                    "name": feature.name,
                    "kept": 2 * kept_count > len(self.folds),
                    "folds": kept_count,
                    "gain": fmean(gains) if gains else None,
                }
            )
        return rows

    def as_dict(self) -> dict[str, object]:
        """Return the output of `crossval --json`."""
        epsilons = [fold.epsilon for fold in self.folds if fold.epsilon]
        return {
            "classifier": self.classifier.name,
            "measure": self.classifier.measure,
            **self.total.as_dict(),
            "epsilon": median_low(epsilons) if epsilons else None,
            "folds": [
                {"documents": fold.document_count, **fold.counts.as_dict(), "epsilon": fold.epsilon}
                for fold in self.folds
            ],
            "curve": [{self.axis: value, **counts.as_dict()} for value, counts in self.curve.items()],
            "features": self.features,
        }


def find_classifier(pack: Pack, name: str | None) -> Classifier:
    """Return the classifier `name`. None selects the pack's only SVM, or else its only classifier.

    Raises:
        PackError: There is no such classifier, or `name` is None and the choice is ambiguous.
    """
    classifiers = {classifier.name: classifier for classifier in pack.get_rules(GENERAL_GENRE).classifiers}
    if not classifiers:
        raise PackError(
            f"the pack '{pack.name}' has no classifier; give a sieve or a pruning rule a 'classifier' block"
        )
    if name is not None:
        if name not in classifiers:
            raise PackError(format_unknown_name("classifier", name, classifiers))
        return classifiers[name]
    svms = [classifier for classifier in classifiers.values() if classifier.learner == "svm"]
    candidates = svms or list(classifiers.values())
    if len(candidates) > 1:
        raise PackError(f"name one of the pack's classifiers with --classifier: {', '.join(classifiers)}")
    return candidates[0]


def crossval(
    pack: Pack,
    documents: Iterable[Document],
    classifier: str | None = None,
    *,
    folds: int = 10,
    select: bool = False,
    measure: str | None = None,
    seed: int = 0,
    scheme: str | None = None,
    parser: str | None = None,
) -> CrossValidation:
    """Cross-validate one classifier, refitting the classifiers that run before it in each fold. Writes no files.

    Args:
        pack: Declares the classifier.
        documents: The annotated corpus.
        classifier: The classifier's name. None selects the pack's only SVM, or else its only classifier.
        folds: The number of folds, from 2 to the number of documents.
        select: Whether to run forward feature selection inside each fold.
        measure: "links" or "pairs". None selects the classifier's.
        seed: Determines the assignment of documents to folds.
        scheme: The annotation scheme of `documents`. None selects the pack's default.
        parser: A spaCy model to use instead of the pack's.

    Raises:
        PackError: The classifier is unknown or ambiguous, or belongs to another scheme.
        InputError: `folds` or `measure` is invalid, or the corpus is unusable.
    """
    declared = find_classifier(pack, classifier)
    if measure is not None and measure not in MEASURES:
        raise InputError(format_unknown_name("measure", measure, MEASURES))
    corpus = prepare_annotated_corpus(pack, documents, parser, "cross-validation", deduplicate=True)
    if not 2 <= folds <= len(corpus):
        raise InputError(f"--folds must be between 2 and the number of documents ({len(corpus)}), got {folds}")
    scheme = pack.require_scheme(scheme)
    training_set = TrainingSet(pack, corpus, scheme, estimate_held_out_tables(pack, corpus, load_counts(pack)))
    if declared not in training_set.classifiers:
        raise PackError(
            f"the classifier '{declared.name}' does not run under the scheme '{scheme}'; name its scheme with --scheme"
        )
    evaluated = replace(declared, measure=measure or declared.measure)
    document_folds = np.array(random.Random(seed).sample(range(len(corpus)), len(corpus))) % folds
    results = []
    with create_progress_bar("cross-validating", folds, "fold") as progress:
        for fold in range(folds):
            is_held_out = document_folds == fold
            fit_classifiers(training_set, ~is_held_out, stop_before=declared)
            results.append(_evaluate_fold(training_set, evaluated, is_held_out, select))
            progress.update()
    return CrossValidation(evaluated, results)


def _evaluate_fold(training_set: TrainingSet, classifier: Classifier, is_held_out: Array, select: bool) -> Fold:
    untrained_model, examples = collect_examples(training_set, classifier, ~is_held_out)
    gains = _select_features(untrained_model, examples, classifier) if select else {}
    feature_mask = np.array([gains.get(name, 1) > 0 for name in untrained_model.encodings])
    examples = examples.mask_features(feature_mask)
    options, threshold, measure = classifier.options, classifier.threshold.default, classifier.measure
    assert threshold
    document_count = int(is_held_out.sum())
    if not isinstance(options, SvmOptions):
        training_set.set_model(classifier, fit_classifier(untrained_model, examples, classifier))
        held_out, probabilities = training_set.extract_examples(classifier, is_held_out, linking=True)
        curve = {value: count_matches(held_out, probabilities, value, measure) for value in classifier.threshold.values}
        return Fold(document_count, counts=curve[threshold], epsilon=None, curve=curve, gains=gains)
    held_out = training_set.extract_examples(classifier, is_held_out, linking=False)[0].mask_features(feature_mask)
    spans = compute_feature_spans(untrained_model.encodings)
    problem = DualCostProblem(examples, spans, options)
    curve = {
        value: count_matches(held_out, problem.predict_probabilities(value, held_out.rows), threshold, measure)
        for value in sorted({*options.epsilons, BASELINE_EPSILON})
    }
    epsilon = choose_epsilon(examples, spans, classifier)
    return Fold(document_count, counts=curve[epsilon], epsilon=epsilon, curve=curve, gains=gains)


def _select_features(untrained_model: Model, examples: Examples, classifier: Classifier) -> dict[str, float]:
    """Run forward selection from the initial features, and return each other feature's gain in validation F1."""
    options, threshold = classifier.options, classifier.threshold.default
    spans = compute_feature_spans(untrained_model.encodings)
    epsilon = choose_epsilon(examples, spans, classifier) if isinstance(options, SvmOptions) else BASELINE_EPSILON

    def compute_f1(feature_names: list[str]) -> float:
        feature_mask = np.isin(list(untrained_model.encodings), feature_names)
        training, validation = examples.mask_features(feature_mask).split_train_validation()
        if isinstance(options, SvmOptions):
            probabilities = DualCostProblem(training, spans, options).predict_probabilities(epsilon, validation.rows)
        else:
            scores = fit_trees(training, options).compute_scores(validation.rows)
            probabilities = compute_group_probabilities(validation.choice_id, scores)
        assert threshold
        return count_matches(validation, probabilities, threshold, classifier.measure).f1

    names = [feature.name for feature in classifier.features]
    selected, gains = names[:INITIAL_FEATURE_COUNT], {}
    best_f1 = compute_f1(selected)
    for name in names[INITIAL_FEATURE_COUNT:]:
        gains[name] = compute_f1([*selected, name]) - best_f1
        if gains[name] > 0:
            selected.append(name)
            best_f1 += gains[name]
    return gains
