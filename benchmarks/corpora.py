"""Extract corpus archives into a directory that git ignores."""

import os
import tarfile
import tempfile
from pathlib import Path

from corefsieve import InputError

EXTRACTION_DIRECTORY = Path(__file__).parent.parent / ".corpora"
CORPORA_VARIABLE = "COREFSIEVE_CORPORA"


class Corpora:
    """Maps a corpus name to its directory, extracting `NAME.tar.xz` from `archive_directory` on first use."""

    def __init__(self, archive_directory: Path | None = None) -> None:
        self._archive_directory = archive_directory or Path(os.environ.get(CORPORA_VARIABLE, "corpora"))

    def __getitem__(self, name: str) -> Path:
        directory, archive = EXTRACTION_DIRECTORY / name, self._archive_directory / f"{name}.tar.xz"
        if not directory.is_dir():
            if not archive.is_file():
                raise InputError(
                    f"{archive} does not exist; set the directory of archives with --corpora or {CORPORA_VARIABLE}"
                )
            EXTRACTION_DIRECTORY.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=EXTRACTION_DIRECTORY) as temp_directory, tarfile.open(archive) as tar:
                tar.extractall(temp_directory, filter="data")
                Path(temp_directory, name).rename(directory)
        return directory
