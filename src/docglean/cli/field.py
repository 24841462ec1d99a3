"""`docglean field`."""

import click

from docglean.cli.editing import editing
from docglean.cli.terminal import examples, say_undo


@click.group("field", epilog=examples("docglean field rename collection requests estimated_cost cost"))
def command() -> None:
    """Rename and drop a group's fields. Later harvests keep what you do here."""


@command.command(epilog=examples("docglean field rename collection requests estimated_cost cost"))
@click.argument("collection")
@click.argument("group")
@click.argument("old")
@click.argument("new")
def rename(collection: str, group: str, old: str, new: str) -> None:
    """Give the field OLD of GROUP the name NEW. Its corrections go with it."""
    from docglean.operations.regroup import rename_field

    with editing(collection) as store:
        name = rename_field(store, group, old, new)
    say_undo(collection, f'"{old}" is now "{name}".')


@command.command(epilog=examples("docglean field drop collection requests approved_by"))
@click.argument("collection")
@click.argument("group")
@click.argument("fields", nargs=-1, required=True)
def drop(collection: str, group: str, fields: tuple[str, ...]) -> None:
    """Remove the FIELDS of GROUP, with their corrections."""
    from docglean.operations.regroup import drop_field

    with editing(collection) as store:
        drop_field(store, group, *fields)
    say_undo(collection, f"Dropped {', '.join(fields)}.")
