"""Values whose label does not stand before them: it heads their column, or is printed under them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from docglean.document import Document, Paragraph, tables_of
from docglean.record import Record, Rows
from docglean.redact.tokens import key_of, tokens_of
from docglean.redact.vocabulary import cues

LONGEST_LABEL = 60
_LONGEST_LINE = 300
_LABELLED = re.compile(
    rf"(?:^|(?<=\t))([^\t\n:：]{{2,{LONGEST_LABEL}}}?)(?:[:：][ \t]*\n?|\t+)(?=([^\t\n]+))", re.MULTILINE
)
_FIGURE = re.compile(r"\d")

Row = dict[int, str]
"""The cells' texts by column."""


class Captioned(NamedTuple):
    """A line over a line of captions, as on a form that is signed."""

    line: str
    captions: str
    below: str
    """The line under the captions, if they may as well be its labels."""


def captioned_lines(text: str) -> Iterator[Captioned]:
    lines = [line.strip() for line in text.split("\n") if key_of(line[:_LONGEST_LINE])]
    for line, captions, below in zip(lines, lines[1:], [*lines[2:], ""], strict=False):
        if len(captions) < _LONGEST_LINE and len(line) < _LONGEST_LINE and ":" not in captions:
            keys = {key for _, _, key in tokens_of(captions)}
            if all(key in cues("captions") or key in cues("signing") or key in cues("roles") for key in keys):
                yield Captioned(line, captions, below if cues("signing").isdisjoint(keys) else "")


def columns_under(document: Document, is_label: Callable[[str], bool]) -> Iterator[tuple[str, str, list[str]]]:
    """Each line with a figure in a column whose header passes a test, with that header and its whole row."""
    for rows in _grids(document):
        headers: Row = {}
        top = 0
        for at, row in enumerate(rows):
            is_header = all(len(text) < LONGEST_LABEL and not _FIGURE.search(text) for text in row.values())
            # A form has labels in every other row, where a list has only rows without a number.
            if is_header and (any(map(is_label, row.values())) or at == top + 2 > 2):
                headers, top = row, at
                continue
            for column, text in row.items():
                if _FIGURE.search(text) and is_label(header := headers.get(column, "")):
                    yield from ((line, header, [*headers.values()]) for line in text.split("\n"))


def labelled_values(text: str, document: Document, record: Record) -> Iterator[tuple[str, str]]:
    """Each short label with what follows it or stands under it, in a text, its tables and its record."""
    yield from _LABELLED.findall(text)
    yield from ((header, line) for line, header, _ in columns_under(document, bool))
    for name, value in record.fields.items():
        if isinstance(value.value, Rows):
            rows = [line.split("\t") for line in value.text.split("\n")]
            yield from (pair for row in rows for pair in zip(value.value.columns, row, strict=False))
        else:
            yield value.label or name.replace("_", " "), value.text


def _grids(document: Document) -> Iterator[list[Row]]:
    """The tables, also those that are typed with tabs."""
    blocks = [block for number in document.numbers for block in document.page(number).blocks]
    for table in tables_of(blocks):
        yield [{cell.column: cell.text.strip() for cell in row} for row in table.rows]
    lines = (block.text.strip() if isinstance(block, Paragraph) else "" for block in blocks)
    for is_tabbed, run in groupby(lines, lambda line: "\t" in line):
        if is_tabbed:
            yield [dict(enumerate(re.split(r" *\t\s*", line))) for line in run]
