"""Find a pack and the packs that it extends, and read the directory of each."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from importlib import resources
from pathlib import Path

from corefsieve.dsl.builtins import FUNCTIONS
from corefsieve.dsl.facts import FactTable, VectorTable
from corefsieve.errors import PackError, SourceLocation, UnknownNameError, format_unknown_name
from corefsieve.packs import edited_copies, file_format, layout
from corefsieve.packs.diagnostics import capture_errors, report_error
from corefsieve.packs.edited_copies import EditedCopy
from corefsieve.packs.layer import InducedFile, Layer, is_abstract_pack
from corefsieve.packs.layer_upgrades import upgrade_layers
from corefsieve.packs.name_record import NameRecord
from corefsieve.packs.nodes import MappingNode, Node, read_pack_text, read_yaml
from corefsieve.packs.sections import build_file_mapping, collect_file_sections, collect_sections, set_entry

WITHOUT_CLASSIFIERS_KEY = file_format.WITHOUT_CLASSIFIERS_KEY
RULE_FILE_STEMS = tuple(file_format.ROOT_FILES)

_MISTAKEN_SUFFIXES = ("", ".yml", ".yaml", ".txt", ".csv")


def list_shipped_packs(*, include_abstract: bool = False) -> dict[str, Path]:
    """Return the directory of each shipped pack, by name."""
    files = sorted(Path(str(resources.files("corefsieve.rules"))).glob(f"*/{layout.SETTINGS_FILENAME}"))
    return {
        file.parent.name: file.parent for file in files if include_abstract or not is_abstract_pack(read_yaml(file))
    }


def find_pack(name: str, base_directory: Path = Path(), location: SourceLocation | None = None) -> Path:
    """Return the directory of a pack.

    Args:
        name: A shipped pack's name or a path. A shipped name takes precedence; `./en` is a path.
        base_directory: The directory against which a relative path is resolved.
        location: The location to report in an error.

    Raises:
        PackError: If there is no such pack.
    """
    directory = list_shipped_packs(include_abstract=True).get(name) or base_directory / Path(name).expanduser()
    if (directory / layout.SETTINGS_FILENAME).is_file():
        return directory
    if directory.is_dir():
        raise PackError(f"the directory {directory} is not a pack: it has no {layout.SETTINGS_FILENAME}", location)
    message = f"{format_unknown_name('pack', name, list_shipped_packs())} (a pack is a shipped name or a directory)"
    raise UnknownNameError(message, location, name)


def read_layers(name: str) -> list[Layer]:
    """Read the pack `name` and the packs that it extends. The base pack is first, and `name` is last."""
    layers = [_LayerReader(find_pack(name), []).read_layer()]
    while "extends" in layers[0].settings:
        extends = layers[0].settings["extends"]
        directory = find_pack(extends.as_string(), layers[0].directory, extends.location)
        if any(directory.samefile(layer.directory) for layer in layers):
            raise extends.make_error(f"circular 'extends': '{extends.as_string()}' extends this pack")
        layers.insert(0, _LayerReader(directory, [layer.directory for layer in layers]).read_layer())
    return upgrade_layers(layers)


def read_layers_from_directories(directories: Sequence[Path]) -> list[Layer]:
    """Read a pack whose `extends` chain is already resolved to `directories`, base first."""
    readers = (_LayerReader(directory, directories[depth + 1 :]) for depth, directory in enumerate(directories))
    return upgrade_layers([reader.read_layer() for reader in readers])


@dataclass
class _LayerReader:
    """Reads one pack's directory, substituting the edited copies in `extending_directories`."""

    directory: Path
    extending_directories: Sequence[Path]
    effective_paths: dict[Path, Path] = field(default_factory=dict)
    copies: list[EditedCopy] = field(default_factory=list)

    @cached_property
    def _record(self) -> NameRecord:
        return NameRecord(self.directory)

    def read_layer(self) -> Layer:
        settings = self._read_settings()
        _report_misspelled_directories(self.directory)
        root_files = self._read_root_files()
        knowledge = root_files.pop("knowledge", None)
        return Layer(
            directory=self.directory,
            settings=settings,
            sections=self._collect_root_sections(root_files, settings.location),
            genres={
                genre: self._collect_overlay(
                    f"{layout.GENRES_DIRECTORY}/{file.name}",
                    _read_rule_file(file).as_mapping(*file_format.GENRE_FILE.keys),
                )
                for genre, file in self._iter_files(layout.GENRES_DIRECTORY, layout.RULE_SUFFIX)
            },
            knowledge=knowledge
            and self._collect_overlay("knowledge.yaml", knowledge.as_mapping(*file_format.KNOWLEDGE_FILE.keys)),
            tuned={
                genre: _read_rule_file(file).as_mapping(*file_format.TUNED_FILE.keys)
                for genre, file in self._iter_files(layout.TUNED_DIRECTORY, layout.RULE_SUFFIX)
            },
            lexicons={
                name: _read_lexicon(file)
                for name, file in self._iter_files(layout.LEXICONS_DIRECTORY, layout.LEXICON_SUFFIX)
            },
            facts=self._read_facts(),
            effective_paths=self.effective_paths,
            copies=self.copies,
            induced={
                file: read_induced_file(file)
                for _, file in self._iter_files(layout.INDUCED_DIRECTORY, layout.RULE_SUFFIX)
            },
            induction_file=self.effective_paths.get(self.directory / layout.INDUCTION_FILENAME),
            record=self._record,
        )

    def _read_settings(self) -> MappingNode:
        """Read `pack.yaml`. A copy of it hides neither later renames nor an abstract parent that was inserted."""
        file = self.directory / layout.SETTINGS_FILENAME
        settings = read_yaml(effective_path := self._resolve_path(file))
        _check_format_version(settings["format"])
        if effective_path != file:
            original = read_yaml(file)
            settings = set_entry(settings, "renamed", original.entries.get("renamed"))
            if "extends" in original and "extends" in settings:
                parent = read_yaml(find_pack(original["extends"].as_string(), self.directory) / file.name)
                grandparent = parent["extends"].as_string() if "extends" in parent else None
                if is_abstract_pack(parent) and grandparent == settings["extends"].as_string():
                    settings = set_entry(settings, "extends", original.entries["extends"])
        return settings.as_mapping(*file_format.SETTINGS.keys)

    def _resolve_path(self, file: Path) -> Path:
        """Return the path to read for `file`, and record it in `effective_paths`."""
        copy = edited_copies.find_copy(file, self.directory, self.extending_directories)
        self.effective_paths[file] = copy[1] if copy else file
        return self.effective_paths[file]

    def _compare_copy(self, relative_path: str, contents: MappingNode) -> EditedCopy | None:
        """If `contents` were read from a copy of the file at `relative_path`, compare them with its baseline."""
        file = self.directory / relative_path
        if not (copy := edited_copies.find_copy(file, self.directory, self.extending_directories)):
            return None
        original = file, collect_file_sections(relative_path, _read_rule_file(file))
        edited = copy[1], collect_file_sections(relative_path, contents)
        return EditedCopy.compare(copy[0], self._record, original, edited)

    def _collect_overlay(self, relative_path: str, contents: MappingNode) -> MappingNode:
        """Return the sections of a genre file or of `knowledge.yaml`."""
        copy, sections = self._compare_copy(relative_path, contents), collect_sections(contents)
        return copy.restore_gained_definitions(sections) if copy else sections

    def _collect_root_sections(self, root_files: dict[str, MappingNode], location: SourceLocation) -> MappingNode:
        """Return the sections of `root_files`, and record those that were read from copies in `copies`."""
        copies = (self._compare_copy(stem + layout.RULE_SUFFIX, contents) for stem, contents in root_files.items())
        self.copies += filter(None, copies)
        for copy in self.copies:
            root_files = copy.remove_later_duplicates(root_files, self._record)
        sections = collect_sections(build_file_mapping(root_files, location))
        for copy in self.copies:
            sections = copy.restore_gained_definitions(sections)
        return sections

    def _iter_files(self, subdirectory: str, suffix: str) -> Iterator[tuple[str, Path]]:
        """Yield the stem and the effective path of each file with `suffix` in `subdirectory`."""
        for stem, file in _find_files(self.directory / subdirectory, suffix).items():
            yield stem, self._resolve_path(file)

    def _read_root_files(self) -> dict[str, MappingNode]:
        """Read the rule files in the root directory, except the settings, by stem."""
        contents = {}
        for stem, file in _find_files(self.directory, layout.RULE_SUFFIX, RULE_FILE_STEMS).items():
            if stem not in RULE_FILE_STEMS:
                valid_names = (valid_stem + layout.RULE_SUFFIX for valid_stem in RULE_FILE_STEMS)
                error = Node(SourceLocation(str(file), 1)).make_unknown_name_error("rule file", file.name, valid_names)
                report_error(error, _iter_possible_names(file))
            elif file.name == layout.INDUCTION_FILENAME:
                self._resolve_path(file)
            elif file.name != layout.SETTINGS_FILENAME:
                contents[stem] = _read_rule_file(self._resolve_path(file))
        return contents

    def _read_facts(self) -> dict[str, FactTable | VectorTable]:
        directory = self.directory / layout.FACTS_DIRECTORY
        facts: dict[str, FactTable | VectorTable] = {
            file.stem: VectorTable(file) for file in sorted(directory.glob(f"[!.]*{layout.ARRAY_SUFFIX}"))
        }
        for name, file in self._iter_files(layout.FACTS_DIRECTORY, layout.FACT_TABLE_SUFFIX):
            with capture_errors(name):
                facts[name] = FactTable.from_text(read_pack_text(file), file)
        for name in facts:
            if not name.isidentifier() or name in FUNCTIONS:
                message = f"'{name}' can't name facts: use a new name of letters, digits and '_'"
                raise PackError(message, SourceLocation(str(directory)))
        return facts


