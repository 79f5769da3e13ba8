"""Write the text with its mentions in numbered brackets, then the chains."""

import re
from collections.abc import Iterable, Iterator

from corefsieve.document import Document
from corefsieve.formats.output_chunk import OutputChunk

_COLOURS = (36, 33, 35, 32, 34, 31, 96, 93, 95, 92, 94, 91)
_RESET = "\x1b[0m"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def render_document(document: Document, colour: bool = False) -> OutputChunk:
    """Render a title, the bracketed text and one line per entity, with ANSI colours if `colour` is true."""
    lines = [
        f"== {_to_single_line(format_title(document))} ==",
        "",
        _render_bracketed_text(document, colour).strip(),
        "",
    ]
    for number, entity in enumerate(document.entities, 1):
        heading = f"{number}. {_to_single_line(entity.name)}"
        mentions = " | ".join(_to_single_line(mention.text) for mention in entity.mentions)
        lines.append(f"{_get_colour_code(number)}{heading}{_RESET}: {mentions}" if colour else f"{heading}: {mentions}")
    if not document.entities:
        lines.append("No entities.")
    return OutputChunk("\n".join(lines) + "\n")


def join_chunks(chunks: Iterable[OutputChunk]) -> Iterator[str]:
    """Separate documents with a blank line."""
    return (("\n" if index else "") + chunk.text for index, chunk in enumerate(chunks))


def format_title(document: Document) -> str:
    """Return the document's id, with its part number if it has one."""
    return document.id if document.part is None else f"{document.id}, part {document.part}"


def _get_colour_code(entity_number: int) -> str:
    return f"\x1b[{_COLOURS[(entity_number - 1) % len(_COLOURS)]}m"


def sanitize_text(text: str) -> str:
    """Normalize line breaks and replace control characters, so that a terminal cannot interpret escape sequences."""
    return text if text.isprintable() else _CONTROL_CHARACTER.sub("\ufffd", re.sub(r"\r\n?|[\v\f]", "\n", text))


def _to_single_line(text: str) -> str:
    return " ".join(sanitize_text(text).split())


def _render_bracketed_text(document: Document, colour: bool) -> str:
    # At one offset, mentions close before others open, and inner ones close first and open last.
    events = []
    for number, mention in document.iter_numbered_mentions():
        if mention.end > mention.start:
            events += [(mention.start, True, -mention.end, number), (mention.end, False, -mention.start, number)]
    fragments, previous_offset = [], 0
    open_entities: list[int] = []
    for offset, is_opening, _, number in sorted(events):
        fragments.append(sanitize_text(document.text[previous_offset:offset]))
        previous_offset = offset
        if is_opening:
            open_entities.append(number)
        else:
            open_entities.remove(number)
            fragments.append(f"]{number}")
        if colour:
            fragments.append(_get_colour_code(open_entities[-1]) if open_entities else _RESET)
        if is_opening:
            fragments.append("[")
    return "".join(fragments) + sanitize_text(document.text[previous_offset:])
