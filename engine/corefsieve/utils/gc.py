"""Pause the cyclic garbage collector during work that allocates many objects and no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pause_gc() -> Iterator[None]:
    """Disable the garbage collector in the `with` block, then restore its state.

    A full collection traverses the pack and all live documents, which can take as long as resolving them.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
