"""String interning, so that string operations run once for each distinct string."""

from collections.abc import Callable, Iterable, Mapping
from itertools import repeat
from typing import Any

import numpy as np

from corefsieve.utils.arrays import NONE, Array
from corefsieve.utils.unicode import compose_unicode


class Vocabulary(dict[str, int]):
    """Maps the strings of one batch to text ids. Indexing interns a missing string, and the empty string is NONE.

    Strings that differ only in Unicode composition share an id. `texts` parameters are int64 arrays of ids.
    """

    def __init__(self) -> None:
        super().__init__({"": NONE})
        self.strings = [""]
        """The strings by id. The empty string stays last, so that NONE indexes it."""

    def __missing__(self, string: str) -> int:
        if not string.isascii() and (composed := compose_unicode(string)) != string:
            return self.setdefault(string, self[composed])
        strings = self.strings
        text_id = self[string] = len(strings) - 1
        strings[text_id] = string
        strings.append("")
        return text_id

    def encode(self, strings: Iterable[str]) -> Array:
        """Intern `strings` and return their ids as an int64 array."""
        return np.fromiter(map(self.__getitem__, strings), np.int64)

    def decode(self, texts: Array) -> list[str]:
        """Return the string of each id in `texts`."""
        strings = self.strings
        return [strings[text] for text in texts.tolist()]

    def is_in_set(self, texts: Array, strings: frozenset[str]) -> Array:
        """Return a bool mask of the `texts` that are in `strings`. NONE never is."""
        if len(strings) > len(texts) and "" not in strings:
            return np.fromiter(map(strings.__contains__, self.decode(texts)), bool)
        is_listed = np.zeros(len(self.strings), bool)
        for string in filter(self.__contains__, strings) if len(strings) < len(self) else strings.intersection(self):
            is_listed[self[string]] = True
        is_listed[NONE] = False
        mask: Array = is_listed[texts]
        return mask

    def apply_function(self, texts: Array, function: Callable[[str], Any], dtype: type) -> Array:
        """Return the result of `function` for each of `texts` as an array of `dtype`, with false or 0 for NONE."""
        return self._map_distinct(texts, lambda strings: map(function, strings), dtype, 0)

    def rewrite_texts(self, texts: Array, function: Callable[[str], str]) -> Array:
        """Return the id of the result of `function` for each of `texts`. NONE stays NONE."""
        return self._map_distinct(texts, lambda strings: map(self.__getitem__, map(function, strings)), np.int64, NONE)

    def look_up_ids(self, texts: Array, ids: Mapping[Any, int], default: int) -> Array:
        """Return `ids.get(string, default)` for the string of each of `texts`, as an int64 array."""
        none_value = ids.get("", default)
        return self._map_distinct(texts, lambda strings: map(ids.get, strings, repeat(default)), np.int64, none_value)

    def _map_distinct(
        self, texts: Array, map_strings: Callable[[list[str]], Iterable[Any]], dtype: type, none_value: int
    ) -> Array:
        """Call `map_strings` once on the distinct strings of `texts`, and gather its result for each text."""
        table: Array = np.empty(len(self.strings), dtype)
        is_used = np.zeros(len(table), bool)
        is_used[texts] = True
        distinct = is_used[:-1].nonzero()[0]
        table[distinct], table[NONE] = np.fromiter(map_strings(self.decode(distinct)), dtype), none_value
        results: Array = table[texts]
        return results
