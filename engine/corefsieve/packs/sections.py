"""Regroup the contents of rule files by section, and address their entries by path.

A path is the names from a section to an entry, joined by `/`, such as `sieves/pronouns/rules/agreeing`.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from corefsieve.errors import PackError, SourceLocation
from corefsieve.packs import file_format
from corefsieve.packs.diagnostics import report_error
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode, SequenceNode

DEFINITION_SECTIONS = tuple(file_format.DEFINITION_FIELDS)
ATTRIBUTE_VARIABLES = {"words": "word", "mentions": "mention"}
"""The variable of each section that defines attributes."""


@dataclass(frozen=True)
class FallbackKey(ScalarNode):
    """The key of a definition that applies only if none of that name is inherited, and is validated only if used."""


def build_file_mapping(contents: dict[str, MappingNode], location: SourceLocation | None = None) -> MappingNode:
    """Return a mapping from file stems to contents, which is the structure of a genre file."""
    return MappingNode(
        location or SourceLocation(""),
        {stem: (ScalarNode(SourceLocation(node.location.file, 1), stem), node) for stem, node in contents.items()},
    )


def collect_sections(files: MappingNode) -> MappingNode:
    """Regroup the contents of `files` by section. Attributes and predicates from all files share one namespace."""
    sections = MappingNode(files.location)
    for name in DEFINITION_SECTIONS:
        sections.add_entry(ScalarNode(files.location, name), MappingNode(files.location))
    for stem, contents in files:
        try:
            _add_sections(sections, files.get_key(stem), contents)
        except PackError as error:
            report_error(error, contents.iter_keys())
    return sections


def _add_sections(sections: MappingNode, stem: ScalarNode, contents: Node) -> None:
    if (spec := file_format.MULTI_SECTION_FILES.get(stem.value)) is None:
        sections.add_entry(stem, contents.as_mapping())
        return
    for name, (key, section) in contents.as_mapping(*spec.keys).entries.items():
        if name in DEFINITION_SECTIONS:
            for entry in section.as_mapping().entries.values():
                sections.get_mapping(name).add_entry(*entry)
        else:
            sections.add_entry(key, section.as_mapping())


def collect_file_sections(relative_path: str, contents: MappingNode) -> MappingNode:
    """Return the sections of the one rule file at `relative_path` in its pack."""
    stem = relative_path.rpartition(".")[0]
    is_overlay = "/" in stem or stem == "knowledge"
    return collect_sections(contents if is_overlay else build_file_mapping({stem: contents}))


def iter_paths(node: Node, prefix: str = "") -> Iterator[tuple[str, Node]]:
    """Yield the path and the value of every nested entry, except examples."""
    for name, value in node if isinstance(node, MappingNode) else ():
        if name != "examples":
            yield prefix + name, value
            yield from iter_paths(value, f"{prefix}{name}/")


def find_mapping(node: Node, names: Sequence[str]) -> MappingNode:
    """Return the mapping that `names` lead to, or an empty mapping if there is none."""
    for name in names:
        node = node[name] if isinstance(node, MappingNode) and name in node else Node(node.location)
    return node if isinstance(node, MappingNode) else MappingNode(node.location)


def update_mapping(
    root: MappingNode, names: Sequence[str], update: Callable[[MappingNode], MappingNode]
) -> MappingNode:
    """Return a copy of `root` with `update` applied to the mapping that `names` lead to. Missing ones are created."""
    if not names:
        return update(root)
    name = names[0]
    child = update_mapping(find_mapping(root, [name]), names[1:], update)
    if not child.entries and not find_mapping(root, [name]).entries:
        return root
    key = root.get_key(name) if name in root else ScalarNode(root.location, name)
    return MappingNode(root.location, {**root.entries, name: (key, child)})


def set_entry(root: MappingNode, path: str, entry: tuple[ScalarNode, Node] | None) -> MappingNode:
    """Return a copy of `root` that has the key and value `entry` at `path`, or nothing there if `entry` is None."""
    *parent_names, name = path.split("/")

    def update_parent(parent: MappingNode) -> MappingNode:
        entries = {**parent.entries, name: entry}
        return MappingNode(parent.location, {name: entry for name, entry in entries.items() if entry})

    return update_mapping(root, parent_names, update_parent)


def compute_content_key(node: Node | None) -> Hashable:
    """Return a key that is equal for nodes with the same content, ignoring locations, whitespace and examples."""
    if isinstance(node, MappingNode):
        return tuple(
            (key.value, compute_content_key(value)) for key, value in node.entries.values() if key.value != "examples"
        )
    if isinstance(node, SequenceNode):
        return tuple(map(compute_content_key, node.items))
    return " ".join(node.value.split()) if isinstance(node, ScalarNode) else None
