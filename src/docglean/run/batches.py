"""Many small jobs over an executor, so that a lost worker costs only the job that brought it down."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

from docglean.run.executors import Executor
from docglean.run.limits import Limits, LostError

Job = TypeVar("Job")
Result = TypeVar("Result")

LARGEST_BATCH = 128
BATCH_SECONDS = 0.5
"""A worker hands back the rest of its batch after this long, so that slow files spread over all workers."""
_WAIT_SECONDS = 0.2
_RECOUNT_SECONDS = 10
"""How often a cluster is asked whether it has grown."""


def run_jobs(
    executor: Executor,
    limits: Limits,
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    count: int,
    alone_until: float = 0.0,
) -> Iterator[tuple[Job, Result | LostError]]:
    """Each of `count` jobs with its result, as they finish. Only a few batches are in memory at a time.

    Before the monotonic time `alone_until`, only one batch runs at once, so that no second worker is started.
    """
    fresh = iter(jobs)
    handed_back: deque[Job] = deque()
    suspects: deque[tuple[Job, bool]] = deque()
    running: dict[Future[list[Result]], tuple[list[Job], bool]] = {}
    slots, counted = executor.slots, time.monotonic()
    while True:
        if time.monotonic() - counted > _RECOUNT_SECONDS:
            slots, counted = executor.slots, time.monotonic()
        while len(running) < (1 if time.monotonic() < alone_until else 2 * slots):
            if suspects:
                job, last_chance = suspects.popleft()
                batch = [job]
            else:
                # Batches shrink towards the end, so that the workers finish together.
                size = max(1, min(LARGEST_BATCH, count // (3 * slots)))
                batch, last_chance = [handed_back.popleft() for _ in range(min(size, len(handed_back)))], False
                batch += islice(fresh, size - len(batch))
            if not batch:
                break
            count -= len(batch)
            running[executor.submit(limits, _run_batch, function, batch)] = batch, last_chance
        if not running:
            return
        # With a time-out, since on Windows a bare wait is deaf to Ctrl-C.
        for future in wait(running, _WAIT_SECONDS, FIRST_COMPLETED).done:
            batch, last_chance = running.pop(future)
            try:
                results = future.result()
            except LostError as error:
                # A worker may also be killed from outside, or have swollen on earlier files: one loss proves nothing.
                if last_chance or (len(batch) == 1 and error.kind == "timeout"):
                    yield batch[0], error
                else:
                    suspects.extend((job, len(batch) == 1) for job in batch)
                    count += len(batch)
            else:
                handed_back.extend(batch[len(results) :])
                count += len(batch) - len(results)
                yield from zip(batch, results, strict=False)


def _run_batch(function: Callable[[Job], Result], batch: list[Job]) -> list[Result]:
    deadline = time.monotonic() + BATCH_SECONDS
    results = []
    for job in batch:
        results.append(function(job))
        if time.monotonic() > deadline:
            break
    return results
