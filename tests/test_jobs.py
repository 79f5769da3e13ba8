"""Worker processes, and resuming interrupted runs."""

import json
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import termios
import time
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
import pytest

from corefsieve.errors import WorkerError
from corefsieve.formats import WRITERS
from corefsieve.parallel import processes
from corefsieve.parallel.backends import open_executor
from corefsieve.parallel.jobs import ResolveJob
from corefsieve.utils import progress
from corpus import document, write_corpus
from helpers import read_files, write_pack

NO_PRONOUNS = "pronouns: remove"


@pytest.fixture
def resolve(run, small_shards):
    """Run `resolve` on a directory of twelve files with three documents each."""
    Path("in").mkdir()
    for number in range(12):
        write_corpus(Path(f"in/{number:02}.conllu"), range(3 * number, 3 * number + 3))
    write_pack(Path("mine"))
    return lambda *arguments: run("resolve", "in", "--pack", "mine", *arguments)


@pytest.mark.parametrize("format", WRITERS)
def test_parallel_output_equals_serial_output(resolve, format):
    assert resolve("--to", format, "-o", "one/") == resolve("--to", format, "-o", "three/", "--jobs", 3) == (0, "", "")
    assert read_files("one") == read_files("three") and len(read_files("one")) >= 12
    if format != "brat":
        assert resolve("--to", format) == resolve("--to", format, "--jobs", 2)


def test_entity_ids_are_consecutive_across_workers(resolve):
    Path("in/05.conllu").write_text(document(99).replace("said", "{0}{"))
    output = resolve("--to", "conllu", "--jobs", 2)[1]
    entity_ids = [int(mark.partition("-")[0]) for mark in output.split("(e")[1:]]
    assert list(dict.fromkeys(entity_ids)) == list(range(1, max(entity_ids) + 1)) and "\t{0}{99\t" in output


def test_spawned_workers_match_serial_output(resolve, monkeypatch):
    monkeypatch.setattr(processes, "START_METHOD", "spawn")
    write_pack(Path("mine"), sieves=NO_PRONOUNS)
    assert resolve("--jobs", 2) == resolve() != resolve("--pack", "ud") and resolve()[0] == 0


def test_workers_report_invalid_documents(resolve):
    Path("in/03.conllu").write_text(document(9) + "# newdoc id = broken\n1 word\n\n" + document(10))
    status, output, errors = resolve("--to", "json", "--jobs", 2)
    assert (status, len(output.splitlines())) == (2, 35)
    assert f"in/03.conllu:{document(9).count(chr(10)) + 2}: " in errors and "'broken'" in errors


def test_evaluate_scores_are_independent_of_job_count(resolve, run):
    resolve("-o", "response.conllu")
    expected = run("score", "in", "response.conllu", "--json")
    assert 0 < json.loads(expected[1])["conll"] < 100
    assert all(run("evaluate", "in", "--pack", "mine", "--json", "--jobs", jobs) == expected for jobs in (1, 2))


def test_executor_consumes_input_lazily():
    items = iter(range(1000))
    with open_executor(10, jobs=2) as executor:
        results = executor.map(int.__add__, items)
        assert [next(results), next(results)] == [10, 11] and next(items) < 20


def test_error_order_is_independent_of_job_count(resolve, run):
    Path("in/00.conllu").write_text("1 word\n")
    Path("in/05.conllu").write_bytes(b"caf\xe9")
    for command in ("resolve", "evaluate"):
        serial, parallel = (run(command, "in", "--pack", "mine", "--jobs", jobs) for jobs in (1, 2))
        assert serial == parallel and serial[2].startswith("corefsieve: in/00.conllu:1: ")


def kill_worker_during_send(job, item):
    def send_partial_data(pipe, data):
        os.write(pipe.fileno(), data[:2])
        kill_worker(job, item)

    Connection._send = send_partial_data


def kill_worker(job, item):
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("kill", [kill_worker, kill_worker_during_send])
def test_killed_worker_raises_worker_error(kill):
    with pytest.raises(WorkerError, match="lack of memory"), open_executor(None, jobs=2) as executor:
        list(executor.map(kill, range(3)))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_workers_exit_with_parent(run, signal_number, status):
    os.mkfifo("slow.conllu")
    command = [sys.executable, "-m", "corefsieve", "resolve", "slow.conllu", "--pack", "ud", "--jobs", "2"]
    restore_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=restore_sigint) as parent,
        Path("slow.conllu").open("w"),
    ):
        children = psutil.Process(parent.pid).children()
        parent.send_signal(signal_number)
        # The workers inherit stderr, so it reaches EOF only after they have exited.
        assert (parent.communicate(timeout=30)[1], parent.returncode) == (b"", status) and children


@pytest.fixture
def processed_files(monkeypatch):
    """The input file of each processed chunk. The first one in `interrupt_files` raises KeyboardInterrupt."""

    class FileLog(list):
        interrupt_files = ()

    log, process_shard = FileLog(), ResolveJob.process_shard

    def record_shard(job, shard):
        if any(chunk.file in log.interrupt_files for chunk in shard):
            log.interrupt_files = ()
            raise KeyboardInterrupt
        log.extend(chunk.file for chunk in shard)
        return process_shard(job, shard)

    monkeypatch.setattr(ResolveJob, "process_shard", record_shard)
    return log


