"""Pair quotation marks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corefsieve.dsl.expressions import Definition
from corefsieve.interpreter.words import WordTable
from corefsieve.utils.arrays import NONE, Array, create_filled_array


@dataclass(frozen=True)
class QuotationRules:
    """A pack's rules for pairing quotation marks. `max_length` is in words."""

    closing_marks: Mapping[str, frozenset[str]]
    """The marks that can close each opening mark."""
    open_condition: Definition
    close_condition: Definition
    max_length: int


def pair_quotation_marks(
    words: WordTable, rules: QuotationRules, may_open: Array, may_close: Array
) -> dict[str, Array]:
    """Find the marks of the outermost quotation around each word. An unclosed quotation ends with its paragraph.

    Args:
        words: The words of the batch.
        rules: The pack's marks and maximum quotation length.
        may_open: The column of `rules.open_condition`: bool, shape (words.size + 1,).
        may_close: The column of `rules.close_condition`, with the same shape.

    Returns:
        The columns "opening_quote" and "closing_quote": word indices or NONE, int64, shape (words.size + 1,).
    """
    forms = words.get_column("form")
    marks = words.vocabulary.is_in_set(
        forms, frozenset(rules.closing_marks).union(*rules.closing_marks.values())
    ).nonzero()[0]
    opening, closing = create_filled_array(words.size + 1, NONE), create_filled_array(words.size + 1, NONE)
    columns = {"opening_quote": opening, "closing_quote": closing}
    if not len(marks):
        return columns
    is_paragraph_end = (np.diff(words.get_column("paragraph")[:-1]) != 0) | (np.diff(words.document[:-1]) != 0)
    paragraph_ends = np.append(is_paragraph_end.nonzero()[0], words.size - 1)
    limits = np.minimum(paragraph_ends[paragraph_ends.searchsorted(marks)], marks + rules.max_length)
    start, start_form, end = NONE, "", NONE
    for word, form, limit in zip(marks.tolist(), words.vocabulary.decode(forms[marks]), limits.tolist(), strict=True):
        is_inside = word <= end
        if is_inside and may_close[word] and form in rules.closing_marks[start_form]:
            closing[start : word + 1] = word
            opening[word + 1 : end + 1] = NONE
            end = NONE
        elif may_open[word] and form in rules.closing_marks and (not is_inside or form == start_form):
            start, start_form, end = word, form, limit
            opening[start : end + 1] = start
    return columns
