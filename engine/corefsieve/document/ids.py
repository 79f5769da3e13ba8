"""Normalize ids and make them unique, for formats whose readers index documents and sentences by id."""

import re
import unicodedata
from array import array

_INVALID_CHARACTER = re.compile(r"[\ud800-\udfff\ufffd]")
"""UTF-8 cannot encode a surrogate, and the UD validator rejects the replacement character."""


def normalize_line(text: str) -> str:
    """Return `text` as one line of NFC, with whitespace collapsed and each invalid character replaced with `?`."""
    line = " ".join(text.split())
    return line if line.isascii() else unicodedata.normalize("NFC", _INVALID_CHARACTER.sub("?", line))


class IdAllocator:
    """Allocates the ids of one output file. It stores hashes, so that a streamed corpus needs little memory."""

    def __init__(self) -> None:
        self._used_hashes: set[int] = set()
        self._last_suffixes: dict[str, int] = {}
        self._copied_file = ""
        self._copied_hashes = array("q")

    def allocate_id(self, name: str, copied_file: str = "") -> str:
        """Return `name` or, if it is in use, `name` with the first free suffix of `-2`, `-3`, ...

        Args:
            name: The preferred id.
            copied_file: The input file, if the id is on a line that is copied from it. The ids of one such file are
                not compared with each other, so that a single file is written back unchanged.
        """
        if copied_file != self._copied_file or hash(name) in self._used_hashes:
            self._used_hashes.update(self._copied_hashes)
            self._copied_file, self._copied_hashes = copied_file, array("q")
        candidate = name
        while hash(candidate) in self._used_hashes:
            self._last_suffixes[name] = self._last_suffixes.get(name, 1) + 1
            candidate = f"{name}-{self._last_suffixes[name]}"
        if copied_file and candidate == name:
            self._copied_hashes.append(hash(candidate))
        else:
            self._used_hashes.add(hash(candidate))
        return candidate
