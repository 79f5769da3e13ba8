"""Compose accented letters before parsing, and map word offsets back to the original text afterwards."""

from bisect import bisect_right
from dataclasses import replace

from corefsieve.document import Document
from corefsieve.utils.unicode import ACCENTED_LETTER, compose_unicode


def compose_document_text(document: Document) -> Document:
    """Return `document` with the accented letters of its raw text composed. A tokenized document is unchanged."""
    return document if document.words else replace(document, text=compose_unicode(document.text))


def restore_original_text(parsed: Document, original_text: str) -> Document:
    """Undo `compose_document_text`: map the forms and offsets of the words in `parsed` to `original_text`."""
    if parsed.text == original_text:
        return parsed
    # Offsets from composed_ends[i] up to composed_ends[i + 1] are larger by shifts[i] in the original text.
    composed_ends, shifts = [0], [0]
    for letter in ACCENTED_LETTER.finditer(original_text):
        shifts.append(shifts[-1] + len(letter[0]) - len(compose_unicode(letter[0])))
        composed_ends.append(letter.end() - shifts[-1])
    starts, ends = (
        [offset + shifts[bisect_right(composed_ends, offset) - 1] for offset in column]
        for column in (parsed.words.start, parsed.words.end)
    )
    forms = [original_text[start:end] for start, end in zip(starts, ends, strict=True)]
    return replace(parsed, text=original_text, words=replace(parsed.words, form=forms, start=starts, end=ends))
