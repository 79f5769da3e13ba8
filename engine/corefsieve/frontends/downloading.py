"""Download a spaCy model's package from conda-forge, with a timeout and prompt cancellation."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from threading import Event

lazy from rattler import Client, Gateway
lazy from rattler.package_streaming import download_and_extract

from corefsieve.errors import ParserError
from corefsieve.utils.files import get_cache_directory

IDLE_TIMEOUT_SECONDS = 30.0
"""A download fails after this long without new data. Its total duration is unlimited, so a slow link works."""
_POLL_SECONDS = 0.2


def download_model(name: str, spacy_version: str, temporary_directory: Path) -> Path:
    """Extract the model's latest compatible package in `temporary_directory`, and return the model directory.

    Raises:
        ParserError: The model does not exist, or the download fails or times out.
    """
    cancellation = Event()
    # Use a separate thread, because a notebook's thread already runs an event loop.
    with ThreadPoolExecutor(max_workers=1) as executor:
        try:
            download = _download_with_timeout(name, spacy_version, temporary_directory, cancellation)
            executor.submit(asyncio.run, download).result()
        except Exception as error:  # Rattler's errors share no narrower base class.
            raise ParserError(
                f"can't fetch the parser {name}: {str(error).partition('\n')[0]}\n"
                f"Run 'corefsieve download' when online, or copy {get_cache_directory()} from a machine that has, "
                "or give a model directory with --parser."
            ) from None
        finally:
            cancellation.set()
    for config_path in temporary_directory.glob("package/site-packages/*/*/config.cfg"):
        return config_path.parent
    raise ParserError(f"no spaCy model '{name}' is installed, and conda-forge has none for spaCy {spacy_version}")


def measure_file_sizes(directory: Path) -> dict[str, int]:
    """Return the size in bytes of each file below `directory`, by relative POSIX path."""
    files = (path for path in directory.rglob("*") if path.is_file())
    return {file.relative_to(directory).as_posix(): file.stat().st_size for file in files}


async def _download_with_timeout(name: str, spacy_version: str, directory: Path, cancellation: Event) -> None:
    """Run `_download_package` until it ends, `cancellation` is set, or the files in `directory` stop changing."""
    task = asyncio.create_task(_download_package(name, spacy_version, directory))
    last_sizes, last_change_time = dict[str, int](), time.monotonic()
    # On an early exit, `asyncio.run` cancels the task.
    while not cancellation.is_set():
        await asyncio.wait([task], timeout=_POLL_SECONDS)
        if task.done():
            return task.result()
        with suppress(FileNotFoundError):  # Rattler renames its temporary files.
            if (sizes := measure_file_sizes(directory)) != last_sizes:
                last_sizes, last_change_time = sizes, time.monotonic()
        if time.monotonic() - last_change_time > IDLE_TIMEOUT_SECONDS:
            raise TimeoutError(f"timed out after {IDLE_TIMEOUT_SECONDS:g} s without data; check the network and proxy")


async def _download_package(name: str, spacy_version: str, directory: Path) -> None:
    match_spec = f"spacy-model-{name.lower()} {spacy_version}.*"
    results = await Gateway(directory / "index").query(["conda-forge"], ["noarch"], [match_spec], recursive=False)
    if latest := max((record for records in results for record in records), key=attrgetter("version"), default=None):
        await download_and_extract(Client(), latest.url, directory / "package", latest.sha256)
