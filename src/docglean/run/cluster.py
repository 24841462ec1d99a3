"""Tasks on a Dask cluster. Each runs in a child of the Dask worker, so that a bad file cannot take the worker down."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from docglean.errors import DocgleanError, MissingExtraError
from docglean.run.limits import Limits, LostError
from docglean.run.workers import Workers

T = TypeVar("T")

_CONNECT_SECONDS = 30
_VERSION = version("docglean")
_workers = Workers()


def _call(wanted: str, limits: Limits, function: Callable[..., T], *arguments: Any) -> T:
    if wanted != _VERSION:
        raise DocgleanError(f"a worker of the cluster has docglean {_VERSION}; install {wanted} there")
    return _workers.call(limits, function, *arguments)


def _release() -> None:
    _workers.release()


class ClusterExecutor:
    """Runs tasks on the workers of a scheduler that the user has started."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise MissingExtraError("--cluster", "cluster") from error
        self._address = address
        try:
            client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise DocgleanError(f"{address}: no Dask scheduler answers there ({error})") from error
        self._client = client
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            self._client.close()
            raise DocgleanError(f"{address}: the cluster has no workers; start one: dask worker {address}") from error

    @property
    def slots(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, limits: Limits, function: Callable[..., T], *arguments: Any) -> Future[T]:
        from distributed import KilledWorker

        outcome: Future[T] = Future()

        def settle(task: Any) -> None:
            try:
                outcome.set_result(task.result())
            except KilledWorker:
                outcome.set_exception(LostError("damaged", "every worker that took the file died"))
            except DocgleanError as error:
                outcome.set_exception(error)
            except BaseException as error:
                outcome.set_exception(self._failure(error))

        try:
            # Bound in a partial, since Dask would search plain arguments for keys of its own.
            task = self._client.submit(partial(_call, _VERSION, limits, function, *arguments), pure=False)
        except Exception as error:  # Dask reports a closed client with a bare Exception
            raise self._failure(error) from error
        task.add_done_callback(settle)
        return outcome

    def _failure(self, error: BaseException) -> DocgleanError:
        return DocgleanError(f"{self._address}: the cluster failed ({error!r}); the next harvest goes on from here")

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_release, on_error="ignore")
        self._client.close()
