"""Writing a template's fields from the labels and tables of a sample."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import groupby, takewhile

from docglean.document.outline import Outline
from docglean.document.phrases import Phrase, has_ticks
from docglean.extract.labels.anchors import Anchor
from docglean.extract.labels.exclusions import Exclusions
from docglean.extract.labels.regions import Part, Regions
from docglean.learn.aliases import find_aliases
from docglean.learn.boilerplate import boilerplate
from docglean.learn.labels import NEARLY_ALL, find_labels
from docglean.learn.places import CAPTION_LINES, Place, always, direction, find_places, inner_keys, parts_towards
from docglean.learn.sample import Sample, look
from docglean.learn.tables import Sighting, columns_of, find_tables
from docglean.templates.model import Column, Field
from docglean.text import bare_label, field_name, label_key, letters, squeeze

BODY_SUPPORT = 0.25
"""A heading or "Label:" that only looks like the template's must stand in this share of the documents."""
NESTED_SUPPORT = 0.7
SHORT_VALUE = 80
"""Characters."""


class Draft:
    """The fields of a sample, before they are tried on it."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.tables = find_tables(sample)
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.regions = self._cut(self._labels())
        self.fields: list[Field] = []
        self.ends: list[str] = []
        places = find_places(sample, self.regions)
        while questions := self._instructions(places):
            self.regions = self._cut([[a for a in cut.anchors if a.name not in questions] for cut in self.regions])
            places = find_places(sample, self.regions)
        self._nest(places)
        # Sub-headings that only some authors use are their own, and stay part of the value.
        own = {p.key for p in places if p.nested} - {
            p.key
            for p in places
            if not p.nested or len(p.sights) >= NESTED_SUPPORT * sample.size or self._among_ticks(p)
        }
        own |= self._incidental(places)
        places = [place for place in places if place.key not in own]
        self.regions = self._cut([[a for a in cut.anchors if a.name not in own] for cut in self.regions])
        for place in places:
            place.where = direction(sample, self.regions, place.sights, inner_keys(places, place))
        self._write(places)

    def label(self, key: str) -> list[str]:
        """A label's spellings, the commonest first, one for each key."""
        spellings: dict[str, str] = {}
        for text, _ in self.spellings[key].most_common():
            spellings.setdefault(label_key(text), text)
        return list(spellings.values())

    def _labels(self) -> list[list[Anchor]]:
        sample = self.sample
        sure, alike = find_labels(sample, self.tables)
        labels = [sorted(a + b, key=lambda p: (p.at, p.start)) for a, b in zip(sure, alike, strict=True)]
        keys = {phrase.key for phrases in sure for phrase in phrases}
        main = find_aliases(labels, keys)
        support = Counter(key for phrases in labels for key in {main[phrase.key] for phrase in phrases})
        kept = {main[key] for key in keys}
        if sample.size > 3:
            # Two documents on one subject share headings that are not the template's.
            in_cells = {
                main[p.key] for o, found in zip(sample.outlines, sure, strict=True) for p in found if o.slots[p.at]
            }
            kept = {key for key in kept if support[key] > 2 or key in in_cells}
        for outline, phrases, known in zip(sample.outlines, alike, sure, strict=True):
            forms = Counter(id(slot.grid) for phrase in known if (slot := outline.slots[phrase.at]))
            for phrase in phrases:
                slot = outline.slots[phrase.at]
                # A row that one author adds to the form is still a field.
                added = (
                    slot
                    and slot.first == phrase.at
                    and not slot.place
                    and (slot.rightwards() or phrase.form == "colon")
                )
                marked = slot and (slot.first == phrase.at or outline.paragraphs[phrase.at].style.bold)
                least = (
                    1
                    if slot and added and forms[id(slot.grid)] > 3
                    else 2
                    if marked
                    else max(3, BODY_SUPPORT * sample.size)
                )
                if support[main[phrase.key]] >= least:
                    kept.add(main[phrase.key])
        apart = _told_apart_by_hint(labels)
        found = []
        for phrases in labels:
            anchors = [
                Anchor(p, letters(p.text) if p.key in apart else main[p.key]) for p in phrases if main[p.key] in kept
            ]
            for anchor in anchors:
                text = squeeze(anchor.phrase.text).rstrip(" :：")
                self.spellings[anchor.name][text if anchor.phrase.key in apart else _trimmed(text)] += 1
            found.append(anchors)
        return found

    def _cut(self, anchors: list[list[Anchor]]) -> list[Regions]:
        starts = defaultdict(list)
        for sighting in (sighting for table in self.tables for sighting in table):
            starts[sighting.document].append(sighting.span.start)
        return [Regions(o, anchors[n], sorted(starts[n])) for n, o in enumerate(self.sample.outlines)]

    def _instructions(self, places: list[Place]) -> set[str]:
        """What looked like labels but only leads from a heading to its one answer: "Please describe:"."""
        votes: dict[str, list[bool]] = defaultdict(list)
        for number, cut in enumerate(self.regions):
            outline, lesser = cut.outline, set()
            for place, anchor in enumerate(cut.anchors):
                at = anchor.phrase.at
                if outline.slots[at] or outline.paragraphs[at].kind != "heading" or cut.inline(anchor, always):
                    continue
                under = list(takewhile(lambda a: self._in_body(outline, a), cut.anchors[place + 1 :]))  # noqa: B023
                lead = [a for a in under if all(self.sample.static_at(number, p) for p in range(at + 1, a.phrase.at))]
                if not lead or cut.label_beside(lead[0]) or has_ticks(outline.paragraphs[lead[0].phrase.at - 1].text):
                    continue
                if any(has_ticks(p.text) for p in outline.paragraphs[lead[0].phrase.last : lead[0].phrase.last + 2]):
                    continue
                words = len(lead[0].phrase.text.split())
                manner = look(outline, lead[0].phrase.at), lead[0].phrase.form
                peers = [a for a in under[1:] if (look(outline, a.phrase.at), a.phrase.form) == manner]
                answered = [a for a in peers if a not in lead or len(a.phrase.text.split()) < 5]
                if words > 2 and (not answered or words > 10 > max(len(a.phrase.text.split()) for a in answered)):
                    lesser |= {id(a) for a in lead if words > 5 or not cut.inline(a, always)}
            for anchor in cut.anchors:
                votes[anchor.name].append(id(anchor) in lesser)
        return {key for key, found in votes.items() if sum(found) > 0.7 * len(found)}

    @staticmethod
    def _in_body(outline: Outline, anchor: Anchor) -> bool:
        return outline.paragraphs[anchor.phrase.at].kind != "heading" and not outline.slots[anchor.phrase.at]

    def _nest(self, places: list[Place]) -> None:
        """Labels inside a heading's running text belong to its value: those of prose, and those that few documents have."""
        by_anchor = {id(sight.anchor): place for place in places for sight in place.sights}
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for number, cut in enumerate(self.regions):
            outline, outer = cut.outline, None
            later = {look(outline, a.phrase.at) for a in cut.anchors if not self._is_caption(a)}
            for anchor in cut.anchors:
                at, place = anchor.phrase.at, by_anchor.get(id(anchor))
                if outline.slots[at] is None and outline.paragraphs[at].kind == "heading":
                    outer = place and (anchor, place)
                elif outer and place and at < outline.section_end(outer[0].phrase.at):
                    slot = outline.slots[at]
                    if slot and any(len(row) > 1 for row in slot.grid.rows):
                        continue
                    prose = sum(end - start for _, start, end in cut.after(anchor, always)) > 2 * SHORT_VALUE
                    led = any(not self.sample.static_at(number, p) for p, _, _ in cut.after(outer[0], always))
                    optional = len(place.sights) < 0.8 * len(outer[1].sights)
                    within = led and (optional or bool(cut.inline(anchor, always)))
                    if self._is_caption(outer[0]) and look(outline, outer[0].phrase.at) not in later:
                        continue
                    if (prose and anchor.phrase.form == "colon") or within or slot or self._among_ticks(place):
                        votes[id(place)][outer[1].key] += 1
        for place in places:
            for key, count in votes[id(place)].most_common(1):
                if count > len(place.sights) / 2 and not place.nested and key != place.key:
                    place.section, place.nested = key, True

    def _incidental(self, places: list[Place]) -> set[str]:
        """Labels in running text that come and go, and repeat or are counted: "Note 2", or a line item's words."""
        stems = Counter(key.rstrip("0123456789") for key in {place.key for place in places})
        times = Counter(anchor.name for cut in self.regions for anchor in cut.anchors)
        holders = Counter(name for cut in self.regions for name in {anchor.name for anchor in cut.anchors})
        found = set()
        for place in places:
            cut, phrase = self.regions[place.sights[0].document], place.sights[0].anchor.phrase
            paragraph, slot = cut.outline.paragraphs[phrase.at], cut.outline.slots[phrase.at]
            if slot and not (paragraph.lines and cut.shares_cell(place.sights[0].anchor, slot)):
                continue
            optional = holders[place.key] < NEARLY_ALL * self.sample.size
            repeats = times[place.key] > 1.5 * holders[place.key]
            counted = place.key[-1].isdigit() and stems[place.key.rstrip("0123456789")] > 1
            plain = (
                paragraph.lines and phrase.form != "colon" and not paragraph.style.bold and paragraph.kind != "heading"
            )
            if (optional and (repeats or (counted and not paragraph.lines))) or (plain and (optional or repeats)):
                found.add(place.key)
        return found

    @staticmethod
    def _is_caption(anchor: Anchor) -> bool:
        return anchor.phrase.at < CAPTION_LINES and anchor.phrase.form == "whole"

    def _among_ticks(self, place: Place) -> bool:
        """Whether a label belongs to an option: it follows a tick box, and has no box of its own on its line."""
        hits = 0
        for sight in place.sights:
            paragraphs, phrase = self.sample.outlines[sight.document].paragraphs, sight.anchor.phrase
            paragraph = paragraphs[phrase.at]
            before = paragraph.text[: phrase.start] or (paragraphs[phrase.at - 1].text if phrase.at else "")
            plain = phrase.form == "colon" and not paragraph.style.bold and paragraph.kind != "heading"
            hits += plain and has_ticks(before) and not has_ticks(paragraph.text[phrase.end :]) and len(phrase.key) < 40
        return hits > len(place.sights) / 2

    def _is_title(self, place: Place) -> bool:
        """Whether a label has no room for a value, because a lesser label follows it at once."""
        for sight in place.sights:
            cut, phrase = self.regions[sight.document], sight.anchor.phrase
            paragraphs = cut.outline.paragraphs
            slot = cut.outline.slots[phrase.at]
            if not phrase.at and phrase.form == "whole" and paragraphs[0].lines and paragraphs[0].kind == "heading":
                continue
            beside = place.where == "right" and slot is None and cut.right(sight.anchor, always) is None
            if phrase.form == "colon" or not (place.where == "after" or beside) or cut.inline(sight.anchor, always):
                return False
            following = cut.next_end(sight.anchor, always)
            peer = following and look(cut.outline, following.phrase.at) == look(cut.outline, phrase.at)
            if peer and following and paragraphs[following.phrase.at].level == paragraphs[phrase.at].level:
                return False
            if any(not self.sample.static_at(sight.document, at) for at, _, _ in cut.after(sight.anchor, always)):
                return False
        return True

    def _is_constant(self, place: Place) -> bool:
        """Whether one short line or a set of options, the same everywhere, follows a heading."""
        cut, anchor = self.regions[place.sights[0].document], place.sights[0].anchor
        texts = [cut.outline.paragraphs[at].text for at, _, _ in cut.after(anchor, always)]
        heading = cut.outline.paragraphs[anchor.phrase.at].kind == "heading"
        return any(map(has_ticks, texts)) or (
            len(texts) == 1
            and len(texts[0]) < SHORT_VALUE
            and anchor.phrase.at > 0
            and (heading or anchor.phrase.at > 2)
        )

    def _write(self, places: list[Place]) -> None:
        inner = {place.key: inner_keys(places, place) for place in places}
        captions = self._captions(places)
        written: list[tuple[float, Field]] = []
        for order, place in enumerate(places):
            if id(place) in captions:
                continue
            if self._is_title(place) and not inner[place.key] and not self._is_constant(place):
                self.ends += self.label(place.key)
            else:
                written.append((order, self._field(place, inner[place.key])))
        for table in self.tables:
            caption = next((place for place in places if captions.get(id(place)) is table), None)
            field = Field(label=self.label(caption.key) if caption else [], columns=columns_of(table))
            field.section = self.label(caption.section) if caption and caption.section else []
            if not caption and len(table) >= 1.3 * len({sighting.document for sighting in table}):
                field.take = "all"
            written.append((places.index(caption) if caption else self._order(places, table[0]), field))
        for repeats, run in groupby(enumerate(places), key=lambda p: p[1].repeats and id(p[1]) not in captions):
            block = list(run)
            if repeats and (field := self._repeated([place for _, place in block])):
                written.append((block[-1][0] + 0.5, field))
        self.fields = [field for _, field in sorted(written, key=lambda pair: pair[0])]

    def _order(self, places: list[Place], sighting: Sighting) -> float:
        before = [
            (sight.anchor.phrase.at, order)
            for order, place in enumerate(places)
            for sight in place.sights
            if sight.document == sighting.document and sight.anchor.phrase.at < sighting.span.start
        ]
        return max(before, default=(0, -1))[1] + 0.4

    def _captions(self, places: list[Place]) -> dict[int, list[Sighting]]:
        """The table that each caption announces, by the caption's place."""
        by_anchor = {id(sight.anchor): place for place in places for sight in place.sights}
        captions: dict[int, list[Sighting]] = {}
        for table in list(self.tables):
            votes: Counter[int] = Counter()
            for sighting in table:
                cut, start = self.regions[sighting.document], sighting.span.start
                before = [a for a in reversed(cut.anchors) if a.phrase.at < start]
                over = [a for a in before[:3] if start in cut.under(a)[:2]]
                anchor = next(iter(over or before), None)
                if anchor and id(anchor) in by_anchor and self._announces(sighting, anchor):
                    votes[id(by_anchor[id(anchor)])] += 1
            documents = len({sighting.document for sighting in table})
            for place, count in votes.items():
                if count > documents / 2 and place not in captions:
                    # One header under several captions is several fields.
                    own = table if not any(found is table for found in captions.values()) else list(table)
                    self.tables += [own] if own is not table else []
                    captions[place] = own
        return captions

    def _announces(self, sighting: Sighting, anchor: Anchor) -> bool:
        cut, phrase = self.regions[sighting.document], anchor.phrase
        slot, grid = cut.outline.slots[phrase.at], sighting.header[0].grid
        if slot and slot is not grid.parent and not (grid.parent and grid.parent in slot.rightwards()):
            if any(not other.empty for other in slot.rightwards()) or (
                slot.grid is not grid and len(slot.grid.rows) > 1
            ):
                return False
        elif slot is None and (previous := cut.anchors[: cut.anchors.index(anchor)][-1:]):
            # The last of a run of "Label:" lines is merely blank.
            same = look(cut.outline, previous[0].phrase.at) == look(cut.outline, phrase.at)
            if same and phrase.form == "colon" and previous[0].phrase.at == phrase.at - 1:
                return False
        between = [at for at in range(phrase.last + 1, sighting.span.start) if at not in cut.opening]
        static = all(self.sample.static_at(sighting.document, at) for at in between)
        hint = (
            self.sample.text_counts[self.sample.texts[sighting.document][phrase.last]]
            >= self.sample.key_counts[phrase.key]
        )
        return static and (hint or not cut.inline(anchor, always))

    def _field(self, place: Place, inner: set[str]) -> Field:
        values: list[tuple[int, list[Part]]] = []
        for sight in place.sights:
            cut = self.regions[sight.document]
            parts = parts_towards(cut, sight.anchor, place.where, inner) or []
            if place.where != "after":
                parts = cut.inline(sight.anchor, always) + parts
            values.append((sight.document, Exclusions([]).clean(cut.outline, parts)))
        inside = {letters(text) for key in inner for text in self.spellings[key]}
        exclude = [text for text in boilerplate(self.sample, values) if letters(text) not in inside]
        return Field(
            label=self.label(place.key),
            section=[] if place.nested else self.label(place.section),
            inside=self.label(place.section) if place.nested else [],
            where=place.where,
            exclude=exclude,
            lines=1 if place.where == "after" and self._one_line(place, values, Exclusions(exclude)) else None,
        )

    def _one_line(self, place: Place, values: list[tuple[int, list[Part]]], exclusions: Exclusions) -> bool:
        """Whether a short value on its label's line is followed by running text that has no label."""
        short = followed = other = 0
        for sight, (number, parts) in zip(place.sights, values, strict=True):
            outline = self.sample.outlines[number]
            parts = exclusions.clean(outline, parts)
            if parts and parts[0][0] == sight.anchor.phrase.last and parts[0][2] - parts[0][1] <= SHORT_VALUE:
                short += 1
                followed += len(parts) > 1
                body = outline.slots[parts[0][0]] is None
                other += len(parts) > 1 and body and sum(end - start for _, start, end in parts[1:]) > SHORT_VALUE
        return short >= 0.8 * len(values) and other > followed / 2 and followed >= short / 2

    def _repeated(self, block: list[Place]) -> Field | None:
        section = self.label(block[0].section) if block[0].section else []
        # The labels of one block come about equally often in each document.
        counts = [Counter(anchor.name for anchor in cut.anchors) for cut in self.regions]
        lead = max(block, key=lambda place: sum(found[place.key] for found in counts))
        most = sum(found[lead.key] for found in counts)
        block = [p for p in block if p.section == lead.section and sum(found[p.key] for found in counts) >= most / 3]
        if len(block) < 2:
            return None
        return Field(section=section, take="all", columns=[Column(label=self.label(place.key)) for place in block])


