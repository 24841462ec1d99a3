"""Deciding where a label's values lie, by all of its documents together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container

from docglean.document.outline import on_one_line
from docglean.learn.labels.marked import Sight
from docglean.learn.labels.sample import Sample
from docglean.templates.model import Direction

SIDES: tuple[Direction, ...] = ("after", "right", "below")


def direction(sample: Sample, sights: list[Sight], inner: Container[str]) -> Direction:
    """The side on which the documents differ; failing that, the one that is filled, or that has room."""
    room: Counter[Direction] = Counter()
    filled: Counter[Direction] = Counter()
    own: Counter[Direction] = Counter()
    for sight in sights:
        for side in SIDES:
            parts = sight.towards(side, inner)
            room[side] += parts is not None
            filled[side] += bool(parts)
            own[side] += sight.varies(parts)
    half = len(sights) / 2
    if sum(bool(sight.inline()) for sight in sights) > half and own["after"] >= own["right"] / 2:
        return "after"
    if sum(sample.is_box(sight.slot) and not sight.has_colon for sight in sights) > half:
        return "after" if filled["after"] or not filled["below"] else "below"
    if sum(sight.floats for sight in sights) > half:
        return _on_page(sights, filled)
    if own["after"] > max(own["right"], own["below"] / 2) or (own["after"] and not filled["right"] + filled["below"]):
        return "after"
    if filled["right"] and (own["right"] or not own["below"] or filled["right"] > half >= room["below"]):
        return "right"
    if filled["below"] and (own["below"] or (room["right"] <= half and not filled["after"])):
        return "below"
    if room["right"] > half:
        return "right"
    return "below" if room["below"] > half and not filled["after"] else "after"


def _in_row(sight: Sight) -> bool:
    """Whether another label stands on a label's line, with nothing between them."""
    before, box = sight.outline.paragraphs[sight.at - 1].box, sight.paragraph.box
    follows = sight.at - 1 in sight.regions.opening and before and box and on_one_line(before, box)
    return bool(follows) or sight.regions.label_beside(sight.anchor)


def _on_page(sights: list[Sight], filled: Counter[Direction]) -> Direction:
    """Without cells, reading order says little about which text is whose."""
    half = len(sights) / 2
    if filled["right"] and (not filled["below"] or filled["right"] >= max(half, filled["below"]) / 2):
        return "right"
    in_row = sum(map(_in_row, sights)) > half
    if not in_row or sum(sight.is_heading for sight in sights) > half:
        return "after"
    return "below" if filled["below"] else "right"
