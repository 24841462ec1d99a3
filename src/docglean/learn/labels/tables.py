"""Telling tables, with a header over any number of rows, from grids of labels and values."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise, takewhile

from msgspec import Struct
from rapidfuzz import fuzz

from docglean.document.outline import Grid, Outline, Slot
from docglean.document.phrases import LONGEST_LABEL
from docglean.extract.labels.content import cell_text
from docglean.learn.labels.sample import Sample, look
from docglean.templates.model import Column
from docglean.text import label_key, squeeze

STATIC_HEADERS = 0.6
"""At least this share of a header's cells recur; authors add columns of their own."""
AS_STATIC = 0.75
"""A cell under a header is a label if it recurs this often, compared with the header."""
RENAMED_LIKENESS = 60


class Sighting(Struct):
    """A header row in one document, with the rows of data under it."""

    document: int
    header: list[Slot]
    names: list[str]
    rows: list[list[Slot]]
    asks: bool = False
    """The rows are fixed questions with one answer each, and so labels with their values."""

    @property
    def keys(self) -> set[str]:
        return {label_key(name) for name in self.names} - {""}

    @property
    def span(self) -> range:
        return range(min(slot.first for slot in self.header), self.rows[-1][-1].end)


def find_tables(sample: Sample) -> list[list[Sighting]]:
    """Each table of the template, as its sightings."""
    kinds: list[list[Sighting]] = []
    for document, outline in enumerate(sample.outlines):
        for grid in outline.grids:
            for sighting in _sightings(sample, document, grid):
                # Two headers that differ and stand in one document are two tables.
                free = [k for k in kinds if k[-1].document != document or k[-1].keys == sighting.keys]
                kind = max(free, key=lambda kind: _overlap(kind[0].keys, sighting.keys), default=None)
                if kind and _overlap(kind[0].keys, sighting.keys) > 0.5:
                    kind.append(sighting)
                else:
                    kinds.append([sighting])
    tables = [kind for kind in kinds if _is_table(sample, kind)]
    for table in tables:
        if sum(_asks(sample, sighting) for sighting in table) > len(table) / 2:
            for sighting in table:
                sighting.asks = True
    return tables


def _asks(sample: Sample, sighting: Sighting) -> bool:
    """Whether one column is the template's wording throughout, and just the next one is the document's own."""
    outline = sample.outlines[sighting.document]
    rows = [row for row in sighting.rows if len(row) == len(sighting.header)]
    kinds = ""
    for cells in zip(*rows, strict=True):
        worded = [slot for slot in cells if sum(map(str.isalpha, cell_text(outline, slot))) > 2]
        static = {
            label_key(cell_text(outline, slot)) for slot in worded if sample.cell_count(outline, slot) >= sample.least
        }
        if kinds and any(not sample.static_at(sighting.document, slot.end - 1) for slot in worded):
            static = set()  # the answers may each open with an instruction
        numbers = all(len(cell_text(outline, slot)) < 5 for slot in cells) and not kinds
        kinds += "Q" if len(static) >= 0.8 * len(rows) else "" if numbers else "A"
    return len(rows) > 1 and kinds == "QA"


def _overlap(a: set[str], b: set[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b))


def _filled(row: list[Slot]) -> list[Slot]:
    return [slot for slot in row if not slot.empty]


def _sightings(sample: Sample, document: int, grid: Grid) -> list[Sighting]:
    outline, found, number = sample.outlines[document], [], 0
    while number < len(grid.rows) - 1:
        header = grid.header(number)
        number += 1
        if not (count := _header_count(sample, outline, header)):
            continue
        start = max(slot.row for slot in header) + 1
        rows = [row for row in grid.rows[start:] if row]
        labelled = [_is_labelled(sample, outline, row, header, count) for row in rows]
        for place, (row, after) in enumerate(pairwise(rows)):
            # A heading across the table, with more of the same rows under it, is part of the table.
            labelled[place] &= not (len(row) == 1 and len(after) == len(header) > 2 and not labelled[place + 1])
        pairs = Sighting(document, header, [], list(takewhile(lambda row: len(row) == 2, rows)))
        # "Topic | Your answer" over labels with their values; a first pair has no such heads, set off alike.
        heads = len({look(outline, slot.first) for slot in _filled(header)}) == 1 and not header[0].row
        differs = (
            bool(pairs.rows)
            and not pairs.rows[0][-1].empty
            and look(outline, pairs.rows[0][-1].first) != look(outline, header[-1].first)
        )
        if heads and differs and len(header) == 2 and _asks(sample, pairs):
            rows = pairs.rows
        elif True in labelled:
            rows = rows[: labelled.index(True)]
        if rows:
            found.append(Sighting(document, header, [squeeze(cell_text(outline, slot)) for slot in header], rows))
            number = rows[-1][0].row + 1
    return found


