"""Proposing rules for a label: every reading that gives another column. A proposer never decides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple, get_args

from msgspec.structs import replace

from docglean.document.outline import Outline, Part
from docglean.extract.labels import Reading
from docglean.extract.labels.anchors import Anchor, traits_of
from docglean.extract.labels.content import CROSSES, cell_text
from docglean.extract.labels.cuts import cut
from docglean.extract.labels.exclusions import Exclusions
from docglean.extract.labels.rules import Rule
from docglean.extract.labels.wording import Wording
from docglean.learn.fields.alignment import Sample
from docglean.learn.fields.instructions import instruction_sets
from docglean.templates.model import Bound, Cut, Direction, Field, Template, Trait
from docglean.text import bare_label, squeeze

MOST_DOCUMENTS = 10
"""A label's rules are tried on so many of the documents that have it."""
MOST_ENDS = 3
"""Of the fixed phrases in a value, and of the labels after it, so many are tried as its end."""
MOST_INNER_LABELS = 16

WAYS: tuple[tuple[Direction, Bound | None], ...] = (
    *(("auto", None), ("right", None), ("below", None)),
    *(("after", "label"), ("after", "peer"), ("after", "major-label"), ("after", "section"), ("after", "cell")),
    *(("right", "cell"), ("right", "label"), ("right", "peer"), ("right", "section"), ("right", "box")),
    *(("below", "cell"), ("below", "label"), ("below", "section"), ("below", "box")),
)
"""The directions and bounds that are tried, the plainest first."""


class Found(NamedTuple):
    """What a rule gives in one document."""

    document: int
    label: Part
    """The label's last paragraph, and its range there."""
    parts: tuple[Part, ...]
    uncut: tuple[Part, ...]
    """The text before `exclude` and `only` took their share."""


@dataclass
class Proposal:
    """A rule with the column that it gives. `ways` names every reading that gives the same column."""

    field: Field
    values: list[Found]
    ways: set[str]


