"""Parse the `Entity` attribute of CorefUD."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from corefsieve.document import Document, Entity, Mention, MentionExtent, Node, create_annotated_entity
from corefsieve.errors import InputError, SourceLocation
from corefsieve.formats.brackets import BracketMatcher, is_small_integer

DEFAULT_FIELDS: tuple[str, ...] = ("eid", "etype", "head", "other")
_ATTRIBUTE_PATTERN = re.compile(r"Entity=(?<![^|]Entity=)([^|]*)")
_BRACKET_PATTERN = re.compile(r"\(([^()]+)(\))?|([^()]+)\)|(.)")
_PART_PATTERN = re.compile(r"(?P<entity_id>.+)\[(?P<number>\d{1,9})/(?P<count>\d{1,9})\]")
"""Matches the bracket name of one part of a discontinuous mention, such as `e2[1/2]`."""


@dataclass(slots=True)
class _PendingMention:
    """A mention whose brackets have been read, or are being read, before the document's words are built."""

    line_number: int
    head: str
    """The head's one-based index among the mention's nodes, unparsed; '' if unspecified."""
    expected_part_count: int
    parts: list[tuple[Node, Node]] = field(default_factory=list)


@lru_cache(maxsize=10_000)
def _parse_brackets(notation: str, fields: tuple[str, ...]) -> list[tuple[str, str, bool, bool]]:
    """Return (name, head, is_opening, is_closing) for each bracket in the value of an `Entity` attribute."""
    brackets = []
    for opening, immediate_close, closing, invalid_character in _BRACKET_PATTERN.findall(notation.strip()):
        if invalid_character:
            raise ValueError(f"'Entity={notation}' is not CorefUD bracket notation")
        name, head = _parse_opening_bracket(opening, fields) if opening else (closing, "")
        brackets.append((name, head, bool(opening), bool(immediate_close or closing)))
    return brackets


def _parse_opening_bracket(text: str, fields: tuple[str, ...]) -> tuple[str, str]:
    """Return the name and the head among the hyphen-separated values of `text`."""
    values = text.split("-")
    value_by_field = dict(zip(fields, values, strict=False))
    return value_by_field.get("eid") or value_by_field.get("GRP") or values[0], value_by_field.get("head", "")


