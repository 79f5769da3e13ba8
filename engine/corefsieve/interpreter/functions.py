"""Operators that depend only on their operands' values, and not on the frame."""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from corefsieve.dsl.facts import VectorTable
from corefsieve.interpreter.ragged_arrays import RaggedArray, Values
from corefsieve.interpreter.set_slices import SetSlices
from corefsieve.interpreter.words import WordTable
from corefsieve.utils.arrays import NONE, Array, is_present
from corefsieve.utils.jit import compile_cached

MAX_JOINED_CHARACTERS = 5000
"""The length at which the result of `join` is truncated, so that nested joins do not multiply it."""

_CHUNK_ROWS = 2048
_BINARY_UFUNCS: dict[str, np.ufunc] = {
    "==": np.equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
}


def has_value(values: Values) -> Array:
    """Return a bool mask of the rows that are not none, false, 0, NaN or the empty set."""
    return values.counts.astype(bool) if isinstance(values, RaggedArray) else is_present(values)


def map_elements(values: Values, function: Callable[[Array], Array]) -> Values:
    """Apply a vectorized `function` to scalars or to set members. Members that map to NONE are dropped."""
    return values.replace_members(function(values.members)) if isinstance(values, RaggedArray) else function(values)


def compute_union(*operands: Values) -> RaggedArray:
    """Concatenate the members of `operands` row by row, keeping duplicates."""
    sets = [RaggedArray.from_values(operand) for operand in operands]
    if len(sets := [ragged for ragged in sets if len(ragged.rows)] or sets[:1]) == 1:
        return sets[0]
    rows, members = (
        np.concatenate([ragged.rows for ragged in sets]),
        np.concatenate([ragged.members for ragged in sets]),
    )
    return RaggedArray.from_unsorted(rows, members, sets[0].size)


def apply_binary_operator(operator: str, left: Array, right: Array) -> Array:
    """Apply a comparison or arithmetic `operator`, such as "<=" or "+", elementwise."""
    result: Array = _BINARY_UFUNCS[operator](left, right)
    return result


def compare_values(comparator: str, left: Array, right: Array) -> Array:
    """Compare `left` and `right` elementwise. Any comparison with NONE is false."""
    result = apply_binary_operator(comparator, left, right)
    if left.dtype.kind == "i":
        result &= is_present(left if comparator == "==" else np.minimum(left, right))
    return result


def has_overlap(left: Values, right: Values) -> Array:
    """Return a bool mask of the rows in which `left` and `right` share a value."""
    if not isinstance(left, RaggedArray):
        return has_overlap(right, left) if isinstance(right, RaggedArray) else compare_values("==", left, right)
    return left.mark_rows_containing(
        left.mark_members_in(right) if isinstance(right, RaggedArray) else left.members == right[left.rows]
    )


def is_subset(left: Values, right: Values) -> Array:
    """Return a bool mask of the rows in which every value of `left` is in `right`."""
    sets = RaggedArray.from_values(left)
    return ~sets.mark_rows_containing(~sets.mark_members_in(RaggedArray.from_values(right)))


def is_compatible(left: Values, right: Values) -> Array:
    """Return a bool mask of the rows in which `left` and `right` overlap, or either is empty."""
    result: Array = has_overlap(left, right) | ~has_value(left) | ~has_value(right)
    return result


PURE_FUNCTIONS: dict[str, Callable[..., Values]] = {
    "exists": has_value,
    "union": compute_union,
    "overlaps": has_overlap,
    "subset": is_subset,
    "agrees": is_compatible,
    "intersection": lambda left, right: left.filter_members(left.mark_members_in(right)),
    "count": lambda sets: sets.counts.astype(float),
    "first": lambda words: words.find_extremes(highest=False),
    "last": lambda words: words.find_extremes(highest=True),
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
}


def _is_dominator(table: WordTable, ancestors: Array, descendants: Array) -> Array:
    return compare_values("==", table.forest.find_common_ancestor(ancestors, descendants), ancestors)


@lru_cache(maxsize=4096)
def _parse_features(feats: str) -> dict[str, str]:
    return {name: value for name, _, value in (feature.partition("=") for feature in feats.split("|"))}


def _has_feature(table: WordTable, feature: tuple[str, str], feats: Array) -> Array:
    name, value = feature
    return table.vocabulary.apply_function(
        feats, lambda text: name in text and value in _parse_features(text).get(name, "").split(","), bool
    )


