"""Evaluate the dual-cost SVM at the scale of Zhang, Li and Fan's corpus: five articles, cross-validated over pairs."""

import sys
from argparse import Namespace
from dataclasses import replace
from itertools import batched
from statistics import fmean, median_low

import numpy as np

from benchmarks.biomedical import SVM_SIEVE, create_svm_pack, parse_articles
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from corefsieve import Document
from corefsieve.learning.crossval import BASELINE_EPSILON, CrossValidation, Fold, find_classifier
from corefsieve.learning.dual_cost import DualCostProblem, compute_feature_spans
from corefsieve.learning.examples import Examples, MatchCounts, count_matches
from corefsieve.learning.fitting import collect_examples
from corefsieve.learning.gold import prepare_annotated_corpus
from corefsieve.learning.held_out_tables import estimate_held_out_tables
from corefsieve.learning.training_set import TrainingSet
from corefsieve.models.svm import find_distinct_rows
from corefsieve.models.table_file import load_counts
from corefsieve.packs import Pack
from corefsieve.packs.model import Classifier, SvmOptions
from corefsieve.utils.arrays import Array

ARTICLES_PER_SET = 5
CANDIDATE_LIMIT = 40
FOLD_COUNT = 10
INNER_FOLD_COUNT = 3
"""One of this many parts of a fold's training pairs is the validation split that selects its epsilon."""
NEGATIVE_SAMPLE_SIZE = 1500
"""The number of distinct negative rows that a fit samples from those that equal no positive row."""


def sample_negatives(examples: Examples, sample_size: int, generator: np.random.Generator) -> Examples:
    """Keep every positive row, and a weighted sample of the negative rows that preserves their total weight.

    Negatives with the same features as a positive are all kept, since they determine the decision on those features.
    The rest are merged into distinct rows, of which `sample_size` are drawn by priority sampling, which favors
    frequent rows and gives each row an unbiased weight.
    """
    row_ids = find_distinct_rows(examples.rows)[1]
    is_kept = np.isin(row_ids, row_ids[examples.is_positive])
    negatives = examples.take_rows(~is_kept)
    _, first_indices, distinct_ids = np.unique(row_ids[~is_kept], return_index=True, return_inverse=True)
    if len(first_indices) <= sample_size:
        return examples
    weights = np.bincount(distinct_ids, negatives.weight)
    priorities = weights / (1 - generator.random(len(weights)))
    order = np.argsort(-priorities)
    sampled, threshold = order[:sample_size], priorities[order[sample_size]]
    sampled_weights = np.maximum(weights[sampled], threshold)
    sampled_weights *= weights.sum() / sampled_weights.sum()
    sample = negatives.take_rows(first_indices[sampled])._replace(weight=sampled_weights)
    return Examples.from_parts([examples.take_rows(is_kept), sample])


def extract_pairs(pack: Pack, classifier: Classifier, articles: list[Document]) -> tuple[Examples, Array]:
    """Return all of the SVM's pairs in `articles`, and the feature spans of their encoding."""
    corpus = prepare_annotated_corpus(pack, articles, None, "cross-validation")
    training_set = TrainingSet(
        pack, corpus, pack.default_scheme, estimate_held_out_tables(pack, corpus, load_counts(pack))
    )
    untrained_model, examples = collect_examples(training_set, classifier, np.ones(len(corpus), bool))
    return examples, compute_feature_spans(untrained_model.encodings)


def cross_validate_pairs(examples: Examples, spans: Array, classifier: Classifier) -> CrossValidation:
    """Cross-validate over randomly assigned pairs. Only training pairs are sampled: every held-out pair is counted."""
    options, threshold = classifier.options, classifier.threshold.default
    assert isinstance(options, SvmOptions) and threshold
    # The engine's own sampling is uniform, so it would discard positive rows.
    options = replace(options, max_rows=sys.maxsize)
    generator = np.random.default_rng(0)

    def compute_curve(pairs: Examples, is_held_out: Array) -> dict[float, MatchCounts]:
        training = sample_negatives(pairs.take_rows(~is_held_out), NEGATIVE_SAMPLE_SIZE, generator)
        problem, held_out = DualCostProblem(training, spans, options), pairs.take_rows(is_held_out)
        return {
            epsilon: count_matches(held_out, problem.predict_probabilities(epsilon, held_out.rows), threshold, "pairs")
            for epsilon in sorted({*options.epsilons, BASELINE_EPSILON})
        }

    fold_indices = generator.permutation(len(examples.rows)) % FOLD_COUNT
    folds = []
    for fold_index in range(FOLD_COUNT):
        is_held_out = fold_indices == fold_index
        training = examples.take_rows(~is_held_out)
        is_validation = generator.permutation(len(training.rows)) % INNER_FOLD_COUNT == 0
        epsilon = _select_epsilon(compute_curve(training, is_validation))
        curve = compute_curve(examples, is_held_out)
        folds.append(Fold(ARTICLES_PER_SET, counts=curve[epsilon], epsilon=epsilon, curve=curve, gains={}))
    return CrossValidation(classifier, folds)


def _select_epsilon(curve: dict[float, MatchCounts]) -> float:
    """Return the epsilon with the best F1. Ties go to the largest."""
    return max(curve, key=lambda epsilon: (curve[epsilon].f1, epsilon))


def _average_metrics(counts_by_set: list[MatchCounts]) -> dict[str, float]:
    return {name: fmean(counts.as_dict()[name] for counts in counts_by_set) for name in counts_by_set[0].as_dict()}


def evaluate_dual_cost_small(corpora: Corpora, options: Namespace) -> Report:
    """Compare the dual-cost SVM with the plain SVM on sets of five CRAFT articles, in ten folds of pairs."""
    articles = sorted(parse_articles(corpora, "train"), key=lambda article: int(article.id))
    results = []
    with create_svm_pack(CANDIDATE_LIMIT) as pack:
        classifier = find_classifier(pack, SVM_SIEVE)
        for set_number, article_set in enumerate(batched(articles, ARTICLES_PER_SET, strict=True), 1):
            examples, spans = extract_pairs(pack, classifier, list(article_set))
            results.append(result := cross_validate_pairs(examples, spans, classifier))
            curve = ", ".join(f"{counts.f1:.2f} at {epsilon:g}" for epsilon, counts in result.curve.items())
            print(
                f"set {set_number}: {len(examples.rows)} pairs, {examples.is_positive.sum()} positive; "
                f"F1 {result.total.f1:.2f} at the folds' epsilons, {curve}",
                file=sys.stderr,
            )
    best_epsilons = [_select_epsilon(result.curve) for result in results]
    return {
        "plain": _average_metrics([result.curve[BASELINE_EPSILON] for result in results]),
        "dual_cost": {
            **_average_metrics([result.total for result in results]),
            "epsilon": median_low(fold.epsilon for result in results for fold in result.folds if fold.epsilon),
        },
        "dual_cost_whole_curve": {
            **_average_metrics([result.curve[epsilon] for result, epsilon in zip(results, best_epsilons, strict=True)]),
            "epsilon": median_low(best_epsilons),
        },
    }