@pytest.mark.parametrize("format", ["json", "conllu", "brat"])
def test_interrupted_run_resumes_from_checkpoint(resolve, processed_files, format):
    resolve("--to", format, "-o", "whole/")
    expected_files, processed_files[:], processed_files.interrupt_files = list(processed_files), [], ["in/08.conllu"]
    assert resolve("--to", format, "-o", "out/")[0] == 130
    modification_times = {file: file.stat().st_mtime_ns for file in Path("out").glob("[!.]*")}
    assert resolve("--to", format, "-o", "out/")[0] == 0
    assert processed_files == expected_files and read_files("out") == read_files("whole")
    assert len(modification_times) >= 6 and all(
        file.stat().st_mtime_ns == modification_time for file, modification_time in modification_times.items()
    )


def test_interrupted_run_resumes_inside_large_file(run, small_shards, monkeypatch):
    write_corpus(Path("big.conllu"), range(30))
    arguments, process_shard = ("resolve", "big.conllu", "--pack", "ud", "--to", "json"), ResolveJob.process_shard
    first_lines, interruptions = [], []

    def count_chunks(job, shard):
        first_lines.extend(chunk.first_line for chunk in shard)
        if len(first_lines) >= 20 and not interruptions:
            interruptions.append(len(first_lines))
            raise KeyboardInterrupt
        return process_shard(job, shard)

    expected = run(*arguments)[1]
    monkeypatch.setattr(ResolveJob, "process_shard", count_chunks)
    assert [run(*arguments, "-o", "out/")[0] for _ in range(2)] == [130, 0]
    assert (
        read_files("out") == {"big.json": expected.encode()} and len(set(first_lines)) == 30 and len(first_lines) <= 33
    )


@pytest.mark.parametrize(
    ("file", "text", "options"),
    [("in/01.conllu", document(77), ()), ("mine/sieves.yaml", NO_PRONOUNS, ()), ("notes", "", ("--singletons",))],
    ids=["input", "pack", "option"],
)
def test_change_invalidates_checkpoint(resolve, processed_files, file, text, options):
    resolve("-o", "before/")
    processed_files.interrupt_files = ["in/08.conllu"]
    assert resolve("-o", "out/")[0] == 130
    Path(file).write_text(text)
    assert resolve("-o", "out/", *options)[0] == resolve("-o", "after/", *options)[0] == 0
    assert read_files("out") == read_files("after") != read_files("before")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + bytes(len(data) - 8192),
        lambda data: data.replace(b"said", b"sang"),
        lambda data: data.replace(b"checksum", b"\xff'ecksum"),
    ],
    ids=["replaced", "truncated", "zeroed", "altered-result", "altered-schema"],
)
def test_damaged_checkpoint_is_rebuilt(resolve, processed_files, damage):
    resolve("-o", "whole/")
    processed_files.interrupt_files = ["in/08.conllu"]
    resolve("-o", "out/")
    (checkpoint_file,) = Path("out").glob(".*")
    data = checkpoint_file.read_bytes()
    assert damage(data) != data
    checkpoint_file.write_bytes(damage(data))
    assert resolve("-o", "out/")[0] == 0 and read_files("out") == read_files("whole")


def test_concurrent_run_with_same_output_is_rejected(resolve, monkeypatch):
    process_shard, concurrent_results = ResolveJob.process_shard, []

    def start_concurrent_run(job, shard):
        if shard[0].file == "in/08.conllu" and not concurrent_results:
            concurrent_results.append(resolve("-o", "out/"))
        return process_shard(job, shard)

    monkeypatch.setattr(ResolveJob, "process_shard", start_concurrent_run)
    assert resolve("-o", "out/")[0] == 0 and len(read_files("out")) == 12
    assert concurrent_results == [(2, "", "corefsieve: out: another run is writing the same results here\n")]


def test_resolve_succeeds_without_stderr(resolve, monkeypatch):
    expected = resolve()
    monkeypatch.setattr(sys, "stderr", None)
    assert resolve() == expected


def test_progress_is_logged_only_for_long_run(resolve, monkeypatch):
    assert resolve()[2] == ""
    monkeypatch.setattr(progress, "LOG_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(progress, "MIN_DELAY_SECONDS", 0)
    assert "resolving: " in (errors := resolve()[2]) and "%|" in errors


def test_terminal_shows_progress_bar(run):
    os.mkfifo("slow.conllu")
    terminal, errors = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "corefsieve", "resolve", "slow.conllu", "--pack", "ud", "-o", "out.json"]
    with subprocess.Popen(command, stderr=errors) as process, Path("slow.conllu").open("w") as fifo:
        time.sleep(progress.MIN_DELAY_SECONDS + 0.1)
        fifo.write(document(1))
    os.set_blocking(terminal, False)
    assert process.returncode == 0 and b"resolving: " in os.read(terminal, 1000)


@pytest.mark.parametrize("command", ["resolve", "evaluate", "tune"])
def test_zero_jobs_is_rejected(resolve, run, command):
    expected_error = "corefsieve: --jobs must be between 1 and 1000, got 0\n"
    assert run(command, "in", "--pack", "mine", "--jobs", 0) == (2, "", expected_error)
