"""Load py3langid's model. Decompressing it takes 0.6 s, so its arrays are cached on disk and memory-mapped."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
lazy import py3langid
lazy from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
lazy from py3langid.modelio import load_model

from corefsieve.utils.arrays import Array
from corefsieve.utils.files import get_cache_directory, write_atomically
from corefsieve.utils.locking import cache_with_lock

_CACHE_FORMAT = 1
_ARRAY_NAMES = ("weights", "priors", "labels", "transitions", "rows", "outputs")


@cache_with_lock
def load_identifier() -> LanguageIdentifier:
    """Return the language identifier, which is cached in this process. A damaged disk cache is rebuilt."""
    directory = get_cache_directory() / "languages" / f"{_CACHE_FORMAT}-{py3langid.__version__}"
    paths = [directory / f"{name}.npy" for name in _ARRAY_NAMES]
    try:
        arrays = [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
    except OSError, ValueError, EOFError:
        arrays = [np.asarray(values) for values in load_model(MODEL_DIR / MODEL_FILE)]
        with suppress(OSError):  # Without a writable cache, every process decompresses the model.
            directory.mkdir(parents=True, exist_ok=True)
            for path, array in zip(paths, arrays, strict=True):
                _write_array(path, array)
    weights, priors, labels, transitions, rows, outputs = arrays
    return LanguageIdentifier(weights, priors, labels.tolist(), transitions.data, outputs.data, tk_row=rows.data)


def _write_array(path: Path, array: Array) -> None:
    buffer = BytesIO()
    np.save(buffer, array)
    write_atomically([buffer.getvalue()], path)
