"""A wanted table, such as line items: the line that has most of its headers, and the rows under that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, permutations

import numpy as np

from docglean.document import enclose
from docglean.extract.types import typed
from docglean.extract.wanted.candidates import amounts_in
from docglean.extract.wanted.names import Names, key_of
from docglean.extract.wanted.segments import Segment, Segments, walk
from docglean.record import Evidence, Rows, Scalar, Value, ValueType
from docglean.templates.domain import Wanted
from docglean.trees import Matrix

HEADER, CLOSING = 0.5, 0.75
"""The share of a text that a name must cover for it to be a header, or a wanted label that ends the rows."""
CONFIDENCE, CONSISTENT = 0.7, 0.9
"""Of rows that no check confirms; and of those in each of which one number is the product of two others."""
WRAPPED, APART = 1.0, 6.0
"""In line heights: the widest gap before a row's further line, and before the next row."""
LONGEST_HEADER = 60

Line = list[Segment]
Row = list[Line]

_FIGURE_GAP = re.compile(r"(?<=[.,]\d\d) (?=-?\d)|(?<=%) ")


def table_in(segments: Segments, wanted: Wanted, closing: Names) -> Value | None:
    """The rows on every page that has the header. A line with one of the `closing` names ends them."""
    names = Names([name, *column.synonyms] for name, column in wanted.columns.items())
    lines = [[piece for segment in line for piece in _pieces(segments, segment, names)] for line in _lines(segments)]
    covers = names.similarities([segment.text for line in lines for segment in line])[:, :, 0]
    by_line = np.split(covers, np.cumsum([len(line) for line in lines])[:-1]) if lines else []
    headers = [
        {} if any(_is_figure(s) for s in line) else _columns(own) for line, own in zip(lines, by_line, strict=True)
    ]
    most = max(map(len, headers), default=0)
    if most < min(2, len(wanted.columns)):
        return None
    types: list[ValueType] = ["number" if c.type == "money" else c.type for c in wanted.columns.values()]
    starts = [number for number, columns in enumerate(headers) if len(columns) == most]
    rows = [
        row
        for start, end in pairwise([*starts, len(lines)])
        if headers[start] == headers[starts[0]]
        for row in _rows(lines[start], headers[start], lines[start + 1 : end], types, closing)
    ]
    texts = [[" ".join(segment.text for segment in cell) for cell in row] for row in rows]
    cells = [[_cell(text, kind, wanted) for text, kind in zip(row, types, strict=True)] for row in texts]
    count = _before_sum(cells)
    if not count:
        return None
    paragraphs = segments.outline.paragraphs
    ranges = [(paragraphs[s.part[0]], *s.part[1:]) for row in rows[:count] for cell in row for s in cell]
    text = "\n".join("\t".join(row) for row in texts[:count])
    confidence = CONSISTENT if all(map(_multiplies, cells[:count])) else CONFIDENCE
    table = Rows(list(wanted.columns), cells[:count], types)
    return Value("", text, table, confidence, Evidence.of("sought", ranges), "table")


def _lines(segments: Segments) -> list[Line]:
    numbers = range(len(segments.all))
    firsts = [min([n, *walk(segments.left, n, 20), *walk(segments.right, n, 20)]) for n in numbers]
    ordered = sorted(numbers, key=lambda number: (firsts[number], segments.all[number].box[0]))
    return [[segments.all[number] for number in line] for _, line in groupby(ordered, key=firsts.__getitem__)]


