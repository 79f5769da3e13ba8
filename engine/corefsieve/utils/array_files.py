"""Read and write a pack's `.npz` files, without pickles.

A versioned file has an array named `header`, which holds the UTF-8 bytes of a JSON object. That object's `format` is
the version.
"""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from corefsieve.errors import PackError, SourceLocation
from corefsieve.utils.arrays import Array
from corefsieve.utils.files import write_atomically

_LFS_POINTER_PREFIX = b"version https://git-lfs.github.com/spec/"


def write_versioned_array_file(
    path: Path, header: Mapping[str, Any], arrays: Mapping[str, Array], *, version: int
) -> None:
    """Write `header` and `arrays` to `path` atomically, and create its directory if necessary."""
    header_bytes = np.frombuffer(json.dumps({"format": version, **header}).encode(), np.uint8)
    stream = io.BytesIO()
    np.savez_compressed(stream, allow_pickle=False, header=header_bytes, **arrays)
    path.parent.mkdir(exist_ok=True)
    write_atomically([stream.getvalue()], path)


@contextmanager
def open_array_file(path: Path, *, description: str, hint: str = "") -> Iterator[dict[str, Array]]:
    """Yield the arrays of `path` by name.

    Deserialize them inside the `with` block. An error there from a missing key, or from an invalid type or value, is
    reported as a defect of the file.

    Args:
        path: An `.npz` file.
        description: A plural noun for the contents, such as "classifiers", for error messages.
        hint: How to replace a defective file, for error messages.

    Raises:
        PackError: The file is unreadable, is damaged, is a Git LFS pointer, or has invalid contents.
    """

    def create_error(reason: str, remedy: str) -> PackError:
        message = f"these {description} can't be read ({reason})"
        return PackError(f"{message}; {remedy}" if remedy else message, SourceLocation(str(path)))

    try:
        content = path.read_bytes()
    except OSError as error:
        raise create_error(error.strerror or str(error), "") from None
    if content.startswith(_LFS_POINTER_PREFIX):
        raise create_error("the file is a Git LFS pointer", "run 'git lfs pull' to fetch its contents")
    try:
        yield _decode_arrays(content)
    except KeyError as error:
        raise create_error(f"the entry {error} is missing", hint) from None
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise create_error(str(error), hint) from None


@contextmanager
def open_versioned_array_file(
    path: Path, *, version: int, description: str, hint: str = ""
) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """Like `open_array_file`, but yield the header and the arrays.

    Raises:
        PackError: As in `open_array_file`, or the header's `format` is not `version`.
    """
    with open_array_file(path, description=description, hint=hint) as arrays:
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] != version:
            raise ValueError(f"they have format {header['format']}, and this corefsieve reads format {version}")
        yield header, arrays


def _decode_arrays(content: bytes) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # `ZipFile.read` verifies the checksum. NumPy alone would not, if a damaged shape made it stop early.
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
            }
    except MemoryError:
        raise
    except Exception:
        # The decoders raise many unrelated exception types, and NumPy's messages advise allowing pickles.
        raise ValueError("the file is damaged, or is not an .npz archive of plain arrays") from None
