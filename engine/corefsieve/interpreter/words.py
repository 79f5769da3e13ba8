"""The words of a batch of documents, as columns that are built on first use."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, repeat
from typing import NamedTuple

import numpy as np

from corefsieve.document import Document, Sentence, Span
from corefsieve.interpreter.forest import Forest
from corefsieve.interpreter.lookups import LookupTables
from corefsieve.interpreter.ragged_arrays import Values
from corefsieve.interpreter.vocabulary import Vocabulary
from corefsieve.utils.arrays import NONE, Array, append_sentinel, create_filled_array, expand_ranges, mark_run_starts
from corefsieve.utils.columns import DictionaryEncodedColumn
from corefsieve.utils.jit import compile_cached


class LabeledSpans(NamedTuple):
    """The first word, last word (inclusive) and label's text id of each span: int64, shape (span_count,)."""

    first: Array
    last: Array
    label: Array


class WordTable:
    """The words of `documents`, indexed consecutively across the batch.

    Args:
        documents: The documents of the batch.
        vocabulary: The vocabulary to intern strings in, or None to create one.
        column_overrides: Columns, with their sentinel rows, that replace those built from `documents`.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        vocabulary: Vocabulary | None = None,
        column_overrides: dict[str, Array] | None = None,
    ) -> None:
        self.documents = documents
        self.vocabulary = vocabulary or Vocabulary()
        sizes = [len(document.words) for document in documents]
        self.size = sum(sizes)
        self.offsets = np.array([0, *accumulate(sizes)])
        self.document = append_sentinel(np.arange(len(documents)).repeat(sizes))
        self.rows = np.arange(self.size)
        self.columns = dict(column_overrides or {})
        self.cache: dict[Hashable, Values] = {}
        self.truncated_sets: set[Hashable] = set()
        """The keys of the `between` and `children` expressions whose set has been truncated in some row."""
        self.has_large_frames = False
        """Whether a frame has been evaluated in chunks."""
        self.encoded_dictionaries: dict[int, Array] = {}
        """The text ids for the dictionary of each `DictionaryEncodedColumn`, keyed by the dictionary's `id()`."""
        self.set_lookups(LookupTables.get_empty(), [0] * len(documents))

    def set_lookups(self, lookups: LookupTables, views: Sequence[int]) -> None:
        """Set the learned tables, and the index of the view that each document uses."""
        self.lookups = lookups
        self.views = np.array([*views, 0])

    def get_column(self, name: str) -> Array:
        """Return the built-in attribute `name`: shape (size + 1,), ending in the sentinel row."""
        if name not in self.columns:
            self.columns[name] = append_sentinel(_COLUMN_BUILDERS[name](self))
        return self.columns[name]

    @cached_property
    def forest(self) -> Forest:
        """The dependency trees."""
        return Forest(self.get_column("parent"))

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The sentences of all documents, in order."""
        return [sentence for document in self.documents for sentence in document.sentences]

    @cached_property
    def sentence_index(self) -> Array:
        """Each word's index into `sentences`: int64, shape (size,)."""
        return np.arange(len(self.sentences)).repeat([sentence.end - sentence.start for sentence in self.sentences])

    def find_previous(self, mask: Array) -> Array:
        """Return the nearest earlier word in `mask` in each word's document, or NONE: int64, shape (size + 1,)."""
        return _find_nearest(self.document, mask, 1)

    def find_next(self, mask: Array) -> Array:
        """Return the nearest later word in `mask` in each word's document, or NONE: int64, shape (size + 1,)."""
        return _find_nearest(self.document, mask, -1)

    def collect_spans(self, get_layer: Callable[[Document], Iterable[Span] | None]) -> LabeledSpans:
        """Return the spans that `get_layer` gives for each document, with word indices in the batch."""
        rows = [
            (offset + start, offset + end - 1, self.vocabulary[label])
            for document, offset in zip(self.documents, self.offsets.tolist(), strict=False)
            for start, end, label in get_layer(document) or ()
        ]
        first, last, label = np.array(rows, np.int64).reshape(-1, 3).T.copy()
        return LabeledSpans(first, last, label)

    def find_span_heads(self, first: Array, last: Array) -> Array:
        """Return the head of each span from `first` to `last` inclusive.

        The head is the word with the largest subtree among those whose parent is outside the span. The last wins a tie.
        """
        # A parent's subtree is larger than its child's, so the parent of the maximum is outside the span.
        return _find_range_maxima(self._head_key_tree, first, last) % max(self.size, 1)

    @cached_property
    def _head_key_tree(self) -> Array:
        return _build_segment_tree(self.forest.subtree_sizes[:-1] * self.size + self.rows)


@compile_cached
def _build_segment_tree(values: Array) -> Array:
    """Return the tree whose second half is `values`, and whose node n is the maximum of nodes 2n and 2n + 1."""
    tree = np.zeros(2 * len(values), np.int64)
    for index in range(len(values)):
        tree[len(values) + index] = values[index]
    for node in range(len(values) - 1, 0, -1):
        tree[node] = max(tree[2 * node], tree[2 * node + 1])
    return tree


@compile_cached
def _find_range_maxima(tree: Array, first: Array, last: Array) -> Array:
    maxima = np.zeros(len(first), np.int64)
    for row in range(len(first)):
        left, right = first[row] + len(tree) // 2, last[row] + len(tree) // 2
        while left <= right:
            maxima[row] = max(maxima[row], tree[left], tree[right])
            left, right = (left + 1) // 2, (right - 1) // 2
    return maxima


