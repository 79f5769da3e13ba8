"""Error reporting during loading: raise the first error or, inside `collect_errors`, record it and continue."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from corefsieve.errors import PackError, UnknownNameError


@dataclass
class _ErrorCollector:
    errors: list[PackError] = field(default_factory=list)
    undefined_names: set[str] = field(default_factory=set)
    """Names whose definitions failed. References to them are follow-on errors, which are not recorded."""

    def add_error(self, error: PackError, undefined_names: Iterable[str]) -> None:
        is_follow_on = isinstance(error, UnknownNameError) and not self.undefined_names.isdisjoint(
            error.name.split("/")
        )
        if not is_follow_on and all(error.args != recorded.args for recorded in self.errors):
            self.errors.append(error)
        self.undefined_names.update(undefined_names)


_active_collector: ContextVar[_ErrorCollector | None] = ContextVar("active_collector", default=None)


@contextmanager
def collect_errors() -> Iterator[list[PackError]]:
    """Collect errors in the yielded list. A pack loaded in this context is usable only if the list stays empty."""
    collector = _ErrorCollector()
    token = _active_collector.set(collector)
    try:
        with capture_errors():
            yield collector.errors
    finally:
        _active_collector.reset(token)


def report_error(error: PackError, undefined_names: Iterable[str] = ()) -> None:
    """Record `error` inside `collect_errors`, and raise it elsewhere.

    Args:
        error: The error. Duplicates and follow-on errors are not recorded.
        undefined_names: The names that remain undefined because of `error`.
    """
    if (collector := _active_collector.get()) is None:
        raise error
    collector.add_error(error, undefined_names)


@contextmanager
def capture_errors(*undefined_names: str) -> Iterator[None]:
    """Pass a `PackError` that is raised in this context to `report_error`."""
    try:
        yield
    except PackError as error:
        report_error(error, undefined_names)


def compile_entries[Entry, Result](
    compile_entry: Callable[[str, Entry], Result], entries: Iterable[tuple[str, Entry]]
) -> dict[str, Result]:
    """Call `compile_entry(name, entry)` for each entry. Report and omit the entries that fail."""
    results = {}
    for name, entry in entries:
        with capture_errors(name):
            results[name] = compile_entry(name, entry)
    return results
