"""Read-only SQL over plain views: one to each group, and one to each of its table and list fields.

The views are temporary and read the records' JSON, so they cost a harvest nothing and are never out of date.
"""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import msgspec

from docglean.errors import DocgleanError
from docglean.extract.money import currency_code
from docglean.record import Scalar
from docglean.store.groups import Group
from docglean.store.query_names import column_keys, field_columns
from docglean.store.sheet_order import load_order
from docglean.store.store import Store
from docglean.templates.naming import distinct, unique
from docglean.text import slug
from docglean.wording import suggestion

_MOST_COLUMNS = 1990
"""SQLite allows a view 2,000. The view `fields` has every value."""
_ALLOWED = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_STEPS_BETWEEN_SIGNALS = 100_000
_READABLE = "deleted = 0 AND status <> 'failed'"
_RECORD = "r.id AS id, r.path AS path"

_DOCUMENTS = f"""SELECT {_RECORD}, group_name, r.status AS status, template, datestamp,
    json_extract(data, '$.dc.title[0]') AS title,
    (SELECT group_concat(value, '; ') FROM json_each(data, '$.dc.creator')) AS creator,
    json_extract(data, '$.dc.date[0]') AS date, json_extract(data, '$.error.message') AS error
    FROM main.records r WHERE deleted = 0"""


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _flat(json: str, path: str) -> str:
    """The value at a JSON path as one cell, as in a CSV export."""
    value = _text(f"{path}.value")
    separator = f"iif(json_extract({json}, {_text(path + '.type')}) = 'names', '; ', char(10))"
    return (
        f"CASE json_type({json}, {value})"
        f" WHEN 'array' THEN (SELECT group_concat(item.value, {separator}) FROM json_each({json}, {value}) item)"
        f" WHEN 'object' THEN json_extract({json}, {_text(path + '.text')}) ELSE json_extract({json}, {value}) END"
    )


_FIELDS = f"""SELECT {_RECORD}, group_name, r.status AS status, f.key AS field,
    json_extract(f.value, '$.label') AS label,
    coalesce(json_extract(f.value, '$.type'), 'text') AS type, {_flat("f.value", "$")} AS value,
    json_extract(f.value, '$.text') AS text, json_extract(f.value, '$.confidence') AS confidence,
    iif(json_extract(f.value, '$.type') = 'number', currency(json_extract(f.value, '$.text')), NULL) AS currency
    FROM main.records r, json_each(data, '$.fields') f WHERE deleted = 0"""


