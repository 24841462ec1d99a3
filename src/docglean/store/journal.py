"""Changes to template files that stand or fall with a transaction.

A file is copied aside before it is changed, under the number that the transaction gives itself. If the database never
comes to hold that number, the copy is put back: at once after a fault, and by the next writer after a kill.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from docglean.disk import changing
from docglean.errors import DocgleanError
from docglean.store.database import get_meta, set_meta, transaction
from docglean.store.digests import digest_of

_FOLDER = ".journal"
_KEY = "journal"
_ABSENT = "absent"


@contextmanager
def journalled(db: sqlite3.Connection, templates: Path) -> Iterator[None]:
    """A transaction, which must be the outermost, in which files may be changed after `keep`."""
    try:
        with transaction(db):
            roll_back(db, templates)
            set_meta(db, _KEY, _number(db) + 1)
            yield
    finally:
        with suppress(DocgleanError):  # then the next writer does it
            roll_back(db, templates)


def keep(db: sqlite3.Connection, path: Path, *coming: bytes) -> None:
    """Set a file aside before it is deleted or given one of these contents."""
    folder = path.parent / _FOLDER / str(_number(db))
    copy, states = folder / "before" / path.name, folder / "after" / path.name
    with changing(path):
        if not states.exists():
            for each in (copy, states):
                each.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                shutil.copy2(path, copy)
        with states.open("a", encoding="ascii") as out:
            print(*map(digest_of, coming), *[_ABSENT] * (not coming or not copy.exists()), file=out)


def roll_back(db: sqlite3.Connection, templates: Path) -> None:
    """Take back what an unfinished transaction did to files, but for one that has been edited since."""
    journal = templates / _FOLDER
    if not journal.exists():
        return
    # The transaction waits for a writer that is still at work. Renaming needs no room on the disk.
    with transaction(db), changing(journal):
        for states in journal.glob(f"{_number(db) + 1}/after/*"):
            path, copy = templates / states.name, states.parents[1] / "before" / states.name
            now = digest_of(path.read_bytes()) if path.exists() else _ABSENT
            if now in states.read_text("ascii").split():
                if copy.exists():
                    shutil.move(copy, path.resolve())
                else:
                    path.unlink(missing_ok=True)
            states.unlink()
        shutil.rmtree(journal, ignore_errors=True)


def _number(db: sqlite3.Connection) -> int:
    return int(get_meta(db, _KEY, "0"))
