"""Read text files and write output atomically."""

import codecs
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO

from platformdirs import user_cache_path

from corefsieve.errors import InputError, SourceLocation

STANDARD_STREAM = "-"
ENCODING_HINT = "save it as UTF-8 or name its encoding with --encoding"
BLOCK_BYTES = 1 << 18
"""Small enough for a block to stay in the CPU cache while it is decoded, validated and split."""
_STAGING_PREFIX = ".corefsieve-"
_STAGING_NAME_PATTERN = re.compile(rf"{re.escape(_STAGING_PREFIX)}[a-z0-9_]{{8}}")


def get_cache_directory() -> Path:
    """Return `$COREFSIEVE_CACHE`, or else the platform's user cache directory for corefsieve."""
    return Path(os.environ.get("COREFSIEVE_CACHE") or user_cache_path("corefsieve"))


def get_display_name(path: Path) -> str:
    """Return the name of the input `path` for messages."""
    return "<stdin>" if str(path) == STANDARD_STREAM else str(path)


def read_text(path: Path, encoding: str = "utf-8", hint: str = "save it as UTF-8") -> str:
    """Return the whole text of `path`. The arguments and errors are those of `read_blocks`."""
    return "".join(read_blocks(path, encoding, hint))


def read_blocks(path: Path, encoding: str, hint: str) -> Iterator[str]:
    """Yield the text of `path` in blocks, with line endings unchanged and without a byte-order mark.

    Args:
        path: A file, or `STANDARD_STREAM` for standard input.
        encoding: The name of a text encoding.
        hint: The advice to append to a decoding error.

    Raises:
        InputError: If `path` is unreadable, `encoding` is unknown, or the content is undecodable or contains NUL.
    """
    name, line, byte_order_mark = get_display_name(path), 1, "\ufeff"
    try:
        "".encode(encoding)  # Raises LookupError for a codec that is not a text encoding.
        with nullcontext(sys.stdin.buffer) if str(path) == STANDARD_STREAM else path.open("rb") as stream:
            for text in codecs.iterdecode(iter(partial(stream.read, BLOCK_BYTES), b""), encoding):
                if "\0" in text:
                    location = SourceLocation(name, line + text.count("\n", 0, text.index("\0")))
                    raise InputError(f"this is not {encoding.upper()} text, as it holds NUL bytes; {hint}", location)
                yield text.removeprefix(byte_order_mark)
                line, byte_order_mark = line + text.count("\n"), ""
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", SourceLocation(name)) from None
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise InputError(f"this is not {encoding.upper()} text; {hint}", SourceLocation(name, line)) from None


def normalize_newlines(text: str) -> str:
    """Replace CRLF and CR with LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR only. `str.splitlines` also splits at characters such as U+2028, which may be words."""
    return normalize_newlines(text).split("\n")


class LazyLines:
    """The lines of `text`, which is split only on iteration."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __iter__(self) -> Iterator[str]:
        return iter(split_lines(self._text))


def _encode_chunk(chunk: str | bytes) -> bytes:
    # A lone surrogate has no UTF-8 encoding. Its backslash escape is the same as in JSON.
    return chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else chunk


def write_stdout(chunks: Iterable[str]) -> None:
    """Stream `chunks` to standard output as UTF-8, with line endings unchanged."""
    for chunk in chunks:
        sys.stdout.buffer.write(_encode_chunk(chunk))
    sys.stdout.flush()


def write_atomically(chunks: Iterable[str | bytes], path: Path) -> None:
    """Write `chunks` to `path`, which is not modified until all of them have been produced.

    Args:
        chunks: Bytes, or text to encode as UTF-8.
        path: A file, which is replaced and keeps its mode, or a device or pipe, which is written to.
    """
    with spool_chunks(chunks, path) as spool:
        copy_atomically(spool, path)


@contextmanager
def spool_chunks(chunks: Iterable[str | bytes], path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file, at offset 0, that holds the `chunks` that are destined for `path`."""
    # Spool next to the target, as the system's temporary directory may be in RAM. An unnamed file is never left behind.
    with tempfile.TemporaryFile(dir=None if _is_special_file(path) else path.resolve().parent) as spool:
        spool.writelines(map(_encode_chunk, chunks))
        spool.seek(0)
        yield spool


def copy_atomically(spool: IO[bytes], path: Path) -> None:
    """Copy all of `spool` to `path`, which is as for `write_atomically`."""
    if _is_special_file(path):
        _copy_stream(spool, path)
        return
    try:
        _replace_file(spool, path.resolve())
    except FileNotFoundError:
        # This process stalled, and another run's `remove_staging_directories` took it for a killed one.
        _replace_file(spool, path.resolve())


def remove_staging_directories(directory: Path, max_modification_time: float) -> None:
    """Remove the staging directories that killed runs left in `directory` before `max_modification_time`."""
    for staging_directory in directory.glob(f"{_STAGING_PREFIX}*/"):
        with suppress(OSError):  # A concurrent run may remove it first.
            paths = (staging_directory, *staging_directory.iterdir())
            is_stale = all(path.stat().st_mtime <= max_modification_time for path in paths)
            if is_stale and _STAGING_NAME_PATTERN.fullmatch(staging_directory.name):
                shutil.rmtree(staging_directory)


def _is_special_file(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _copy_stream(spool: IO[bytes], path: Path) -> None:
    spool.seek(0)
    with path.open("wb") as stream:
        shutil.copyfileobj(spool, stream)


def _replace_file(spool: IO[bytes], target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=_STAGING_PREFIX) as staging_directory:
        staged_file = Path(staging_directory, target.name)
        _copy_stream(spool, staged_file)
        if target.exists():
            shutil.copymode(target, staged_file)
        staged_file.replace(target)
