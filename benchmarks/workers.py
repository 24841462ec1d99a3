"""Two workers beside one. This goes by the clock, so it needs two idle cores."""

import tempfile
import time
from pathlib import Path

from benchmarks.corpus import write_forms, write_reports
from benchmarks.measure import docglean, report


def run(quick: bool) -> None:
    forms, reports = (2000, 400) if quick else (10_000, 1000)
    with tempfile.TemporaryDirectory() as scratch:
        write_forms(Path(scratch, "forms"), forms, 10)
        _compare(f"{forms:,} made-up DOCX", Path(scratch, "forms"))
        write_reports(Path(scratch, "reports"), reports)
        _compare(f"{reports:,} made-up reports", Path(scratch, "reports"))


def _compare(name: str, folder: Path) -> None:
    seconds = []
    for workers in (1, 2):
        start = time.perf_counter()
        docglean("harvest", folder, "--into", folder.with_suffix(f".{workers}"), "--workers", workers)
        seconds.append(time.perf_counter() - start)
    report(f"{name}, one worker", seconds[0], "s")
    report("  two workers: times as fast", seconds[0] / seconds[1])