class Proposer:
    """A sample's documents, cut up by the labels of a template, on which rules can be tried."""

    def __init__(self, sample: Sample, template: Template) -> None:
        self.sample, self.reading = sample, Reading(template)
        self.finders = [self.reading.finder(outline) for outline in sample.outlines]
        self.rules = {rule.name: rule for rule in self.reading.rules}

    def propose(self, name: str) -> list[Proposal]:
        """The distinct readings of one field's label or header."""
        rule = self.rules[name]
        proposals: dict[tuple[tuple[Part, ...], ...], Proposal] = {}
        for field, values, ways in self._readings(rule) if rule.field.label else self._headed(rule):
            proposal = proposals.setdefault(tuple(value.parts for value in values), Proposal(field, values, set()))
            proposal.ways |= ways
            if field.columns and not proposal.field.columns:
                proposal.field = field
        return list(proposals.values())

    def worded(self, fields: list[Field]) -> list[Proposal]:
        """The distinct readings of a gap in a sentence."""
        proposals: dict[tuple[Found, ...], Proposal] = {}
        for field in fields:
            wording, values = Wording(field.wording[0]), []
            for number, outline in enumerate(self.sample.outlines[:MOST_DOCUMENTS]):
                for at, start, end in islice(wording.find(outline), 1):
                    parts = tuple(Exclusions([]).clean(outline, [(at, start, end)]))
                    values.append(Found(number, (at, max(start - 1, 0), start), parts, parts))
            if 2 * len(values) > min(self.sample.size, MOST_DOCUMENTS):
                proposals.setdefault(tuple(values), Proposal(field, values, {"wording"}))
        return list(proposals.values())

    def _readings(self, rule: Rule) -> Iterator[tuple[Field, list[Found], set[str]]]:
        anchors = [(n, found[0]) for n, finder in enumerate(self.finders) if (found := finder.anchors(rule))]
        anchors = anchors[:MOST_DOCUMENTS]
        if not anchors:
            return
        regions: dict[tuple[tuple[Part, ...], ...], tuple[Field, list[Found], set[str]]] = {}
        for field in self._bounded(rule, anchors):
            varied = rule.varied(field)
            if field.to in ("section", "major-label", "until") and self._passes_too_much(varied, anchors):
                continue
            values = self._values(varied, anchors)
            ways = regions.setdefault(tuple(value.parts for value in values), (field, values, set()))[2]
            ways.add(f"{field.where} {field.to}")
        for field, values, ways in regions.values():
            yield from self._narrowed(rule, field, anchors, values, ways)
        lasts = [(number, self.finders[number].anchors(rule)[-1]) for number, _ in anchors]
        if 2 * sum(last.phrase != first.phrase for (_, last), (_, first) in zip(lasts, anchors, strict=True)) > len(
            lasts
        ):
            yield replace(rule.field, take="last"), self._values(rule, lasts), {"last"}
        yield from self._tables(rule, anchors)
        yield from self._crossed(rule, anchors)

    def _bounded(self, rule: Rule, anchors: list[tuple[int, Anchor]]) -> Iterator[Field]:
        outlines = [(self.sample.outlines[number], anchor.phrase.at) for number, anchor in anchors]
        in_cell = any(outline.slots[at] for outline, at in outlines)
        on_page = any(outline.paragraphs[at].lines for outline, at in outlines)
        for where, to in WAYS:
            is_placed = on_page if to == "box" else in_cell or (on_page and to is None)
            if where in ("auto", "after") or is_placed:
                yield replace(rule.field, where=where, to=to)
        for end in self._ends(anchors):
            yield replace(rule.field, where="after", to="until", until=[end])

    def _passes_too_much(self, rule: Rule, anchors: list[tuple[int, Anchor]]) -> bool:
        """Whether a reading runs over so many labels that it is a part of the form and no value."""
        number, anchor = anchors[len(anchors) // 2]
        finder = self.finders[number]
        parts = finder.bounds.text(anchor, rule.field.where, rule.field.to or "label", rule.until)
        passed = sum(at in finder.regions.opening for at, _, _ in parts)
        return passed > (MOST_ENDS if rule.field.minor else MOST_INNER_LABELS)

    def _ends(self, anchors: list[tuple[int, Anchor]]) -> list[str]:
        """The fixed phrases before the next label, and the labels after that one, that most documents have."""
        inner: Counter[str] = Counter()
        later: Counter[str] = Counter()
        printed: dict[str, str] = {}
        for number, anchor in anchors:
            finder, outline = self.finders[number], self.sample.outlines[number]
            following = finder.regions.following(anchor)[:MOST_INNER_LABELS]
            own = self._look(number, anchor)
            peer = [other for other in following if self._look(number, other) == own][:1]
            following = following[:1] + [o for n, o in enumerate(following) if n and (n <= MOST_ENDS or o in peer)]
            end = following[0].phrase.at if following else len(outline.paragraphs)
            fixed = [
                phrase
                for at in range(anchor.phrase.last, min(end + 1, len(outline.paragraphs)))
                for phrase in outline.phrases_at.get(at, ())
                if (at, phrase.start) >= (anchor.phrase.last, anchor.phrase.end)
                and (not following or (at, phrase.start) < (end, following[0].phrase.start))
                and 2 * self.sample.key_counts[phrase.key] > self.sample.size
            ]
            inner.update({phrase.key: 1 for phrase in fixed})
            later.update({other.phrase.key: 1 for other in following[1:]})
            printed |= {phrase.key: phrase.text for phrase in [*fixed, *(other.phrase for other in following)]}
        usual = [[key for key in counts if 2 * counts[key] > len(anchors)] for counts in (inner, later)]
        return [bare_label(printed[key]) or printed[key] for keys in usual for key in keys[: MOST_ENDS + 1]]

    def _look(self, number: int, anchor: Anchor) -> tuple[float, set[Trait]]:
        look = self.sample.features[self.sample.starts[number] + anchor.phrase.at, -1]
        return float(look), traits_of(self.sample.outlines[number], anchor.phrase)

    def _values(self, rule: Rule, anchors: list[tuple[int, Anchor]]) -> list[Found]:
        found = []
        for number, anchor in anchors:
            parts = tuple(self.finders[number].parts(rule, anchor, rule.ends)[1])
            found.append(Found(number, _place(anchor), parts, parts))
        return found

    def _narrowed(
        self, rule: Rule, field: Field, anchors: list[tuple[int, Anchor]], whole: list[Found], ways: set[str]
    ) -> Iterator[tuple[Field, list[Found], set[str]]]:
        """A reading with and without its instructions, whole and cut short."""
        outlines = self.sample.outlines
        excluded: dict[tuple[str, ...], set[str]] = {(): {"nothing"}}
        texts_of = [(outlines[value.document], value.parts) for value in whole]
        for kind, texts in instruction_sets(texts_of) if field.to != "until" else ():
            excluded.setdefault(tuple(sorted(texts)), set()).add(kind)
        for exclude, kinds in excluded.items():
            cleaned = replace(field, exclude=list(exclude))
            values = self._values(rule.varied(cleaned), anchors) if exclude else whole
            if exclude and not any(value.parts for value in values):
                continue  # the same text everywhere is a constant value, and one document may yet differ
            for only in (None, *get_args(Cut)) if field.to != "until" else (None,):
                found = [
                    Found(number, label, tuple(cut(outlines[number], list(parts), only)), uncut.parts)
                    for (number, label, parts, _), uncut in zip(values, whole, strict=True)
                ]
                if not only or any(value.parts for value in found):
                    named = {f"only {only}", *kinds, *(f"from {way}" for way in ways)}
                    yield replace(cleaned, only=only), found, named if only or exclude else named | ways

    def _tables(self, rule: Rule, anchors: list[tuple[int, Anchor]]) -> Iterator[tuple[Field, list[Found], set[str]]]:
        """The label as the caption of the table that follows it in most documents."""
        following: Counter[str] = Counter()
        for number, anchor in anchors:
            finder = self.finders[number]
            limit = next((a.phrase.at for a in finder.regions.following(anchor)[1:2]), len(finder.outline.paragraphs))
            starts = [(at, name) for name, table in self.rules.items() for at in finder.header_positions(table)]
            following.update(name for _, name in sorted(s for s in starts if anchor.phrase.at < s[0] < limit)[:1])
        for name, count in following.most_common(1):
            if 2 * count >= len(anchors):
                captioned = rule.varied(replace(rule.field, columns=self.rules[name].field.columns))
                yield from self._rows(captioned, [(number, _place(anchor)) for number, anchor in anchors], "caption")

    def _crossed(self, rule: Rule, anchors: list[tuple[int, Anchor]]) -> Iterator[tuple[Field, list[Found], set[str]]]:
        """The label as a question, whose options follow with a cell beside each for a cross."""
        lists = Counter(_options(self.sample.outlines[number], anchor.phrase.last) for number, anchor in anchors)
        if len(options := lists.most_common(1)[0][0]) > 1:
            asked = rule.varied(replace(rule.field, options=list(options)))
            values = [self._sourced(asked, number, _place(anchor)) for number, anchor in anchors]
            if any(value.parts for value in values):
                yield asked.field, values, {"options"}

    def _headed(self, rule: Rule) -> Iterator[tuple[Field, list[Found], set[str]]]:
        places = [(n, (at, 0, 0)) for n, finder in enumerate(self.finders) for at in finder.header_positions(rule)[:1]]
        if places:
            yield from self._rows(rule, places[:MOST_DOCUMENTS], "header")

    def _rows(
        self, rule: Rule, places: list[tuple[int, Part]], way: str
    ) -> Iterator[tuple[Field, list[Found], set[str]]]:
        """A table down to its first labelled row, and to its end."""
        for each, ways in ((rule, {way}), (rule.varied(replace(rule.field, to="section")), {way, "all rows"})):
            yield each.field, [self._sourced(each, number, label) for number, label in places], ways

    def _sourced(self, rule: Rule, number: int, label: Part) -> Found:
        source = self.finders[number].source(rule, "")
        parts = tuple(source.found.parts) if source else ()
        return Found(number, label, parts, parts)


def _place(anchor: Anchor) -> Part:
    phrase = anchor.phrase
    return phrase.last, phrase.start if phrase.last == phrase.at else 0, phrase.end


def _options(outline: Outline, label: int) -> tuple[str, ...]:
    """The cells after a position that each have an empty or crossed cell to their right."""
    cells = [slot for slot in dict.fromkeys(outline.slots[label + 1 : label + 60]) if slot is not outline.slots[label]]
    worded = [slot for slot in cells if slot is None or cell_text(outline, slot) not in CROSSES]
    boxed = takewhile(
        lambda s: s and s.rightwards() and cell_text(outline, s.rightwards()[0]) in {"", *CROSSES}, worded
    )
    return tuple(squeeze(cell_text(outline, slot)) for slot in boxed if slot)
