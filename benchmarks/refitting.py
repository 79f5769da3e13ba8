"""Copy a shipped pack for refitting, and copy the fitted files back into the checkout."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

RULES_DIRECTORY = Path(__file__).parent.parent / "rules"
FITTED_SUBDIRECTORIES = ("learned", "tuned")


@contextmanager
def copy_unfitted_pack(pack_name: str) -> Iterator[str]:
    """Yield the directory of a temporary copy of the pack, without its learned and tuned files."""
    with tempfile.TemporaryDirectory() as temp_directory:
        ignore = shutil.ignore_patterns(*FITTED_SUBDIRECTORIES)
        yield str(shutil.copytree(RULES_DIRECTORY / pack_name, Path(temp_directory, pack_name), ignore=ignore))


def install_fitted_files(pack_directory: str) -> None:
    """Replace the learned and tuned files of the shipped pack that has the same name as `pack_directory`."""
    for name in FITTED_SUBDIRECTORIES:
        source, destination = Path(pack_directory, name), RULES_DIRECTORY / Path(pack_directory).name / name
        shutil.rmtree(destination, ignore_errors=True)
        if source.is_dir():
            shutil.copytree(source, destination)
