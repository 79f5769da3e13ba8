"""Extract labelled rows from one batch of annotated documents, for each kind of classifier."""

from typing import NamedTuple, Protocol

import numpy as np

from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE, MENTION_VARIABLE, WORD_VARIABLE
from corefsieve.interpreter.evaluator import Frame
from corefsieve.learning.gold import GoldBatch
from corefsieve.linking.linker import Linker, Links
from corefsieve.linking.passes import ClassifierPass
from corefsieve.linking.pruning_classifier import PruningClassifier
from corefsieve.mentions.edges import EdgeChooser
from corefsieve.models.classifier import Model, compute_group_probabilities
from corefsieve.packs.model import EdgeChoice, TunedSettings
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.packing import unpack_high, unpack_low


class ExtractedExamples(NamedTuple):
    """Parallel arrays with one entry per extracted row.

    Attributes:
        frame_indices: The row's index in the extractor's frame.
        rows: Feature codes, uint8, shape (row_count, feature_count).
        is_positive: The labels, bool.
        probabilities: The active model's predictions.
    """

    frame_indices: Array
    rows: Array
    is_positive: Array
    probabilities: Array


class ExampleExtractor(Protocol):
    """Extracts one classifier's examples from one batch.

    Attributes:
        batch: The annotated documents.
        frame: All rows that the classifier may score.
        mention_indices: The mention that each row of `frame` makes a decision about.
    """

    batch: GoldBatch
    frame: Frame
    mention_indices: Array

    def set_model(self, model: Model | None) -> None:
        """Activate `model`, or disable the classifier if it is None."""

    def compute_positive_mask(self) -> Array:
        """Return the label of each row, bool, shape (frame.size,)."""

    def extract_examples(self, row_mask: Array, settings: TunedSettings, is_partial: Array) -> ExtractedExamples:
        """Return the rows within `row_mask` that the active model scores.

        Args:
            row_mask: The eligible rows, bool, shape (frame.size,).
            settings: The settings to link with.
            is_partial: Marks the mentions of partially annotated documents, bool, shape (mention_count,).
        """


class PruningExampleExtractor:
    """The `ExampleExtractor` of a pruning classifier. A row is a mention, and is positive if that is annotated."""

    def __init__(self, batch: GoldBatch, pruner: PruningClassifier) -> None:
        self.batch, self.frame, self._pruner = batch, pruner.frame, pruner
        self.mention_indices = self.frame.bindings[MENTION_VARIABLE]

    def set_model(self, model: Model | None) -> None:
        """Activate `model` in the linker's pruning stage."""
        self._pruner.set_model(model)

    def compute_positive_mask(self) -> Array:
        """Mark the rows whose mention has a gold entity."""
        labels = self.batch.compute_labels(self._pruner.classifier.match_mode)
        is_positive: Array = labels[self.mention_indices] != NONE
        return is_positive

    def extract_examples(self, row_mask: Array, settings: TunedSettings, is_partial: Array) -> ExtractedExamples:
        """Return the eligible rows of fully annotated documents."""
        assert self._pruner.model
        indices = np.flatnonzero(row_mask & ~is_partial[self.mention_indices])
        return ExtractedExamples(
            frame_indices=indices,
            probabilities=self._pruner.probabilities[self.mention_indices[indices]],
            rows=self._pruner.encode_rows(self._pruner.model)[indices],
            is_positive=self.compute_positive_mask()[indices],
        )


class SieveExampleExtractor:
    """The `ExampleExtractor` of a sieve's classifier. A row is an (anaphor, candidate) pair."""

    def __init__(self, batch: GoldBatch, linker: Linker, classifier_pass: ClassifierPass) -> None:
        self.batch, self.frame, self._linker, self._pass = batch, classifier_pass.frame, linker, classifier_pass
        self.mention_indices = self.frame.bindings[ANAPHOR]

    def set_model(self, model: Model | None) -> None:
        """Activate `model` in the linker's pass."""
        self._pass.set_model(model)

    def cache_scores(self, settings: TunedSettings) -> None:
        """Cache the final model's scores, so that fitting later classifiers does not evaluate it again."""
        links = self._linker.link_mentions(settings, until=self._pass)
        self._pass.cached_scores = links.pass_scores[self._pass.classifier.name].scores

    def compute_positive_mask(self, labels: Array | None = None) -> Array:
        """Mark the coreferent pairs. `labels` holds each mention's entity, and defaults to the gold entities."""
        if labels is None:
            labels = self.batch.compute_labels(self._pass.classifier.match_mode)
        anaphor_labels = labels[self.mention_indices]
        is_positive: Array = (anaphor_labels == labels[self.frame.bindings[CANDIDATE]]) & (anaphor_labels != NONE)
        return is_positive

    def extract_examples(self, row_mask: Array, settings: TunedSettings, is_partial: Array) -> ExtractedExamples:
        """Link up to this pass, and return the eligible pairs that it scored."""
        classifier, anaphors = self._pass.classifier, self.mention_indices
        links = self._linker.link_mentions(settings, until=self._pass)
        scores, labels = links.pass_scores[classifier.name], self.batch.compute_labels(classifier.match_mode)
        is_label_known = np.where(is_partial, labels != NONE, self.batch.scheme.keep_mask[: len(labels)])
        is_valid_anaphor = is_label_known & (classifier.allows_partial_annotation | ~is_partial)
        labels = _propagate_labels(labels, is_label_known, links, self._pass.rule_paths)
        # Partial annotation may select anaphors by their antecedents, so only labelled candidates are unbiased.
        is_valid_candidate = ~is_partial | (labels != NONE)
        row_mask = row_mask & is_valid_anaphor[anaphors] & is_valid_candidate[self.frame.bindings[CANDIDATE]]
        row_mask &= ~np.isnan(scores.probabilities)
        is_positive = self.compute_positive_mask(labels)
        has_positive = np.bincount(anaphors[row_mask & is_positive], minlength=len(labels)) > 0
        indices = np.flatnonzero(row_mask & (has_positive | ~is_partial)[anaphors])
        return ExtractedExamples(
            frame_indices=indices,
            rows=scores.get_feature_rows(indices),
            is_positive=is_positive[indices],
            probabilities=scores.probabilities[indices],
        )


