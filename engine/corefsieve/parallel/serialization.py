"""Serialization of a job for a process that cannot read the user's files."""

import hashlib
import io
import pickle
import tempfile
import zlib
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from corefsieve.errors import PackError, WorkerError
from corefsieve.packs.layers import read_layers_from_directories
from corefsieve.packs.pack import Pack
from corefsieve.resolver import Resolver


class LayerSnapshot(NamedTuple):
    """The files of one pack layer."""

    directory: str
    """The layer's absolute path on the sending machine."""
    contents: dict[str, bytes]
    """File contents by POSIX path relative to `directory`."""


_deserializing_job: ContextVar[SerializedJob] = ContextVar("deserializing_job")
_original_directories: dict[str, str] = {}
"""The sender's directory for each layer that this process has extracted, by the directory of the copy."""


def restore_layer_paths(text: str) -> str:
    """Replace the directories of extracted layers in `text` with the user's."""
    for copy_directory, original_directory in _original_directories.items():
        text = text.replace(copy_directory, original_directory)
    return text


@cache
def compute_build_hash() -> str:
    """Return a hash of the source code, which distinguishes builds with the same version number."""
    sources = [*Path(__file__).parent.parent.rglob("*.py"), Path(str(files("corefsieve.grammars")), "rules.lark")]
    # Skip Python files in rules/ and grammars/, which are inside the package in a wheel but not in a checkout.
    texts = sorted(
        file.read_text("utf-8")
        for file in sources
        if file.parent.name not in ("rules", "grammars") or file.suffix == ".lark"
    )
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def snapshot_layers(pack: Pack) -> list[LayerSnapshot]:
    """Read the files that the engine needs from each layer. Corpora and notes in a pack are excluded."""
    return [
        LayerSnapshot(
            str(layer.directory.resolve()),
            {file.relative_to(layer.directory).as_posix(): file.read_bytes() for file in layer.list_required_files()},
        )
        for layer in pack.layers
    ]


class SerializedJob:
    """A pickled job with its pack's files. The receiving process deserializes it on first use."""

    def __init__(self, job: object) -> None:
        stream = io.BytesIO()
        _JobPickler(stream).dump(job)
        self._build_hash, self._payload = compute_build_hash(), zlib.compress(stream.getvalue(), 1)

    def call_method(self, method: Callable[[Any, Any], Any], item: Any) -> Any:
        """Return `method(job, item)`.

        Raises:
            PackError: From the job, with its location mapped from the temporary copy to the user's file.
            WorkerError: This process runs a different build than the sender.
        """
        try:
            return method(self._job, item)
        except PackError as error:
            location = error.location and replace(error.location, file=restore_layer_paths(error.location.file))
            raise PackError(error.message, location) from None

    @cached_property
    def _job(self) -> Any:
        if self._build_hash != compute_build_hash():
            raise WorkerError("a worker has another build of corefsieve; install the same one on every machine")
        _deserializing_job.set(self)
        return pickle.loads(zlib.decompress(self._payload))

    @cached_property
    def _temporary_directory(self) -> tempfile.TemporaryDirectory[str]:
        """Holds the extracted layers for the lifetime of this object, because some pack files are read lazily."""
        return tempfile.TemporaryDirectory(prefix="corefsieve-")

    def extract_layer(self, original_directory: str, contents: dict[str, bytes]) -> Path:
        """Write a layer's `contents` to a temporary directory, and return that directory."""
        # Keep the directory name, because edited copies of inherited files are looked up by it.
        copy_directory = Path(
            self._temporary_directory.name, str(len(_original_directories)), Path(original_directory).name
        )
        _original_directories[str(copy_directory)] = original_directory
        for name, data in contents.items():
            (copy_directory / name).parent.mkdir(parents=True, exist_ok=True)
            (copy_directory / name).write_bytes(data)
        return copy_directory


class _JobPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle a resolver as its options, and a pack as its files."""
        if isinstance(value, Resolver):
            return partial(Resolver, **{**value.options, "pack": value.pack}), ()
        if isinstance(value, Pack):
            return _restore_pack, (value.name, snapshot_layers(value), value.has_classifiers)
        return NotImplemented


def _restore_pack(name: str, snapshots: list[LayerSnapshot], has_classifiers: bool) -> Pack:
    job = _deserializing_job.get()
    directories = [job.extract_layer(snapshot.directory, snapshot.contents) for snapshot in snapshots]
    pack = Pack(name, read_layers_from_directories(directories))
    return pack if has_classifiers else pack.copy_without_classifiers()
