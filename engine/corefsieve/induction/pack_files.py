"""The generated files of a pack in memory, so that fitting changes the pack only once it has finished."""

import io
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ruamel.yaml import YAML

from corefsieve.induction.rule_file import CLASSIFIERS_FILE, RULES_FILE, choose_edited_path, is_edited
from corefsieve.packs.layers import WITHOUT_CLASSIFIERS_KEY, read_layers_from_directories
from corefsieve.packs.layout import KNOWN_SUFFIXES
from corefsieve.packs.pack import Pack
from corefsieve.utils.files import write_atomically

_RESULT_SUFFIXES = (*KNOWN_SUFFIXES, ".html")
"""The journal and the lock of a scratch copy's study are not results."""

type Changes = dict[str, bytes | None]
"""New contents by path inside a pack's directory. None deletes the file."""


def plan_reset(pack: Pack, names: tuple[str, ...] = (RULES_FILE, CLASSIFIERS_FILE)) -> Changes:
    """Return the changes that remove the generated files `names`. One that the user has edited is renamed instead."""
    changes: Changes = {}
    for name in names:
        if (file := pack.directory / name).is_file():
            changes[name] = None
            if is_edited(file):
                changes[choose_edited_path(pack.directory, changes)] = file.read_bytes()
    return changes


@contextmanager
def open_scratch_pack(pack: Pack, changes: Changes) -> Iterator[ScratchPack]:
    """Yield a temporary copy of the pack's own files, with `changes` applied."""
    with tempfile.TemporaryDirectory(prefix="corefsieve-") as root:
        directory = Path(root, pack.directory.resolve().name)
        own_files = {
            file.relative_to(pack.directory).as_posix(): file for file in pack.layers[-1].list_required_files()
        }
        apply_changes(directory, {name: file.read_bytes() for name, file in own_files.items()} | changes)
        yield ScratchPack(pack, directory)


class ScratchPack:
    """A copy of a pack in `directory`, which extends the same packs as the original."""

    def __init__(self, original: Pack, directory: Path) -> None:
        self._original, self.directory = original, directory

    def load_pack(self, changes: Changes | None = None) -> Pack:
        """Apply `changes` and load the pack. Tuned files lose the names that no longer exist."""
        apply_changes(self.directory, changes or {})
        directories = [*(layer.directory for layer in self._original.layers[:-1]), self.directory]
        *parents, layer = read_layers_from_directories(directories)
        untuned = Pack(self._original.name, [*parents, replace(layer, tuned={})])
        if not layer.tuned:
            return untuned
        for file in self.directory.glob("tuned/*.yaml"):
            _remove_stale_settings(file, untuned)
        return Pack(self._original.name, read_layers_from_directories(directories))

    def collect_changes(self) -> Changes:
        """Return what turns the original's directory into this one."""
        original = self._original.directory
        before = {
            file.relative_to(original).as_posix(): file.read_bytes()
            for file in self._original.layers[-1].list_required_files()
        }
        files = (
            file for file in sorted(self.directory.rglob("*")) if file.is_file() and file.suffix in _RESULT_SUFFIXES
        )
        after = {file.relative_to(self.directory).as_posix(): file.read_bytes() for file in files}
        return {name: after.get(name) for name in after | before if after.get(name) != before.get(name)}


def apply_changes(directory: Path, changes: Mapping[str, bytes | None]) -> None:
    """Write all new contents before any file is deleted, so that an interruption loses nothing."""
    for name, contents in sorted(changes.items(), key=lambda item: (item[1] is None, "edited-" not in item[0])):
        file = directory / name
        if contents is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically([contents], file)


def _remove_stale_settings(file: Path, pack: Pack) -> None:
    """Delete the entries that name replaced induced rules or classifiers, and keep the file's comments."""
    yaml, is_changed = YAML(), False
    contents = yaml.load(file.read_text("utf-8-sig")) or {}
    thresholds = {name for genre in pack.genres for name in pack.get_rules(genre).thresholds}
    for section in (contents, contents.get(WITHOUT_CLASSIFIERS_KEY) or {}):
        for path in [path for path in section.get("relaxed") or () if path not in pack.relaxable_paths]:
            section["relaxed"].remove(path)
            is_changed = True
        for name in [name for name in section.get("thresholds") or () if name not in thresholds]:
            del section["thresholds"][name]
            is_changed = True
    if is_changed:
        yaml.dump(contents, stream := io.StringIO())
        write_atomically([stream.getvalue()], file)
