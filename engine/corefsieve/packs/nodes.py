"""Read YAML as scalar, sequence and mapping nodes that have source locations.

Scalars remain strings, so `no`, `on` and `null` are ordinary words, and no tag constructs an object.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import yaml

from corefsieve.errors import (
    InputError,
    PackError,
    SourceLocation,
    UnknownNameError,
    find_closest_name,
    format_unknown_name,
)
from corefsieve.packs.diagnostics import report_error
from corefsieve.utils.files import read_text, split_lines
from corefsieve.utils.unicode import compose_unicode

MAX_NODES = 200_000
MAX_DEPTH = 30
_NBSP_PREFIX_PATTERN = re.compile(r"(?m)^(?=.*\xa0)[ \xa0-]*+(?:[^\n:'\"]++:[ \xa0]*+)?")

_unsaved_texts: ContextVar[Mapping[Path, str] | None] = ContextVar("unsaved_texts", default=None)


@dataclass(frozen=True)
class Node:
    """A YAML node. The `as_*` methods convert it, and raise or report a `PackError` if it has the wrong type."""

    location: SourceLocation

    def make_error(self, message: str, *, unknown_name: str | None = None) -> PackError:
        """Return an error at this node's location. It is an `UnknownNameError` if `unknown_name` is set."""
        if unknown_name is None:
            return PackError(message, self.location)
        return UnknownNameError(message, self.location, unknown_name)

    def make_unknown_name_error(self, kind: str, name: str, valid_names: Iterable[str]) -> PackError:
        """Return an `UnknownNameError` at this node's location, with a suggestion from `valid_names`."""
        return self.make_error(format_unknown_name(kind, name, valid_names), unknown_name=name)

    def as_scalar(self) -> ScalarNode:
        """Return this node as a non-blank scalar."""
        if not isinstance(self, ScalarNode):
            raise self.make_error("expected one line of text; put it in quotation marks if it starts with '[' or '{'")
        if not self.value.strip():
            raise self.make_error("a value is missing here")
        return self

    def as_list(self) -> list[Node]:
        """Return the items of a sequence. An empty scalar is an empty sequence."""
        if isinstance(self, ScalarNode) and not self.value:
            return []
        if not isinstance(self, SequenceNode):
            raise self.make_error("expected a list, such as [a, b]")
        return self.items

    def as_mapping(self, *keys: str) -> MappingNode:
        """Return this node as a mapping. An empty scalar is an empty mapping.

        If `keys` is not empty, any other key is an error. While errors are being collected, such a key is renamed to
        the closest allowed key, or else dropped.
        """
        if isinstance(self, ScalarNode) and not self.value:
            return MappingNode(self.location)
        if not isinstance(self, MappingNode):
            raise self.make_error("expected indented 'name: value' lines, with a space after each colon")
        mapping = self
        for name, (key, value) in self.entries.items():
            if keys and name not in keys:
                suggestion = find_closest_name(name, keys)
                is_recoverable = suggestion and suggestion not in self
                error = key.make_unknown_name_error("key", name, keys)
                report_error(error, () if is_recoverable else value.iter_keys())
                corrected = {suggestion: (ScalarNode(key.location, suggestion), value)} if suggestion else {}
                mapping = MappingNode(self.location, corrected | mapping.entries)
                del mapping.entries[name]
        return mapping

    def iter_keys(self) -> Iterator[str]:
        """Yield the keys of this mapping and its nested mappings."""
        for name, value in self if isinstance(self, MappingNode) else ():
            yield name
            yield from value.iter_keys()

    def iter_scalar_values(self) -> Iterator[str]:
        """Yield the scalar values in this node, recursively."""
        if isinstance(self, ScalarNode):
            yield self.value
        elif isinstance(self, SequenceNode):
            for item in self.items:
                yield from item.iter_scalar_values()
        elif isinstance(self, MappingNode):
            for _, value in self:
                yield from value.iter_scalar_values()

    def as_string(self) -> str:
        """Return the value of a non-blank scalar."""
        return self.as_scalar().value

    def as_strings(self) -> list[str]:
        """Return the values of a sequence of non-blank scalars."""
        return [item.as_string() for item in self.as_list()]

    def as_choice(self, kind: str, choices: Collection[str]) -> str:
        """Return the value, which must be in `choices`. `kind` describes it in the error message.

        While errors are being collected, a misspelled value is reported and the closest choice is returned.
        """
        if self.as_string() in choices:
            return self.as_string()
        error = self.make_unknown_name_error(kind, self.as_string(), choices)
        if not (suggestion := find_closest_name(self.as_string(), choices)):
            raise error
        report_error(error)
        return suggestion

    def as_boolean(self) -> bool:
        """Return the value as a boolean."""
        return self.as_choice("value", ("true", "false", "yes", "no", "True", "False")) in ("true", "yes", "True")

    def as_number(self) -> float:
        """Return the value as a finite number."""
        if not re.fullmatch(r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]{1,2})?", self.as_string()):
            raise self.make_error(f"expected a number, such as 0.25, found '{self.as_string()}'")
        return float(self.as_string())

    def as_positive_number(self, maximum: float | None = None) -> float:
        """Return the value as a number, which must be > 0 and, if `maximum` is set, <= `maximum`."""
        number = self.as_number()
        if number <= 0 or (maximum is not None and number > maximum):
            upper_bound = "" if maximum is None else f", and at most {maximum}"
            raise self.make_error(f"expected a number above 0{upper_bound}, found '{self.as_string()}'")
        return number

    def as_integer(self) -> int:
        """Return the value as a non-negative integer, or 1 if it is invalid and errors are being collected."""
        if not re.fullmatch(r"[0-9]{1,9}", self.as_string()):
            report_error(self.make_error(f"expected a whole number, found '{self.as_string()}'"))
            return 1
        return int(self.as_string())


