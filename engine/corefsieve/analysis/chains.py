"""Entities as sorted arrays of span codes, for vectorized comparison of results and gold."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from corefsieve.document import Document, Mention
from corefsieve.scoring.metrics import Clustering, ClusteringComparison
from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.packing import MAX_LOW, pack_pair, unpack_high, unpack_low

_CONTEXT_CHARS = 45
_MAX_EXCERPT_CHARS = 70


class Corpus:
    """Documents whose spans are encoded as int64 codes that sort in document order.

    Offsets count words in tokenized documents, and characters in raw text, which parsers tokenize differently.

    Args:
        documents: The input documents, with their gold entities if they have any.
        singletons: Whether entities of one mention are scored.
    """

    def __init__(self, documents: Sequence[Document], singletons: bool = False) -> None:
        self.documents, self.singletons = documents, singletons
        document_sizes = (len(document.text) + len(document.words) + 1 for document in documents)
        self._document_offsets = np.cumsum([0, *document_sizes])
        self.has_gold = any(document.entities for document in documents)

    def get_word_boundaries(self, document_index: int, prepared_document: Document) -> Array:
        """Return the corpus offsets of each word's start and end: int64, shape (2, word_count)."""
        words, word_indices = prepared_document.words, np.arange(len(prepared_document.words))
        is_tokenized = bool(self.documents[document_index].words)
        local_offsets = [word_indices, word_indices + 1] if is_tokenized else [words.start, words.end]
        boundaries: Array = np.array(local_offsets, np.int64) + self._document_offsets[document_index]
        return boundaries

    @staticmethod
    def encode_spans(starts: Array, ends: Array) -> Array:
        """Pack corpus offsets into int64 codes that sort by ascending start, then by descending end."""
        codes: Array = pack_pair(starts, MAX_LOW - ends)
        return codes

    @staticmethod
    def decode_spans(codes: Array) -> tuple[Array, Array]:
        """Unpack span codes into start and end offsets."""
        return unpack_high(codes), MAX_LOW - unpack_low(codes)

    def get_document_indices(self, codes: Array) -> Array:
        """Return the index of the document that contains each span, in the shape of `codes`."""
        return self._document_offsets.searchsorted(unpack_high(codes), "right") - 1

    def get_word_extent(self, code: int, prepared_documents: Sequence[Document]) -> tuple[int, int, int]:
        """Return a span's document index, and the indices of its first and last word in that document."""
        document_index, start, end = self._decode_document_span(code)
        if not self.documents[document_index].words:
            words = prepared_documents[document_index].words
            return document_index, bisect_left(words.start, start), min(bisect_left(words.end, end), len(words) - 1)
        return document_index, start, end - 1

    def _decode_document_span(self, code: int) -> tuple[int, int, int]:
        """Return a span's document index, and its start and end relative to that document."""
        document_index = int(self.get_document_indices(np.array(code)))
        offset = int(self._document_offsets[document_index])
        return document_index, unpack_high(code) - offset, MAX_LOW - unpack_low(code) - offset

    def get_context_segments(self, *codes: int) -> list[str]:
        """Return one or two spans of a document with their context. The segments at odd indices are the spans."""
        spans = []
        for code in sorted(codes):
            document_index, start, end = self._decode_document_span(code)
            words = self.documents[document_index].words
            spans.append((words.start[start], words.end[end - 1]) if words else (start, end))
        text = self.documents[document_index].text
        (first_start, first_end), (last_start, last_end) = spans[0], spans[-1]
        left_context = _get_left_context(text, first_start)
        if len(spans) == 2 and last_start < first_end:
            # The spans overlap, so the inner span is repeated in parentheses after the outer span.
            outer, inner = _truncate_middle(text[first_start:first_end]), _truncate_middle(text[last_start:last_end])
            return [left_context, outer, " (", inner, ")" + _get_right_context(text, first_end)]
        boundaries = [offset for span in spans for offset in span]
        segments = [_truncate_middle(text[start:end]) for start, end in pairwise(boundaries)]
        return [left_context, *segments, _get_right_context(text, last_end)]

    @cached_property
    def gold(self) -> Chains:
        """The gold entities as the scorer counts them.

        A zero or discontinuous mention gets a unique negative code, which matches no span.
        """
        rows: list[tuple[int, int, int]] = []
        for document_index, document in enumerate(self.documents):
            offset = int(self._document_offsets[document_index])
            for entity in document.entities:
                entity_id = len(rows)
                codes = [
                    _encode_mention(mention, offset) if _is_word_span(mention) else -2 - row_index
                    for row_index, mention in enumerate(entity.mentions, len(rows))
                ]
                if len(codes) > 1 or self.singletons:
                    rows += [(code, entity_id, document_index) for code in codes]
        return Chains.from_unsorted(*np.array(rows, np.int64).reshape(-1, 3).T)

    def compare_with_gold(self, response: Chains) -> ClusteringComparison:
        """Align `response` with the gold entities by exact span, for scoring."""
        _, mention_ids = np.unique(np.concatenate([self.gold.code, response.code]), return_inverse=True)
        gold_ids, response_ids = np.split(mention_ids, [len(self.gold.code)])
        return ClusteringComparison(
            self.gold.to_clustering(gold_ids), response.to_clustering(response_ids), len(self.documents)
        )


