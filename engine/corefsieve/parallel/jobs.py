"""The jobs of `resolve` and `evaluate`. Workers receive input text, and return output text or score counts."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, NoReturn

from corefsieve.document import Document
from corefsieve.errors import InputError, SourceLocation, wrap_exception
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.formats.output_chunk import OutputChunk
from corefsieve.formats.reading import read_annotated_chunk, read_chunk
from corefsieve.parallel.serialization import restore_layer_paths
from corefsieve.parallel.shards import ChunkResult, Shard
from corefsieve.resolver import Resolver
lazy from corefsieve.scoring import ScoreCounts, compute_score_counts

type DocumentName = tuple[str, SourceLocation | None]
"""A document's label and location."""


class DocumentRange(NamedTuple):
    """The consecutive readable documents of `chunk` from index `start`, one for each of `names`."""

    chunk: InputChunk
    start: int
    names: list[DocumentName]


@dataclass
class ResolveJob:
    """Reads, resolves and renders documents."""

    resolver: Resolver
    render: Callable[[Document], OutputChunk]

    def process_shard(self, shard: Shard) -> list[ChunkResult]:
        """Resolve the documents of `shard` as one batch, and return one result per chunk."""
        return self._process_documents(list(map(_read_documents, shard)))

    def list_documents(self, chunk: InputChunk) -> tuple[list[DocumentName], list[InputError]]:
        """Return the names of the readable documents of `chunk`, and the errors of the others."""
        documents, read_errors = _read_documents(chunk)
        return [(document.label, document.location) for document in documents], read_errors

    def process_range(self, selection: DocumentRange) -> ChunkResult:
        """Resolve the documents of `selection`. The result has no read errors."""
        documents, _ = _read_documents(selection.chunk)
        return self._process_documents([(documents[selection.start :][: len(selection.names)], [])])[0]

    def verify_parser(self, _: None) -> None:
        """Run `Resolver.verify_parser` as a task."""
        self.resolver.verify_parser()

    def _process_documents(self, read_results: list[tuple[list[Document], list[InputError]]]) -> list[ChunkResult]:
        """Return a result for each pair of a chunk's documents and its read errors."""
        # One output chunk or one error per document, in input order.
        document_results: list[OutputChunk | InputError] = []
        batch = list(chain.from_iterable(documents for documents, _ in read_results))
        for document in self.resolver.pipe(batch, sys.maxsize, document_results.append):
            document_results.append(self._render_document(document))
        remaining_results, chunk_results = iter(document_results), []
        for documents, read_errors in read_results:
            chunk_results.append(chunk_result := ChunkResult([], read_errors))
            for result in islice(remaining_results, len(documents)):
                if isinstance(result, OutputChunk):
                    chunk_result.output_chunks.append(result)
                else:
                    chunk_result.errors.append(_restore_paths(result))
        return chunk_results

    def _render_document(self, document: Document) -> OutputChunk | InputError:
        try:
            return self.render(document)
        except InputError as error:
            return InputError(error.message, error.location or document.location)
        except Exception as error:
            return wrap_exception(error, f"write document {document.label}", document.location)


def _read_documents(chunk: InputChunk) -> tuple[list[Document], list[InputError]]:
    documents, errors = list[Document](), list[InputError]()
    try:
        documents.extend(read_chunk(chunk, errors.append))
    except Exception as error:
        start = f"after {documents[-1].label}" if documents else f"from line {chunk.first_line}"
        last_line = chunk.first_line + chunk.text.count("\n")
        errors.append(
            wrap_exception(error, f"read the documents {start} to line {last_line}", SourceLocation(chunk.file))
        )
    return documents, errors


def _restore_paths(error: InputError) -> InputError:
    return InputError(restore_layer_paths(error.message), error.location)


def _raise_with_restored_paths(error: InputError) -> NoReturn:
    raise _restore_paths(error)


@dataclass
class EvaluateJob:
    """Resolves gold documents and compares the result with their annotation."""

    resolver: Resolver
    match: str
    singletons: bool
    zeros: bool
    missing_heads: str = "tree"

    def process_shard(self, shard: Shard) -> ScoreCounts:
        """Return the score counts of all documents in `shard`."""
        key = [document for chunk in shard for document in read_annotated_chunk(chunk)]
        pairs = zip(key, self.resolver.pipe(key, sys.maxsize, _raise_with_restored_paths), strict=True)
        return compute_score_counts(
            pairs, match=self.match, singletons=self.singletons, zeros=self.zeros, missing_heads=self.missing_heads
        )
