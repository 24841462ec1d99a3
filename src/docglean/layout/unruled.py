"""Tables that only white space divides. One is made only where the rows cannot be anything else."""

from bisect import bisect_right
from itertools import pairwise
from statistics import median

from docglean.document import Table
from docglean.layout.markers import is_figure
from docglean.layout.marks import PlacedWord
from docglean.layout.ruled import Fill, table_of
from docglean.layout.spans import Row
from docglean.layout.stacks import Region

_FEWEST_ROWS = 3
_ROW_GAP = 1.6  # ems of white between two rows
_RULED_GAP = 2.6  # the same under a header or over a total
_MOST_HEADER_LINES = 5
_PROSE = 15.0  # ems; two columns of lines this wide are text set in columns
_FILLED = 0.65
_LABELS = 0.12  # with more spans than this ending in a colon, the rows are a form

Columns = list[tuple[float, float]]


def take_tables(rows: list[Row], region: Region, fill: Fill) -> tuple[list[Table], list[Row]]:
    """The tables among the rows, and the rows that are left."""
    sides = _page_columns(rows)
    if sides is None:
        return _take_tables(rows, region, fill)
    found = [_take_tables(side, region, fill) for side in sides]
    tables = [table for side_tables, _ in found for table in side_tables]
    if not tables:
        return _take_tables(rows, region, fill)
    left_over = {id(span) for _, rest in found for row in rest for span in row}
    return tables, [kept for row in rows if (kept := [span for span in row if id(span) in left_over])]


def _page_columns(rows: list[Row]) -> tuple[list[Row], list[Row]] | None:
    """The rows on each side of a column of running text that has other text beside it, if there is one."""
    shared = [row for row in rows if len(row) > 2]
    if len(shared) < _FEWEST_ROWS:
        return None
    for end in (0, -1):
        prose = [
            row[end]
            for row in rows
            if row[end].ems > _PROSE and row[end].words[0].text[0].islower() and len(row[end].words) > 4
        ]
        # A table's own column of descriptions has no running text above or below it.
        beside = len({id(span) for span in prose} & {id(row[end]) for row in shared})
        if beside >= _FEWEST_ROWS - 1 and len(prose) - beside >= _FEWEST_ROWS and beside > len(shared) / 2:
            edge = median(span.right for span in prose) if end == 0 else median(span.left for span in prose) - 1
            left = [side for row in rows if (side := [span for span in row if span.left < edge])]
            return left, [side for row in rows if (side := [span for span in row if span.left >= edge])]
    return None


def _take_tables(rows: list[Row], region: Region, fill: Fill) -> tuple[list[Table], list[Row]]:
    tables: list[Table] = []
    rest: list[Row] = []
    start = 0
    while start < len(rows):
        end, columns = _aligned_rows(rows, start) if len(rows[start]) > 1 else (start, [])
        if end - start >= _FEWEST_ROWS and _is_table(rows[start:end], columns, region):
            header = _header_above(rest, rows[start], columns)
            del rest[len(rest) - len(header) :]
            tables.append(_table(header, rows[start:end], columns, fill))
            start = end
        else:
            end = max(start + 1, end - _FEWEST_ROWS) if end - start > 40 else start + 1
            rest += rows[start:end]
            start = end
    return tables, rest


def _aligned_rows(rows: list[Row], start: int) -> tuple[int, Columns]:
    """Where the rows from `start` stop keeping to common columns, and those columns."""
    columns = found = _widened([], rows[start])
    end = start + 1
    for index in range(start + 1, len(rows)):
        row, last = rows[index], rows[index - 1]
        gap = (row[0].top - last[0].bottom) / row[0].size
        is_total = len(row) == len(columns) > 2 and gap < _RULED_GAP
        if (gap > _ROW_GAP and not is_total) or abs(row[0].size - last[0].size) > 0.25 * row[0].size:
            break
        wider = _widened(columns, row)
        merges = any(sum(span.left < right and span.right > left for left, right in columns) > 1 for span in row)
        shares = any(sum(left <= span.left < right for span in row) > 1 for left, right in wider)
        if merges or shares or index - end > 2:
            break
        columns = wider
        if len(row) > 1 or (index == end and gap < 0.35 and row[0].left > columns[0][1]):
            end, found = index + 1, columns
    return end, found


