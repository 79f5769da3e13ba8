"""The result of one pack on a corpus, with the intermediate results of each batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corefsieve.analysis.chains import Chains, Corpus
from corefsieve.analysis.inspector import Inspector
from corefsieve.document import Document, Entity
from corefsieve.explanation.analysis import Trace
from corefsieve.interpreter.mentions import MentionSpans
from corefsieve.postprocessing.entities import build_entities
from corefsieve.scoring.metrics import ClusteringComparison, compute_percentages
from corefsieve.utils.arrays import Array


@dataclass(frozen=True)
class TracedBatch:
    """A traced batch, with the mapping from its word indices to corpus offsets."""

    trace: Trace
    document_indices: list[int]
    """The indices of its documents in the corpus."""
    word_boundaries: Array
    """The corpus offsets of each word's start and end: int64, shape (2, word_count)."""

    def encode_spans(self, spans: MentionSpans) -> Array:
        """Convert `spans` to the corpus's int64 span codes."""
        word_starts, word_ends = self.word_boundaries
        return Corpus.encode_spans(word_starts[spans.first], word_ends[spans.last])

    def decode_extents(self, codes: Array) -> tuple[Array, Array]:
        """Return the first and last word indices of spans that are aligned with this batch's words."""
        word_starts, word_ends = self.word_boundaries
        starts, ends = Corpus.decode_spans(codes)
        return word_starts.searchsorted(starts), word_ends.searchsorted(ends)

    @cached_property
    def mention_codes(self) -> Array:
        """The code of the span that each mention has in the output if it is linked: shape (mention_count,)."""
        return self.encode_spans(self.trace.scheme.spans)[: self.trace.evaluator.mentions.size]

    @cached_property
    def output_mentions(self) -> tuple[Array, Array]:
        """The indices of the mentions in the output, and their span codes."""
        mentions, spans = self.trace.output_mentions
        return mentions, self.encode_spans(spans)


@dataclass(frozen=True)
class Run:
    """A resolved corpus."""

    corpus: Corpus
    prepared_documents: Sequence[Document]
    batches: list[TracedBatch]

    @staticmethod
    def from_corpus(inspector: Inspector, corpus: Corpus, prepared_documents: Sequence[Document] | None = None) -> Run:
        """Resolve `corpus`. Pass the `prepared_documents` of an earlier run to skip parsing."""
        if prepared_documents is None:
            prepared_documents = inspector.pipeline.prepare_documents(corpus.documents)
        batches = []
        for trace in inspector.trace_documents(prepared_documents):
            indices = trace.batch.indices
            boundaries = np.hstack([corpus.get_word_boundaries(index, prepared_documents[index]) for index in indices])
            batches.append(TracedBatch(trace, indices, boundaries))
        return Run(corpus, prepared_documents, batches)

    def map_traces(self, transform: Callable[[Trace], Trace]) -> Run:
        """Return a run with `transform` applied to the trace of each batch."""
        return replace(self, batches=[replace(batch, trace=transform(batch.trace)) for batch in self.batches])

    def find_batch(self, document_index: int) -> TracedBatch | None:
        """Return the batch that contains the document, if any."""
        return next((batch for batch in self.batches if document_index in batch.document_indices), None)

    @cached_property
    def chains(self) -> Chains:
        """The output entities of all batches."""
        columns, entity_offset = [np.zeros((2, 0), np.int64)], 0
        for batch in self.batches:
            mentions, codes = batch.output_mentions
            columns.append(np.stack([codes, entity_offset + batch.trace.links.entity[mentions]]))
            entity_offset += batch.trace.evaluator.mentions.size
        codes, entity_ids = np.hstack(columns)
        return Chains.from_unsorted(codes, entity_ids, self.corpus.get_document_indices(codes))

    @cached_property
    def scored_chains(self) -> Chains:
        """The output entities that the scorer counts."""
        return self.chains if self.corpus.singletons else self.chains.drop_singletons()

    def get_gold_codes(self, batch: TracedBatch) -> Array:
        """Return the span codes of the gold mentions in `batch`, without zeros and discontinuous mentions."""
        gold = self.corpus.gold
        codes: Array = gold.code[(gold.code >= 0) & np.isin(gold.document, batch.document_indices)]
        return codes

    def build_document_pairs(self) -> list[tuple[Document, Document]]:
        """Return the key and the response of each document, as `evaluate` passes them to the scorer."""
        entities_by_document: dict[int, list[Entity]] = {}
        for batch in self.batches:
            trace = batch.trace
            entities = build_entities(trace.evaluator, trace.links, trace.scheme, trace.program.rules.naming)
            entities_by_document.update(zip(batch.document_indices, entities, strict=True))
        # Raw text has no words until it is prepared, and the scorer requires equal word counts.
        return [
            (key if key.words else prepared, replace(prepared, entities=entities_by_document.get(index, [])))
            for index, (key, prepared) in enumerate(zip(self.corpus.documents, self.prepared_documents, strict=True))
        ]

    @cached_property
    def comparison(self) -> ClusteringComparison:
        """The alignment of the output with gold."""
        return self.corpus.compare_with_gold(self.scored_chains)

    @cached_property
    def metric_counts(self) -> Array:
        """The numerators and denominators of the three CoNLL metrics: shape (document_count, 3, 4)."""
        return self.comparison.compute_counts("conll")

    @property
    def score(self) -> float:
        """The CoNLL score of the corpus, in percent."""
        return float(compute_conll_score(self.metric_counts.sum(axis=0)))

    def find_linking_rule(self, first_code: int, second_code: int, reference: Chains) -> str:
        """Return the rule of the last link that `reference` lacks on the path between two output spans."""
        batch = self.find_batch(int(self.corpus.get_document_indices(np.array(first_code))))
        assert batch
        links, (mentions, codes) = batch.trace.unfiltered_links, batch.output_mentions
        first_mention, second_mention = mentions[codes.searchsorted([first_code, second_code])].tolist()
        path = np.array(batch.trace.find_link_path(first_mention, second_mention), np.int64)
        endpoints = np.stack([links.anaphor[path], links.candidate[path]])
        is_new = ~reference.are_coreferent(batch.mention_codes[endpoints])
        # A link to a mention that the scheme drops is missing from all chains, so links between kept mentions win.
        is_kept = batch.trace.scheme.keep_mask[endpoints].all(axis=0)
        return str(links.rule[path[np.lexsort([path, is_kept, is_new])[-1]]]) if len(path) else ""


def compute_conll_score(counts: Array) -> Array:
    """Average the F1 percentages of the three metrics. `counts` has shape (..., 3, 4), and the result shape (...)."""
    scores: Array = compute_percentages(counts)[..., 2].mean(axis=-1)
    return scores
