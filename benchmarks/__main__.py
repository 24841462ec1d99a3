"""Runs the benchmarks: `python -m benchmarks [--quick] [TOPIC...]`."""

import argparse
import importlib
import platform
import re
from pathlib import Path

TOPICS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if re.search(r"^def run\(quick", path.read_text("utf-8"), re.M)
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Times docglean beside its peers.")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"by default all of: {', '.join(TOPICS)}")
    parser.add_argument("--quick", action="store_true", help="small inputs only")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for topic in options.topics or TOPICS:
        print(f"\n== {topic}")
        importlib.import_module(f"benchmarks.{topic}").run(options.quick)
