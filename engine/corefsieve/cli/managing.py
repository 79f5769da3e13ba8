"""The commands that manage packs: `init`, `packs` and `download`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corefsieve.cli.options import Command, add_pack_options
from corefsieve.errors import ParserError
lazy from corefsieve.frontends.models import locate_model
lazy from corefsieve.packs import Pack, list_shipped_packs
lazy from corefsieve.packs.scaffolding import create_pack


def _add_init_options(parser: ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help="a new or empty directory")
    parser.add_argument("--extends", default="en", metavar="P", help="the pack to build on (default: en)")
    parser.add_argument("--language", metavar="CODE", help="for a new language, with --extends ud")


def run_init_command(options: Namespace) -> None:
    """Create a user pack that extends `--extends`."""
    create_pack(options.directory, options.extends, options.language)
    print(f"Made a pack in {options.directory}. Edit its files, and use it with --pack.", file=sys.stderr)


def run_packs_command(options: Namespace) -> None:
    """Print each shipped pack's description, schemes, genres, parser and directory."""
    for name in list_shipped_packs():
        pack = Pack(name)
        schemes = (f"{scheme} (default)" if scheme == pack.default_scheme else scheme for scheme in pack.schemes)
        details = {
            "schemes": ", ".join(schemes),
            "genres": ", ".join(pack.genres),
            "parser": pack.parser_rules.model or "none",
            "folder": pack.directory,
        }
        print(f"{name}: {pack.description}", *(f"  {key}: {value}" for key, value in details.items()), sep="\n")


def run_download_command(options: Namespace) -> None:
    """Download the parser model into the cache, unless it is already available."""
    parser_rules = Pack(options.pack).parser_rules
    if (model := options.parser or parser_rules.model) is None:
        if parser_rules.segmenter_rules:
            print(f"The pack '{options.pack}' needs no download.", file=sys.stderr)
            return
        raise ParserError(f"the pack '{options.pack}' has no parser; name one with --parser")
    print(f"The parser is ready: {locate_model(model, allow_directory=bool(options.parser))}", file=sys.stderr)


COMMANDS = {
    "init": Command(
        help="Start a pack of your own.",
        run=run_init_command,
        add_options=_add_init_options,
    ),
    "packs": Command(
        help="List the shipped packs.",
        run=run_packs_command,
    ),
    "download": Command(
        help="Fetch a pack's parser now, to work offline later.",
        run=run_download_command,
        add_options=add_pack_options,
    ),
}