def _told_apart_by_hint(labels: list[list[Phrase]]) -> set[str]:
    """The keys of labels that differ only in their brackets, such as "Height (min)" and "Height (max)"."""
    votes: Counter[str] = Counter()
    for phrases in labels:
        hints = defaultdict(list)
        for phrase in phrases:
            hints[phrase.key].append(letters(phrase.text[phrase.text.find("(") :]) if "(" in phrase.text else "")
        votes.update(key for key, found in hints.items() if len(set(found)) == len(found) > 1)
    return {key for key, count in votes.items() if count > max(1, len(labels) / 2)}


def _trimmed(label: str) -> str:
    """A label without a long hint, which would only clutter the template."""
    return (
        label
        if len(label) <= SHORT_VALUE // 2 or label_key(bare_label(label)) != label_key(label)
        else bare_label(label)
    )


def named(fields: list[Field], taken: dict[str, Field]) -> dict[str, Field]:
    """The fields under the names that a person would give them, none of which is taken."""

    def plain(field: Field) -> str:
        if field.label:
            return field_name(field.label[0])
        first = next((column.label[0] for column in field.columns if column.label[0]), "")
        return f"{field_name(first)}_table" if first else "heading"

    counts = Counter(map(plain, fields))
    found: dict[str, Field] = {}
    for field in fields:
        name = plain(field)
        if counts[name] > 1 or name in taken:
            outer = field.section or field.inside
            hint = field.label[0][field.label[0].find("(") :] if field.label and "(" in field.label[0] else ""
            name = (
                f"{'_'.join(field_name(outer[0]).split('_')[:3])}_{name}"
                if outer
                else f"{name}_{field_name(hint[1:])}"
                if hint
                else name
            )
        unique, number = name, 1
        while unique in found or unique in taken:
            number += 1
            unique = f"{name}_{number}"
        found[unique] = field
    return found
