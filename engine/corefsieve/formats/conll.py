"""Read the column format of the CoNLL-2012 shared task."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corefsieve.document import Document, Sentence, Source, Span, build_text_and_words, create_annotated_entity
from corefsieve.errors import ErrorHandler, InputError, SourceLocation, raise_error
from corefsieve.formats.brackets import BracketMatcher
from corefsieve.formats.conll_sentences import find_sentence_starts
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.utils.files import split_lines
from corefsieve.utils.gc import pause_gc

WORD, TAG, PARSE, LEMMA, SPEAKER = 3, 4, 5, 6, 9
BEGIN_PATTERN = re.compile(
    r"#\s*begin document\s*(?:\((?P<enclosed_id>.*)\)|(?P<bare_id>[^;]*))\s*;?\s*(?:part\s+(?P<part>\d{1,9}))?"
)
END_PATTERN = re.compile(r"#\s*end document")
DOCUMENT_END = re.compile(r"\n#[ \t]*end document.*\n")
_ENTITY_ID = r"(?:[^\W\d][\w.-]*+(?<=\d)|\d++)"
"""A number, optionally after a name, such as GUM's `abstract-1`."""
_COREFERENCE_PATTERN = re.compile(rf"-|(?:\|?(?:\({_ENTITY_ID}\)?|{_ENTITY_ID}\)))++")
_COREFERENCE_BRACKET = re.compile(rf"(\(?)({_ENTITY_ID})(\)?)")
_LABELLED_BRACKET = re.compile(r"\(([^()*]*)|\)")
_NAMED_ENTITY_CELL = re.compile(r"\(.*|\*\)*")
_MISSING_VALUES = frozenset({"", "-", "_", "na"})
# The supported layouts: all columns; the first four and the coreference; the word and the coreference.
_COLUMN_COUNTS = (11, 5, 2)


def is_row(line: str) -> bool:
    """Return whether `line` is neither blank nor a comment."""
    return bool(line.strip()) and not line.startswith("#")


def split_row(line: str) -> list[str]:
    """Split `line` at tabs or, if that yields at most four cells, at spaces too. An empty last cell is preserved."""
    stripped = line.strip(" \t")
    row = stripped.split("\t")
    if len(row) <= WORD + 1:
        row = [cell for cell in stripped.replace("\t", " ").split(" ") if cell] or [""]
    is_last_cell_empty = line.endswith("\t") and not _COREFERENCE_PATTERN.fullmatch(row[-1])
    return [*row, ""] if is_last_cell_empty else row


def read_documents(chunk: InputChunk, on_error: ErrorHandler = raise_error) -> Iterator[Document]:
    """Yield a document for each part in `chunk`. Pass the error of an invalid one to `on_error`."""
    lines = split_lines(chunk.text)
    for start, end in _iter_document_ranges(lines, chunk, on_error):
        try:
            document = _DocumentReader(chunk.file).read_document(
                lines[start:end], chunk.first_line + start, chunk.default_id
            )
        except InputError as error:
            document_id, _ = _parse_header(lines[start])
            on_error(error.add_document_context(document_id))
        else:
            yield document


def _iter_document_ranges(lines: list[str], chunk: InputChunk, on_error: ErrorHandler) -> Iterator[tuple[int, int]]:
    """Yield the half-open range in `lines` of each document, including its begin and end markers."""

    def report_error(message: str, line_index: int) -> None:
        on_error(InputError(message, SourceLocation(chunk.file, chunk.first_line + line_index)))

    start, reported_missing_header = None, False
    for index, line in enumerate(lines):
        if BEGIN_PATTERN.match(line):
            if start is not None:
                report_error("a document begins here, but the previous one has no '#end document'", index)
            start, reported_missing_header = index, False
        elif start is None:
            if is_row(line) and not reported_missing_header:
                report_error("expected '#begin document (name); part 0': is this CoNLL-2012?", index)
                reported_missing_header = True
        elif END_PATTERN.match(line):
            yield start, index + 1
            start = None
    if start is not None:
        report_error("this document has no '#end document'", start)


def _parse_header(line: str) -> tuple[str, int]:
    """Return the document id and part number of a `#begin document` line."""
    header = BEGIN_PATTERN.match(line)
    assert header
    return (header["enclosed_id"] or header["bare_id"] or "").strip(), int(header["part"] or 0)


class _SpanColumn:
    """Parses a column of labelled brackets, such as `(NP*` and `*)`. `spans` is None if no cell has a value."""

    def __init__(self, file: str, kind: str) -> None:
        self.brackets: BracketMatcher[tuple[int, str]] = BracketMatcher(file, kind)
        self.spans: list[Span] | None = None

    def add_cell(self, cell: str, word_index: int, line_number: int) -> None:
        """Open and close the brackets in one word's cell."""
        if cell in _MISSING_VALUES:
            return
        if self.spans is None:
            self.spans = []
        for bracket in _LABELLED_BRACKET.finditer(cell) if cell != "*" else ():
            if (label := bracket[1]) is not None:
                self.brackets.open_bracket("", line_number, (word_index, label))
            else:
                start, label = self.brackets.close_bracket("", line_number)
                self.spans.append(Span(start, word_index + 1, label))


