"""A wanted table, such as line items: the line that has most of its headers, and the rows under that."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from docglean.extract.types import typed
from docglean.extract.wanted.candidates import amounts_in
from docglean.extract.wanted.names import Names
from docglean.extract.wanted.segments import Segment, Segments, walk
from docglean.record import Evidence, Rows, Scalar, Value, ValueType
from docglean.templates.domain import Wanted

HEADER, CLOSING = 0.5, 0.75
"""The share of a text that a name must cover for it to be a header, or a wanted label that ends the rows."""
CONFIDENCE = 0.7
"""Of rows that no check confirms."""
WRAPPED, APART = 1.0, 6.0
"""In line heights: the widest gap before a row's further line, and before the next row."""

Line = list[Segment]


def table_in(segments: Segments, wanted: Wanted, closing: Names) -> Value | None:
    """The rows on every page that has the header. A line that opens with one of the `closing` names ends them."""
    names = Names([name, *column.synonyms] for name, column in wanted.columns.items())
    lines = _lines(segments)
    covers = names.similarities([segment.text for line in lines for segment in line])[:, :, 0]
    headers = [_columns(rows) for rows in np.split(covers, np.cumsum([len(line) for line in lines])[:-1])]
    headers = [
        {} if any(s.text[0].isdigit() for s in line) else found for line, found in zip(lines, headers, strict=True)
    ]
    most = max(map(len, headers), default=0)
    if most < min(2, len(wanted.columns)):
        return None
    kinds = [column.type for column in wanted.columns.values()]
    starts = [number for number, columns in enumerate(headers) if len(columns) == most]
    rows = [
        row
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
        if headers[start] == headers[starts[0]]
        for row in _rows(lines[start], headers[start], lines[start + 1 : end], kinds, closing)
    ]
    if not rows:
        return None
    texts = [[" ".join(segment.text for segment in cell) for cell in row] for row in rows]
    types: list[ValueType] = ["number" if kind == "money" else kind for kind in kinds]
    cells = [[_cell(text, kind, wanted) for text, kind in zip(row, types, strict=True)] for row in texts]
    paragraphs = segments.outline.paragraphs
    ranges = [(paragraphs[s.part[0]], *s.part[1:]) for row in rows for cell in row for s in cell]
    text = "\n".join("\t".join(row) for row in texts)
    return Value("", text, Rows(list(wanted.columns), cells, types), CONFIDENCE, Evidence.of("sought", ranges), "table")


def _lines(segments: Segments) -> list[Line]:
    firsts = [
        min([number, *walk(segments.left, number, 20), *walk(segments.right, number, 20)])
        for number in range(len(segments.all))
    ]
    ordered = sorted(range(len(firsts)), key=lambda number: (firsts[number], segments.all[number].box[0]))
    return [[segments.all[number] for number in line] for _, line in groupby(ordered, key=firsts.__getitem__)]


def _columns(covers: np.ndarray) -> dict[int, int]:
    """The wanted column of each of a line's segments that names one; the best match first, then the leftmost."""
    found: dict[int, int] = {}
    for place, column in sorted(np.argwhere(covers >= HEADER).tolist(), key=lambda pair: -covers[*pair]):
        if place not in found and column not in found.values():
            found[place] = column
    return found


def _rows(
    header: Line, columns: dict[int, int], lines: list[Line], kinds: Sequence[str], closing: Names
) -> list[list[Line]]:
    rows: list[list[Line]] = []
    bottom = header[0].box[3]
    for line in lines:
        cells: list[Line] = [[] for _ in kinds]
        for segment in line:
            left, _, right, _ = segment.box
            place = max(range(len(header)), key=lambda n: min(right, header[n].box[2]) - max(left, header[n].box[0]))
            if place in columns:
                cells[columns[place]].append(segment)
        gap = (line[0].box[1] - bottom) / (line[0].box[3] - line[0].box[1] or 1)
        figures = [
            cell
            for cell, kind in zip(cells, kinds, strict=True)
            if kind != "text" and cell and any(map(str.isdigit, cell[0].text))
        ]
        labels = [s.text[slice(*s.labels[0])] for s in line if s.labels]
        is_closing = (
            len(figures) < 3 and labels and closing.similarities(labels[:1] + labels[-1:])[:, :, 0].max() >= CLOSING
        )
        if line[0].page != header[0].page or (rows and (is_closing or gap > APART)):
            break
        if sum(map(bool, cells)) > 1 and (figures or set(kinds) == {"text"}):
            rows.append(cells)
        elif rows and gap < WRAPPED:
            for cell, more, kind in zip(rows[-1], cells, kinds, strict=True):
                cell += more if kind == "text" else []
        elif rows:
            continue
        bottom = line[0].box[3]
    return rows


def _cell(text: str, kind: ValueType, wanted: Wanted) -> Scalar:
    """A number may have its unit beside it."""
    spans = list(amounts_in(text)) if kind == "number" else []
    content = typed(
        text[slice(*spans[0])] if len(spans) == 1 else text, kind, order=wanted.order, decimal=wanted.decimal
    )
    return text or None if content is None or isinstance(content, list) else content
