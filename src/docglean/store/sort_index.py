"""Records in the order of a field's values, through a file in the cache that catches up with the log of changes.

Sorting by the records' JSON would read every record of a group for each page of its table.
"""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from docglean.record import DOUBTFUL, Record, Value
from docglean.store import database, search_log
from docglean.store.selection import Filter
from docglean.store.store import Store
from docglean.store.writing import decode_record
from docglean.text import fold

FILE_NAME = "sort-1.db"
_KEY_LENGTH = 40
_BATCH = 500
_TABLES = """
CREATE TABLE IF NOT EXISTS state (origin TEXT, change INTEGER);
CREATE TABLE IF NOT EXISTS names (field INTEGER PRIMARY KEY, name TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS cells (
    field INTEGER, record INTEGER, key, doubtful INTEGER, PRIMARY KEY (field, record)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cells_by_record ON cells (record);
"""
_CELL = "FROM cells WHERE field = (SELECT field FROM names WHERE name = ?) AND record = number"

State = Literal["empty", "filled", "doubtful"]
_STATES: dict[State, str] = {
    "empty": f"(SELECT key {_CELL}) IS NULL",
    "filled": f"(SELECT key {_CELL}) IS NOT NULL",
    "doubtful": f"(SELECT doubtful {_CELL})",
}
STATES = tuple(_STATES)


def ordered_ids(
    store: Store,
    chosen: Filter,
    *,
    by: str = "",
    descending: bool = False,
    having: tuple[str, State] | None = None,
    limit: int = -1,
    offset: int = 0,
) -> tuple[list[str], int]:
    """Some of the chosen records by a field, or else by path, and how many there are. Empty values come last.

    `having` keeps only the records in which a field is in a state.
    """
    where, parameters = chosen.where()
    if having:
        where, parameters = f"{where} AND {_STATES[having[1]]}", [*parameters, having[0]]
    if by or having:
        _attach(store)
    source = f"FROM records INDEXED BY records_by_group WHERE deleted = 0 AND {where}"
    total: int = store.db.execute(f"SELECT count(*) {source}", parameters).fetchone()[0]
    direction = "DESC" if descending else "ASC"
    order = f"(SELECT key {_CELL}) {direction} NULLS LAST, number" if by else f"path {direction}"
    rows = store.db.execute(
        f"SELECT id {source} ORDER BY {order} LIMIT ? OFFSET ?", [*parameters, *([by] if by else []), limit, offset]
    )
    return [record_id for (record_id,) in rows], total


def update(store: Store) -> Path:
    """Bring the index up to date, and return its file."""
    path = store.folder / "cache" / FILE_NAME
    with database.explained():
        path.parent.mkdir(exist_ok=True)
        try:
            _catch_up(path, store)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:  # damaged, and nothing but a cache
            path.unlink()
            _catch_up(path, store)
    return path


def _attach(store: Store) -> None:
    path = update(store)
    if not store.db.execute("SELECT 1 FROM pragma_database_list WHERE name = 'sorting'").fetchone():
        store.db.execute("ATTACH ? AS sorting", (str(path),))


def _catch_up(path: Path, store: Store) -> None:
    origin, last = search_log.position(store.db)
    with closing(sqlite3.connect(path, timeout=database.BUSY_SECONDS, isolation_level=None)) as db:
        db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_TABLES}")
        seen = last if db.execute("SELECT * FROM state").fetchone() == (origin, last) else -1
        while seen < last:
            # Each batch is committed, so that an interrupted or concurrent update repeats none of the work.
            with database.transaction(db):
                indexed, seen = db.execute("SELECT * FROM state").fetchone() or ("", 0)
                if indexed != origin or seen > search_log.position(store.db)[1]:
                    db.execute("DELETE FROM cells")
                    seen = 0
                changes = store.db.execute(
                    "SELECT change, number, data FROM texts JOIN records USING (id)"
                    " WHERE change > ? ORDER BY change LIMIT ?",
                    (seen, _BATCH),
                ).fetchall()
                _replace(db, [(number, decode_record(data)) for _, number, data in changes])
                seen = changes[-1][0] if changes else max(seen, last)
                db.execute("DELETE FROM state")
                db.execute("INSERT INTO state VALUES (?, ?)", (origin, seen))


def _replace(db: sqlite3.Connection, records: list[tuple[int, Record]]) -> None:
    db.executemany("DELETE FROM cells WHERE record = ?", [(number,) for number, _ in records])
    names = {name for _, record in records for name in record.fields}
    db.executemany("INSERT OR IGNORE INTO names (name) VALUES (?)", [(name,) for name in names])
    fields = {name: db.execute("SELECT field FROM names WHERE name = ?", (name,)).fetchone()[0] for name in names}
    cells: list[tuple[Any, ...]] = [
        (fields[name], number, _key(value), bool(value.doubt) or value.confidence < DOUBTFUL)
        for number, record in records
        for name, value in record.fields.items()
    ]
    db.executemany("INSERT INTO cells VALUES (?, ?, ?, ?)", cells)


def _key(value: Value) -> str | float | None:
    """Numbers sort by size, dates by time, names by surname, and other text without regard to case or accents."""
    content = value.value
    if content is None or isinstance(content, int | float):
        return content and float(content)
    text = content if isinstance(content, str) else " ".join(content) if isinstance(content, list) else value.text
    return fold(text[:_KEY_LENGTH]) or None
