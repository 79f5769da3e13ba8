"""Progress and error reporting for a run over files."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from corefsieve.errors import InputError
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.formats.output_chunk import OutputChunk
from corefsieve.parallel.shards import ChunkResult, Shard, group_into_shards
from corefsieve.utils.progress import clear_progress_bar, create_progress_bar


class _PendingShard(NamedTuple):
    """A submitted shard whose result has not been consumed yet."""

    files: list[str]
    """The input file of each chunk."""
    byte_count: int
    read_errors: list[InputError]
    """The errors that occurred while the shard was read."""


class ProgressTracker:
    """Shows a progress bar in bytes, and prints errors in input order.

    Pass the input through `iter_shards`, and the results in the same order through `track_results` or
    `iter_output_chunks`.

    Attributes:
        failure_count: The number of errors reported so far.
    """

    def __init__(self, description: str, files: Sequence[Path], shows_progress: bool = True) -> None:
        self.failure_count = 0
        # A pipe has no size.
        byte_count = sum(file.stat().st_size for file in files) if all(file.is_file() for file in files) else None
        self._progress_bar = create_progress_bar(description, byte_count, "B", is_enabled=shows_progress)
        self._pending_shards: deque[_PendingShard] = deque()
        self._read_errors: list[InputError] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._progress_bar.close()

    def record_read_error(self, error: InputError) -> None:
        """Queue the error of an unreadable file. Reading runs ahead, so it is reported with its shard's result."""
        self._read_errors.append(error)

    def report_errors(self, errors: list[InputError]) -> None:
        """Print and count `errors`."""
        self.failure_count += len(errors)
        if errors:
            clear_progress_bar(self._progress_bar)
        for error in errors:
            print(f"corefsieve: {error}", file=sys.stderr)

    def iter_shards(self, chunks: Iterable[InputChunk]) -> Iterator[Shard]:
        """Group `chunks` into shards, and record each shard as pending."""
        for shard in group_into_shards(chunks):
            byte_count = sum(_estimate_byte_count(chunk.text) for chunk in shard)
            self._pending_shards.append(_PendingShard([chunk.file for chunk in shard], byte_count, self._read_errors))
            self._read_errors = []
            yield shard

    def track_results[Result](self, results: Iterable[Result]) -> Iterator[tuple[list[str], Result]]:
        """Yield (input file of each chunk, result) for each shard, and advance the progress bar."""
        for result in results:
            pending = self._pending_shards.popleft()
            self.report_errors(pending.read_errors)
            self._progress_bar.update(pending.byte_count)
            yield pending.files, result
        self.report_errors(self._read_errors)

    def iter_output_chunks(self, results: Iterable[list[ChunkResult]]) -> Iterator[tuple[str, OutputChunk]]:
        """Yield (input file, rendered document) pairs, and report the errors in `results`."""
        for files, chunk_results in self.track_results(results):
            for file, result in zip(files, chunk_results, strict=True):
                self.report_errors(result.errors)
                yield from ((file, chunk) for chunk in result.output_chunks)


def _estimate_byte_count(text: str) -> int:
    """Estimate the UTF-8 size of `text` from a sample, which is accurate enough for a progress bar."""
    sample = text[::50] or " "
    return len(text) * len(sample.encode(errors="replace")) // len(sample)
