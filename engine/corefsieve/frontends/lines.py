"""Split text that is written without spaces into paragraphs, and detect hard-wrapped lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corefsieve.document import VISIBLE_CHAR_CLASS
from corefsieve.frontends.passages import LINE_END
from corefsieve.packs.frontend_model import SegmenterRules

# A page or paragraph separator counts as two line breaks, with an empty line between them.
_LINE_BREAK = re.compile(rf"{LINE_END}|(?=[\f\u2029])|[\f\u2029]")
_LINE_CONTENT = re.compile(rf"{VISIBLE_CHAR_CLASS}(?:.*{VISIBLE_CHAR_CLASS})?")
_MIN_WRAPPED_LINE_RATIO = 0.8
"""The minimum length of a line that may be wrapped, as a fraction of the longest line's length."""

type LineSpan = tuple[int, int]


def split_paragraphs(text: str, rules: SegmenterRules) -> Iterator[list[LineSpan]]:
    """Yield the character ranges of each paragraph's lines, without leading and trailing whitespace.

    The text counts as wrapped if fewer than half of its full-width lines end a sentence. Otherwise every line is a
    paragraph.
    """
    boundaries = [0, *(match.end() for match in _LINE_BREAK.finditer(text)), len(text)]
    lines = [(start, _LINE_CONTENT.search(text, start, end)) for start, end in pairwise(boundaries)]
    max_width = max((len(content[0]) for _, content in lines if content), default=0)
    full_lines_by_start = {
        start: content[0]
        for (start, content), (next_start, next_content) in pairwise(lines)
        if content and next_content and len(content[0]) >= _MIN_WRAPPED_LINE_RATIO * max_width
        if not rules.paragraph_start.match(text, next_start, next_content.end())
    }
    sentence_final_count = sum(
        any(match.end() == len(line) for match in rules.sentence_end.finditer(line))
        for line in full_lines_by_start.values()
    )
    is_wrapped = 2 * sentence_final_count < len(full_lines_by_start)
    paragraph: list[LineSpan] = []
    for start, content in lines:
        if content:
            paragraph.append(content.span())
            if not (is_wrapped and start in full_lines_by_start):
                yield paragraph
                paragraph = []
