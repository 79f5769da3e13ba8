"""An executor with local worker processes.

Each worker has its own pipe. The workers of the standard pool share one, which hangs if a worker dies during a write.
"""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from corefsieve.errors import WorkerError, WorkerKilledError
from corefsieve.parallel.executor import FutureLike, ParallelExecutor
from corefsieve.parallel.serialization import SerializedJob
from corefsieve.utils.terminal import protect_standard_streams

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
"""A forked worker inherits the loaded pack, but forking is safe only on Linux."""

_WORKER_KILLED_MESSAGE = "a worker process was killed, perhaps for lack of memory; try fewer --jobs"


class _Worker(NamedTuple):
    process: BaseProcess
    pipe: Connection


class _ProcessExecutor[Job](ParallelExecutor[Job]):
    """Runs each task in a thread that sends it to an idle worker and waits for the response."""

    def __init__(self, job: Job, worker_count: int) -> None:
        super().__init__(job)
        self._thread_pool, self._worker_count = ThreadPoolExecutor(worker_count), worker_count
        self._workers: list[_Worker] = []
        self._idle_workers: SimpleQueue[_Worker] = SimpleQueue()
        self._replaces_workers, self._replacement_lock = False, threading.Lock()

    def start_workers(self) -> None:
        """Start all workers. No other thread may run yet, because forking would be unsafe."""
        with _ignore_sigint():
            workers = [self._start_worker(START_METHOD) for _ in range(self._worker_count)]
        for worker in workers:
            if START_METHOD != "fork":
                self._send_job(worker)
            self._idle_workers.put(worker)

    def close(self) -> None:
        """Cancel the pending tasks, and wait until the workers have exited."""
        self._thread_pool.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.pipe.close()
        for worker in self._workers:
            worker.process.join()

    def kill_workers(self) -> None:
        """Kill all workers, and replace none of them."""
        with self._replacement_lock:
            self._replaces_workers = False
            for worker in self._workers:
                worker.process.kill()

    def map[Item, Result](
        self,
        method: Callable[[Job, Item], Result],
        items: Iterable[Item],
        recover: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """See `Executor.map`."""
        self._replaces_workers |= bool(recover)
        return super().map(method, items, recover)

    def _start_worker(self, start_method: str) -> _Worker:
        context: Any = multiprocessing.get_context(start_method)
        try:
            parent_end, child_end = context.Pipe()
            parent_ends = [parent_end, *(worker.pipe for worker in self._workers)]
            inherited_arguments = (self.job, parent_ends) if start_method == "fork" else ()
            process = context.Process(target=_run_worker_loop, args=(child_end, *inherited_arguments))
            with child_end:
                process.start()
        except OSError as error:
            raise WorkerError(
                f"can't start {self._worker_count} processes ({error.strerror}); try fewer --jobs"
            ) from None
        self._workers.append(_Worker(process, parent_end))
        return self._workers[-1]

    @cached_property
    def _serialized_job(self) -> SerializedJob:
        return SerializedJob(self.job)

    def _send_job(self, worker: _Worker) -> None:
        serialized_job = self._serialized_job
        with suppress(OSError):  # The worker's first task reports its death.
            worker.pipe.send(serialized_job)

    def _replace_if_dead(self, worker: _Worker) -> _Worker:
        with self._replacement_lock:
            if not self._replaces_workers or worker.process.is_alive():
                return worker
            # Threads are running by now, so forking is unsafe.
            replacement = self._start_worker("spawn")
            self._workers.remove(worker)
        worker.pipe.close()
        self._send_job(replacement)
        return replacement

    def _submit_task[Item](self, method: Callable[[Job, Item], Any], item: Item) -> FutureLike:
        return self._thread_pool.submit(self._call_worker, method, item)

    def _get_worker_count(self) -> int:
        return self._worker_count

    def _call_worker[Item](self, method: Callable[[Job, Item], Any], item: Item) -> Any:
        worker = self._idle_workers.get()
        try:
            worker = self._replace_if_dead(worker)
            worker.pipe.send((method, item))
            result, error = worker.pipe.recv()
        except (EOFError, OSError) as pipe_error:
            # A failed send's frames hold a memoryview, which the garbage collector can fail to release in a cycle.
            traceback.clear_frames(pipe_error.__traceback__)
            # The pipe closes before the process has exited, and the next task must not take it for alive.
            with self._replacement_lock:
                worker.process.kill()
                worker.process.join()
            raise WorkerKilledError(_WORKER_KILLED_MESSAGE) from None
        finally:
            self._idle_workers.put(worker)
        if error:
            raise error
        return result


@contextmanager
def open_process_executor[Job](job: Job, process_count: int) -> Iterator[_ProcessExecutor[Job]]:
    """Start `process_count` workers and yield an executor. The workers are killed if the block raises.

    Raises:
        WorkerError: The processes cannot be started.
    """
    with closing(_ProcessExecutor(job, process_count)) as executor:
        try:
            executor.start_workers()
            yield executor
        except BaseException:
            executor.kill_workers()
            raise


@contextmanager
def _ignore_sigint() -> Iterator[None]:
    """Ignore SIGINT in the block. Children started in it inherit that, so only the parent terminates them."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _run_worker_loop(pipe: Connection, job: Any = None, inherited_pipes: Sequence[Connection] = ()) -> None:
    """Run tasks until `pipe` closes, which happens when the parent exits or is killed.

    Args:
        pipe: Receives (method, item) and sends (result, error). A spawned worker first receives a `SerializedJob`.
        job: The job of a forked worker.
        inherited_pipes: The parent's pipe ends, which a forked worker must close. Empty in a spawned worker.
    """
    for inherited_pipe in inherited_pipes:
        inherited_pipe.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    protect_standard_streams()
    threadpool_limits(1)
    with suppress(EOFError, OSError, MemoryError):
        call_method = (lambda method, item: method(job, item)) if inherited_pipes else pipe.recv().call_method
        while True:
            method, item = pipe.recv()
            response: tuple[Any, Exception | None]
            try:
                response = call_method(method, item), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                response = None, error
            pipe.send(response)