def read_induced_file(file: Path) -> InducedFile:
    """Read a file that has the layout of a genre file, and also `format`, `features` and `lexicons`."""
    contents = _read_rule_file(file).as_mapping(*file_format.INDUCED_FILE.keys)
    if "format" in contents:
        _check_format_version(contents["format"], file_format.INDUCED_FORMAT_VERSION)
    files = {name: entry for name, entry in contents.entries.items() if name not in ("format", "lexicons")}
    return InducedFile(
        sections=collect_sections(MappingNode(contents.location, files)),
        lexicons={name: frozenset(node.as_strings()) for name, node in contents.get_mapping("lexicons")},
    )


def _check_format_version(node: Node, expected: int = file_format.PACK_FORMAT_VERSION) -> None:
    if (version := node.as_integer()) != expected:
        raise node.make_error(f"this is pack format {version}, and this corefsieve reads format {expected}")


def _report_misspelled_directories(directory: Path) -> None:
    for entry in sorted(directory.iterdir()):
        if not entry.is_dir() or entry.name in layout.SUBDIRECTORIES:
            continue
        if matches := get_close_matches(entry.name.lower(), layout.SUBDIRECTORIES, n=1, cutoff=0.8):
            error = PackError(f"this directory would be ignored; rename it to {matches[0]}", SourceLocation(str(entry)))
            report_error(error, (file.stem for file in entry.iterdir()))


