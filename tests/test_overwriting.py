"""Existing files at output paths, and the leftovers of killed runs."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from corefsieve.formats import WRITERS
from helpers import STORY, build_conllu, read_files

KILL_BEFORE_RENAME = """
import os, pathlib, signal, sys
from corefsieve.cli import main
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(sys.argv[1:])
"""


@pytest.fixture
def resolve(run):
    return lambda *arguments: run("resolve", *arguments, "--pack", "ud")


def test_brat_file_keeps_unrelated_text_file(resolve):
    Path("story.txt").write_text("My notes.")
    status, _, errors = resolve("story.conllu", "-o", "story.ann")
    assert status == 2 and "corefsieve: story.txt: this file has other contents" in errors
    assert Path("story.txt").read_text() == "My notes." and not Path("story.ann").exists()


def test_brat_file_accepts_identical_text_file(resolve):
    resolve("story.conllu", "-o", "first.ann")
    Path("first.txt").copy("second.txt")
    Path("second.ann").write_text("The user named this file.")
    assert resolve("story.conllu", "-o", "second.ann")[0] == 0
    assert Path("second.ann").read_text() == Path("first.ann").read_text()


@pytest.mark.parametrize("format", WRITERS)
def test_output_directory_keeps_unrelated_files(resolve, format):
    Path("story.conllu").copy("tale.conllu")
    arguments = ("story.conllu", "tale.conllu", "--to", format, "-o")
    resolve(*arguments, "expected/")
    expected = read_files("expected")
    user_files = {name: b"My notes." for name in expected if name.startswith("story")}
    Path("out").mkdir()
    for name, data in user_files.items():
        Path("out", name).write_bytes(data)
    status, _, errors = resolve(*arguments, "out/")
    assert status == 2 and "corefsieve: out/story." in errors and read_files("out") == expected | user_files
    assert resolve(*arguments, "out/", "--overwrite")[0] == 0 and read_files("out") == expected


def test_earlier_output_is_replaced_only_if_unedited(resolve):
    arguments = ("story.conllu", "--to", "brat", "-o", "out/")
    resolve(*arguments)
    Path("story.conllu").write_text(build_conllu(*STORY[:2]))
    assert resolve(*arguments)[0] == 0 and "left" not in Path("out/story.txt").read_text()
    Path("out/story.ann").write_text("Corrected in brat.")
    expected = read_files("out")
    Path("story.conllu").write_text(build_conllu(*STORY))
    assert resolve(*arguments)[0] == 2 and read_files("out") == expected


def test_symbolic_link_in_output_directory_keeps_its_target(resolve):
    Path("notes").write_text("My notes.")
    Path("out").mkdir()
    Path("out/story.txt").symlink_to("../notes")
    assert resolve("story.conllu", "-o", "out/")[0] == 2 and Path("notes").read_text() == "My notes."


def test_resumed_run_removes_staging_directory_of_killed_run(resolve):
    Path("in/nested").mkdir(parents=True)
    Path("story.conllu").move_into("in/nested")
    arguments = ("in", "--to", "json", "-o", "out/")
    process = subprocess.run([sys.executable, "-c", KILL_BEFORE_RENAME, "resolve", *arguments, "--pack", "ud"])
    assert process.returncode == -signal.SIGKILL and len(list(Path("out/nested").glob(".corefsieve-*/"))) == 1
    assert resolve(*arguments)[0] == 0
    assert sorted(Path("out").rglob("*")) == [Path("out/nested"), Path("out/nested/story.json")]
