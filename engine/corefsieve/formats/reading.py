"""Stream files as chunks of complete documents, and dispatch each chunk to the reader for its format."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from corefsieve.document import Document, Source
from corefsieve.errors import ErrorHandler, InputError, SourceLocation, format_unknown_name, raise_error
from corefsieve.formats import conll, conllu, jsonl
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.formats.inputs import get_stem, infer_format
from corefsieve.utils import files
from corefsieve.utils.files import ENCODING_HINT, get_display_name, normalize_newlines, read_blocks

CHUNK_CHARACTERS = 50_000
"""A chunk ends at the first document boundary after this many characters."""


def _read_plain_text(chunk: InputChunk, on_error: ErrorHandler = raise_error) -> Iterator[Document]:
    yield Document(chunk.text, chunk.default_id, source=Source(chunk.format, SourceLocation(chunk.file)))


READERS: dict[str, Callable[[InputChunk, ErrorHandler], Iterator[Document]]] = {
    "text": _read_plain_text,
    "markdown": _read_plain_text,
    "conllu": conllu.read_documents,
    "conll": conll.read_documents,
    "jsonl": jsonl.read_documents,
}
_RAW_FORMATS = ("text", "markdown")
_DOCUMENT_ENDS = {"conllu": conllu.DOCUMENT_END, "conll": conll.DOCUMENT_END, "jsonl": jsonl.DOCUMENT_END}
_FORMAT_SIGNATURES = {
    "conll": re.compile(rf"\s*+{conll.BEGIN_PATTERN.pattern}"),
    "conllu": re.compile(r"(?:\s*+#[^\r\n]*+)*+\s*+[\d.-]++(?:\t[^\t\r\n]*+){9}"),
    "jsonl": re.compile(r'\s*+(?:\[\s*+)?\{\s*+"'),
}


def read_chunk(chunk: InputChunk, on_error: ErrorHandler = raise_error) -> Iterator[Document]:
    """Yield the documents in `chunk`. Pass the error of an invalid one to `on_error`."""
    return READERS[chunk.format](chunk, on_error)


def read_annotated_chunk(chunk: InputChunk) -> list[Document]:
    """Return the documents in a chunk of a key or response file.

    Raises:
        InputError: A document is invalid, or the chunk is a whole file without any tokenized document.
    """
    documents = list(read_chunk(chunk))
    is_whole_file = chunk.format in _RAW_FORMATS or (chunk.first_line == 1 and len(chunk.text) < CHUNK_CHARACTERS)
    if is_whole_file and not any(document.words for document in documents):
        message = "this has no CoNLL-U or CoNLL-2012 documents to score, nor JSON lines with 'sentences'"
        raise InputError(message, SourceLocation(chunk.file))
    return documents


def read_file(
    file: Path, format: str | None, encoding: str, default_id: str | None = None, on_error: ErrorHandler = raise_error
) -> Iterator[Document]:
    """Yield the documents of one file. The parameters are those of `iter_file_chunks`."""
    for chunk in iter_file_chunks(file, format, encoding, default_id, on_error):
        yield from read_chunk(chunk, on_error)


def iter_file_chunks(
    file: Path, format: str | None, encoding: str, default_id: str | None = None, on_error: ErrorHandler = raise_error
) -> Iterator[InputChunk]:
    """Stream a file as chunks of complete documents. Raw text and multiline JSON are a single chunk.

    Args:
        file: The file, or `-` for standard input.
        format: A key of `READERS`. None infers it from the suffix, or else from the start of the content. If neither
            identifies it, a file without an extension is plain text.
        encoding: The text encoding of the file.
        default_id: The id for documents that do not specify one. Defaults to the file's stem.
        on_error: Called if the file cannot be read or decoded, or its format cannot be inferred.

    Raises:
        InputError: `format` or `encoding` is unknown, or `on_error` raises.
    """
    if format is not None and format not in READERS:
        raise InputError(format_unknown_name("input format", format, READERS))
    chunk = InputChunk(format="text", text="", file=get_display_name(file), default_id=default_id or get_stem(file))
    try:
        if os.path.isfile(file) and file.stat().st_size > files.BLOCK_BYTES:  # noqa: PTH113 - isfile never raises
            # Decode the whole file first, so that a wrong encoding rejects it instead of truncating it.
            deque(read_blocks(file, encoding, ENCODING_HINT), maxlen=0)
        blocks = read_blocks(file, encoding, ENCODING_HINT)
        first_block = next(blocks, "")
        format = (
            format
            or infer_format(file)
            or next((name for name, pattern in _FORMAT_SIGNATURES.items() if pattern.match(first_block)), None)
        )
        if format is None and file.suffix:
            raise InputError(
                f"cannot infer the format of a '{file.suffix}' file; give --from {'|'.join(READERS)}",
                SourceLocation(str(file)),
            )
        chunk = chunk._replace(format=format or "text")
        if chunk.format in _RAW_FORMATS or (chunk.format == "jsonl" and jsonl.is_multiline_json(first_block)):
            yield chunk._replace(text="".join([first_block, *blocks]))
            return
        for text in _split_at_document_ends(chain([first_block], blocks), _DOCUMENT_ENDS[chunk.format]):
            yield chunk._replace(text=text)
            declaration = conllu.find_last_declaration(text) if chunk.format == "conllu" else None
            chunk = chunk._replace(
                first_line=chunk.first_line + text.count("\n") + 1,
                entity_declaration=declaration or chunk.entity_declaration,
            )
    except InputError as error:
        if chunk.first_line > 1:
            error = InputError(f"{error.message} (nothing from line {chunk.first_line} on was read)", error.location)
        # An error without a location is caused by an argument and would recur for every file, so always raise it.
        (on_error if error.location else raise_error)(error)


def _split_at_document_ends(blocks: Iterable[str], document_end: re.Pattern[str]) -> Iterator[str]:
    """Yield chunk texts with normalized newlines, dropping one newline at each split.

    A `document_end` that spans two blocks is not matched, so the chunk extends to the next match.
    """
    buffer, buffered_size, pending_carriage_return = list[str](), 0, ""
    for block in blocks:
        text = pending_carriage_return + block
        # Defer a final CR, which may be the first half of a CRLF.
        pending_carriage_return = "\r" if block.endswith("\r") else ""
        text, start = normalize_newlines(text.removesuffix(pending_carriage_return)), 0
        while match := document_end.search(text, start + max(CHUNK_CHARACTERS - buffered_size, 0)):
            yield "".join([*buffer, text[start : match.end() - 1]])
            buffer, buffered_size, start = [], 0, match.end()
        buffer.append(text[start:])
        buffered_size += len(buffer[-1])
    yield "".join(buffer) + ("\n" if pending_carriage_return else "")