def _concatenate_texts(table: WordTable, left: Array, right: Array) -> Array:
    pairs = zip(table.vocabulary.decode(left), table.vocabulary.decode(right), strict=True)
    return table.vocabulary.encode([prefix and suffix and prefix + suffix for prefix, suffix in pairs])


def _format_numbers(table: WordTable, numbers: Array) -> Array:
    distinct, rows = np.unique(numbers, return_inverse=True)
    texts: Array = table.vocabulary.encode(f"{number:.15g}" for number in distinct.tolist())[rows]
    return texts


def join_texts(table: WordTable, texts: RaggedArray, separator: str) -> Array:
    """Return the text id of each row's `texts` joined with `separator`, or NONE for an empty row."""
    joined, multiple_rows = texts.find_extremes(highest=False), (texts.counts > 1).nonzero()[0]
    if len(multiple_rows):
        multiple_texts = texts[multiple_rows]
        strings, spans = table.vocabulary.decode(multiple_texts.members), pairwise(multiple_texts.bounds.tolist())
        joined[multiple_rows] = table.vocabulary.encode(
            separator.join(strings[start:end])[:MAX_JOINED_CHARACTERS] for start, end in spans
        )
    return joined


def split_texts(table: WordTable, texts: Array) -> SetSlices:
    """Return the ids of the whitespace-separated parts of each of `texts`."""
    distinct, rows = np.unique(texts, return_inverse=True)
    parts = [table.vocabulary.encode(text.split()) for text in table.vocabulary.decode(distinct)]
    bounds = np.array([0, *accumulate(map(len, parts))])
    return SetSlices(np.concatenate([np.zeros(0, np.int64), *parts]), bounds[rows], bounds[rows + 1])


@compile_cached
def count_occurrences(is_cumulative: bool, documents: Array, texts: Array) -> Array:
    """Count the rows of the same document that have each row's text. NONE has the count 0.

    Args:
        is_cumulative: Whether to count only up to and including the row, instead of in the whole document.
        documents: Document indices: int64, shape (row_count + 1,), ending in the sentinel row.
        texts: Text ids, with the same shape.

    Returns:
        The counts: float64, with the same shape.
    """
    max_text_id = 0
    for text in texts:
        max_text_id = max(max_text_id, text)
    counts, result, start = np.zeros(max_text_id + 2), np.zeros(len(texts)), 0
    for end in range(1, len(texts)):
        counts[texts[end - 1]] += texts[end - 1] != NONE
        result[end - 1] = counts[texts[end - 1]]
        if documents[end] != documents[start]:
            for row in range(start, start if is_cumulative else end):
                result[row] = counts[texts[row]]
            for row in range(start, end):
                counts[texts[row]] = 0
            start = end
    return result


def compute_similarity(table: WordTable, vectors: VectorTable, left: Array, right: Array) -> Array:
    """Return the cosine of each pair of texts, or NaN if either has no vector: float64, shape (len(left),).

    It is rounded to 4 decimals, so that it does not depend on the rest of the batch.
    """
    is_used = np.zeros(len(table.vocabulary.strings), bool)
    is_used[left] = is_used[right] = True
    unit_vectors, rows = (
        vectors.get_unit_vectors(table.vocabulary.decode(np.flatnonzero(is_used[:-1])) + [""] * int(is_used[-1])),
        is_used.cumsum() - 1,
    )
    cosines = np.empty(len(left))
    for start in range(0, len(left), _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        cosines[chunk] = np.einsum("ij,ij->i", unit_vectors[rows[left[chunk]]], unit_vectors[rows[right[chunk]]])
    return cosines.round(4)


TABLE_FUNCTIONS: dict[str, Callable[..., Values]] = {
    "dominates": _is_dominator,
    "concat": _concatenate_texts,
    "text": _format_numbers,
    "length": lambda table, texts: table.vocabulary.apply_function(texts, len, float),
    "lower": lambda table, texts: map_elements(
        texts, lambda members: table.vocabulary.rewrite_texts(members, str.lower)
    ),
}

PARAMETERIZED_TABLE_FUNCTIONS: dict[str, Callable[[WordTable, Any, Array], Array]] = {
    "feature": lambda table, name, feats: table.vocabulary.rewrite_texts(
        feats, lambda text: _parse_features(text).get(name, "")
    ),
    "has_feature": _has_feature,
    "matches": lambda table, regex, texts: table.vocabulary.apply_function(texts, regex.search_predicate, bool),
}
