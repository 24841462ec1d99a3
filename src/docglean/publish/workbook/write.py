"""The workbook as an analyst would lay it out: an overview, a sheet to each group, and linked sheets for tables."""

from __future__ import annotations

import tempfile
from functools import cached_property
from itertools import accumulate
from typing import BinaryIO

from xlsxwriter.exceptions import FileCreateError

from docglean.publish.publication import Publication
from docglean.publish.survey import Column, GroupSurvey, Survey
from docglean.publish.values import clean, doubts, flat, heading, is_empty, width_of
from docglean.publish.workbook import cells
from docglean.publish.workbook.cells import FILE, KEY, ROW, Content, checksum, content_of
from docglean.publish.workbook.sheets import INK, Book, Link, Sheet, place, whole_words
from docglean.record import Record, Rows, Scalar, Value
from docglean.store.query_names import column_keys
from docglean.wording import counted

MOST_COLUMNS = 16_000
"""Excel allows 16,384. Further fields go to the sheet of more values."""
UNGROUPED_COLUMNS = 30
"""Ungrouped documents share few fields, so only the commonest get a column."""
_TABLE_TAB, _OTHER_TAB = "#8FB3D9", "#A6A6A6"
_OVERVIEW_WIDTHS = (44, 11, 13, 11, 90)
_LONGEST_HEADER = 120
_FILE_LENGTH = 32
"""The column of files is frozen, so it must leave room for the others."""


def write(publication: Publication, out: BinaryIO) -> None:
    survey = Survey.of(publication.records())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Book(out, scratch, publication.note)
        _Writer(book, publication, survey).write()
        try:
            book.workbook.close()
        except FileCreateError as error:
            raise error.args[0] from error


