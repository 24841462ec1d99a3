"""Text that passed for labels one by one, and is seen to be something else once all are marked."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile

from docglean.document.phrases import has_ticks
from docglean.learn.labels.marked import Marked, Sight
from docglean.learn.labels.sample import NEARLY_ALL

SHORT_LABEL = 5
"""Words."""
LONG_LEAD = 10
"""Words. A longer sentence before short labels leads into them and is none of them."""
LISTING_LINES = 3
REPEATED = 1.5
"""Times a document."""


def instructions(marked: Marked) -> set[str]:
    """What only leads from a heading to its one answer: "Please describe the site:"."""
    votes: Counter[str] = Counter()
    for sights in marked.sights:
        for place, heading in enumerate(sights):
            if heading.is_heading and not heading.inline():
                under = list(takewhile(lambda s: not s.is_heading and s.slot is None, sights[place + 1 :]))
                votes.update(sight.key for sight in _leads(marked, heading, under))
    return {key for key, count in votes.items() if count > 0.7 * marked.times[key]}


def _leads(marked: Marked, heading: Sight, under: list[Sight]) -> list[Sight]:
    static = marked.sample.static_at
    lead = [s for s in under if all(static(s.document, at) for at in range(heading.at + 1, s.at))]
    if not lead or (first := lead[0]).words <= 2 or first.regions.label_beside(first.anchor):
        return []
    if first.floats:
        lead = list(takewhile(lambda sight: not sight.towards("right"), lead))
    if not lead or any(has_ticks(p.text) for p in first.outline.paragraphs[first.at - 1 : first.phrase.last + 2]):
        return []
    peers = [s for s in under[1:] if (s.look, s.phrase.form) == (first.look, first.phrase.form)]
    answered = [s.words for s in peers if s not in lead or s.words < SHORT_LABEL]
    if answered and not first.words > LONG_LEAD > max(answered):
        return []
    return [s for s in lead if first.words > SHORT_LABEL or not s.inline()]


def incidental(marked: Marked) -> set[str]:
    """Labels in running text that come and go, and repeat or are counted: "Note 2", or a line item's words."""
    stems = Counter(key.rstrip("0123456789") for key in marked.holders)
    votes: Counter[str] = Counter()
    for sight in marked:
        if sight.key[-1].isdigit() and stems[sight.key.rstrip("0123456789")] > 1 and _is_step(marked, sight):
            votes[sight.key] += 1
            continue
        key, paged = sight.key, bool(sight.paragraph.lines)
        optional = marked.holders[key] < NEARLY_ALL * marked.sample.size
        repeats = marked.times[key] > REPEATED * marked.holders[key]
        counted = key[-1].isdigit() and stems[key.rstrip("0123456789")] > 1
        plain = paged and not (sight.paragraph.style.bold or sight.is_heading or marked.sample.is_box(sight.slot))
        if sight.slot and not sight.floats:
            votes[key] += plain and optional and repeats
        else:
            weak = plain and not sight.has_colon and (optional or repeats or _heads_listing(sight))
            votes[key] += weak or (optional and (repeats or counted))
    return {key for key, count in votes.items() if count > marked.times[key] / 2}


def _is_step(marked: Marked, sight: Sight) -> bool:
    """Whether a counted label is one of a run that is all of another label's value: "Procedure:", "Step 1:"."""
    stem, before = sight.key.rstrip("0123456789"), [s for s in marked.sights[sight.document] if s.at < sight.at]
    lead = next((other for other in reversed(before) if other.key.rstrip("0123456789") != stem), None)
    return lead is not None and bool(sight.inline()) and not (sight.floats or sight.slot or lead.towards("after"))


def _heads_listing(sight: Sight) -> bool:
    """Whether a label is one of a row over many lines: the header of a table that the page's layout did not show."""
    return sight.regions.label_beside(sight.anchor) and len(sight.towards("below") or ()) > LISTING_LINES
