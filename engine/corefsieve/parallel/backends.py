"""Select the executor for the options `--jobs` and `--scheduler`."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec

from corefsieve.errors import InputError, WorkerError
from corefsieve.parallel.executor import MAX_JOBS, Executor
lazy from corefsieve.parallel.cluster import open_cluster_executor
lazy from corefsieve.parallel.processes import open_process_executor


def validate_executor_options(jobs: int | None, scheduler: str | None) -> None:
    """Validate the options before any slow work starts.

    Raises:
        InputError: `jobs` is out of range.
        WorkerError: `scheduler` is given, but Dask is not installed.
    """
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"--jobs must be between 1 and {MAX_JOBS}, got {jobs}")
    if scheduler is not None and not find_spec("distributed"):
        raise WorkerError("--scheduler needs Dask; install corefsieve with its extra: pip install '.[cluster]'")


def open_executor[Job](job: Job, jobs: int = 1, scheduler: str | None = None) -> AbstractContextManager[Executor[Job]]:
    """Return a context manager that yields an executor for `job`.

    Args:
        job: The object whose methods the executor calls.
        jobs: The number of local processes. 1 runs in the calling process.
        scheduler: The address of a Dask scheduler. It takes precedence over `jobs`.
    """
    if scheduler is not None:
        return open_cluster_executor(job, scheduler)
    if jobs > 1:
        return open_process_executor(job, jobs)
    return nullcontext(Executor(job))
