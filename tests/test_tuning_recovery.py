"""Tuning after a killed run or a full disk, and concurrent runs on one pack."""

import resource
import subprocess
import sys
import time
from pathlib import Path

import pytest

from corefsieve.tuning.storage import JOURNAL_PATH
from corefsieve.utils.locks import lock_pack_directory
from corpus import write_corpus
from helpers import write_pack

ARGUMENTS = ("tune", "gold.conllu", "--pack", "mine", "--json")
COMMAND = (sys.executable, "-m", "corefsieve", *ARGUMENTS)
JOURNAL = Path("mine", JOURNAL_PATH)


@pytest.fixture
def tune(run):
    """Tune an untuned pack, and return the exit status, the standard output and the tuned settings."""
    write_corpus(Path("gold.conllu"), range(6))
    write_pack(Path("mine"))

    def run_tune():
        status, output, _ = run(*ARGUMENTS, "--trials", 12, "--jobs", 1)
        settings = Path("mine/tuned/general.yaml").read_text()
        for file in Path("mine/tuned").iterdir():
            file.unlink()
        return status, output, settings

    return run_tune


def test_damaged_journal_gives_same_result(tune):
    expected, lines = tune(), JOURNAL.read_bytes().splitlines(keepends=True)
    valid_prefix = b"".join(lines[:9])
    JOURNAL.with_suffix(".log.lock").touch()
    for damaged_tail in (lines[9][:30], lines[9][:-1], lines[9][:30] + b"".join(lines[10:]), b"\0\xff\n", b"[]\n"):
        JOURNAL.write_bytes(valid_prefix + damaged_tail)
        assert tune() == expected
        assert JOURNAL.read_bytes().startswith(valid_prefix)
        assert JOURNAL.read_bytes().count(b'"params"') == b"".join(lines).count(b'"params"')
    JOURNAL.write_bytes(valid_prefix + b'{"op_code": 4}\n')
    assert tune() == expected and expected[0] == 0


def test_failed_journal_write_is_reported_and_run_resumes(tune):
    expected = tune()
    JOURNAL.unlink()
    process = subprocess.run(
        [*COMMAND, "--trials", "12", "--jobs", "1"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert process.returncode == 2 and f"corefsieve: {JOURNAL}: can't record a trial: File too large" in process.stderr
    assert JOURNAL.read_bytes().endswith(b"}\n") and tune() == expected


def test_second_run_is_refused_until_first_is_killed(tune, run):
    with subprocess.Popen([*COMMAND, "--trials", "99999", "--jobs", "2"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (JOURNAL.exists() and JOURNAL.stat().st_size):
            time.sleep(0.05)
        status, _, errors = run(*ARGUMENTS)
        process.kill()
    assert status == 2 and errors.startswith("corefsieve: mine: another run is writing to this pack")
    assert tune()[0] == 0


def test_lock_holder_can_tune(tune):
    with lock_pack_directory(Path("mine").absolute()):
        assert tune()[0] == 0
