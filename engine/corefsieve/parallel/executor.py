"""Executors, which call a method of a job on each item of a stream."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, Protocol, cast

from corefsieve.errors import InputError, WorkerKilledError

MAX_JOBS = 1000
# Results are consumed in order. Submitting ahead keeps the other workers busy during a slow item.
_MAX_PENDING_PER_WORKER = 4


class FutureLike(Protocol):
    """The interface that standard and Dask futures share."""

    def result(self, timeout: float | None = None) -> Any:
        """Wait until the task is done, then return its result or raise its exception or `TimeoutError`."""

    def done(self) -> bool:
        """Return whether the task has ended."""

    def exception(self) -> BaseException | None:
        """Wait until the task is done, then return its exception, if any."""


class Executor[Job]:
    """Runs the job in the calling process."""

    is_parallel = False

    def __init__(self, job: Job) -> None:
        self.job = job

    def map[Item, Result](
        self,
        method: Callable[[Job, Item], Result],
        items: Iterable[Item],
        recover: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """Yield `method(job, item)` for each item, lazily and in order.

        Args:
            method: A function that can be pickled.
            items: The arguments.
            recover: Returns the result for an item whose worker died, and may call `map`. If it is given, dead workers
                are replaced from then on.

        Raises:
            WorkerKilledError: A worker died, and `recover` is None.
        """
        return (method(self.job, item) for item in items)


class ParallelExecutor[Job](Executor[Job], ABC):
    """Base class of the executors whose worker processes each hold a copy of the job."""

    is_parallel = True

    def map[Item, Result](
        self,
        method: Callable[[Job, Item], Result],
        items: Iterable[Item],
        recover: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """Yield `method(job, item)` for each item in order, with a bounded number of pending tasks."""
        pending: deque[tuple[Item, FutureLike]] = deque()

        def pop_result() -> Result:
            item, future = pending.popleft()
            try:
                return cast(Result, self._wait_for_result(future))
            except WorkerKilledError:
                if not recover:
                    raise
            return recover(item)

        for task in self._submit_tasks(method, items):
            pending.append(task)
            while len(pending) >= _MAX_PENDING_PER_WORKER * self._get_worker_count():
                yield pop_result()
        while pending:
            yield pop_result()

    def _submit_tasks[Item](
        self, method: Callable[[Job, Item], Any], items: Iterable[Item]
    ) -> Iterator[tuple[Any, FutureLike]]:
        try:
            for item in items:
                yield item, self._submit_task(method, item)
        except InputError as error:
            # Queue the error behind the earlier items, so that the first error is the same as in a serial run.
            failed_future: Future[None] = Future()
            failed_future.set_exception(error)
            yield None, failed_future

    def _wait_for_result(self, future: FutureLike) -> Any:
        return future.result()

    @abstractmethod
    def _submit_task[Item](self, method: Callable[[Job, Item], Any], item: Item) -> FutureLike: ...

    @abstractmethod
    def _get_worker_count(self) -> int: ...