@dataclass(frozen=True)
class ScalarNode(Node):
    """A YAML scalar."""

    value: str
    source_text: str = ""
    """The scalar's raw text in the file, starting at `location`."""

    def locate_offset(self, offset: int) -> SourceLocation:
        """Return the file location of `value[offset]`, accounting for quotes and folded lines."""
        # `index` starts at the character before the value: a block scalar's first newline, or an opening quote.
        if self.source_text[:1] in ">|":
            index = self.source_text.find("\n")
        else:
            index = 0 if self.source_text[:1] in "'\"" else -1
        for character in "".join(self.value[: offset + 1].split()):
            index = max(self.source_text.find(character, index + 1), index)
        lines = self.source_text[: max(index, 0)].split("\n")
        column = len(lines[-1]) + (self.location.column if len(lines) == 1 else 1)
        return SourceLocation(self.location.file, self.location.line + len(lines) - 1, column)


@dataclass(frozen=True)
class SequenceNode(Node):
    """A YAML sequence."""

    items: list[Node]


@dataclass(frozen=True)
class MappingNode(Node):
    """A YAML mapping. Iteration yields (name, value), and indexing raises `PackError` for a missing name."""

    entries: dict[str, tuple[ScalarNode, Node]] = field(default_factory=dict)
    """The key and value nodes by name. A name is the key without its `?` flag or parameter list."""

    def __iter__(self) -> Iterator[tuple[str, Node]]:
        return ((name, value) for name, (_, value) in self.entries.items())

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def __getitem__(self, name: str) -> Node:
        if name not in self.entries:
            raise self.make_error(f"'{name}' is missing here")
        return self.entries[name][1]

    def get_key(self, name: str) -> ScalarNode:
        """Return the key node of the entry `name`."""
        return self.entries[name][0]

    def get_mapping(self, name: str, *keys: str) -> MappingNode:
        """Return `self[name].as_mapping(*keys)`, or an empty mapping if `name` is absent."""
        return self[name].as_mapping(*keys) if name in self else MappingNode(self.location)

    def get_list(self, name: str) -> list[Node]:
        """Return `self[name].as_list()`, or an empty list if `name` is absent."""
        return self[name].as_list() if name in self else []

    def get_choice(self, name: str, kind: str, choices: Collection[str], default: str) -> str:
        """Return `self[name].as_choice(kind, choices)`, or `default` if `name` is absent."""
        return self[name].as_choice(kind, choices) if name in self else default

    def get_integer[Default](self, name: str, default: Default) -> int | Default:
        """Return `self[name].as_integer()`, or `default` if `name` is absent."""
        return self[name].as_integer() if name in self else default

    def get_positive_number[Default](
        self, name: str, default: Default, maximum: float | None = None
    ) -> float | Default:
        """Return `self[name].as_positive_number(maximum)`, or `default` if `name` is absent."""
        return self[name].as_positive_number(maximum) if name in self else default

    def add_entry(self, key: ScalarNode, value: Node) -> None:
        """Add an entry, and report an error if its name is a duplicate."""
        name = re.sub(r"(?<=\w)\s*(\?|\(.*\))$", "", key.value)
        if name in self:
            report_error(key.make_error(f"'{name}' is given twice; it is also at {self.get_key(name).location}"))
        self.entries[name] = (key, value)


