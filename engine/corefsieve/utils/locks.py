"""An inter-process lock on a pack's directory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from filelock import FileLock, Timeout

from corefsieve.errors import PackError, SourceLocation

LOCK_PATH = "studies/pack.lock"


@contextmanager
def lock_pack_directory(directory: Path) -> Iterator[None]:
    """Hold the exclusive lock of the user pack in `directory`, without waiting for it.

    The lock is reentrant within a thread. The operating system releases it when the process exits, so it is never
    stale.

    Raises:
        PackError: Another process or thread holds the lock.
    """
    lock = FileLock(directory.resolve() / LOCK_PATH, blocking=False, is_singleton=True)
    try:
        held_lock = lock.acquire()
    except Timeout:
        message = "another run is writing to this pack; wait until it ends, or use a copy of the pack"
        raise PackError(message, SourceLocation(str(directory))) from None
    with held_lock:
        yield
