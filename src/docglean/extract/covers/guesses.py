"""What the model's decoders take and give."""

from __future__ import annotations

from dataclasses import dataclass

from rapidfuzz import fuzz

from docglean.extract.covers.lines import CoverLine, CoverPage, Range

UNTITLED = -2.0
SAME_TITLE = 80
"""Percent."""
SURE_ODDS = 7.0
"""Log-odds beyond this say nothing more."""


@dataclass(eq=False)
class Scored:
    """A page with, by output of the classifier, the log-odds of each line."""

    page: CoverPage
    odds: dict[str, list[float]]
    titled: bool = True
    """The page prints the document's title."""

    @property
    def trust(self) -> float:
        """What the dates, numbers and bodies of a page lose for there being no title on it."""
        return 0.0 if self.titled else UNTITLED

    def without(self, title: list[CoverLine]) -> Scored:
        """The page after these lines, of this page or another, have been taken for the title."""
        taken = {line.at for line in title if line in self.page.lines}
        odds = {
            name: [-SURE_ODDS if at in taken else own for at, own in enumerate(row)] for name, row in self.odds.items()
        }
        longest = max((line.key for line in title), key=len)
        likely = "".join(line.key for odds, line in self.ranked("title") if odds > UNTITLED)
        return Scored(self.page, odds, bool(taken) or fuzz.partial_ratio(longest, likely) > SAME_TITLE)

    def only(self, *outputs: str) -> Scored:
        odds = {name: row if name in outputs else [-SURE_ODDS] * len(row) for name, row in self.odds.items()}
        return Scored(self.page, odds)

    def ranked(self, output: str) -> list[tuple[float, CoverLine]]:
        return list(zip(self.odds[output], self.page.lines, strict=True))


@dataclass(eq=False)
class Guess:
    """A whole value. Its signs are what its confidence is worked out from."""

    page: CoverPage
    lines: list[CoverLine]
    ranges: list[Range]
    text: str
    value: str | list[str]
    signs: list[float]


def signs_of(margin: float, support: float, page: CoverPage, lines: list[CoverLine]) -> list[float]:
    """By how much a guess beat its rivals, what else speaks for it, and how far its letters can be trusted."""
    legibility = min(line.legibility for line in lines)
    return [max(-SURE_ODDS, min(SURE_ODDS, margin)), support, float(page.scanned), 1 - legibility]
