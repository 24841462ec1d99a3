"""The issuing body among a cover's lines."""

from __future__ import annotations

import re
from itertools import pairwise

from docglean.extract.covers.guesses import SURE_ODDS, Guess, Scored, Signs, bounded
from docglean.extract.covers.lines import CoverLine, ranges_of
from docglean.extract.names import classify
from docglean.text import letters

MOST_PUBLISHERS = 5
MOST_LINES = 3
LEAST_ODDS = -4.5
SMALL_PRINT = 0.75
"""Times the title's size."""
_NOTICE = re.compile(
    r"^(?:(?:©|\(c\)|copyright\b(?: c\b)?)[ ,:]*)+(?:\d{4}(?:[-–, ]+\d{2,4})*[ ,.–-]*)?(?:by )?"
    r"|^(?:published|issued) by:? |[ ,./]*all rights reserved.*|[ ,]+(?:© )?\d{4}(?:[-–]\d{2,4})?\.?$",
    re.IGNORECASE,
)


def possible_publishers(pages: list[Scored]) -> list[Guess]:
    """The likeliest lines, each with the likely lines next to it, and the holders of copyrights."""
    lines = [
        (odds + scored.trust, scored, line)
        for scored in pages
        for odds, line in scored.ranked("publisher")
        if (odds > LEAST_ODDS or "©" in line.text) and line not in scored.page.stamped and line not in scored.title
    ]
    guesses: dict[str, Guess] = {}
    for odds, scored, line in sorted(lines, key=lambda entry: -entry[0]):
        run = _whole_name(line, scored)
        name = run[0].text
        for upper, lower in pairwise(run):
            name += (" " if _wraps(upper, lower) or name.endswith(",") else ", ") + lower.text
        key = letters(name := without_copyright(name))
        is_name = any(map(str.isalpha, key)) and not key.startswith(("www", "http")) and "@" not in name
        if is_name and key not in guesses and (len(guesses) < MOST_PUBLISHERS or "©" in line.text):
            rival = max([-SURE_ODDS, *(odds for odds, _, other in lines if other not in run and key not in other.key)])
            signs = {"prior": bounded(min(odds, odds - rival)) / 2, "odds": odds, "lead": odds - rival}
            signs |= _signs(name, run, scored, pages)
            fault = "check that this body issued the report, as it is set like a subtitle" * _is_subtitle(
                run[0], scored
            )
            guesses[key] = Guess(scored.page, run, ranges_of(run), name, name, 0.0, signs, fault=fault)
    return list(guesses.values())


def _signs(name: str, run: list[CoverLine], scored: Scored, pages: list[Scored]) -> Signs:
    reading, key, first = classify(name), letters(name), run[0]
    others = [line for each in pages for line in each.page.lines if line not in run]
    return {
        "lines": len(run),
        "words": len(name.split()),
        "body": reading.body,
        "person": reading.person,
        "no name": reading.none,
        "only a unit": all("unit" in line.cues.inside for line in run),
        "copyright": "©" in first.text or "rights" in first.cues.inside,
        "in a sentence": first.case == "sentence",
        "for a client": scored.page.headings()[first.at] == "client",
        "later page": scored is not pages[0],
        "mentions": sum(key in line.key for line in others) + scored.setting.other_pages.count(key),
        "in an address": any(key[:8] in line.key for line in others if "@" in line.text or "www." in line.text),
        "in author property": key in scored.setting.author_property,
        "top": first.top,
    }


def _whole_name(line: CoverLine, scored: Scored) -> list[CoverLine]:
    run, odds = [line], scored.odds["publisher"]
    while len(run) < MOST_LINES:
        first, last = run[0], run[-1]
        above, below = first.above, last.below
        if above and first.gap < 1 and (odds[above.at] > 0 or _wraps(above, first)):
            run.insert(0, above)
        elif below and below.gap < 1 and (odds[below.at] > 0 or _wraps(last, below) or _is_part(last, below)):
            run.append(below)
        else:
            break
    return run


def without_copyright(text: str) -> str:
    return _NOTICE.sub("", text).strip(" ,;*†‡§")


def _is_subtitle(line: CoverLine, scored: Scored) -> bool:
    """Whether it stands under the title in type as large, and nothing else on the page is near that size."""
    page, above = scored.page, line.above
    if above is None or above not in scored.title or not page.same_size(above, line):
        return False
    rest = [other.style.size for other in page.lines if other is not line and other not in scored.title]
    return bool(rest) and max(rest) < SMALL_PRINT * line.style.size


def _is_part(upper: CoverLine, lower: CoverLine) -> bool:
    """Whether a division is followed by the body to which it belongs."""
    is_name = not lower.cues.inside & {"address", "kind"} and not any(map(str.isdigit, lower.text))
    is_body = lower.is_organisation or (lower.case != "sentence" and len(lower.words) > 2 and not lower.name_likeness)
    return "unit" in upper.cues.inside and upper.style == lower.style and is_name and is_body


def _wraps(upper: CoverLine, lower: CoverLine) -> bool:
    """Whether one name runs over both lines."""
    joins = ("link" in upper.cues.closing and upper.is_organisation) or (
        lower.words[:1] in (["of"], ["and"], ["for"]) and upper.is_organisation
    )
    return joins and upper.style == lower.style
