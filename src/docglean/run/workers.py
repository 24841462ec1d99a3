"""Worker processes that can crash, hang or swell without harm to anything but their own task."""

from __future__ import annotations

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, TypeVar

import psutil
from pebble import ProcessExpired, ProcessPool

from docglean.errors import DocgleanError
from docglean.run import COLLECT_AFTER
from docglean.run.limits import Limits, LostError

T = TypeVar("T")

_LOOK_SECONDS = 0.1
"""How often a busy worker's memory is looked at."""
_START_SECONDS = 120
_starting = threading.Lock()


class _Process(SpawnProcess):
    def start(self) -> None:
        """Start without the parent's main module, so that a script needs no `if __name__ == "__main__"`."""
        current = multiprocessing.current_process()
        with _starting:
            main, daemon = sys.modules["__main__"], current.daemon
            # A Dask worker is a daemon, which may have no children lest they outlive it. These end with their parent.
            sys.modules["__main__"], current.daemon = ModuleType("__main__"), False
            try:
                super().start()
            finally:
                sys.modules["__main__"], current.daemon = main, daemon


class _Context(SpawnContext):
    Process = _Process


def _prepare() -> None:
    gc.set_threshold(COLLECT_AFTER)
    # The workers already fill the cores, so each library's own threads would only fight for them.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class _Worker:
    """A pool of one. In a larger pool, a process that is killed while it holds the shared pipe would stall them all."""

    def __init__(self) -> None:
        self._pool = ProcessPool(1, initializer=_prepare, context=_Context())
        self._process: psutil.Process | None = None

    def call(self, limits: Limits, given_up: threading.Event, function: Callable[..., T], arguments: Any) -> T:
        if self._process is None:
            self._start()
        try:
            future = self._pool.schedule(function, arguments, timeout=limits.seconds)
        except RuntimeError as error:  # it died while idle
            raise LostError("damaged", "the worker that was to read the file had died") from error
        while not wait([future], _LOOK_SECONDS).done:
            if given_up.is_set():
                raise CancelledError
            if self._megabytes() > limits.megabytes:
                remedy = "raise megabytes_per_worker in settings.yaml"
                raise LostError("too-large", f"reading it took more than {limits.megabytes} MB of memory; {remedy}")
        try:
            result: T = future.result()
        except TimeoutError as error:
            remedy = "raise seconds_per_file in settings.yaml"
            raise LostError("timeout", f"reading it took more than {limits.seconds:g} seconds; {remedy}") from error
        except (ProcessExpired, BrokenProcessPool) as error:
            raise LostError("damaged", "the file crashed the worker that read it") from error
        return result

    def _start(self) -> None:
        try:
            self._process = psutil.Process(self._pool.schedule(os.getpid).result(_START_SECONDS))
        except (OSError, RuntimeError, psutil.Error) as error:
            raise DocgleanError(f"a worker process could not be started ({error}); try --workers 0") from error

    def _megabytes(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss >> 20 if self._process else 0
        return 0

    def stop(self) -> None:
        """Killed outright: a worker holds nothing to save, and one that hangs in a library heeds no request."""
        self._pool.stop()  # type: ignore[no-untyped-call]
        if self._process:
            with suppress(psutil.Error):
                self._process.kill()

    def join(self) -> None:
        self._pool.join()


class Workers:
    """As many worker processes as there are threads that call at once."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def call(self, limits: Limits, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function in a worker. Raises LostError, and then the next call gets a fresh worker."""
        with self._lock:
            worker = self._idle.pop() if self._idle else _Worker()
        try:
            result = worker.call(limits, self._closed, function, arguments)
        except BaseException:
            worker.stop()
            worker.join()
            raise
        with self._lock:
            self._idle.append(worker)
        if self._closed.is_set():
            self.release()
        return result

    def release(self) -> None:
        """End the workers that have nothing to do."""
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.stop()
        for worker in idle:
            worker.join()

    def close(self) -> None:
        """End all workers; calls that are under way raise CancelledError."""
        self._closed.set()
        self.release()
