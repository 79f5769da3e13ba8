"""Apply the `renamed` entries of `pack.yaml` to files that use the old names, and infer undeclared renames."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from corefsieve.packs.nodes import MappingNode, Node, ScalarNode, SequenceNode
from corefsieve.packs.sections import ATTRIBUTE_VARIABLES, FallbackKey, find_mapping, set_entry, update_mapping

_RENAMEABLE_PATH_PATTERN = re.compile(
    r"(words|mentions|predicates|extract|prune|constraints|sieves|schemes|features|lexicons|facts|repairs"
    r"|learning/(tables|thresholds)|naming|spelling|parser|constituents|segmenter)(/[^/]+)+"
)
# The parts of a path that the short paths of tuned files, confidences and classifiers omit.
_SHORT_PATH_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"sieves/([^/]+)(?:/rules/([^/]+))?(?:/when/([^/]+))?",
        r"(prune|constraints)/([^/]+)(?:/when/([^/]+))?",
        r"(?:schemes|learning/thresholds)/([^/]+)",
    )
]
_MIN_SIMILARITY = 0.5
_MIN_SIMILARITY_MARGIN = 0.1
_IDENTIFIER_PARENTS = ("predicates", "facts", "learning/tables", "learning/thresholds")
_LITERAL_PATTERN = r""""[^"]*"|'[^']*'|(?<=matches )/(?:\\.|[^/])*/"""


@dataclass(frozen=True)
class Rename:
    """The entry at `path` has been renamed to `new_name`, within the same parent."""

    path: str
    new_name: str

    @property
    def parent_path(self) -> str:
        """The path of the mapping that holds the entry."""
        return self.path.rpartition("/")[0]

    @property
    def old_name(self) -> str:
        """The last name of `path`."""
        return self.path.rpartition("/")[2]

    def update_path(self, path: str, old_path: str | None = None) -> str:
        """Return `path` after the rename. `old_path` is the renamed entry's path in the notation of `path`."""
        old_path = old_path or self.path
        if not f"{path}/".startswith(f"{old_path}/"):
            return path
        return old_path.removesuffix(self.old_name) + self.new_name + path.removeprefix(old_path)

    def update_short_path(self, short_path: str) -> str:
        """Return the new name of a classifier, a threshold, a `sieve/rule` or a relaxable condition."""
        for pattern in _SHORT_PATH_PATTERNS:
            if match := pattern.fullmatch(self.path):
                return self.update_path(short_path, "/".join(filter(None, match.groups())))
        return short_path

    def update_expression(self, text: str) -> str:
        """Return the expression `text` with the new name. Attributes keep their old names, as aliases."""
        old_name = re.escape(self.old_name)
        if self.parent_path == "lexicons":
            pattern = rf"(?<=@){old_name}(?![\w-])"
        elif self.parent_path in _IDENTIFIER_PARENTS:
            lookahead = r"(?![\w(])" if self.parent_path == "learning/thresholds" else r"(?=\s*\()"
            pattern = rf"(?<![\w.@]){old_name}{lookahead}"
        elif self.parent_path == "extract" and ".source" in text:
            return text.replace(f'"{self.old_name}"', f'"{self.new_name}"')
        elif ".draft_rule" in text:
            return re.sub(r'"([^"]+/[^"]+)"', lambda match: f'"{self.update_short_path(match[1])}"', text)
        else:
            return text
        return re.sub(f"({_LITERAL_PATTERN})|{pattern}", lambda match: match[1] or self.new_name, text)

    def update_sections(self, sections: MappingNode) -> MappingNode:
        """Return `sections` with the entry and all references to it renamed."""
        sections = update_mapping(sections, self.parent_path.split("/"), self._rename_entry)
        return map_scalars(sections, self._update_reference).as_mapping()

    def add_alias(self, sections: MappingNode) -> MappingNode:
        """If the entry is an attribute, return `sections` with its old name defined as its new one."""
        if self.parent_path not in ATTRIBUTE_VARIABLES:
            return sections
        expression = ScalarNode(sections.location, f"{ATTRIBUTE_VARIABLES[self.parent_path]}.{self.new_name}")
        return set_entry(sections, self.path, (FallbackKey(sections.location, self.old_name), expression))

    def _rename_entry(self, parent: MappingNode) -> MappingNode:
        if self.old_name not in parent:
            return parent
        renamed = MappingNode(parent.location)
        for name, (key, value) in parent.entries.items():
            if name == self.old_name:
                renamed.add_entry(replace(key, value=self.new_name + key.value.removeprefix(name)), value)
            elif name != self.new_name or not isinstance(key, FallbackKey):
                renamed.add_entry(key, value)
        return renamed

    def _update_reference(self, names: tuple[str, ...], text: str) -> str:
        match names:
            case (*parent_names, _, "before" | "after") if "/".join(parent_names) == self.parent_path:
                return self.new_name if text == self.old_name else text
            case ("prune", _, "classifier", "replaces"):
                return self.update_short_path(f"prune/{text}").removeprefix("prune/")
            case ("sieves", _, "classifier", "replaces") | ("extract", _, "only-for"):
                return self.update_short_path(text)
            case ("sieves", _, "despite"):
                return self.new_name if self.path == f"constraints/{text}" else text
            case (*_, "classifier", "use"):
                return self.new_name if self.path == f"features/{text}" else text
            case ("parser", "variants") | ("segmenter", "dictionary"):
                return self.new_name if self.path == f"lexicons/{text}" else text
            case (*_, "examples"):
                return text
        return self.update_expression(text)


