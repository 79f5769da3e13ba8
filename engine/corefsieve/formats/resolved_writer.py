"""Write the text with pronouns replaced by their entities' names."""

from collections.abc import Iterable, Iterator

from corefsieve.document import Document
from corefsieve.formats.json_writer import render_record
from corefsieve.formats.losses import LossReport
from corefsieve.formats.output_chunk import OutputChunk


def render_document(document: Document) -> OutputChunk:
    """Render the `resolved` format: the resolved text alone."""
    return OutputChunk(str(document.resolved_text()))


def join_chunks(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    """Separate documents with a blank line. No final newline is added."""
    separator = ""
    for chunk in chunks:
        yield separator + chunk.text
        separator = "\n" if chunk.text.endswith("\n") else "\n\n"


def render_with_offsets(document: Document) -> OutputChunk:
    """Render the `resolved-json` format: a JSON line with the resolved text and the offsets of its replacements."""
    text = document.resolved_text()
    replacements = [replacement._asdict() for replacement in text.replacements]
    return render_record(
        document, {"resolved": text, "replacements": replacements}, LossReport(document, "resolved-json")
    )
