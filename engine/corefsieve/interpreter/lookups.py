"""The learned tables of a pack, as the evaluator and the kernel read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from corefsieve.interpreter.ragged_arrays import RaggedArray
from corefsieve.utils.arrays import NONE, Array, expand_ranges
from corefsieve.utils.packing import pack_pair, unpack_high, unpack_low

SENTINEL_CODE = np.iinfo(np.int64).max


def encode_pairs(left: Array, right: Array) -> Array:
    """Return one int64 code for each unordered pair of key ids. Encode a single key by pairing it with itself."""
    codes: Array = pack_pair(np.minimum(left, right), np.maximum(left, right))
    return codes


@dataclass(frozen=True, eq=False)
class LookupTables:
    """All learned tables of a pack, as one sorted array of pair codes and their values."""

    keys: Mapping[str, Mapping[str, int]]
    """For each table, the id of each key. Ids are unique across tables."""
    codes: Array
    """int64, shape (code_count,). Ascending and ending in `SENTINEL_CODE`, so a binary search stays in bounds."""
    values: Array
    """Probabilities or label indices, NaN where undefined: float, shape (view_count, code_count).

    A view is the version of the tables for one genre or, in tuning, with some documents held out.
    """
    _pair_cache: dict[float, Array] = field(default_factory=dict)
    """For each minimum probability, the sorted codes of the pairs that reach it, in both orders."""

    @staticmethod
    @cache
    def get_empty() -> LookupTables:
        """Return the shared instance with no keys and one view."""
        return LookupTables({}, np.array([SENTINEL_CODE]), np.full((1, 1), np.nan))

    def find_values(self, views: Array, left: Array, right: Array) -> Array:
        """Return the value of the key pair (`left[i]`, `right[i]`) in the view `views[i]`, or NaN if it is absent."""
        codes = encode_pairs(left, right)
        rows = self.codes.searchsorted(codes)
        return np.where(self.codes[rows] == codes, self.values[views, rows], np.nan)

    def find_paired_keys(self, keys: Array, min_probability: float) -> RaggedArray:
        """Return, for each of `keys`, the keys that it pairs with at `min_probability` or more in any view."""
        if min_probability not in self._pair_cache:
            likely_codes = self.codes[np.fmax.reduce(self.values) >= min_probability]
            self._pair_cache[min_probability] = np.unique(
                np.concatenate([likely_codes, pack_pair(unpack_low(likely_codes), unpack_high(likely_codes))])
            )
        ordered_codes = self._pair_cache[min_probability]
        starts = ordered_codes.searchsorted(pack_pair(keys, 0))
        rows, positions = expand_ranges(
            starts, np.where(keys == NONE, 0, ordered_codes.searchsorted(pack_pair(keys + 1, 0)) - starts)
        )
        return RaggedArray(rows, unpack_low(ordered_codes[positions]), len(keys))
