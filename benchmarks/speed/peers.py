"""Time other tools on the same files, excluding their start-up."""

import os
import shutil
from pathlib import Path

lazy from udapi import Document

from benchmarks.timing import measure_median_seconds
lazy from benchmarks.speed.processes import run_json_command
lazy from corefsieve import InputError

XRENNER_PYTHON_VARIABLE = "COREFSIEVE_XRENNER_PYTHON"
XRENNER_MISSING = f"not installed; set {XRENNER_PYTHON_VARIABLE} to a Python 3.11 that has xrenner (see docs/speed.md)"
UDAPI_MISSING = "not installed; pip install udapi"


def find_xrenner_python() -> Path | None:
    """Return the interpreter that `XRENNER_PYTHON_VARIABLE` names, or None if that is unset or empty.

    Raises:
        InputError: The variable does not name an executable.
    """
    if not (name := os.environ.get(XRENNER_PYTHON_VARIABLE)):
        return None
    if not (executable := shutil.which(name)):
        raise InputError(f"{XRENNER_PYTHON_VARIABLE} must name a Python executable, got '{name}'")
    # Resolving symbolic links would replace a virtual environment's interpreter with the base interpreter.
    return Path(executable).absolute()


def measure_xrenner_seconds(python: Path, directory: Path) -> float:
    """Time xrenner on the CoNLL-U files in `directory`, running it in the interpreter `python`."""
    # Isolated mode keeps our PYTHONPATH and the script's directory off that interpreter's module search path.
    return float(run_json_command(python, "-I", Path(__file__).with_name("xrenner_probe.py"), directory))


def measure_udapi_seconds(file: str, with_entities: str = "") -> float:
    """Time udapi's reader, as a probe. It parses coreference on demand, which a non-empty `with_entities` triggers."""

    def read_document() -> object:
        document = Document(file)
        return document.coref_entities if with_entities else document

    return measure_median_seconds(read_document, run_count=3)
