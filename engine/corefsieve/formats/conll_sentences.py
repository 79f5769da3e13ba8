"""Find the sentences of a CoNLL-2012 document, which some corpora do not separate with blank lines."""

from collections.abc import Sequence
from itertools import pairwise

lazy import regex

from corefsieve.document import Span
from corefsieve.formats.brackets import is_small_integer

_MAX_SINGLE_SENTENCE_WORDS = 100
"""A longer document whose only blank line is at its end is taken to lack sentence boundaries."""


def find_sentence_starts(
    forms: Sequence[str], word_numbers: Sequence[str], block_ends: Sequence[int], constituents: Sequence[Span]
) -> tuple[list[int], bool]:
    """Return the index of each sentence's first word, and whether the file specifies them.

    Sentences start after blank lines and where the word numbers restart. Without either, they are the outermost
    constituents. Without those, they are provisional, and start after sentence-final punctuation.

    Args:
        forms: The words.
        word_numbers: The cell before each word, or ''.
        block_ends: The number of words before each blank line.
        constituents: The parse column's spans, children before parents.
    """
    word_count = len(forms)
    starts = {0, *block_ends} - {word_count}
    if restarts := _find_number_restarts(word_numbers, starts):
        starts |= restarts.intersection(_find_constituent_gaps(constituents, word_count))
    if len(starts) == 1 and constituents:
        starts = _find_root_starts(constituents, word_count)
    elif len(starts) == 1 and (word_count not in block_ends or word_count > _MAX_SINGLE_SENTENCE_WORDS):
        return _split_at_punctuation(forms), False
    return sorted(starts), True


def _find_number_restarts(numbers: Sequence[str], block_starts: set[int]) -> set[int]:
    """Return the indices outside `block_starts` where `numbers` restarts, if every other number is an increment."""
    restarts = {index for index, number in enumerate(numbers) if number == numbers[0]} - block_starts
    if not restarts or len(set(numbers)) == 1 or not all(map(is_small_integer, numbers)):
        return set()
    is_counter = all(later == numbers[0] or int(later) == int(earlier) + 1 for earlier, later in pairwise(numbers))
    return restarts if is_counter else set()


def _find_outermost_spans(constituents: Sequence[Span]) -> list[Span]:
    outermost: list[Span] = []
    for span in reversed(constituents):
        if not outermost or span.end <= outermost[-1].start:
            outermost.append(span)
    return outermost


def _find_constituent_gaps(constituents: Sequence[Span], word_count: int) -> set[int]:
    """Return the word indices before which no constituent is open."""
    inner_indices = (range(span.start + 1, span.end) for span in _find_outermost_spans(constituents))
    return set(range(word_count)).difference(*inner_indices)


def _find_root_starts(constituents: Sequence[Span], word_count: int) -> set[int]:
    """Return the starts of the outermost constituents if they cover all words, and otherwise only 0."""
    roots = _find_outermost_spans(constituents)
    return {root.start for root in roots} if sum(root.end - root.start for root in roots) == word_count else {0}


def _split_at_punctuation(forms: Sequence[str]) -> list[int]:
    terminator, closer = regex.compile(r"\p{Sentence_Terminal}+"), regex.compile(r"[\p{Pe}\p{Pf}]+|''|-R.B-")
    starts, has_ended, is_quote_open = [0], False, False
    for index, form in enumerate(forms):
        if terminator.fullmatch(form):
            has_ended = True
        elif has_ended and not (closer.fullmatch(form) or (form == '"' and is_quote_open)):
            starts.append(index)
            has_ended = False
        is_quote_open ^= form == '"'
    return starts
