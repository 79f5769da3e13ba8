"""Listing, reading and saving the rule files that the studio edits."""

import codecs
import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path

from corefsieve.errors import CorefsieveError, PackError, SourceLocation
from corefsieve.packs import Pack, edited_copies, list_shipped_packs
from corefsieve.packs.layers import RULE_FILE_STEMS
from corefsieve.packs.nodes import read_pack_text
from corefsieve.packs.scaffolding import create_pack
from corefsieve.utils.files import write_atomically

_RULE_FILE_PATTERN = re.compile(
    rf"({'|'.join(RULE_FILE_STEMS)})\.yaml|(genres|tuned|induced)/\w[\w-]*\.yaml|lexicons/\w[\w-]*\.txt"
)
_MAX_FILE_BYTES = 1_000_000


class ConflictError(CorefsieveError):
    """A file has changed since it was read."""


@dataclass(frozen=True)
class RuleFile:
    """A file of a pack, identified by its layer's directory and its POSIX path in that layer."""

    directory: Path
    relative_path: str

    @property
    def id(self) -> str:
        """The absolute POSIX path, which identifies the file in requests."""
        return (self.directory.resolve() / self.relative_path).as_posix()


class PackFiles:
    """The editable files of a pack and of the packs that it extends.

    A shipped pack is read-only: the first save creates a user pack that extends it.

    Args:
        pack: The loaded pack.
        save_as: The directory of that user pack. None selects an unused `my-PACK` name.

    Raises:
        PackError: `save_as` exists and is not an empty directory, or is given for a user pack.
    """

    def __init__(self, pack: Pack, save_as: Path | None) -> None:
        self.name = pack.name
        """The pack name or path to load."""
        self.directory = pack.directory
        """The directory that files are saved to."""
        self._shipped_pack_name = next(
            (name for name, directory in list_shipped_packs().items() if pack.directory.samefile(directory)), None
        )
        if self._shipped_pack_name:
            names = (Path(f"my-{self._shipped_pack_name}{f'-{number}' * (number > 1)}") for number in count(1))
            self.directory = save_as or next(name for name in names if not name.exists())
            if self.directory.exists() and (not self.directory.is_dir() or any(self.directory.iterdir())):
                raise PackError(
                    "this exists already; give --save-as a new directory, or open this one with --pack",
                    SourceLocation(str(self.directory)),
                )
        elif save_as:
            raise PackError("--save-as is for shipped packs; a pack of your own is saved in place")
        self.sync_layers(pack)

    @property
    def has_user_pack(self) -> bool:
        """Whether the pack to save to exists yet."""
        return not self._shipped_pack_name

    def sync_layers(self, pack: Pack) -> None:
        """Update the layer directories from a reloaded `pack`."""
        self._layer_directories = [layer.directory for layer in pack.layers]
        if self.has_user_pack and not self._layer_directories[-1].samefile(self.directory):
            self._layer_directories.append(self.directory)

    def list_files(self) -> list[RuleFile]:
        """List the editable files, starting with the most derived layer."""
        patterns = ("*.yaml", "genres/*.yaml", "tuned/*.yaml", "induced/*.yaml", "lexicons/*.txt", "facts/*.tsv")
        return [
            RuleFile(directory, file.relative_to(directory).as_posix())
            for directory in reversed(self._layer_directories)
            for pattern in patterns
            for file in sorted(directory.glob(pattern))
            if file.is_file() and not file.name.startswith(".") and file.stat().st_size <= _MAX_FILE_BYTES
        ]

    def find_file(self, file_id: str) -> RuleFile:
        """Return the listed file with `file_id`, or raise `PackError`."""
        for file in self.list_files():
            if file.id == file_id:
                return file
        raise PackError(f"the pack has no file {file_id}")

    def get_user_file(self, relative_path: str) -> RuleFile:
        """Return the user pack's file at `relative_path`, and create the pack if necessary.

        Raises:
            PackError: `relative_path` is not a valid rule file name.
        """
        if not _RULE_FILE_PATTERN.fullmatch(relative_path):
            raise PackError(
                f"'{relative_path}' is not a valid rule file name; use one such as sieves.yaml or lexicons/titles.txt"
            )
        self._ensure_user_pack()
        return RuleFile(self._layer_directories[-1], relative_path)

    def is_user_file(self, file: RuleFile) -> bool:
        """Return whether `file` belongs to the user pack, as opposed to an inherited layer."""
        return self.has_user_pack and file.directory == self._layer_directories[-1]

    def get_source_path(self, file: RuleFile) -> Path:
        """Return the path that the loader reads for `file`: its edited copy if there is one, else the original."""
        path = file.directory / file.relative_path
        later_directories = self._layer_directories[self._layer_directories.index(file.directory) + 1 :]
        _, source = edited_copies.find_copy(path, file.directory, later_directories) or (None, path)
        return source

    def get_target_path(self, file: RuleFile) -> Path:
        """Return the path that `file` is saved to: an edited copy if it is inherited, else the file itself."""
        path = file.directory / file.relative_path
        return path if self.is_user_file(file) else edited_copies.get_copy_path(path, file.directory, self.directory)

    def compute_version(self, file: RuleFile) -> str:
        """Return the SHA-256 hash of the file's content, or an empty string if it does not exist."""
        source = self.get_source_path(file)
        return sha256(source.read_bytes()).hexdigest() if source.exists() else ""

    def read_file(self, file: RuleFile) -> tuple[str, str]:
        """Return (text, version). The version is computed first, so a concurrent change causes a conflict on save."""
        version = self.compute_version(file)
        return read_pack_text(self.get_source_path(file)) if version else "", version

    def save_file(self, file: RuleFile, text: str, version: str) -> str:
        """Write `text` with the file's existing line endings and byte-order mark, and return the new version.

        Raises:
            ConflictError: The file is no longer at `version`.
            PackError: The target path resolves outside the user pack.
        """
        source, target = self.get_source_path(file), self.get_target_path(file)
        if self.directory.resolve() not in target.resolve().parents:
            raise PackError(
                "this path resolves outside the pack directory, so it was not saved", SourceLocation(str(target))
            )
        previous_data = source.read_bytes() if source.exists() else b""
        text = text.replace("\r\n", "\n").replace("\n", "\r\n" if b"\r\n" in previous_data else "\n")
        data = codecs.BOM_UTF8 * previous_data.startswith(codecs.BOM_UTF8) + text.encode(errors="replace")
        self.require_unchanged(file, version)
        self._ensure_user_pack()
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically([data], target)
        return sha256(data).hexdigest()

    def require_unchanged(self, file: RuleFile, version: str) -> None:
        """Raise `ConflictError` unless `file` is at `version`. An empty `version` requires that it does not exist."""
        if self.compute_version(file) != version:
            cause = "was changed elsewhere since you opened it" if version else "exists already"
            raise ConflictError(f"{file.relative_path} {cause}, so nothing was saved")

    def compute_fingerprint(self) -> list[tuple[Path, int, int]]:
        """Return (path, modification time in ns, size) of every rule file and model file, to detect changes."""
        learned_files = (
            file for directory in self._layer_directories for file in sorted(directory.glob("learned/*.npz"))
        )
        file_stats = ((path, path.stat()) for path in (*map(self.get_source_path, self.list_files()), *learned_files))
        return [(path, file_stat.st_mtime_ns, file_stat.st_size) for path, file_stat in file_stats]

    def _ensure_user_pack(self) -> None:
        if self._shipped_pack_name:
            create_pack(self.directory, self._shipped_pack_name)
            # A relative path that equals a shipped pack's name would load that pack.
            self.directory = (
                self.directory.absolute() if str(self.directory) in list_shipped_packs() else self.directory
            )
            self.name, self._shipped_pack_name = str(self.directory), None
            self._layer_directories.append(self.directory)
