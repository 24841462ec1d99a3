"""Records as typed columns, for Parquet, pandas and Polars."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import Literal

from docglean.publish.survey import FIXED, Survey
from docglean.publish.values import flat, is_empty, shown
from docglean.record import Record, Rows, Value
from docglean.store.query_names import column_keys
from docglean.templates.naming import distinct

Kind = Literal["text", "date", "integer", "number", "boolean", "list", "table"]
_EXACT_INTEGER = 2**53


def _kind_of(value: Value) -> Kind:
    content = value.value
    if isinstance(content, str):
        return "date" if value.type == "date" and len(content) == len("2021-05-03") else "text"
    if isinstance(content, bool):
        return "boolean"
    if isinstance(content, int):
        return "integer" if abs(content) <= _EXACT_INTEGER else "text"
    return "number" if isinstance(content, float) else "table" if isinstance(content, Rows) else "list"


class Frame:
    """One table over all the records. A column has a type only if every value has it, so nothing is lost to a cast."""

    def __init__(self, records: Iterable[Record]) -> None:
        found: defaultdict[str, Counter[Kind]] = defaultdict(Counter)

        def counted(record: Record) -> Record:
            for name, value in record.fields.items():
                if not is_empty(value):
                    found[name][_kind_of(value)] += 1
            return record

        survey = Survey.of(map(counted, records))
        self._names, self._elements = survey.flat_names(), survey.elements
        self.kinds: dict[str, Kind] = dict.fromkeys(FIXED, "text")
        self.tables: dict[str, dict[tuple[str, int], str]] = {}
        """For a column of tables, the name of each of their columns."""
        for field, name in self._names.items():
            keys = dict.fromkeys(key for g in survey.groups if field in g.columns for key in g.columns[field].table)
            self.kinds[name] = _common(set(found[field]))
            if self.kinds[name] == "table":
                headers = distinct(header or f"column_{number}" for number, (header, _) in enumerate(keys, 1))
                self.tables[name] = dict(zip(keys, headers, strict=True))
        self.kinds |= {f"dc_{element}": "list" for element in self._elements}

    def columns(self, records: Iterable[Record]) -> dict[str, list[object]]:
        """The records' content by column."""
        columns: dict[str, list[object]] = {name: [] for name in self.kinds}
        for record in records:
            row: dict[str, object] = {"path": record.path, "group": record.group, "status": record.status}
            row |= {f"dc_{element}": texts for element, texts in record.dc.items()}
            for field, value in record.fields.items():
                if field in self._names and not is_empty(value):
                    row[self._names[field]] = self._content(self._names[field], value)
            for name, column in columns.items():
                column.append(row.get(name))
        return columns

    def _content(self, name: str, value: Value) -> object:
        kind, content = self.kinds[name], value.value
        if kind == "table" and isinstance(content, Rows):
            headers = [self.tables[name][key] for key in column_keys(content.columns)]
            return [{h: shown(cell) or None for h, cell in zip(headers, row, strict=True)} for row in content.rows]
        if kind == "list":
            return content if isinstance(content, list) else [content]
        return _CASTS[kind](flat(value))


_CASTS: dict[str, Callable[..., object]] = {
    "text": shown,
    "date": date.fromisoformat,
    "integer": int,
    "number": float,
    "boolean": bool,
}


def _common(kinds: set[Kind]) -> Kind:
    if len(kinds) == 1:
        return kinds.pop()
    return "number" if kinds == {"integer", "number"} else "list" if kinds == {"list", "text"} else "text"
