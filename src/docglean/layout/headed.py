"""Tables that are known by their header, as an invoice's items are: a row may have any number of lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice, pairwise, takewhile

from msgspec.structs import replace

from docglean.document import Block, Cell, Table, enclose
from docglean.layout.columns import Column, columns_of, crosses, pieces_of, places_of
from docglean.layout.entries import (
    FARTHEST,
    Entry,
    Pattern,
    Role,
    entries_from,
    is_bold,
    rows_of_entries,
    white_between,
)
from docglean.layout.grids import Grid
from docglean.layout.markers import AMOUNT, BULLETS, CHECK_MARKS, TICK_BOXES, has_bullet, is_figure
from docglean.layout.marks import PlacedWord, Rule
from docglean.layout.ruled import Fill
from docglean.layout.spans import Row
from docglean.layout.stacks import PROSE

_HEADING = re.compile(r"\W*[^\W\d]")
_FEWEST_COLUMNS = 3
_MOST_HEADING_WORDS = 9  # several headings may have run together
_MOST_UNNAMED = 1  # columns
_MOST_HEADER_LINES = 4
_HEADER_GAP = 0.7  # ems of white between a header's lines
_MOST_OPENING_LINES = 6  # between the header and the first row
_COLUMNS_TO_A_CROSSING = 5  # in a wide table, a text may run into the next column
_TALL_BOX = 6  # times as high as its header
_BAND = 4.5  # ems; a box that is no higher holds only a header
_ROW_WHITE = 0.5  # ems; the lines of an address are closer
_REACH = 0.7  # of the header's width, for a line to be the first row
_NOTE_GAP = 3.0  # ems between the parts of a note
_RULE_SHARE = 0.75  # of the header's width


def take_headed_tables(
    rows: list[Row], rules: Sequence[Rule], fill: Fill, grids: Sequence[Grid] = ()
) -> tuple[list[Table], list[Row]]:
    """The tables among the rows, and the rows that are left. `rules` are horizontal.

    What the boxes of `grids` already make a table of is left to them.
    """
    tables: list[Table] = []
    rest: list[Row] = []
    at = 0
    while at < len(rows):
        # Headings may stand so close that they pass for words of one text.
        row = pieces_of(rows[at]) if len(rows[at]) == _FEWEST_COLUMNS - 1 else rows[at]
        if len(row) >= _FEWEST_COLUMNS and _is_wording(row) and not _is_in_one_box(row, grids):
            header = _Header(row, rules, _walls(row, grids))
            below = rows[at + 1 + header.extend_down(rows[at + 1 :]) :]
            if entries := _body(header, below, grids):
                del rest[len(rest) - header.extend_up(rest) :]
                tables.append(_table(header.rows, entries, fill, header.walls))
                at = len(rows) - len(below) + len(entries)
                continue
        rest.append(rows[at])
        at += 1
    return tables, rest


def _is_wording(row: Row) -> bool:
    """Whether a line could hold headings, and neither values nor labels that have theirs beside them."""
    for span in row:
        text = span.text
        if len(span.words) > _MOST_HEADING_WORDS or any(sign in text for sign in ":：=") or is_figure(text):
            return False
        if span.ems > PROSE and 2 * sum(word.text[0].islower() for word in span.words) > len(span.words):
            return False  # the next column of the page
        if text[0] in TICK_BOXES or has_bullet(span.words) or span.words[0].control is not None:
            return False
    return 2 * sum(bool(_HEADING.match(span.text)) for span in row) > len(row)


def _holders(row: Row, grid: Grid) -> set[int]:
    return {grid.holder_of(span.words[0].box) for span in row} - {-1}


def _is_in_one_box(row: Row, grids: Sequence[Grid]) -> bool:
    """Whether a line is just the text of a box, and no band of headings over the rows, which one tall box may hold."""
    for grid in grids:
        if 0 < len(holders := _holders(row, grid)) < len(row) / 2:
            _, top, _, bottom = grid.boxes[min(holders)]
            under = grid.find(row[0].right, bottom + 1)
            if len(grid.boxes) == 1:
                return bottom - top > _BAND * row[0].size
            return under < 0 or grid.boxes[under][3] - bottom < _TALL_BOX * (bottom - top)
    return False


def _is_boxed(row: Row, grids: Sequence[Grid]) -> bool:
    """Whether most of a line's parts have boxes of their own."""
    return any(len(_holders(row, grid)) > max(len(row) / 2, 1) for grid in grids)


def _walls(row: Row, grids: Sequence[Grid]) -> list[float]:
    """The sides of the boxes of a header, if each heading has one."""
    y = (row[0].top + row[0].bottom) / 2
    for grid in grids:
        if len(_holders(row, grid)) == len(row):
            walls = sorted({x for left, top, right, bottom in grid.boxes if top <= y < bottom for x in (left, right)})
            if walls and walls[0] < row[0].left + 1 and walls[-1] > row[-1].right - 1:
                return walls
    return []