def _propagate_labels(labels: Array, is_label_known: Array, links: Links, trained_rule_paths: Array) -> Array:
    """Give each mention of unknown label, such as an appositive, the label of a mention that it was linked to."""
    labels = np.where(is_label_known, labels, NONE)
    # The trained sieve's link from a labelled anaphor is the prediction target, so it must not supply labels.
    link_mask = ~is_label_known[links.anaphor] | (
        ~is_label_known[links.candidate] & ~np.isin(links.rule, trained_rule_paths)
    )
    endpoints = np.stack([links.anaphor[link_mask], links.candidate[link_mask]])
    source, target = np.hstack([endpoints, endpoints[::-1]])
    while (frontier := (labels[source] != NONE) & (labels[target] == NONE) & ~is_label_known[target]).any():
        labels[target[frontier]] = labels[source[frontier]]
    return labels


class EdgeExampleExtractor:
    """The `ExampleExtractor` of an edge classifier. A row is a (mention, word) pair.

    It uses the mentions that match a gold span exactly. For any other gold span, it uses the largest mention with
    that span's head.
    """

    def __init__(self, batch: GoldBatch, choice: EdgeChoice) -> None:
        self.batch, self._classifier_name = batch, choice.classifier.name
        self._chooser = EdgeChooser(batch.evaluator, choice)
        mentions, is_exact = batch.evaluator.mentions, batch.get_gold_entities() != NONE
        missed_spans, span_by_head = batch.index_missed_by_head()
        if choice.edge == "first":
            exact_edges, missed_edges = batch.scheme.spans.first, unpack_high(missed_spans)
        else:
            exact_edges, missed_edges = batch.scheme.spans.last, unpack_low(missed_spans)
        heads, is_largest = mentions.spans.head, mentions.get_column("larger")[:-1] == NONE
        matches_by_head = is_largest & ~np.isin(heads, heads[is_exact])
        edges_by_head = np.where(matches_by_head, np.append(missed_edges, NONE)[span_by_head[heads]], NONE)
        self._expected_edges = np.where(is_exact, exact_edges[: mentions.size], edges_by_head)
        has_expected_edge = self._expected_edges[self._chooser.frame.bindings[MENTION_VARIABLE]] != NONE
        self.frame = self._chooser.frame.take(np.flatnonzero(has_expected_edge))
        self.mention_indices = self.frame.bindings[MENTION_VARIABLE]
        self._model: Model | None = None

    def set_model(self, model: Model | None) -> None:
        """Activate `model`, which updates the batch's spans."""
        self._model = model
        self.batch.set_edge_model(self._classifier_name, model)

    def compute_positive_mask(self) -> Array:
        """Mark the rows whose word is the gold edge of their mention."""
        is_positive: Array = self._expected_edges[self.mention_indices] == self.frame.bindings[WORD_VARIABLE]
        return is_positive

    def extract_examples(self, row_mask: Array, settings: TunedSettings, is_partial: Array) -> ExtractedExamples:
        """Return the eligible rows of fully annotated documents."""
        assert self._model
        indices = np.flatnonzero(row_mask & ~is_partial[self.mention_indices])
        rows = self._chooser.encode_rows(self._model, self.frame.take(indices))
        scores = self._model.predictor.compute_scores(rows)
        return ExtractedExamples(
            frame_indices=indices,
            rows=rows,
            is_positive=self.compute_positive_mask()[indices],
            probabilities=compute_group_probabilities(self.mention_indices[indices], scores),
        )
