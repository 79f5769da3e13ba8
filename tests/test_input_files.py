"""The listing, ids and encodings of input files."""

import json
from pathlib import Path, PureWindowsPath

import pytest

import corefsieve
from corefsieve.formats import assign_file_ids
from corpus import write_corpus
from helpers import STORY, build_conllu


class AbsoluteWindowsPath(PureWindowsPath):
    def absolute(self):
        return self


@pytest.mark.parametrize(
    ("arguments", "expected_counts"),
    [
        (("resolve", "in", "--pack", "ud", "-o", "in/out/"), "4 files: 2 .pdf, 1 linked to a directory"),
        (("explain", "in", "--pack", "ud", "--anaphor", "said"), "4 files: 2 .pdf, 1 linked to a directory"),
        (("evaluate", "in", "--pack", "ud"), "5 files: 1 .jsonl, 2 .pdf, 1 linked to a directory"),
    ],
)
def test_skipped_files_are_counted_by_extension(run, caplog, arguments, expected_counts):
    for name in ("a.pdf", "nested/b.PDF", "README", "empty.jsonl", ".hidden.pdf", ".git/config"):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).touch()
    Path("in/link").symlink_to("nested")
    write_corpus(Path("in/gold.conllu"), range(2))
    for _ in range(2):
        caplog.clear()
        run(*arguments)
        assert caplog.messages == [f"in: skipped {expected_counts}, 1 without extension"]


@pytest.mark.parametrize(
    "expected_ids",
    [
        {"C:/texts/story.txt": "C/texts/story", "D:/texts/story.txt": "D/texts/story"},
        {"C:/story.txt": "C/story", r"\\host\share\story.txt": "host/share/story"},
        {"C:/texts/a/story.txt": "a/story", "C:/texts/story.txt": "story"},
    ],
)
def test_same_named_files_on_windows_get_distinct_ids(expected_ids):
    file_ids = assign_file_ids(list(map(AbsoluteWindowsPath, expected_ids)))
    assert list(file_ids.values()) == list(expected_ids.values())


def test_names_file_has_its_own_encoding(run):
    Path("names.csv").write_text("name,aliases\nZoë Müller,Zoë\n", "cp1252")
    Path("story.conllu").write_text(build_conllu(*STORY).replace("Bea", "Zoë"))
    arguments = ("resolve", "story.conllu", "--pack", "ud", "--to", "json", "--names", "names.csv")
    status, _, errors = run(*arguments)
    assert status == 2 and errors.startswith("corefsieve: names.csv:2: ") and "--names-encoding" in errors
    entities = json.loads(run(*arguments, "--names-encoding", "cp1252")[1])["entities"]
    assert ("Zoë Müller", "Zoë") in [(entity["name"], entity["mentions"][0]["text"]) for entity in entities]
    resolver = corefsieve.load("ud", names="names.csv", names_encoding="cp1252")
    assert "Zoë Müller" in [entity.name for entity in resolver(next(corefsieve.read("story.conllu"))).entities]
