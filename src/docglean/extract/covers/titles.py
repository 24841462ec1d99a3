"""The title among a cover's lines, and its version in another language."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from docglean.extract.covers.guesses import Guess, Scored, signs_of
from docglean.extract.covers.lines import CoverLine, CoverPage, Range, joined
from docglean.extract.covers.vocabulary import common_words, in_other_languages, label_end
from docglean.text import fold, squeeze

MOST_LINES = 12
LEAST_ODDS = -4.5
"""A line less likely than this neither starts nor ends a title."""
NO_TITLE = -5.0
"""The score of finding no title."""
LINE_BONUS = 0.5
"""Added to each line's odds, since a title is more often cut short than run on."""
RIVAL = 1.0
HOPELESS = 12.0
"""A run that has fallen this far behind the best single line is not followed further."""
EDITION_WORDS = 5
LATER_PAGE = -2.5
EDGE_WEIGHT = 1.3
"""What the odds of starting and ending a title count for, beside those of being part of one."""
SKIPPED_LINE, SKIPPED_ASIDE = -4.0, -0.5
"""The cost of passing over a line between two of the title's, and over one beside them."""
_NOTE_MARKS = "*∗†‡§¹² "
_FORM_LABEL = re.compile(r"(?:TITLE|Title) ?(?:[._…][ ._…]*| (?=(?:THE|The|AN?|An) [A-Za-z]))(?=\w)")
"""Before a dotted line or an article, the word is a label on any page, unlike in "TITLE INSURANCE"."""
_SCANNED_LABEL = re.compile(r"(?:TITLE (?=[A-Z][a-z])|Title (?=[A-Z]))(?![IVX]+\b)")
_WORD = re.compile(r"[^\W_]+")
_WORN_LETTERS = {"P": "R", "F": "E", "G": "C", "T": "I", "0": "O", "1": "I"}
"""What a typewriter's capital is read as when a stroke is faint or blotted, and what it is."""
SHORTEST_RESPELT = 7
_DOTTED_LINE = re.compile(r"\.\.+")


class _Span(NamedTuple):
    score: float
    page: CoverPage
    lines: list[CoverLine]


def best_title(pages: list[Scored]) -> Guess | None:
    """The likeliest run of lines. Pages that print the same title add up."""
    by_text: dict[str, list[_Span]] = {}
    for scored in pages:
        for span in _spans(scored):
            span = span if scored is pages[0] else span._replace(score=span.score + LATER_PAGE)
            by_text.setdefault("".join([line.key for line in span.lines]), []).append(span)
    weights = {text: sum(math.exp(span.score) for span in spans) for text, spans in by_text.items() if text}
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None or weights[best] < math.exp(NO_TITLE):
        return None
    rivals = math.exp(NO_TITLE) + sum(weight for text, weight in weights.items() if text != best)
    _, page, lines = by_text[best][0]
    if not (text := title_text(page, lines)):
        return None
    signs = signs_of(math.log(weights[best] / rivals), float(len(by_text[best]) > 1), page, lines)
    return Guess(page, lines, _ranges(lines), text, text, signs)


def title_text(page: CoverPage, lines: list[CoverLine]) -> str:
    """The lines as one title, with a colon where only the type sets the subtitle off."""
    parts = [_own_ranges(lines[0], first=True)]
    for last, line in pairwise(lines):
        if _opens_subtitle(page, last, line):
            parts.append([])
        parts[-1] += _own_ranges(line, first=False)
    text = ": ".join(filter(None, map(joined, parts)))
    return _without_specks(text) if page.scanned else text


def _without_specks(text: str) -> str:
    """A scanned title without a form's dotted lines and, if it is English, with its everyday words mended."""
    text = squeeze(_DOTTED_LINE.sub(" ", text))
    return text if in_other_languages(text, "the") else _WORD.sub(lambda word: _respelt(word[0]), text)


def _respelt(word: str) -> str:
    """The everyday word that differs from this one only by an accent, or by a worn letter in a long word."""
    known = common_words()
    if fold(word) in known:
        return _plain(word)
    if len(word) >= SHORTEST_RESPELT and word.isupper():
        for worn, whole in _WORN_LETTERS.items():
            for mended in (word[:at] + whole + word[at + 1 :] for at, sign in enumerate(word) if sign == worn):
                if fold(mended) in known:
                    return mended
    return word


def _plain(word: str) -> str:
    return "".join(fold(sign).upper() if sign.isupper() else fold(sign) for sign in word)


def _opens_subtitle(page: CoverPage, last: CoverLine, line: CoverLine) -> bool:
    runs_on = "link" in last.cues.closing or line.text[0].islower() or not last.text[-1].isalnum()
    if runs_on or line.shares_row(last) or not line.text[0].isalnum():
        return False
    return not page.same_size(last, line) or (not page.scanned and last.style.bold != line.style.bold)


def _ranges(lines: list[CoverLine]) -> list[Range]:
    return [found for line in lines for found in _own_ranges(line, first=line is lines[0])]


def _own_ranges(line: CoverLine, *, first: bool) -> list[Range]:
    """The line without a label before it or a note's mark behind it."""
    start = label_end(line.text, "title-label") if first else 0
    if first and (word := _FORM_LABEL.match(line.text) or (line.legibility < 1 and _SCANNED_LABEL.match(line.text))):
        start = word.end()
    return line.cut(start, len(line.text.rstrip(_NOTE_MARKS)))


def _spans(scored: Scored) -> Iterator[_Span]:
    """Each run of lines, scored by its lines' odds and the chances that it starts, goes on and ends as it does."""
    odds, lines = scored.odds, scored.page.lines
    starts, ends = odds["title start"], odds["title end"]
    # A line has one role, so what speaks for another speaks against the title.
    rivals = map(max, odds["author"], odds["date"], odds["identifier"], odds["publisher"])
    inside = [own + LINE_BONUS - RIVAL * max(rival, 0) for own, rival in zip(odds["title"], rivals, strict=True)]
    least = max(NO_TITLE, *inside) - HOPELESS
    for first in lines:
        if inside[first.at] < LEAST_ODDS or (first.text.islower() and "link" in first.cues.whole):
            continue
        score, taken = _log_chance(starts[first.at]), list[CoverLine]()
        for line in lines[first.at : first.at + MOST_LINES]:
            gain = inside[line.at] + (_log_chance(-starts[line.at]) + _log_chance(-ends[taken[-1].at]) if taken else 0)
            if inside[line.at] >= LEAST_ODDS and line.text[-1] != ":" and (line is first or _may_end(line)):
                yield _Span(score + gain + _log_chance(ends[line.at]), scored.page, [*taken, line])
            skipping = SKIPPED_LINE if line.overlaps(first) and len(line.key) > 3 else SKIPPED_ASIDE
            if line is first or gain > skipping:
                taken.append(line)
            score += gain if line is first else max(gain, skipping)
            if score < least:
                break


def _may_end(line: CoverLine) -> bool:
    """An edition statement is no part of a title, and a tiny word on its own is a "by", however it was misread."""
    is_numbered = "numbered-edition" in line.cues.opening and (not line.key.isalpha() or len(line.words) == 1)
    is_edition = len(line.words) <= EDITION_WORDS and (is_numbered or "edition" in line.cues.closing)
    return not is_edition and not (len(line.key) < 3 and line.text.islower())


def _log_chance(odds: float) -> float:
    return EDGE_WEIGHT * (min(odds, 0) - math.log1p(math.exp(-abs(odds))))
