"""Split raw text into passages of bounded length for the parser, and normalize their whitespace."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from corefsieve.document import VISIBLE_CHAR_CLASS
from corefsieve.utils.arrays import Array, expand_ranges

MAX_PASSAGE_RUNS = 2000
"""The maximum number of non-whitespace runs in a passage. The parser's memory grows with the length of its input."""
MAX_PASSAGE_CHARACTERS = 50_000
"""Bounds a passage of long runs, which may hold many tokens. spaCy refuses input above a million characters."""

LINE_END = r"(?:\r\n|\r(?!\n)|[\n\x85\u2028])"
_PARAGRAPH_BREAK = re.compile(rf"{LINE_END}[^\S\r\n]*{LINE_END}|[\f\u2029]")
_NON_SPACE_RUN = re.compile(VISIBLE_CHAR_CLASS + "{1,2000}")


@dataclass(frozen=True)
class Passage:
    """A paragraph, or part of a long paragraph, that the parser processes as one input."""

    text: str
    """Whitespace is collapsed to single spaces, so that wrapping and indentation do not affect the parse."""
    offsets: Array
    """Integers, shape (len(text) + 1,): the document offset of each character of `text`, and of its end."""
    paragraph_index: int


def split_passages(text: str, terminators: str) -> Iterator[Passage]:
    """Yield the passages of `text` in order. `terminators` holds the characters that can end a sentence."""
    boundaries = [0, *(match.end() for match in _PARAGRAPH_BREAK.finditer(text)), len(text)]
    paragraphs = (list(_NON_SPACE_RUN.finditer(text, start, end)) for start, end in pairwise(boundaries))
    for paragraph_index, runs in enumerate(filter(None, paragraphs)):
        start = 0
        while start < len(runs):
            end = _find_passage_end(runs, start, terminators)
            passage_runs = runs[start:end]
            _, offsets = expand_ranges(
                np.array([run.start() for run in passage_runs]), np.array([len(run[0]) + 1 for run in passage_runs])
            )
            yield Passage(" ".join(run[0] for run in passage_runs), offsets, paragraph_index)
            start = end


def _find_passage_end(runs: list[re.Match[str]], start: int, terminators: str) -> int:
    """Return the exclusive end index in `runs` of the passage that begins at `start`.

    A paragraph that exceeds either limit is split after the longest sentence-final word near that limit.
    """
    lengths = list(accumulate(len(run[0]) + 1 for run in runs[start : start + MAX_PASSAGE_RUNS]))
    end = start + bisect_right(lengths, MAX_PASSAGE_CHARACTERS)
    if end >= len(runs):
        return len(runs)
    # Prefer the longest word, because a short word before a period may be an abbreviation.
    candidates = [index for index in range(end - (end - start) // 4, end) if runs[index][0][-1] in terminators]
    return max(candidates, key=lambda index: len(runs[index][0]), default=end - 1) + 1
