"""From labels to places: one label may be several fields, by its section, and may stand inside another's value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container

from msgspec import Struct

from docglean.extract.labels.anchors import Anchor
from docglean.extract.labels.regions import Part, Regions
from docglean.learn.sample import Sample
from docglean.templates.model import Direction

CAPTION_LINES = 2
"""A title among a page's first lines is the whole form's, and no section's."""
REPEATS = 0.3
"""A label stands for several fields, or for rows, when it repeats in this share of its documents."""


class Sight(Struct):
    """A label in one document."""

    document: int
    anchor: Anchor


class Place(Struct):
    """A field in the making."""

    key: str
    sights: list[Sight]
    """The first in each document."""
    section: str = ""
    where: Direction = "after"
    nested: bool = False
    """It stands inside the value of its section's label."""
    repeats: bool = False


def always(_: Anchor) -> bool:
    return True


def parts_towards(regions: Regions, anchor: Anchor, where: Direction, inner: Container[str]) -> list[Part] | None:
    """The text on one side of a label, which the labels that stand inside its value do not end."""
    towards = {"right": regions.right, "below": regions.below}.get(where, regions.after)
    return towards(anchor, lambda other: other.name not in inner)


def direction(sample: Sample, regions: list[Regions], sights: list[Sight], inner: Container[str]) -> Direction:
    """Where a label's values lie, decided by all its documents together."""
    own: Counter[Direction] = Counter()
    filled: Counter[Direction] = Counter()
    room: Counter[Direction] = Counter()
    inline = paged = titles = boxes = 0
    directions: tuple[Direction, ...] = ("after", "right", "below")
    for sight in sights:
        cut, phrase = regions[sight.document], sight.anchor.phrase
        paragraph = cut.outline.paragraphs[phrase.at]
        inline += bool(cut.inline(sight.anchor, always))
        slot = cut.outline.slots[phrase.at]
        paged += bool(paragraph.lines) and (slot is None or cut.shares_cell(sight.anchor, slot))
        boxes += sample.is_box(slot) and phrase.form != "colon"
        titles += paragraph.kind == "heading" and slot is None
        for where in directions:
            parts = parts_towards(cut, sight.anchor, where, inner)
            room[where] += parts is not None
            filled[where] += bool(parts)
            own[where] += any(not sample.static_at(sight.document, at) for at, _, _ in parts or ())
    half = len(sights) / 2
    if inline > half and own["after"] >= own["right"] / 2:
        return "after"
    if boxes > half:
        return "after" if filled["after"] or not filled["below"] else "below"
    if paged > half:
        # On a page, reading order says little about which text is whose.
        if (filled["right"] > half / 2 and filled["right"] >= filled["below"] / 2) or (
            filled["right"] and not filled["below"]
        ):
            return "right"
        beside = sum(regions[s.document].label_beside(s.anchor) for s in sights) > half
        return (
            "below" if beside and titles <= half and filled["below"] else "right" if beside and not titles else "after"
        )
    if own["after"] > max(own["right"], own["below"] / 2) or (
        own["after"] and not filled["right"] and not filled["below"]
    ):
        return "after"
    if filled["right"] and (own["right"] or not own["below"] or (filled["right"] > half and room["below"] <= half)):
        return "right"
    if filled["below"] and (own["below"] or (room["right"] <= half and not filled["after"])):
        return "below"
    return "right" if room["right"] > half else "below" if room["below"] > half and not filled["after"] else "after"


def find_places(sample: Sample, regions: list[Regions]) -> list[Place]:
    """The places of all labels, in the order in which the documents have them."""
    titles, inner = _titles(regions), _inner(sample, regions)
    sights: dict[str, list[tuple[Sight, str, bool]]] = defaultdict(list)
    for number, cut in enumerate(regions):
        counts = Counter(anchor.name for anchor in cut.anchors)
        opened: list[Anchor] = []
        for anchor in cut.anchors:
            outer = inner[number].get(anchor.phrase.at) if inner[number].get(anchor.phrase.at) != anchor.name else None
            around = [a.name for a in opened if a.name != anchor.name and _reaches(cut, a, anchor)]
            sights[anchor.name].append((Sight(number, anchor), outer or (around or [""])[-1], bool(outer)))
            caption = anchor.phrase.at < CAPTION_LINES and cut.outline.paragraphs[anchor.phrase.at].lines
            if anchor.name in titles and counts[anchor.name] == 1 and not caption:
                opened.append(anchor)
    places = [place for key, found in sights.items() for place in _split(key, _parted(found, regions))]
    return _in_order(places, regions)


def inner_keys(places: list[Place], outer: Place) -> set[str]:
    return {place.key for place in places if place.nested and place.section == outer.key}


