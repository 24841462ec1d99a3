"""Jobs that bring a worker down, as a library's bug on one file would."""

import os
import time
from pathlib import Path
from typing import Any

from docglean.run import dispatch


def misbehave(job: str) -> str:
    """Does what the job's name says, or else returns it in capitals."""
    if "crash" in job:
        os._exit(9)
    if "hang" in job:
        time.sleep(600)
    if "swell" in job:
        held = b"x" * 400_000_000
        time.sleep(len(held))
    if job.endswith(".once") and not Path(job).exists():
        Path(job).touch()
        os._exit(9)
    return job.upper()


def task(name: str, *arguments: Any) -> Any:
    """A harvest's task, which first does what the file's name says."""
    misbehave(Path(arguments[-1].path).name)
    return dispatch.task(name, *arguments)


def process_id(job: object) -> int:
    return os.getpid()
