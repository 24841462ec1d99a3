"""The one seam for concurrency: this process, this machine's cores, or a Dask cluster."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from docglean.run.limits import Limits

T = TypeVar("T")


class Executor(Protocol):
    """Runs functions that can be imported, on plain data."""

    @property
    def slots(self) -> int:
        """How many tasks run at once."""

    def submit(self, limits: Limits, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Start a task. Its future raises LostError if its worker does not come back."""

    def close(self) -> None:
        """Abandon what is still running, and end the workers."""


class InlineExecutor:
    """Runs each task at once in this process, and so without limits."""

    slots = 1

    def submit(self, limits: Limits, function: Callable[..., T], *arguments: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*arguments))
        return future

    def close(self) -> None:
        pass


class LocalExecutor:
    """Runs tasks in worker processes, each started when it is first needed."""

    def __init__(self, workers: int) -> None:
        from docglean.run.workers import Workers

        self.slots = workers
        self._workers = Workers()
        self._threads = ThreadPoolExecutor(workers)

    def submit(self, limits: Limits, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._threads.submit(self._workers.call, limits, function, *arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()


def open_executor(workers: int | None, cluster: str | None) -> Executor:
    """By default, a worker to each core that this process may use. With no workers, tasks run in this process."""
    if cluster:
        from docglean.run.cluster import ClusterExecutor

        return ClusterExecutor(cluster)
    if workers is None:
        workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return LocalExecutor(workers) if workers else InlineExecutor()
