"""The storage of trials: a journal file in the pack, or a database."""

import json
import logging
import os
from pathlib import Path
from typing import Any

import optuna
from optuna.storages import BaseStorage, JournalStorage, RDBStorage
from optuna.storages.journal import JournalFileBackend
from sqlalchemy.exc import SQLAlchemyError

from corefsieve.errors import InputError, PackError, SourceLocation
from corefsieve.packs.pack import Pack

JOURNAL_PATH = "studies/journal.log"
_logger = logging.getLogger("corefsieve")


class _SingleWriterBackend(JournalFileBackend):
    """Appends without Optuna's lock file, which a killed run leaves behind. The pack's lock excludes other writers."""

    def __init__(self, file: Path) -> None:
        super().__init__(str(file))
        self._file = file

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        """Append all of `logs` or, after a failed write, none, so that other threads never read a torn record."""
        original_size = self._file.stat().st_size
        try:
            with self._file.open("ab") as stream:
                stream.writelines(json.dumps(log, separators=(",", ":")).encode() + b"\n" for log in logs)
        except OSError as error:
            os.truncate(self._file, original_size)
            message = f"can't record a trial: {error.strerror}; correct that and run the same command to resume"
            raise PackError(message, SourceLocation(str(self._file))) from None


def open_storage(pack: Pack, url: str | None) -> BaseStorage:
    """Open the database at `url` or, if `url` is None, the pack's journal, from which damaged records are dropped.

    The caller must hold the pack's lock.

    Raises:
        InputError: The database cannot be opened.
    """
    # Optuna's own handler emits colour codes, which the command's streams would print as text.
    optuna.logging.disable_default_handler()
    optuna.logging.enable_propagation()
    journal = pack.directory / JOURNAL_PATH
    journal.parent.mkdir(exist_ok=True)
    if url is not None:
        try:
            return RDBStorage(url)
        except (SQLAlchemyError, ImportError, ValueError) as error:
            raise InputError(f"can't open the database of --storage: {str(error).splitlines()[0]}") from None
    journal.touch()
    _truncate_at_torn_record(journal)
    try:
        return JournalStorage(_SingleWriterBackend(journal))
    except ValueError, LookupError, TypeError, AttributeError, AssertionError:
        _logger.warning("%s: the records are inconsistent, so all trials run again", journal)
        os.truncate(journal, 0)
        return JournalStorage(_SingleWriterBackend(journal))


def _truncate_at_torn_record(journal: Path) -> None:
    """Drop the first line that is not a complete JSON record, and all later ones, whose ids depend on it."""
    with journal.open("r+b") as stream:
        valid_size = 0
        for line_number, line in enumerate(stream, 1):
            if not _is_complete_record(line):
                _logger.warning("%s:%d: the record is incomplete; resuming from the one before", journal, line_number)
                stream.truncate(valid_size)
                return
            valid_size += len(line)


def _is_complete_record(line: bytes) -> bool:
    try:
        return line.endswith(b"\n") and isinstance(json.loads(line), dict)
    except ValueError:
        return False
