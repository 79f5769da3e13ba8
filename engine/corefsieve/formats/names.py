"""Read lists of names, with their aliases and facts such as gender."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from corefsieve.document import KnownName
from corefsieve.document.annotations import parse_name
from corefsieve.errors import InputError, SourceLocation, format_unknown_name
from corefsieve.utils.files import read_text, split_lines

_HEADER_PATTERN = re.compile(r'(?im)^(?:.*[,;\t])? *"?name"? *(?:[,;\t].*)?$')
_DELIMITERS = "\t;,"
_ENCODING_HINT = "save it as UTF-8 or name its encoding with --names-encoding (names_encoding in Python)"


def read_names(path: Path, encoding: str = "utf-8") -> Iterator[KnownName]:
    """Yield the names in a file, each with its location.

    Args:
        path: A table delimited by tabs, semicolons or commas, with a `name` column. Or a `.txt` file with one name
            per line, followed by its aliases, each after a `|`.
        encoding: The text encoding of the file.

    Raises:
        InputError: The file cannot be read, has neither layout, or has an invalid row.
    """
    text = "\n".join(split_lines(read_text(path, encoding, _ENCODING_HINT)))
    if header := _HEADER_PATTERN.search(text):
        rows = _iter_table_rows(text[header.start() :], str(path), text.count("\n", 0, header.start()))
    elif path.suffix.lower() == ".txt" and not _is_table(text):
        lines = (line.partition("|") for line in text.split("\n"))
        rows = (
            (line_number, {"name": name, "aliases": f"{aliases}|"})
            for line_number, (name, _, aliases) in enumerate(lines, 1)
            if name.strip() and not name.startswith("# ")
        )
    else:
        raise InputError(
            "a table of names needs a header row, such as: name,aliases,gender", SourceLocation(str(path), 1)
        )
    for line_number, row in rows:
        try:
            yield parse_name(row)._replace(location=SourceLocation(str(path), line_number))
        except InputError as error:
            raise InputError(error.message, SourceLocation(str(path), line_number)) from None


def _is_table(text: str) -> bool:
    """Return whether `text` looks delimited. Commas in only some lines, as in "Acme, Inc.", do not count."""
    lines = [line for line in text.split("\n") if line.strip()]
    return "\t" in text or (len(lines) > 1 and all(re.search('[,;]|^"', line) for line in lines))


def _iter_table_rows(text: str, file: str, line_offset: int) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield (line number, cells by column name). `text` starts with the header, after `line_offset` other lines."""
    delimiter = max(_DELIMITERS, key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        columns = [column.strip().lower() for column in next(reader)]
        if "name" not in columns:
            raise csv.Error(format_unknown_name("column", "name", columns))
        if duplicates := [column for column in columns if column and columns.count(column) > 1]:
            raise csv.Error(f"the column '{duplicates[0]}' is given twice")
        for row in reader:
            cells = [(columns[index] if index < len(columns) else "", cell) for index, cell in enumerate(row)]
            if unnamed_cells := [cell for column, cell in cells if cell.strip() and not column]:
                raise csv.Error(f"'{unnamed_cells[0]}' is in no named column; separate aliases with |")
            if "".join(row).strip() and [cell.strip().lower() for cell in row] != columns:
                yield line_offset + reader.line_num, dict(cells)
    except csv.Error as error:
        raise InputError(
            f"not a table of names: {error}", SourceLocation(file, line_offset + reader.line_num)
        ) from None
