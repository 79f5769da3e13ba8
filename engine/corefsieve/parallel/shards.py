"""The units of work of a run over files."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corefsieve.errors import InputError
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.formats.output_chunk import OutputChunk

type Shard = list[InputChunk]
"""The chunks that a worker processes in one task."""

SHARD_CHARACTERS = {"conllu": 4_000_000, "conll": 1_000_000, "jsonl": 100_000, "text": 100_000, "markdown": 100_000}
"""The target shard size by input format. It is smaller for unparsed formats, which take far longer per character."""
_MAX_CHUNKS_PER_SHARD = 1000


def group_into_shards(chunks: Iterable[InputChunk]) -> Iterator[Shard]:
    """Group consecutive chunks. The shards, and so the parser's batches, are independent of the worker count."""
    shard, fill_ratio = list[InputChunk](), 0.0
    for chunk in chunks:
        shard.append(chunk)
        fill_ratio += len(chunk.text) / SHARD_CHARACTERS[chunk.format]
        if fill_ratio >= 1 or len(shard) >= _MAX_CHUNKS_PER_SHARD:
            yield shard
            shard, fill_ratio = [], 0.0
    if shard:
        yield shard


class ChunkResult(NamedTuple):
    """The rendered documents and the errors of one input chunk."""

    output_chunks: list[OutputChunk]
    errors: list[InputError]
