"""Prepare annotated documents, and align their gold entities with the extracted mentions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from corefsieve.document import Document
from corefsieve.errors import InputError
from corefsieve.interpreter.lookups import LookupTables
from corefsieve.interpreter.words import WordTable
from corefsieve.linking.linker import Linker, Links
from corefsieve.models.classifier import Model, Models
from corefsieve.models.counts import compute_fingerprint
from corefsieve.packs.pack import Pack
from corefsieve.pipeline import Batch, Pipeline
from corefsieve.scoring.metrics import Clustering, ClusteringComparison, compute_percentages
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.packing import pack_pair, unpack_high, unpack_low

MIN_DOCUMENTS = 3
_BATCH_WORDS = 100_000
_F1_COLUMN = 2


def create_training_pipeline(pack: Pack, **options: Any) -> Pipeline:
    """Return a pipeline whose caller supplies the tables, the classifiers and the settings."""
    return Pipeline(pack, without=["tuning"], load_learned=False, **options)


def compute_component_mean_f1(counts: Array) -> Array:
    """Return F1 in percent, averaged over a metric's components, for `counts` of shape (..., component_count, 4)."""
    scores: Array = compute_percentages(counts)[..., _F1_COLUMN].mean(axis=-1)
    return scores


def compute_score(counts: Array) -> float:
    """Return the corpus-level score for per-document `counts`, shape (document_count, component_count, 4)."""
    return float(compute_component_mean_f1(counts.sum(axis=0)))


def prepare_annotated_corpus(
    pack: Pack, documents: Iterable[Document], parser: str | None, task_name: str, deduplicate: bool = False
) -> list[Document]:
    """Run the front end on the documents that have coreference annotation.

    Args:
        pack: Declares the required layers.
        documents: The corpus. Documents without entities are skipped.
        parser: A spaCy model to use instead of the pack's.
        task_name: The subject of error messages, such as "training".
        deduplicate: Whether to keep one document per fingerprint, to prevent train/test leakage.

    Raises:
        InputError: No entity has two mentions, fewer than `MIN_DOCUMENTS` documents are annotated, or the front end
            rejects a document.
    """
    documents = list(documents)
    annotated = [document for document in documents if document.entities]
    if deduplicate:
        annotated = list({compute_fingerprint(document): document for document in annotated}.values())
    if not any(len(entity.mentions) > 1 for document in annotated for entity in document.entities):
        raise InputError(
            f"{task_name} needs coreference annotation, and none of the {len(documents)} documents has a chain"
        )
    if len(annotated) < MIN_DOCUMENTS:
        raise InputError(
            f"{task_name} needs at least {MIN_DOCUMENTS} annotated documents, not {len(annotated)}; "
            "give more, or split long ones into several documents"
        )
    return create_training_pipeline(pack, parser=parser).prepare_documents(annotated)