class _Header:
    """The lines of a header, grown from the first that has several headings."""

    def __init__(self, row: Row, rules: Sequence[Rule], walls: list[float]) -> None:
        self.rows, self._seed, self.walls = [row], row, walls
        left, right = row[0].left, row[-1].right
        self._rules = [r.place for r in rules if min(r.end, right) - max(r.start, left) > _RULE_SHARE * (right - left)]

    def is_ruled(self, upper: Row, lower: Row) -> bool:
        low, high = upper[0].bottom - 0.3 * upper[0].size, lower[0].top + 0.3 * lower[0].size
        return any(low < place < high for place in self._rules)

    @property
    def is_overlined(self) -> bool:
        first = self.rows[0][0]
        return any(-0.3 < (first.top - place) / first.size < 2 * _HEADER_GAP for place in self._rules)

    def extend_down(self, below: list[Row]) -> int:
        """Take the lines that go on with the headings, and say how many."""
        lines: list[Row] = []
        for upper, row in islice(pairwise([self._seed, *below[:_MOST_HEADER_LINES]]), _MOST_HEADER_LINES):
            if self.is_ruled(upper, row):
                break
            if not self._goes_on(row, white_between(upper, row)):
                # Without a rule or bold type to say so, words under words may as well be a first row.
                if not is_bold(self._seed) and not any(is_figure(span.text) for span in row):
                    lines = []
                break
            lines.append(row)
        else:
            lines = []
        self.rows += lines
        return len(lines)

    def extend_up(self, above: list[Row]) -> int:
        """Take the lines in which some of the headings start, and say how many."""
        columns = columns_of(self.rows, [])
        count = 0
        for row in above[: -_MOST_HEADER_LINES - 1 : -1]:
            if not self._goes_on(row, white_between(row, self.rows[0])) or self.is_ruled(row, self.rows[0]):
                break
            is_caption = len(row) == 1 and (
                row[0].left < columns[0].right or abs(row[0].size - self._seed[0].size) > 0.2
            )
            if is_caption or any(crosses(span, columns) for span in row):
                break
            self.rows.insert(0, row)
            count += 1
        return count

    def _goes_on(self, row: Row, gap: float) -> bool:
        seed = self._seed
        is_alike = is_bold(row) == is_bold(seed) or row[0].size < 0.9 * seed[0].size or row[0].text[0] == "("
        is_bold_end = is_bold(row) and is_bold(seed) and row[0].left > seed[0].right
        is_bold_end = is_bold_end and (len(row) == 1 or not any(is_figure(span.text) for span in row))
        return gap < _HEADER_GAP and is_alike and (is_bold_end or _is_wording(row))


def _body(header: _Header, below: list[Row], grids: Sequence[Grid]) -> list[Entry]:
    """The lines of the table under a header; none if there is too little to show that it is one."""
    entries = _opening(header, below)
    if not entries:
        return []
    first = entries[-1]
    if _is_boxed(below[len(entries) - 1], grids) or any(piece.text[-1] in ":：" for piece in first.pieces):
        return []
    if first.ruled and is_bold(first.pieces) > is_bold(header.rows[0]) and _is_wording(first.pieces):
        return []  # that line is the header
    columns = columns_of(header.rows, [first.pieces], header.walls)
    pattern = Pattern(first.pieces, columns)
    crossing = sum(
        crosses(piece, columns) for entry in entries if entry.role is not Role.DETAIL for piece in entry.pieces
    )
    if crossing > len(pattern.filled) // _COLUMNS_TO_A_CROSSING:
        return []
    if len(pattern.filled) < min(len(columns) / 2, _FEWEST_COLUMNS):
        return []
    further = takewhile(lambda row: not _is_boxed(row, grids), below[len(entries) :])
    entries[-1:] = entries_from(first, further, pattern, columns, header.is_ruled)
    leads = [entry.pieces for entry in entries if entry.role is Role.LEAD]
    if sum(not column.heading for column in columns_of(header.rows, leads, header.walls)) > _MOST_UNNAMED:
        return []
    return entries if _is_table(header, entries, pattern) else []


