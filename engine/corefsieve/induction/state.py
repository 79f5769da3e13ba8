"""A pack's result on the mined documents, from which the effect of a proposed rule is simulated."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefsieve.dsl.expressions import BOOLEAN, Expression, Type, Variable
from corefsieve.errors import SourceLocation
from corefsieve.induction.atoms import Condition
from corefsieve.induction.rules import Evidence, WordSpan
from corefsieve.interpreter.evaluator import Frame
from corefsieve.interpreter.words import WordTable
from corefsieve.learning.gold import encode_annotation
from corefsieve.linking.linker import Links
from corefsieve.packs.namespace import MENTION_DEPENDENCIES
from corefsieve.packs.nodes import ScalarNode
from corefsieve.packs.pack import Pack
from corefsieve.pipeline import Batch
from corefsieve.scoring.metrics import Clustering, ClusteringComparison
from corefsieve.tuning.prepared_corpus import ScoreGain
from corefsieve.utils.arrays import NONE, Array, find_first_occurrences
from corefsieve.utils.packing import pack_pair, unpack_high, unpack_low

_GENERATED = SourceLocation("an induced rule")


class Key:
    """The annotation of the mined documents.

    Attributes:
        spans: int64, shape (mentions,). The sorted, packed first and last words of all contiguous annotated mentions.
        heads: int64, shape (mentions,). The head word of each.
        entities: int64, shape (mentions,). The entity of each, or NONE for a singleton that is not scored.
    """

    def __init__(self, words: WordTable, singletons: bool) -> None:
        self.words = words
        scored_spans, entities, documents = encode_annotation(words, 1 if singletons else 2)
        self._scored_spans, span_ids = np.unique(scored_spans, return_inverse=True)
        self._clustering = Clustering(span_ids, entities, documents)
        self._entity_of = np.full(len(self._scored_spans) + 1, NONE)
        self._entity_of[span_ids] = entities
        all_spans = np.unique(encode_annotation(words, 1)[0])
        self.spans = all_spans[all_spans >= 0]
        self.heads = words.find_span_heads(unpack_high(self.spans), unpack_low(self.spans))
        self.entities = self.find_entities(self.spans)

    def find_entities(self, spans: Array) -> Array:
        """Return the scored entity that has each packed span, or NONE."""
        entities: Array = self._entity_of[_find_sorted(self._scored_spans, spans)]
        return entities

    def score_response(self, spans: Array, entities: Array) -> Outcome:
        """Score mentions in document order, given their packed spans and an id of each one's entity."""
        _, firsts, numbers = np.unique(entities, return_index=True, return_inverse=True)
        span_ids = _find_sorted(self._scored_spans, spans)
        span_ids = np.where(span_ids == NONE, len(self._scored_spans) + np.arange(len(spans)), span_ids)
        response = Clustering(span_ids, numbers, self.words.document[unpack_high(spans[firsts])])
        counts = ClusteringComparison(self._clustering, response, len(self.words.documents)).compute_counts("conll")
        return Outcome(spans, numbers, counts)

    def to_word_span(self, span: int) -> WordSpan:
        document = int(self.words.document[unpack_high(span)])
        offset = int(self.words.offsets[document])
        return WordSpan(document, unpack_high(span) - offset, unpack_low(span) + 1 - offset)

    def compare_outcomes(self, before: Outcome, after: Outcome) -> Evidence:
        """Return the gain, and the links that `after` fixes and breaks."""
        fixed, broken = list[tuple[WordSpan, WordSpan]](), list[tuple[WordSpan, WordSpan]]()
        for outcome, other, if_right, if_wrong in ((after, before, fixed, broken), (before, after, broken, fixed)):
            links = outcome.list_links_not_in(other)
            antecedents, anaphors = self.find_entities(links)
            for link, is_right in zip(links.T.tolist(), (antecedents == anaphors) & (anaphors != NONE), strict=True):
                (if_right if is_right else if_wrong).append((self.to_word_span(link[0]), self.to_word_span(link[1])))
        document_count = int((~np.isclose(before.counts, after.counts)).any(axis=(1, 2)).sum())
        return Evidence(ScoreGain.from_counts(before.counts, after.counts).points, document_count, fixed, broken)


@dataclass(frozen=True)
class Outcome:
    """A scored response: its mentions' packed spans and entities, and the CoNLL counts of each document."""

    spans: Array
    entities: Array
    counts: Array

    def list_links_not_in(self, other: Outcome) -> Array:
        """Return the links from each mention to the previous one of its entity that `other` lacks, shape (2, links)."""
        order = self.entities.argsort(kind="stable")
        links = np.stack([self.spans[order[:-1]], self.spans[order[1:]]])[:, np.diff(self.entities[order]) == 0]
        by_span = other.spans.argsort()
        entities = np.append(other.entities[by_span], NONE)[_find_sorted(other.spans[by_span], links)]
        missing: Array = links[:, (entities[0] != entities[1]) | (entities[0] == NONE)]
        return missing