class GoldBatch:
    """A pipeline batch together with its gold annotation.

    Args:
        batch: Documents that share their rules.
        key_singletons: Whether the key includes singleton entities even if the batch's options exclude them.

    Attributes:
        indices: The corpus index of each document.
        scheme: The scheme's filter under the active edge models.
        key: The overt gold mentions.
        span_ids: The ID of each of the scheme's spans, in the same numbering as `key.mention`.
    """

    def __init__(self, batch: Batch, key_singletons: bool) -> None:
        self.batch, self.indices, self.program, self.evaluator = batch, batch.indices, batch.program, batch.evaluator
        self._models = dict(batch.program.models)
        min_mentions = 1 if batch.options.singletons or key_singletons else 2
        self._key_spans, self._entities, self._documents = encode_annotation(batch.evaluator.words, min_mentions)
        self._apply_scheme()

    @property
    def linker(self) -> Linker:
        """The linker of the underlying batch."""
        return self.batch.linker

    def set_edge_model(self, name: str, model: Model | None) -> None:
        """Replace the model of the edge classifier `name`, and recompute the spans if it changed."""
        if model is not self._models[name]:
            self._models[name] = model
            self._apply_scheme()

    def _apply_scheme(self) -> None:
        self.scheme = self.batch.create_scheme_filter(self._models)
        scheme_spans, key_size = pack_pair(self.scheme.spans.first, self.scheme.spans.last), len(self._key_spans)
        span_ids = np.unique(np.concatenate([self._key_spans, scheme_spans]), return_inverse=True)[1]
        self.key = Clustering(span_ids[:key_size], self._entities, self._documents)
        self.span_ids = span_ids[key_size:]

    def _compute_missed_mask(self) -> Array:
        """Mark the continuous gold spans that match no extracted mention."""
        is_extracted = np.isin(self.key.mention, self.span_ids[: self.evaluator.mentions.size])
        is_missed: Array = (self._key_spans >= 0) & ~is_extracted
        return is_missed

    def index_missed_by_head(self) -> tuple[Array, Array]:
        """Index the gold spans that match no extracted mention.

        Returns:
            The spans as packed (first, last) pairs, and for each word the index of the span that it heads, or NONE.
        """
        words, spans = self.evaluator.words, self._key_spans[self._compute_missed_mask()]
        span_by_head = np.full(words.size, NONE)
        span_by_head[words.find_span_heads(unpack_high(spans), unpack_low(spans))] = np.arange(len(spans))
        return spans, span_by_head

    def get_gold_entities(self) -> Array:
        """Return each mention's gold entity by exact span match, or NONE. Shape (mention_count,)."""
        entity_by_span = np.full(len(self.key.mention) + len(self.span_ids), NONE)
        entity_by_span[self.key.mention] = self.key.entity
        entities: Array = entity_by_span[self.span_ids[: self.evaluator.mentions.size]]
        return entities

    def compute_labels(self, match_mode: str) -> Array:
        """Return `get_gold_entities`. In "head" mode, a missed gold span also labels the mentions with its head."""
        entities = self.get_gold_entities()
        if match_mode == "head":
            _, span_by_head = self.index_missed_by_head()
            entity_by_head = np.append(self.key.entity[self._compute_missed_mask()], NONE)[span_by_head]
            entities = np.where(entities == NONE, entity_by_head[self.evaluator.mentions.spans.head], entities)
        return entities

    def compute_metric_counts(self, links: Links, metric: str) -> Array:
        """Score `links` against the key. Returns shape (document_count, component_count, 4)."""
        mentions, rows = self.scheme.select_mentions(links)
        roots, entities = np.unique(links.entity[mentions], return_inverse=True)
        response = Clustering(self.span_ids[rows], entities, self.evaluator.mentions.document[roots])
        return ClusteringComparison(self.key, response, len(self.indices)).compute_counts(metric)


def iter_gold_batches(
    pack: Pack,
    documents: Sequence[Document],
    scheme: str,
    singletons: bool = False,
    tables: tuple[LookupTables, Sequence[int]] | None = None,
    key_singletons: bool = False,
    models: Models | None = None,
) -> Iterator[GoldBatch]:
    """Batch prepared documents, extract their mentions and align them with the annotation.

    Args:
        pack: Supplies the rules.
        documents: Annotated documents that have passed through the front end.
        scheme: The annotation scheme of `documents`.
        singletons: Whether both the key and the response include singleton entities.
        tables: The lookup tables, and each document's view of them.
        key_singletons: Whether the key includes singleton entities regardless of `singletons`.
        models: The classifiers to run.
    """
    pipeline = create_training_pipeline(pack, scheme=scheme, singletons=singletons)
    for batch in pipeline.create_batches(documents, tunable=True, tables=tables, models=models, max_words=_BATCH_WORDS):
        yield GoldBatch(batch, key_singletons)


def encode_annotation(words: WordTable, min_mentions: int) -> tuple[Array, Array, Array]:
    """Return each overt gold mention's packed span and entity, and each entity's document, all int64."""
    span_codes: list[int] = []
    mention_entities: list[int] = []
    entity_documents: list[int] = []
    for document_index, (document, offset) in enumerate(zip(words.documents, words.offsets.tolist(), strict=False)):
        for entity in document.entities:
            overt = [mention for mention in entity.mentions if not (mention.shape and mention.shape.head.empty)]
            if len(overt) < min_mentions:
                continue
            for mention in overt:
                if mention.shape and len(mention.shape.parts) > 1:
                    # No extracted span can equal a discontinuous mention, so it gets a unique negative code.
                    span_codes.append(-1 - len(span_codes))
                else:
                    span_codes.append(pack_pair(offset + mention.token_start, offset + mention.token_end - 1))
                mention_entities.append(len(entity_documents))
            entity_documents.append(document_index)
    return np.array(span_codes, np.int64), np.array(mention_entities, np.int64), np.array(entity_documents, np.int64)
