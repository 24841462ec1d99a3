import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from docglean import learn
from docglean.errors import CollectionError
from docglean.operations import harvest as harvesting
from docglean.operations.harvest import extraction, harvest
from docglean.store import Store, database
from docglean.store.template_folder import TemplateFolder
from tests.builders import faults
from tests.builders.folders import REQUEST, VISIT, fill, form, records, sizes


def test_a_crash_costs_one_file(tmp_path, monkeypatch):
    folder = fill(tmp_path / "in", REQUEST, range(6))
    (folder / "crash.docx").write_bytes(form(REQUEST, 7))
    monkeypatch.setattr(extraction, "task", faults.task)
    summary = harvest(folder, tmp_path / "c", workers=1)
    assert [(r.path, r.error.message) for r in summary.failures] == [
        ("in/crash.docx", "the file crashed the worker that read it")
    ]
    assert sizes(tmp_path / "c") == {"repair-request": 6, None: 1}
    monkeypatch.undo()
    (tmp_path / "c/settings.yaml").write_text("megabytes_per_worker: 8000\n", encoding="utf-8")
    assert harvest(folder, tmp_path / "c", workers=0).failed == 0


def test_a_second_harvest_is_refused(tmp_path):
    folder = fill(tmp_path / "in", REQUEST, range(3))
    answers = []

    def second(*_):
        if not answers:
            command = [sys.executable, "-m", "docglean", "harvest", folder, "--into", tmp_path / "c"]
            answers.append(subprocess.run(command, capture_output=True, encoding="utf-8", check=False))

    harvest(folder, tmp_path / "c", workers=0, progress=second)
    assert answers[0].returncode == 2
    assert "another harvest is writing to" in answers[0].stderr


def test_a_stop_before_any_commit_ends_with_the_records_of_an_unbroken_run(tmp_path, monkeypatch):
    """Two waves, a stray, an extended template and a deletion, stopped once at each commit in turn."""
    monkeypatch.setattr(learn, "SAMPLE", 4)
    monkeypatch.setattr(harvesting, "FIRST_WAVE", 6)
    folder = fill(tmp_path / "in", VISIT, range(4))
    harvest(folder, tmp_path / "start", workers=0)
    fill(fill(folder, REQUEST, range(10)), (VISIT[0], [*VISIT[1], "Escort"]), range(4, 7))
    fill(folder, ("Loan Slip", ["Borrower", "Item", "Shelf"]), range(1))
    (folder / "visit-0.docx").unlink()
    connect, commits = database.connect, []

    def stopping_at(commit):
        def refuse(action, detail, *_):
            if action == sqlite3.SQLITE_TRANSACTION and detail == "COMMIT":
                commits.append(detail)
                if len(commits) == commit:
                    return sqlite3.SQLITE_DENY
            return sqlite3.SQLITE_OK

        def connected(folder, **options):
            connect(folder, **options).close()
            db = sqlite3.connect(folder / database.FILE_NAME, isolation_level=None, cached_statements=0)
            db.set_authorizer(refuse)
            return db

        commits.clear()
        return connected

    def run(name, commit):
        shutil.copytree(tmp_path / "start", tmp_path / name)
        with monkeypatch.context() as patch:
            patch.setattr(database, "connect", stopping_at(commit))
            return harvest(folder, tmp_path / name, workers=0)

    summary = run("whole", 0)
    assert (summary.learned, summary.extended) == (["repair-request"], ["visit-note"])
    assert len(commits) > 10
    for commit in range(1, len(commits) + 1):
        with pytest.raises(sqlite3.DatabaseError, match="not authorized"):
            run(str(commit), commit)
        harvest(folder, tmp_path / str(commit), workers=0)
        assert records(tmp_path / str(commit)) == records(tmp_path / "whole")
        assert sizes(tmp_path / str(commit)) == sizes(tmp_path / "whole")


def test_a_template_whose_file_was_not_yet_written_is_written_by_the_next_run(tmp_path, monkeypatch):
    folder = fill(tmp_path / "in", REQUEST, range(3))

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TemplateFolder, "write", interrupt)
        harvest(folder, tmp_path / "c", workers=0)
    harvest(folder, tmp_path / "c", workers=0)
    with Store.open(tmp_path / "c") as store:
        assert [(t.name, t.origin) for t in store.templates.load()] == [("repair-request", "learned")]


def test_a_full_disk_is_a_clear_error_and_the_next_run_finishes(tmp_path, monkeypatch):
    folder = fill(tmp_path / "in", REQUEST, range(60))
    connect = database.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 20}")
        return db

    with monkeypatch.context() as patch, pytest.raises(CollectionError, match="make room on its disk"):
        patch.setattr(database, "connect", cramped)
        harvest(folder, tmp_path / "c", workers=0)
    harvest(folder, tmp_path / "c", workers=0)
    harvest(folder, tmp_path / "whole", workers=0)
    assert records(tmp_path / "c") == records(tmp_path / "whole")


def test_a_killed_script_leaves_no_worker_no_lock_and_a_sound_collection(tmp_path):
    """The script has no `__main__` guard, which worker processes would otherwise run again."""
    folder = fill(tmp_path / "in", REQUEST, range(8))
    (tmp_path / "script.py").write_text(
        "import docglean\n"
        "def pause(step, *_):\n"
        "    if step == 'Extracting':\n"
        "        print('now', flush=True)\n"
        "        input()\n"
        "docglean.harvest('in', 'c', workers=1, progress=pause)\n",
        encoding="utf-8",
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, **pipes) as script:
        assert script.stdout.readline().strip() == b"now"
        assert psutil.Process(script.pid).children()
        script.kill()
        assert script.stdout.read() == b""  # the pipe closes when the last worker has gone
    with closing(sqlite3.connect(tmp_path / "c/docglean.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    summary = harvest(folder, tmp_path / "c", workers=0)
    assert (summary.learned, summary.extracted) == ([], 8)
