"""Deciding which of the text that recurs in a group is its labels."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from docglean.document import Box
from docglean.document.outline import Outline, Slot, on_one_line
from docglean.document.phrases import Phrase
from docglean.extract.types import name_likeness
from docglean.learn.labels.sample import NEARLY_ALL, Look, Sample, in_control, look
from docglean.learn.labels.tables import AS_STATIC, Sighting
from docglean.text import bare_label

MOST_PLAIN_WORDS = 14
"""Text that nothing sets off is a sentence, not a label, beyond this many words."""
MOST_COLON_WORDS = 24
ROW_LABELS = 8
"""At most so many labels stand in a row over their values."""
SURE_NAME = 0.9
VERSION = 0.2
"""The least share of a group that counts as a version of its template."""
REFERENCE_LETTERS = 400
LONG_PARAGRAPH = 100
"""Letters. A longer paragraph that never changes is boilerplate, whatever colons it holds."""

_SENTENCE_END = re.compile(r"(?:(?:\w{4}|\W\d+|[”\")])[.。!]|[,;，；])\s*$")
_COUNTED = re.compile(r"\s(?:\d+[a-z]?|[A-Z]|[IVX]+)\s*$")
_NO_LABEL = re.compile(r"\d+\s+\w{1,3}$|\w{1,2} $|[a-z]+:$")
"""A quantity with its unit, the letters before a postcode, or the scheme of an address."""
_ADDRESS = re.compile(r"://|@\w|www\.")


def find_labels(sample: Sample, tables: list[list[Sighting]]) -> tuple[list[list[Phrase]], list[list[Phrase]]]:
    """For each document, its sure labels, and the rarer text that looks and stands as they do."""
    data: list[set[int]] = [set() for _ in sample.outlines]
    headers: list[set[int]] = [set() for _ in sample.outlines]
    for sighting in (sighting for table in tables for sighting in table):
        data[sighting.document].update(() if sighting.asks else sighting.span)
        headers[sighting.document].update(range(sighting.span.start, sighting.rows[0][0].first))
    judges = [Judge(sample, number, data[number], headers[number]) for number in range(sample.size)]
    votes = Counter(key for judge in judges for key in judge.vote())
    sure = {key for key, count in votes.items() if count >= max(2, 0.6 * min(sample.key_counts[key], sample.size))}
    found = [judge.labels(sure) for judge in judges]
    manners = Counter(judge.manner(phrase) for judge, phrases in zip(judges, found, strict=True) for phrase in phrases)
    usual = {manner for manner, count in manners.items() if count >= 2 * sample.least}
    return found, [judge.lookalikes(phrases, usual) for judge, phrases in zip(judges, found, strict=True)]


class Judge:
    """Goes through one document in reading order, so that each label found rules out the text in its value's place."""

    def __init__(self, sample: Sample, number: int, data: set[int], headers: set[int]) -> None:
        self.sample, self.number, self.data = sample, number, data
        self.outline: Outline = sample.outlines[number]
        self._all_bold = all(paragraph.style.bold and not paragraph.changes for paragraph in self.outline.paragraphs)
        self.phrases: dict[int, list[Phrase]] = defaultdict(list)
        skipped = headers | self._reference_tables()
        for phrase in self.outline.phrases:
            if phrase.at not in skipped and self._shaped(phrase):
                self.phrases[phrase.at].append(phrase)
        self._times = Counter(phrase.key for phrases in self.phrases.values() for phrase in phrases)
        static = {at for at, phrases in self.phrases.items() if any(map(sample.static, phrases))}
        self._static_cells = Counter(id(slot.grid) for at in static if (slot := self.outline.slots[at]))
        self._unstyled = not any(map(self._stands_out, static - {0}))
        self._bare: dict[int, Phrase] = {}
        """The labels so far that have no value in their own paragraph, by position."""

    def vote(self) -> set[str]:
        """The keys of the labels, but for plain text that stands as a value more often."""
        found = self.labels()
        times = Counter(phrase.key for phrase in found)
        marked = {phrase.key for phrase in found if phrase.form != "whole" or self._stands_out(phrase.at)}
        as_text = Counter(p.key for at, phrases in self.phrases.items() for p in phrases if p.form == "whole")
        return {key for key, count in times.items() if key in marked or 2 * count >= as_text[key]}

    def labels(self, sure: set[str] | None = None) -> list[Phrase]:
        """The document's labels by its own evidence, or those of them that the group agrees on."""
        found: list[Phrase] = []
        self._bare = {}
        for at, phrases in self.phrases.items():
            static = [p for p in phrases if (self._recurs(p) if sure is None else p.key in sure)]
            for phrase in sorted(static, key=self._preference):
                if found and (phrase.at, phrase.start) < (found[-1].last, found[-1].end):
                    continue
                if found and self._answers(found[-1], phrase):
                    continue
                if self._is_label(phrase, agreed=sure is not None):
                    found.append(phrase)
                    if not self._rest(phrase):
                        self._bare[at] = self._bare[phrase.last] = phrase
        return found

    def _answers(self, label: Phrase, phrase: Phrase) -> bool:
        """Whether a phrase is the next thing on a label's line, with no colon to make it a label itself."""
        between = self.outline.paragraphs[phrase.at].text[label.end : phrase.start]
        return (
            label.last == phrase.at and not between.strip(" \t\xa0\u3000") and phrase.form not in ("colon", "midline")
        )

    def lookalikes(self, labels: list[Phrase], usual: set[tuple[Look, str]]) -> list[Phrase]:
        """Rarer text with the manner of the sure labels: in a column of theirs, or outside any table."""
        slots = self.outline.slots
        taken = {at for phrase in labels for at in range(phrase.at, phrase.last + 1)}
        columns = Counter((id(s.grid), s.cell.column) for p in labels if (s := slots[p.at]) and s.first == p.at)
        shared = Counter(id(slots[phrase.at]) for phrase in labels)
        found = []
        for at, phrases in self.phrases.items():
            slot = slots[at]
            for phrase in sorted(phrases, key=self._preference):
                in_column = slot is not None and slot.first == at and columns[id(slot.grid), slot.cell.column] > 2
                row_label = in_column and slot is not None and not slot.place and len(slot.rightwards()) == 1
                if at in taken or at in self.data or phrase.start or not (self.manner(phrase) in usual or row_label):
                    continue
                cut_short = phrase.form == "wrapped" and self._rest(phrase)
                if cut_short or (
                    slot is None and len(phrase.text.split()) > MOST_PLAIN_WORDS // 2 + 1 and phrase.form == "colon"
                ):
                    continue
                set_off = (
                    slot is not None or self._stands_out(at) or self._beside(at) is not None or phrase.form != "whole"
                )
                distinct = phrase.form == "colon" or (
                    self._own_look(at) and (set_off or any(look(self.outline, at)[1:3]))
                )
                if slot is None or (phrase.form == "colon" and shared[id(slot)]) or self.outline.paragraphs[at].lines:
                    placed = distinct
                else:
                    placed = slot.first == at and (id(slot.grid), slot.cell.column) in columns
                    placed = placed and (distinct or (slot.end == phrase.last + 1 and self._has_place(phrase)))
                if placed and not self._in_value_place(phrase):
                    found.append(phrase)
                    taken.update(range(at, phrase.last + 1))
        return found

    def _reference_tables(self) -> set[int]:
        """The positions in tables that nobody fills in, such as a glossary of the form's own labels."""
        sample, texts = self.sample, self.sample.texts[self.number]
        first_seen = {phrase.key: phrase.at for phrase in reversed(self.outline.phrases)}
        again = {phrase.at: first_seen[phrase.key] for phrase in self.outline.phrases if not phrase.start}
        found: set[int] = set()
        for grid in self.outline.grids:
            span = range(grid.first, grid.end)
            total = sum(len(texts[at]) for at in span)
            if total < REFERENCE_LETTERS:
                continue
            cells = [slot for row in grid.rows for slot in row]
            full = sum(slot.empty for slot in cells) <= len(cells) / 10 and len(cells) > 3
            fixed = full and sum(len(texts[at]) for at in span if sample.text_counts[texts[at]] < self._most) == 0
            echoes = sum(again.get(slot.first, grid.first) < grid.first for slot in cells if not slot.empty)
            static = sum(len(texts[at]) for at in span if sample.static_at(self.number, at))
            if fixed or (echoes >= max(8, len(grid.rows) / 2) and static > 0.8 * total):
                found.update(span)
        return found

    def _recurs(self, phrase: Phrase) -> bool:
        """Whether text is static, or opens a table's row in enough documents to be a label of one version."""
        slot = self.outline.slots[phrase.at]
        opens_row = slot is not None and not slot.place and slot.first == phrase.at and slot.end == phrase.last + 1
        in_form = opens_row and slot is not None and self._static_cells[id(slot.grid)] > 2
        least = max(3, VERSION * self.sample.size)
        return self.sample.static(phrase) or (in_form and self.sample.key_counts[phrase.key] >= least)

    def manner(self, phrase: Phrase) -> tuple[Look, str]:
        return look(self.outline, phrase.at), "whole" if phrase.form == "wrapped" else phrase.form

    def _shaped(self, phrase: Phrase) -> bool:
        bare = bare_label(phrase.text)
        if sum(map(str.isalpha, bare)) < max(2 if bare.isascii() else 1, len(phrase.key) // 2) or _ADDRESS.search(bare):
            return False
        paragraph, slot = self.outline.paragraphs[phrase.at], self.outline.slots[phrase.at]
        glued = paragraph.text[phrase.end : phrase.end + 1].isalnum() or phrase.form != "colon"
        if glued and phrase.text.isascii() and _NO_LABEL.match(phrase.text):
            return False
        fixed = len(self.sample.texts[self.number][phrase.at]) > LONG_PARAGRAPH and self.sample.static_at(
            self.number, phrase.at
        )
        if fixed and phrase.start and not paragraph.text.rstrip().endswith((":", "：")):
            return False
        asks = slot is not None and slot.first == phrase.at and bool(slot.rightwards())
        if phrase.form != "colon" and len(bare.split()) > 7 and _SENTENCE_END.search(bare) and not asks:
            return (paragraph.is_heading and slot is None) or bool(paragraph.number) or bool(slot and slot.cell.shaded)
        if in_control(self.outline, phrase.at, phrase.start) and phrase.form != "colon":
            return self.outline.paragraphs[phrase.at].is_heading
        if phrase.form == "wrapped" and self._rest(phrase) and paragraph.style.bold and not paragraph.changes:
            return self.sample.is_box(slot)
        if self.sample.is_box(slot) and phrase.form != "colon" and (phrase.last > phrase.at or paragraph.lines):
            return phrase.last == phrase.at and phrase.end <= paragraph.lines[0].end
        if phrase.form == "wrapped" and phrase.last > phrase.at:
            beside = self._beside(phrase.at)
            if beside is not None and slot is None and len(self.outline.paragraphs[beside].lines) > 1:
                return False  # they may be two labels, each with a line of the text beside them
            looks = {look(self.outline, at)[:4] for at in range(phrase.at, phrase.last + 1)}
            return len(looks) == 1 and len(bare.split()) <= MOST_PLAIN_WORDS // 2 and not re.search("[:：].", bare)
        return True

    def _preference(self, phrase: Phrase) -> tuple[int, int, int, int]:
        """Of the phrases that start at one place: the one that recurs most, then the one that a colon closes."""
        count = self.sample.key_counts[phrase.key]
        paragraph = self.outline.paragraphs[phrase.at]
        # "Part 1: Data" is one heading, not a label with its value.
        title = (
            phrase.form == "whole" and not paragraph.changes and (paragraph.is_heading or self._stands_out(phrase.at))
        )
        before, colon, _ = phrase.text.partition(":")
        title = title and (not colon or paragraph.is_heading or phrase.at < 2 or bool(_COUNTED.search(before)))
        rank = 0 if title else {"colon": 1, "midline": 1, "styled": 2, "open": 2}.get(phrase.form, 3)
        if phrase.last > phrase.at:
            rank = -1
        if phrase.form == "midline":
            return phrase.end, -count, rank, phrase.start
        return phrase.start, -round(count / self.sample.size * 5), rank, -len(phrase.key)

    def _rest(self, phrase: Phrase) -> str:
        return self.outline.paragraphs[phrase.last].text[phrase.end :].strip()

    def _is_label(self, phrase: Phrase, *, agreed: bool) -> bool:
        outline, at = self.outline, phrase.at
        paragraph, slot = outline.paragraphs[at], outline.slots[at]
        words = len(bare_label(phrase.text).split())
        if phrase.form in ("colon", "midline"):
            opens_cell = slot is not None and slot.first == at
            if phrase.form == "colon" and not opens_cell and self._rest(phrase) and self._beside_stronger(at):
                return False
            if at in self.data and (slot is None or slot.place == 0 or self.sample.key_counts[phrase.key] < self._most):
                return False
            return words <= MOST_COLON_WORDS or opens_cell or paragraph.style.bold
        if at in self.data or self._in_value_place(phrase):
            return False
        if (
            words > 1
            and not paragraph.is_heading
            and name_likeness(phrase.text) >= SURE_NAME
            and not self._stands_out(at)
        ):
            return False  # the same people come to every meeting
        if phrase.form == "open":
            count = self.sample.key_counts[phrase.key]
            varies = self.sample.text_counts[self.sample.texts[self.number][at]] < count
            often = count >= self._most and (varies or paragraph.text[phrase.end] in '«"“')
            return often and self._times[phrase.key] <= 2 and paragraph.kind != "item" and not phrase.text[0].islower()
        if slot and self.sample.is_box(slot) and not self._own_look(at) and at > slot.first:
            return False
        if agreed or (
            slot and self.sample.is_box(slot) and slot.first == at and (self._rest(phrase) or slot.end > at + 1)
        ):
            return slot is None or slot.first == at or bool(paragraph.lines) or self._stands_out(at)
        if paragraph.is_heading and slot is None:
            return True
        stands_out = self._stands_out(at)
        if not stands_out and (words > MOST_PLAIN_WORDS or _SENTENCE_END.search(phrase.text)):
            return slot is not None and slot.first == at and self._has_place(phrase) and bool(slot.rightwards())
        if phrase.form == "styled" and phrase.text.rstrip().endswith((".", "。")) and words > 3:
            return False
        if phrase.form == "styled" or (phrase.form == "whole" and self._rest(phrase)):
            return self._own_look(at) or self.sample.key_counts[phrase.key] >= self._most
        if slot and slot.first != at and not paragraph.lines:
            return paragraph.style.bold and self._own_look(at)
        if paragraph.kind == "item" and not stands_out and slot is None:
            return paragraph.number != "•" and self._has_place(phrase) and self._own_look(at)
        if self._own_look(at) and (stands_out or (slot is not None and slot.first == at)):
            return True
        if self._times[phrase.key] > 2 and not stands_out and (slot is None or slot.place):
            return False
        often = self.sample.key_counts[phrase.key] >= self._most
        if often and (stands_out or phrase.last + 1 in self.data) and self._leads(phrase):
            return True
        return (often or self._own_look(at) or (slot is not None and slot.first == at)) and self._has_place(phrase)

    @property
    def _most(self) -> float:
        return max(2, NEARLY_ALL * self.sample.size)

    def _own_look(self, at: int) -> bool:
        return self.sample.template_look(self.outline, at)

    def _beside_stronger(self, at: int) -> bool:
        """Whether plain text on a page stands on the line of a bold label that has no value yet."""
        label, paragraphs = self._bare.get(at - 1), self.outline.paragraphs
        mine, theirs = paragraphs[at].box, paragraphs[at - 1].box
        stronger = (
            label is not None and label.form == "colon" and paragraphs[at - 1].style.bold > paragraphs[at].style.bold
        )
        return bool(stronger and mine and theirs and on_one_line(mine, theirs))

    def _leads(self, phrase: Phrase) -> bool:
        """Whether text is the title of the labels or the table that come next."""
        following = phrase.last + 1
        labelled = any(p.form == "colon" and self.sample.static(p) for p in self.phrases.get(following, ()))
        box = self.outline.paragraphs[phrase.at].box
        under = self.outline.beneath(phrase.at, box)[:1] if box else []
        return labelled or not self.data.isdisjoint([following, *under])

    def _has_place(self, phrase: Phrase) -> bool:
        """Whether there is room for a value: a cell beside or below, or text that varies."""
        outline, slot = self.outline, self.outline.slots[phrase.at]
        following = phrase.last + 1
        if slot and slot.end == following:
            if slot.rightwards():
                return True
            below = slot.under(slot.row + 1) if slot.row + 1 < len(slot.grid.rows) else []
            return any(other.empty or not self.sample.static_at(self.number, other.first) for other in below)
        if self._rest(phrase) or (
            self._beside(phrase.at) is not None and len(phrase.text.split()) <= MOST_PLAIN_WORDS // 2
        ):
            return True
        plainer = following < len(outline.paragraphs) and not self._stands_out(following)
        if (plainer and self._stands_out(phrase.at)) or self._heads(phrase.at):
            return True
        if self._unstyled and following < len(outline.paragraphs) and phrase.at - 1 not in self._bare:
            # With nothing to go by but their order, short fixed lines and their answers take turns.
            short = len(phrase.text.split()) <= MOST_PLAIN_WORDS // 3 and not phrase.text[0].islower()
            if short and slot is None and self.sample.key_counts[phrase.key] >= self._most:
                return True
        if following >= len(outline.paragraphs) or (
            phrase.at - 1 in self._bare and not outline.paragraphs[following].controls
        ):
            return False
        return in_control(outline, following, 0) or not self.sample.static_at(self.number, following)

    def _in_value_place(self, phrase: Phrase) -> bool:
        """Whether text stands next to a label that still lacks its value, and is not styled as that label is."""
        outline, at = self.outline, phrase.at
        paragraph, slot = outline.paragraphs[at], outline.slots[at]
        if phrase.form in ("colon", "midline") or (paragraph.is_heading and slot is None):
            return False
        if phrase.start and phrase.form != "open":
            before = paragraph.text[: phrase.start]
            if "\n" not in before.rstrip(" \t")[-1:]:
                return before.rstrip().endswith((":", "："))
            alone = not paragraph.text[phrase.end :].split("\n")[0].strip() and phrase.end < len(
                paragraph.text.rstrip()
            )
            heads = alone and paragraph.changes and self.sample.template_look(outline, at)
            leads = paragraph.text[phrase.end :].split("\n")[0].strip()
            return before.rstrip().endswith((":", "：")) or not (
                leads or (heads and not self.sample.static_at(self.number, at))
            )
        mine = look(outline, at)
        if slot and slot.first == at:
            left = slot.grid.rows[slot.row][slot.place - 1] if slot.place else None
            if left and self._is_bare_cell(left) and not self.sample.is_box(slot):
                return look(outline, left.first) != mine or not self._heads_row(slot)
            if self.sample.is_box(slot) and (self._rest(phrase) or slot.end > at + 1):
                return False
            above = [other for other in slot.under(slot.row - 1) if self._is_bare_cell(other)] if slot.row else []
            return any(self._awaits_below(other, slot) and look(outline, other.first) != mine for other in above)
        if (
            paragraph.lines
            and not self._stands_out(at)
            and any(self._is_over(p, at) for p in range(at - ROW_LABELS, at))
        ):
            return True
        label = self._bare.get(at - 1)
        if label is None and at and not self._stands_out(at) and self._under(at - 1) == at and self._continues(at):
            return True
        if not paragraph.lines or phrase.form == "styled" or label is None or outline.slots[label.at] is not slot:
            return False
        if self._beside(label.at) == at:
            in_row = label.form != "colon" and self._heads(label.at) and self._heads(at)
            return look(outline, label.at) != mine or not (self._own_look(at) or in_row)
        weighty = self._stands_out(at) or self._beside(at) is not None
        titled = outline.paragraphs[label.at].is_heading or self._beside(at) is not None
        return look(outline, label.at) != mine and not (weighty and titled)

    def _beside(self, at: int) -> int | None:
        """The nearest paragraph to the right on a page, in the same cell if there is one."""
        return self._nearest(self.outline.beside, at)

    def _under(self, at: int) -> int | None:
        return self._nearest(self.outline.beneath, at)

    def _nearest(self, towards: Callable[[int, Box], list[int]], at: int) -> int | None:
        box = self.outline.paragraphs[at].box
        found = towards(at, box)[:1] if box else []
        return found[0] if found and self.outline.slots[found[0]] is self.outline.slots[at] else None

    def _is_over(self, label: int, at: int) -> bool:
        """Whether a label is one of a row of labels, and stands over a paragraph."""
        in_row = label in self._bare and any(
            self._beside(p) == p + 1 and {p, p + 1} <= self._bare.keys() for p in (label - 1, label)
        )
        return in_row and self._bare[label].form != "colon" and self._under(label) == at

    def _continues(self, at: int) -> bool:
        """Whether a line on a page stands close under the one before, in its style, as an address's next line does."""
        before, line = self.outline.paragraphs[at - 1 : at + 1]
        if not (before.box and line.box) or before.style != line.style or not self._is_under_label(at - 1):
            return False
        return abs(before.box[0] - line.box[0]) < 2 and line.box[1] - before.box[3] < line.style.size

    def _is_under_label(self, at: int) -> bool:
        return any(self._stands_out(p) and self._under(p) == at for p in range(at - ROW_LABELS, at) if p in self._bare)

    def _heads(self, at: int) -> bool:
        """Whether text on a page stands out over plainer text."""
        under = self._under(at)
        return under is not None and self._stands_out(at) and not self._stands_out(under)

    def _stands_out(self, at: int) -> bool:
        paragraphs, slot = self.outline.paragraphs, self.outline.slots[at]
        larger = any(paragraphs[at].style.size > after.style.size + 1 for after in paragraphs[at + 1 : at + 2])
        return (paragraphs[at].style.bold and not self._all_bold) or (slot.cell.shaded if slot else larger)

    def _is_bare_cell(self, slot: Slot) -> bool:
        label = self._bare.get(slot.first) if not slot.empty else None
        return label is not None and all(
            self.sample.static_at(self.number, at) for at in range(label.last + 1, slot.end)
        )

    def _awaits_below(self, label: Slot, slot: Slot) -> bool:
        beside = label.rightwards()[:1]
        return label.cell.column_span == slot.cell.column_span and all(
            self._is_bare_cell(other) or (other.empty and not slot.rightwards()) for other in beside
        )

    def _heads_row(self, slot: Slot) -> bool:
        """Whether a row is all labels: by their look, or because what stands under each varies."""
        rows, sample = slot.grid.rows, self.sample
        mine = look(self.outline, slot.first)
        column = [row[slot.place] for row in rows if len(row) == len(rows[slot.row]) and not row[slot.place].empty]
        peers = [other for other in column if look(self.outline, other.first) == mine]
        marked = self._own_look(slot.first) and (self._stands_out(slot.first) or any(mine[1:3]))
        if marked and all(sample.static_at(self.number, other.first) for other in peers):
            return True
        if slot.row + 1 == len(rows):
            return False
        counts = [sample.cell_count(self.outline, other) for other in rows[slot.row] if not other.empty]
        return all(sample.cell_count(self.outline, other) < AS_STATIC * min(counts) for other in rows[slot.row + 1][:1])