@compile_cached
def _find_nearest(documents: Array, mask: Array, step: int) -> Array:
    """Scan in direction `step`, and return for each word the latest word in `mask` passed in its document, or NONE."""
    size = len(documents) - 1
    result, latest = np.full(size + 1, NONE), NONE
    for word in range(size) if step > 0 else range(size - 1, -1, -1):
        result[word] = latest if documents[latest] == documents[word] else NONE
        latest = word if mask[word] else latest
    return result


def _build_string_column(table: WordTable, name: str) -> Array:
    parts = [np.zeros(0, np.int64)]
    for document in table.documents:
        column = getattr(document.words, name)
        if isinstance(column, DictionaryEncodedColumn) and column.dictionary_encoding:
            dictionary, indices = column.dictionary_encoding
            if id(dictionary) not in table.encoded_dictionaries:
                table.encoded_dictionaries[id(dictionary)] = table.vocabulary.encode(dictionary.tolist())
            parts.append(table.encoded_dictionaries[id(dictionary)].take(indices))
        else:
            parts.append(table.vocabulary.encode(column) if column else create_filled_array(len(document.words), NONE))
    return np.concatenate(parts)


def _build_integer_column(table: WordTable, name: str) -> Array:
    columns = (getattr(document.words, name) or repeat(NONE, len(document.words)) for document in table.documents)
    return np.fromiter(chain.from_iterable(columns), np.int64, table.size)


def _get_document_starts(table: WordTable) -> Array:
    starts: Array = table.offsets[table.document[:-1]]
    return starts


def _build_parent_column(table: WordTable) -> Array:
    heads = _build_integer_column(table, "head")
    return np.where(heads == NONE, NONE, heads + _get_document_starts(table))


def _build_lemma_column(table: WordTable) -> Array:
    lemmas = _build_string_column(table, "lemma")
    return np.where(lemmas == NONE, table.get_column("lower")[:-1], lemmas)


def _build_sentence_field_column(table: WordTable, name: str) -> Array:
    texts: Array = table.vocabulary.encode(getattr(sentence, name) for sentence in table.sentences)[
        table.sentence_index
    ]
    for document, offset in zip(table.documents, table.offsets.tolist(), strict=False):
        for sentence in document.sentences if document.speaker_spans else ():
            values = document.list_word_speakers(sentence)
            if name == "addressee":
                addressees = {sentence.addressee: sentence.speaker, sentence.speaker: sentence.addressee, "": ""}
                values = [addressees.get(speaker, "") for speaker in values]
            texts[offset + sentence.start : offset + sentence.end] = table.vocabulary.encode(values)
    return texts


def _build_named_entity_column(table: WordTable, get_field: Callable[[LabeledSpans], Array]) -> Array:
    spans = table.collect_spans(lambda document: document.named_entities)
    span_indices, words = expand_ranges(spans.first, spans.last - spans.first + 1)
    column = np.full(table.size, NONE)
    column[words] = get_field(spans)[span_indices]
    return column


def _build_paragraph_column(table: WordTable) -> Array:
    paragraphs: Array = np.array([float(sentence.paragraph) for sentence in table.sentences])[table.sentence_index]
    return paragraphs


def _build_space_before_column(table: WordTable) -> Array:
    has_space: Array = table.get_column("start")[:-1] > table.get_column("end")[table.rows - 1]
    has_space[table.get_column("position")[:-1] == 0] = True
    return has_space


def _rewrite_column(table: WordTable, name: str, function: Callable[[str], str]) -> Array:
    return table.vocabulary.rewrite_texts(table.get_column(name)[:-1], function)


_COLUMN_BUILDERS: dict[str, Callable[[WordTable], Array]] = {
    "form": lambda table: _build_string_column(table, "form"),
    "upos": lambda table: _build_string_column(table, "upos"),
    "xpos": lambda table: _build_string_column(table, "xpos"),
    "feats": lambda table: _build_string_column(table, "feats"),
    "deprel": lambda table: _build_string_column(table, "deprel"),
    "lemma": _build_lemma_column,
    "lower": lambda table: _rewrite_column(table, "form", str.lower),
    "rel": lambda table: _rewrite_column(table, "deprel", lambda deprel: deprel.partition(":")[0]),
    "parent": _build_parent_column,
    "start": lambda table: _build_integer_column(table, "start"),
    "end": lambda table: _build_integer_column(table, "end"),
    "depth": lambda table: table.forest.depths[:-1].astype(float),
    "position": lambda table: np.arange(table.size, dtype=float) - _get_document_starts(table),
    "sentence": lambda table: (table.sentence_index - table.sentence_index[_get_document_starts(table)]).astype(float),
    "paragraph": _build_paragraph_column,
    "speaker": lambda table: _build_sentence_field_column(table, "speaker"),
    "addressee": lambda table: _build_sentence_field_column(table, "addressee"),
    "starts_sentence": lambda table: mark_run_starts(table.sentence_index),
    "space_before": _build_space_before_column,
    "ner_first": lambda table: _build_named_entity_column(table, lambda spans: spans.first),
    "ner_last": lambda table: _build_named_entity_column(table, lambda spans: spans.last),
    "ner": lambda table: _build_named_entity_column(table, lambda spans: spans.label),
    # Only constituency conversion sets these columns.
    "phrase": lambda table: np.full(table.size, NONE),
    "parent_phrase": lambda table: np.full(table.size, NONE),
}
