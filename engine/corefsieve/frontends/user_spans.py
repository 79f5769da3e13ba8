"""Align user-supplied character spans with the words of a document."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from corefsieve.document import CharSpan, Document, Span
from corefsieve.errors import InputError
from corefsieve.frontends.limits import MAX_MENTION_WORDS


def merge_named_entities(document: Document) -> Document:
    """Return `document` with the user's named entities added. They replace the named entities that they overlap."""
    user_entities = [find_word_span(document, char_span) for char_span in document.given.named_entities]
    if not user_entities:
        return document
    covered_words = {word for span in user_entities for word in range(span.start, span.end)}
    retained = [span for span in document.named_entities or () if covered_words.isdisjoint(range(span.start, span.end))]
    return replace(document, named_entities=sorted([*user_entities, *retained]))


def find_word_span(document: Document, char_span: CharSpan) -> Span:
    """Return the range of words that overlap `char_span`, with its label.

    Raises:
        InputError: `char_span` overlaps no word, or more than `MAX_MENTION_WORDS`.
    """
    start, end = bisect_right(document.words.end, char_span.start), bisect_left(document.words.start, char_span.end)
    if start >= end:
        raise create_span_error(document, char_span, "holds no word that is parsed; is it a speaker's label?")
    if end - start > MAX_MENTION_WORDS:
        raise create_span_error(document, char_span, f"has more than {MAX_MENTION_WORDS} words")
    return Span(start, end, char_span.label)


def create_span_error(document: Document, char_span: CharSpan, reason: str) -> InputError:
    """Return an error whose message identifies `char_span` and `document`, and ends with `reason`."""
    message = f"the span {char_span.start}:{char_span.end} of document {document.label} {reason}"
    return InputError(message, document.location)
