"""Read CoNLL-U, with optional CorefUD annotation."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from corefsieve.document import NO_HEAD, Document, Node, Sentence, Source, Words
from corefsieve.errors import ErrorHandler, InputError, SourceLocation, raise_error
from corefsieve.formats.brackets import is_small_integer
from corefsieve.formats.corefud import DEFAULT_FIELDS, EntityParser
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.utils.arrays import Array
from corefsieve.utils.columns import DictionaryEncodedColumn
from corefsieve.utils.files import LazyLines, normalize_newlines
from corefsieve.utils.gc import pause_gc

# Lazy, so that Numba is not loaded until a CoNLL-U document is read.
lazy from corefsieve.formats.conllu_scan import ScanResult, scan_document

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
MISSING_VALUE = "_"
_COLUMN_COUNT = 10
_PARAGRAPH_SEPARATOR = "\n\n"
_SEPARATORS = np.array(["", " ", _PARAGRAPH_SEPARATOR], object)
"""The strings that can follow a word, indexed by their length."""
_INVALID_HEAD = 1 << 40
"""A sentinel for a non-numeric HEAD, greater than any sentence length."""
_DECLARATION_KEY = "global.Entity"
_BOUNDARY_COMMENT = re.compile(r"#\s*(newdoc|newpar)([\s_-]*id)?\s*(?:[=:](.*))?", re.DOTALL)
DOCUMENT_END = re.compile(r"\n\n(?=(?:#.*\n){0,100}?#[ \t]*newdoc(?:[ _]id)?[ \t]*[=\n])")
"""Matches where a file can be split into chunks: a subset of the document boundaries that the reader recognizes."""


def parse_comment(line: str) -> tuple[str, str]:
    """Return the key and value of a `# key = value` line. The value is '' if there is no `=`.

    Every spelling of a boundary with an id, such as `newdoc_id`, has the standard key: `newdoc id` or `newpar id`.
    """
    if boundary := _BOUNDARY_COMMENT.fullmatch(line):
        value = (boundary[3] or "").strip()
        return f"{boundary[1]} id" if value else boundary[1], value
    key, _, value = line[1:].partition("=")
    return key.strip(), value.strip()


def is_document_start(line: str) -> bool:
    """Return whether `line` is a `# newdoc` comment."""
    return line.startswith("#") and parse_comment(line)[0] in ("newdoc", "newdoc id")


def is_declaration(line: str) -> bool:
    """Return whether `line` is a `# global.Entity` comment."""
    return line.startswith("#") and parse_comment(line)[0] == _DECLARATION_KEY


def find_last_declaration(text: str) -> str | None:
    """Return the last `# global.Entity` value in `text`, which applies to the documents after it, or None."""
    lines = [line for _, line in _find_lines_containing(text, _DECLARATION_KEY) if is_declaration(line)]
    return parse_comment(lines[-1])[1] if lines else None


def read_documents(chunk: InputChunk, on_error: ErrorHandler = raise_error) -> Iterator[Document]:
    """Yield the documents in `chunk` that have words. Pass the error of an invalid one to `on_error`."""
    declaration, first_line = chunk.entity_declaration, chunk.first_line
    for text in _split_documents(normalize_newlines(chunk.text)):
        reader = _DocumentReader(chunk.file, tuple(declaration.split("-")) if declaration else DEFAULT_FIELDS)
        try:
            document = reader.read_document(text, first_line, chunk.default_id)
        except InputError as error:
            on_error(error.add_document_context(reader.explicit_id))
            # The reader may have failed before a declaration that still applies to the following documents.
            declaration = find_last_declaration(text) or declaration
        else:
            declaration = "-".join(reader.entity_parser.fields)
            if document.words:
                yield document
        first_line += reader.line_count


def _split_documents(text: str) -> Iterator[str]:
    """Yield the text of each document, without the newline that separates it from the next."""
    start, content_start = 0, len(text) - len(text.lstrip("\n"))
    for boundary in (offset for offset, line in _find_lines_containing(text, "newdoc") if is_document_start(line)):
        # Comments directly above `# newdoc` belong to the new document.
        while boundary > start and text.startswith("#", previous_line_start := text.rfind("\n", 0, boundary - 1) + 1):
            boundary = previous_line_start
        if boundary > max(start, content_start):
            yield text[start : boundary - 1]
            start = boundary
    yield text[start:]


def _find_lines_containing(text: str, substring: str) -> Iterator[tuple[int, str]]:
    """Yield (start offset, line) for each line of `text` that contains `substring`."""
    end = 0
    while (match_offset := text.find(substring, end)) >= 0:
        start, end = text.rfind("\n", 0, match_offset) + 1, text.find("\n", match_offset) + 1 or len(text)
        yield start, text[start:end]


class _DocumentReader:
    """Parses a single document. Python loops only over `ScanResult.unparsed_lines`; word columns are vectorized."""

    def __init__(self, file: str, entity_fields: tuple[str, ...]) -> None:
        self.entity_parser = EntityParser(file, entity_fields)
        self.line_count = 0
        self._file = file
        self._sentences: list[Sentence] = []
        self._multiword_tokens: dict[int, tuple[int, list[str]]] = {}
        """Maps the index of a token's first word to (word count, row)."""
        self._sentence_comments: dict[str, str] = {}
        self._document_comments: dict[str, str] = {}

    @property
    def explicit_id(self) -> str:
        """The value of `# newdoc id`, or '' if none has been read."""
        return self._document_comments.get("newdoc id", "")

    @pause_gc()
    def read_document(self, source_text: str, first_line: int, default_id: str) -> Document:
        """Parse `source_text`, which starts at line number `first_line` of the file."""
        scan, sentence_start = scan_document(source_text), 0
        self._word_line_numbers = scan.word_lines + first_line
        self.line_count = scan.line_count
        for line, line_index, word_index, is_word in zip(
            scan.unparsed_lines, *scan.unparsed_line_metadata, strict=True
        ):
            if is_word:
                self.entity_parser.add_brackets(Node(len(self._sentences), word_index), line, first_line + line_index)
            elif line.startswith("#"):
                self._add_comment(*parse_comment(line))
            elif not line.strip():
                self._finish_sentence(sentence_start, word_index)
                sentence_start = word_index
            else:
                self._add_non_word_row(line.split("\t"), sentence_start, word_index, first_line + line_index)
        self._finish_sentence(sentence_start, len(scan.word_lines))
        text, words = self._build_words(scan) if self._sentences else ("", Words())
        location = SourceLocation(self._file, first_line)
        document = Document(
            text,
            self.explicit_id or default_id,
            genre=self._document_comments.get("meta::genre"),
            words=words,
            sentences=self._sentences,
            source=Source("conllu", location, LazyLines(source_text), has_id=bool(self.explicit_id)),
        )
        document.entities = self.entity_parser.build_entities(document)
        return document

    def _add_comment(self, key: str, value: str) -> None:
        self._sentence_comments[key] = value
        self._document_comments.setdefault(key, value)
        if key == _DECLARATION_KEY:
            self.entity_parser.fields = tuple(value.split("-"))

    def _add_non_word_row(self, row: list[str], sentence_start: int, next_word_index: int, line_number: int) -> None:
        """Record a multiword token or an empty node. Raise InputError for any other row."""
        location, previous_id = SourceLocation(self._file, line_number), next_word_index - sentence_start
        if len(row) != _COLUMN_COUNT:
            raise InputError(f"a CoNLL-U line has 10 columns separated by tabs, but this one has {len(row)}", location)
        first_id, dash, last_id = row[ID].partition("-")
        word_id, dot, empty_id = row[ID].partition(".")
        if dash and first_id == str(previous_id + 1) and is_small_integer(last_id) and int(last_id) > previous_id:
            self._multiword_tokens[next_word_index] = (int(last_id) - previous_id, row)
        elif dot and word_id == str(previous_id) and is_small_integer(empty_id) and int(empty_id):
            node = Node(sentence=len(self._sentences), word=next_word_index - 1, empty=int(empty_id))
            self.entity_parser.add_empty_node(node, row[DEPS])
            self.entity_parser.add_brackets(node, row[MISC], line_number)
        else:
            hint = "; is a blank line missing?" if row[ID] == "1" else ""
            raise InputError(f"expected word number {previous_id + 1}, found '{row[ID]}'{hint}", location)

    def _finish_sentence(self, start: int, end: int) -> None:
        if start == end:
            return
        comments, self._sentence_comments = self._sentence_comments, {}
        paragraph = 0
        if self._sentences:
            paragraph = self._sentences[-1].paragraph + ("newpar" in comments or "newpar id" in comments)
        speaker, addressee = comments.get("speaker", ""), comments.get("addressee", "")
        self._sentences.append(Sentence(start, end, paragraph, speaker, addressee))

    def _make_error(self, word_index: int, message: str) -> InputError:
        return InputError(message, SourceLocation(self._file, int(self._word_line_numbers[word_index])))

    def _build_words(self, scan: ScanResult) -> tuple[str, Words]:
        """Return the document's text and its word columns."""
        raw_values = np.array(scan.values, object)
        is_missing = raw_values == MISSING_VALUE
        values = np.where(is_missing, "", raw_values)
        form_codes, *tag_codes, head_codes, deprel_codes = scan.cells
        columns = [DictionaryEncodedColumn(values, codes) for codes in (*tag_codes, deprel_codes)]
        lemma, upos, xpos, feats, deprel = (column if any(column) else () for column in columns)
        # In FORM, "_" is a literal underscore.
        forms = DictionaryEncodedColumn(raw_values if is_missing[form_codes].any() else values, form_codes)
        heads = self._parse_heads(scan.values, head_codes, forms)
        text, starts, ends = self._build_text(forms, form_codes, scan)
        has_trees = deprel and any(scan.values[code] != MISSING_VALUE for code in head_codes)
        return text, Words(
            form=forms,
            start=starts,
            end=ends,
            lemma=lemma,
            upos=upos,
            xpos=xpos,
            feats=feats,
            head=heads if has_trees else (),
            deprel=deprel,
        )

    def _parse_heads(self, values: list[str], head_codes: Array, forms: list[str]) -> list[int]:
        """Return the document index of each word's head, or NO_HEAD.

        Args:
            values: The distinct cell values.
            head_codes: The index in `values` of each word's HEAD; int32, shape (word_count,).
            forms: The word forms, for error messages.

        Raises:
            InputError: A head is outside its sentence, or a tree has a cycle.
        """
        # Parse each distinct value once, overwriting its count.
        head_id_by_code = np.bincount(head_codes)
        for code in head_id_by_code.nonzero()[0].tolist():
            if is_small_integer(value := values[code]):
                head_id_by_code[code] = int(value)
            else:
                head_id_by_code[code] = 0 if value == MISSING_VALUE else _INVALID_HEAD
        head_ids = head_id_by_code[head_codes]
        lengths = [sentence.end - sentence.start for sentence in self._sentences]
        if (invalid_indices := (head_ids > np.array(lengths).repeat(lengths)).nonzero()[0]).size:
            word_index = int(invalid_indices[0])
            message = f"the head '{values[head_codes[word_index]]}' is not a word of this sentence"
            raise self._make_error(word_index, message)
        sentence_starts = np.array([sentence.start for sentence in self._sentences]).repeat(lengths)
        heads = np.where(head_ids, sentence_starts + head_ids - 1, NO_HEAD)
        # Pointer jumping: each iteration doubles the distance, so any ancestor left at the end is in a cycle.
        ancestors = np.append(heads, NO_HEAD)
        for _ in range(max(lengths).bit_length()):
            ancestors = ancestors[ancestors]
        if (cycle_members := ancestors[ancestors != NO_HEAD]).size:
            cycle = [int(cycle_members[0])]
            while (parent := int(heads[cycle[-1]])) != cycle[0]:
                cycle.append(parent)
            raise self._make_error(min(cycle), f"the tree has a cycle: '{forms[min(cycle)]}' is its own ancestor")
        head_indices: list[int] = heads.tolist()
        return head_indices

    def _build_text(self, forms: list[str], form_codes: Array, scan: ScanResult) -> tuple[str, list[int], list[int]]:
        """Detokenize the words, and return the text and each word's start and end offsets."""
        surface_forms, separator_lengths = list(forms), scan.has_space_after.astype(np.int64)
        lengths = np.fromiter(map(len, scan.values), np.int64)[form_codes]
        contraction_ranges, end = [], 0
        for start, (word_count, row) in self._multiword_tokens.items():
            if start < end or start == len(forms):
                continue
            end = start + word_count
            sentence_index = bisect_right(self._sentences, start, key=lambda sentence: sentence.start) - 1
            if end > self._sentences[sentence_index].end:
                raise self._make_error(start, f"the multiword token {row[ID]} runs past the end of its sentence")
            separator_lengths[start:end] = [0] * (word_count - 1) + ["SpaceAfter=No" not in row[MISC]]
            if "".join(forms[start:end]) != row[FORM]:
                # Words that do not concatenate to their token ("de el" for "del") all get the token's offsets.
                surface_forms[start:end] = [row[FORM]] + [""] * (word_count - 1)
                lengths[start:end] = list(map(len, surface_forms[start:end]))
                contraction_ranges.append((start, end))
        for sentence, next_sentence in pairwise(self._sentences):
            if sentence.paragraph != next_sentence.paragraph:
                separator_lengths[sentence.end - 1] = len(_PARAGRAPH_SEPARATOR)
        fragments = [""] * (2 * len(forms) - 1)
        fragments[::2], fragments[1::2] = surface_forms, _SEPARATORS[separator_lengths[:-1]].tolist()
        end_offsets = (lengths + separator_lengths).cumsum() - separator_lengths
        start_offsets = end_offsets - lengths
        for start, end in contraction_ranges:
            start_offsets[start:end] = start_offsets[start]
        return "".join(fragments), start_offsets.tolist(), end_offsets.tolist()
