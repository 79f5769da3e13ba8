"""Unicode composition, so that precomposed and decomposed accented letters compare equal."""

import re
import unicodedata

# The marks of other scripts keep their input order; their packs normalize them.
_COMBINING_MARK_CLASS = "[\u0300-\u036f\u1160-\u11ff\u3099\u309a]"
_COMBINING_MARK_PATTERN = re.compile(_COMBINING_MARK_CLASS)
ACCENTED_LETTER = re.compile(f".{_COMBINING_MARK_CLASS}{{1,30}}")


def compose_unicode(text: str) -> str:
    """Apply NFC to letters followed by combining diacritics, Hangul jamo or kana voicing marks."""
    if text.isascii() or not _COMBINING_MARK_PATTERN.search(text):
        return text
    return ACCENTED_LETTER.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
