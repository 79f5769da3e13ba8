"""Annotated documents, prepared once, from which every classifier of a pack extracts its examples."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from corefsieve.document import Document
from corefsieve.dsl.expressions import Kind
from corefsieve.learning.example_extractors import (
    EdgeExampleExtractor,
    ExampleExtractor,
    PruningExampleExtractor,
    SieveExampleExtractor,
)
from corefsieve.learning.examples import Examples
from corefsieve.learning.gold import GoldBatch, iter_gold_batches
from corefsieve.learning.held_out_tables import HeldOutTables
from corefsieve.linking.pruning_classifier import PruningClassifier
from corefsieve.models.classifier import Model
from corefsieve.models.encoding import Encoding, fit_encoding
from corefsieve.packs.model import Classifier, FeatureGroup
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.utils.arrays import Array
from corefsieve.utils.packing import pack_pair

_ENCODING_SAMPLE_ROWS = 300_000
# Partial annotation shows which candidate is correct, but not how often none is. This weight multiplies the
# candidates' odds, so that the null option drops out of the softmax.
_PARTIAL_DOCUMENT_WEIGHT = 1e6


class TrainingSet:
    """Prepared documents and the active model of each classifier.

    Methods select documents by a `document_mask`, bool, shape (document_count,), so that folds share the preparation.

    Args:
        pack: Declares the classifiers.
        documents: Annotated documents that have passed through the front end.
        scheme: The annotation scheme of `documents`.
        tables: The lookup tables, and each document's view of them.
        classifier_names: Restricts training to these classifiers. None selects all of the scheme's.
        partial_count: The last `partial_count` documents are partially annotated.
    """

    def __init__(
        self,
        pack: Pack,
        documents: Sequence[Document],
        scheme: str,
        tables: HeldOutTables,
        classifier_names: Collection[str] | None = None,
        partial_count: int = 0,
    ) -> None:
        complete_count = len(documents) - partial_count
        self._is_partial = np.arange(len(documents)) >= complete_count
        rules = pack.get_rules(GENERAL_GENRE)
        self.classifiers = [
            classifier
            for classifier in rules.list_classifiers(scheme)
            if classifier_names is None or classifier.name in classifier_names
        ]
        self.settings = pack.get_settings(GENERAL_GENRE)
        untrained = dict.fromkeys(classifier.name for classifier in self.classifiers)
        singletons = rules.schemes[scheme].keeps_singletons
        lookups, views = tables
        batches = list(
            iter_gold_batches(pack, documents[:complete_count], scheme, singletons, tables, models=untrained)
        )
        for batch in iter_gold_batches(
            pack,
            documents[complete_count:],
            scheme,
            singletons,
            tables=(lookups, views[complete_count:]),
            key_singletons=True,
            models=untrained,
        ):
            batch.indices = [complete_count + index for index in batch.indices]
            batches.append(batch)
        self.batches = [(batch, batch.linker) for batch in batches]
        self._extractors: dict[str, list[ExampleExtractor]] = {name: [] for name in untrained}
        for batch, linker in self.batches:
            for choice in batch.program.rules.schemes[scheme].edge_choices:
                self._extractors[choice.classifier.name].append(EdgeExampleExtractor(batch, choice))
            for name, stage in linker.classifiers.items():
                self._extractors[name].append(
                    PruningExampleExtractor(batch, stage)
                    if isinstance(stage, PruningClassifier)
                    else SieveExampleExtractor(batch, linker, stage)
                )

    def set_model(self, classifier: Classifier, model: Model | None, final: bool = False) -> None:
        """Activate `model`, or disable the classifier if it is None. A `final` sieve model has its scores cached."""
        for extractor in self._extractors[classifier.name]:
            extractor.set_model(model)
            if final and isinstance(extractor, SieveExampleExtractor):
                extractor.cache_scores(self.settings)

    def compute_metric_counts(self, document_mask: Array) -> Array:
        """Return the CoNLL counts of the selected documents under the active models, shape (selected_count, 3, 4)."""
        return np.concatenate(
            [
                batch.compute_metric_counts(linker.link_mentions(self.settings), "conll")[document_mask[batch.indices]]
                for batch, linker in self.batches
            ]
        )

    def fit_encodings(self, classifier: Classifier, document_mask: Array) -> dict[str, Encoding]:
        """Fit each feature's encoding on a sample of rows from the selected, fully annotated documents."""
        extractors, generator = self._extractors[classifier.name], np.random.default_rng(0)
        sampling_rate = _ENCODING_SAMPLE_ROWS / max(1, sum(extractor.frame.size for extractor in extractors))
        is_eligible = document_mask & ~self._is_partial
        samples, label_parts, document_parts = [], [], []
        for extractor in extractors:
            row_documents = _get_document_indices(extractor.batch)[extractor.mention_indices]
            rows = np.flatnonzero(is_eligible[row_documents] & (generator.random(len(row_documents)) < sampling_rate))
            samples.append((extractor.batch.evaluator, extractor.frame.take(rows)))
            label_parts.append(extractor.compute_positive_mask()[rows])
            document_parts.append(row_documents[rows])
        is_positive, document_indices = np.concatenate(label_parts), np.concatenate(document_parts)
        encodings = {}
        for feature in classifier.columns:
            if feature.group is FeatureGroup.ENTITY:
                encodings[feature.name] = Encoding()
                continue
            kind, value_parts = feature.expression.type.kind, []
            for evaluator, frame in samples:
                values = evaluator.evaluate_array(feature.expression, frame)
                value_parts.append(
                    np.array(evaluator.words.vocabulary.decode(values), object) if kind is Kind.TEXT else values
                )
            encodings[feature.name] = fit_encoding(kind, np.concatenate(value_parts), is_positive, document_indices)
        return encodings

    def extract_examples(self, classifier: Classifier, document_mask: Array, linking: bool) -> tuple[Examples, Array]:
        """Return the rows that the classifier's active model scores, and their probabilities, shape (row_count,).

        Args:
            classifier: Must have an active model.
            document_mask: The documents to extract from.
            linking: Whether the model's links are applied, so that later rows see the entities that it builds.
        """
        thresholds = frozenset(
            (name, value) for name, value in self.settings.thresholds if linking or name != classifier.name
        )
        settings = replace(self.settings, thresholds=thresholds)
        example_parts, probability_parts = [], []
        for batch_index, extractor in enumerate(self._extractors[classifier.name]):
            mention_documents = _get_document_indices(extractor.batch)
            # A mention that the scheme excludes has no label.
            mention_mask = document_mask[mention_documents] & extractor.batch.scheme.keep_mask[: len(mention_documents)]
            extracted = extractor.extract_examples(
                mention_mask[extractor.mention_indices], settings, self._is_partial[mention_documents]
            )
            mentions = extractor.mention_indices[extracted.frame_indices]
            row_documents = mention_documents[mentions]
            example_parts.append(
                Examples(
                    rows=extracted.rows,
                    is_positive=extracted.is_positive,
                    choice_id=pack_pair(np.full(len(mentions), batch_index), mentions),
                    document_index=row_documents,
                    weight=np.where(self._is_partial[row_documents], _PARTIAL_DOCUMENT_WEIGHT, 1.0),
                )
            )
            probability_parts.append(extracted.probabilities)
        return Examples.from_parts(example_parts), np.concatenate(probability_parts)


def _get_document_indices(batch: GoldBatch) -> Array:
    """Return the corpus index of each mention's document."""
    document_indices: Array = np.array(batch.indices)[batch.evaluator.mentions.document[:-1]]
    return document_indices