class _Writer:
    def __init__(self, book: Book, publication: Publication, survey: Survey) -> None:
        self.book, self.publication, self.survey = book, publication, survey
        for name in ("Overview", "Catalogue", "More values", "Not read", cells.FIELDS_SHEET):
            book.free_name(name)
        self.overview = book.workbook.add_worksheet("Overview")
        self.groups = {group.name: _GroupSheets(self, group) for group in survey.groups}
        self.others: list[tuple[Sheet, str]] = []

    def write(self) -> None:
        for record in self.publication.records():
            link = Link(record.path, self.publication.address(record))
            self.groups[record.group].add(record, link)
            if record.dc:
                texts = [self.fit(record, name, "; ".join(record.dc.get(name, ()))) for name in self.survey.elements]
                self.catalogue.add([link, record.group, record.status, *texts])
        for record in self.publication.failures():
            link = Link(record.path, self.publication.address(record))
            self.not_read.add([link, *((record.error.kind, clean(record.error.message)) if record.error else ())])
        self._write_fields()
        self._write_overview()
        for sheet in [sheet for sheet, _ in self.others] + [s for group in self.groups.values() for s in group.sheets]:
            sheet.finish()

    def _other(self, name: str, purpose: str, columns: list[tuple[str, float]]) -> Sheet:
        self.others.append((Sheet(self.book, name, columns, _OTHER_TAB), purpose))
        return self.others[-1][0]

    @cached_property
    def catalogue(self) -> Sheet:
        lengths = {"title": 60, "creator": 28, "date": 8, "description": 45}
        columns = [(element.capitalize(), lengths.get(element, 22.0)) for element in self.survey.elements]
        fixed = [(FILE, 32.0), ("Group", 16), ("Status", 6)]
        return self._other("Catalogue", "Title, authors and date in Dublin Core, across all groups", fixed + columns)

    @cached_property
    def more(self) -> Sheet:
        columns = [(FILE, 32.0), ("Field", 28), ("Part", 2), ("Value", 70)]
        return self._other("More values", "Rare fields of ungrouped files, and texts too long for one cell", columns)

    @cached_property
    def not_read(self) -> Sheet:
        return self._other("Not read", "The files that failed, and why", [(FILE, 36), ("Cause", 12), ("Message", 60)])

    def fit(self, record: Record, header: str, scalar: Scalar, kind: str = "text") -> Content:
        """A scalar as one cell. A text that is too long is continued on the sheet of more values."""
        content = content_of(scalar, kind)
        if not isinstance(content, str) or len(parts := cells.parts_of(content)) == 1:
            return content
        for number, part in enumerate(parts[1:], 2):
            self.more.add([clean(record.path), clean(header), number, part])
        self.publication.note("Texts too long for a cell are continued on the sheet More values.")
        return parts[0] + cells.CONTINUED

    def _write_fields(self) -> None:
        columns = list(zip(cells.FIELDS_HEADERS, (24.0, 2, 34, 28, 6, 4, 24), strict=True))
        sheet = self._other(cells.FIELDS_SHEET, "Each column's field name, type and number of values", columns)
        for group in self.groups.values():
            for name in group.sheet.names:
                for number, column in enumerate(group.columns, 1):
                    kind = column.types.most_common(1)[0][0] if column.filled else None
                    table = group.tables.get(column.name)
                    link = Link("\n".join(table.names), place(table.names[0])) if table else None
                    sheet.add(
                        [name, number, group.sheet.headers[number + 1], clean(column.name), kind, column.filled, link]
                    )

    def _write_overview(self) -> None:
        book, sheet = self.book, self.book.use(self.overview)
        style = book.workbook.add_format
        title = clean(self.publication.title)
        book.workbook.set_properties({"title": title})
        sheet.hide_gridlines(2)
        sheet.set_default_row(19)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for column, width in enumerate(_OVERVIEW_WIDTHS):
            sheet.set_column(column, column, width)
        groups = self.survey.groups
        total, review = sum(group.count for group in groups), sum(group.review for group in groups)
        sheet.set_row(0, 30)
        sheet.write_string(0, 0, title, style({"bold": True, "font_size": 18, "indent": 1, "font_color": INK}))
        summary = (
            f"Files: {total:,}   ·   Groups: {sum(g.name is not None for g in groups):,}   ·   To review: {review:,}"
        )
        sheet.write_string(1, 0, summary, style({"font_color": "#595959", "indent": 1}))
        row = 3
        sheet.set_row(row, 22)
        sheet.write_row(row, 0, ["Group", "", "", "", "First fields"], book.style("header"))
        sheet.write_row(row, 1, ["Files", "To review", "Fields"], book.style("header of numbers"))
        for group in self.groups.values():
            row += 1
            found = group.survey
            shown = [whole_words(column.label, 30) for column in group.columns if column.filled]
            link = Link(found.name or "Ungrouped", place(group.sheet.names[0]))
            book.put(sheet, row, 0, link)
            for column, content in enumerate(
                [found.count, found.review, sum(not c.hidden for c in found.columns.values())], 1
            ):
                book.put(sheet, row, column, content, tinted=column == 2 and found.review > 0)
            book.put(sheet, row, 4, _first_of(shown))
        row += 1
        for other, purpose in self.others:
            row += 1
            book.put(sheet, row, 0, Link(other.names[0], place(other.names[0])))
            sheet.merge_range(row, 1, row, 4, purpose, book.style("long"))
        row += 2
        plain = style({"indent": 1, "align": "left", "valign": "top"})
        sheet.write_string(row, 0, "A tinted cell", book.style("text", True))
        sheet.write_string(row, 1, 'is doubtful. The column "To check" says why, and a file\'s name opens it.', plain)
        for number, note in enumerate(self.publication.notes, row + 1):
            sheet.write_string(number, 0, note, plain)


def _first_of(labels: list[str]) -> str:
    """As many labels as fit a line of the overview."""
    fitting = sum(width < _OVERVIEW_WIDTHS[-1] - 6 for width in accumulate(width_of(label) + 2 for label in labels))
    return clean(" · ".join(labels[:fitting] + ["…"] * (fitting < len(labels))))


