"""The options by which `search` and `export` choose records, and the progress line of both."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def _split(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


def filter_options(command: Command) -> Command:
    """Add the filters. Each can be repeated, or take names between commas."""
    for flags, metavar, text in [
        (("--kind", "kinds"), "KIND", "Only values of this kind: text, list or table."),
        (("--field", "--fields", "fields"), "NAME", "Only this field, by name or label."),
        (("--status", "statuses"), "STATUS", "Only records of this status: ok, review or failed."),
        (("--group", "groups"), "NAME", 'Only this group; "none" for the ungrouped.'),
    ]:
        command = click.option(*flags, multiple=True, metavar=metavar, callback=_split, help=text)(command)
    return command


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """A callback that draws a bar on a terminal. Work too short to call it draws nothing and loads nothing."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def show(done: int, total: int) -> None:
            if not bars:
                from rich.console import Console
                from rich.progress import Progress

                console = Console(stderr=True)
                bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
                bars.append(stack.enter_context(bar))
                bar.add_task(description)
            bars[0].update(bars[0].task_ids[0], completed=done, total=total)

        yield show
