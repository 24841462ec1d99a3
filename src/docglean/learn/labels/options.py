"""Finding the options that are ticked with a cross in the next cell, and the label that they answer."""

from __future__ import annotations

from itertools import takewhile

from docglean.document.outline import Slot
from docglean.extract.labels.content import CROSSES, cell_text
from docglean.learn.labels.marked import Sight
from docglean.learn.labels.places import Place
from docglean.text import squeeze


def crossed_after(place: Place, following: list[Place]) -> list[str]:
    """The options that follow a label; none unless several do, and some document crosses one."""
    if _is_option(place) or any(sight.inline() for sight in place.sights):
        return []
    first = place.sights[0]
    options = list(takewhile(_is_option, following))
    if not options or not any(_next_cell(sight) for option in options for sight in option.sights):
        return []
    sights = [next((s for s in option.sights if s.document == first.document), option.sights[0]) for option in options]
    slots = [
        (s.outline, s.slot)
        for s in sights
        if s.slot and sights[0].slot and s.slot.grid.first == sights[0].slot.grid.first
    ]
    between = range(first.phrase.last + 1, sights[0].at)
    # The first option may have passed for the label's value.
    passed = [(first.outline, slot) for at in between if (slot := first.outline.slots[at]) and _has_box(first, slot)]
    if len(between) > 2 or any(sight.varies(sight.towards("right")) for sight in place.sights):
        return []
    texts = [squeeze(cell_text(outline, slot)) for outline, slot in passed[:1] + slots]
    return texts if len(texts) > 1 else []


def _has_box(sight: Sight, slot: Slot) -> bool:
    beside = slot.rightwards()[:1]
    return bool(beside) and cell_text(sight.outline, beside[0]) in {"", *CROSSES}


def _next_cell(sight: Sight) -> str:
    return cell_text(sight.outline, sight.slot.rightwards()[0]) if sight.slot else ""


def _is_option(place: Place) -> bool:
    return all(sight.slot is not None and not sight.has_colon and _has_box(sight, sight.slot) for sight in place.sights)