def _header(column: Column) -> str:
    """A label that is a whole instruction gives way to the field's name."""
    return heading(column.name, "") if len(column.label) > _LONGEST_HEADER else column.label


class _GroupSheets:
    """A group's sheet, and one for each of its table fields."""

    def __init__(self, writer: _Writer, survey: GroupSurvey) -> None:
        self.writer, self.survey = writer, survey
        book = writer.book
        shown = [column for column in survey.columns.values() if not column.hidden]
        self.columns = shown[:MOST_COLUMNS]
        if survey.name is None:
            self.columns = sorted(shown, key=lambda column: -column.filled)[:UNGROUPED_COLUMNS]
        self._shown = {column.name for column in self.columns}
        file = (FILE, min(survey.path_characters / survey.count, _FILE_LENGTH))
        fields = [(_header(c), 6 if c.types["table"] == c.filled else c.mean_length) for c in self.columns]
        name = book.free_name(survey.name or "Ungrouped")
        self.sheet = Sheet(book, name, [file, (cells.STATUS, 6), *fields, (cells.TO_CHECK, 32), (KEY, 0)])
        self.tables: dict[str, Sheet] = {}
        for column in self.columns:
            if column.types["table"]:
                parts = [
                    (part.name or f"Column {n}", part.mean_length) for n, part in enumerate(column.table.values(), 1)
                ]
                table_name = book.free_name(f"{whole_words(name, max(12, 28 - len(column.label)))} · {column.label}")
                self.tables[column.name] = Sheet(book, table_name, [file, (ROW, 2), *parts], _TABLE_TAB)
        self.sheets = [self.sheet, *self.tables.values()]

    def add(self, record: Record, link: Link) -> None:
        row: list[Content | Link] = [link, record.status]
        tinted = {1} if record.status == "review" else set()
        sums = []
        for column in self.columns:
            value = record.fields.get(column.name)
            content: Content | Link = None
            text = ""
            if value is not None:
                if value.is_doubtful:
                    tinted.add(len(row))
                if isinstance(value.value, Rows) and value.value.rows:
                    content, text = self._add_table(record, link, column, value.value, value.is_doubtful)
                else:
                    content = self.writer.fit(record, column.label, flat(value), value.type)
                    text = cells.text_of_cell(content)
            row.append(content)
            sums.append(checksum(text))
        self.sheet.add([*row, clean("\n".join(doubts(record))) or None, f"{record.id} {''.join(sums)}"], tinted)
        for name, value in record.fields.items():
            if name not in self._shown and not value.hidden and not is_empty(value):
                self._add_rare(record, heading(name, value.label), value)

    def _add_table(self, record: Record, link: Link, column: Column, table: Rows, doubtful: bool) -> tuple[Link, str]:
        """Write a table's rows, and return the link to them and their text."""
        sheet, fit = self.tables[column.name], self.writer.fit
        own = {key: index for index, key in enumerate(column_keys(table.columns))}
        indexes = [own.get(key) for key in column.table]
        types = table.types or ["text"] * len(table.columns)
        rows = [
            [None if i is None else fit(record, f"{column.label}, row {number}", row[i], types[i]) for i in indexes]
            for number, row in enumerate(table.rows, 1)
        ]
        tinted = range(2, len(sheet.headers) if doubtful else 0)
        places = [sheet.add([clean(link.text), number, *row], tinted) for number, row in enumerate(rows, 1)]
        return Link(counted(len(rows), "row"), places[0]), cells.text_of_rows(rows)

    def _add_rare(self, record: Record, header: str, value: Value) -> None:
        content = content_of(flat(value), value.type)
        parts = cells.parts_of(content) if isinstance(content, str) else [content]
        for number, part in enumerate(parts, 1):
            self.writer.more.add([clean(record.path), clean(header), number, part], {3} if value.is_doubtful else ())
