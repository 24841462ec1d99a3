"""The latest corrections and template edits, kept so that they can be undone."""

from __future__ import annotations

import msgspec
from msgspec import Struct

from docglean.errors import CollectionError
from docglean.operations.harvest import refresh
from docglean.record import Value
from docglean.store import Store
from docglean.store.database import get_meta, set_meta
from docglean.templates.syntax import read_yaml_text

DEPTH = 20
_KEY = "history"


class TemplateEdit(Struct):
    """A change to a file of the collection's `templates` folder."""

    file: str
    before: str | None
    """None if the file is new."""
    after: str


class Step(Struct):
    """One thing that a user did."""

    what: str
    replaced: list[tuple[str, str, Value | None]] = []
    """Each corrected record's id and field, with the correction that it had before."""
    edits: list[TemplateEdit] = []
    accepted: list[tuple[str, bool]] = []
    """Each record's id, with whether it had been accepted before."""
    rejected: list[str] = []


def write_edit(store: Store, edit: TemplateEdit) -> None:
    """Change a template's file, unless somebody else has changed it since it was read."""
    if _text(store, edit.file) != edit.before:
        raise CollectionError(
            f"{store.templates.folder / edit.file} has changed meanwhile; look again, and repeat this"
        )
    store.templates.write(store.templates.folder / edit.file, edit.after)


def remember(store: Store, step: Step) -> None:
    with store.transaction():
        _keep(store, [*_steps(store), step][-DEPTH:])


def forget(store: Store) -> None:
    """After fields or groups have changed their names, earlier steps no longer apply."""
    with store.transaction():
        _keep(store, [])


def undo(store: Store) -> str:
    """Take back the latest correction, acceptance, rejection or template edit, and say what it was."""
    with store.transaction():
        if not (steps := _steps(store)):
            raise CollectionError(f"{store.folder}: there is nothing to undo")
        step = steps.pop()
        first = {edit.file: edit for edit in reversed(step.edits)}
        stale = [file for file, edit in {e.file: e for e in step.edits}.items() if _text(store, file) != edit.after]
        for record_id, field, value in reversed(step.replaced):
            if not (record := store.record(record_id)) or record.error:
                continue
            if value:
                store.corrections.set(record_id, field, value)
            else:
                store.corrections.remove(record_id, field)
        for record_id, was_accepted in step.accepted:
            if store.record(record_id):
                store.corrections.accept(record_id, was_accepted)
        for record_id in step.rejected:
            store.rejections.remove(record_id)
        for file in first.keys() - stale:
            if (before := first[file].before) is None:
                (store.templates.folder / file).unlink()
            else:
                store.templates.write(store.templates.folder / file, before)
        _keep(store, steps)
    if step.edits or step.rejected:
        refresh(store)
    return step.what + "".join(f"; {file} has been edited since, so it stays as it is" for file in stale)


def _text(store: Store, file: str) -> str | None:
    path = store.templates.folder / file
    return read_yaml_text(path) if path.exists() else None


def _steps(store: Store) -> list[Step]:
    return msgspec.json.decode(get_meta(store.db, _KEY, "[]"), type=list[Step])


def _keep(store: Store, steps: list[Step]) -> None:
    set_meta(store.db, _KEY, msgspec.json.encode(steps).decode())
