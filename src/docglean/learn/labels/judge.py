"""Deciding which of the text that recurs in a group is its labels."""

from __future__ import annotations

from collections import Counter

from docglean.document.phrases import Phrase
from docglean.extract.types import name_likeness
from docglean.learn.labels.candidates import SENTENCE_END, SHORT_LABEL, candidates, is_question
from docglean.learn.labels.claims import Claims
from docglean.learn.labels.cues import Cues
from docglean.learn.labels.sample import Look, Sample, in_control
from docglean.learn.labels.tables import Sighting
from docglean.text import bare_label

MOST_PLAIN_WORDS = 14
"""Text that nothing sets off is a sentence, not a label, beyond this many words."""
MOST_COLON_WORDS = 24
MOST_UNSTYLED_WORDS = 4
SURE_NAME = 0.9
AGREEMENT = 0.6
"""The share of the documents with some text that must take it for a label."""
VERSION = 0.2
"""The least share of a group that counts as a version of its template."""

Manner = tuple[Look, str]


def find_labels(sample: Sample, tables: list[list[Sighting]]) -> tuple[list[list[Phrase]], list[list[Phrase]]]:
    """For each document, its sure labels, and the rarer text that looks and stands as they do."""
    sightings = [sighting for table in tables for sighting in table]
    judges = [Judge(Cues(sample, n), [s for s in sightings if s.document == n]) for n in range(sample.size)]
    votes = Counter(key for judge in judges for key in judge.vote())
    sure = {key for key, count in votes.items() if count >= max(2, AGREEMENT * sample.key_counts[key])}
    found = [judge.labels(sure) for judge in judges]
    manners = Counter(judge.manner(phrase) for judge, phrases in zip(judges, found, strict=True) for phrase in phrases)
    usual = {manner for manner, count in manners.items() if count >= 2 * sample.least}
    return found, [judge.lookalikes(usual) for judge in judges]


