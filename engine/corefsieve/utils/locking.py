"""Memoization for expensive loaders that several threads may call at once."""

from collections.abc import Callable
from functools import cache, wraps
from threading import Lock


def cache_with_lock[**Parameters, Result](function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Like `functools.cache`, but concurrent callers wait for the first call instead of repeating it."""
    cached_function: Callable[..., Result] = cache(function)
    lock = Lock()

    @wraps(function)
    def call_with_lock(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        with lock:
            return cached_function(*arguments, **keywords)

    return call_with_lock
