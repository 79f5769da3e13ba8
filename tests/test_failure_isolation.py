"""A failure in one document affects no other document."""

import json
import multiprocessing
import os
import signal
from pathlib import Path

import pytest

import corefsieve
from corefsieve import ParserError
from corefsieve.formats import READERS, WRITERS, json_writer
from corefsieve.frontends.parsers import SpacyParser
from corefsieve.parallel.jobs import ResolveJob
from corefsieve.pipeline import Pipeline
from corefsieve.utils.progress import hide_progress
from helpers import STORY, build_conllu, build_tree_document, list_chains, write_pack

NAMES = [f"d{index}" for index in range(40)]
OTHER_NAMES = [name for name in NAMES if name != "d7"]
BAD_LOCATION = f"in.conllu:{7 * build_conllu('# newdoc id = d0', *STORY).count(chr(10)) + 1}"


@pytest.fixture
def resolve(run):
    """Resolve the documents `NAMES`, and return the exit status, the ids in the output and standard error."""
    Path("in.conllu").write_text("".join(build_conllu(f"# newdoc id = {name}", *STORY) for name in NAMES))

    def run_resolve(*arguments):
        status, output, errors = run("resolve", "in.conllu", "--pack", "ud", "--to", "json", *arguments)
        return status, [json.loads(line)["id"] for line in output.splitlines()], errors

    with hide_progress():
        yield run_resolve


def inject_failure(monkeypatch, error):
    """Raise `error` for each batch that has the document or text `d7`."""
    prepare_documents = Pipeline.prepare_documents

    def prepare_or_fail(pipeline, documents):
        if any("d7" in (document.id, document.text) for document in documents):
            raise error
        return prepare_documents(pipeline, documents)

    monkeypatch.setattr(Pipeline, "prepare_documents", prepare_or_fail)


def replace_renderer(monkeypatch, render):
    monkeypatch.setitem(WRITERS, "json", WRITERS["json"]._replace(render_document=render))


def render_or_raise(document):
    return json_writer.render_document(document) if document.id != "d7" else 1 / 0


def render_or_die(document):
    if document.id == "d7":
        kill_process()
    return json_writer.render_document(document)


def render_or_die_once(document):
    if document.id == "d7" and not Path("killed").exists():
        Path("killed").touch()
        kill_process()
    return json_writer.render_document(document)


def kill_process(*_):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("error", "cause"), [(MemoryError(), "out of memory"), (KeyError(3), "KeyError: 3")])
def test_exception_is_reported_by_document(resolve, monkeypatch, jobs, error, cause):
    inject_failure(monkeypatch, error)
    expected_errors = f"corefsieve: {BAD_LOCATION}: can't resolve document 'd7': {cause}\n"
    assert resolve("--jobs", jobs) == (2, OTHER_NAMES, expected_errors)


def test_writer_exception_is_reported_by_document(resolve, monkeypatch):
    replace_renderer(monkeypatch, render_or_raise)
    expected_errors = f"corefsieve: {BAD_LOCATION}: can't write document 'd7': ZeroDivisionError: division by zero\n"
    assert resolve() == (2, OTHER_NAMES, expected_errors)


def test_reader_exception_is_reported_by_file(run, monkeypatch):
    monkeypatch.setitem(READERS, "text", lambda chunk, on_error: [][0])
    Path("bad.txt").write_text("Ada left.")
    status, output, errors = run("resolve", "bad.txt", "story.conllu", "--pack", "ud", "--to", "json")
    assert (status, json.loads(output)["id"]) == (2, "story") and errors.startswith("corefsieve: bad.txt: can't read")


def test_evaluate_names_failing_document(resolve, run, monkeypatch):
    inject_failure(monkeypatch, MemoryError())
    expected_errors = f"corefsieve: {BAD_LOCATION}: can't resolve document 'd7': out of memory\n"
    assert run("evaluate", "in.conllu", "--pack", "ud") == (2, "", expected_errors)


def test_document_that_kills_worker_is_reported(resolve, monkeypatch):
    replace_renderer(monkeypatch, render_or_die)
    status, names, errors = resolve("--jobs", 2)
    assert (status, names) == (2, OTHER_NAMES) and not multiprocessing.active_children()
    assert f"corefsieve: {BAD_LOCATION}: can't resolve document 'd7': its worker process was killed" in errors


def test_worker_killed_once_loses_nothing(resolve, monkeypatch):
    replace_renderer(monkeypatch, render_or_die_once)
    assert resolve("--jobs", 2, "-o", "out/")[0] == 0 and Path("killed").exists()
    assert [json.loads(line)["id"] for line in Path("out/in.json").read_text().splitlines()] == NAMES


def test_workers_killed_by_any_text_stop_run(run, monkeypatch):
    monkeypatch.setattr(ResolveJob, "process_shard", kill_process)
    monkeypatch.setattr(ResolveJob, "verify_parser", kill_process)
    expected_errors = "corefsieve: a worker process was killed, perhaps for lack of memory; try fewer --jobs\n"
    assert run("resolve", "--text", "Ada left.", "--pack", "ud", "--jobs", 2) == (2, "", expected_errors)


def test_regex_timeout_is_reported_by_document(run):
    write_pack(Path("slow"), sieves="s: {rules: {r: {when: {c: anaphor.head.form matches /^(a|aa)+$/}}}}")
    Path("long.conllu").write_text(build_conllu(f"{'a' * 80}!/NOUN/0/root"))
    status, output, errors = run("resolve", "long.conllu", "story.conllu", "--pack", "slow", "--to", "json")
    assert (status, json.loads(output)["id"]) == (2, "story")
    assert "long.conllu:1: can't resolve document 'long': slow/sieves.yaml:1: " in errors


def test_pipe_passes_any_exception_to_handler(monkeypatch):
    resolver, story, errors = corefsieve.load("ud"), build_tree_document(*STORY), []
    inject_failure(monkeypatch, cause := MemoryError())
    resolved = resolver.pipe([story, "d7", story, None], batch_characters=60, on_error=errors.append)
    assert list(map(list_chains, resolved)) == [list_chains(resolver(story))] * 2
    assert str(errors[0]) == "can't resolve document at index 1: out of memory" and errors[0].__cause__ is cause
    assert str(errors[1]).startswith("can't resolve document at index 3: TypeError: expected a str")
    with pytest.raises(MemoryError, match="at index 1"):
        list(resolver.pipe([story, "d7"]))


@pytest.mark.parametrize("error", [ParserError("no model"), EOFError("no model")])
def test_parser_failure_on_every_text_stops_pipe(english, monkeypatch, error):
    def raise_parser_error(parser, documents):
        raise error

    monkeypatch.setattr(SpacyParser, "parse_documents", raise_parser_error)
    with pytest.raises(ParserError, match="no model"):
        list(english.pipe(["Ada left.", "Bea left."], on_error=pytest.fail))
