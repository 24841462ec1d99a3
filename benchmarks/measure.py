"""Timing and reporting for every benchmark."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # some peers load onnxruntime too

SHARED = Path(__file__).resolve().parents[2] / "shared"


def cpu_seconds(job: Callable[[], object]) -> float:
    """The CPU time of a job, with that of the child processes that it waited for."""
    before = sum(os.times()[:4])
    job()
    return sum(os.times()[:4]) - before


def docglean(*arguments: object) -> str:
    """Run the command, and return its standard output."""
    command = [sys.executable, "-m", "docglean", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr)
    return done.stdout


def report(name: str, figure: float, unit: str = "") -> None:
    print(f"{name:64} {figure:12.3f} {unit}", flush=True)
