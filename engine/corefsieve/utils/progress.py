"""Progress bars on standard error."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn

lazy from tqdm import tqdm

from corefsieve.utils.terminal import get_raw_stream

LOG_INTERVAL_SECONDS = 10.0
MIN_DELAY_SECONDS = 1.0

_TQDM_LOCK = threading.RLock()
"""Replaces tqdm's default lock, a named semaphore that the resource tracker reports as leaked if the run is killed."""
_is_hidden = ContextVar("is_progress_hidden", default=False)


@contextmanager
def hide_progress() -> Iterator[None]:
    """Disable every bar that `create_progress_bar` creates in this context."""
    with _is_hidden.set(True):
        yield


def create_progress_bar(description: str, total: int | None, unit: str, is_enabled: bool = True) -> tqdm[NoReturn]:
    """Create a bar that appears only after `MIN_DELAY_SECONDS`, so short jobs show none.

    If standard error is not a terminal, both the delay and the update interval are `LOG_INTERVAL_SECONDS`.
    """
    interval_seconds = 0.1 if sys.stderr.isatty() else LOG_INTERVAL_SECONDS
    tqdm.set_lock(_TQDM_LOCK)
    return tqdm(
        desc=description,
        total=total,
        file=get_raw_stream(sys.stderr),
        dynamic_ncols=True,
        leave=False,
        unit=unit,
        unit_scale=unit == "B",
        mininterval=interval_seconds,
        delay=max(interval_seconds, MIN_DELAY_SECONDS),
        disable=not is_enabled or _is_hidden.get(),
    )


def clear_progress_bar(bar: tqdm[NoReturn]) -> None:
    """Erase `bar` if it has been drawn, so that a message starts its own line."""
    if not bar.disable and bar.last_print_t > bar.start_t:
        bar.clear()
