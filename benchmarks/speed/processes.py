"""Run a command or a probe in a separate process, and measure it."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from corefsieve import CorefsieveError

_REPOSITORY_ROOT = Path(__file__).parent.parent.parent


class ResourceUsage(NamedTuple):
    """The wall time and CPU time of a command, and the peak memory of its largest process."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def _launch_process(command: list[object], core_count: int, stdout: int) -> tuple[ResourceUsage, str]:
    arguments = [sys.executable, Path(__file__).with_name("launch.py"), core_count, *command]
    process = subprocess.run(
        list(map(str, arguments)), cwd=_REPOSITORY_ROOT, stdout=stdout, stderr=subprocess.PIPE, text=True
    )
    if process.returncode:
        raise CorefsieveError(
            f"{' '.join(map(str, command))} exited with status {process.returncode}:\n{process.stderr}"
        )
    return ResourceUsage(*json.loads(process.stderr.splitlines()[-1])), process.stdout


def measure_command(*arguments: object, run_count: int = 1, core_count: int = 1) -> ResourceUsage:
    """Run `corefsieve` with `arguments`, and return the usage of the run with the median wall time."""
    command = [sys.executable, "-m", "corefsieve", *arguments]
    usages = sorted(_launch_process(command, core_count, subprocess.DEVNULL)[0] for _ in range(run_count))
    return usages[run_count // 2]


def run_json_command(*command: object) -> Any:
    """Run `command` on one core, and parse the last line of its standard output as JSON."""
    _, output = _launch_process(list(command), core_count=1, stdout=subprocess.PIPE)
    return json.loads(output.splitlines()[-1])


def run_probe(function: Callable[..., Any], *arguments: object) -> Any:
    """Call a module-level function in a new process on one core. It receives `arguments` as strings."""
    qualified_name = f"{function.__module__}:{function.__name__}"
    return run_json_command(sys.executable, "-m", "benchmarks.speed.probe", qualified_name, *arguments)