class Judge:
    """Goes through one document in reading order, so that each label found rules out the text in its value's place."""

    def __init__(self, cues: Cues, tables: list[Sighting]) -> None:
        self.cues, self.sample = cues, cues.sample
        self._data = {at for table in tables if not table.asks for at in table.span}
        self._phrases = candidates(cues, {at for t in tables for at in range(t.span.start, t.rows[0][0].first)})
        self._times = Counter(phrase.key for phrases in self._phrases.values() for phrase in phrases)
        static = {at for at, phrases in self._phrases.items() if any(map(self.sample.static, phrases))}
        self._static_cells = Counter(slot.grid for at in static if (slot := cues.slots[at]))
        self._unstyled = not any(map(cues.stands_out, static - {0}))
        self._claims = Claims(cues)

    def vote(self) -> set[str]:
        """The keys of the labels by this document's evidence, but for plain text that stands as a value more often."""
        found = self.labels()
        times = Counter(phrase.key for phrase in found)
        marked = {phrase.key for phrase in found if phrase.form != "whole" or self.cues.stands_out(phrase.at)}
        as_text = Counter(p.key for phrases in self._phrases.values() for p in phrases if p.form == "whole")
        return {key for key, count in times.items() if key in marked or 2 * count >= as_text[key]}

    def labels(self, agreed: set[str] | None = None) -> list[Phrase]:
        """The document's labels by its own evidence, or those that the group has agreed on."""
        self._claims = claims = Claims(self.cues)
        for phrase in (phrase for phrases in self._phrases.values() for phrase in phrases):
            known = self._recurs(phrase) if agreed is None else phrase.key in agreed
            if known and not claims.overlaps(phrase) and self._is_label(phrase, agreed=agreed is not None):
                claims.add(phrase)
        return claims.labels

    def manner(self, phrase: Phrase) -> Manner:
        return self.cues.look(phrase.at), "whole" if phrase.form == "wrapped" else phrase.form

    def lookalikes(self, usual: set[Manner]) -> list[Phrase]:
        """After `labels`: rarer text in the manner of the sure labels, in a column of theirs or outside any table."""
        cues, labels = self.cues, self._claims.labels
        taken = self._data | {at for label in labels for at in range(label.at, label.last + 1)}
        columns = Counter((slot.grid, slot.cell.column) for label in labels if (slot := cues.opened(label.at)))
        labelled = {cues.slots[label.at] for label in labels}
        found = []
        for phrase in (phrase for phrases in self._phrases.values() for phrase in phrases):
            at, opened = phrase.at, cues.opened(phrase.at)
            peers = columns[opened.grid, opened.cell.column] if opened else 0
            opens_pair = opened is not None and peers > 2 and not opened.place and len(opened.rightwards()) == 1
            if at in taken or phrase.start or not (opens_pair or self.manner(phrase) in usual):
                continue
            if (
                cues.slots[at] is None
                or cues.paragraphs[at].lines
                or (phrase.form == "colon" and cues.slots[at] in labelled)
            ):
                placed = self._is_distinct(phrase)
            else:
                fills_cell = opened is not None and opened.end == phrase.last + 1 and not self._is_cut_short(phrase)
                placed = peers > 0 and (self._is_distinct(phrase) or (fills_cell and self._has_room(phrase)))
            if placed and not self._claims.hold(phrase):
                found.append(phrase)
                taken.update(range(at, phrase.last + 1))
        return found

    def _is_cut_short(self, phrase: Phrase) -> bool:
        return phrase.form == "wrapped" and bool(self.cues.rest(phrase))

    def _is_distinct(self, phrase: Phrase) -> bool:
        """Whether a colon or its style would make a reader take rare text for a label."""
        cues, at = self.cues, phrase.at
        if phrase.form == "colon":
            return cues.slots[at] is not None or len(phrase.text.split()) <= SHORT_LABEL + 1
        bounded = cues.slots[at] is not None or cues.beside(at) is not None or phrase.form != "whole"
        set_off = bounded or cues.stands_out(at) or cues.tinted(at)
        return set_off and cues.template_look(at) and not self._is_cut_short(phrase)

    def _recurs(self, phrase: Phrase) -> bool:
        """Whether text is static, or opens a form's row in enough documents to be a label of one version."""
        if self.sample.static(phrase):
            return True
        slot = self.cues.opened(phrase.at)
        in_form = slot and not slot.place and slot.end == phrase.last + 1 and self._static_cells[slot.grid] > 2
        return bool(in_form) and self.sample.key_counts[phrase.key] >= max(3, VERSION * self.sample.size)

    def _is_label(self, phrase: Phrase, *, agreed: bool) -> bool:
        cues, at = self.cues, phrase.at
        paragraph, slot = cues.paragraphs[at], cues.slots[at]
        if phrase.form in ("colon", "midline"):
            return self._is_colon_label(phrase)
        if at in self._data or self._claims.hold(phrase) or self._is_person(phrase):
            return False
        if phrase.form == "open":
            varies = cues.holders(at) < self.sample.key_counts[phrase.key] or paragraph.text[phrase.end] in '«"“'
            single = self._times[phrase.key] <= 2 and paragraph.kind != "item" and not phrase.text[0].islower()
            return (cues.often(phrase) or cues.stands_out(at)) and varies and single
        if slot and self.sample.is_box(slot):
            if at > slot.first and not cues.template_look(at):
                return False
            agreed = agreed or (at == slot.first and (bool(cues.rest(phrase)) or slot.end > at + 1))
        if agreed:
            return slot is None or slot.first == at or bool(paragraph.lines) or cues.stands_out(at)
        return (paragraph.is_heading and slot is None) or self._is_bare_label(phrase)

    def _is_colon_label(self, phrase: Phrase) -> bool:
        cues, at = self.cues, phrase.at
        slot, opened = cues.slots[at], cues.opened(at)
        if phrase.form == "midline" and phrase.key.isascii() and phrase.text.isupper() and len(phrase.key) < 3:
            return False  # a part of an address or a code
        if phrase.form == "colon" and not opened and cues.rest(phrase) and self._claims.beside_stronger(at):
            return False
        if at in self._data and not (slot and slot.place and cues.often(phrase)):
            return False
        short = len(bare_label(phrase.text).split()) <= MOST_COLON_WORDS
        return short or opened is not None or cues.paragraphs[at].style.bold

    def _is_person(self, phrase: Phrase) -> bool:
        """The same people come to every meeting."""
        plain = not self.cues.paragraphs[phrase.at].is_heading and not self.cues.stands_out(phrase.at)
        return plain and " " in bare_label(phrase.text) and name_likeness(phrase.text) >= SURE_NAME

    def _is_bare_label(self, phrase: Phrase) -> bool:
        """For text that is no heading and has no colon: whether its look and its room for a value make it a label."""
        cues, at = self.cues, phrase.at
        paragraph, slot, opened = cues.paragraphs[at], cues.slots[at], cues.opened(at)
        words, stands_out, template_look = (
            len(bare_label(phrase.text).split()),
            cues.stands_out(at),
            cues.template_look(at),
        )
        if is_question(phrase) and cues.often(phrase) and paragraph.number != "•":
            return self._has_room(phrase)
        if not stands_out and (words > MOST_PLAIN_WORDS or SENTENCE_END.search(phrase.text)):
            return opened is not None and bool(opened.rightwards()) and self._has_room(phrase)
        if phrase.form == "styled" and phrase.text.endswith(("-", "–")):
            # In running text, a dash more often follows a speaker's name.
            varies = cues.holders(at) < cues.nearly_all and self._times[phrase.key] <= 2
            return cues.often(phrase) and varies and (stands_out or opened is not None or cues.beside(at) is not None)
        if phrase.form == "styled" or (phrase.form == "whole" and cues.rest(phrase)):
            sentence = phrase.form == "styled" and phrase.text.rstrip().endswith((".", "。")) and words > 3
            return not sentence and (template_look or cues.often(phrase))
        if slot and not opened and not paragraph.lines:
            return paragraph.style.bold and template_look
        if paragraph.kind == "item" and not stands_out and slot is None:
            return paragraph.number != "•" and template_look and self._has_room(phrase)
        if template_look and (stands_out or opened):
            return True
        if self._times[phrase.key] > 2 and not stands_out and (slot is None or slot.place):
            return False
        if cues.often(phrase) and self._is_title(phrase):
            return True
        set_off = cues.tinted(at) or bool(paragraph.lines) or any(p.controls for p in cues.paragraphs[at + 1 : at + 2])
        return bool(cues.often(phrase) or (template_look and set_off) or opened) and self._has_room(phrase)

    def _is_title(self, phrase: Phrase) -> bool:
        """Whether a table or some labels come next, which the text names."""
        following, box = phrase.last + 1, self.cues.paragraphs[phrase.at].box
        if following in self._data or not self.cues.stands_out(phrase.at):
            return following in self._data
        labelled = any(p.form == "colon" and self.sample.static(p) for p in self._phrases.get(following, ()))
        return labelled or not self._data.isdisjoint(self.cues.outline.beneath(phrase.at, box)[:1] if box else ())

    def _has_room(self, phrase: Phrase) -> bool:
        """Whether there is room for a value: a cell beside or below, plainer text, or text that varies."""
        cues, at, following = self.cues, phrase.at, phrase.last + 1
        slot, words = cues.slots[at], len(phrase.text.split())
        if slot and slot.end == following:
            below = slot.under(slot.row + 1) if slot.row + 1 < len(slot.grid.rows) else []
            return bool(slot.rightwards()) or any(other.empty or not cues.static(other.first) for other in below)
        if cues.rest(phrase) or cues.heads(at) or (cues.beside(at) is not None and words <= SHORT_LABEL):
            return True
        if following == len(cues.paragraphs):
            return False
        if cues.stands_out(at) and not cues.stands_out(following):
            return True
        if at - 1 in self._claims.waiting and not cues.paragraphs[following].controls:
            return False
        # With nothing to go by but their order, short fixed lines and their answers take turns.
        short = words <= MOST_UNSTYLED_WORDS and not phrase.text[0].islower()
        in_turn = self._unstyled and short and slot is None and cues.often(phrase)
        return in_turn or in_control(cues.outline, following, 0) or not cues.static(following)
