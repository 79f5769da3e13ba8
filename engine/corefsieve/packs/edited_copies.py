"""Edited copies of inherited files. `edited/en/sieves.yaml` is read instead of the `sieves.yaml` of the pack `en`.

A copy may predate the file that it replaces. Its *baseline* is the version of that file from which it was made.
Differences from the baseline are the user's edits; the other differences are the base pack's later changes.
"""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from corefsieve.packs.file_format import MULTI_SECTION_FILES
from corefsieve.packs.migrations import Rename, match_unambiguously
from corefsieve.packs.name_record import LAYOUT_MARKER, Digests, NameRecord, compute_digests
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode
from corefsieve.packs.sections import DEFINITION_SECTIONS, FallbackKey, find_mapping, set_entry

COPIES_DIRECTORY = "edited"
_UNRECORDED_REVISION = sys.maxsize
_RULE_PATH_PATTERN = re.compile(r"(sieves|prune|constraints|schemes)/[^/]+")
_DEFINITION_PARENTS = (*DEFINITION_SECTIONS, "features", "learning/tables", "learning/thresholds")


def get_copy_path(file: Path, base_directory: Path, extending_directory: Path) -> Path:
    """Return the path at which the pack in `extending_directory` stores its copy of a `file` of `base_directory`."""
    return extending_directory / COPIES_DIRECTORY / base_directory.resolve().name / file.relative_to(base_directory)


def find_copy(file: Path, base_directory: Path, extending_directories: Sequence[Path]) -> tuple[Path, Path] | None:
    """Return the last of `extending_directories` that has a copy of `file`, and the copy's path, or None."""
    for directory in reversed(extending_directories):
        if (copy_path := get_copy_path(file, base_directory, directory)).is_file():
            return directory, copy_path
    return None


@dataclass(frozen=True)
class EditedCopy:
    """A copy of a rule file, compared with its baseline."""

    owner_directory: Path
    """The directory of the extending pack that holds the copy."""
    relative_path: str
    original: MappingNode
    """The current sections of the file that the copy replaces."""
    revision: int
    """The earliest revision that has the baseline."""
    baseline_paths: frozenset[str]
    edited_paths: frozenset[str]
    """The paths that the user added, changed or deleted."""
    gained_paths: frozenset[str]
    """The paths of `original` that neither the baseline nor the copy has."""
    inferred_renames: Sequence[Rename]
    """The rules of the baseline that `original` has under other names."""

    @classmethod
    def compare(
        cls,
        owner_directory: Path,
        record: NameRecord,
        original: tuple[Path, MappingNode],
        copy: tuple[Path, MappingNode],
    ) -> EditedCopy:
        """Select the most similar version as the baseline. `original` and `copy` are each a file and its sections."""
        relative_path = original[0].relative_to(record.directory).as_posix()
        current, copied = (compute_digests(sections, file) for file, sections in (original, copy))
        versions: dict[int, Digests] = {**record.versions.get(relative_path, {}), _UNRECORDED_REVISION: current}

        def compute_distance(revision: int) -> tuple[bool, int]:
            digests = versions[revision]
            return digests.get(LAYOUT_MARKER) != copied.get(LAYOUT_MARKER), len(digests.items() ^ copied.items())

        revision = min(versions, key=compute_distance)
        baseline = versions[revision]
        return cls(
            owner_directory=owner_directory,
            relative_path=relative_path,
            original=original[1],
            revision=revision,
            baseline_paths=frozenset(baseline),
            edited_paths=frozenset(
                path for path in {*baseline, *copied} if copied.get(path) not in (baseline.get(path), current.get(path))
            )
            | (baseline.keys() & current.keys()) - copied.keys(),
            gained_paths=frozenset(current.keys() - baseline.keys() - copied.keys()),
            inferred_renames=_infer_rule_renames(baseline, current),
        )

    def restore_gained_definitions(self, sections: MappingNode) -> MappingNode:
        """Return `sections` with the definitions that the original gained, for the other files that use them."""
        gained = (entry for entry in iter_definitions(self.original) if entry[0] in self.gained_paths)
        return add_fallback_definitions(sections, gained)

    def remove_later_duplicates(self, root_files: dict[str, MappingNode], record: NameRecord) -> dict[str, MappingNode]:
        """Return `root_files`, by stem, without the definitions of this copy that another file has gained since."""
        own_stem, result = Path(self.relative_path).stem, dict(root_files)
        if own_stem not in MULTI_SECTION_FILES or self.revision == _UNRECORDED_REVISION:
            return result
        for stem in root_files.keys() & MULTI_SECTION_FILES.keys() - {own_stem}:
            earlier_paths = record.get_digests(f"{stem}.yaml", self.revision)
            for path, _, _ in iter_definitions(root_files[own_stem]):
                if path not in earlier_paths:
                    result[stem] = set_entry(result[stem], path, None)
        return result


def iter_definitions(sections: MappingNode) -> Iterator[tuple[str, ScalarNode, Node]]:
    """Yield the path, key and value of each attribute, predicate, feature set, table and threshold."""
    for parent_path in _DEFINITION_PARENTS:
        for name, (key, value) in find_mapping(sections, parent_path.split("/")).entries.items():
            yield f"{parent_path}/{name}", key, value


def add_fallback_definitions(sections: MappingNode, definitions: Iterable[tuple[str, ScalarNode, Node]]) -> MappingNode:
    """Return `sections` with those of `definitions` that it lacks, each under a `FallbackKey`."""
    existing_paths = {path for path, _, _ in iter_definitions(sections)}
    for path, key, value in definitions:
        if path not in existing_paths:
            sections = set_entry(sections, path, (FallbackKey(key.location, key.value), value))
    return sections


def _infer_rule_renames(baseline: Digests, current: Digests) -> list[Rename]:
    """Match each rule that only `baseline` has to the most similar one that only `current` has."""

    def compute_similarity(old_path: str, new_path: str) -> float:
        old_entries, new_entries = (
            {(path.removeprefix(prefix), digest) for path, digest in digests.items() if path.startswith(prefix)}
            for digests, prefix in ((baseline, f"{old_path}/"), (current, f"{new_path}/"))
        )
        is_same_section = old_path.partition("/")[0] == new_path.partition("/")[0]
        return is_same_section * len(old_entries & new_entries) / max(len(old_entries | new_entries), 1)

    old_paths, new_paths = (
        sorted(filter(_RULE_PATH_PATTERN.fullmatch, paths))
        for paths in (baseline.keys() - current.keys(), current.keys() - baseline.keys())
    )
    matches = match_unambiguously(old_paths, new_paths, compute_similarity)
    return [Rename(old_path, new_path.partition("/")[2]) for old_path, new_path in matches.items()]


def build_rule_stubs(paths: Collection[str], location_node: Node, *, with_classifiers: bool) -> MappingNode:
    """Return sections with an empty mapping for each rule among `paths`, and its classifier, for `RuleProvenance`."""
    stubs = MappingNode(location_node.location)
    for path in sorted(paths):
        if _RULE_PATH_PATTERN.fullmatch(path.removesuffix("/classifier") if with_classifiers else path):
            stubs = set_entry(stubs, path, (ScalarNode(stubs.location, path), MappingNode(stubs.location)))
    return stubs
