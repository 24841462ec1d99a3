"""Editing a list or a table, entry by entry, so that what was not touched stays as it was read.

An entry is a table's row as the texts of its cells, or a list's item as a row of one cell.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from docglean.errors import CollectionError
from docglean.extract.types import given_names
from docglean.publish.values import shown
from docglean.record import Rows, Scalar, Value
from docglean.text import label_key, letters, squeeze

Entries = list[list[str]]
_MARKER = re.compile(r"^(?:•|\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivxIVX]+)[.)])\s+")


def entries_of(value: Value) -> Entries:
    """A value as it is offered for editing; none unless it is a list or a table."""
    content = value.value
    rows = (
        content.rows if isinstance(content, Rows) else [[item] for item in content] if isinstance(content, list) else []
    )
    # A workbook gives back 12.0 as 12.
    return [[shown(cell).removesuffix(".0" * isinstance(cell, float)) for cell in row] for row in rows]


def names_in(parts: Sequence[str], known: Sequence[str]) -> list[str]:
    """A known name is not read a second time, which might turn it round again."""
    return [name for part in map(str.strip, parts) for name in ([part] if part in known else given_names(part))]


class PrintedList:
    """A list's items, each with the lines that print it."""

    def __init__(self, text: str, items: list[str]) -> None:
        self._is_side_by_side = "\t" in text and not _chunks(text, items)
        chunks = _chunks(self._lined(text), items) or items
        self._printed = dict(zip(items, chunks, strict=True))
        self._items = {item: item for item in items} | dict(zip(chunks, items, strict=True))

    def _lined(self, text: str) -> str:
        return text.replace("\t", "\n") if self._is_side_by_side else text

    def text_of(self, items: list[str]) -> str:
        return "\n".join(self._printed.get(item, item) for item in items)

    def items_in(self, text: str) -> list[str]:
        """A new line loses its number or bullet, if the others have lost theirs."""
        is_marked = any(item != printed for item, printed in self._printed.items())
        longest = max((printed.count("\n") + 1 for printed in self._items), default=1)
        lines, items = self._lined(text).split("\n"), []
        while lines:
            count = next((n for n in range(longest, 1, -1) if "\n".join(lines[:n]) in self._items), 1)
            printed, lines = "\n".join(lines[:count]), lines[count:]
            new = _MARKER.sub("", printed.strip()) if is_marked else printed.strip().removeprefix("•").strip()
            items.append(self._items.get(printed, new))
        return list(filter(None, items))


def _chunks(text: str, items: list[str]) -> list[str]:
    """The text cut into the lines of each item; nothing if it is not printed so."""
    lines, chunks = text.split("\n")[::-1], []
    for item in items:
        taken: list[str] = []
        while not (taken and letters(item) in letters("".join(taken))):
            if not lines:
                return []
            taken.append(lines.pop())
        chunks.append("\n".join(taken))
    return [] if lines else chunks


class _Line(NamedTuple):
    """One way in which a row may be written."""

    cells: list[str]
    order: list[int]
    """The column of each cell."""
    entry: list[str]


