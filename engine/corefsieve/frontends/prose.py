"""Apply edits that reduce a raw text to its prose, and map the parsed words back to the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from corefsieve.document import CharSpan, Document

_PLACEHOLDER = "XYZ"
"""The parser's input for inline code or a URL. Tokenizers keep it whole, and taggers treat it as a name."""
_PARAGRAPH_SEPARATOR = "\f"


class EditKind(Enum):
    """What the parser receives instead of an edit's range."""

    BREAK = auto()
    """A paragraph break. The range may be empty."""
    BLOCK = auto()
    """A paragraph break, for code, a table or a mail header. Speaker labels are not detected in the range."""
    MARKUP = auto()
    """`Edit.text`, which also replaces the range in entity names."""
    LITERAL = auto()
    """A placeholder, which becomes one word whose form is `Edit.text` or, if that is empty, the range's text."""


class Edit(NamedTuple):
    """A half-open range of the source text that is not parsed as it is."""

    start: int
    end: int
    kind: EditKind
    text: str = ""

    @property
    def is_break(self) -> bool:
        """Whether the edit ends a paragraph."""
        return self.kind in (EditKind.BREAK, EditKind.BLOCK)

    @property
    def replacement(self) -> str:
        """The parser's input for the range."""
        if self.kind is EditKind.LITERAL:
            return _PLACEHOLDER[: self.end - self.start]
        return _PARAGRAPH_SEPARATOR if self.is_break else self.text


def remove_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    """Return `edits` in order, without those that start inside another. A break is shortened instead, if possible."""
    result: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end, not edit.is_break)):
        if not result or edit.start >= result[-1].end:
            result.append(edit)
        elif edit.is_break and edit.end >= result[-1].end:
            result.append(edit._replace(start=result[-1].end))
    return result


def blank_blocks(text: str, edits: Iterable[Edit]) -> str:
    """Return `text` with spaces in the ranges of the `BLOCK` edits, which are sorted and disjoint."""
    parts: list[str] = []
    position = 0
    for edit in edits:
        if edit.kind is EditKind.BLOCK:
            parts += (text[position : edit.start], " " * (edit.end - edit.start))
            position = edit.end
    return "".join(parts) + text[position:]


class ProseView:
    """The prose of a document, with the mapping of its offsets to the source.

    Args:
        source: A raw-text document. If it has turns, the text between them is omitted too.
        edits: Sorted, disjoint edits of `source.text`.

    Attributes:
        document: `source` with the edited text.
    """

    def __init__(self, source: Document, edits: Sequence[Edit]) -> None:
        self._source = source
        self._edits = remove_overlaps([*_keep_annotated_text(source, edits), *_iter_turn_gaps(source)])
        self._starts: list[int] = []
        self._ends: list[int] = []
        parts: list[str] = []
        position = length = 0
        for edit in self._edits:
            parts += (source.text[position : edit.start], edit.replacement)
            self._starts.append(length + len(parts[-2]))
            position, length = edit.end, self._starts[-1] + len(parts[-1])
            self._ends.append(length)
        self.document = replace(source, text="".join(parts) + source.text[position:])

    def restore_source(self, parsed: Document) -> Document:
        """Return `parsed`, a parse of `document`, with the source's text, offsets and markup."""
        words, text = parsed.words, self._source.text
        starts = [self._map_offset(offset, bisect_right(self._starts, offset) - 1) for offset in words.start]
        ends = [self._map_offset(offset, bisect_left(self._starts, offset) - 1) for offset in words.end]
        markup = [CharSpan(edit.start, edit.end, edit.text) for edit in self._edits if edit.kind is EditKind.MARKUP]
        restored = replace(parsed, text=text, markup=markup or ())
        literals_by_index = {
            index: edit
            for edit in self._edits
            if edit.kind is EditKind.LITERAL
            for index in range(bisect_right(ends, edit.start), bisect_left(starts, edit.end))
        }
        forms, lemmas = list(words.form), list(words.lemma)
        for index, edit in literals_by_index.items():
            is_exact = edit.text and (starts[index], ends[index]) == (edit.start, edit.end)
            forms[index] = edit.text if is_exact else restored.get_plain_text(starts[index], ends[index])
            if lemmas:
                lemmas[index] = forms[index]
        restored.words = replace(words, form=forms, lemma=lemmas or (), start=starts, end=ends)
        # The label of a named entity that consists of placeholders says nothing about the source.
        restored.named_entities = parsed.named_entities and [
            span
            for span in parsed.named_entities
            if not all(index in literals_by_index for index in range(span.start, span.end))
        ]
        if not words:
            # The empty layer tells writers that the document was parsed, although its visible text has no words.
            restored.named_entities = []
        return restored

    def _map_offset(self, offset: int, edit_index: int) -> int:
        """Map a prose `offset` to the source. `edit_index` is the last edit before it, or -1."""
        if edit_index < 0:
            return offset
        if offset < self._ends[edit_index]:
            return self._edits[edit_index].start + offset - self._starts[edit_index]
        return self._edits[edit_index].end + offset - self._ends[edit_index]


def _keep_annotated_text(document: Document, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Yield `edits`, but keep omitted text as a separate paragraph if it contains a span that the user supplied."""
    spans = sorted((*document.given.mentions, *document.given.named_entities))
    for edit in edits:
        index = bisect_left(spans, edit.start, key=lambda span: span.start)
        if edit.is_break and index < len(spans) and spans[index].end <= edit.end:
            yield from (edit._replace(end=edit.start), edit._replace(start=edit.end))
        else:
            yield edit


def _iter_turn_gaps(document: Document) -> Iterator[Edit]:
    if turns := document.given.turns:
        for previous, turn in pairwise((CharSpan(0, 0), *turns, CharSpan(len(document.text), len(document.text)))):
            if previous.end < turn.start:
                yield Edit(previous.end, turn.start, EditKind.BREAK)
