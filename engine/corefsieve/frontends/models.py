"""Locate and load spaCy models, downloading them from conda-forge into the user's cache on first use."""

import json
import logging
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import entry_points, version
from pathlib import Path
from threading import Lock

lazy import spacy
lazy from spacy.language import Language

from corefsieve.errors import ParserError
from corefsieve.packs.frontend_rules import MODEL_NAME_PATTERN
from corefsieve.utils.files import get_cache_directory, write_atomically
lazy from corefsieve.frontends.downloading import download_model, measure_file_sizes

MAX_VOCABULARY_SIZE = 300_000
"""A cached model is reloaded once its vocabulary has more entries than this."""
_MANIFEST_NAME = "corefsieve-manifest-1.json"
"""The size of each file of a cached model. The number is the format version."""
_load_lock = Lock()
_logger = logging.getLogger("corefsieve")


def locate_model(name: str, allow_directory: bool = False) -> str | Path:
    """Return the argument for `spacy.load`: an installed model's name, or a model directory.

    A model that is neither installed nor cached intact is downloaded. A package name is returned only if the package
    is registered as a spaCy model, so no other package is imported.

    Args:
        name: The name of a spaCy model.
        allow_directory: Whether `name` may also be the path of a model directory.

    Raises:
        ParserError: `name` is invalid, or the model cannot be downloaded or stored.
    """
    if name in entry_points(group="spacy_models").names:
        return name
    if allow_directory and (Path(name) / "config.cfg").is_file():
        return Path(name)
    if not MODEL_NAME_PATTERN.fullmatch(name) or (allow_directory and Path(name).is_dir()):
        raise ParserError(
            f"'{name}' is neither the name of a spaCy model nor a model's directory, which holds config.cfg"
        )
    # A model is compatible with the spaCy releases that have its major and minor version.
    spacy_version = ".".join(version("spacy").split(".")[:2])
    model_directory = get_cache_directory() / "models" / f"{name}-{spacy_version}"
    if not _is_intact(model_directory):
        _fetch_model(name, spacy_version, model_directory)
    return model_directory


def load_model(name: str, allow_directory: bool, include_tokenizer: bool = True) -> Language:
    """Return the spaCy pipeline `name`, which is cached in this process.

    Args:
        name: The name of a spaCy model.
        allow_directory: Whether `name` may also be the path of a model directory.
        include_tokenizer: False omits the tokenizer, which may need another library, for pretokenized input.

    Raises:
        ParserError: The model cannot be located or loaded.
    """
    # spaCy interns every word that it processes, so only a reload keeps memory from growing with the corpus.
    with _load_lock:
        if len(_load_cached_model(name, allow_directory, include_tokenizer).vocab) > MAX_VOCABULARY_SIZE:
            _load_cached_model.cache_clear()
        return _load_cached_model(name, allow_directory, include_tokenizer)


@cache
def _load_cached_model(name: str, allow_directory: bool, include_tokenizer: bool) -> Language:
    location = locate_model(name, allow_directory)
    try:
        return spacy.load(location, exclude=[] if include_tokenizer else ["tokenizer"])
    except Exception as error:  # Each of spaCy's deserializers raises its own exception types.
        raise ParserError(f"spaCy can't load the model at {location}: {error}") from None


def _is_intact(model_directory: Path) -> bool:
    """Return whether a cached model's files have the sizes in its manifest.

    Earlier releases wrote no manifest. A model without a valid one is verified by loading it, and then gets one.
    """
    if not model_directory.is_dir():
        return False
    sizes = measure_file_sizes(model_directory)
    with suppress(OSError, ValueError):
        return bool(json.loads((model_directory / _MANIFEST_NAME).read_bytes()).items() <= sizes.items())
    if not all(size for path, size in sizes.items() if path != _MANIFEST_NAME):
        return False
    try:
        try:
            spacy.load(model_directory)
        except ImportError:  # The tokenizer needs a library that pretokenized input does not.
            spacy.load(model_directory, exclude=["tokenizer"])
    except ImportError, MemoryError:
        return True
    except Exception:  # Each of spaCy's deserializers raises its own exception types.
        return False
    with suppress(OSError):
        _write_manifest(model_directory)
    return True


def _write_manifest(model_directory: Path) -> None:
    # A hidden path is a temporary file, possibly a concurrent process's.
    sizes = measure_file_sizes(model_directory)
    model_sizes = {path: size for path, size in sizes.items() if path != _MANIFEST_NAME and not path.startswith(".")}
    write_atomically([json.dumps(model_sizes)], model_directory / _MANIFEST_NAME)


def _fetch_model(name: str, spacy_version: str, model_directory: Path) -> None:
    """Download a model into a temporary directory, and rename it to `model_directory`, replacing a damaged copy."""
    parent_directory = model_directory.parent
    reason = "The cached copy is damaged." if model_directory.is_dir() else "This happens once."
    _logger.warning("Fetching the parser %s from conda-forge into %s. %s", name, parent_directory, reason)
    try:
        parent_directory.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            dir=parent_directory, prefix=".fetch-", ignore_cleanup_errors=True
        ) as temporary_directory:
            extracted_directory = download_model(name, spacy_version, Path(temporary_directory))
            _write_manifest(extracted_directory)
            if not _is_intact(model_directory):
                with suppress(FileNotFoundError):
                    model_directory.rename(Path(temporary_directory, "damaged"))
                extracted_directory.rename(model_directory)
    except OSError as error:
        # The rename also fails if a concurrent process has stored the same model, which is not an error.
        if not _is_intact(model_directory):
            hint = "set COREFSIEVE_CACHE to a writable directory"
            raise ParserError(f"can't store the parser in {parent_directory}: {error.strerror}; {hint}") from None
