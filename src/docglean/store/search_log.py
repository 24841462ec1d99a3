"""The text read from each document, in the order in which the records changed.

A harvest only appends here, which costs next to nothing. The search index catches up from the last change that it saw.
"""

import sqlite3
import uuid
from collections.abc import Iterable


def create(db: sqlite3.Connection) -> None:
    # AUTOINCREMENT, so that the number of a replaced row is never given out again.
    db.execute("CREATE TABLE texts (change INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, text TEXT)")
    # An index that was built from another database, since replaced, must not be taken for this one's.
    db.execute("CREATE TABLE texts_origin (token TEXT NOT NULL)")
    db.execute("INSERT INTO texts_origin VALUES (?)", (uuid.uuid4().hex,))


def note(db: sqlite3.Connection, changed: Iterable[tuple[str, str | None]]) -> None:
    """Log that records changed, given each one's id and the text read. None keeps the text that it had."""
    db.executemany(
        "INSERT OR REPLACE INTO texts (id, text)"
        " VALUES (:id, coalesce(:text, (SELECT text FROM texts WHERE id = :id), ''))",
        ({"id": record_id, "text": text} for record_id, text in changed),
    )


def forget(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Log that records were deleted."""
    db.executemany("INSERT OR REPLACE INTO texts (id, text) VALUES (?, NULL)", ((record_id,) for record_id in ids))


def position(db: sqlite3.Connection) -> tuple[str, int]:
    """Which database this is, and the number of its latest change."""
    query = "SELECT token, (SELECT coalesce(max(change), 0) FROM texts) FROM texts_origin"
    found: tuple[str, int] = db.execute(query).fetchone()
    return found


def text_read(db: sqlite3.Connection, record_id: str) -> str:
    """The text that was read from a record's document."""
    row = db.execute("SELECT text FROM texts WHERE id = ?", (record_id,)).fetchone()
    return (row and row[0]) or ""
