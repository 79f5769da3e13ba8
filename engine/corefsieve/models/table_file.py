"""Read and write `learned/tables.npz`, which holds a pack's counts, and write its provenance as YAML."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import yaml

from corefsieve.document import Document
from corefsieve.errors import PackError, SourceLocation
from corefsieve.models.counts import Counts, TableCounts
from corefsieve.packs import layout
from corefsieve.packs.migrations import Rename
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.stored_headers import parse_stored_tables
from corefsieve.utils.array_files import open_versioned_array_file, write_versioned_array_file
from corefsieve.utils.arrays import Array
from corefsieve.utils.files import write_atomically

FORMAT_VERSION = 1
TABLES_PATH = layout.TABLES_PATH
PROVENANCE_PATH = "learned/provenance.yaml"
# Counts are stored as integer thousandths, which compress well.
_FIXED_POINT_SCALE = 1000
_RETRAIN_HINT = "run 'corefsieve train' on the pack, or pass --without lexical"


def save_counts(pack: Pack, counts: Counts, corpus: Sequence[Document], credit: str) -> None:
    """Write `counts` to the pack's directory, with a provenance record of `corpus` and its attribution `credit`."""
    provenance = {
        "made-by": f"corefsieve {version('corefsieve')}",
        **({"credit": credit} if credit else {}),
        "scheme": counts.scheme,
        "documents": len(corpus),
        "words": sum(len(document.words) for document in corpus),
        "genres": dict(sorted(Counter(counts.genre_by_fingerprint.values()).items())),
        "tables": {
            name: {"counts": table.source_text, "rows": len(table.codes)} for name, table in counts.tables.items()
        },
        "files": sorted({Path(document.location.file).name for document in corpus if document.location}),
    }
    header = {
        "provenance": provenance,
        "genres": counts.genres,
        "documents": counts.genre_by_fingerprint,
        "tables": {
            name: {"written": table.source_text, "keys": table.keys, "own-key": pack.stored_tables.has_own_key(name)}
            for name, table in counts.tables.items()
        },
    }
    arrays: dict[str, Array] = {}
    for name, table in counts.tables.items():
        arrays[f"{name}.steps"] = np.diff(table.codes, prepend=0)
        arrays[f"{name}.counts"] = np.ascontiguousarray(
            (table.counts * _FIXED_POINT_SCALE).round().astype(np.uint32).transpose(2, 0, 1)
        )
    write_versioned_array_file(pack.directory / TABLES_PATH, header, arrays, version=FORMAT_VERSION)
    record = yaml.safe_dump(provenance, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    write_atomically(
        ["# Where tables.npz came from. Written by `corefsieve train`, and never read.\n", record],
        pack.directory / PROVENANCE_PATH,
    )


def load_counts(pack: Pack) -> Counts | None:
    """Return the counts of `pack`, or of its nearest ancestor that has any, or None.

    Raises:
        PackError: The file is damaged or has another format version, or a table's declaration changed after training.
    """
    if not (files := pack.find_inherited_files(TABLES_PATH)):
        return None
    counts = _read_counts(files[-1], pack.stored_tables.get_renames(files[-1]))
    for rules in pack.get_rules(GENERAL_GENRE).tables:
        if (table := counts.tables.get(rules.table.name)) and table.source_text != rules.source_text:
            message = f"the table '{rules.table.name}' was trained as '{table.source_text}', and has changed"
            raise PackError(f"{message}; {_RETRAIN_HINT}", SourceLocation(str(files[-1])))
    return counts


def _read_counts(file: Path, renames: Sequence[Rename]) -> Counts:
    array_file = open_versioned_array_file(
        file, version=FORMAT_VERSION, description="learned tables", hint=_RETRAIN_HINT
    )
    with array_file as (header, arrays):
        tables = {
            name: TableCounts(
                source_text=table.source_text,
                keys=header["tables"][table.stored_name]["keys"],
                codes=arrays[f"{table.stored_name}.steps"].cumsum(),
                counts=arrays[f"{table.stored_name}.counts"].transpose(1, 2, 0) / _FIXED_POINT_SCALE,
            )
            for name, table in parse_stored_tables(header, renames).items()
        }
        return Counts(
            genres=header["genres"],
            tables=tables,
            genre_by_fingerprint=header["documents"],
            scheme=header["provenance"]["scheme"],
        )