def _pieces(segments: Segments, segment: Segment, names: Names) -> Iterator[Segment]:
    """Narrow columns run into each other: a segment is parted between two figures, and between two headers."""
    text, (at, offset, _) = segment.text, segment.part
    cuts = [gap.end() for gap in _FIGURE_GAP.finditer(text)]
    if len(text) < LONGEST_HEADER and not cuts and key_of(text) not in names:
        gaps = [gap.end() for gap in re.finditer(" ", text)]
        cuts = [cut for cut in gaps if key_of(text[cut:]) in names and any(names.opening(text[:cut]))][:1]
    paragraph = segments.outline.paragraphs[at]
    for start, end in pairwise([0, *cuts, len(text) + 1]) if cuts and paragraph.lines else ():
        if boxes := paragraph.boxes(offset + start, offset + end - 1):
            yield Segment((at, offset + start, offset + end - 1), text[start : end - 1], segment.page, enclose(boxes))
    if not (cuts and paragraph.lines):
        yield segment


def _is_figure(segment: Segment) -> bool:
    return 3 * sum(map(str.isdigit, segment.text)) > sum(map(str.isalpha, segment.text))


def _columns(covers: Matrix) -> dict[int, int]:
    """The wanted column of each of a line's segments that names one; the best match first, then the leftmost."""
    found: dict[int, int] = {}
    for place, column in sorted(np.argwhere(covers >= HEADER).tolist(), key=lambda pair: -covers[*pair]):
        if place not in found and column not in found.values():
            found[place] = column
    return found


def _rows(header: Line, columns: dict[int, int], lines: list[Line], types: Sequence[str], closing: Names) -> list[Row]:
    """Where no header names the first wanted column, that takes the words that stand before all the others."""
    rows: list[Row] = []
    bottom, is_unnamed = header[0].box[3], types[0] == "text" and 0 not in columns.values()
    for line in lines:
        cells: Row = [[] for _ in types]
        for segment in line:
            left, _, right, _ = segment.box
            place = max(range(len(header)), key=lambda n: min(right, header[n].box[2]) - max(left, header[n].box[0]))
            if is_unnamed and not _is_figure(segment) and left < header[min(columns)].box[0]:
                cells[0].append(segment)
            elif place in columns:
                cells[columns[place]].append(segment)
        gap = (line[0].box[1] - bottom) / (line[0].box[3] - line[0].box[1] or 1)
        figures = sum(any(map(_is_figure, cell)) for cell, kind in zip(cells, types, strict=True) if kind != "text")
        labels = [segment.text[slice(*segment.labels[0])] for segment in line if segment.labels]
        is_closing = figures < 3 and closing.similarities(labels[:1] + labels[-1:])[:, :, 0].max(initial=0) >= CLOSING
        if line[0].page != header[0].page or (rows and (is_closing or gap > APART)):
            break
        if sum(map(bool, cells)) > 1 and (figures or set(types) == {"text"}):
            rows.append(cells)
        elif rows and gap < WRAPPED:
            for cell, more, kind in zip(rows[-1], cells, types, strict=True):
                cell += more if kind == "text" else []
        bottom = line[0].box[3]
    return rows


def _cell(text: str, kind: ValueType, wanted: Wanted) -> Scalar:
    """A number may have its unit beside it."""
    spans = list(amounts_in(text)) if kind == "number" else []
    figure = text[slice(*spans[0])] if len(spans) == 1 else text
    content = typed(figure, kind, order=wanted.order, decimal=wanted.decimal)
    return text or None if content is None or isinstance(content, list) else content


def _numbers(row: list[Scalar]) -> list[float]:
    return [cell for cell in row if isinstance(cell, int | float)]


def _before_sum(rows: list[list[Scalar]]) -> int:
    """How many rows stand before one that has fewer numbers, of which the last is the sum of theirs."""
    total = 0.0
    for count, numbers in enumerate(map(_numbers, rows)):
        if count and numbers and len(numbers) < len(_numbers(rows[0])) and abs(numbers[-1] - total) < 0.02:
            return count
        total += numbers[-1] if numbers else 0
    return len(rows)


def _multiplies(row: list[Scalar]) -> bool:
    return any(abs(a * b - c) <= 0.01 * max(1, a) for a, b, c in permutations(_numbers(row), 3))