class _DocumentReader:
    """Accumulates the rows of a single document."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._forms: list[str] = []
        self._tags: list[str] = []
        self._lemmas: list[str] = []
        self._word_numbers: list[str] = []
        self._speakers: list[str] = []
        self._block_ends: list[int] = []
        """The number of words before each blank line."""
        self._constituents = _SpanColumn(file, "a constituent")
        self._named_entities = _SpanColumn(file, "a named entity")
        self._mention_brackets: BracketMatcher[int] = BracketMatcher(file, "entity")
        self._spans_by_entity: dict[str, list[tuple[int, int]]] = {}
        self._min_column_count = 0

    @pause_gc()
    def read_document(self, lines: list[str], first_line: int, default_id: str) -> Document:
        """Parse `lines`, of which the first is the `#begin document` header and has line number `first_line`."""
        for line_number, line in enumerate(lines, first_line):
            if is_row(line):
                self._add_row(split_row(line), line_number)
            elif not line.strip():
                self._require_closed_spans()
                self._block_ends.append(len(self._forms))
        self._require_closed_spans()
        self._mention_brackets.require_all_closed()
        explicit_id, part = _parse_header(lines[0])
        text, words = build_text_and_words(self._forms)
        words.lemma, words.xpos = (column if any(column) else () for column in (self._lemmas, self._tags))
        starts, has_sentences = find_sentence_starts(
            self._forms, self._word_numbers, self._block_ends, self._constituents.spans or []
        )
        document = Document(
            text,
            explicit_id or default_id,
            part=part,
            genre=explicit_id.partition("/")[0] if "/" in explicit_id else None,
            words=words,
            sentences=[Sentence(start, end) for start, end in pairwise([*starts, len(words)])],
            named_entities=self._named_entities.spans,
            constituents=self._constituents.spans or None,
            source=Source("conll", SourceLocation(self._file, first_line), lines, bool(explicit_id), has_sentences),
        )
        if any(self._speakers):
            document.set_word_speakers(self._speakers)
        document.entities = [
            create_annotated_entity([document.create_mention(start, end) for start, end in spans])
            for spans in self._spans_by_entity.values()
        ]
        return document

    def _add_row(self, row: list[str], line_number: int) -> None:
        word_index = len(self._forms)
        if word_index == 0:
            self._min_column_count = next((count for count in _COLUMN_COUNTS if len(row) >= count), min(_COLUMN_COUNTS))
        if len(row) < self._min_column_count:
            message = f"expected at least {self._min_column_count} columns, found {len(row)}"
            raise InputError(message, SourceLocation(self._file, line_number))
        cells, coreference = row[:-1], row[-1]
        self._forms.append(cells[WORD if len(cells) > WORD else -1])
        self._word_numbers.append(cells[min(len(cells) - 1, WORD) - 1] if len(cells) > 1 else "")
        self._speakers.append("")
        self._add_coreference(coreference, word_index, line_number)
        tag, parse_bit, lemma = [*cells[TAG : LEMMA + 1], "", "", ""][:3]
        self._tags.append("" if tag in _MISSING_VALUES else tag)
        self._lemmas.append("" if lemma in _MISSING_VALUES else lemma)
        self._constituents.add_cell(parse_bit, word_index, line_number)
        if len(cells) > SPEAKER:
            # A speaker's name may contain spaces, so it extends up to the named-entity column.
            speaker_end = SPEAKER + 1
            while (
                speaker_end < len(cells) - 1
                and cells[speaker_end] not in _MISSING_VALUES
                and not _NAMED_ENTITY_CELL.fullmatch(cells[speaker_end])
            ):
                speaker_end += 1
            if cells[SPEAKER] not in _MISSING_VALUES:
                self._speakers[-1] = " ".join(cells[SPEAKER:speaker_end])
            if speaker_end < len(cells):
                self._named_entities.add_cell(cells[speaker_end], word_index, line_number)

    def _add_coreference(self, cell: str, word_index: int, line_number: int) -> None:
        if cell in _MISSING_VALUES or cell == "*":
            return
        if not _COREFERENCE_PATTERN.fullmatch(cell):
            message = f"the last column must be '-' or brackets such as '(3' and '3)', got '{cell}'"
            raise InputError(message, SourceLocation(self._file, line_number))
        brackets = _COREFERENCE_BRACKET.findall(cell)
        # The CoNLL scorer numbers a cell's one-word mentions first, which decides where a repeated span counts.
        for opening, entity_id, closing in brackets:
            if opening and closing:
                self._spans_by_entity.setdefault(entity_id, [])
        for opening, entity_id, closing in brackets:
            spans = self._spans_by_entity.setdefault(entity_id, [])
            if opening:
                self._mention_brackets.open_bracket(entity_id, line_number, word_index)
            if closing:
                spans.append((self._mention_brackets.close_bracket(entity_id, line_number), word_index + 1))

    def _require_closed_spans(self) -> None:
        self._constituents.brackets.require_all_closed()
        self._named_entities.brackets.require_all_closed()
