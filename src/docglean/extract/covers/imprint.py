"""The date, the report numbers and the publisher among a cover's lines."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from docglean.extract.covers.guesses import SURE_ODDS, Guess, Scored, signs_of
from docglean.extract.covers.lines import CoverLine, CoverPage, joined, ranges_of
from docglean.extract.covers.numbers import find_numbers, number_text
from docglean.extract.types import FoundDate, parse_date
from docglean.text import letters

LEAST_ODDS = -2.0
LEAST_NUMBER_ODDS = -1.0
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
    numbers: dict[str, str] = {}
    taken = []
    for odds, page, line in ranked:
        for start, end in find_numbers(line) if odds >= LEAST_NUMBER_ODDS else ():
            number = number_text(line.text[start:end])
            if len(numbers) < MOST_NUMBERS and len(number) > 2 and not any(letters(number) in key for key in numbers):
                numbers[letters(number)] = number
                taken.append((odds, page, line, line.cut(start, end)))
    if not taken:
        return None
    lines, ranges = [entry[2] for entry in taken], [found for entry in taken for found in entry[3]]
    page = taken[0][1]
    signs = signs_of(taken[-1][0], float(len(taken) > 1), page, lines)
    return Guess(page, lines, ranges, "\n".join(joined(entry[3]) for entry in taken), list(numbers.values()), signs)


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
