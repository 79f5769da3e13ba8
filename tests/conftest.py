"""Shared fixtures, and a deterministic Hypothesis profile."""

from pathlib import Path

import pytest
from hypothesis import settings

import corefsieve
from benchmarks.corpora import Corpora
from corefsieve.cli import main
from corefsieve.formats import reading
from corefsieve.parallel import shards
from helpers import STORY, build_conllu, write_pack

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def english():
    """A resolver for the shipped en pack."""
    return corefsieve.load("en")


@pytest.fixture
def load_pack(tmp_path):
    """A function that writes a pack from `files` and loads it with `options`."""

    def write_and_load(options=None, **files):
        return corefsieve.load(write_pack(tmp_path / "pack", **files), **(options or {}))

    return write_and_load


@pytest.fixture
def small_shards(monkeypatch):
    """Make each document of the synthetic corpus one input chunk, and three of them one shard."""
    monkeypatch.setattr(reading, "CHUNK_CHARACTERS", 100)
    monkeypatch.setitem(shards.SHARD_CHARACTERS, "conllu", 2000)


@pytest.fixture
def corpus():
    """A function that returns a corpus's directory, or skips the test if the corpus is unavailable."""

    def get_directory(name):
        try:
            return Corpora()[name]
        except corefsieve.InputError as error:
            pytest.skip(f"needs a corpus: {error}")

    return get_directory


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """A function that runs the CLI in a directory with story.conllu, and returns (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)
    Path("story.conllu").write_text(build_conllu(*STORY))

    def run_cli(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run_cli
