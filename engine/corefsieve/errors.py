"""Exceptions for errors that a user can fix, and helpers that format their messages."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from traceback import clear_frames
from typing import NoReturn

_MAX_LISTED_NAMES = 30


@dataclass(frozen=True, slots=True)
class SourceLocation:
    """A position in a file. `line` and `column` are 1-based; 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class CorefsieveError(Exception):
    """Invalid usage or input. The command line prints it without a traceback.

    Attributes:
        message: The description, without the location.
        location: The position of the error, if it is in a file.
    """

    def __init__(self, message: str, location: SourceLocation | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class InputError(CorefsieveError):
    """A document is unreadable, or lacks an annotation that the operation requires."""

    def add_document_context(self, name: str, location: SourceLocation | None = None) -> InputError:
        """Return a copy whose message includes the document's `name`. `location` applies if this error has none."""
        message = f"{self.message} (in document '{name}')" if name else self.message
        return InputError(message, self.location or location)


class PackError(CorefsieveError):
    """An error in a pack's files."""


class UnknownNameError(PackError):
    """A pack's file refers to a name that is not defined.

    Attributes:
        name: The name that failed to resolve. It can be a path, such as `sieve/rule/condition`.
    """

    def __init__(self, message: str, location: SourceLocation | None, name: str) -> None:
        super().__init__(message, location)
        # Unpickling calls the constructor with `args`.
        self.args = (message, location, name)
        self.name = name


class ParserError(CorefsieveError):
    """The parser can't be found, downloaded or loaded."""


class WorkerError(CorefsieveError):
    """The worker processes or the cluster failed to run a job."""


class WorkerKilledError(WorkerError):
    """A worker process died during a task."""


type ErrorHandler = Callable[[InputError], object]
"""Called for each invalid document in a batch. If it returns, the batch continues without that document."""


def raise_error(error: InputError) -> NoReturn:
    """Raise `error`. This is the default `ErrorHandler`."""
    raise error


def wrap_exception(error: Exception, action: str, location: SourceLocation | None) -> InputError:
    """Return an `InputError` that says that `action`, such as "resolve document 'a'", failed with `error`."""
    if isinstance(error, CorefsieveError):
        cause = str(error)
    elif isinstance(error, MemoryError):
        cause = "out of memory"
    else:
        cause = ": ".join([type(error).__name__, *str(error).splitlines()[:1]])
    # The traceback's frames would keep the failed document's arrays alive.
    clear_frames(error.__traceback__)
    wrapped_error = InputError(f"can't {action}: {cause}", location)
    wrapped_error.__cause__ = error
    return wrapped_error


def find_closest_name(name: str, valid_names: Iterable[str]) -> str | None:
    """Return the valid name that is most similar to `name`, ignoring case, or None if none is similar."""
    names_by_lowercase = {valid_name.lower(): valid_name for valid_name in sorted(valid_names)}
    matches = get_close_matches(name.lower(), names_by_lowercase, n=1)
    return names_by_lowercase[matches[0]] if matches else None


def format_unknown_name(kind: str, name: str, valid_names: Iterable[str]) -> str:
    """Return an "unknown `kind`" message that suggests the closest valid name, or else lists the valid names."""
    choices, message = sorted(valid_names), f"unknown {kind} '{name}'"
    if suggestion := find_closest_name(name, choices):
        return f"{message}; did you mean '{suggestion}'?"
    return f"{message}; choose from: {', '.join(choices)}" if 0 < len(choices) <= _MAX_LISTED_NAMES else message
