"""Run a pack over documents."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from corefsieve.document import Document
from corefsieve.document.annotations import apply_user_annotations
from corefsieve.dsl.regexes import RegexTimeoutError
from corefsieve.errors import CorefsieveError, ErrorHandler, InputError, ParserError, raise_error, wrap_exception
from corefsieve.frontends.parsers import convert_parser_labels
from corefsieve.packs.pack import Pack
from corefsieve.pipeline import Pipeline

BATCH_CHARACTERS = 200_000

type DocumentInput = str | Document | Mapping[str, Any]


class Resolver:
    """Resolves coreference with one pack. Call it on one document, or `pipe` many through it.

    It returns new documents and never modifies its input. It can be pickled.

    Args:
        pack: A shipped pack's name, a pack's directory, or a loaded pack.
        **options: The keyword arguments of `corefsieve.load`.

    Raises:
        PackError: The pack is invalid, or lacks a genre, scheme or sieve that an option names.
        InputError: `names` or `min_confidence` is invalid.
    """

    def __init__(self, pack: str | os.PathLike[str] | Pack = "en", **options: Any) -> None:
        self.pipeline = Pipeline(pack, **options)
        self.pack = self.pipeline.pack
        self.transcript: bool | None = options.get("transcript")
        # `without` and `names` may have been iterators or a path, so the pickled options hold their contents.
        self.options = {"pack": pack, **options, "without": sorted(self.pipeline.without), "names": self.pipeline.names}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the options. Unpickling loads the pack again."""
        return partial(Resolver, **self.options), ()

    def __call__(
        self,
        document: DocumentInput,
        *,
        mentions: Iterable[Any] | None = None,
        named_entities: Iterable[Any] | None = None,
        names: Iterable[Any] | None = None,
    ) -> Document:
        """Resolve one document.

        Each keyword argument that is not None replaces the document's own annotations of that kind, which a dict has
        under `given`. Offsets count code points.

        Args:
            document: Raw text, a `Document`, or a dict with the layout of a line of the `jsonl` format.
            mentions: Known mentions, each `(start, end)`, `(start, end, entity)` or a dict with those keys.
            named_entities: Known named entities, each `(start, end, label)` or a dict with those keys.
            names: Known names with their aliases and attributes, as a list or a dict.

        Returns:
            A new document with its words, sentences and `entities`.

        Raises:
            InputError: The document or an annotation is invalid, or the document does not fit the pack.
            ParserError: The document needs a parser that cannot be found, fetched or loaded.
            PackError: A file that the pack reads on first use is invalid, or a regular expression timed out.
            TypeError: `document` has another type.
        """
        given = {"mentions": mentions, "named_entities": named_entities, "names": names}
        return self.pipeline.resolve_documents([apply_user_annotations(_to_document(document), given)])[0]

    def pipe(
        self,
        documents: Iterable[DocumentInput],
        batch_characters: int = BATCH_CHARACTERS,
        on_error: ErrorHandler = raise_error,
    ) -> Iterator[Document]:
        """Resolve documents lazily, in batches. For many short documents this is faster than a call for each.

        Args:
            documents: Raw texts, `Document` objects, or dicts with the layout of a line of the `jsonl` format.
            batch_characters: The approximate size of a batch. It never changes the result.
            on_error: Called with an `InputError` for a document that fails with any exception, after all earlier
                documents were yielded. If it returns, that document is skipped. The default raises the exception.

        Yields:
            A new document with its `entities` for each valid input, in input order.

        Raises:
            InputError: A document is invalid or does not fit the pack, and `on_error` is the default.
            ParserError: A document needs a parser that cannot be found, fetched or loaded.
            PackError: A file that the pack reads on first use is invalid, or a regular expression timed out and
                `on_error` is the default.
            TypeError: `documents` is a single document, or has an item of another type and `on_error` is the default.
        """
        if isinstance(documents, str | Mapping | Document):
            raise TypeError("pipe takes several texts; call the resolver itself on one")
        start_index = 0
        for batch in _iter_batches(documents, batch_characters):
            yield from self._resolve_with_bisection(batch, start_index, on_error)
            start_index += len(batch)

    def verify_parser(self) -> None:
        """Resolve a trivial text, to tell a failure of every raw text from a failure of one document.

        Raises:
            ParserError: The text fails for another reason than not fitting the pack.
        """
        try:
            with suppress(InputError):
                self.pipeline.resolve_documents([Document("1")])
        except CorefsieveError:
            raise
        except Exception as error:
            raise ParserError(wrap_exception(error, "resolve any raw text", None).message) from error

    def convert_parser_labels(self, documents: list[Document]) -> list[Document]:
        """Convert the labels of the pack's parser to those that its rules expect.

        Args:
            documents: Documents that were parsed with the label set of the pack's parser.

        Returns:
            The converted documents, in input order. A document without words is returned unchanged.
        """
        converted = iter(convert_parser_labels(self.pack, [document for document in documents if document.words]))
        return [next(converted) if document.words else document for document in documents]

    def _resolve_with_bisection(
        self, batch: list[DocumentInput], start_index: int, on_error: ErrorHandler
    ) -> Iterator[Document]:
        """Resolve `batch`, which starts at `start_index` of the input. Bisect it to isolate failing documents."""
        try:
            resolved = self.pipeline.resolve_documents(list(map(_to_document, batch)))
        except Exception as error:
            if isinstance(error, CorefsieveError) and not isinstance(error, InputError | RegexTimeoutError):
                raise
            if len(batch) == 1:
                self._report_failure(error, batch[0], start_index, on_error)
                return
        else:
            yield from resolved
            return
        middle = len(batch) // 2
        yield from self._resolve_with_bisection(batch[:middle], start_index, on_error)
        yield from self._resolve_with_bisection(batch[middle:], start_index + middle, on_error)

    def _report_failure(self, error: Exception, item: DocumentInput, index: int, on_error: ErrorHandler) -> None:
        if isinstance(error, InputError):
            on_error(error)
            return
        location = item.location if isinstance(item, Document) else None
        action = f"resolve document {_format_document_name(item, index)}"
        if on_error is raise_error:
            error.add_note(f"Failed to {action}.")
            raise error
        wrapped_error = wrap_exception(error, action, location)
        if isinstance(item, str | Mapping) or (isinstance(item, Document) and not item.words.head):
            self.verify_parser()
        on_error(wrapped_error)


def _format_document_name(item: DocumentInput, index: int) -> str:
    if isinstance(item, Document):
        return item.label if item.location else f"{item.label} at index {index}"
    return f"'{item['id']}' at index {index}" if isinstance(item, Mapping) and "id" in item else f"at index {index}"


def _to_document(item: DocumentInput) -> Document:
    if isinstance(item, str):
        return Document(item)
    if isinstance(item, Mapping):
        return Document.from_dict(item)
    if not isinstance(item, Document):
        raise TypeError(f"expected a str, a dict or a Document, not {type(item).__name__}; pass several to pipe")
    return item


def _iter_batches(items: Iterable[DocumentInput], batch_characters: int) -> Iterator[list[DocumentInput]]:
    batch: list[DocumentInput] = []
    character_count = 0
    for item in items:
        batch.append(item)
        character_count += len(item.text if isinstance(item, Document) else str(item)) + 1
        if character_count >= batch_characters:
            yield batch
            batch, character_count = [], 0
    if batch:
        yield batch