class EntityParser:
    """Collects one document's brackets, then builds its entities.

    Args:
        file: The file name for error locations.
        fields: The names of the hyphen-separated values in an opening bracket, as `# global.Entity` declares them.
    """

    def __init__(self, file: str, fields: tuple[str, ...]) -> None:
        self.fields = fields
        self._file = file
        self._brackets: BracketMatcher[tuple[_PendingMention, Node]] = BracketMatcher(file, "entity")
        self._pending_by_entity: dict[str, list[_PendingMention]] = {}
        self._empty_nodes: dict[int, dict[Node, str]] = {}
        """The DEPS cell of each empty node, by sentence index."""

    def add_empty_node(self, node: Node, dependencies: str) -> None:
        """Record an empty node with its DEPS cell."""
        self._empty_nodes.setdefault(node.sentence, {})[node] = dependencies

    def add_brackets(self, node: Node, misc: str, line_number: int) -> None:
        """Record the brackets in a node's MISC cell. Raise InputError if they are malformed or unmatched."""
        attribute = _ATTRIBUTE_PATTERN.search(misc)
        try:
            brackets = _parse_brackets(attribute[1], self.fields) if attribute else ()
        except ValueError as error:
            raise InputError(str(error), SourceLocation(self._file, line_number)) from None
        for name, head, is_opening, is_closing in brackets:
            if is_opening:
                pending = self._get_or_create_mention(name, head, line_number)
                if is_closing:
                    pending.parts.append((node, node))
                else:
                    self._brackets.open_bracket(name, line_number, (pending, node))
            else:
                if "-" in name:
                    entity_id, _ = _parse_opening_bracket(name, self.fields)
                    message = f"the closing bracket '{name})' has attributes; it takes only the id: '{entity_id})'"
                    raise InputError(message, SourceLocation(self._file, line_number))
                pending, first_node = self._brackets.close_bracket(name, line_number)
                pending.parts.append((first_node, node))

    def _get_or_create_mention(self, name: str, head: str, line_number: int) -> _PendingMention:
        """Return a new mention or, for a later part of a discontinuous mention, the mention that it continues."""
        entity_id, part_number, part_count = name, 1, 1
        if name.endswith("]") and (match := _PART_PATTERN.fullmatch(name)):
            entity_id, part_number, part_count = match["entity_id"], int(match["number"]), int(match["count"])
        pending_mentions = self._pending_by_entity.setdefault(entity_id, [])
        if part_number == 1:
            pending_mentions.append(_PendingMention(line_number, head, part_count))
            return pending_mentions[-1]
        for pending in reversed(pending_mentions):
            if pending.expected_part_count == part_count and len(pending.parts) == part_number - 1:
                return pending
        raise InputError(f"the mention {name} has no earlier part", SourceLocation(self._file, line_number))

    def build_entities(self, document: Document) -> list[Entity]:
        """Return the entities over the words of `document`, in order of first appearance.

        Raises:
            InputError: A bracket is unclosed, or a mention lacks a part or has an invalid head.
        """
        self._brackets.require_all_closed()
        return [
            create_annotated_entity([self._build_mention(pending, document) for pending in pending_mentions])
            for pending_mentions in self._pending_by_entity.values()
        ]

    def _build_mention(self, pending: _PendingMention, document: Document) -> Mention:
        if len(pending.parts) != pending.expected_part_count:
            message = f"this mention has {len(pending.parts)} of its {pending.expected_part_count} parts"
            raise InputError(message, SourceLocation(self._file, pending.line_number))
        first, last = pending.parts[0]
        if len(pending.parts) == 1 and first.sentence not in self._empty_nodes and not last.empty:
            # Fast path: a contiguous range of words.
            head_index = self._parse_head_index(pending, last.word + 1 - first.word)
            head_word = None if head_index is None else first.word + head_index
            return document.create_mention(first.word, last.word + 1, head_word)
        nodes = [node for first, last in pending.parts for node in self._list_nodes(first, last)]
        head_index = self._parse_head_index(pending, len(nodes))
        head = None if head_index is None else nodes[head_index]
        if word_indices := [node.word for node in nodes if not node.empty]:
            head_word = head.word if head and not head.empty else None
            mention = document.create_mention(word_indices[0], word_indices[-1] + 1, head_word)
            head = head or next(node for node in nodes if not node.empty)
        else:
            token_offset = nodes[0].word + 1
            offset = document.words.end[token_offset - 1] if token_offset else 0
            mention = Mention(start=offset, end=offset, token_start=token_offset, token_end=token_offset, text="")
            head = head or nodes[0]
        if len(pending.parts) > 1 or nodes[0].empty or nodes[-1].empty or head.empty:
            dependency_cell = self._empty_nodes.get(head.sentence, {}).get(head, "")
            arcs = [arc.partition(":") for arc in dependency_cell.split("|")]
            dependencies = frozenset((parent, relation) for parent, colon, relation in arcs if colon)
            mention.shape = MentionExtent(tuple(pending.parts), head, dependencies)
        return mention

    def _parse_head_index(self, pending: _PendingMention, node_count: int) -> int | None:
        """Return the head's zero-based index among the mention's nodes, or None if it is unspecified."""
        if pending.head and not (is_small_integer(pending.head) and 0 < int(pending.head) <= node_count):
            message = f"the head '{pending.head}' is not one of this mention's {node_count} words"
            raise InputError(message, SourceLocation(self._file, pending.line_number))
        return int(pending.head) - 1 if pending.head else None

    def _list_nodes(self, first: Node, last: Node) -> list[Node]:
        """Return the words and empty nodes from `first` to `last` inclusive, in file order."""
        word_nodes = [Node(first.sentence, index) for index in range(first.word + bool(first.empty), last.word + 1)]
        empty_nodes = [node for node in self._empty_nodes.get(first.sentence, ()) if first <= node <= last]
        return sorted(word_nodes + empty_nodes) if empty_nodes else word_nodes