def _read_rule_file(file: Path) -> MappingNode:
    """Read `file`. If it is invalid, report the error and return an empty mapping."""
    try:
        return read_yaml(file)
    except PackError as error:
        report_error(error, _iter_possible_names(file))
        return MappingNode(SourceLocation(str(file), 1))


def _iter_possible_names(file: Path) -> Iterator[str]:
    """Yield the names that an unusable `file` might have defined: its stem, and every word in it."""
    yield file.name.partition(".")[0]
    with suppress(PackError):
        yield from re.findall(r"[\w-]+", read_pack_text(file))


def _find_files(directory: Path, suffix: str, expected_stems: Collection[str] = ()) -> dict[str, Path]:
    """Return the files with `suffix` by stem, and report the files that appear to have the wrong suffix.

    If `expected_stems` is not empty, only `.yml` files and files with those stems are reported.
    """
    files = {}
    for file in sorted(directory.glob("[!.]*")):
        stem = file.name.partition(".")[0]
        if file.suffix == suffix:
            files[file.stem] = file
        elif (
            file.is_file()
            and file.suffix.lower() in _MISTAKEN_SUFFIXES
            and (not expected_stems or stem in expected_stems or file.suffix == ".yml")
        ):
            error = PackError(f"this file would be ignored; rename it to {stem}{suffix}", SourceLocation(str(file), 1))
            report_error(error, _iter_possible_names(file))
    return files


def _read_lexicon(file: Path) -> frozenset[str]:
    entries: list[str] = []
    with capture_errors():
        entries = [" ".join(line.split()) for line in re.sub("[\ufeff\u200b]", "", read_pack_text(file)).split("\n")]
    return frozenset(entry for entry in entries if entry and not entry.startswith("# "))
