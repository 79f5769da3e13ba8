"""Resolving many files: invalid input, output paths and process termination."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import corefsieve
from helpers import STORY, build_conllu, read_files

VALID_CONLLU = build_conllu(*STORY)


@pytest.fixture
def resolve(run):
    return lambda *arguments: run("resolve", "--pack", "ud", *arguments)


def write_files(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def parse_ids(output):
    return [json.loads(line)["id"] for line in output.splitlines()]


def list_file_names(directory):
    return sorted(read_files(directory))


def test_invalid_files_and_documents_do_not_affect_valid_ones(resolve):
    documents = f"# newdoc id = one\n{VALID_CONLLU}# newdoc id = broken\n1 word\n\n# newdoc id = two\n{VALID_CONLLU}"
    write_files(
        {"in/a.conllu": documents, "in/b.txt": b"caf\xe9", "in/c.txt": "No trees.", "in/d.conllu": VALID_CONLLU}
    )
    status, output, errors = resolve("in", "absent.txt", "--to", "json")
    assert (status, parse_ids(output)) == (2, ["one", "two", "d"])
    for message in ("a.conllu:16: ", "'broken'", "b.txt:1: ", "c.txt: document 'c'", "absent.txt: ", "4 of the files"):
        assert message in errors


def test_read_reports_invalid_part_of_conll_2012_file(tmp_path):
    parts = [
        f"#begin document ({name})\nx {label}\n#end document\n"
        for name, label in zip("abc", ("-", "(1", "(1)"), strict=True)
    ]
    (tmp_path / "x.conll").write_text("".join(parts))
    errors = []
    assert [document.id for document in corefsieve.read(tmp_path, on_error=errors.append)] == ["a", "c"]
    assert [(error.location.line, "'b'" in error.message) for error in errors] == [(5, True)]


def test_pipe_yields_documents_before_invalid_document(english):
    texts, errors = ["One.", "Two.", "王建国昨天到了上海。", {"body": ""}, "Three."], []
    assert [document.text for document in english.pipe(texts, on_error=errors.append)] == ["One.", "Two.", "Three."]
    assert len(errors) == 2
    resolved = english.pipe(texts)
    assert [next(resolved).text, next(resolved).text] == ["One.", "Two."]
    with pytest.raises(corefsieve.InputError, match="script"):
        next(resolved)


def test_failed_run_preserves_existing_output(resolve):
    write_files({"out.ann": "earlier", "bad.conllu": "1 word"})
    initial_names = list_file_names(".")
    assert resolve("bad.conllu", "-o", "out.ann")[0] == resolve("story.conllu", "story.conllu", "-o", "out.ann")[0] == 2
    assert (Path("out.ann").read_text(), list_file_names(".")) == ("earlier", initial_names)


def test_files_with_same_stem_get_unique_ids(resolve):
    names = ["in/a/x.conllu", "in/b/x.conllu", "in/b/y.conllu", "in/b/y.gold_conll"]
    write_files(dict.fromkeys(names[:3], VALID_CONLLU) | {names[3]: "#begin document\nx -\n#end document"})
    assert [document.id for document in corefsieve.read("in")] == ["a/x", "b/x", "y.conllu", "y.gold_conll"]
    assert parse_ids(resolve(*names[:3], "--to", "json")[1]) == ["a/x", "b/x", "y"]


def test_output_directory_mirrors_input_directory(resolve):
    write_files(
        {
            "in/x.conllu": VALID_CONLLU,
            "in/sub/x.conllu": f"# newdoc\n{VALID_CONLLU}" * 2,
            "in/v1.2.conllu": VALID_CONLLU,
        }
    )
    for _ in range(2):
        assert resolve("in", "story.conllu", "-o", "in/out/", "--to", "jsonl") == (0, "", "")
        assert list_file_names("in/out") == ["story.jsonl", "sub/x.jsonl", "v1.2.jsonl", "x.jsonl"]
    assert len(parse_ids(Path("in/out/sub/x.jsonl").read_text())) == 2


def test_brat_files_are_named_by_id_inside_output_directory(resolve):
    write_files(
        {"many.conllu": "".join(f"# newdoc id = {document_id}\n{VALID_CONLLU}" for document_id in ("../up", "a", "A"))}
    )
    assert resolve("many.conllu", "story.conllu", "--to", "brat", "-o", "out")[0] == 0
    stems = ["A-2", "__up", "a", "story"]
    assert list_file_names("out") == sorted(
        ["annotation.conf", *(stem + suffix for stem in stems for suffix in (".ann", ".txt"))]
    )
    assert Path("out/story.txt").read_text() == "Ada met Bea . She smiled . Bea left ."


@pytest.mark.parametrize(
    "arguments",
    [
        "in -o in --to resolved",
        "in/a.txt -o in/ --to brat",
        "in/a.txt -o in/a.ann",
        "in/a.txt -o link.json",
        "story.conllu --names in/a.txt -o in/a.txt",
    ],
)
def test_output_never_overwrites_input(resolve, arguments):
    write_files({"in/a.txt": "Ada"})
    Path("link.json").symlink_to("in/a.txt")
    status, _, errors = resolve(*arguments.split())
    assert (status, Path("in/a.txt").read_text(), list_file_names("in")) == (2, "Ada", ["a.txt"])
    assert "also an input" in errors


def start_resolve_process(*arguments, **options):
    command = [sys.executable, "-m", "corefsieve", "resolve", "--pack", "ud", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_closed_stdout_exits_without_error_message(run):
    with start_resolve_process("story.conllu") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_sigint_exits_without_error_message_or_output_file(run):
    os.mkfifo("slow.conllu")
    with start_resolve_process(
        "story.conllu", "slow.conllu", "-o", "out.json", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        with Path("slow.conllu").open("w"):
            process.send_signal(signal.SIGINT)
            assert (process.stderr.read(), process.wait()) == (b"", 130)
        assert list_file_names(".") == ["story.conllu"]
