"""Resolve shards on an executor, and isolate the documents that kill worker processes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from corefsieve.errors import InputError, SourceLocation
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.parallel.executor import Executor
from corefsieve.parallel.jobs import DocumentName, DocumentRange, ResolveJob
from corefsieve.parallel.shards import ChunkResult, Shard

_MAX_RANGES_PER_SPLIT = 32
"""Each split costs another worker, so a failing range is split into many parts instead of two."""
_DEATH_CAUSE = "its worker process was killed, perhaps for lack of memory"


def resolve_shards(executor: Executor[ResolveJob], shards: Iterable[Shard]) -> Iterator[list[ChunkResult]]:
    """Yield the results of each shard in order. A document that kills its worker again on a retry gets an error.

    Raises:
        WorkerError: A worker is also killed by a trivial document.
    """
    return executor.map(ResolveJob.process_shard, shards, partial(_recover_shard, executor))


def _recover_shard(executor: Executor[ResolveJob], shard: Shard) -> list[ChunkResult]:
    if any(chunk.format not in ("conllu", "conll") for chunk in shard):
        list(executor.map(ResolveJob.verify_parser, [None]))
    listings = list(executor.map(ResolveJob.list_documents, shard, _create_unreadable_listing))
    return [
        _merge_results([ChunkResult([], read_errors), _resolve_range(executor, DocumentRange(chunk, 0, names))])
        for chunk, (names, read_errors) in zip(shard, listings, strict=True)
    ]


def _create_unreadable_listing(chunk: InputChunk) -> tuple[list[DocumentName], list[InputError]]:
    location = SourceLocation(chunk.file, chunk.first_line)
    return [], [InputError(f"can't read the documents that start here: {_DEATH_CAUSE}", location)]


def _resolve_range(executor: Executor[ResolveJob], documents: DocumentRange) -> ChunkResult:
    """Resolve `documents` in up to `_MAX_RANGES_PER_SPLIT` tasks."""
    chunk, start, names = documents
    step = len(names) // _MAX_RANGES_PER_SPLIT + 1
    ranges = [DocumentRange(chunk, start + index, names[index : index + step]) for index in range(0, len(names), step)]
    return _merge_results(list(executor.map(ResolveJob.process_range, ranges, partial(_recover_range, executor))))


def _recover_range(executor: Executor[ResolveJob], documents: DocumentRange) -> ChunkResult:
    if len(documents.names) > 1:
        return _resolve_range(executor, documents)
    ((label, location),) = documents.names
    return ChunkResult([], [InputError(f"can't resolve document {label}: {_DEATH_CAUSE}", location)])


def _merge_results(results: Sequence[ChunkResult]) -> ChunkResult:
    return ChunkResult(
        [chunk for result in results for chunk in result.output_chunks],
        [error for result in results for error in result.errors],
    )