@contextmanager
def use_unsaved_texts(unsaved_texts: Mapping[Path, str]) -> Iterator[None]:
    """Make `read_pack_text` return `unsaved_texts` instead of the contents of those files, in this context."""
    token = _unsaved_texts.set(unsaved_texts)
    try:
        yield
    finally:
        _unsaved_texts.reset(token)


def read_pack_text(path: Path) -> str:
    """Return the text of a pack's file, with normalized newlines and composed Unicode."""
    unsaved_texts = _unsaved_texts.get() or {}
    try:
        return compose_unicode(
            "\n".join(split_lines(unsaved_texts[path] if path in unsaved_texts else read_text(path)))
        )
    except InputError as error:
        raise PackError(error.message, error.location) from None


def read_yaml(path: Path) -> MappingNode:
    """Read a YAML file whose root is a mapping.

    Raises:
        PackError: If the file is unreadable or invalid, has a tag, or exceeds `MAX_NODES` or `MAX_DEPTH`.
    """
    # Text that is copied from a web page has no-break spaces, which YAML would parse as part of a key.
    text = _NBSP_PREFIX_PATTERN.sub(lambda match: match[0].replace("\xa0", " "), read_pack_text(path))
    node_counter = count()

    def convert_node(node: yaml.Node, depth: int, key: ScalarNode | None = None) -> Node:
        start, end = node.start_mark, node.end_mark
        location = SourceLocation(str(path), start.line + 1, start.column + 1)
        if next(node_counter) > MAX_NODES or depth > MAX_DEPTH:
            raise PackError(
                f"with its aliases expanded, this exceeds {MAX_NODES} values or {MAX_DEPTH} levels", location
            )
        if text.startswith("!", start.index):
            raise PackError("YAML reads a leading '!' as a tag, and packs have none; to negate, write 'not'", location)
        if isinstance(node, yaml.ScalarNode):
            return ScalarNode(location, node.value, text[start.index : end.index])
        if isinstance(node, yaml.SequenceNode):
            return SequenceNode(location, [convert_node(item, depth + 1) for item in node.value])
        mapping = MappingNode(key.location if key else location)
        for key_node, value in node.value:
            entry_key = convert_node(key_node, depth + 1).as_scalar()
            mapping.add_entry(entry_key, convert_node(value, depth + 1, entry_key))
        return mapping

    try:
        root = yaml.compose(text, Loader=yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _convert_yaml_error(error, path, text) from None
    except yaml.reader.ReaderError as error:
        line_number = text.encode().count(b"\n", 0, error.position) + 1
        message = f"YAML can't hold this character: {error.reason}"
        raise PackError(message, SourceLocation(str(path), line_number)) from None
    return convert_node(root, 0).as_mapping() if root else MappingNode(SourceLocation(str(path), 1))


def _convert_yaml_error(error: yaml.MarkedYAMLError, path: Path, text: str) -> PackError:
    is_unterminated = any(context in (error.context or "") for context in ("quoted", "flow", "simple key"))
    mark = error.context_mark if is_unterminated else error.problem_mark
    assert mark is not None
    line = text.split("\n")[min(mark.line, text.count("\n"))]
    if re.match(r" *\t", line):
        hint = "indent with spaces, not tabs"
    elif line.startswith("```"):
        hint = "delete the lines of ```"
    elif re.search(r":\s+[@\"'\[]|:\s.*:(\s|$)", line) and not is_unterminated:
        hint = "if a condition starts with @, [ or a quotation mark, or has ': ' in it, put all of it in single quotes"
    else:
        hint = "check the indentation, and that brackets and quotation marks are closed"
    return PackError(
        f"not valid YAML ({error.problem}); {hint}", SourceLocation(str(path), mark.line + 1, mark.column + 1)
    )
