"""List input files, infer their formats and assign them unique ids."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path, PurePath

from corefsieve.errors import InputError, SourceLocation
from corefsieve.utils.files import STANDARD_STREAM

_logger = logging.getLogger("corefsieve")
_FORMAT_BY_SUFFIX = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".conllu": "conllu",
    ".conll": "conll",
    "_conll": "conll",
    ".jsonl": "jsonl",
    ".jsonlines": "jsonl",
    ".ndjson": "jsonl",
}


def infer_format(path: Path) -> str | None:
    """Return the input format for the suffix of `path`, ignoring case, or None if the suffix is unknown."""
    return next((name for suffix, name in _FORMAT_BY_SUFFIX.items() if path.name.lower().endswith(suffix)), None)


def list_input_files(
    path: Path,
    format: str | None = None,
    formats: Collection[str] = _FORMAT_BY_SUFFIX.values(),
    *,
    fallback_formats: Collection[str] = (),
    excluded_paths: Collection[Path] = (),
) -> list[Path]:
    """Return `[path]` or, for a directory, the sorted input files below it, and log the counts of the other files.

    Hidden files and directories are neither returned nor counted.

    Args:
        path: A file, a directory or `-`.
        format: The only format to accept in a directory.
        formats: The formats to accept if `format` is None.
        fallback_formats: The formats to accept if `format` is None and no file has one of `formats`.
        excluded_paths: Files and directories to treat as hidden.

    Raises:
        InputError: The directory has no file in an accepted format.
    """
    if not path.is_dir():
        return [path]
    entries = sorted(_iter_visible_entries(path, {excluded_path.resolve() for excluded_path in excluded_paths}))
    for accepted_formats in [[format]] if format else [formats, [*formats, *fallback_formats]]:
        if files := [file for file in entries if infer_format(file) in accepted_formats and file.is_file()]:
            _log_skipped_entries(path, set(entries).difference(files))
            return files
    suffixes = " or ".join(suffix for suffix, name in _FORMAT_BY_SUFFIX.items() if name in accepted_formats)
    raise InputError(f"this directory has no file that ends in {suffixes}", SourceLocation(str(path)))


def _iter_visible_entries(root: Path, excluded_paths: Collection[Path]) -> Iterator[Path]:
    """Yield the entries below `root` that are not directories. Symbolic links to directories are not followed."""

    def is_visible(entry: Path) -> bool:
        return not entry.name.startswith(".") and not (excluded_paths and entry.resolve() in excluded_paths)

    def log_error(error: OSError) -> None:
        _logger.warning("%s: skipped this directory: %s", error.filename, error.strerror)

    for directory, directory_names, file_names in root.walk(on_error=log_error):
        directory_names[:] = [name for name in directory_names if is_visible(directory / name)]
        yield from filter(is_visible, (directory / name for name in file_names))


def _log_skipped_entries(directory: Path, entries: Collection[Path]) -> None:
    counts = Counter(
        "linked to a directory" if entry.is_dir() else entry.suffix.lower() or "without extension" for entry in entries
    )
    if counts:
        summary = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
        _logger.warning(
            "%s: skipped %d %s: %s", directory, len(entries), "files" if len(entries) > 1 else "file", summary
        )


def get_stem(file: Path) -> str:
    """Return the stem of `file`, or `stdin` for `-`."""
    return "stdin" if str(file) == STANDARD_STREAM else file.stem


def assign_file_ids(files: Sequence[Path]) -> dict[Path, str]:
    """Return the default document id of each file: its stem, disambiguated if necessary."""
    return disambiguate_names({file: get_stem(file) for file in files})


def disambiguate_names(names: Mapping[Path, str]) -> dict[Path, str]:
    """Resolve case-insensitive name collisions by adding the files' directories, and then their extensions."""
    unique_names = dict(names)
    for append_extension in (False, True):
        files_by_name = defaultdict(list)
        for file, name in unique_names.items():
            files_by_name[name.casefold()].append(file)
        for colliding_files in (files for files in files_by_name.values() if len(files) > 1):
            absolute_paths = [type(file)(os.path.normpath(file.absolute())) for file in colliding_files]
            for file, name in zip(colliding_files, _remove_common_directory(absolute_paths), strict=True):
                unique_names[file] = unique_names[file] + file.suffix if append_extension else name
    return unique_names


def _remove_common_directory(paths: Sequence[PurePath]) -> list[str]:
    """Return the absolute `paths` without their common directory and their extensions.

    Paths on different Windows drives have no common directory, so each starts with its drive's letter or share name.
    """
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        "/".join(
            (path.drive.replace(":", "").replace("\\", "/").strip("/?."), *path.parent.parts[1:], path.stem)[depth:]
        )
        for path in paths
    ]
