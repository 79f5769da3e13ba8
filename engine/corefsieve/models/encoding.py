"""Encode each feature value as one byte, so that an example is a short uint8 row for the trees to traverse."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from corefsieve.dsl.expressions import Kind
from corefsieve.interpreter.vocabulary import Vocabulary
from corefsieve.utils.arrays import Array
from corefsieve.utils.jit import compile_cached
from corefsieve.utils.packing import pack_pair, unpack_high

MAX_CODE = 254
_MAX_CUTS = 62
_MIN_DOCUMENTS = 3
# The weight, in rows, of the overall positive rate in each text's smoothed positive rate.
_SMOOTHING = 20


@dataclass(frozen=True)
class Encoding:
    """The mapping from one feature's values to codes. Without `cuts` and `texts`, the code equals the value."""

    cuts: Sequence[float] | None = None
    """For numbers: the ascending bin boundaries. The bins are numbered from 1, and NaN has code 0."""
    texts: Sequence[str | None] | None = None
    """For text: the text of each code, by ascending positive rate. None represents every unlisted text."""


class Encoder:
    """Encodes several features, with one array operation for all features of the same kind."""

    def __init__(self, encodings: Sequence[Encoding]) -> None:
        texts = {column: encoding.texts for column, encoding in enumerate(encodings) if encoding.texts is not None}
        cuts = {
            column: encoding.cuts
            for column, encoding in enumerate(encodings)
            if encoding.cuts is not None and column not in texts
        }
        self._text_columns, self._numeric_columns = list(texts), list(cuts)
        self._boolean_columns = [
            column for column in range(len(encodings)) if column not in texts and column not in cuts
        ]
        self._cuts = np.array([cut for feature_cuts in cuts.values() for cut in feature_cuts], float)
        self._cut_bounds = np.array([0, *accumulate(map(len, cuts.values()))])
        all_texts = dict.fromkeys([None, "", *chain.from_iterable(texts.values())])
        self._text_indices = {text: index for index, text in enumerate(all_texts)}
        self._codes = np.empty((len(texts), len(all_texts)), np.uint8)
        self._row_offsets = np.arange(len(texts))[:, None] * len(all_texts)
        for codes, feature_texts in zip(self._codes, texts.values(), strict=True):
            codes[:] = feature_texts.index(None)
            codes[[self._text_indices[text] for text in feature_texts]] = np.arange(len(feature_texts))

    def encode_columns(self, columns: Sequence[Array], size: int, vocabulary: Vocabulary) -> Array:
        """Return the codes of `columns`, which hold `size` values per feature: uint8, (len(columns), size)."""
        codes = np.empty((len(columns), size), np.uint8)
        if self._boolean_columns:
            codes[self._boolean_columns] = np.array([columns[column] for column in self._boolean_columns])
        if self._numeric_columns:
            numbers = np.array([columns[column] for column in self._numeric_columns], float)
            codes[self._numeric_columns] = _quantize_numbers(self._cuts, self._cut_bounds, numbers)
        if self._text_columns:
            texts = np.concatenate([columns[column] for column in self._text_columns])
            text_indices = vocabulary.look_up_ids(texts, self._text_indices, 0)
            codes[self._text_columns] = self._codes.ravel()[
                text_indices.reshape(len(self._text_columns), size) + self._row_offsets
            ]
        return codes


@compile_cached
def _quantize_numbers(cuts: Array, bounds: Array, numbers: Array) -> Array:
    """Return the bin of each of `numbers`, (feature_count, row_count). `bounds` delimits each feature's `cuts`.

    With so few cuts, a branch-free count is faster than a binary search.
    """
    codes = np.empty(numbers.shape, np.uint8)
    for feature in range(len(numbers)):
        feature_cuts = cuts[bounds[feature] : bounds[feature + 1]]
        for row in range(numbers.shape[1]):
            value, code = numbers[feature, row], 1
            for index in range(len(feature_cuts)):
                code += feature_cuts[index] < value
            codes[feature, row] = 0 if np.isnan(value) else code
    return codes


def fit_encoding(kind: Kind, values: Array, is_positive: Array, documents: Array) -> Encoding:
    """Fit a feature's encoding to a sample of rows.

    Args:
        kind: The feature's type.
        values: The feature's value in each row. Texts are strings, not vocabulary IDs.
        is_positive: Whether each row is a positive example.
        documents: The document index of each row.
    """
    if kind is Kind.NUMBER:
        finite_values = values[np.isfinite(values)]
        levels = np.unique(finite_values)
        if len(levels) > _MAX_CUTS:
            levels = np.unique(np.quantile(finite_values, np.linspace(0, 1, _MAX_CUTS + 1), method="nearest"))
        return Encoding(cuts=((levels[1:] + levels[:-1]) / 2).tolist())
    if kind is not Kind.TEXT:
        return Encoding()
    vocabulary = Vocabulary()
    rows = vocabulary.encode(values.tolist()) + 1
    texts: list[str | None] = ["", *vocabulary.strings[:-1], None]
    # Select texts by document frequency, so that a single document's topic cannot become a feature.
    document_counts = np.bincount(
        unpack_high(np.unique(pack_pair(rows, documents.astype(np.int64)))), minlength=len(texts)
    )
    most_frequent = (-document_counts).argsort(kind="stable")[:MAX_CODE]
    kept_ids = np.append(
        most_frequent[document_counts[most_frequent] >= min(_MIN_DOCUMENTS, len(np.unique(documents)))], len(texts) - 1
    )
    rows = np.where(np.isin(rows, kept_ids), rows, kept_ids[-1])
    positive_counts, row_counts = np.bincount(rows, is_positive, len(texts)), np.bincount(rows, minlength=len(texts))
    rates = (positive_counts + _SMOOTHING * is_positive.sum() / max(len(is_positive), 1)) / (row_counts + _SMOOTHING)
    return Encoding(texts=[texts[text_id] for text_id in kept_ids[rates[kept_ids].argsort(kind="stable")].tolist()])
