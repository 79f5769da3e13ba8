"""Parse and validate a user's annotations of one document: mentions, named entities and known names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from corefsieve.document.model import CharSpan, DocumentBase, KnownName, has_visible_text
from corefsieve.errors import InputError, format_unknown_name

_LABEL_KEYS = {"mentions": "entity", "named_entities": "label"}
"""For each annotation layer that consists of spans, the key of a span's label."""
_LAYERS = (*_LABEL_KEYS, "names")


def apply_user_annotations[D: DocumentBase](document: D, given: Any) -> D:
    """Return `document` with the layers of `document.given` replaced by those in `given`. The input is not modified.

    Args:
        document: The document that the annotations refer to.
        given: A mapping with any of the keys `mentions`, `named_entities` and `names`. A value of None is ignored.

    Raises:
        InputError: `given` has an unknown key or an invalid item.
    """
    if not isinstance(given, Mapping):
        raise InputError(
            f"'given' must be an object with 'mentions', 'named_entities' or 'names', got {type(given).__name__}"
        )
    changes: dict[str, Any] = {}
    for layer, items in given.items():
        if layer not in _LAYERS:
            raise InputError(format_unknown_name("key of 'given'", str(layer), _LAYERS))
        if items is None:
            continue
        if isinstance(items, str) or not isinstance(items, Iterable):
            raise InputError(f"the given '{layer}' must be a list, got {type(items).__name__}")
        if layer == "names":
            changes[layer] = parse_names(items)
        else:
            changes[layer] = tuple(_parse_char_span(document, layer, item) for item in items)
    return replace(document, given=replace(document.given, **changes)) if changes else document


def _parse_char_span(document: DocumentBase, layer: str, item: Any) -> CharSpan:
    label_key, text = _LABEL_KEYS[layer], document.text
    values = [*_get_char_offsets(document, item), item.get(label_key)] if isinstance(item, Mapping) else item
    if not (
        isinstance(values, list | tuple) and len(values) in (2, 3) and _is_valid_range(values[0], values[1], len(text))
    ):
        raise InputError(
            f"{item} in the given '{layer}' is not a [start, end] or [start, end, {label_key}] "
            f"within the text's {len(text)} characters"
        )
    start, end = values[:2]
    label = values[2] if len(values) == 3 else None
    span_text = text[start:end]
    if not has_visible_text(span_text):
        raise InputError(f"{item} in the given '{layer}' is only space")
    if isinstance(item, Mapping) and item.get("text", span_text) != span_text:
        raise InputError(f"{item} in the given '{layer}' has offsets that point at '{span_text}'")
    if label in (None, "") and layer == "named_entities":
        raise InputError(f"{item} in the given '{layer}' has no label, such as PERSON")
    return CharSpan(int(start), int(end), "" if label is None else str(label))


def _get_char_offsets(document: DocumentBase, item: Mapping[str, Any]) -> tuple[Any, Any]:
    """Return the `start` and `end` of `item`, or derive them from its `token_start` and `token_end`."""
    token_start, token_end = item.get("token_start"), item.get("token_end")
    if "start" in item or token_start is None or token_end is None:
        return item.get("start"), item.get("end")
    if not _is_valid_range(token_start, token_end, len(document.words)):
        raise InputError(f"{item} has token offsets outside the input's {len(document.words)} words")
    return document.words.start[token_start], document.words.end[token_end - 1]


def _is_valid_range(start: Any, end: Any, size: int) -> bool:
    return all(isinstance(offset, Integral) for offset in (start, end)) and bool(0 <= start < end <= size)


def parse_names(items: Iterable[Any]) -> tuple[KnownName, ...]:
    """Parse an iterable of items for `parse_name`, or a mapping from each name to its attributes or its aliases."""
    if isinstance(items, Mapping):
        items = [
            {"name": name, **(attributes if isinstance(attributes, Mapping) else {"aliases": attributes})}
            for name, attributes in items.items()
        ]
    return tuple(map(parse_name, items))


def parse_name(item: Any) -> KnownName:
    """Parse one known name.

    Args:
        item: A `KnownName`, a string, or a mapping with `name`, optional `aliases` and any facts. `aliases` is a
            collection of strings or one string, which is split at newlines and at `|` and `;`, or at `,` if it
            contains neither.

    Raises:
        InputError: The name is missing or blank, or an alias is not a string.
    """
    if isinstance(item, KnownName):
        return item
    attributes = dict(item) if isinstance(item, Mapping) else {"name": item}
    name, aliases = attributes.pop("name", None), attributes.pop("aliases", None) or []
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{item} has no name")
    if isinstance(aliases, str):
        aliases = re.split("[|;\n]" if re.search("[|;]", aliases) else "[,\n]", aliases)
    if not isinstance(aliases, list | tuple | set) or not all(isinstance(alias, str) for alias in aliases):
        raise InputError(f"the aliases of '{name}' must be a list of strings, got {aliases!r}")
    facts = {str(key): _collapse_whitespace(str(value)) for key, value in attributes.items() if value is not None}
    return KnownName(
        name=_collapse_whitespace(name),
        aliases=tuple(sorted(filter(None, map(_collapse_whitespace, aliases)))),
        facts=tuple((key, value) for key, value in facts.items() if value),
    )


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
