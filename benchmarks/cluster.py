"""Start a Dask scheduler and its workers on loopback, through Dask's command line."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

lazy from distributed import Client

_LOOPBACK_OPTIONS = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_STARTUP_TIMEOUT_SECONDS = 60


@contextmanager
def start_local_cluster(worker_count: int) -> Iterator[str]:
    """Yield the scheduler's address. The processes run in an empty directory, so relative paths do not resolve."""
    with tempfile.TemporaryDirectory() as directory, ExitStack() as stack:

        def start_process(*arguments: str) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK_OPTIONS]
            process = stack.enter_context(subprocess.Popen(command, cwd=directory, stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)
            return process

        scheduler_file = Path(directory, "scheduler.json")
        scheduler = start_process("scheduler", "--port", "0", "--scheduler-file", scheduler_file.name)
        while not (scheduler_file.exists() and scheduler_file.read_text().rstrip().endswith("}")):
            if scheduler.poll() is not None:
                raise RuntimeError(f"the Dask scheduler exited with status {scheduler.returncode} during start-up")
            time.sleep(0.05)
        address: str = json.loads(scheduler_file.read_text())["address"]
        start_process(
            "worker", address, "--nworkers", str(worker_count), "--nthreads", "1", "--local-directory", directory
        )
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(worker_count, timeout=_STARTUP_TIMEOUT_SECONDS)
        yield address
