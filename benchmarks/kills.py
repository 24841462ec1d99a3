"""Harvests that are killed at random moments, checked against an unbroken one."""

import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.corpus import write_forms
from benchmarks.measure import docglean, report


def run(quick: bool) -> None:
    kills, rng = 4 if quick else 20, random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder, whole = Path(scratch, "in"), Path(scratch, "whole")
        write_forms(folder, 900, 4, small=True)
        write_forms(folder / "rare", 45, 30, small=True)  # strays
        start = time.perf_counter()
        docglean("harvest", folder, "--into", whole)
        seconds, expected = time.perf_counter() - start, _contents(whole)
        landed = finished = 0
        while landed < kills:
            # Each collection is killed again and again, until a run gets to its end.
            into = Path(scratch, f"killed-{finished}")
            while landed < kills and _killed(folder, into, rng.uniform(0, seconds)):
                landed += 1
            docglean("harvest", folder, "--into", into)
            if _contents(into) != expected:
                raise AssertionError(f"after {landed} kills, a collection differs from the unbroken one")
            finished += 1
        report(f"Kills in mid-run, over {finished} collections that all ended alike", landed)


def _killed(folder: Path, into: Path, seconds: float) -> bool:
    command = [sys.executable, "-m", "docglean", "harvest", folder, "--into", into]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        with suppress(subprocess.TimeoutExpired):
            if process.wait(seconds):
                raise AssertionError(f"the harvest after a kill ended with status {process.returncode}")
            return False
        process.kill()
    return True


def _contents(collection: Path) -> tuple[object, ...]:
    with closing(sqlite3.connect(collection / "docglean.db")) as db:
        soundness = db.execute("PRAGMA integrity_check").fetchall()
        records = db.execute("SELECT data FROM records ORDER BY id").fetchall()
    return soundness, records, {path.name: path.read_bytes() for path in collection.glob("templates/*.yaml")}
