"""Measure time and memory."""

import sys
import time
from collections.abc import Callable
from statistics import median
lazy import resource


def time_call[Result](action: Callable[[], Result]) -> tuple[Result, float]:
    """Return the result of `action` and its wall time in seconds."""
    start = time.perf_counter()
    return action(), time.perf_counter() - start


def measure_median_seconds(action: Callable[[], object], run_count: int = 5) -> float:
    """Return the median wall time of `run_count` calls, after one warm-up call."""
    action()
    return median(time_call(action)[1] for _ in range(run_count))


def measure_cpu_seconds(action: Callable[[], object]) -> float:
    """Return the CPU time of one call."""
    start = time.process_time()
    action()
    return time.process_time() - start


def get_peak_megabytes() -> float:
    """Return this process's peak resident set size."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
