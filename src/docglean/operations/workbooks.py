"""Seeing to it that an export loses nothing that a user has typed into the workbook that it replaces."""

from __future__ import annotations

import hashlib
import shutil
from itertools import count
from pathlib import Path

from docglean.errors import DocgleanError
from docglean.store import Store
from docglean.store.database import get_meta, set_meta
from docglean.wording import counted


def mark_read(store: Store, workbook: Path) -> None:
    """Note that the workbook's edits, as they are now, have been taken."""
    with store.transaction():
        set_meta(store.db, _key(workbook), "read")


def protect(store: Store, target: Path) -> list[str]:
    """Refuse to replace edits that were not read back, and copy aside any other workbook that a person has saved.

    Returns what to tell the user. `target` may be a folder of workbooks.
    """
    found = [path for path in [target, *target.glob("*")] if path.suffix.lower() == ".xlsx" and path.is_file()]
    if not found:
        return []
    from docglean.publish.workbook.edits import is_as_exported

    saved = [path for path in found if not is_as_exported(path)]
    try:
        for path in saved:
            _check_read(store, path)
        # Formulas, comments and added sheets are never read back.
        return [f"{path} had been changed; it is kept as {_copy(path, target.resolve().parent)}." for path in saved]
    except OSError as error:
        raise DocgleanError(f"{target}: cannot be kept before it is replaced: {error.strerror or error}") from error


def _key(workbook: Path) -> str:
    with workbook.open("rb") as file:
        return f"workbook {hashlib.file_digest(file, 'sha256').hexdigest()}"


def _check_read(store: Store, workbook: Path) -> None:
    from docglean.publish.workbook.edits import read_edits

    if get_meta(store.db, _key(workbook), ""):
        return
    try:
        edits = read_edits(workbook)
    except DocgleanError:
        return  # nothing can be read back from it, so a copy is the only way to keep it
    if edits:
        raise DocgleanError(
            f"{workbook}: was not replaced, as it has {counted(len(edits), 'edited cell')} "
            f'(the first is "{edits[0].field}" of {edits[0].path}); take the edits with '
            f'`docglean correct "{store.folder}" "{workbook}"` and export again, or delete it to give them up'
        )


def _copy(workbook: Path, folder: Path) -> Path:
    copies = (folder / f"{workbook.stem}-edited-{number}.xlsx" for number in count(1))
    return Path(shutil.copy2(workbook, next(copy for copy in copies if not copy.exists())))
