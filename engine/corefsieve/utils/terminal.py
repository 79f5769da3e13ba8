"""Standard streams that write UTF-8 and never pass control characters to a terminal."""

import io
import re
import sys
import traceback
from collections.abc import Iterable
from typing import Any, TextIO

_CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def escape_control_characters(text: str) -> str:
    r"""Replace CRLF with LF, and each other control character except tab and LF with an escape such as `\u001b`.

    The escapes are those of JSON, so serialized JSON keeps its value.
    """
    return _CONTROL_CHARACTER_PATTERN.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


class _EscapingStream:
    """A proxy of a text stream that escapes all text written to it. Bytes written to `buffer` are unchanged."""

    def __init__(self, stream: TextIO) -> None:
        self.raw_stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.raw_stream, name)

    def write(self, text: str) -> int:
        """Write the escaped `text`, and return the length of the original."""
        self.raw_stream.write(escape_control_characters(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        """Write the escaped `lines`."""
        self.write("".join(lines))


def get_raw_stream(stream: TextIO) -> TextIO:
    """Return `stream` without escaping, for output that moves the cursor and holds no user text."""
    return stream.raw_stream if isinstance(stream, _EscapingStream) else stream


def protect_standard_streams() -> None:
    """Make `sys.stdout` and `sys.stderr` encode as UTF-8 and escape control characters, for the rest of the process."""
    for name in ("stdout", "stderr"):
        # A stream is None if the shell closed its file descriptor.
        stream = get_raw_stream(getattr(sys, name) or io.TextIOWrapper(io.BytesIO()))
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        setattr(sys, name, _EscapingStream(stream))
    # The default hook emits colour codes, which would be printed as text.
    sys.excepthook = traceback.print_exception
