"""The unit of output that writers produce, and the writer interface."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from corefsieve.document import Document
from corefsieve.document.ids import IdAllocator

_logger = logging.getLogger("corefsieve")


class OutputChunk(NamedTuple):
    """One rendered document. It does not depend on the other documents in the file, so any process can render it."""

    text: str
    title: str = ""
    """The document's name or header, if the format needs it separately from `text`."""
    entity_count: int = 0
    """The number of entity id placeholders in `text`, if ids must be unique across the file."""
    source_text: str = ""
    """`Document.text`, if the format stores it in a second file."""
    warnings: Sequence[str] = ()
    """What the format could not represent. They are logged on joining, which happens in the main process."""
    copied_file: str = ""
    """The input file, if `text` is a copy of its lines and the format's ids must be unique across the file."""
    has_id: bool = False
    """Whether the input specified the id in `title`."""
    part: int = 0
    """The CoNLL-2012 part number."""


def log_chunk_warnings(chunks: Iterable[OutputChunk]) -> Iterator[OutputChunk]:
    """Yield `chunks`, and log the warnings of each."""
    for chunk in chunks:
        for warning in chunk.warnings:
            _logger.warning("%s", warning)
        yield chunk


def allocate_document_id(allocator: IdAllocator, chunk: OutputChunk) -> str:
    """Return a unique id based on `chunk.title`. Log a warning if that changes an id that the input specified."""
    document_id = allocator.allocate_id(chunk.title, chunk.copied_file if chunk.has_id else "")
    if chunk.has_id and document_id != chunk.title:
        log_renamed_id("the document id", chunk.title, document_id)
    return document_id


def log_renamed_id(subject: str, old_id: str, new_id: str, other_count: int = 0) -> None:
    """Warn that `old_id` is written as `new_id`, and that `other_count` further ids are renamed likewise."""
    others = f", and {other_count} more likewise" if other_count else ""
    _logger.warning("%s %r is already in the output, so it is written as %r%s", subject, old_id, new_id, others)


def _iter_chunk_texts(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    return (chunk.text for chunk in log_chunk_warnings(chunks))


class Writer(NamedTuple):
    """The two functions that implement an output format."""

    render_document: Callable[[Document], OutputChunk]
    join_chunks: Callable[[Iterable[OutputChunk]], Iterator[str]] = _iter_chunk_texts
    """Yields the file's content, adding whatever depends on a document's position in the file."""