def _opening(header: _Header, below: list[Row]) -> list[Entry]:
    """The lines up to and with the first row. Before it may come a heading, or the end of a row from the last page."""
    entries: list[Entry] = []
    left, right = header.rows[0][0].left, header.rows[0][-1].right
    for upper, row in pairwise([header.rows[-1], *below[: _MOST_OPENING_LINES + 1]]):
        entry = Entry(pieces_of(row), Role.FURTHER, white_between(upper, row), header.is_ruled(upper, row))
        has_details = bool(entries) and entries[-1].role is Role.DETAIL
        reaches = row[-1].right > left + _REACH * (right - left) or (
            not entries and len(row) >= len(header.rows[0]) - 1
        )
        if entry.gap > (2 if entry.ruled and not entries else 1) * FARTHEST:
            break
        if len(row) > 1 and reaches:
            return [*entries, replace(entry, role=Role.LEAD)]
        entries.append(
            replace(entry, role=Role.DETAIL) if has_details or (len(row) > 2 and _is_wording(row)) else entry
        )
        if not entries[0].ruled and (len(row) > 1 or len(entries) > _MOST_OPENING_LINES // 2):
            break
    return []


def _is_underlined(row: Row) -> bool:
    return all(span.words[0].style.underline for span in row)


def _is_table(header: _Header, entries: list[Entry], pattern: Pattern) -> bool:
    """The less a header is set off, and the fewer the rows, the more figures it takes."""
    leads = [entry.pieces for entry in entries if entry.role is Role.LEAD]
    is_underlined = entries[0].ruled
    is_set_off = is_bold(header.rows[0]) > is_bold(leads[0]) or _is_underlined(header.rows[-1]) > _is_underlined(
        leads[0]
    )
    if len(leads) == 1:
        has_amounts = len(pattern.figures) > 1 and any(AMOUNT.search(piece.text) for piece in leads[0][-2:])
        is_listed = is_set_off and leads[0][0].words[0].text in (*CHECK_MARKS, *BULLETS)
        is_framed = is_underlined and header.is_overlined
        return len(pattern.filled) >= _FEWEST_COLUMNS and (has_amounts or is_framed or is_listed)
    if is_underlined:
        return bool(pattern.figures) or len(pattern.filled) >= _FEWEST_COLUMNS
    if is_set_off and all(entry.gap > _ROW_WHITE for entry in entries if entry.role is Role.LEAD):
        return bool(pattern.figures) or len(pattern.filled) >= _FEWEST_COLUMNS
    return len(pattern.figures) >= (1 if is_set_off else 2)


def _table(header: list[Row], entries: list[Entry], fill: Fill, walls: Sequence[float] = ()) -> Table:
    """The details of rows go into a last column, which has no heading."""
    columns = columns_of(header, [entry.pieces for entry in entries if entry.role is Role.LEAD], walls)
    xs = [columns[0].left, *((one.right + other.left) / 2 for one, other in pairwise(columns)), columns[-1].right]
    groups = rows_of_entries(entries)
    tops = [header[0][0].top, *(min(piece.top for piece in group[0].pieces) for group in groups)]
    ys = [*tops, max(piece.bottom for piece in entries[-1].pieces)]
    texts = [[column.heading for column in columns], *(_cell_words(group, columns) for group in groups)]
    details = [[], *(_details(group, fill) for group in groups)]
    rows = []
    for words, inner, (top, bottom) in zip(texts, details, pairwise(ys), strict=True):
        row: list[Cell] = []
        for own, (left, right) in zip(words, pairwise(xs), strict=True):
            box = left, top, right, max(top, bottom)
            row.append(Cell(fill(own, [], enclose([box, *(w.box for w in own)])) if own else [], len(row), box=box))
        rows.append([*row, Cell(inner, len(row), box=(xs[-1], top, xs[-1], max(top, bottom)))] if any(details) else row)
    return Table(rows, ruled=False, box=(xs[0], ys[0], xs[-1], ys[-1]))


def _details(lines: list[Entry], fill: Fill) -> list[Block]:
    """The smaller table within a row, if it has one."""
    own = [replace(line, role=Role.LEAD) for line in lines if line.role is Role.DETAIL]
    if len(own) > 1:
        return [_table([own[0].pieces], own[1:], fill)]
    words = [word for line in own for piece in line.pieces for word in piece.words]
    return fill(words, [], enclose(word.box for word in words)) if words else []


def _cell_words(lines: list[Entry], columns: list[Column]) -> list[list[PlacedWord]]:
    """The words of a row in each column. A note that runs across stays where it starts."""
    words: list[list[PlacedWord]] = [[] for _ in columns]
    for line in lines:
        places = places_of(line.pieces, columns)
        if line.role is Role.DETAIL:
            continue
        if line.role is Role.FURTHER:
            is_note = False
            for index, piece in enumerate(line.pieces):
                if is_note and piece.left - line.pieces[index - 1].right < _NOTE_GAP * piece.size:
                    places[index] = places[index - 1]
                elif is_note := crosses(piece, columns) or ":" in piece.text:
                    reached = (at for at, column in enumerate(columns) if column.right > piece.left + piece.size)
                    places[index] = min(places[index], next(reached, places[index]))
        for at, piece in zip(places, line.pieces, strict=True):
            words[at] += piece.words
    return words
