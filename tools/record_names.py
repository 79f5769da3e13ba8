"""Record the names inside the shipped packs as a revision: `python -m tools.record_names REVISION`."""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from corefsieve.packs import layout
from corefsieve.packs.file_format import DIRECTIVES
from corefsieve.packs.layers import read_layers
from corefsieve.packs.migrations import Rename, apply_renames
from corefsieve.packs.name_record import LAYOUT_MARKER, RECORD_FILENAME, Digests, NameRecord, compute_digests
from corefsieve.packs.nodes import read_yaml
from corefsieve.packs.sections import collect_file_sections
from corefsieve.utils.files import write_atomically

RULES_DIRECTORY = Path(__file__).parent.parent / "rules"
_RESOURCE_PATTERNS = ("lexicons/*.txt", "facts/*.tsv", "facts/*.npz")
# The keys of these mappings are options of the pack format, and not names.
_OPTION_PARENTS = ("search", "classifier")


def compute_pack_digests(directory: Path) -> dict[str, Digests]:
    """Return the digests of each rule file by relative path. Word lists, facts and genres have only names."""
    digests = {}
    for file in (*directory.glob("*.yaml"), *directory.glob(f"{layout.GENRES_DIRECTORY}/*.yaml")):
        relative_path = file.relative_to(directory).as_posix()
        if relative_path not in (layout.SETTINGS_FILENAME, layout.INDUCTION_FILENAME):
            digests[relative_path] = compute_digests(collect_file_sections(relative_path, read_yaml(file)), file)
    names = [f"{file.parent.name}/{file.stem}" for pattern in _RESOURCE_PATTERNS for file in directory.glob(pattern)]
    names += [f"genres/{name}" for name, _ in read_yaml(directory / layout.SETTINGS_FILENAME).get_mapping("genres")]
    return digests | {layout.SETTINGS_FILENAME: dict.fromkeys(sorted(names), "0")}


def iter_missing_names(directory: Path) -> Iterator[str]:
    """Yield each recorded path of a pack that none of its layers has, under its own or a declared new name."""
    layers = read_layers(str(directory))
    current_paths = {
        path for layer in layers for digests in compute_pack_digests(layer.directory).values() for path in digests
    }
    for path in sorted({path for path, _ in layers[-1].record.iter_entries()} - {LAYOUT_MARKER}):
        *_, parent_name, name = path.split("/")
        is_name = name not in DIRECTIVES and parent_name not in _OPTION_PARENTS
        if is_name and apply_renames(Rename.update_path, layers[-1].renames, path) not in current_paths:
            yield path


def record_revision(source_directory: Path, output_directory: Path, revision: int) -> None:
    """Write the names of the pack in `source_directory` to the record in `output_directory`."""
    lines = list(NameRecord(output_directory).format_with_revision(revision, compute_pack_digests(source_directory)))
    write_atomically(lines, output_directory / RECORD_FILENAME)


def main() -> None:
    """Record every shipped pack."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("revision", type=int, help="the release's number; an unreleased one can be recorded again")
    parser.add_argument("--source", type=Path, default=RULES_DIRECTORY, help="the rules directory of that release")
    options = parser.parse_args()
    if options.revision < 1:
        parser.error(f"revision must be >= 1, got {options.revision}")
    for file in sorted(options.source.glob(f"*/{layout.SETTINGS_FILENAME}")):
        record_revision(file.parent, RULES_DIRECTORY / file.parent.name, options.revision)


if __name__ == "__main__":
    main()
