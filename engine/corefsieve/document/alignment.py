"""Find given tokens or sentences in the text that they were taken from."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from corefsieve.document.model import Words
from corefsieve.errors import InputError

_QUOTATION_MARKS = "\"'`\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
_DASH_PATTERN = "(?:-+|[\u2010-\u2015])"
_QUOTATION_PATTERN = f"(?:``|''|[{_QUOTATION_MARKS}])"
_ESCAPE_PATTERNS = {
    **{
        f"-{name}-": f"(?:-{name}-|{pattern})"
        for name, pattern in {
            "LRB": r"[([]",
            "RRB": r"[])]",
            "LSB": r"\[",
            "RSB": r"\]",
            "LCB": r"\{",
            "RCB": r"\}",
        }.items()
    },
    **dict.fromkeys(["``", "''", *_QUOTATION_MARKS], _QUOTATION_PATTERN),
    "--": _DASH_PATTERN,
    "...": r"(?:\.\s?\.\s?\.|\u2026)",
    r"\/": r"\\?/",
    r"\*": r"\\?\*",
    "&amp;": "&(?:amp;)?",
}
"""For each string that Penn Treebank tokenizers substitute, a pattern for its original."""
_UNIT_PATTERN = re.compile("|".join([*map(re.escape, _ESCAPE_PATTERNS), r"\s+", r".[\u0300-\u036f]*"]), re.IGNORECASE)
_MAX_QUOTED_CHARACTERS = 60


def align_segments(segments: Sequence[str], text: str, kind: str) -> Words:
    """Return `segments` with their offsets in `text`, which may have other text between them.

    If they do not all occur literally, they may differ from `text` in case, whitespace, Unicode normalization and the
    escapes of the Penn Treebank.

    Raises:
        InputError: A segment is not in `text`. The message calls it a `kind`.
    """
    starts, ends = [], [0]
    for segment in segments:
        if (start := text.find(segment, ends[-1])) < 0:
            return _align_approximately(segments, text, kind)
        starts.append(start)
        ends.append(start + len(segment))
    return Words(form=segments, start=starts, end=ends[1:])


def _align_approximately(segments: Sequence[str], text: str, kind: str) -> Words:
    starts: list[int] = []
    ends = [0]
    for index, segment in enumerate(segments):
        if not (match := _compile_segment_pattern(segment).search(text, ends[-1])):
            # An earlier segment that is missing at its position may have matched further on, beyond this one.
            while index and not text[ends[index - 1] : starts[index - 1]].strip():
                index -= 1
            is_overshot = index and _compile_segment_pattern(segment).search(text, ends[index - 1])
            index = index - 1 if is_overshot else len(starts)
            raise InputError(
                f"{kind} {index} of 'sentences', {segments[index][:_MAX_QUOTED_CHARACTERS]!r}, does not match 'text' "
                f"at offset {ends[index]}; correct it, or remove 'text'"
            )
        starts.append(match.start())
        ends.append(match.end())
    return Words(form=segments, start=starts, end=ends[1:])


@lru_cache(maxsize=10_000)
def _compile_segment_pattern(segment: str) -> re.Pattern[str]:
    units = _UNIT_PATTERN.findall(segment.strip())
    return re.compile("".join(map(_build_unit_pattern, units)), re.IGNORECASE)


def _build_unit_pattern(unit: str) -> str:
    if unit.isspace():
        return r"\s*"
    variants = dict.fromkeys([unicodedata.normalize("NFD", unit), unicodedata.normalize("NFC", unit), unit])
    escape_pattern = _ESCAPE_PATTERNS.get(unit) or _ESCAPE_PATTERNS.get(unit.upper())
    return escape_pattern or f"(?:{'|'.join(map(re.escape, variants))})"
