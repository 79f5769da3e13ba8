"""Protection of existing files at output paths that the user did not name."""

import hashlib
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from corefsieve.errors import InputError, SourceLocation
from corefsieve.utils.files import copy_atomically, get_cache_directory, remove_staging_directories, spool_chunks

_RECORD_DIRECTORY_NAME = "outputs-1"
"""The subdirectory of the cache. Its suffix is the format version."""


class OverwriteError(InputError):
    """An output path holds a file that may not be replaced."""


class OverwriteGuard:
    """Writes files below one directory, and replaces only unedited output of earlier runs.

    The cache has a record file for each output directory. Each line is the digest of a written file's path and
    contents. Without its line, a file counts as the user's, so a lost or damaged record never causes data loss.

    Args:
        directory: The output directory.
        replaceable_path: The file that `--output` names, which may always be replaced.
        overwrite: Whether any file may be replaced.
    """

    def __init__(self, directory: Path, replaceable_path: Path | None, overwrite: bool) -> None:
        self._directory, self._replaceable_path, self._overwrite = directory, replaceable_path, overwrite
        record_name = hashlib.sha256(os.fsencode(directory.resolve())).hexdigest()
        self._record_file = get_cache_directory() / _RECORD_DIRECTORY_NAME / record_name
        self._start_time, self._cleaned_directories = time.time(), set[Path]()

    def write_files(self, contents: Mapping[Path, Iterable[str]]) -> None:
        """Write the chunks of each path. A file that already has those contents is not touched.

        Raises:
            OverwriteError: A path may not be replaced. None of the files is then written.
        """
        with ExitStack() as stack:
            changes = []
            for path, chunks in contents.items():
                self._clean_directory(path.resolve().parent)
                spool = stack.enter_context(spool_chunks(chunks, path))
                digest = self._compute_digest(path, spool)
                if self._is_write_needed(path, digest):
                    changes.append((path, spool, digest))
            for path, spool, digest in changes:
                # Record first, so that a run that is killed in between leaves no unrecorded output.
                self._record_digest(digest)
                copy_atomically(spool, path)

    def _clean_directory(self, directory: Path) -> None:
        if directory not in self._cleaned_directories:
            self._cleaned_directories.add(directory)
            remove_staging_directories(directory, self._start_time)

    def _is_write_needed(self, path: Path, new_digest: bytes) -> bool:
        if path == self._replaceable_path or not path.exists():
            return True
        if not path.is_file():
            raise OverwriteError("the output path exists and is not a regular file", SourceLocation(str(path)))
        with path.open("rb") as stream:
            old_digest = self._compute_digest(path, stream)
        if old_digest != new_digest and not self._overwrite and old_digest not in self._recorded_digests:
            raise OverwriteError(
                "this file has other contents and is not known as unedited output of corefsieve, so it was kept; "
                "write elsewhere, or replace it with --overwrite",
                SourceLocation(str(path)),
            )
        return old_digest != new_digest

    def _compute_digest(self, path: Path, stream: Any) -> bytes:
        prefix = os.fsencode(path.relative_to(self._directory)) + b"\0"
        return hashlib.file_digest(stream, lambda: hashlib.sha256(prefix)).hexdigest()[:32].encode()

    @cached_property
    def _recorded_digests(self) -> set[bytes]:
        try:
            return set(self._record_file.read_bytes().split())
        except OSError:
            return set()

    def _record_digest(self, digest: bytes) -> None:
        with suppress(OSError):  # A read-only cache must not fail the run.
            self._record_file.parent.mkdir(parents=True, exist_ok=True)
            with self._record_file.open("ab") as stream:
                stream.write(b"\n" + digest)  # The leading separator ends a torn line.
