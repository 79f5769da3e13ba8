"""Checkpoints of an unfinished run, from which the same command resumes."""

import hashlib
import json
import logging
import sqlite3
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from corefsieve.errors import InputError, SourceLocation
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.formats.output_chunk import OutputChunk
from corefsieve.parallel.executor import Executor
from corefsieve.parallel.jobs import ResolveJob
from corefsieve.parallel.recovery import resolve_shards
from corefsieve.parallel.serialization import compute_build_hash, snapshot_layers
from corefsieve.parallel.shards import ChunkResult, Shard

CHECKPOINT_FILE_PREFIX = ".corefsieve-unfinished-"
_TABLE_SQL = "CREATE TABLE IF NOT EXISTS results_2 (digest BLOB PRIMARY KEY, chunks BLOB, checksum INTEGER)"
"""The suffix of the table's name is the format version."""
_ENVIRONMENT_ERROR_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
"""The primary result codes that do not indicate a damaged database."""
_logger = logging.getLogger("corefsieve")


class CheckpointStore:
    """A SQLite database of chunk results.

    The key is a digest of the build, the options, the parser, the pack and the chunk, so any change invalidates it.
    """

    def __init__(self, file: Path, job: ResolveJob, format: str) -> None:
        self._file = file
        self._database: sqlite3.Connection | None = None
        options = job.resolver.options
        parser = Path(options["parser"]) if options.get("parser") else None
        self._job_digest = _compute_digest(
            compute_build_hash(),
            version("spacy"),
            format,
            repr(options),
            repr([(str(file), file.stat().st_mtime_ns) for file in sorted(parser.rglob("*"))] if parser else None),
            *(part for _, files in snapshot_layers(job.resolver.pack) for entry in files.items() for part in entry),
        )

    def process_shards(self, executor: Executor[ResolveJob], shards: Iterable[Shard]) -> Iterator[list[ChunkResult]]:
        """Yield the same results as `executor.map`, but submit only the chunks that have no stored result."""
        # For each submitted shard, (digest, stored result) of every chunk.
        pending_shards: deque[list[tuple[bytes, ChunkResult | None]]] = deque()

        def select_unfinished_chunks(shard: Shard) -> Shard:
            pending_shards.append(
                [(digest, self._load_result(digest)) for digest in map(self._compute_chunk_digest, shard)]
            )
            return [chunk for chunk, (_, result) in zip(shard, pending_shards[-1], strict=True) if result is None]

        for new_results in map(iter, resolve_shards(executor, map(select_unfinished_chunks, shards))):
            results = [
                stored_result or self._save_result(digest, next(new_results))
                for digest, stored_result in pending_shards.popleft()
            ]
            if self._database and self._database.in_transaction:
                self._database.commit()
            yield results

    def close(self) -> None:
        """Close the database, if it is open."""
        if self._database:
            self._database.close()
            self._database = None

    def _execute_sql(self, statement: str, *values: object) -> list[Any]:
        """Execute `statement` and return its rows. A damaged database is replaced with an empty one."""
        try:
            return self._open_database().execute(statement, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote damaged bytes.
            if _get_result_code(error) in _ENVIRONMENT_ERROR_CODES:
                raise
        _logger.warning("%s: the checkpoint database is damaged, so its documents are resolved again", self._file)
        self.close()
        _delete_database(self._file)
        return self._open_database().execute(statement, values).fetchall()

    def _open_database(self) -> sqlite3.Connection:
        """Return the connection. The first call opens the database and locks it exclusively."""
        if not self._database:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._file, timeout=0)
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            self._database.execute(_TABLE_SQL)
        return self._database

    def _compute_chunk_digest(self, chunk: InputChunk) -> bytes:
        return _compute_digest(self._job_digest, repr(chunk._replace(text="")), chunk.text)

    def _load_result(self, digest: bytes) -> ChunkResult | None:
        """Return the stored result, or None if it is absent or fails its checksum."""
        if not self._file.exists():
            return None
        for data, checksum in self._execute_sql("SELECT chunks, checksum FROM results_2 WHERE digest = ?", digest):
            if isinstance(data, bytes) and zlib.crc32(digest + data) == checksum:
                return ChunkResult([OutputChunk(*fields) for fields in json.loads(data)], [])
        return None

    def _save_result(self, digest: bytes, result: ChunkResult) -> ChunkResult:
        """Store and return `result`. One with errors is not stored, so that a resumed run reports them again."""
        if result.output_chunks and not result.errors:
            data = json.dumps(result.output_chunks).encode()
            self._execute_sql("REPLACE INTO results_2 VALUES (?, ?, ?)", digest, data, zlib.crc32(digest + data))
        return result


def _get_result_code(error: Exception) -> int:
    """Return SQLite's primary result code, or 0 for an error that SQLite itself did not raise."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def open_checkpoint_store(
    output_directory: Path, inputs: Iterable[Path], job: ResolveJob, format: str
) -> Iterator[CheckpointStore]:
    """Yield the store for `inputs` and `format`, and delete its file when the run completes.

    Runs on different inputs use different files, so they can share `output_directory`.

    Raises:
        InputError: Another run has locked the database, or it is not writable.
    """
    file = output_directory / (
        CHECKPOINT_FILE_PREFIX + _compute_digest(format, *(str(path.resolve()) for path in inputs)).hex()[:12]
    )
    try:
        with closing(CheckpointStore(file, job, format)) as store:
            yield store
    except sqlite3.Error as error:
        if _get_result_code(error) == sqlite3.SQLITE_BUSY:
            raise InputError(
                "another run is writing the same results here", SourceLocation(str(output_directory))
            ) from None
        hint = "check that the directory is writable and the disk is not full, and run the same command to resume"
        raise InputError(f"can't keep the run's progress ({error}); {hint}", SourceLocation(str(file))) from None
    _delete_database(file)


def _delete_database(file: Path) -> None:
    """Delete `file`, and the rollback journal that a killed run may have left beside it."""
    Path(f"{file}-journal").unlink(missing_ok=True)
    file.unlink(missing_ok=True)


def _compute_digest(*parts: str | bytes) -> bytes:
    """Return the SHA-256 digest of `parts`, each prefixed with its length."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.digest()
