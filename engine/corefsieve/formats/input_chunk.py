"""The unit of input that readers parse."""

from typing import NamedTuple


class InputChunk(NamedTuple):
    """The text of one or more complete documents, with the context needed to parse it in any process."""

    format: str
    text: str
    file: str
    default_id: str
    """The id for documents that do not specify one."""
    first_line: int = 1
    """The line number in `file` at which `text` starts."""
    entity_declaration: str | None = None
    """The last CoNLL-U `global.Entity` value in earlier chunks, which applies to the rest of the file."""
