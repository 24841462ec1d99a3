"""What marks a title or a list of authors as a close call, however far it scored above its rivals."""

from __future__ import annotations

from docglean.extract.covers.authors import names_of
from docglean.extract.covers.guesses import Guess, Scored
from docglean.extract.covers.lines import CoverLine
from docglean.extract.covers.vocabulary import words_of

CLOSE_CALL = 0.75
"""The most confidence that a doubted value keeps."""
NEARLY_TITLE, BARELY_TITLE = -2.5, 1.0
"""Between these log-odds, a line at the title's edge could as well be in it as out of it."""
PROMINENT = 0.65
"""Times the title's size."""
NEAR_GAP = 2.5
NEAR_LINES = 2
SPARE_WORDS = 2
"""So many words of the bylines, such as "by" and "and", need be no part of a name."""


def doubt_of(field: str, guesses: dict[str, Guess], scored: Scored) -> str:
    """What a person should check in this field, which was read from `scored`; empty if nothing stands out."""
    taken = {line for guess in guesses.values() for line in guess.lines}
    if field == "title":
        return _title_doubt(guesses[field].lines, scored.odds["title"], taken)
    return _authors_doubt(guesses[field], taken) if field == "authors" else ""


def _title_doubt(lines: list[CoverLine], odds: list[float], taken: set[CoverLine]) -> str:
    first, last = lines[0], lines[-1]
    size = max(line.style.size for line in lines)
    for line in (first.above, last.below):
        if line is None or line in taken:
            continue
        is_subtitle = line is last.below and line.gap < NEAR_GAP and line.style.size > PROMINENT * size
        if odds[line.at] > NEARLY_TITLE or (is_subtitle and not (line.dates or line.name_likeness or line.heading)):
            return f'check whether "{line.text}" is part of the title'
    weakest = min(first, last, key=lambda line: odds[line.at])
    return f'check that "{weakest.text}" is part of the title' if odds[weakest.at] < BARELY_TITLE else ""


def _authors_doubt(guess: Guess, taken: set[CoverLine]) -> str:
    for line in guess.page.lines:
        is_near = any(abs(line.at - own.at) <= NEAR_LINES for own in guess.lines)
        is_unread = line in guess.lines and len(line.words) > 1 and not line.heading and not names_of([line])
        if is_unread or (is_near and line not in taken and not line.heading and line.name_likeness):
            return f'check whether "{line.text}" names an author'
    spare = sum(len(line.words) for line in guess.lines) - len(words_of(" ".join(guess.value)))
    return "check the authors, as their lines hold more than these names" if spare > SPARE_WORDS else ""
