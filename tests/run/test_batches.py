import math
from contextlib import closing

import pytest

from docglean.run import batches
from docglean.run.batches import run_jobs
from docglean.run.executors import InlineExecutor, LocalExecutor
from docglean.run.limits import Limits, LostError
from tests.builders.faults import misbehave, process_id


def outcomes(executor, jobs, limits):
    with closing(executor):
        found = list(run_jobs(executor, limits, misbehave, jobs, len(jobs)))
    assert sorted(job for job, _ in found) == sorted(jobs)
    return {job: result.kind if isinstance(result, LostError) else result for job, result in found}


@pytest.mark.parametrize(
    ("fault", "limits", "kind"),
    [
        ("crash", Limits(60, 4096), "damaged"),
        ("hang", Limits(4, 4096), "timeout"),
        ("swell", Limits(60, 300), "too-large"),
    ],
)
def test_a_lost_worker_costs_only_the_job_that_brought_it_down(fault, limits, kind):
    jobs = ["a", fault, "b", "c", "d", "e"] if fault == "crash" else ["a", fault, "b"]
    assert outcomes(LocalExecutor(1), jobs, limits) == {job: job.upper() for job in jobs} | {fault: kind}


def test_a_worker_that_dies_once_costs_nothing(tmp_path):
    job = str(tmp_path / "dies.once")
    assert outcomes(LocalExecutor(1), [job], Limits(60, 4096)) == {job: job.upper()}


def test_while_a_run_is_alone_one_worker_does_all_of_it():
    with closing(LocalExecutor(2)) as executor:
        found = run_jobs(executor, Limits(60, 4096), process_id, range(20), 20, math.inf)
        assert len({pid for _, pid in found}) == 1


def test_jobs_that_a_slow_batch_hands_back_are_done_once_each(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SECONDS", -1)
    jobs = [f"job {number}" for number in range(500)]
    assert outcomes(InlineExecutor(), jobs, Limits(60, 4096)) == {job: job.upper() for job in jobs}
