"""A pack's tables of facts about words, which conditions call like functions. Each is read on first use."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from corefsieve.errors import PackError, SourceLocation
from corefsieve.utils.array_files import open_array_file
from corefsieve.utils.arrays import Array

_INVALID_LINE_PATTERN = re.compile(r"(?m)^(?!#\s|[^\S\n]*$|[^\t\n]*\S[^\t\n]*\t[^\t\n]*\t*$)")


@dataclass(frozen=True, eq=False)
class FactTable:
    """Maps keys to texts. `lines` holds tab-separated keys and values, and a later line overrides an earlier one."""

    lines: str

    @staticmethod
    def from_text(lines: str, file: Path) -> FactTable:
        """Validate `lines`, the contents of `file`.

        Raises:
            PackError: A line is not blank, a comment, or a key and a value.
        """
        if invalid_line := _INVALID_LINE_PATTERN.search(lines):
            location = SourceLocation(str(file), lines.count("\n", 0, invalid_line.start()) + 1)
            raise PackError("a line of facts has two columns: a key, a tab and a value", location)
        return FactTable(lines)

    @cached_property
    def _values(self) -> dict[str, str]:
        rows = (line.partition("\t") for line in self.lines.split("\n") if not line.startswith("# "))
        return {key.strip(): value for key, _, value in rows}

    def get_value(self, key: str) -> str:
        """Return the text of `key`, or "" if the table has none."""
        return self._values.get(key, "").strip()


@dataclass(frozen=True, eq=False)
class VectorTable:
    """Maps keys to vectors. `file` is an `.npz` with `keys`, as newline-separated UTF-8 bytes, and `vectors`."""

    file: Path

    @cached_property
    def _table(self) -> tuple[dict[str, int], Array]:
        with open_array_file(self.file, description="vectors") as arrays:
            keys, vectors = arrays["keys"].tobytes().decode().split("\n"), arrays["vectors"]
            if len(keys) != len(vectors):
                raise ValueError(f"there are {len(keys)} keys and {len(vectors)} vectors")
            return dict(zip(keys, range(len(keys)), strict=True)), vectors.reshape(len(keys), -1)

    def get_unit_vectors(self, keys: list[str]) -> Array:
        """Return the normalized vectors of `keys`: float32, (len(keys), dimensions). NaN for a missing or zero vector.

        Raises:
            PackError: The file is invalid.
        """
        row_by_key, vectors = self._table
        rows = np.array([row_by_key.get(key, -1) for key in keys], np.int64)
        selected = vectors[rows].astype(np.float32)
        norms = np.linalg.norm(selected, axis=1)
        unit_vectors: Array = selected / np.where((rows < 0) | (norms == 0), np.nan, norms)[:, None]
        return unit_vectors


class Lexicons(dict[str, frozenset[str]]):
    """The word lists by name. `facts` holds the fact tables and vector tables by name."""

    def __init__(self) -> None:
        super().__init__()
        self.facts: dict[str, FactTable | VectorTable] = {}
