"""Format induced rules as YAML, and apply or store them without touching a user's own files."""

import hashlib
import json
import re
import textwrap
from collections.abc import Container, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from corefsieve.induction.rules import InducedRule
from corefsieve.induction.templates import Templates, Tree
from corefsieve.packs.file_format import INDUCED_FORMAT_VERSION
from corefsieve.packs.layers import read_induced_file
from corefsieve.packs.layout import INDUCED_DIRECTORY
from corefsieve.packs.nodes import use_unsaved_texts
from corefsieve.packs.pack import Pack

RULES_FILE = f"{INDUCED_DIRECTORY}/rules.yaml"
CLASSIFIERS_FILE = f"{INDUCED_DIRECTORY}/trained.yaml"
_HEADER = """\
# Written by `corefsieve {command}`, which replaces this file when it runs again. If you edit it, that run keeps your
# version in force as {directory}/edited-N.yaml. These entries apply after those of the pack's other files.
# checksum: {checksum}
"""
_CHECKSUM_PATTERN = re.compile(r"(?m)^# checksum: (\w+)\n")
_SECTION_ORDER = ("schemes", "mentions", "sieves", "constraints", "attributes", "features", "lexicons")
_LINE_WIDTH = 120
_FLOW_KEYS = ("search", "use", "replaces")


def build_tree(rules: Iterable[InducedRule]) -> tuple[Tree, dict[tuple[str, ...], list[str]]]:
    """Return the rules as one tree, and the comment lines above each rule's key."""
    tree: Tree = {}
    comments: dict[tuple[str, ...], list[str]] = {}
    for rule in rules:
        parent = tree
        for depth, key in enumerate(rule.parents, 1):
            parent = parent.setdefault(key, deepcopy(rule.context) if depth == len(rule.parents) - 1 else {})
        key, body = rule.name + "?" * (rule.is_optional and isinstance(rule.body, str)), deepcopy(rule.body)
        if rule.is_optional and isinstance(body, dict):
            body["optional"] = "true"
        lines = comments[*rule.parents, key] = []
        if evidence := rule.evidence:
            lines.append(
                f"Fixes {len(evidence.fixed)} links and breaks {len(evidence.broken)}, in {evidence.document_count} "
                f"documents. Gain: {evidence.gain:+.2f}."
            )
        if rule.is_example_runnable and isinstance(body, dict):
            body["examples"] = [rule.example]
        elif rule.example:
            lines.append(f"Example: {rule.example}")
        parent[key] = body
        if rule.word_lists:
            tree.setdefault("lexicons", {}).update(rule.word_lists)
    return tree, comments


def format_tree(tree: Tree, templates: Templates, comments: Mapping[tuple[str, ...], list[str]] | None = None) -> str:
    """Return the text of an induced file, with the definitions that `tree` needs."""
    tree = merge_trees(tree, templates.collect_definitions(_iter_expressions(tree)))
    sections = ["\n".join(_iter_lines({key: tree[key]}, (), comments or {})) for key in _SECTION_ORDER if key in tree]
    return "\n\n".join([f"format: {INDUCED_FORMAT_VERSION}", *sections]) + "\n"


def format_rules(rules: Iterable[InducedRule], templates: Templates) -> str:
    tree, comments = build_tree(rules)
    return format_tree(tree, templates, comments)


def format_rule(rule: InducedRule) -> Iterator[str]:
    """Yield the lines of one rule and of its word lists, without the keys above it."""
    tree, comments = build_tree([replace(rule, parents=())])
    return _iter_lines(tree, (), comments)


def merge_trees(base: Tree, changes: Tree) -> Tree:
    merged = dict(base)
    for key, value in changes.items():
        merged[key] = merge_trees(base[key], value) if isinstance(base.get(key), dict) else value
    return merged


def apply_text(pack: Pack, text: str | None, name: str = RULES_FILE) -> Pack:
    """Return `pack` as it would be if its induced file `name` held `text`, or did not exist if that is None."""
    layer, file = pack.layers[-1], pack.directory / name
    induced = {path: changes for path, changes in layer.induced.items() if path != file}
    if text is not None:
        with use_unsaved_texts({file: text}):
            induced[file] = read_induced_file(file)
    # Tuned files may name rules that are being replaced, so the caller supplies the settings.
    result = Pack(pack.name, [*pack.layers[:-1], replace(layer, induced=dict(sorted(induced.items())), tuned={})])
    return result if pack.has_classifiers else result.copy_without_classifiers()


def add_header(text: str, command: str) -> str:
    return _HEADER.format(command=command, directory=INDUCED_DIRECTORY, checksum=_compute_checksum(text)) + text


def is_edited(file: Path) -> bool:
    """Whether the file exists, and differs in more than whitespace from what a command wrote."""
    if not file.is_file():
        return False
    *_, body = parts = _CHECKSUM_PATTERN.split(file.read_text("utf-8-sig", "replace"), maxsplit=1)
    return len(parts) != 3 or parts[1] != _compute_checksum(body) or parts[0].count("\n") != _HEADER.count("\n") - 1


def choose_edited_path(directory: Path, reserved: Container[str]) -> str:
    """Return an unused path in the pack `directory` for an induced file that the user has edited."""
    names = (f"{INDUCED_DIRECTORY}/edited-{number}.yaml" for number in count(1))
    return next(name for name in names if name not in reserved and not (directory / name).exists())


def _compute_checksum(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:16]


def _iter_expressions(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _iter_expressions(item) if key not in ("examples", "lexicons") else ()
    else:
        yield from value if isinstance(value, list) else [value]


def _iter_lines(tree: Tree, keys: tuple[str, ...], comments: Mapping[tuple[str, ...], list[str]]) -> Iterator[str]:
    indent = "  " * len(keys)
    for key, value in tree.items():
        # Corpus text must not end a comment's line.
        yield from (f"{indent}# {_remove_controls(line)}" for line in comments.get((*keys, key), ()))
        heading = f"{indent}{_format_scalar(key)}:"
        if key in _FLOW_KEYS:
            yield f"{heading} {yaml.dump(value, Dumper=_Dumper, default_flow_style=True, sort_keys=False).strip()}"
        elif isinstance(value, dict):
            yield heading
            yield from _iter_lines(value, (*keys, key), comments)
        elif isinstance(value, list):
            yield heading
            yield from (f"{indent}  - {_format_scalar(item)}" for item in value)
        else:
            yield from _format_entry(heading, value, indent)


def _format_entry(heading: str, text: str, indent: str) -> list[str]:
    """Fold an expression that would pass the line width."""
    if len(line := f"{heading} {_format_scalar(text)}") <= _LINE_WIDTH:
        return [line]
    prefix = f"{indent}  "
    lines = textwrap.wrap(
        text,
        _LINE_WIDTH,
        initial_indent=prefix,
        subsequent_indent=prefix,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [f"{heading} >-", *lines]


class _Dumper(yaml.SafeDumper):
    """Packs read every scalar as text, so one that looks like a number or a boolean needs no quotation marks."""

    yaml_implicit_resolvers = {}  # noqa: RUF012 - PyYAML's own class attribute


@lru_cache(maxsize=10_000)
def _format_scalar(text: str) -> str:
    plain = yaml.dump([text], Dumper=_Dumper, allow_unicode=True, width=len(text) + 100)[2:-1]
    return json.dumps(text, ensure_ascii=False) if plain != text and '"' not in text and text.isprintable() else plain


def _remove_controls(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
