"""Read a document from each line of JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from corefsieve.document import Document, Source
from corefsieve.document.records import from_record, get_record_id
from corefsieve.errors import ErrorHandler, InputError, SourceLocation, raise_error
from corefsieve.formats.input_chunk import InputChunk
from corefsieve.utils.files import split_lines

DOCUMENT_END = re.compile(r"\n")
_MULTILINE_JSON_START = re.compile(r"\s*+(?:\[|\{ *+[\r\n])")
_VALUE_START = re.compile(r"[^][,\s]")


def is_multiline_json(prefix: str) -> bool:
    """Return whether a file that starts with `prefix` is a JSON array or has objects that span several lines."""
    return bool(_MULTILINE_JSON_START.match(prefix))


def read_documents(chunk: InputChunk, on_error: ErrorHandler = raise_error) -> Iterator[Document]:
    """Yield a document for each JSON object in `chunk`. Pass the error of an invalid one to `on_error`."""
    lines = split_lines(chunk.text)
    is_multiline = chunk.first_line == 1 and is_multiline_json(chunk.text)
    objects = _iter_json_objects("\n".join(lines)) if is_multiline else enumerate(lines, chunk.first_line)
    for line_number, json_text in objects:
        if not json_text.strip():
            continue
        location, explicit_id = SourceLocation(chunk.file, line_number), ""
        try:
            record = _parse_record(json_text, location)
            explicit_id = get_record_id(record)
            document = from_record(Document, record, explicit_id or chunk.default_id)
        except InputError as error:
            on_error(error.add_document_context(explicit_id, location))
        else:
            yield replace(document, source=Source("jsonl", location, [json_text], has_id=bool(explicit_id)))


def _iter_json_objects(text: str) -> Iterator[tuple[int, str]]:
    """Yield (line number, JSON text) for each object in an array or in a sequence of multiline objects.

    After a syntax error, the remaining text is yielded as one item, for which `_parse_record` reports the error.
    """
    decoder = json.JSONDecoder(strict=False)
    start, end, line_number = 0, 0, 1
    while match := _VALUE_START.search(text, end):
        line_number += text.count("\n", start, match.start())
        start = match.start()
        try:
            _, end = decoder.raw_decode(text, start)
        except RecursionError, ValueError:
            end = len(text)
        yield line_number, text[start:end]


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        ((name, count),) = Counter(name for name, _ in pairs).most_common(1)
        raise InputError(f"the field {name!r} occurs {count} times in one object; keep one")
    return result


_RECORD_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_build_object)


def _parse_record(json_text: str, location: SourceLocation) -> dict[str, Any]:
    try:
        record = _RECORD_DECODER.decode(json_text)
    except json.JSONDecodeError as error:
        location = replace(location, line=location.line + error.lineno - 1, column=error.colno)
        raise InputError(f"this line is not JSON: {error.msg}", location) from None
    except RecursionError, ValueError:
        raise InputError("this line is nested too deeply, or has a number with too many digits") from None
    if not isinstance(record, dict):
        raise InputError(f'expected an object, such as {{"text": "..."}}, got {type(record).__name__}')
    return record
