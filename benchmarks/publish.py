"""Search, query and export on a large collection: time, and the memory that each export needs."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measure import cpu_seconds, report
from docglean.operations import query
from docglean.publish import FORMATS
from tests.builders.records import WORDS, collection, many_records

SEARCHES = {
    "a rare word": (WORDS[20_000], {}),
    "a word in one record of twenty": (WORDS[250], {}),
    "a word in every record": ("report", {}),
    "the two commonest words": (f"{WORDS[0]} {WORDS[1]}", {}),
    "those as a phrase": (f'"{WORDS[0]} {WORDS[1]}"', {}),
    "a prefix": (f"{WORDS[700][:4]}*", {}),
    "the commonest word in a field": (WORDS[0], {"fields": "summary"}),
    "the commonest word in a group, to review": (WORDS[0], {"groups": "minutes", "statuses": "review"}),
}
LARGE_FORMATS = ("csv", "jsonl", "xlsx")

# A process of its own gives each export a peak of its own. The kernel's figure would include the parent's.
_EXPORT = """
import json, sys, threading, time, psutil
from docglean.operations.export import export
peak, me = [0], psutil.Process()
def watch():
    while True:
        peak[0] = max(peak[0], me.memory_info().rss)
        time.sleep(0.05)
threading.Thread(target=watch, daemon=True).start()
export(*sys.argv[1:])
print(json.dumps([time.process_time(), max(peak[0], me.memory_info().rss) / 2**20]))
"""


def build(folder: Path, count: int = 100_000) -> Path:
    """A collection of made-up records, the same each time."""
    return collection(folder, many_records(count))


def _median_milliseconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * sorted(times)[2]


def searches(folder: Path) -> None:
    for name, (words, filters) in SEARCHES.items():
        job = partial(query.search, folder, words, **filters)
        report(f"search, {name} ({job().total:,})", _median_milliseconds(job), "CPU ms")


def exports(folder: Path, count: int, formats: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in formats:
            command = [sys.executable, "-c", _EXPORT, str(folder), name, f"{scratch}/out{FORMATS[name].suffix}"]
            seconds, megabytes = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            report(f"export {name}, {count:,} records", seconds, "CPU s")
            report(f"export {name}, {count:,} records, peak memory", megabytes, "MB")


def run(quick: bool) -> None:
    large = 10_000 if quick else 100_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = build(Path(scratch, "large"), large)
        report(
            f"indexing {large:,} records, at the first search", cpu_seconds(lambda: query.update_index(folder)), "CPU s"
        )
        searches(folder)
        sql = "SELECT authors, count(*) FROM process JOIN process_steps USING (id) GROUP BY 1"
        report("query, all steps by author", cpu_seconds(lambda: list(query.query(folder, sql))), "CPU s")
        exports(folder, large, LARGE_FORMATS)
        exports(build(Path(scratch, "fifth"), large // 5), large // 5, LARGE_FORMATS)
        exports(build(Path(scratch, "small"), large // 100), large // 100, tuple(FORMATS))
