"""Against a real scheduler and worker processes, on loopback and with no dashboard."""

from contextlib import closing

import psutil
import pytest

from docglean.operations.harvest import harvest
from docglean.run.batches import run_jobs
from docglean.run.executors import open_executor
from docglean.run.limits import Limits, LostError
from tests.builders.faults import misbehave
from tests.builders.folders import REQUEST, VISIT, fill, records

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as started:
        yield started


def pids(cluster):
    return [nanny.pid for nanny in cluster.workers.values()]


def test_nothing_listens_beyond_loopback(cluster):
    processes = [psutil.Process(), *map(psutil.Process, pids(cluster))]
    sockets = [socket for process in processes for socket in process.net_connections() if socket.status == "LISTEN"]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}


def test_a_crashing_job_costs_one_job_and_no_dask_worker(cluster):
    before = pids(cluster)
    with closing(open_executor(None, cluster.scheduler_address)) as executor:
        found = dict(run_jobs(executor, Limits(60, 4096), misbehave, ["a", "crash", "b"], 3))
    assert isinstance(found.pop("crash"), LostError)
    assert (found, pids(cluster)) == ({"a": "A", "b": "B"}, before)


def test_a_worker_killed_in_mid_run_ends_with_the_records_of_a_local_run(cluster, tmp_path):
    folder = fill(fill(tmp_path / "in", REQUEST, range(30)), VISIT, range(10))
    victims = pids(cluster)[:1]

    def kill(step, done, total):
        if step == "Reading" and victims:
            psutil.Process(victims.pop()).kill()

    harvest(folder, tmp_path / "cluster", cluster=cluster.scheduler_address, progress=kill)
    harvest(folder, tmp_path / "local", workers=0)
    assert not victims
    assert records(tmp_path / "cluster") == records(tmp_path / "local")
