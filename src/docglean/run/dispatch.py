"""Asking for a task by name, so that the main process need not load the engine."""

from typing import Any


def task(name: str, *arguments: Any) -> Any:
    from docglean.run import tasks

    return getattr(tasks, name)(*arguments)