def map_scalars(node: Node, update: Callable[[tuple[str, ...], str], str], names: tuple[str, ...] = ()) -> Node:
    """Return a copy of `node` in which each scalar value is `update(names that lead to it, value)`."""
    if isinstance(node, MappingNode):
        return replace(
            node,
            entries={
                name: (key, map_scalars(value, update, (*names, name))) for name, (key, value) in node.entries.items()
            },
        )
    if isinstance(node, SequenceNode):
        return replace(node, items=[map_scalars(item, update, names) for item in node.items])
    return replace(node, value=update(names, node.value)) if isinstance(node, ScalarNode) else node


def parse_renames(settings: MappingNode) -> list[tuple[int, Rename]]:
    """Return (version, rename) for the `renamed` key of `settings`, in ascending order of version."""
    return sorted(_iter_renames(settings.get_mapping("renamed")), key=lambda entry: entry[0])


def _iter_renames(versions: MappingNode) -> Iterator[tuple[int, Rename]]:
    for version_key, entries in versions.entries.values():
        for key, new_name in entries.as_mapping().entries.values():
            if not _RENAMEABLE_PATH_PATTERN.fullmatch(key.value):
                raise key.make_error(f"expected a path such as sieves/NAME or mentions/NAME, got '{key.value}'")
            if not re.fullmatch(r"[\w-]+", new_name.as_string()):
                raise new_name.make_error(f"expected the new name without its path, got '{new_name.as_string()}'")
            yield version_key.as_integer(), Rename(key.value, new_name.as_string())


def apply_renames[Value](update: Callable[[Rename, Value], Value], renames: Iterable[Rename], value: Value) -> Value:
    """Return `value` after `update`, a method of `Rename`, for each of `renames` in order."""
    for rename in renames:
        value = update(rename, value)
    return value


def match_unambiguously(
    old_names: Iterable[str], new_names: Collection[str], compute_similarity: Callable[[str, str], float]
) -> dict[str, str]:
    """Pair the names that are similar, and clearly more so than either is to any other. An exact match wins."""
    scores = {(old, new): compute_similarity(old, new) for old in old_names for new in new_names}
    return {
        old: new
        for (old, new), score in scores.items()
        if score >= _MIN_SIMILARITY
        and all(
            score - rival_score >= _MIN_SIMILARITY_MARGIN or rival_score < score == 1
            for rival, rival_score in scores.items()
            if (rival[0] == old) != (rival[1] == new)
        )
    }


def update_tuned_file(tuned: MappingNode, renames: Sequence[Rename]) -> MappingNode:
    """Return the contents of a tuned file with the new names of its thresholds and relaxed conditions."""

    def update_name(name: str) -> str:
        return apply_renames(Rename.update_short_path, renames, name)

    def update_thresholds(thresholds: MappingNode) -> MappingNode:
        return replace(thresholds, entries={update_name(name): entry for name, entry in thresholds.entries.items()})

    if not renames:
        return tuned
    for names in (["thresholds"], *([name, "thresholds"] for name, _ in tuned if find_mapping(tuned, [name]).entries)):
        tuned = update_mapping(tuned, names, update_thresholds)
    return map_scalars(tuned, lambda names, text: update_name(text) if names[-1] == "relaxed" else text).as_mapping()
