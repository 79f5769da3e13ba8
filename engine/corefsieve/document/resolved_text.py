"""Replace pronouns with their entities' names, and map offsets in the result to the original text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from corefsieve.document.model import CharSpan, DocumentBase, NameSource, Substitution

# Names are expanded recursively, because they can contain pronouns: "its door" may become "Felix's car's door".
_MAX_NAME_DEPTH = 3
_MAX_NAME_LENGTH = 1000


class Replacement(NamedTuple):
    """The half-open character ranges of one replacement, in the resolved text and in the original."""

    start: int
    end: int
    original_start: int
    original_end: int


class ResolvedText(str):
    """A document's text with pronouns replaced by their entities' names, as `Document.resolved_text` returns it.

    String methods and slicing return a plain `str`, without the offset mapping.

    Attributes:
        replacements: The ranges of each replacement in this text and in the original, sorted and non-overlapping.

    Examples:
        >>> text = ResolvedText("Mara lost Mara's keys.", [Replacement(10, 16, 10, 13)])
        >>> text.original_span(17, 21)
        (14, 18)
    """

    replacements: tuple[Replacement, ...]

    def __new__(cls, text: str, replacements: Iterable[Replacement] = ()) -> Self:
        self = super().__new__(cls, text)
        self.replacements = tuple(replacements)
        return self

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of this text to the original text.

        Args:
            start: The offset of the span's first character in this text.
            end: The offset after its last character.

        Returns:
            The half-open (start, end) in `Document.text`. A span that includes part of a replacement is extended to
            all the text that was replaced. An empty span maps to an empty span.

        Raises:
            ValueError: The offsets do not satisfy `0 <= start <= end <= len(self)`.
        """
        if not 0 <= start <= end <= len(self):
            raise ValueError(f"expected 0 <= start <= end <= {len(self)}, got start={start}, end={end}")
        original_start = self._to_original_offset(start, is_end=False)
        original_end = self._to_original_offset(end, is_end=True) if end > start else original_start
        return original_start, original_end

    def _to_original_offset(self, offset: int, is_end: bool) -> int:
        preceding_count = bisect_left(self.replacements, offset, key=lambda replacement: replacement.start)
        if not preceding_count:
            return offset
        previous = self.replacements[preceding_count - 1]
        if offset < previous.end:
            return previous.original_end if is_end else previous.original_start
        return previous.original_end + offset - previous.end


def build_resolved_text(document: DocumentBase) -> ResolvedText:
    """Apply the substitutions of the document's mentions to its text."""
    edits = _NameExpander(document).iter_edits(0, len(document.text), entity_stack=())
    return _apply_edits(document.text, 0, len(document.text), edits)


def _apply_edits(text: str, start: int, end: int, edits: Iterable[CharSpan]) -> ResolvedText:
    """Replace each edit's range of `text[start:end]` with its label. Skip an edit that overlaps an earlier one."""
    fragments: list[str] = []
    replacements, input_offset, output_offset = [], start, 0
    for edit in edits:
        if edit.start >= input_offset and edit.end <= end:
            fragments += (text[input_offset : edit.start], edit.label)
            output_start = output_offset + edit.start - input_offset
            input_offset, output_offset = edit.end, output_start + len(edit.label)
            replacements.append(Replacement(output_start, output_offset, edit.start, edit.end))
    return ResolvedText("".join(fragments) + text[input_offset:end], replacements)


class _NameExpander:
    """Computes the replacement text of each substitution, including the substitutions nested in entity names."""

    def __init__(self, document: DocumentBase) -> None:
        self._document = document
        self._substitutions = sorted(
            (
                (mention.spelling, entity_number)
                for entity_number, mention in document.iter_numbered_mentions()
                if mention.spelling
            ),
            key=lambda pair: (pair[0].start, -pair[0].end),
        )
        self._substitution_starts = [substitution.start for substitution, _ in self._substitutions]
        self._name_cache: dict[tuple[int, ...], str] = {}
        self._circularity_cache: dict[int, bool] = {}

    def iter_edits(self, start: int, end: int, entity_stack: tuple[int, ...]) -> Iterator[CharSpan]:
        """Yield the edits for the substitutions that start in a character range.

        `entity_stack` holds the numbers of the entities whose names are being expanded, outermost first.
        """
        for substitution, entity_number in self._get_substitutions_in_range(start, end):
            if not self._is_circular(entity_number):
                text = substitution.prefix + self._expand_name((*entity_stack, entity_number)) + substitution.suffix
                # Inside a name, a capital may only mean that the name's source began a sentence.
                if not entity_stack and self._document.text[substitution.start].isupper():
                    text = _capitalize_name(text)
                yield CharSpan(substitution.start, substitution.end, text)
                if substitution.next_word:
                    yield substitution.next_word

    def _get_substitutions_in_range(self, start: int, end: int) -> list[tuple[Substitution, int]]:
        return self._substitutions[
            bisect_left(self._substitution_starts, start) : bisect_left(self._substitution_starts, end)
        ]

    def _get_name_source(self, entity_number: int) -> NameSource | None:
        """Return the entity's `name_source`, or None if its name differs from that text because the user set it."""
        entity = self._document.entities[entity_number - 1]
        source = entity.name_source
        return source if source and self._document.get_plain_text(source.start, source.end) == entity.name else None

    def _is_circular(self, entity_number: int) -> bool:
        """Return whether expanding the name reaches the same entity, as "her son" does if she is "his mother"."""
        if entity_number not in self._circularity_cache:
            frontier, is_circular = {entity_number}, False
            for _ in range(_MAX_NAME_DEPTH):
                sources = filter(None, map(self._get_name_source, frontier))
                frontier = {
                    nested_number
                    for source in sources
                    for _, nested_number in self._get_substitutions_in_range(source.start, source.end)
                }
                is_circular |= entity_number in frontier
            self._circularity_cache[entity_number] = is_circular
        return self._circularity_cache[entity_number]

    def _expand_name(self, entity_stack: tuple[int, ...]) -> str:
        """Return the name of the last entity in `entity_stack`, with its nested substitutions applied."""
        if entity_stack not in self._name_cache:
            entity_number = entity_stack[-1]
            name = self._document.entities[entity_number - 1].name
            if source := self._get_name_source(entity_number):
                nested_edits = []
                if len(entity_stack) < _MAX_NAME_DEPTH:
                    nested_edits = list(self.iter_edits(source.start, source.end, entity_stack))
                if sum(len(edit.label) for edit in nested_edits) > _MAX_NAME_LENGTH:
                    nested_edits = []
                markup = self._document.list_markup(source.start, source.end)
                edits = sorted(
                    [*nested_edits, *filter(None, [source.first_word]), *markup], key=lambda edit: edit.start
                )
                name = " ".join(_apply_edits(self._document.text, source.start, source.end, edits).split())
            self._name_cache[entity_stack] = name
        return self._name_cache[entity_stack]


def _capitalize_name(name: str) -> str:
    """Capitalize the first word, unless it already contains a capital, as "eBay" does."""
    return re.sub(r"^\w+", lambda match: match[0].capitalize() if match[0].islower() else match[0], name)
