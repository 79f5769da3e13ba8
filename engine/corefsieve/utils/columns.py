"""A list of strings that keeps its reader's dictionary encoding, so each distinct string is interned only once."""

from collections.abc import Callable
from typing import Any

from corefsieve.utils.arrays import Array


class DictionaryEncodedColumn(list[str]):
    """The list `dictionary[indices]`. Any mutation discards the encoding, and it pickles as a plain list."""

    __slots__ = ("dictionary_encoding",)

    def __init__(self, dictionary: Array, indices: Array) -> None:
        super().__init__(dictionary[indices].tolist())
        self.dictionary_encoding: tuple[Array, Array] | None = dictionary, indices
        """The distinct strings, which columns may share, and each item's index into them."""

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _wrap_mutator(mutator: Callable[..., Any]) -> Callable[..., Any]:
    def mutate(column: DictionaryEncodedColumn, *arguments: Any, **keywords: Any) -> Any:
        column.dictionary_encoding = None
        return mutator(column, *arguments, **keywords)

    return mutate


for _name in (
    *("__setitem__", "__delitem__", "__iadd__", "__imul__"),
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
):
    setattr(DictionaryEncodedColumn, _name, _wrap_mutator(getattr(list, _name)))
