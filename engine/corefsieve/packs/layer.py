"""The contents of one pack's directory."""

from dataclasses import dataclass
from pathlib import Path

from corefsieve.dsl.facts import FactTable, VectorTable
from corefsieve.packs import layout
from corefsieve.packs.edited_copies import EditedCopy
from corefsieve.packs.migrations import Rename
from corefsieve.packs.name_record import NameRecord
from corefsieve.packs.nodes import MappingNode


@dataclass(frozen=True)
class InducedFile:
    """The contents of a file in `induced/`."""

    sections: MappingNode
    lexicons: dict[str, frozenset[str]]


@dataclass(frozen=True)
class Layer:
    """The contents of one pack's directory, without what it inherits."""

    directory: Path
    settings: MappingNode
    sections: MappingNode
    genres: dict[str, MappingNode]
    """The sections that each genre overrides."""
    knowledge: MappingNode | None
    """The sections that are overridden for documents with user annotations."""
    tuned: dict[str, MappingNode]
    lexicons: dict[str, frozenset[str]]
    facts: dict[str, FactTable | VectorTable]
    effective_paths: dict[Path, Path]
    """Maps each rule file and word list to the file that was read: itself, or an extending pack's edited copy."""
    copies: list[EditedCopy]
    """The extending packs' copies of its rule files."""
    induced: dict[Path, InducedFile]
    """The files that `induce` and `fit` wrote, in the order in which they apply after `sections`."""
    induction_file: Path | None
    """The templates of induction, which resolving does not read."""
    record: NameRecord
    renames: tuple[Rename, ...] = ()
    """The renames that have been applied to its rules, and that apply to its tuned and learned files."""

    @property
    def name(self) -> str:
        """The name by which extending packs refer to it in `edited/` and `written-for`."""
        return self.directory.resolve().name

    def list_required_files(self) -> list[Path]:
        """Return the files in `directory` that resolving or tuning may read."""
        files = layout.list_pack_files(self.directory, layout.FileRole.REQUIRED)
        return [file for file in files if file.is_file() and file.suffix in layout.KNOWN_SUFFIXES]


def is_abstract_pack(settings: MappingNode) -> bool:
    """Return whether the contents of a `pack.yaml` declare a pack that can only be extended."""
    return "abstract" in settings and settings["abstract"].as_boolean()