@dataclass
class Answer:
    """A query's column names and rows. The rows come lazily, and can be read once."""

    columns: list[str]
    rows: Iterator[tuple[Any, ...]]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row by column name."""
        names = distinct(self.columns)
        return (dict(zip(names, row, strict=True)) for row in self.rows)


class Views:
    """A store's connection, given over to a user's SQL."""

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._definitions: dict[str, Callable[[], str]] = {}
        groups = store.groups()
        for group in groups:
            self._define(slug(group.name or "ungrouped", "_"), partial(_group_view, group))
        for name, group in zip(list(self._definitions), groups, strict=True):
            if group.name is not None:
                self._define_parts(name, group.name)
        self._define("documents", lambda: _DOCUMENTS)
        self._define("fields", lambda: _FIELDS)
        if wanted := load_order(self._db).wanted:
            self._define("wanted", partial(_fields_view, wanted, _READABLE))
            for field in {c.name: None for group in groups for c in group.columns if c.type == "table"}:
                if field in wanted:
                    self._define(f"wanted_{slug(field, '_')}", partial(self._table_view, _READABLE, field, wanted))
        self._aliases = {g.name: name for name, g in zip(self._definitions, groups, strict=False) if g.name}
        self._db.create_function("table_cell", 4, _table_cell, deterministic=True)
        self._db.create_function("currency", 1, lambda text: currency_code(str(text)) or None, deterministic=True)

    def _define(self, name: str, definition: Callable[[], str]) -> None:
        self._definitions[unique(name or "group", self._definitions)] = definition

    def _define_parts(self, view: str, group: str) -> None:
        for field, is_table in self._db.execute(
            "SELECT name, max(type LIKE '%table') FROM main.column_totals"
            " WHERE group_name = ? AND replace(type, 'hidden ', '') IN ('table', 'list', 'names') GROUP BY name",
            (group,),
        ).fetchall():
            self._define(
                f"{view}_{slug(field, '_')}",
                partial(self._table_view if is_table else _list_view, _in_group(group), field),
            )

    def _table_view(self, where: str, field: str, keys_of_record: Sequence[str] = ()) -> str:
        """Each row also has the record's values of `keys_of_record`."""
        path = f'$.fields."{field}".value'
        headers = f"json_extract(data, {_text(path + '.columns')})"
        keys: dict[tuple[str, int], None] = {}
        for (found,) in self._db.execute(f"SELECT DISTINCT {headers} FROM main.records WHERE {where}"):
            keys |= dict.fromkeys(_places(found or "[]"))
        own = [slug(header, "_") or f"column_{number}" for number, (header, _) in enumerate(keys, 1)]
        names = distinct(["id", "path", "row", *own])
        carried = _cells([key for key in keys_of_record if key != field], names)
        cells = "".join(
            f", table_cell({headers}, t.value, {_text(header)}, {repeat}) AS {_name(name)}"
            for (header, repeat), name in zip(keys, names[3:_MOST_COLUMNS], strict=False)
        )
        return (
            f"SELECT {_RECORD}, t.key + 1 AS row{cells}{carried}"
            f" FROM main.records r, json_each(data, {_text(path + '.rows')}) t WHERE {where}"
        )

    def _create(self, wanted: Callable[[str], bool]) -> None:
        """Make only the views that are wanted, since finding a table's columns reads its whole group."""
        views = {name: define() for name, define in self._definitions.items() if wanted(name)}
        for alias, name in self._aliases.items():
            if alias.lower() not in self._definitions and wanted(alias.lower()):
                views[alias] = self._definitions[name]()
        self._db.execute("PRAGMA query_only = 0")
        for name, select in views.items():
            if not name.startswith("sqlite_"):
                self._db.execute(f"CREATE TEMP VIEW IF NOT EXISTS {_name(name)} AS {select}")
        self._db.execute("PRAGMA query_only = 1")

    def describe(self) -> dict[str, list[str]]:
        """Each view's columns."""
        self._create(self._definitions.__contains__)
        return {
            name: [row[1] for row in self._db.execute(f"PRAGMA temp.table_info({_name(name)})")]
            for name in sorted(self._definitions)
        }

    def run(self, sql: str, parameters: Sequence[object] = ()) -> Answer:
        """Run one SELECT statement. Nothing else can be done with the connection afterwards."""
        self._create(lambda name: name in sql.lower())
        db = self._db
        # The first use of a table-valued function declares its table, which the authorizer would take for a write.
        db.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')").fetchall()
        db.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY)
        db.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)  # lets Ctrl-C through
        try:
            cursor = db.execute(sql, parameters)
        except (sqlite3.Error, ValueError) as error:
            raise self._explained(error, sql) from error
        if cursor.description is None:
            raise DocgleanError("the query is empty; try: SELECT * FROM documents")
        return Answer([column[0] for column in cursor.description], self._rows(cursor))

    def _rows(self, cursor: sqlite3.Cursor) -> Iterator[tuple[Any, ...]]:
        try:
            while rows := cursor.fetchmany(100):
                yield from rows
        except sqlite3.Error as error:
            raise self._explained(error) from error
        finally:
            self._db.close()

    def _explained(self, error: Exception, sql: str = "") -> BaseException:
        message = str(error)
        if message == "interrupted":
            return KeyboardInterrupt()
        if any(sign in message for sign in ("authoriz", "readonly", "cannot modify")):
            return DocgleanError("a query can only read; change a value with: docglean correct")
        for group, view in self._aliases.items() if message.endswith("syntax error") else ():
            if not group.isidentifier() and re.search(
                rf"(?:from|join|,)\s*{re.escape(group)}(?!-)", sql, re.IGNORECASE
            ):
                return DocgleanError(f"the query is wrong: {message}; the view of the group {group} is called {view}")
        kind, _, name = message.partition(": ")
        known: list[str] = []
        if kind == "no such table":
            known = list(self._definitions)
        elif kind == "no such column":
            self._db.set_authorizer(None)
            query = "SELECT c.name FROM sqlite_temp_master v, pragma_table_info(v.name, 'temp') c"
            known = [column for (column,) in self._db.execute(query)]
        hint = suggestion(name.rpartition(".")[2], known, '"docglean query COLLECTION" lists the views and columns')
        return DocgleanError(f"the query is wrong: {message}; {hint}")


def _in_group(group: str | None) -> str:
    return f"{_READABLE} AND group_name IS {_text(group) if group else 'NULL'}"


def _group_view(group: Group) -> str:
    columns = sorted(group.columns, key=lambda c: -c.filled) if len(group.columns) > _MOST_COLUMNS else group.columns
    return _fields_view([column.name for column in columns[:_MOST_COLUMNS]], _in_group(group.name))


def _fields_view(fields: list[str], where: str) -> str:
    cells = _cells(fields, ["id", "path", "status"])
    return f"SELECT {_RECORD}, r.status AS status{cells} FROM main.records r WHERE {where}"


def _cells(fields: list[str], fixed: list[str]) -> str:
    paths, names = [f'$.fields."{field}"' for field in fields], field_columns(fixed, fields)
    return "".join(f", {_flat('data', path)} AS {_name(name)}" for path, name in zip(paths, names, strict=True))


def _list_view(where: str, field: str) -> str:
    path = _text(f'$.fields."{field}".value')
    return (
        f"SELECT {_RECORD}, coalesce(t.key, 0) + 1 AS row, t.value AS item"
        f" FROM main.records r, json_each(data, {path}) t WHERE {where} AND t.value IS NOT NULL"
    )


@lru_cache(maxsize=256)
def _places(headers: str) -> dict[tuple[str, int], int]:
    return {key: place for place, key in enumerate(column_keys(msgspec.json.decode(headers, type=list[str])))}


def _table_cell(headers: str, row: str, header: str, repeat: int) -> Scalar:
    """A row's cell by its header, as the records of one group may differ in their tables' columns."""
    place = _places(headers).get((header, repeat))
    return None if place is None else msgspec.json.decode(row, type=list[Scalar])[place]
