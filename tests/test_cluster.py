"""A real Dask scheduler with two worker processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import corefsieve
from benchmarks.cluster import start_local_cluster
from corefsieve.errors import WorkerError
from corefsieve.formats import WRITERS, InputChunk
from corefsieve.parallel import cluster, serialization
from corefsieve.parallel.backends import open_executor
from corefsieve.parallel.jobs import ResolveJob
from corpus import document, write_corpus
from helpers import build_conllu, read_files, write_pack


@pytest.fixture(scope="module")
def address():
    with start_local_cluster(2) as address:
        yield address


@pytest.fixture
def client(address):
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        yield client


def make_shard(number):
    return [InputChunk("conllu", document(number), "file", "stem")]


def wait_for_plugin_count(client, expected_count):
    """Return whether the scheduler and the workers have `expected_count` job plugins in total within a minute."""
    for _ in range(600):
        plugin_names = client.run_on_scheduler(
            lambda dask_scheduler: [*dask_scheduler.plugins, *dask_scheduler.worker_plugins]
        )
        plugin_names += [
            name for names in client.run(lambda dask_worker: list(dask_worker.plugins)).values() for name in names
        ]
        if sum(name.startswith("corefsieve") for name in plugin_names) == expected_count:
            return True
        time.sleep(0.1)
    return False


def test_killed_worker_causes_no_lost_or_duplicate_output(client, address, run, small_shards, monkeypatch):
    write_corpus(Path("big.conllu"), range(120))
    expected = run("resolve", "big.conllu", "--to", "conllu")
    submit, futures, killed_pid = cluster._ClusterExecutor._submit_task, [], min(client.run(os.getpid).values())

    def submit_and_kill(executor, method, item):
        futures.append(submit(executor, method, item))
        if len(futures) == 20:
            os.kill(killed_pid, signal.SIGKILL)
        return futures[-1]

    monkeypatch.setattr(cluster._ClusterExecutor, "_submit_task", submit_and_kill)
    assert run("resolve", "big.conllu", "--to", "conllu", "--scheduler", address) == expected
    assert expected[1].count("# newdoc") == 120 and len(futures) == 40
    client.wait_for_workers(2, timeout=60)
    assert killed_pid not in client.run(os.getpid).values()


def test_workers_run_without_access_to_pack_directory(client, address, tmp_path):
    base_pack = write_pack(tmp_path / "packs" / "base", sieves="cataphora: remove")
    edited = {"edited__base__sieves": "pronouns: remove"}
    user_pack = write_pack(tmp_path / "packs" / "own", extends="../base", **edited)
    (user_pack / "edited" / "base").symlink_to((user_pack / "edited" / "base").rename(tmp_path / "packs" / "linked"))
    (user_pack / "private.conllu").write_text("A corpus that is kept beside the rules.")
    job = ResolveJob(corefsieve.load(user_pack, names=["Ada"]), WRITERS["json"].render_document)
    expected = [job.process_shard(make_shard(number)) for number in range(20)]
    assert expected != [
        ResolveJob(corefsieve.load(base_pack, names=["Ada"]), job.render).process_shard(make_shard(number))
        for number in range(20)
    ]
    assert not any("private.conllu" in files for _, files in serialization.snapshot_layers(job.resolver.pack))
    with open_executor(job, scheduler=address) as executor:
        shutil.rmtree(tmp_path / "packs")
        assert list(executor.map(ResolveJob.process_shard, map(make_shard, range(20)))) == expected
    assert wait_for_plugin_count(client, 0)


def test_killed_client_leaves_no_plugins(client, address):
    command = [sys.executable, "-m", "corefsieve", "resolve", "-", "--from", "conllu", "--scheduler", address]
    assert wait_for_plugin_count(client, 0)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        was_registered = wait_for_plugin_count(client, 4)
        process.kill()
    assert was_registered and wait_for_plugin_count(client, 0)


def test_worker_pack_error_names_original_file(address, tmp_path):
    slow_sieve = "s:\n  rules:\n    r:\n      when:\n        c: anaphor.head.form matches /^(a|aa)+$/"
    job = ResolveJob(corefsieve.load(write_pack(tmp_path, sieves=slow_sieve)), WRITERS["json"].render_document)
    shard = [InputChunk("conllu", build_conllu(f"{'a' * 80}!/NOUN/0/root"), "file", "stem")]
    with open_executor(job, scheduler=address) as executor:
        ((result,),) = executor.map(ResolveJob.process_shard, [shard])
    assert f"can't resolve document 'stem': {tmp_path / 'sieves.yaml'}:5: " in str(result.errors[0])


def test_cluster_without_workers_times_out(run, monkeypatch):
    monkeypatch.setattr(cluster, "_NO_WORKER_TIMEOUT_SECONDS", 1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty_cluster:
        status, _, errors = run("resolve", "story.conllu", "--scheduler", empty_cluster.scheduler_address)
    assert status == 2 and "had no worker for 1 seconds" in errors


def test_evaluate_and_tune_match_serial_results(address, run, small_shards):
    write_corpus(Path("gold.conllu"), range(9))
    results = []
    for worker_options in (("--jobs", 1), ("--scheduler", address)):
        shutil.rmtree("mine", ignore_errors=True)
        write_pack(Path("mine"))
        run("train", "gold.conllu", "--pack", "mine")
        tuned = run("tune", "gold.conllu", "--pack", "mine", "--trials", 40, "--json", *worker_options)
        written = {name: data for name, data in read_files("mine").items() if name.endswith((".yaml", ".html"))}
        results.append(
            (tuned[:2], written, run("evaluate", "gold.conllu", "--pack", "mine", "--json", *worker_options))
        )
    assert results[0] == results[1]
    summary = json.loads(results[1][0][1])
    assert summary["before"] < summary["after"] == pytest.approx(json.loads(results[1][2][1])["conll"])


def test_worker_with_different_build_is_rejected(address, monkeypatch):
    monkeypatch.setattr(serialization, "compute_build_hash", lambda: "another")
    with pytest.raises(WorkerError, match="another build"), open_executor(1, scheduler=address) as executor:
        list(executor.map(int.__add__, [1]))


def test_unreachable_scheduler_is_reported(run, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_TIMEOUT_SECONDS", 0.3)
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        status, output, errors = run(
            "resolve", "story.conllu", "--scheduler", f"127.0.0.1:{closed_socket.getsockname()[1]}"
        )
    assert (status, output) == (2, "") and errors.startswith("corefsieve: can't reach a Dask scheduler at '127.0.0.1:")
