"""The options by which `search`, `query` and `export` choose records."""

from collections.abc import Callable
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
