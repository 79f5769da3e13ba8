"""The errors and warnings that `check` reports, with their locations and source lines."""

from dataclasses import dataclass
from pathlib import Path
from unicodedata import east_asian_width

from corefsieve.errors import CorefsieveError, SourceLocation
from corefsieve.packs.nodes import read_pack_text

_SOURCE_INDENT = " " * 4


@dataclass(frozen=True)
class Finding:
    """One error or warning about a pack."""

    location: SourceLocation | None
    message: str
    is_warning: bool = False

    @property
    def level(self) -> str:
        """Either `warning` or `error`."""
        return "warning" if self.is_warning else "error"

    def read_source_line(self) -> str:
        """Return the line at `location`, or an empty string if there is none or the file is unreadable."""
        if not self.location or not self.location.line:
            return ""
        try:
            lines = read_pack_text(Path(self.location.file)).split("\n")
        except CorefsieveError:
            return ""
        return lines[self.location.line - 1] if self.location.line <= len(lines) else ""

    def to_dict(self) -> dict[str, object]:
        """Return the finding as a JSON object."""
        location = self.location
        return {
            "level": self.level,
            "file": location.file if location else None,
            "line": location.line if location else 0,
            "column": location.column if location else 0,
            "message": self.message,
            "text": self.read_source_line().strip(),
        }

    def __str__(self) -> str:
        lines = [f"{self.location}: {self.level}: {self.message}" if self.location else f"{self.level}: {self.message}"]
        if self.location and (source_line := self.read_source_line()).strip():
            lines.append(_SOURCE_INDENT + source_line.strip())
            if self.location.column:
                prefix = source_line[: self.location.column - 1].lstrip()
                display_width = sum(1 + (east_asian_width(character) in "WF") for character in prefix)
                lines.append(_SOURCE_INDENT + " " * display_width + "^")
        return "\n".join(lines)
