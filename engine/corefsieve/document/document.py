"""The public document class: the fields of `DocumentBase` with their conversions."""

from collections.abc import Mapping
from typing import Any, Self

from corefsieve.document.model import DocumentBase
from corefsieve.document.resolved_text import ResolvedText, build_resolved_text
from corefsieve.document.serialization import from_dict, to_dict


class Document(DocumentBase):
    """A text with its annotation layers.

    Spans are half-open. Character offsets count code points of `text`, and token offsets count words from the start
    of the document. Documents can be pickled, and are equal if all their fields are.

    Attributes:
        text: The full text. For tokenized input without a text, it is built from the words.
        id: The identifier from the input, or by default the stem of the input file.
        part: The CoNLL-2012 part number, or None for other formats.
        genre: The genre from the input, or None.
        words: The word columns. Raw text has no words until a resolver has parsed it.
        sentences: The sentences, which cover `words` in order.
        named_entities: Labelled token spans, or None if the document lacks this layer.
        constituents: Labelled token spans, children before parents, or None if the document lacks this layer.
        entities: The file's annotation after `read`, or the result after resolving.
        source: The input file's format, location and lines, or None if the document was not read from a file.
        given: The mentions, named entities, names and speaker turns that the user supplied.
        fields: The other fields of an input dict or JSON line, which are copied to JSON output.
        speaker_spans: The character ranges, in order, whose speaker is their label instead of their sentence's speaker.
        markup: The character ranges, in order, that entity names replace with their label, which is usually empty.

    Examples:
        >>> document = Document.from_dict({"sentences": [["Mara", "left"]], "clusters": [[[0, 0]]]})
        >>> document.text, document.entities[0].name
        ('Mara left', 'Mara')
        >>> Document.from_dict(document.to_dict()) == document
        True
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        # Compare serialized values, because a column may be a list in one document and a tuple in the other.
        return isinstance(other, Document) and self.text == other.text and self.to_dict() == other.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Return every field of the document as JSON-compatible values. `from_dict` restores it losslessly."""
        return to_dict(self)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        """Create a document from a dict.

        Args:
            record: A result of `to_dict`, or a dict with the layout of a line of `jsonl` input.

        Raises:
            InputError: `record` has neither layout.
        """
        return from_dict(cls, record)

    def resolved_text(self) -> ResolvedText:
        """Return the text with pronouns replaced by their entities' names, as a str that maps offsets to `text`.

        The pack chooses which mentions to replace during resolution, so an unresolved document yields `text`
        unchanged. Each call reads the current `Entity.name` values.
        """
        return build_resolved_text(self)
