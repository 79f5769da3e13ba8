"""Size limits on documents, sentences and mentions."""

import re

from corefsieve.document import Document
from corefsieve.errors import InputError

MAX_DOCUMENT_WORDS = 2_100_000
"""At `_BYTES_PER_WORD`, a document of this size needs about 8 GB of memory."""
MAX_DOCUMENT_CHARACTERS = 20_000_000
"""Bounds text with few words, and the time to count words."""
MAX_SENTENCE_WORDS = 50_000
"""Applies to input with sentence boundaries. The parser holds a whole sentence in memory."""
MAX_MENTION_WORDS = 300
"""Without this limit, phrases nested along a run-on sentence would take quadratic time."""

_BYTES_PER_WORD = 3700
_CHARACTERS_PER_UNSPACED_WORD = 1.6
_TOKEN = re.compile(r"\w+|\S")


def require_within_limits(document: Document, is_unspaced: bool = False) -> None:
    """Raise `InputError` if `document` exceeds a limit. `is_unspaced` says that its language has no word spacing."""
    max_sentence_length = max((sentence.end - sentence.start for sentence in document.sentences), default=0)
    # A word has at least one character, so short raw text needs no estimate.
    is_estimated = not document.words and len(document.text) > MAX_DOCUMENT_WORDS
    word_count = _estimate_word_count(document.text, is_unspaced) if is_estimated else len(document.words)
    if word_count > MAX_DOCUMENT_WORDS:
        violation = (
            f"has {'about ' * is_estimated}{word_count:,} words, which would need about "
            f"{word_count * _BYTES_PER_WORD / 1e9:.1f} GB of memory, and the limit is {MAX_DOCUMENT_WORDS:,} words"
        )
    elif len(document.text) > MAX_DOCUMENT_CHARACTERS:
        violation = f"has {len(document.text):,} characters, and the limit is {MAX_DOCUMENT_CHARACTERS:,}"
    elif max_sentence_length > MAX_SENTENCE_WORDS:
        violation = f"has a sentence of {max_sentence_length:,} words, and the limit is {MAX_SENTENCE_WORDS:,}"
    else:
        return
    raise InputError(f"document {document.label} {violation}; split it", document.location)


def _estimate_word_count(text: str, is_unspaced: bool) -> int:
    """Extrapolate the number of words and punctuation marks from 100 evenly spaced windows of 1,000 characters."""
    sample = "".join(text[start : start + 1000] for start in range(0, len(text), len(text) // 100 + 1))
    tokens = _TOKEN.findall(sample)
    sample_count = sum(map(len, tokens)) / _CHARACTERS_PER_UNSPACED_WORD if is_unspaced else len(tokens)
    return round(sample_count * len(text) / len(sample))
