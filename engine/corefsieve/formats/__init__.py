"""Readers and writers, chosen by format name or file extension."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from corefsieve.document import Document
from corefsieve.errors import ErrorHandler, InputError, format_unknown_name, raise_error
from corefsieve.formats import brat, conll_writer, conllu_writer, html_writer, json_writer, pretty, resolved_writer
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.formats.inputs import assign_file_ids, infer_format, list_input_files
from corefsieve.formats.output_chunk import Writer
from corefsieve.formats.reading import READERS, read_chunk, read_file
from corefsieve.utils.gc import pause_gc

__all__ = [
    "READERS",
    "WRITERS",
    "InputChunk",
    "assign_file_ids",
    "infer_format",
    "list_input_files",
    "read",
    "read_chunk",
    "read_file",
    "write",
]

WRITERS = {
    "pretty": Writer(pretty.render_document, pretty.join_chunks),
    "json": Writer(json_writer.render_document),
    "jsonl": Writer(json_writer.render_clusters),
    "conllu": Writer(conllu_writer.render_document, conllu_writer.join_chunks),
    "conll": Writer(conll_writer.render_document, conll_writer.join_chunks),
    "brat": Writer(brat.render_document, brat.join_chunks),
    "html": Writer(html_writer.render_document, html_writer.join_chunks),
    "resolved": Writer(resolved_writer.render_document, resolved_writer.join_chunks),
    "resolved-json": Writer(resolved_writer.render_with_offsets),
}


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    encoding: str = "utf-8",
    on_error: ErrorHandler = raise_error,
) -> Iterator[Document]:
    """Read the documents of a file, a directory or standard input, with their annotation.

    Reading is lazy: a large file is streamed, and errors are raised during iteration.

    Args:
        path: A file, a directory, or `-` for standard input. A directory is searched recursively, in path order, for
            non-hidden files with an extension of `format`, or of any input format if `format` is None.
        format: `text`, `markdown`, `conllu`, `conll` or `jsonl`. None infers it from the extension or the content.
        encoding: The text encoding of the input.
        on_error: Called with the `InputError` of an invalid document or an unreadable file. If it returns, that
            document or file is skipped. The default raises the error.

    Yields:
        The documents in input order. A document without an id gets the stem of its file.

    Raises:
        InputError: `format` or `encoding` is unknown, a directory has no input file, or `on_error` raises.
    """
    for file, default_id in assign_file_ids(list_input_files(Path(path), format)).items():
        yield from read_file(file, format, encoding, default_id, on_error)


def write(documents: Iterable[Document], format: str) -> Iterator[str]:
    """Serialize documents lazily as the content of one output file.

    Whatever `format` cannot represent is adapted or omitted, with a warning on the logger `corefsieve`.

    Args:
        documents: The documents to write, with their `entities`.
        format: `pretty`, `json`, `jsonl`, `conllu`, `conll`, `brat`, `html`, `resolved` or `resolved-json`.

    Returns:
        An iterator of strings whose concatenation is the file's content.

    Raises:
        InputError: `format` is unknown. During iteration: the format needs words and a document is unparsed text,
            or it is `brat` and there are several documents.

    Examples:
        >>> "".join(write([Document("Rain fell."), Document("It stopped.")], "resolved")).splitlines()
        ['Rain fell.', '', 'It stopped.']
    """
    if format not in WRITERS:
        raise InputError(format_unknown_name("output format", format, WRITERS))
    writer = WRITERS[format]
    return writer.join_chunks(map(pause_gc()(writer.render_document), documents))
