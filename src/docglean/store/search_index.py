"""The full-text index: a file in the cache that catches up with the collection's log of changes.

Keeping it apart takes tokenising off the harvest's one writer, and lets a search run while a harvest writes. The
public has an index of its own, which holds nothing but what is published.
"""

from __future__ import annotations

import sqlite3
from array import array
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from docglean.document import UNREAD_PAGE
from docglean.record import Record, Value
from docglean.store import cache, database, search_log
from docglean.store.audience import OWNER, Audience
from docglean.store.search_text import KINDS, indexed, kind_of
from docglean.store.search_words import codes_in
from docglean.store.store import Store
from docglean.store.writing import decode_record

STEM = "search-7"
"""Numbered, so that a change to the tables or to folding starts a new file."""
FIELD_BITS = 26
"""A row of `by_value` is numbered by its entry, then in these low bits by its field's name and its kind."""
_BATCH = 2000
_LEAST_STALE = 1000

# The FTS5 tables keep no text. Rows are never deleted from them: a changed record gets a new entry, and the old one's
# facet becomes 0. `state.facets` holds each entry's facet in one array, which counts 100,000 matches without a join.
_OPTIONS = "content='', tokenize=\"unicode61 remove_diacritics 0 categories 'L* N* M*'\""
_TABLES = {
    "state": "TABLE state (origin TEXT, change INTEGER, facets BLOB, numbers BLOB)",
    "entries": "TABLE entries (entry INTEGER PRIMARY KEY, id TEXT UNIQUE)",
    "unread": "TABLE unread (entry INTEGER PRIMARY KEY, facet INTEGER, pages INTEGER)",
    "facets": "TABLE facets (facet INTEGER PRIMARY KEY, group_name, status, year, UNIQUE (group_name, status, year))",
    "names": "TABLE names (number INTEGER PRIMARY KEY, name TEXT UNIQUE)",
    "by_record": f"VIRTUAL TABLE by_record USING fts5(title, fields, rest, {_OPTIONS})",
    "words": "VIRTUAL TABLE words USING fts5vocab(by_record, row)",
    "by_title": f"VIRTUAL TABLE by_title USING fts5(text, {_OPTIONS})",
    "by_value": f"VIRTUAL TABLE by_value USING fts5(text, {_OPTIONS})",
}

Progress = Callable[[int, int], None]


@contextmanager
def current_index(
    store: Store, progress: Progress | None = None, audience: Audience = OWNER
) -> Iterator[sqlite3.Connection]:
    """The index, brought up to date and then held still for reading."""
    path = cache.index_folder(store.folder) / f"{STEM}{'-public' * audience.is_public}.db"
    try:
        if not path.exists():
            _remove_older(path)
        db = _updated(str(path), store, progress, audience)
    except (OSError, sqlite3.DatabaseError) as error:
        damaged = isinstance(error, sqlite3.DatabaseError) and not isinstance(error, sqlite3.OperationalError)
        if damaged:
            path.unlink()
        # A collection that cannot be written to is searched through a temporary index.
        db = _updated(str(path) if damaged else "", store, progress, audience)
    with closing(db):
        db.execute("BEGIN")
        yield db


def _remove_older(index: Path) -> None:
    """An earlier version's index is as large as this one, and of no more use."""
    for other in index.parent.glob("search-*.db*"):
        if not other.name.startswith((f"{STEM}.", f"{STEM}-")):
            with suppress(OSError):
                other.unlink()


def facets_of(db: sqlite3.Connection) -> array[int]:
    """Each entry's facet, which stands for its group, status and year; 0 for an entry that has been superseded."""
    return array("I", db.execute("SELECT facets FROM state").fetchone()[0])


def numbers_of(db: sqlite3.Connection) -> array[int]:
    """The `number` of each entry's record."""
    return array("I", db.execute("SELECT numbers FROM state").fetchone()[0])


def value_text(value: Value) -> str:
    """A value as it is printed, and in its typed form if that is spelt otherwise."""
    content = "\n".join(value.value) if isinstance(value.value, list) else value.value
    is_respelt = value.type in ("date", "names") and content not in (None, value.text)
    return f"{value.text}\n{content}" if is_respelt else value.text


def _updated(path: str, store: Store, progress: Progress | None, audience: Audience) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=database.BUSY_SECONDS, isolation_level=None)
    try:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        if _state(db) != _position(store, audience):
            _catch_up(db, store, progress, audience)
    except BaseException:
        db.close()
        raise
    return db


def _position(store: Store, audience: Audience) -> tuple[str, int]:
    """When the settings publish something else, the index is as good as another collection's."""
    origin, change = search_log.position(store.db)
    return f"{origin} {audience}", change


def _state(db: sqlite3.Connection) -> tuple[str, int]:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
        return "", 0
    state: tuple[str, int] = db.execute("SELECT origin, change FROM state").fetchone()
    return state


