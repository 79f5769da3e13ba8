"""Read the word lists that front ends use: a segmenter's dictionary, and a table of variant characters."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from corefsieve.errors import PackError, SourceLocation
from corefsieve.packs.frontend_model import DictionaryEntry
from corefsieve.packs.layout import LEXICON_SUFFIX, LEXICONS_DIRECTORY
from corefsieve.packs.nodes import Node, read_pack_text

type InheritedFileFinder = Callable[[str], list[Path]]
"""Returns the files with a given relative path in a pack and in the packs that it extends, base first."""

_ENTRY_PATTERN = re.compile(r"(?P<word>\S+)(?: (?P<frequency>[1-9][0-9]{0,8}))?(?: (?P<tag>[A-Za-z]+))?")


def read_dictionary(name_node: Node, find_files: InheritedFileFinder) -> dict[str, DictionaryEntry]:
    """Read the word list that `name_node` names, whose lines are `word [frequency] [tag]`."""
    entries = {}
    for line, location in _iter_lexicon_lines(name_node, find_files):
        if not (match := _ENTRY_PATTERN.fullmatch(line)):
            message = "expected a word without spaces; a frequency above 0 and then a tag may follow it"
            raise PackError(message, location)
        frequency = int(match["frequency"]) if match["frequency"] else None
        entries[match["word"]] = DictionaryEntry(frequency=frequency, tag=match["tag"])
    return entries


def read_variants(name_node: Node, find_files: InheritedFileFinder) -> dict[int, str]:
    """Read the word list that `name_node` names, whose lines are `variant standard`, as a `str.translate` table."""
    table = {}
    for line, location in _iter_lexicon_lines(name_node, find_files):
        if len(line) != 3 or line[1] != " ":
            raise PackError("expected a character, a space and the character that stands for it", location)
        variant, standard = line.split(" ")
        table[ord(variant)] = standard
    return table


def _iter_lexicon_lines(name_node: Node, find_files: InheritedFileFinder) -> Iterator[tuple[str, SourceLocation]]:
    """Yield the entries in order, base pack first, so that a later entry overrides an earlier one."""
    relative_path = f"{LEXICONS_DIRECTORY}/{name_node.as_string()}{LEXICON_SUFFIX}"
    if not (files := find_files(relative_path)):
        raise name_node.make_error(f"there is no word list {relative_path}")
    for file in files:
        for line_number, raw_line in enumerate(read_pack_text(file).split("\n"), 1):
            if (line := " ".join(raw_line.split())) and not line.startswith("# "):
                yield line, SourceLocation(str(file), line_number)
