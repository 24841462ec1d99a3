"""The text that belongs to a label: after it, to its right or below it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile

from docglean.document import Box, enclose
from docglean.document.outline import Outline, Slot, on_one_line
from docglean.document.phrases import SHORT_LINE
from docglean.extract.labels.anchors import Anchor

Part = tuple[int, int, int]
"""A paragraph's position in the outline, and a range of its text."""
Ends = Callable[[Anchor], bool]
"""Whether another label ends the value."""

WORD_GAP = 2.5
"""In line heights: text further to the right than this is no longer the same value."""
STACKED = 6
"""The labels beside one paragraph come within so many places of it in reading order."""
FARTHEST = 280
"""Points. Text across the page from a label is not its value."""
LINE_GAP = 0.8
"""In line heights: text further down than this is no longer the same value."""
LABEL_GAP = 2.0
"""In line heights: a value stands no further below its label."""


class Regions:
    """A document cut up by the labels found in it."""

    def __init__(self, outline: Outline, anchors: list[Anchor], tables: Sequence[int] = ()) -> None:
        """`tables` are the positions at which tables that are fields of their own begin."""
        self.outline, self.anchors, self._tables = outline, anchors, tables
        self._places = {id(anchor): place for place, anchor in enumerate(anchors)}
        self.opening: dict[int, Anchor] = {}
        """The label with which a paragraph opens, by position."""
        for anchor in anchors:
            phrase = anchor.phrase
            if not phrase.start or outline.paragraphs[phrase.at].text[: phrase.start].isspace():
                self.opening[phrase.at] = anchor

    def whole(self, first: int, end: int) -> list[Part]:
        paragraphs = self.outline.paragraphs
        return [(at, 0, len(paragraphs[at].text)) for at in range(first, end)]

    def next_end(self, anchor: Anchor, ends: Ends) -> Anchor | None:
        anchors = self.anchors
        for place in range(self._places[id(anchor)] + 1, len(anchors)):
            if ends(anchors[place]):
                return anchors[place]
        return None

    def inline(self, anchor: Anchor, ends: Ends) -> list[Part]:
        """The rest of the label's own paragraph, if it holds anything."""
        at, start = anchor.phrase.last, anchor.phrase.end
        text = self.outline.paragraphs[at].text
        if start >= len(text):
            return []
        following = self.next_end(anchor, ends)
        end = following.phrase.start if following and following.phrase.at == at else len(text)
        return [(at, start, end)] if text[start:end].strip(" \t\n:：\xa0") else []

    def after(self, anchor: Anchor, ends: Ends, *, unbounded: bool = False) -> list[Part]:
        """The text that follows, up to the next label and, unless `unbounded`, the end of the cell or section."""
        outline, at = self.outline, anchor.phrase.last
        slot = outline.slots[at]
        parts = self.inline(anchor, ends)
        if unbounded:
            end = len(outline.paragraphs)
        elif slot:
            end = slot.end
            if len(slot.grid.rows[slot.row]) == 1:  # in a table of one column, a value may run on into the next row
                rows = takewhile(lambda row: len(row) == 1, slot.grid.rows[slot.row :])
                end = max(row[0].end for row in rows) if parts else end
        else:
            end = outline.section_end(at)
        if not unbounded:
            end = next((start for start in self._tables if at < start < end), end)
        following = self.next_end(anchor, ends)
        tail: list[Part] = []
        if following and following.phrase.at < end:
            end = following.phrase.at
            # A table that holds labels is a form of its own, and none of it is this value.
            inner = outline.slots[end]
            while inner and inner.grid.first > at and not unbounded:
                end, inner = inner.grid.first, inner.grid.parent
            if end > at and end == following.phrase.at and end not in self.opening:
                tail = [(end, 0, following.phrase.start)]
        if parts and not unbounded and not outline.paragraphs[at].is_heading:
            grid = slot and slot.grid
            end = next((p for p in range(at + 1, end) if ((s := outline.slots[p]) and s.grid) is not grid), end)
        paragraph = outline.paragraphs[at]
        if not unbounded and not paragraph.is_heading:
            if parts and not paragraph.text[parts[0][1] : parts[0][2]].strip(" _.…\t"):
                end, tail = at + 1, []  # the line to write on was left blank
            elif parts and end > at + 1 and self._has_unknown_peer(anchor, parts[0]):
                end, tail = at + 1, []
            elif paragraph.lines and (parts or not paragraph.style.bold) and slot is None:
                end = next((p for p in range(at + 1, end) if self._apart(p)), end)
        return parts + self.whole(at + 1, end) + tail

    def _has_unknown_peer(self, anchor: Anchor, value: Part) -> bool:
        """Whether a short value is followed by a line that opens as its own does, with a label that is not known."""
        mine, following = self.outline.paragraphs[value[0] : value[0] + 2]
        if anchor.phrase.form == "whole" or value[2] - value[1] > SHORT_LINE or value[0] + 1 in self.opening:
            return False
        label, colon, _ = following.text[:SHORT_LINE].partition(":")
        return bool(colon) and following.style.bold and following.kind == mine.kind and len(label.split()) < 5

    def _apart(self, at: int) -> bool:
        """Whether a paragraph stands well away from the one before it on their page."""
        before, paragraph = self.outline.paragraphs[at - 1 : at + 1]
        if before.page != paragraph.page or not (before.box and paragraph.box):
            return False
        return abs(paragraph.box[1] - before.box[3]) > (LABEL_GAP + 1) * self._line_height(at - 1)

    def right(self, anchor: Anchor, ends: Ends) -> list[Part] | None:
        """The cell or the text to the right; None where a label or nothing is there."""
        slot = self.outline.slots[anchor.phrase.at]
        if box := self._box(anchor):
            inside = self._beside(anchor, box, slot, ends)
            if inside is not None or slot is None or self.shares_cell(anchor, slot):
                return inside
        if slot is None:
            return None
        found = None
        for other in slot.rightwards():
            # An answer may open by repeating its label.
            labelled = self._labelled(other, ends) and self.opening[other.first].name != anchor.name
            if labelled or (found is not None and self._closed(other)):
                break
            found = self.whole(other.first, other.end)
            if found:
                return found + self._continued(slot, other, ends)
        return found

    def below(self, anchor: Anchor, ends: Ends) -> list[Part] | None:
        """The cells or the text below, down to the next label; None where a label or nothing is there."""
        slot = self.outline.slots[anchor.phrase.at]
        if box := self._box(anchor):
            inside = self._beneath(anchor, box, slot, ends)
            if inside is not None or slot is None or self.shares_cell(anchor, slot):
                return inside
        if slot is None:
            return None
        found: list[Part] | None = None
        rows = slot.grid.rows
        for row in range(slot.row + slot.cell.row_span, len(rows)):
            cells = slot.under(row)
            owned = cells and any(self._labelled(other, ends) for other in rows[row][: cells[0].place][-1:])
            if any(self._labelled(other, ends) for other in cells) or owned or self._is_header(rows[row]):
                break
            found = (found or []) + [part for other in cells for part in self.whole(other.first, other.end)]
        return found

    def _is_header(self, row: list[Slot]) -> bool:
        return bool(row) and not row[0].empty and row[0].first in self._tables

    def _labelled(self, slot: Slot, ends: Ends) -> bool:
        return not slot.empty and slot.first in self.opening and ends(self.opening[slot.first])

    def _closed(self, slot: Slot) -> bool:
        """Beyond an empty cell, text that ends in a colon is an unknown label."""
        return not slot.empty and self.outline.paragraphs[slot.end - 1].text.rstrip().endswith((":", "："))

    def _continued(self, label: Slot, value: Slot, ends: Ends) -> list[Part]:
        """The value's further rows, beside a label cell that is merged over them."""
        parts = []
        for row in range(value.row + value.cell.row_span, min(label.row + label.cell.row_span, len(label.grid.rows))):
            for other in value.under(row):
                if not self._labelled(other, ends):
                    parts += self.whole(other.first, other.end)
        return parts

    def shares_cell(self, anchor: Anchor, slot: Slot) -> bool:
        return any(self.opening.get(at, anchor) is not anchor for at in range(slot.first, slot.end))

    def label_beside(self, anchor: Anchor) -> bool:
        """Whether a label on a page is one of a row or column of labels, so that what follows it is not its value."""
        box = self._box(anchor)
        return box is not None and any(at in self.opening for at in self.outline.beside(anchor.phrase.at, box))

    def under(self, anchor: Anchor) -> list[int]:
        """The paragraphs under a label on a page, nearest first."""
        box = self._box(anchor)
        return self.outline.beneath(anchor.phrase.at, box) if box else []

    def wrapped(self, anchor: Anchor, ends: Ends) -> list[Part]:
        """What follows a value that began on its label's line, in the same cell."""
        at = anchor.phrase.last
        if self.outline.slots[at] is None:
            return []
        return [part for part in self.after(anchor, ends) if part[0] != at]

    def _box(self, anchor: Anchor) -> Box | None:
        phrase = anchor.phrase
        paragraph = self.outline.paragraphs[phrase.at]
        boxes = paragraph.lines and paragraph.boxes(phrase.start, phrase.end if phrase.last == phrase.at else 10**6)
        return enclose(boxes) if boxes else None

    def _near(self, positions: list[int], slot: Slot | None) -> list[tuple[int, Box]]:
        outline = self.outline
        placed = [(at, outline.paragraphs[at].box) for at in positions if slot is None or outline.slots[at] is slot]
        return [(at, box) for at, box in placed if box]

    def _stops(self, at: int, ends: Ends) -> bool:
        return at in self.opening and ends(self.opening[at])

    def _line_height(self, at: int) -> float:
        box = self.outline.paragraphs[at].lines[0].box
        return box[3] - box[1]

    def _beside(self, anchor: Anchor, box: Box, slot: Slot | None, ends: Ends) -> list[Part] | None:
        taken: list[tuple[int, Box]] = []
        height = self._line_height(anchor.phrase.at)
        for at, other in self._near(self.outline.beside(anchor.phrase.at, box), slot):
            if self._stops(at, ends) or (taken and other[0] - taken[-1][1][2] > WORD_GAP * height):
                break
            if slot is None and not taken and other[0] - box[2] > FARTHEST and other[0] - box[0] > 1.4 * FARTHEST:
                break
            taken.append((at, other))
        if not taken:
            return None
        first, reached = taken[0]
        labels = self._near(self.outline.beneath(anchor.phrase.at, (box[0], box[1], reached[0] - 1, box[3])), slot)
        floor = next((other[1] for at, other in labels if at > anchor.phrase.last), float("inf"))
        for at, other in self._near(self.outline.beneath(first, reached), slot):
            # Down to the next label in the same column, the value may have several paragraphs.
            gap = LINE_GAP if floor == float("inf") else LABEL_GAP
            if self._stops(at, ends) or other[1] - reached[3] > gap * height or other[1] + height / 2 > floor:
                break
            reached = other
            if (at, other) not in taken:
                taken.append((at, other))
        return [self._level_with(at, box[1], floor) for at, _ in taken]

    def _level_with(self, at: int, top: float, floor: float) -> Part:
        """A paragraph's lines between two labels: the values of both may have been set as one paragraph."""
        paragraph = self.outline.paragraphs[at]
        if len(paragraph.lines) == 1:
            return at, 0, len(paragraph.text)
        lines = [line for line in paragraph.lines if (line.box[1] + line.box[3]) / 2 < floor]
        near = [other for other in range(max(0, at - STACKED), at + STACKED) if other in self.opening and other != at]
        begun = any(self._is_level(other, at) and self._top(other) < top - 1 for other in near)
        lines = [line for line in lines if not begun or line.box[3] > top + (line.box[3] - line.box[1]) / 2]
        beside_label = any(abs(self._top(other) - floor) < 1 for other in near)
        if not lines or not (begun or beside_label):
            return at, 0, len(paragraph.text)
        return at, lines[0].start, lines[-1].end

    def _top(self, at: int) -> float:
        box = self.outline.paragraphs[at].box
        return box[1] if box else 0

    def _is_level(self, label: int, at: int) -> bool:
        """Whether a label stands to the left of a paragraph's first line."""
        one, other = self.outline.paragraphs[label], self.outline.paragraphs[at]
        box, line = one.box, other.lines[0].box
        return one.page == other.page and box is not None and box[2] <= line[0] and on_one_line(box, line)

    def _beneath(self, anchor: Anchor, box: Box, slot: Slot | None, ends: Ends) -> list[Part] | None:
        parts: list[Part] = []
        height, reached = self._line_height(anchor.phrase.at), box[3]
        for at, other in self._near(self.outline.beneath(anchor.phrase.at, box), slot):
            if anchor.phrase.at < at <= anchor.phrase.last:
                reached = other[3]
            elif self._stops(at, ends) or other[1] - reached > (LINE_GAP if parts else LABEL_GAP) * height:
                break
            else:
                parts += self.whole(at, at + 1)
                reached = other[3]
        return parts or None
