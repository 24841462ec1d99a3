"""Report numbers inside a line."""

from __future__ import annotations

import re

from docglean.extract.covers.lines import CoverLine
from docglean.extract.covers.vocabulary import cues_of, words_of

_DASHES = str.maketrans("‐‑‒–—−", "------")
_CODE = re.compile(r"(?<![\w@.:/-])(?:[A-Z][A-Za-z&]*(?: ?[-/] ?-?|\.))*[A-Za-z]*\d\w*(?:(?:[-/.,]|-- ?| ?- )\w+)*")
_LINK = re.compile(r"https?:|www\.|doi\.org|@")
_BARE_LABEL = re.compile(
    r"(?:\w+ )?(?:report|document|publication|rapport|bericht|informe)? ?(?:no|nr|number|n|id)", re.I
)
_SUFFIX = re.compile(r",? \(?(?:Rev(?:ision|\.)?|Part|Vol(?:ume|\.)?) ?\w{1,3}\b\)?", re.I)
_ACRONYMS = re.compile(r"(?:\b[A-Z][A-Z/&-]{0,7} ){1,3}$")
_MOST_SERIES_WORDS = 6


def find_numbers(line: CoverLine) -> list[tuple[int, int]]:
    """The ranges of the line's text that could be report numbers, with the series' name if the number needs it."""
    text = line.text.translate(_DASHES)
    if _LINK.search(text):
        return []
    dates = [date for date in line.dates if date.iso and (len(date.iso) > 4 or date.end - date.start == len(text))]
    found: list[tuple[int, int]] = []
    for code in _CODE.finditer(text):
        start, end = code.span()
        if any(date.start <= start < date.end for date in dates) or (found and start < found[-1][1]):
            continue
        if suffix := _SUFFIX.match(text, end):
            end = suffix.end()
        before = found[-1][1] if found else 0
        found.append((before + _series_start(text[before:start], code[0]), end))
    return found


def number_text(printed: str) -> str:
    """The number with plain hyphens, and no space around them."""
    return re.sub(r" ?(?:-+|(/)) ?", lambda mark: mark[1] or "-", " ".join(printed.translate(_DASHES).split()))


def _series_start(lead: str, code: str) -> int:
    """Where, in the text before a code, the number begins."""
    words = words_of(lead)
    if not words or lead.rstrip().endswith(":") or (_BARE_LABEL.fullmatch(" ".join(words)) and len(words) < 3):
        return len(lead) if not words or code[0].isalpha() or words[0] in ("report", "no", "number") else 0
    if code[0].isalpha() and len(code) > 4:
        closing = cues_of(words).closing
        acronyms = None if closing & {"kind", "number"} else _ACRONYMS.search(lead)
        return acronyms.start() if acronyms else len(lead)
    series = re.split(r"[|•·;(]|\d,? ", lead)[-1].lstrip(" ,-")
    return len(lead) - len(series) if len(series.split()) <= _MOST_SERIES_WORDS else len(lead)
