"""Create a pack that extends another and gives the same results until it is edited."""

import json
import os
import textwrap
from collections.abc import Iterable
from pathlib import Path

from corefsieve.errors import PackError, SourceLocation
from corefsieve.packs.file_format import PACK_FORMAT_VERSION
from corefsieve.packs.layers import list_shipped_packs, read_layers
from corefsieve.packs.layout import LEXICONS_DIRECTORY, SETTINGS_FILENAME
from corefsieve.packs.migrations import parse_renames
from corefsieve.packs.pack import GENERAL_GENRE, Pack

# In every template except the first, the lines after the last bare `#` are valid rules when uncommented.
_FILE_TEMPLATES = {
    SETTINGS_FILENAME: """\
# This pack holds only what differs from the one that it extends. With this directory as DIR:
#   corefsieve check --pack DIR              finds mistakes, and runs the rules' examples
#   corefsieve evaluate GOLD --pack DIR      scores it on annotated files
#   corefsieve train GOLD --pack DIR         counts its tables and fits its classifiers
#   corefsieve tune GOLD --pack DIR          sets its thresholds, and relaxes conditions marked with `?`
format: {format}
description: {description}
extends: {extends}
{written_for}# Inherited examples are run only if they are in the pack's language.
{language}
# The default among the schemes; see schemes.yaml.
# scheme: {scheme}
""",
    "attributes.yaml": """\
# Attributes that conditions can use. These add to the inherited ones, or replace those of the same name.
# Word lists go in lexicons/NAME.txt, one entry to a line, and conditions call them @NAME.
# Inherited attributes of words:
{words}
# Inherited attributes of mentions:
{mentions}
#
# mentions:
#   is_long: mention.length > 5
""",
    "mentions.yaml": """\
# Which spans of text are mentions. Extract generously, and prune what can't refer.
# Inherited extraction rules:
{extractions}
# Inherited pruning rules:
{prunings}
#
# prune:
#   very-long:
#     when:
#       too-many-words: mention.length > 40
""",
    "schemes.yaml": """\
# A scheme is applied last: it drops the mentions that your corpus doesn't mark, and moves the edges of the rest.
# Spans are scored exactly, so for a new corpus this is the file to start with.
# Inherited schemes:
{schemes}
#
# {scheme}:
#   drop:
#     whole-sentence: mention.first.starts_sentence and mention.last.next.starts_sentence
""",
    "sieves.yaml": """\
# The passes that link mentions. A new one runs last, unless it says `before:` or `after:` another.
# To drop an inherited sieve, rule or condition, write `its-name: remove`.
# A `?` after a condition's name marks it as one that may be relaxed.
# Give a rule `examples:`, in which [marks]1 with the same number must be linked, and `check` will run them.
#
# Inherited sieves, in order:
{sieves}
#
# same-last-word:
#   search: {{sentences: 2}}
#   rules:
#     in-long-mentions:
#       when:
#         same-word: anaphor.last.lower == candidate.last.lower
#         both-long?: anaphor.length > 2 and candidate.length > 2
""",
}


def create_pack(directory: Path, extends: str, language: str | None = None) -> None:
    """Write the template files of a new pack.

    Args:
        directory: The output directory, which must be new or empty.
        extends: The name or path of the base pack.
        language: The language code, if it differs from the base pack's.

    Raises:
        PackError: If `directory` is a file or is not empty, or the base pack is invalid.
    """
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise PackError("this exists already; name a new or empty directory", SourceLocation(str(directory)))
    base_pack, layers = Pack(extends, allow_abstract=True), read_layers(extends)
    rules = base_pack.get_rules(GENERAL_GENRE)
    if extends not in list_shipped_packs(include_abstract=True):
        extends = Path(os.path.relpath(base_pack.directory.resolve(), directory.resolve())).as_posix()
    versions = {layer.name: version for layer in layers for version, _ in parse_renames(layer.settings)}
    placeholders = {
        "format": PACK_FORMAT_VERSION,
        "description": _format_yaml_scalar(f"{directory.resolve().name}, based on {extends}"),
        "extends": _format_yaml_scalar(extends),
        "written_for": f"written-for: {json.dumps(versions)}\n" if versions else "",
        "language": f"language: {_format_yaml_scalar(language)}"
        if language
        else f"# language: {_format_yaml_scalar(base_pack.language)}",
        "scheme": _format_yaml_scalar(base_pack.default_scheme),
        "schemes": _format_comment_list(base_pack.schemes),
        "extractions": _format_comment_list(rule.name for rule in rules.extractions),
        "prunings": _format_comment_list(rule.name for rule in rules.prunings),
        "sieves": _format_comment_list(sieve.name for sieve in rules.sieves),
        **{
            section: _format_comment_list(
                sorted({name for layer in layers for name, _ in layer.sections.get_mapping(section)})
            )
            for section in ("words", "mentions")
        },
    }
    (directory / LEXICONS_DIRECTORY).mkdir(parents=True)
    for name, template in _FILE_TEMPLATES.items():
        (directory / name).write_text(template.format(**placeholders), encoding="utf-8")


def _format_yaml_scalar(text: str) -> str:
    """Quote `text` unless it is alphanumeric. Any JSON string is a valid YAML scalar."""
    return text if text.isalnum() else json.dumps(text, ensure_ascii=False)


def _format_comment_list(names: Iterable[str]) -> str:
    indent = "#   "
    return textwrap.fill(
        ", ".join(names) or "none", width=120, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