def _header_count(sample: Sample, outline: Outline, row: list[Slot]) -> int:
    """In how many documents a row that could be a header stands; 0 for any other row."""
    filled = _filled(row)
    if len(filled) < 2 or len(filled) < len(row) * 0.6:
        return 0
    worded = [slot for slot in filled if any(map(str.isalpha, cell_text(outline, slot)))]
    counts = [sample.cell_count(outline, slot) for slot in worded]
    if any(re.search(r"\d[.,]\d", cell_text(outline, slot)) for slot in filled if slot not in worded):
        return 0  # an amount heads no column
    if sum(sample.holds_value(outline, slot) for slot in worded) > len(worded) / 3:
        return 0
    least = max(2, sample.least * 2 // 3)
    static = [count for count in counts if count >= least]
    if len(static) < max(2, STATIC_HEADERS * len(filled)):
        return 0
    first, second = (outline.paragraphs[slot.first].style.bold for slot in filled[:2])
    texts = [cell_text(outline, slot).rstrip() for slot in filled]
    pair = (texts[0].endswith((":", "：")) and not texts[1].endswith((":", "："))) or first > second
    return 0 if pair or any(outline.paragraphs[slot.first].controls for slot in filled) else min(static)


def _is_labelled(sample: Sample, outline: Outline, row: list[Slot], header: list[Slot], count: int) -> bool:
    """Whether a row under a header opens with a label, rather than with data or the name of a row of a matrix."""
    filled = _filled(row)
    if not filled or not any(map(str.isalpha, text := cell_text(outline, filled[0]))):
        return False
    opener = filled[0]
    before_colon = label_key(re.split("[:：]", text[:LONGEST_LABEL])[0])
    recurs = max(sample.cell_count(outline, opener), sample.key_counts[before_colon])
    if recurs < AS_STATIC * count:
        return False
    if len(row) >= len(header) > 2 and opener.place == 0 and not text.rstrip().endswith((":", "：")):
        inner = [
            sample.cell_count(outline, slot) for slot in filled[1:] if any(map(str.isalpha, cell_text(outline, slot)))
        ]
        same = look(outline, opener.first) == look(outline, _filled(header)[-1].first)
        static = sum(other >= AS_STATIC * count for other in inner) >= max(1, (len(row) - 1) // 2)
        # Labels come in pairs with their values: side by side, or row over row.
        return same and static and (len(row) % 2 == 0 or _varies_under(sample, outline, opener, count))
    return opener.place == 0 and (
        len(row) < len(header) or sample.template_look(outline, opener.first) or recurs >= sample.size
    )


def _varies_under(sample: Sample, outline: Outline, slot: Slot, count: int) -> bool:
    rows = slot.grid.rows[slot.row + 1 : slot.row + 2]
    return (
        any(all(sample.cell_count(outline, other) < AS_STATIC * count for other in row[:1]) for row in rows)
        and slot.row % 2 == 0
    )


def _is_table(sample: Sample, sightings: list[Sighting]) -> bool:
    documents = {sighting.document for sighting in sightings}
    if len(documents) < max(2, sample.least // 2):
        return False
    filled = [sum(len(_filled(row)) > 1 for row in sighting.rows) for sighting in sightings]
    if sum(count > 1 for count in filled) > len(sightings) // 10:
        return True
    # One row under its header is a row of pairs, unless the table holds nothing else and has room for more.
    alone = all(
        s.header[0].row <= 1 and s.header[0].row + len(s.rows) == len(s.header[0].grid.rows) - 1 for s in sightings
    )
    return alone and (len(sightings[0].header) > 3 or any(len(s.rows) > 1 for s in sightings))


def columns_of(sightings: list[Sighting]) -> list[Column]:
    """The commonest header's columns, with their other names, then the columns that several documents add."""
    usual = list(Counter(tuple(s.names) for s in sightings).most_common(1)[0][0])
    columns = [Column(label=[name]) for name in usual]
    counts = Counter(label_key(name) for s in sightings for name in set(s.names))
    for sighting in sightings:
        for place, name in enumerate(sighting.names):
            key = label_key(name)
            if not key or any(key == label_key(label) for column in columns for label in column.label):
                continue
            absent = [c for c in columns if c.label[0] and sighting.keys.isdisjoint(map(label_key, c.label))]
            renamed = [
                column
                for column in absent
                if fuzz.partial_ratio(key, label_key(column.label[0])) >= RENAMED_LIKENESS + 20
                or (len(absent) == 1 and len(sighting.names) == len(usual) and columns.index(column) == place)
            ]
            if renamed:
                renamed[0].label = [*renamed[0].label, name]
            elif counts[key] > 1:
                columns.append(Column(label=[name]))
    return columns