def _widened(columns: Columns, row: Row) -> Columns:
    merged: Columns = []
    for left, right in sorted(columns + [(span.left, span.right) for span in row]):
        if merged and left < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], right))
        else:
            merged.append((left, right))
    return merged


def _is_table(rows: list[Row], columns: Columns, region: Region) -> bool:
    full = [row for row in rows if len(row) >= max(2, _FILLED * len(columns))]
    spans = [span for row in rows for span in row]
    if (
        len(columns) < 2
        or len(full) < max(_FEWEST_ROWS, len(rows) / 2)
        or (rows[0] is not full[0] and len(rows[0]) < len(columns) / 2)
    ):
        return False
    if sum(span.words[-1].text[-1] in ":：" for span in spans) > _LABELS * len(spans):
        return False
    by_column = [[span for span in spans if left <= span.left < right] for left, right in columns]
    if not all(by_column) or sum(median(span.ems for span in column) > _PROSE for column in by_column) > 1:
        return False
    left, right = columns[0][0], columns[-1][1]
    size = rows[0][0].size
    is_underlined = any(
        rows[0][0].bottom - 0.3 * size < rule.place < rows[1][0].top + 0.3 * size
        and rule.start < left + size
        and rule.end > right - size
        for rule in region.rules
    )
    is_bold = all(span.words[0].style.bold for span in rows[0]) and not any(
        span.words[0].style.bold for span in rows[1][1:]
    )
    has_figures = any(
        len(column) >= _FEWEST_ROWS and sum(is_figure(span.text) for span in column[1:]) >= 0.8 * (len(column) - 1)
        for column in by_column[1:]
    )
    if len(columns) == 2:
        return (is_underlined and (is_bold or has_figures)) or (is_bold and has_figures)
    return is_underlined or is_bold or has_figures


def _header_above(rows: list[Row], first: Row, columns: Columns) -> list[Row]:
    """The last of the rows, if they head a table that starts with figures: headings seldom keep to their columns."""
    if not any(is_figure(span.text) for span in first[1:]):
        return []
    header: list[Row] = []
    below, gap = first[0], _RULED_GAP
    for row in rows[: -_MOST_HEADER_LINES - 1 : -1]:
        size = row[0].size
        inside = row[0].left > columns[0][0] - 3 * size and row[-1].right < columns[-1][1] + 6 * size
        crosses = any(sum(span.left < (left + right) / 2 < span.right for left, right in columns) > 1 for span in row)
        if (
            not inside
            or crosses
            or not -size < below.top - row[0].bottom < gap * size
            or (len(row) < 2 and row[0].left < columns[0][1])
        ):
            break
        header.insert(0, row)
        below, gap = row[0], 0.6
    if sum(len(row) >= len(columns) and any(map(str.isdigit, row[-1].text)) for row in header) > 1:
        return []  # those are rows too
    return header if sum(map(len, header)) >= _FILLED * len(columns) else []


def _table(header: list[Row], rows: list[Row], columns: Columns, fill: Fill) -> Table:
    xs = [columns[0][0], *((before[1] + after[0]) / 2 for before, after in pairwise(columns)), columns[-1][1]]
    pitch = max(after[0].top - before[0].top for before, after in pairwise(rows))
    groups: list[Row] = [list(rows[0])]
    for before, row in pairwise(rows):
        is_close = row[0].top - before[0].top < pitch - 0.2 * row[0].size
        runs_on = all(span.words[0].text[0].islower() or span.words[0].text[0] == "(" for span in row)
        is_partial = row[0].left > xs[1] or len(row) < _FILLED * len(columns)
        if is_partial and (runs_on or (is_close and not any(is_figure(span.text) for span in row))):
            groups[-1] += row
        else:
            groups.append(list(row))
    if header:
        groups.insert(0, [span for row in header for span in row])
    ys = [min(span.top for span in group) for group in groups] + [max(span.bottom for span in groups[-1])]
    for index in range(1, len(ys)):
        ys[index] = max(ys[index], ys[index - 1] + 0.1)
    cells = []
    for group, (top, bottom) in zip(groups, pairwise(ys), strict=True):
        words: list[list[PlacedWord]] = [[] for _ in columns]
        for span in group:
            words[bisect_right(xs[1:-1], (span.left + span.right) / 2)] += span.words
        for own, column, (left, right) in zip(words, columns, pairwise(xs), strict=True):
            cells.append(((left, top, right, bottom), fill(own, [], (column[0], top, column[1], bottom)), False))
    return table_of(cells, ruled=False)