def _parted(found: list[tuple[Sight, str, bool]], regions: list[Regions]) -> list[tuple[Sight, str, bool]]:
    """A label that stands twice in every document, under one title, takes the label before it as its section."""
    times = Counter(Counter((sight.document, section) for sight, section, _ in found).values())
    if times[2] < 0.8 * times.total():
        return found
    parted = []
    for sight, section, inside in found:
        anchors = regions[sight.document].anchors
        counts = Counter(anchor.name for anchor in anchors)
        before = [a.name for a in anchors if a.phrase.at < sight.anchor.phrase.at and counts[a.name] == 1]
        parted.append((sight, before[-1] if before and not inside else section, inside))
    return parted


def _split(key: str, found: list[tuple[Sight, str, bool]]) -> list[Place]:
    counts = Counter(sight.document for sight, _, _ in found)
    repeated = sum(count > 1 for count in counts.values()) >= max(2, REPEATS * len(counts))
    nested = sum(inside for _, _, inside in found) > len(found) / 2
    sections: dict[str, list[Sight]] = defaultdict(list)
    for sight, section, inside in found:
        if repeated or inside == nested:
            sections[section if repeated or nested else ""].append(sight)
    insides = {section for _, section, inside in found if inside}
    places = []
    for section, sights in sections.items():
        firsts = list({sight.document: sight for sight in reversed(sights)}.values())[::-1]
        again = len({s.document for s in sights if s not in firsts}) >= max(2, REPEATS * len(firsts))
        places.append(Place(key, firsts, section, nested=section in insides, repeats=again))
    most = max(len(place.sights) for place in places)
    places = [place for place in places if len(place.sights) >= min(most, max(2, most / 3))]
    if len(places) == 1 and not places[0].nested:
        places[0].section = ""
    return places


def _reaches(regions: Regions, title: Anchor, anchor: Anchor) -> bool:
    at = title.phrase.at
    outline = regions.outline
    is_heading = outline.paragraphs[at].kind == "heading" and outline.slots[at] is None
    return not is_heading or anchor.phrase.at < outline.section_end(at)


def _titles(regions: list[Regions]) -> set[str]:
    """The labels that open a section: headings, and those that the next label follows at once."""
    votes: dict[str, list[bool]] = defaultdict(list)
    for cut in regions:
        outline = cut.outline
        for anchor in cut.anchors:
            at, slot = anchor.phrase.last, outline.slots[anchor.phrase.at]
            heading = outline.paragraphs[at].kind == "heading" and slot is None
            blank = anchor.phrase.form == "colon" and (
                cut.label_beside(anchor) or not outline.paragraphs[at].style.bold
            )
            alone = not (slot and slot.rightwards()) and not cut.inline(anchor, always) and not blank
            below = slot is not None and cut.below(anchor, always) is not None
            votes[anchor.name].append(heading or (alone and at + 1 in cut.opening and not below))
    holders = Counter(name for cut in regions for name in {anchor.name for anchor in cut.anchors})
    return {
        key
        for key, found in votes.items()
        if sum(found) >= 0.9 * len(found) and len(regions) / 2 <= holders[key] >= 0.8 * len(found)
    }


def _inner(sample: Sample, regions: list[Regions]) -> list[dict[int, str]]:
    """For each document, the label in whose value cell a position stands, where that cell holds lesser labels."""
    found: list[dict[int, str]] = []
    for cut in regions:
        outline, inside = cut.outline, {}
        for anchor in cut.anchors:
            slot, phrase = outline.slots[anchor.phrase.at], anchor.phrase
            if slot is None or slot.first != phrase.at or cut.inline(anchor, always) or cut.shares_cell(anchor, slot):
                continue
            row = slot.row + slot.cell.row_span
            beside = slot.rightwards()[:1]
            below = slot.under(row) if row < len(slot.grid.rows) and not beside else []
            for cell in beside + (below if len(below) == 1 else []):
                opener = cut.opening.get(cell.first) if not cell.empty else None
                peer = opener is not None and (
                    (opener.phrase.last + 1 == cell.end and not cut.inline(opener, always))
                    or (
                        outline.paragraphs[cell.first].style.bold >= outline.paragraphs[slot.first].style.bold
                        and outline.paragraphs[cell.first].style.italic == outline.paragraphs[slot.first].style.italic
                        and cell.cell.shaded == slot.cell.shaded
                        and sample.key_counts[opener.phrase.key] >= sample.key_counts[phrase.key]
                        and (opener.phrase.form == "colon") == (phrase.form == "colon")
                    )
                )
                if not peer:
                    inside.update(dict.fromkeys(range(cell.first, cell.end), anchor.name))
        found.append(inside)
    return found


def _in_order(places: list[Place], regions: list[Regions]) -> list[Place]:
    """The fullest document's order, with each other place put after the one that precedes it where it stands."""
    by_document: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for number, place in enumerate(places):
        for sight in place.sights:
            by_document[sight.document].append((sight.anchor.phrase.at, sight.anchor.phrase.start, number))
    order: list[int] = []
    for document in sorted(range(len(regions)), key=lambda d: -len(by_document[d])):
        position = 0
        for _, _, number in sorted(by_document[document]):
            if number not in order:
                order.insert(position, number)
            position = order.index(number) + 1
    return [places[number] for number in order]