def _catch_up(db: sqlite3.Connection, store: Store, progress: Progress | None, audience: Audience) -> None:
    with database.transaction(db):
        (origin, seen), (wanted, last) = _state(db), _position(store, audience)
        if origin != wanted or seen > last or _mostly_stale(facets_of(db)):
            for name, definition in _TABLES.items():
                db.execute(f"DROP TABLE IF EXISTS {name}")
                db.execute(f"CREATE {definition}")
            db.execute("INSERT INTO state VALUES (?1, 0, ?2, ?2)", (wanted, array("I", [0]).tobytes()))
            seen = 0
    first = seen
    while seen < last:
        # Each batch is committed, so that an interrupted or concurrent search repeats none of the work.
        with database.transaction(db):
            changes = store.db.execute(
                "SELECT change, id, number, text, data FROM texts LEFT JOIN records USING (id)"
                " WHERE change > ? ORDER BY change LIMIT ?",
                (_state(db)[1], _BATCH),
            ).fetchall()
            if not changes:
                return
            _add(db, changes, audience)
        seen = changes[-1][0]
        if progress and seen < last:
            progress(seen - first, last - first)


def _mostly_stale(facets: array[int]) -> bool:
    return facets.count(0) > max(_LEAST_STALE, len(facets) / 2)


def _add(db: sqlite3.Connection, changes: list[tuple[Any, ...]], audience: Audience) -> None:
    facets, numbers = facets_of(db), numbers_of(db)
    names: dict[str, int] = {}
    entries, records, values = [], [], []
    for _, record_id, number, text, data in changes:
        for (entry,) in db.execute("SELECT entry FROM entries WHERE id = ?", (record_id,)).fetchall():
            db.execute("DELETE FROM entries WHERE entry = ?", (entry,))
            db.execute("DELETE FROM unread WHERE entry = ?", (entry,))
            facets[entry] = 0
        if text is None or (record := audience.view(decode_record(data))) is None:
            continue
        entry, text = len(facets), text if audience.may_open(record) else ""
        facets.append(
            _number(db, "facets", "group_name, status, year", record.group or "", record.status, _year(record))
        )
        numbers.append(number)
        entries.append((entry, record_id))
        if pages := text.count(UNREAD_PAGE):
            db.execute("INSERT INTO unread VALUES (?, ?, ?)", (entry, facets[entry], pages))
        texts = {}
        for name, value in record.fields.items():
            if value.text:
                names[name] = names.get(name) or _number(db, "names", "name", name)
                row = entry << FIELD_BITS | names[name] << 2 | KINDS.index(kind_of(value))
                texts[row] = _with_codes(value_text(value), is_value=value.type in ("text", "list"))
        # FTS5 writes a segment whenever a row's number is below the last one's.
        values += sorted(texts.items())
        fed = set(record.dc_fields.values())
        unfed = [indexed(each) for element, strings in record.dc.items() if element not in fed for each in strings]
        rest = _with_codes(f"{record.path}\n{text}")
        records.append((entry, indexed(_title(record)), "\n".join([*texts.values(), *unfed]), rest))
    db.executemany("INSERT INTO entries VALUES (?, ?)", entries)
    db.executemany("INSERT INTO by_record (rowid, title, fields, rest) VALUES (?, ?, ?, ?)", records)
    db.executemany("INSERT INTO by_title (rowid, text) VALUES (?, ?)", (row[:2] for row in records if row[1]))
    db.executemany("INSERT INTO by_value (rowid, text) VALUES (?, ?)", values)
    state = (changes[-1][0], facets.tobytes(), numbers.tobytes())
    db.execute("UPDATE state SET change = ?, facets = ?, numbers = ?", state)


def _with_codes(text: str, *, is_value: bool = False) -> str:
    return indexed(f"{text}\n{codes_in(text, is_value=is_value)}")


def _title(record: Record) -> str:
    """What heads a record's page."""
    titles = record.dc.get("title") or [value.text for name, value in record.fields.items() if name == "title"]
    return "\n".join(titles) or record.path.rpartition("/")[2]


def _year(record: Record) -> str:
    """That of a record's Dublin Core date, or else of its first date; empty if it has none."""
    dates = [
        *record.dc.get("date", ()),
        *(str(value.value) for value in record.fields.values() if value.type == "date"),
    ]
    return next((date[:4] for date in dates if date[:4].isdigit()), "")


def _number(db: sqlite3.Connection, table: str, columns: str, *key: str) -> int:
    """The number of a key in a table of keys, which gains it if need be."""
    marks = ", ".join("?" * len(key))
    row = db.execute(f"SELECT rowid FROM {table} WHERE ({columns}) = ({marks})", key).fetchone()
    return int(row[0] if row else db.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", key).lastrowid or 0)
