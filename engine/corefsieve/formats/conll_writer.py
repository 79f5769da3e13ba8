"""Write the column format of the CoNLL-2012 shared task."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from corefsieve.document import Document, Span
from corefsieve.document.ids import IdAllocator, normalize_line
from corefsieve.formats.brackets import build_bracket_marks, require_words
from corefsieve.formats.conll import is_row, split_row
from corefsieve.formats.losses import LossReport, list_word_mentions, uncross_mentions
from corefsieve.formats.output_chunk import OutputChunk, allocate_document_id, log_chunk_warnings

_MISSING_VALUE = "-"
_WHITESPACE_PATTERN = re.compile(r"\s+")
_INVALID_LABEL_CHARACTERS = re.compile(r"[\s()*]+")


def render_document(document: Document) -> OutputChunk:
    """Render one document. If it was read from CoNLL-2012, only the last column of its source lines changes.

    Returns:
        A chunk whose `title` is the document's id.
    """
    require_words(document)
    losses = LossReport(document, "conll")
    source = document.source if document.source and document.source.format == "conll" else None
    document_id, part = normalize_line(document.id) or "_", document.part or 0
    lines = list(source.lines if source else _generate_lines(document, document_id, part, losses))
    spans = []
    for entity_index, entity in enumerate(document.entities):
        mentions = list_word_mentions(entity.mentions, losses)
        ranges = [replace(mention, shape=None) if mention.shape else mention for mention in mentions]
        for mention in uncross_mentions(document, ranges, losses):
            spans.append((mention.token_start, mention.token_end - 1, str(entity_index), str(entity_index)))
    marks = build_bracket_marks(spans)
    for word_index, line_index in enumerate(index for index, line in enumerate(lines) if is_row(line)):
        lines[line_index] = _strip_coreference(lines[line_index]) + "|".join(marks.get(word_index, [_MISSING_VALUE]))
    return OutputChunk(
        "\n".join(lines) + "\n",
        title=document_id,
        warnings=losses.format_warnings(),
        copied_file=source.location.file if source else "",
        has_id=bool(document.source and document.source.has_id),
        part=part,
    )


def join_chunks(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    """Make the document ids of each part number unique, because scorers keep only the last document of an id."""
    allocators: defaultdict[int, IdAllocator] = defaultdict(IdAllocator)
    for index, chunk in enumerate(log_chunk_warnings(chunks)):
        document_id = allocate_document_id(allocators[chunk.part], chunk)
        repeats_empty_id = index and chunk.copied_file and not chunk.has_id
        if document_id == chunk.title and not repeats_empty_id:
            yield chunk.text
            continue
        rows = chunk.text[chunk.text.index("\n") :]
        if not chunk.copied_file:
            rows = rows.replace(f"\n{_format_id_cell(chunk.title)}\t", f"\n{_format_id_cell(document_id)}\t")
        yield _format_header(document_id, chunk.part) + rows


def _strip_coreference(line: str) -> str:
    """Return `line` up to the start of its last column."""
    last_cell = split_row(line)[-1]
    return line.rstrip(" \t").removesuffix(last_cell) if last_cell else line


def _format_header(document_id: str, part: int) -> str:
    return f"#begin document ({document_id}); part {part:03}"


def _format_id_cell(document_id: str) -> str:
    # A row that starts with "#" would be parsed as a comment.
    return _format_cell(document_id.lstrip("#"))


def _format_cell(value: str) -> str:
    return (value if value.isalnum() else _WHITESPACE_PATTERN.sub("_", value)) or _MISSING_VALUE


def _format_span_cells(document: Document, spans: Sequence[Span], kind: str, losses: LossReport) -> list[str]:
    """Return each word's cell for `spans`, which list a child before a parent with the same range."""
    openings, closings = [""] * len(document.words), [""] * len(document.words)
    pending = sorted(spans, key=lambda span: (-span.start, span.end))
    for sentence in document.sentences:
        open_ends = [sentence.end]
        while pending and pending[-1].start < sentence.end:
            start, end, label = pending.pop()
            while open_ends[-1] <= start:
                open_ends.pop()
            if end > open_ends[-1]:
                losses.add_word_change(f"{kind} that cross another or a sentence's end are omitted", start, label)
                continue
            open_ends.append(end)
            openings[start] += "(" + _INVALID_LABEL_CHARACTERS.sub("_", label)
            closings[end - 1] += ")"
    return [f"{opening}*{closing}" for opening, closing in zip(openings, closings, strict=True)]


def _generate_lines(document: Document, document_id: str, part: int, losses: LossReport) -> Iterator[str]:
    words, id_cell = document.words, _format_id_cell(document_id)
    parse_cells = _format_span_cells(document, document.constituents or (), "constituents", losses)
    named_entity_cells = [
        "" if document.named_entities is None else cell.replace("*)", ")") if cell.startswith("(") else cell
        for cell in _format_span_cells(document, document.named_entities or (), "named entities", losses)
    ]
    yield _format_header(document_id, part)
    for sentence in document.sentences:
        for index, speaker in enumerate(document.list_word_speakers(sentence), sentence.start):
            tag, lemma = (column[index] if column else "" for column in (words.xpos, words.lemma))
            # The empty columns are the frameset, the word sense and the coreference.
            values = [words.form[index], tag, parse_cells[index], lemma, "", "", speaker, named_entity_cells[index], ""]
            cells = list(map(_format_cell, values))
            if cells[0] != values[0]:
                losses.add_word_change("whitespace in words is replaced with '_'", index, values[0])
            yield "\t".join([id_cell, str(part), str(index - sentence.start), *cells])
        yield ""
    yield "#end document"