class MiningState:
    """A linked batch. A miner changes `first`, `last`, `is_kept`, `pruned` or the linker's pairs, and then rescores.

    Attributes:
        first, last: int64, shape (mentions,). Each mention's edges in the scheme.
        is_kept: bool, shape (mentions,). Whether the scheme keeps the mention if it is linked.
        pruned: bool, shape (mentions,). The mentions that accepted pruning rules keep from linking.
    """

    def __init__(self, pack: Pack, batch: Batch, key: Key) -> None:
        self.pack = pack
        self.batch, self.key, self.evaluator, self.settings = batch, key, batch.evaluator, batch.settings
        self.namespace = batch.program.rules.namespace
        self._scheme = batch.create_scheme_filter()
        self._scheme.singletons = batch.options.singletons
        self.size = batch.evaluator.mentions.size
        self.documents = batch.evaluator.mentions.document[: self.size]
        self.first, self.last = self._scheme.spans.first[: self.size], self._scheme.spans.last[: self.size]
        self.is_kept, self.pruned = self._scheme.keep_mask[: self.size], np.zeros(self.size, bool)
        self.links = self.link_mentions()
        self.outcome = self.score_links(self.links)

    @property
    def spans(self) -> Array:
        """int64, shape (mentions,). Each mention's packed span in the scheme."""
        return pack_pair(self.first, self.last)

    def link_mentions(self, pruned: Array | None = None) -> Links:
        return self.batch.linker.link_mentions(self.settings, excluded=self.pruned if pruned is None else pruned)

    def score_links(
        self, links: Links, *, first: Array | None = None, last: Array | None = None, is_kept: Array | None = None
    ) -> Outcome:
        """Score `links`, with the given columns in place of the state's own."""
        scheme, copies = copy(self._scheme), len(self._scheme.keep_mask) // max(self.size, 1)
        scheme.spans = scheme.spans._replace(
            first=np.tile(self.first if first is None else first, copies),
            last=np.tile(self.last if last is None else last, copies),
        )
        scheme.keep_mask = scheme.keep_mask.copy()
        scheme.keep_mask[: self.size] = True
        scheme.keep_mask &= np.tile(self.is_kept if is_kept is None else is_kept, copies)
        mentions, rows = scheme.select_mentions(links)
        return self.key.score_response(
            pack_pair(scheme.spans.first[rows], scheme.spans.last[rows]), links.entity[mentions]
        )

    @cached_property
    def aligned(self) -> Array:
        """int64, shape (mentions,). The index in `Key.spans` of the annotated mention that each stands for, or NONE.

        That is the one with its span, or else the closest one with its head that no mention has exactly.
        """
        key, heads = self.key, self.evaluator.mentions.spans.head
        aligned = _find_sorted(key.spans, self.spans)
        unmatched = np.setdiff1d(np.arange(len(key.spans)), aligned[self.is_kept])
        by_head: dict[int, list[int]] = {}
        for mention in ((aligned == NONE) & np.isin(heads, key.heads[unmatched])).nonzero()[0].tolist():
            by_head.setdefault(int(heads[mention]), []).append(mention)
        for index in unmatched.tolist():
            if mentions := by_head.get(int(key.heads[index])):
                first, last = unpack_high(key.spans[index]), unpack_low(key.spans[index])
                distances = np.abs(self.first[mentions] - first) + np.abs(self.last[mentions] - last)
                aligned[mentions.pop(int(distances.argmin()))] = index
        return aligned

    @property
    def aligned_entities(self) -> Array:
        """int64, shape (mentions,). The scored entity of the annotated mention that each stands for, or NONE."""
        entities: Array = np.append(self.key.entities, NONE)[self.aligned]
        return entities

    def compile_text(self, text: str, variables: Sequence[Variable], type: Type | None = None) -> Expression:
        return self.namespace.compile_expression(ScalarNode(_GENERATED, text), variables, MENTION_DEPENDENCIES, type)

    def evaluate_conditions(self, conditions: Iterable[Condition], frame: Frame) -> Array:
        """Return a bool mask of the rows of `frame` that meet the conditions, as compiled from their text."""
        expressions = [self.compile_text(item.format_text(), list(frame.bindings), BOOLEAN) for item in conditions]
        mask = np.zeros(frame.size, bool)
        mask[self.evaluator.select_rows(expressions, frame)] = True
        return mask

    def list_instances(self, *mentions: Array) -> list[tuple[WordSpan, ...]]:
        """Return the mentions as extracted, or pairs of them in text order, for a rule's example."""
        spans = self.evaluator.mentions.spans
        columns = np.sort(np.stack(mentions), axis=0)[:, find_first_occurrences(mentions[0])]
        packed = pack_pair(spans.first[columns], spans.last[columns])
        return [tuple(map(self.key.to_word_span, row)) for row in packed.T.tolist()]


def _find_sorted(values: Array, queries: Array) -> Array:
    """Return the index of each query in the sorted array `values`, or NONE."""
    indices = values.searchsorted(queries)
    return np.where(np.append(values, np.iinfo(np.int64).min)[indices] == queries, indices, NONE)
