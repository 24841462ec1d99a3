"""The title among a cover's lines, and its version in another language."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from docglean.extract.covers.guesses import Guess, Scored, signs_of
from docglean.extract.covers.lines import CoverLine, CoverPage, Range, joined
from docglean.extract.covers.vocabulary import label_end
from docglean.text import letters

MOST_LINES = 10
LEAST_ODDS = -4.0
"""A line less likely than this neither starts nor ends a title."""
NO_TITLE = -2.5
"""The score of finding no title."""
EDGE_WEIGHT = 0.5
"""What the odds of starting and ending a title count for, beside those of being part of one."""
SKIPPED_LINE = -2.0
"""The cost of passing over a line that stands between two of the title's."""
_NOTE_MARKS = "*∗†‡¹² "


class _Span(NamedTuple):
    score: float
    page: CoverPage
    lines: list[CoverLine]


def best_title(pages: list[Scored]) -> Guess | None:
    """The likeliest run of lines. Pages that print the same title add up."""
    by_text: dict[str, list[_Span]] = {}
    for scored in pages:
        for span in _spans(scored):
            by_text.setdefault(letters(joined(_ranges(span.lines))), []).append(span)
    weights = {text: sum(math.exp(span.score) for span in spans) for text, spans in by_text.items() if text}
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None or weights[best] < math.exp(NO_TITLE):
        return None
    rivals = math.exp(NO_TITLE) + sum(weight for text, weight in weights.items() if text != best)
    _, page, lines = by_text[best][0]
    text = title_text(page, lines)
    signs = signs_of(math.log(weights[best] / rivals), float(len(by_text[best]) > 1), page, lines)
    return Guess(page, lines, _ranges(lines), text, text, signs)


def title_text(page: CoverPage, lines: list[CoverLine]) -> str:
    """The lines as one title, with a colon where only the type sets the subtitle off."""
    parts: list[list[Range]] = []
    for line, found in zip(lines, _ranges(lines), strict=True):
        last = lines[lines.index(line) - 1]
        if not parts or _opens_subtitle(page, last, line):
            parts.append([])
        parts[-1].append(found)
    return ": ".join(map(joined, parts))


def _opens_subtitle(page: CoverPage, last: CoverLine, line: CoverLine) -> bool:
    runs_on = "link" in last.cues.closing or line.text[0].islower() or not last.text[-1].isalnum()
    if runs_on or line.shares_row(last) or not line.text[0].isalnum():
        return False
    return not page.same_size(last, line) or (not page.scanned and last.style.bold != line.style.bold)


def _ranges(lines: list[CoverLine]) -> list[Range]:
    """The lines without a label before them or a note's mark behind them."""
    return [
        (
            line.paragraph,
            line.start + (label_end(line.text, "title-label") if line is lines[0] else 0),
            line.start + len(line.text.rstrip(_NOTE_MARKS)),
        )
        for line in lines
    ]


def _spans(scored: Scored) -> Iterator[_Span]:
    inside, starts, ends = (scored.odds[name] for name in ("title", "title start", "title end"))
    lines = scored.page.lines
    for first in lines:
        if inside[first.at] < LEAST_ODDS:
            continue
        score, taken = EDGE_WEIGHT * starts[first.at], list[CoverLine]()
        for line in lines[first.at : first.at + MOST_LINES]:
            odds = inside[line.at]
            if odds >= LEAST_ODDS:
                yield _Span(score + odds + EDGE_WEIGHT * ends[line.at], scored.page, [*taken, line])
            skipping = SKIPPED_LINE if line.overlaps(first) and len(line.key) > 3 else 0.0
            if line is first or odds > skipping:
                taken.append(line)
            score += odds if line is first else max(odds, skipping)
