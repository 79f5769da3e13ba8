"""Convert documents to and from JSON-compatible dicts, losslessly."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import fields, is_dataclass
from typing import Any

from corefsieve.document.model import (
    NO_HEAD,
    CharSpan,
    DocumentBase,
    Entity,
    KnownName,
    Mention,
    MentionExtent,
    NameSource,
    Node,
    Sentence,
    Source,
    Span,
    Substitution,
    UserAnnotations,
    Words,
)
from corefsieve.document.records import from_record, get_record_id
from corefsieve.errors import InputError, SourceLocation

type _Builder = Callable[[Any], Any]
"""Converts a JSON value to the value of a field."""

_VERSION_KEY, _VERSION = "corefsieve", 1
_STORED_KEYS = {"location": "place"}
"""The serialized key of each field whose name differs from its key."""
_OPTIONAL_FIELDS = ("speaker_spans", "markup", "has_sentences")
"""Fields that are omitted at their default value, so that releases without them can read the result."""
_FIELD_NAMES = {key: name for name, key in _STORED_KEYS.items()}


def to_dict(document: DocumentBase) -> dict[str, Any]:
    """Return the layout version and every field of `document` as JSON-compatible values."""
    return {_VERSION_KEY: _VERSION, **_to_json_value(document)}


def _to_json_value(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if is_dataclass(value):
        return {
            _STORED_KEYS.get(field.name, field.name): _to_json_value(getattr(value, field.name))
            for field in fields(value)
            if field.name not in _OPTIONAL_FIELDS or getattr(value, field.name) != field.default
        }
    if hasattr(value, "_asdict"):
        return {_STORED_KEYS.get(name, name): _to_json_value(item) for name, item in value._asdict().items()}
    if isinstance(value, Mapping):
        return deepcopy(dict(value))
    if hasattr(value, "tolist"):
        return value.tolist()
    return [_to_json_value(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]


def from_dict[D: DocumentBase](document_class: type[D], record: Mapping[str, Any]) -> D:
    """Create an instance of `document_class` from a result of `to_dict` or from a `jsonl` record.

    Raises:
        InputError: `record` is invalid or has an unsupported layout version.
    """
    if _VERSION_KEY not in record:
        return from_record(document_class, record, get_record_id(record) or "text")
    if record[_VERSION_KEY] != _VERSION:
        raise InputError(
            f"unsupported layout version: '{_VERSION_KEY}' is {record[_VERSION_KEY]!r}, expected {_VERSION}"
        )
    try:
        document = _build_document(
            document_class, {name: value for name, value in record.items() if name != _VERSION_KEY}
        )
        _validate_document(document)
    except (TypeError, KeyError, ValueError, AttributeError) as error:
        raise InputError(f"this dict is not a valid result of `to_dict`: {error}") from None
    return document


def _build_object(object_class: Any, record: Mapping[str, Any] | None, **builders: _Builder) -> Any:
    """Instantiate `object_class` from `record`. `builders` convert the non-primitive values, by serialized key."""
    if record is None:
        return None
    converted = {key: build(record[key]) for key, build in builders.items() if record.get(key) is not None}
    return object_class(**{_FIELD_NAMES.get(key, key): value for key, value in {**record, **converted}.items()})


def _make_collection_builder(object_class: Any, collection_class: _Builder = list, **builders: _Builder) -> _Builder:
    return lambda records: collection_class(_build_object(object_class, record, **builders) for record in records)


def _make_object_builder(object_class: Any, **builders: _Builder) -> _Builder:
    return lambda record: _build_object(object_class, record, **builders)


def _to_tuples(items: Iterable[Iterable[str]]) -> tuple[tuple[str, ...], ...]:
    return tuple(map(tuple, items))


_MENTIONS_BUILDER = _make_collection_builder(
    Mention,
    shape=_make_object_builder(
        MentionExtent,
        parts=lambda parts: tuple(map(_make_collection_builder(Node, tuple), parts)),
        head=_make_object_builder(Node),
        dependencies=lambda items: frozenset(_to_tuples(items)),
    ),
    spelling=_make_object_builder(Substitution, next_word=_make_object_builder(CharSpan)),
)


def _build_document[D: DocumentBase](document_class: type[D], record: Mapping[str, Any]) -> D:
    location_builders = {_STORED_KEYS["location"]: _make_object_builder(SourceLocation)}
    build_spans = _make_collection_builder(CharSpan, tuple)
    build_names = _make_collection_builder(KnownName, tuple, aliases=tuple, facts=_to_tuples, **location_builders)
    document: D = _build_object(
        document_class,
        record,
        words=_make_object_builder(Words),
        sentences=_make_collection_builder(Sentence),
        named_entities=_make_collection_builder(Span),
        speaker_spans=build_spans,
        markup=build_spans,
        constituents=_make_collection_builder(Span),
        entities=_make_collection_builder(
            Entity,
            mentions=_MENTIONS_BUILDER,
            name_source=_make_object_builder(NameSource, first_word=_make_object_builder(CharSpan)),
        ),
        source=_make_object_builder(Source, **location_builders),
        given=_make_object_builder(
            UserAnnotations, mentions=build_spans, named_entities=build_spans, turns=build_spans, names=build_names
        ),
    )
    return document


def _validate_document(document: DocumentBase) -> None:
    """Raise ValueError for inconsistent lengths or indices, which the stages would use to index arrays."""
    words, sentences = document.words, document.sentences
    word_count = len(words)
    for column in fields(words):
        if (length := len(getattr(words, column.name))) not in (0, word_count):
            raise ValueError(f"the column '{column.name}' of 'words' has length {length}, expected {word_count}")
    if not len(words.start) == len(words.end) == word_count:
        raise ValueError("'words' lacks 'start' or 'end'")
    if [0, *(sentence.end for sentence in sentences)] != [*(sentence.start for sentence in sentences), word_count]:
        raise ValueError(f"'sentences' don't cover the {word_count} words in order")
    for sentence in sentences:
        start, end = sentence.start, sentence.end
        if start >= end or any(head != NO_HEAD and not start <= head < end for head in words.head[start:end]):
            raise ValueError(f"the sentence at word {start} is empty, or has a head outside it")
    for span in (*(document.named_entities or ()), *(document.constituents or ())):
        if not 0 <= span.start < span.end <= word_count:
            raise ValueError(f"{span} is not within the {word_count} words")