class PrintedTable:
    """A table's rows, each with the line that prints it. A document may print the columns in another order."""

    def __init__(self, value: Value, table: Rows) -> None:
        self._table, self._entries = table, entries_of(value)
        self._columns = list(range(len(table.columns)))
        lines = [line.split("\t") for line in value.text.split("\n")] if value.text else []
        self._header = lines[0] if len(lines) > len(table.rows) else []
        body = [line for line in lines if line != self._header]
        self._plain = [_Line(list(map(squeeze, entry)), self._columns, entry) for entry in self._entries]
        self._lines = self._plain
        self._broken = {cell for entry in self._entries for cell in entry if "\n" in cell and cell in value.text}
        if len(body) == len(table.rows) and max(map(len, lines), default=0) <= len(table.columns):
            likely = _order(self._header, table.columns)
            self._lines = [_Line(a, _order(a, b, likely), b) for a, b in zip(body, self._entries, strict=True)]
        elif self._header:
            self._header = table.columns if any(table.columns) else []

    def _is_header(self, cells: list[str]) -> bool:
        keys, named = ({*map(label_key, texts)} - {""} for texts in (cells, self._table.columns))
        return cells == self._header or (keys <= named and 2 * len(keys) > len(named))

    def row_to_a_line(self, text: str) -> str:
        """The text without the line breaks inside known cells. Raises CollectionError if others may have some."""
        if not self._broken:
            return text
        broken = "|".join(map(re.escape, sorted(self._broken, key=len, reverse=True)))
        text = re.sub(rf"(?<![^\t\n])(?:{broken})(?![^\t\n])", lambda cell: squeeze(cell[0]), text)
        known = [self._header, *(line.cells for line in self._plain)]
        whole = {"\t".join(cells).rstrip("\t"): "\t".join(cells) for cells in known}
        lines = [whole.get(line, line) for line in text.split("\n") if line.strip()]
        if short := next((line for line in lines if line.count("\t") + 1 < len(self._columns)), None):
            raise CollectionError(
                f'"{squeeze(short)}" may be a row or part of one; give a changed row on one line, with all its cells'
            )
        return "\n".join(lines)

    def entries_in(self, text: str) -> Entries:
        """The rows of a text with tabs between its cells, none of whose lines is wider than the table."""
        lines = [line.split("\t") for line in text.split("\n") if line.strip()]
        has_header = bool(lines) and self._is_header(lines[0])
        order = _order(lines[0], self._table.columns) if has_header else []
        unknown = _Line([], list(dict.fromkeys([*order, *self._columns])), [])
        known = {tuple(line.cells): line for line in [*self._plain, *self._lines]}
        entries = []
        for cells in lines[has_header:]:
            if has_header and cells == lines[0] and tuple(cells) not in known:
                continue  # the header of the table's next part
            line = known.get(tuple(cells)) or max([unknown, *known.values()], key=lambda line: _shared(line, cells))
            entry = [""] * len(self._columns)
            for place, (column, cell) in enumerate(zip(line.order, cells, strict=False)):
                entry[column] = line.entry[column] if line.cells[place : place + 1] == [cell] else cell.strip()
            entries.append(line.entry if line.cells == cells else entry)
        return entries

    def edited(self, entries: Entries, read: Callable[[int, str], Scalar]) -> tuple[str, Rows]:
        """The text and the table with these rows. `read` gives the content of a new text in a column."""
        known: dict[tuple[str, ...], list[tuple[Scalar, str]]] = {}
        for row, line in zip(self._table.rows, self._lines, strict=True):
            printed = dict(zip(line.order, line.cells, strict=True))
            known[tuple(line.entry)] = [(cell, printed.get(column, "")) for column, cell in enumerate(row)]
        cells = {(column, entry[column]): row[column] for entry, row in known.items() for column in self._columns}
        rows = [
            known.get(tuple(entry)) or [cells.get(key) or (read(*key), squeeze(key[1])) for key in enumerate(entry)]
            for entry in entries
        ]
        header, order = self._header, _order(self._header, self._table.columns)
        if not header or any(text for row in rows for column, (_, text) in enumerate(row) if column not in order):
            header, order = header and self._table.columns, self._columns
        lines = [header] * bool(header) + [[row[column][1] for column in order] for row in rows]
        table = Rows(self._table.columns, [[cell for cell, _ in row] for row in rows], self._table.types)
        return "\n".join(map("\t".join, lines)), table


def _shared(line: _Line, cells: list[str]) -> int:
    return sum(a == b != "" for a, b in zip(line.cells, cells, strict=True)) if len(line.cells) == len(cells) else 0


def _order(printed: list[str], row: list[str], likely: Sequence[int] = ()) -> list[int]:
    """The column of each printed cell: that with its text, or else the next `likely` one that is as full or empty."""
    order: dict[int, int] = {}
    free = list(dict.fromkeys([*likely, *range(len(row))]))
    tests: list[Callable[[str, str], bool]] = [
        lambda a, b: squeeze(a) == squeeze(b) != "",
        lambda a, b: letters(a) == letters(b) != "",
        lambda a, b: bool(a.strip()) == bool(b.strip()),
        lambda a, b: True,
    ]
    for is_like in tests:
        for place, cell in enumerate(printed):
            if place not in order and (like := [column for column in free if is_like(cell, row[column])]):
                order[place] = like[0]
                free.remove(like[0])
    return [order[place] for place in sorted(order)]
