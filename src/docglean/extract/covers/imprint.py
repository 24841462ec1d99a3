"""The date, the report numbers and the publisher among a cover's lines."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from docglean.extract.covers.guesses import SURE_ODDS, Guess, Scored, signs_of
from docglean.extract.covers.lines import CoverLine, CoverPage, Range, joined, ranges_of
from docglean.extract.covers.numbers import find_numbers, number_text
from docglean.extract.types import FoundDate, parse_date
from docglean.text import letters

LEAST_ODDS = -2.5
LEAST_NUMBER_ODDS = -1.0
FURTHER_NUMBER = 0.0
MOST_NUMBERS = 3
_PERIOD = -3.0
"""What a line loses that gives two dates as a period."""
MOST_PUBLISHER_LINES = 3


class _Dated(NamedTuple):
    odds: float
    iso: str
    page: CoverPage
    line: CoverLine
    found: FoundDate


class _Numbered(NamedTuple):
    odds: float
    page: CoverPage
    line: CoverLine
    ranges: list[Range]
    number: str


def best_date(pages: list[Scored]) -> Guess | None:
    """The likeliest date, as precise as any likely line prints it."""
    dated = [
        _Dated(
            odds + scored.trust + _PERIOD * ("period" in line.cues.inside and len(line.dates) > 1),
            line_date(line, found),
            scored.page,
            line,
            found,
        )
        for scored in pages
        for odds, line in scored.ranked("date")
        if line.dates and (found := max(reversed(line.dates), key=lambda date: len(date.iso) != 4))
    ]
    best = max(dated, key=lambda date: date.odds, default=None)
    if best is None or best.odds < LEAST_ODDS:
        return None
    odds = best.odds
    finer = [date for date in dated if date.iso.startswith(best.iso) and date.odds >= min(odds, max(0, odds - 3))]
    best = max(finer, key=lambda date: (len(date.iso), date.odds))
    rival = max([date.odds for date in dated if not best.iso.startswith(date.iso)], default=-SURE_ODDS)
    margin = min(odds, odds - rival) if best.found.iso else LEAST_ODDS
    support = float(sum(best.iso.startswith(date.iso) for date in dated) > 1)
    line, (start, end, _) = best.line, best.found
    ranges = line.cut(start, end)
    signs = signs_of(margin, support, best.page, [line])
    return Guess(best.page, [line], ranges, line.text[start:end], best.iso, signs)


def line_date(line: CoverLine, found: FoundDate) -> str:
    """The date, or just its year where day and month could be either way round."""
    return found.iso or (parse_date(line.text[found.start : found.end], "dmy") or "")[:4]


def best_numbers(pages: list[Scored]) -> Guess | None:
    """Every likely number, once."""
    ranked = [(odds + s.trust, s.page, line) for s in pages for odds, line in s.ranked("identifier")]
    ranked.sort(key=lambda entry: -entry[0])
    found = [
        _Numbered(odds, page, line, line.cut(start, end), number_text(line.text[start:end]))
        for odds, page, line in ranked
        if odds >= max(min(ranked[0][0], LEAST_NUMBER_ODDS), LEAST_ODDS)
        for start, end in find_numbers(line)
    ]
    keys = [letters(entry.number) for entry in found]
    # "No. 809" repeats "CL-TR-809".
    taken = [
        entry
        for at, (entry, key) in enumerate(zip(found, keys, strict=True))
        if (not at or entry.odds > FURTHER_NUMBER)
        and len(key) > 1
        and keys.index(key) == at
        and not any(key in other != key for other in keys)
    ][:MOST_NUMBERS]
    if not taken:
        return None
    lines, ranges = [entry.line for entry in taken], [part for entry in taken for part in entry.ranges]
    text, page = "\n".join(joined(entry.ranges) for entry in taken), taken[0].page
    signs = signs_of(taken[0].odds, float(len(taken) > 1), page, lines)
    return Guess(page, lines, ranges, text, [entry.number for entry in taken], signs)


def best_publisher(pages: list[Scored]) -> Guess | None:
    """The likeliest issuing body, with the likely lines next to it."""
    ranked = [(odds + scored.trust, scored, line) for scored in pages for odds, line in scored.ranked("publisher")]
    odds, scored, line = max(ranked, key=lambda entry: entry[0])
    if odds < LEAST_NUMBER_ODDS:
        return None
    lines, likely = [line], scored.odds["publisher"]
    while len(lines) < MOST_PUBLISHER_LINES:
        first, last = lines[0], lines[-1]
        if (above := first.above) and first.gap < 1 and (likely[above.at] > 0 or _wraps(above, first)):
            lines.insert(0, above)
        elif (below := last.below) and below.gap < 1 and (likely[below.at] > 0 or _wraps(last, below)):
            lines.append(below)
        else:
            break
    text = lines[0].text
    for upper, lower in pairwise(lines):
        text += (" " if _wraps(upper, lower) or text.endswith(",") else ", ") + lower.text
    text = text.strip(" ,;")
    signs = signs_of(odds, float(len(lines) > 1), scored.page, lines)
    return Guess(scored.page, lines, ranges_of(lines), text, text, signs)


def _wraps(upper: CoverLine, lower: CoverLine) -> bool:
    """Whether one name runs over both lines."""
    joins = ("link" in upper.cues.closing and upper.is_organisation) or (
        lower.words[:1] in (["of"], ["and"], ["for"]) and upper.is_organisation
    )
    return joins and upper.style == lower.style
