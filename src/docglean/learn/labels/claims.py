"""The places that the labels found so far claim for their values. Text there is a value, however often it recurs."""

from __future__ import annotations

from docglean.document.outline import Slot, on_one_line
from docglean.document.phrases import Phrase
from docglean.learn.labels.cues import COLONS, Cues
from docglean.learn.labels.tables import AS_STATIC

ROW_LABELS = 8
"""At most so many labels stand in a row over their values."""


class Claims:
    """Follows a document's labels in reading order."""

    def __init__(self, cues: Cues) -> None:
        self.cues = cues
        self.labels: list[Phrase] = []
        self.waiting: dict[int, Phrase] = {}
        """The labels that have no value in their own paragraph, by position."""

    def add(self, label: Phrase) -> None:
        self.labels.append(label)
        if not self.cues.rest(label):
            self.waiting[label.at] = self.waiting[label.last] = label

    def overlaps(self, phrase: Phrase) -> bool:
        """Whether a phrase is part of the last label, or the next thing on its line with no colon of its own."""
        if not self.labels:
            return False
        label = self.labels[-1]
        between = self.cues.paragraphs[phrase.at].text[label.end : phrase.start]
        follows = label.last == phrase.at and not between.strip(" \t\xa0\u3000")
        return (phrase.at, phrase.start) < (label.last, label.end) or (
            follows and phrase.form not in ("colon", "midline")
        )

    def hold(self, phrase: Phrase) -> bool:
        """Whether text stands next to a label that still lacks its value, and is not styled as that label is."""
        cues, at = self.cues, phrase.at
        if phrase.form in ("colon", "midline") or (cues.paragraphs[at].is_heading and cues.slots[at] is None):
            return False
        if phrase.start and phrase.form != "open":
            return self._within_paragraph(phrase)
        if slot := cues.opened(at):
            return self._in_cell(phrase, slot)
        return bool(cues.paragraphs[at].lines) and self._on_page(phrase)

    def beside_stronger(self, at: int) -> bool:
        """Whether plain text on a page stands on the line of a bold label that has no value yet."""
        label = self.waiting.get(at - 1)
        mine, theirs = self.cues.paragraphs[at], self.cues.paragraphs[at - 1]
        stronger = label is not None and label.form == "colon" and theirs.style.bold > mine.style.bold
        return bool(stronger and mine.box and theirs.box and on_one_line(mine.box, theirs.box))

    def _within_paragraph(self, phrase: Phrase) -> bool:
        paragraph = self.cues.paragraphs[phrase.at]
        before, after = paragraph.text[: phrase.start], paragraph.text[phrase.end :]
        if before.rstrip().endswith(COLONS):
            return True
        if not before.rstrip(" \t").endswith("\n") or after.split("\n")[0].strip():
            return False
        # A line to itself is a label only where its style says so, and the document's own text follows.
        styled = paragraph.changes and self.cues.template_look(phrase.at)
        return not (styled and after.strip() and not self.cues.static(phrase.at))

    def _in_cell(self, phrase: Phrase, slot: Slot) -> bool:
        cues, mine = self.cues, self.cues.look(phrase.at)
        boxed = cues.sample.is_box(slot)
        if slot.place and self._waits(left := slot.grid.rows[slot.row][slot.place - 1]):
            announced = self.waiting[left.first].form == "colon" and not cues.rest(phrase)
            return announced or cues.look(left.first) != mine or not (boxed or self._heads_row(slot))
        above = [other for other in slot.under(slot.row - 1) if self._waits(other)] if slot.row else []
        return any(self._waits_below(other, slot) and cues.look(other.first) != mine for other in above)

    def _waits(self, slot: Slot) -> bool:
        label = None if slot.empty else self.waiting.get(slot.first)
        return label is not None and all(map(self.cues.static, range(label.last + 1, slot.end)))

    def _waits_below(self, label: Slot, slot: Slot) -> bool:
        beside = label.rightwards()[:1]
        no_room = all(self._waits(other) or (other.empty and not slot.rightwards()) for other in beside)
        return no_room and label.cell.column_span == slot.cell.column_span

    def _heads_row(self, slot: Slot) -> bool:
        """Whether a row is all labels: by their look, or because what stands under them varies."""
        cues, rows, at = self.cues, slot.grid.rows, slot.first
        column = [row[slot.place] for row in rows if len(row) == len(rows[slot.row]) and not row[slot.place].empty]
        marked = cues.template_look(at) and (cues.stands_out(at) or cues.tinted(at))
        if marked and all(cues.static(other.first) for other in column if cues.look(other.first) == cues.look(at)):
            return True
        if slot.row + 1 == len(rows):
            return False
        least = min(cues.sample.cell_count(cues.outline, other) for other in rows[slot.row] if not other.empty)
        return all(cues.sample.cell_count(cues.outline, other) < AS_STATIC * least for other in rows[slot.row + 1][:1])

    def _on_page(self, phrase: Phrase) -> bool:
        cues, at = self.cues, phrase.at
        label = self.waiting.get(at - 1)
        if not cues.stands_out(at) and (
            self._under_row(at) or self._hangs(at) or (label is None and self._continues(at))
        ):
            return True
        if phrase.form == "styled" or label is None or cues.slots[label.at] is not cues.slots[at]:
            return False
        differs = cues.look(label.at) != cues.look(at)
        if cues.beside(label.at) == at:
            in_row = label.form != "colon" and cues.heads(label.at) and cues.heads(at)
            return differs or not (cues.template_look(at) or in_row)
        subheading = cues.paragraphs[label.at].is_heading and cues.stands_out(at)
        return differs and not subheading and cues.beside(at) is None

    def _hangs(self, at: int) -> bool:
        """Whether a line is indented close under a label that has its value's start beside it."""
        line = self.cues.paragraphs[at]
        above = (
            self.cues.paragraphs[p.at]
            for p in self.labels
            if 0 < at - p.at < 3 and p.at not in self.waiting and self.cues.under(p.at) == at
        )
        size = line.style.size
        return any(
            p.box and line.box and p.box[0] + size < line.box[0] and line.box[1] - p.box[3] < size for p in above
        )

    def _over(self, at: int) -> list[int]:
        return [p for p in range(at - ROW_LABELS, at) if p in self.waiting and self.cues.under(p) == at]

    def _under_row(self, at: int) -> bool:
        """Whether a paragraph stands under one of a row of labels."""
        return any(
            {p, p + 1} <= self.waiting.keys() and self.cues.beside(p) == p + 1
            for label in self._over(at)
            if self.waiting[label].form != "colon"
            for p in (label - 1, label)
        )

    def _continues(self, at: int) -> bool:
        """Whether a line stands close under a value, in its style, as an address's next line does."""
        before, line = self.cues.paragraphs[at - 1], self.cues.paragraphs[at]
        if not (at and before.box and line.box) or before.style != line.style or self.cues.under(at - 1) != at:
            return False
        close = abs(before.box[0] - line.box[0]) < 2 and line.box[1] - before.box[3] < line.style.size
        return close and any(map(self.cues.stands_out, self._over(at - 1)))
