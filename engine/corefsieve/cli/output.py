"""The output of `resolve`: standard output, one file, or a directory with one file per input."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count, groupby, islice
from pathlib import Path

from corefsieve.cli.overwrite import OverwriteError, OverwriteGuard
from corefsieve.document import Document
from corefsieve.errors import ErrorHandler, InputError, SourceLocation
from corefsieve.formats import WRITERS, brat, pretty
from corefsieve.formats.inputs import disambiguate_names
from corefsieve.formats.output_chunk import OutputChunk
from corefsieve.utils.files import STANDARD_STREAM, get_display_name, write_atomically, write_stdout
from corefsieve.utils.terminal import escape_control_characters

_EXTENSION_BY_FORMAT = {name: f".{name}" for name in WRITERS} | {
    "pretty": ".txt",
    "brat": ".ann",
    "resolved": ".txt",
    "resolved-json": ".json",
}
_FORMAT_BY_EXTENSION = {".ann": "brat", ".htm": "html"} | {f".{name}": name for name in WRITERS}
_UNSAFE_FILENAME_PATTERN = re.compile(r"[^\w.-]+|^\.+")
_MAX_FILENAME_LENGTH = 60


class OutputWriter:
    """Writes rendered documents to the destination of `--output`.

    The constructor validates the destination, so that errors are reported before any document is resolved.

    Args:
        path: A file, a directory (existing, or with a trailing slash), or None or `-` for standard output.
        format: The output format. None infers it from the extension of `path`, with `pretty` as the fallback.
        overwrite: Whether files that `path` does not name may be replaced even if they are not earlier output.

    Raises:
        InputError: `path` is not a valid destination for `format`.
    """

    def __init__(self, path: str | None, format: str | None, overwrite: bool = False) -> None:
        self._path = None if path in (None, STANDARD_STREAM) else Path(str(path))
        extension = self._path.suffix.lower() if self._path else ""
        is_directory_requested = str(path).endswith(("/", os.sep)) or (format == "brat" and not extension)
        self.directory = self._path if self._path and (is_directory_requested or self._path.is_dir()) else None
        self.format = format or ("pretty" if self.directory else _FORMAT_BY_EXTENSION.get(extension, "pretty"))
        self._output_names: dict[str, str] = {}
        self._input_file_identities: set[tuple[int, int]] = set()
        guarded_directory = self.directory or (self._path.parent if self._path else Path())
        self._guard = OverwriteGuard(guarded_directory, None if self.directory else self._path, overwrite)
        if self.directory and self.directory.is_file():
            raise InputError("--output is a file, expected a directory", SourceLocation(str(self.directory)))
        if self._path and not self.directory:
            if not self._path.parent.is_dir():
                raise InputError(
                    f"there is no directory {self._path.parent} for --output", SourceLocation(str(self._path))
                )
            if self.format == "brat" and extension == ".txt":
                raise InputError(
                    "brat keeps the text in the .txt file; name the .ann file", SourceLocation(str(self._path))
                )

    def register_inputs(self, names: Mapping[Path, str], other_files: Collection[Path] = ()) -> None:
        """Assign output names to the input files, and protect the inputs from being overwritten.

        Args:
            names: The preferred output name of each input file, without extension.
            other_files: Further files that the run reads.

        Raises:
            InputError: An output path is also an input file.
        """
        self._output_names = {get_display_name(file): name for file, name in disambiguate_names(names).items()}
        self._input_file_identities = {
            identity for file in (*names, *other_files) if (identity := _get_file_identity(file))
        }
        if self.directory:
            targets = [self._get_output_path(name) for name in self._output_names.values()]
        else:
            targets = [self._path] if self._path else []
        for target in targets:
            self._require_not_input_file(target)

    @property
    def is_terminal(self) -> bool:
        """Whether the output goes to a terminal."""
        return not self._path and sys.stdout.isatty()

    @property
    def renderer(self) -> Callable[[Document], OutputChunk]:
        """The function that renders one document in the output format."""
        if self.format == "pretty" and self.is_terminal and not os.environ.get("NO_COLOR"):
            return partial(pretty.render_document, colour=True)
        return WRITERS[self.format].render_document

    def write_results(
        self, results: Iterator[tuple[str, OutputChunk]], has_failed: Callable[[], bool], on_error: ErrorHandler
    ) -> None:
        """Write all results, or nothing if every document failed.

        Args:
            results: Pairs of input file name and rendered document, in input order.
            has_failed: Returns whether any document has failed so far.
            on_error: Called for each file in the output directory that may not be replaced.
        """
        first_results = list(islice(results, 1))
        if not first_results and has_failed():
            return
        results = chain(first_results, results)
        chunks, join_chunks = (chunk for _, chunk in results), WRITERS[self.format].join_chunks
        if self.directory:
            self._write_directory(results, on_error)
        elif self._path:
            self._write_file(chunks, self._path)
        elif self.is_terminal and self.format != "pretty":
            write_stdout(chain(map(escape_control_characters, join_chunks(chunks)), "\n" * (self.format == "resolved")))
        else:
            write_stdout(join_chunks(chunks))

    def _write_file(self, chunks: Iterable[OutputChunk], path: Path) -> None:
        self._require_not_input_file(path)
        if self.format == "brat":
            chunks = list(islice(chunks, 2))
            annotation, texts = list(brat.join_chunks(chunks)), [chunk.source_text for chunk in chunks]
            self._guard.write_files({path.with_suffix(".txt"): texts, path: annotation})
            return
        contents = WRITERS[self.format].join_chunks(chunks)
        if self.directory:
            self._guard.write_files({path: contents})
        else:
            # A character device, such as /dev/stdout or /dev/tty, may be a terminal.
            write_atomically(map(escape_control_characters, contents) if path.is_char_device() else contents, path)

    def _write_directory(self, results: Iterable[tuple[str, OutputChunk]], on_error: ErrorHandler) -> None:
        assert self.directory
        for name, chunks in self._group_by_output_name(results):
            path = self._get_output_path(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._write_file(chunks, path)
            except OverwriteError as error:
                on_error(error)
        configuration_path = self.directory / "annotation.conf"
        if self.format == "brat" and self.directory.is_dir() and not configuration_path.exists():
            write_atomically([brat.ANNOTATION_CONF], configuration_path)

    def _group_by_output_name(
        self, results: Iterable[tuple[str, OutputChunk]]
    ) -> Iterator[tuple[str, Iterable[OutputChunk]]]:
        last_suffixes: dict[str, int] = {}
        for file, group in groupby(results, lambda result: result[0]):
            name, chunks = self._output_names.get(file, "text"), (chunk for _, chunk in group)
            if self.format != "brat":
                yield _make_unique_name(name, last_suffixes), chunks
                continue
            for chunk in chunks:
                # The title is untrusted input: sanitize it to prevent path traversal.
                filename = _UNSAFE_FILENAME_PATTERN.sub("_", chunk.title)[-_MAX_FILENAME_LENGTH:].lstrip(".") or "_"
                yield (
                    _make_unique_name(
                        Path(name).with_name(filename).as_posix() if chunk.title else name, last_suffixes
                    ),
                    [chunk],
                )

    def _get_output_path(self, name: str) -> Path:
        assert self.directory
        return self.directory / (name + _EXTENSION_BY_FORMAT[self.format])

    def _require_not_input_file(self, path: Path) -> None:
        for target in (path, path.with_suffix(".txt")) if self.format == "brat" else (path,):
            if target.is_file() and _get_file_identity(target) in self._input_file_identities:
                raise InputError("this is also an input; write somewhere else", SourceLocation(str(target)))


def _make_unique_name(name: str, last_suffixes: dict[str, int]) -> str:
    """Return `name`, with a numeric suffix if it is in use.

    `last_suffixes` maps each case-folded name in use to the last suffix tried for it, and is updated.
    """
    if name.casefold() in last_suffixes:
        suffix = next(
            candidate
            for candidate in count(last_suffixes[name.casefold()] + 1)
            if f"{name}-{candidate}".casefold() not in last_suffixes
        )
        last_suffixes[name.casefold()] = suffix
        name = f"{name}-{suffix}"
    last_suffixes[name.casefold()] = 1
    return name


def _get_file_identity(file: Path) -> tuple[int, int] | None:
    """Return (device, inode), which identifies a file through links and redirected stdin, or None on failure."""
    try:
        file_stat = os.fstat(sys.stdin.fileno()) if str(file) == STANDARD_STREAM else file.stat()
    except OSError:
        return None
    return file_stat.st_dev, file_stat.st_ino