def _is_word_span(mention: Mention) -> bool:
    """Return whether `mention` is contiguous and is not a zero."""
    return not mention.shape or (len(mention.shape.parts) == 1 and not mention.shape.head.empty)


def _encode_mention(mention: Mention, document_offset: int) -> int:
    return pack_pair(document_offset + mention.token_start, MAX_LOW - document_offset - mention.token_end)


def _get_left_context(text: str, offset: int, max_chars: int = _CONTEXT_CHARS) -> str:
    context = re.sub(r"\s+", " ", text[max(offset - max_chars, 0) : offset])
    return "…" + re.sub(r"^\S{0,15} ", "", context) if offset > max_chars else context


def _get_right_context(text: str, offset: int, max_chars: int = _CONTEXT_CHARS) -> str:
    context = re.sub(r"\s+", " ", text[offset : offset + max_chars])
    return re.sub(r" \S{0,15}$", "", context) + "…" if offset + max_chars < len(text) else context


def _truncate_middle(text: str) -> str:
    if len(text) <= _MAX_EXCERPT_CHARS:
        return re.sub(r"\s+", " ", text)
    prefix = _get_right_context(text, 0, _MAX_EXCERPT_CHARS // 2).removesuffix("…")
    suffix = _get_left_context(text, len(text), _MAX_EXCERPT_CHARS // 2).removeprefix("…")
    return f"{prefix} … {suffix}"


@dataclass(frozen=True)
class Chains:
    """A clustering of spans, as parallel int64 arrays of shape (mention_count,)."""

    code: Array
    """Span codes, in ascending order."""
    entity: Array
    document: Array

    @staticmethod
    def from_unsorted(codes: Array, entity_ids: Array, document_indices: Array) -> Chains:
        """Sort parallel arrays by span code."""
        order = codes.argsort(kind="stable")
        return Chains(codes[order], entity_ids[order], document_indices[order])

    def drop_singletons(self) -> Chains:
        """Return a copy without the entities of one mention."""
        keep_mask = np.bincount(self.entity)[self.entity] > 1
        return Chains(self.code[keep_mask], self.entity[keep_mask], self.document[keep_mask])

    def to_clustering(self, mention_ids: Array) -> Clustering:
        """Convert to the scorer's input. `mention_ids` is parallel to `code`, and equal for spans that match."""
        _, first_rows, entity_indices = np.unique(self.entity, return_index=True, return_inverse=True)
        return Clustering(mention_ids, entity_indices, self.document[first_rows])

    def get_entity_ids(self, codes: Array) -> Array:
        """Return each span's entity id, or NONE if it is not a mention, in the shape of `codes`."""
        rows = self.code.searchsorted(codes)
        return np.where(np.append(self.code, NONE)[rows] == codes, np.append(self.entity, NONE)[rows], NONE)

    def are_coreferent(self, pairs: Array) -> Array:
        """Test which pairs of span codes, shape (2, pair_count), are in one entity: bool, shape (pair_count,)."""
        first_entities, second_entities = self.get_entity_ids(pairs)
        is_coreferent: Array = (first_entities == second_entities) & (first_entities != NONE)
        return is_coreferent

    @cached_property
    def links(self) -> Array:
        """The codes of each mention and its predecessor in its entity, in document order: shape (2, link_count)."""
        span_rows = (self.code >= 0).nonzero()[0]
        order = span_rows[self.entity[span_rows].argsort(kind="stable")]
        has_predecessor = np.diff(self.entity[order]) == 0
        pairs = self.code[np.stack([order[1:][has_predecessor], order[:-1][has_predecessor]])]
        sorted_pairs: Array = pairs[:, pairs[0].argsort()]
        return sorted_pairs

    def find_links_missing_from(self, reference: Chains) -> Array:
        """Return the columns of `links` whose spans are not coreferent in `reference`."""
        missing_links: Array = self.links[:, ~reference.are_coreferent(self.links)]
        return missing_links
