"""The regular expressions of a pack, matched with a timeout against catastrophic backtracking."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import prod
from pathlib import Path
from typing import Any

import regex

from corefsieve.errors import PackError, SourceLocation

TIMEOUT_SECONDS = 1.0
"""The base timeout for one text. It is added again for every 100,000 characters."""
MAX_REPEATS = 100_000
_REPEAT_COUNT_PATTERN = re.compile(r"\{0*([1-9][0-9]{0,11})")
_CACHE_SIZE = 50_000


def memoize[Result](function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Wrap `function` in an LRU cache.

    Enforcing the timeout costs more than the match itself, and common words recur in every batch.
    """
    return lru_cache(_CACHE_SIZE)(function)


class RegexTimeoutError(PackError):
    """A match timed out. Compiled rules have no source location, so `pattern` is the text to search files for."""

    def __init__(self, message: str, location: SourceLocation | None = None, pattern: str = "") -> None:
        super().__init__(message, location)
        self.pattern = pattern

    def locate_in_files(self, files: Iterable[Path]) -> PackError:
        """Return an error located at the first occurrence of `pattern` in `files`, or else `self`."""
        if self.location:
            return self
        for file in files:
            prefix, occurrence, _ = file.read_text("utf-8").partition(self.pattern)
            if occurrence:
                return RegexTimeoutError(self.message, SourceLocation(str(file), prefix.count("\n") + 1))
        return self


@dataclass(frozen=True)
class Regex:
    """The subset of `re.Pattern` that the engine uses, with a timeout.

    The constructor raises `re.error` for an invalid `pattern`. The matching methods raise `RegexTimeoutError`.
    `span` is the optional `pos` and `endpos`.
    """

    pattern: str
    _compiled: Any = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        # The `regex` library, which provides the timeout, unrolls counted repeats at compile time.
        if prod(map(int, _REPEAT_COUNT_PATTERN.findall(self.pattern))) > MAX_REPEATS:
            raise re.error(f"its counts in braces multiply to more than {MAX_REPEATS:,}")
        try:
            re.compile(self.pattern)
            object.__setattr__(self, "_compiled", regex.compile(self.pattern))
        except (regex.error, OverflowError, RecursionError, ValueError) as error:
            raise re.error(str(error)) from None

    @property
    def groups(self) -> int:
        """The number of capturing groups."""
        return int(self._compiled.groups)

    @cached_property
    def search_predicate(self) -> Callable[[str], bool]:
        """A memoized function that tests whether the pattern occurs in a text."""
        return memoize(lambda text: bool(self.search(text)))

    def search(self, text: str) -> Any:
        """Return the first match in `text`, or None."""
        return self._call_with_timeout(self._compiled.search, text)

    def match(self, text: str, *span: int) -> Any:
        """Return the match at the start of `text` or of `span`, or None."""
        return self._call_with_timeout(self._compiled.match, text, *span)

    def fullmatch(self, text: str) -> Any:
        """Return the match of the whole of `text`, or None."""
        return self._call_with_timeout(self._compiled.fullmatch, text)

    def findall(self, text: str) -> Any:
        """Return all non-overlapping matches in `text`, as `re.Pattern.findall` does."""
        return self._call_with_timeout(self._compiled.findall, text)

    def finditer(self, text: str, *span: int) -> Iterator[Any]:
        """Yield all non-overlapping matches in `text`. The whole search runs before the first match is yielded."""

        def collect_matches(*arguments: Any, timeout: float) -> list[Any]:
            return list(self._compiled.finditer(*arguments, timeout=timeout))

        yield from self._call_with_timeout(collect_matches, text, *span)

    def sub(self, replacement: str, text: str) -> str:
        """Replace every match in `text` with the `replacement` template."""
        return str(
            self._call_with_timeout(lambda text, timeout: self._compiled.sub(replacement, text, timeout=timeout), text)
        )

    def _call_with_timeout(self, method: Callable[..., Any], text: str, *span: int) -> Any:
        timeout_seconds = TIMEOUT_SECONDS * (1 + len(text) / 100_000)
        try:
            return method(text, *span, timeout=timeout_seconds)
        except TimeoutError, MemoryError:
            raise RegexTimeoutError(
                f"the regular expression /{self.pattern}/ took over {timeout_seconds:.0f} s on '{text[:60]}'; "
                "write it without a repeat inside a repeat",
                pattern=self.pattern,
            ) from None
