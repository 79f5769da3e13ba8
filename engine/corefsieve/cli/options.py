"""Options that several commands share, and functions that interpret their values."""

import gc
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corefsieve
from corefsieve.document import Document, KnownName
from corefsieve.errors import CorefsieveError, ErrorHandler, InputError, SourceLocation, raise_error, wrap_exception
from corefsieve.formats import READERS, InputChunk, assign_file_ids, list_input_files
from corefsieve.formats.names import read_names
from corefsieve.formats.reading import iter_file_chunks, read_annotated_chunk
from corefsieve.utils.files import get_display_name
lazy from corefsieve.resolver import Resolver

EXIT_BAD_USAGE_OR_INPUT = 2


@dataclass(frozen=True, kw_only=True)
class Command:
    """An entry of a command table.

    Attributes:
        help: The one-line description in `--help`.
        run: The handler. It returns the exit status, or None for 0.
        add_options: Adds the command's arguments to its subparser.
    """

    help: str
    run: Callable[[Namespace], int | None]
    add_options: Callable[[ArgumentParser], None] | None = None


def add_input_options(parser: ArgumentParser) -> None:
    """Add `--from` and `--encoding`."""
    parser.add_argument("--from", dest="input_format", choices=READERS, help="input format (default: by extension)")
    parser.add_argument("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")


def add_pack_option(parser: ArgumentParser) -> None:
    """Add `--pack`."""
    parser.add_argument("--pack", default="en", metavar="P", help="a shipped pack's name or a folder (default: en)")


def add_pack_options(parser: ArgumentParser) -> None:
    """Add `--pack` and `--parser`."""
    add_pack_option(parser)
    parser.add_argument("--parser", metavar="NAME", help="a spaCy model's name or folder (default: the pack's)")


def add_resolving_options(parser: ArgumentParser) -> None:
    """Add the options that select a pack and configure its resolver."""
    add_pack_options(parser)
    parser.add_argument("--genre", metavar="G", help="use this genre's settings (default: each document's own)")
    parser.add_argument("--scheme", metavar="NAME", help="one of the pack's annotation schemes")
    parser.add_argument("--gold-mentions", action="store_true", help="link the input's annotated mentions")
    parser.add_argument("--min-confidence", type=float, default=0.0, metavar="P", help="drop links less sure than this")
    add_without_option(parser)


def add_without_option(parser: ArgumentParser) -> None:
    """Add `--without`, which is repeatable and takes comma-separated names."""
    parser.add_argument(
        "--without",
        action="extend",
        default=[],
        type=lambda parts: [part.strip() for part in parts.split(",") if part.strip()],
        metavar="PART,...",
        help="leave out tuning, lexical, classifiers or a sieve",
    )


def add_names_option(parser: ArgumentParser) -> None:
    """Add `--names` and `--names-encoding`."""
    parser.add_argument("--names", type=Path, metavar="FILE", help="a table of names, with their aliases and gender")
    parser.add_argument("--names-encoding", default="utf-8", metavar="NAME", help="that file's (default: utf-8)")


def add_worker_options(parser: ArgumentParser, default: str = "1") -> None:
    """Add `--jobs` and `--scheduler`. `default` only describes the default of `--jobs` in the help."""
    exclusive_group = parser.add_mutually_exclusive_group()
    exclusive_group.add_argument("--jobs", type=int, metavar="N", help=f"work in N processes (default: {default})")
    exclusive_group.add_argument(
        "--scheduler", metavar="ADDRESS", help="work on the Dask cluster that has this scheduler"
    )


def add_scoring_options(parser: ArgumentParser) -> None:
    """Add the options that `score` and `evaluate` share."""
    parser.add_argument("--match", choices=("exact", "head", "partial"), default="exact", help="(default: exact)")
    parser.add_argument(
        "--missing-heads",
        choices=("tree", "first"),
        default="tree",
        help="take a head that is not annotated from the tree (default), or the first word as the CorefUD scorer does",
    )
    parser.add_argument("--singletons", action="store_true", help="count entities that are mentioned once")
    parser.add_argument("--no-zeros", action="store_true", help="leave out zero mentions")
    parser.add_argument("--json", action="store_true", help="print JSON")


def get_parser_for_workers(options: Namespace) -> str | None:
    """Return `--parser`, as an absolute path if it is a directory that cluster workers must load.

    Cluster workers have different working directories.
    """
    parser: str | None = options.parser
    return str(Path(parser).absolute()) if options.scheduler and parser and Path(parser).is_dir() else parser


def load_resolver(options: Namespace, **extra_options: Any) -> Resolver:
    """Load the resolver that `options` describe. `extra_options` are passed to `corefsieve.load`."""
    resolver = corefsieve.load(
        options.pack,
        options.genre,
        scheme=options.scheme,
        singletons=options.singletons,
        gold_mentions=options.gold_mentions,
        without=options.without,
        parser=get_parser_for_workers(options),
        min_confidence=options.min_confidence,
        names=read_names_option(options),
        **extra_options,
    )
    # The pack lives until exit. Freezing it avoids traversal by the garbage collector, and copy-on-write in forks.
    gc.freeze()
    return resolver


def find_annotated_files(paths: Iterable[Path], options: Namespace) -> list[Path]:
    """Expand the directories in `paths` to their files in formats that can hold annotation.

    JSON Lines files count only if there are no others: next to CoNLL files, they are probably earlier output.
    """
    return [
        file
        for path in paths
        for file in list_input_files(path, options.input_format, ("conllu", "conll"), fallback_formats=("jsonl",))
    ]


def iter_input_chunks(
    files: Sequence[Path], options: Namespace, on_error: ErrorHandler = raise_error
) -> Iterator[InputChunk]:
    """Yield the chunks of `files` in order, and pass read errors to `on_error`."""
    file_ids = assign_file_ids(files)
    for file in files:
        try:
            yield from iter_file_chunks(file, options.input_format, options.encoding, file_ids[file], on_error)
        except CorefsieveError:
            raise
        except Exception as error:
            on_error(wrap_exception(error, "read the rest of this file", SourceLocation(get_display_name(file))))


def read_annotated_documents(paths: Iterable[Path], options: Namespace) -> Iterator[Document]:
    """Yield the gold documents of the files and directories in `paths`."""
    for chunk in iter_input_chunks(find_annotated_files(paths, options), options):
        yield from read_annotated_chunk(chunk)


def get_text_argument_chunks(options: Namespace) -> list[InputChunk]:
    """Return `--text` as a list of one chunk, or an empty list if it is absent."""
    if options.text is None:
        return []
    return [
        InputChunk(options.input_format or "text", decode_argument(options.text, options.encoding), "--text", "text")
    ]


def decode_argument(text: str, encoding: str) -> str:
    """Decode the original bytes of a command-line argument.

    Raises:
        InputError: `encoding` is unknown, or the bytes are invalid in it.
    """
    try:
        return os.fsencode(text).decode(encoding)
    except UnicodeError, LookupError:
        raise InputError(f"--text is not {encoding.upper()} text; name its encoding with --encoding") from None


def read_names_option(options: Namespace) -> list[KnownName] | None:
    """Read the file of `--names`, or return None if the option is absent."""
    return options.names and list(read_names(options.names, options.names_encoding))
