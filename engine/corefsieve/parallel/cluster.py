"""An executor on a Dask cluster. The scheduler assigns the tasks, and reruns those of a lost worker."""

import ctypes
import logging
import os
import platform
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from distributed import Client, KilledWorker, Scheduler, SchedulerPlugin, WorkerPlugin, get_worker
from distributed.comm.core import CommClosedError

from corefsieve.errors import WorkerError, WorkerKilledError
from corefsieve.parallel.executor import FutureLike, ParallelExecutor
from corefsieve.parallel.serialization import SerializedJob

_logger = logging.getLogger("corefsieve")
_MAX_RETRIES = 2
_CONNECT_TIMEOUT_SECONDS = 10
_WORKER_COUNT_TTL_SECONDS = 2
_NO_WORKER_TIMEOUT_SECONDS = 1800
_TRIM_THRESHOLD_ENV_VAR = "MALLOC_TRIM_THRESHOLD_"
# Parameter numbers of mallopt(), from glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_DEFAULT_MMAP_THRESHOLD_BYTES = 1 << 17
_JOB_MMAP_THRESHOLD_BYTES = 1 << 25
_JOB_TRIM_THRESHOLD_BYTES = 1 << 28
# A job is stateful, and a worker's threads could not run it in parallel anyway.
_job_lock = threading.Lock()


class _JobPlugin(WorkerPlugin):
    """Carries the job. Dask sends a plugin to every worker, including those that join later."""

    def __init__(self, serialized_job: SerializedJob) -> None:
        self.serialized_job = serialized_job

    def setup(self, worker: object) -> None:
        """Raise the worker's malloc thresholds for the duration of the job."""
        _set_malloc_thresholds(_JOB_MMAP_THRESHOLD_BYTES, _JOB_TRIM_THRESHOLD_BYTES)

    def teardown(self, worker: object) -> None:
        """Restore the worker's malloc thresholds."""
        _set_malloc_thresholds(_DEFAULT_MMAP_THRESHOLD_BYTES, int(os.environ.get(_TRIM_THRESHOLD_ENV_VAR, 0)))


class _JobCleanupPlugin(SchedulerPlugin):
    """Unregisters the job's plugins from the scheduler side, because a killed client cannot do so."""

    def __init__(self, name: str, client_id: str) -> None:
        self.name, self._client_id = name, client_id

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        """Unregister both plugins if `client` is the one that submitted the job."""
        if client == self._client_id:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def _set_malloc_thresholds(mmap_threshold_bytes: int, trim_threshold_bytes: int) -> None:
    """Set glibc's mmap and trim thresholds in a worker for which Dask has configured trimming.

    Dask makes glibc release freed memory immediately. Requesting it again for each array takes a quarter of a job.
    """
    if _TRIM_THRESHOLD_ENV_VAR in os.environ and platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, mmap_threshold_bytes)
        libc.mallopt(_M_TRIM_THRESHOLD, trim_threshold_bytes)


class _ClusterExecutor[Job](ParallelExecutor[Job]):
    def __init__(self, job: Job, client: Client, address: str) -> None:
        super().__init__(job)
        self.plugin_name = f"corefsieve-{uuid.uuid4().hex}"
        self._client, self._address = client, address
        self._worker_count, self._worker_count_timestamp = 0, -float("inf")

    def _submit_task[Item](self, method: Callable[[Job, Item], Any], item: Item) -> FutureLike:
        # Inside a partial, Dask neither searches the item for tasks nor hashes it.
        task = partial(_run_task, self.plugin_name, method, item)
        future: FutureLike = self._client.submit(task, key=f"corefsieve-{uuid.uuid4().hex}", retries=_MAX_RETRIES)
        return future

    def _get_worker_count(self) -> int:
        if time.monotonic() > self._worker_count_timestamp + _WORKER_COUNT_TTL_SECONDS:
            self._worker_count, self._worker_count_timestamp = len(self._client.nthreads()), time.monotonic()
        return max(self._worker_count, 1)

    def _wait_for_result(self, future: FutureLike) -> Any:
        last_worker_time = time.monotonic()
        while True:
            try:
                return future.result(timeout=_WORKER_COUNT_TTL_SECONDS)
            except KilledWorker:
                raise WorkerKilledError("the same task killed several workers, perhaps for lack of memory") from None
            except TimeoutError:
                if future.done() and isinstance(future.exception(), TimeoutError):
                    raise  # The task itself raised it.
            if self._client.nthreads():
                last_worker_time = time.monotonic()
            elif time.monotonic() > last_worker_time + _NO_WORKER_TIMEOUT_SECONDS:
                raise WorkerError(
                    f"the scheduler at {self._address} had no worker for {_NO_WORKER_TIMEOUT_SECONDS} seconds"
                )

    def map[Item, Result](
        self,
        method: Callable[[Job, Item], Result],
        items: Iterable[Item],
        recover: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """Yield the results in order, and raise `WorkerError` for a lost scheduler or a cluster without workers."""
        try:
            yield from super().map(method, items, recover)
        except Exception as error:
            # Dask signals a lost scheduler with many exception types that have no common base class.
            if isinstance(error, CancelledError | CommClosedError) or self._client.status != "running":
                raise WorkerError(f"lost the scheduler at {self._address}") from None
            raise


@contextmanager
def open_cluster_executor[Job](job: Job, address: str) -> Iterator[_ClusterExecutor[Job]]:
    """Connect to the scheduler at `address`, send `job` to its workers, and yield an executor.

    Raises:
        WorkerError: The scheduler is unreachable, or the cluster cannot import corefsieve.
    """
    job_plugin = _JobPlugin(SerializedJob(job))
    # Silence Dask, which logs a traceback for each failure that this module reports as a WorkerError.
    dask_logger = logging.getLogger("distributed")
    dask_logger.handlers, dask_logger.propagate = [logging.NullHandler()], False
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"can't reach a Dask scheduler at '{address}': {str(error).splitlines()[0]}") from None
    with client:
        executor = _ClusterExecutor(job, client, address)
        try:
            client.register_plugin(_JobCleanupPlugin(executor.plugin_name, client.id))
            client.register_plugin(job_plugin, executor.plugin_name)
        except (ImportError, AttributeError) as error:
            raise WorkerError(
                f"the cluster can't load the job ({error}); install this corefsieve on every machine"
            ) from None
        if not client.nthreads():
            _logger.warning("Waiting for workers to join the scheduler at %s.", address)
        yield executor


def _run_task(plugin_name: str, method: Callable[[Any, Any], Any], item: Any) -> Any:
    with _job_lock:
        return cast(_JobPlugin, get_worker().plugins[plugin_name]).serialized_job.call_method(method, item)
