"""A cover as printed lines with their place, style and neighbours, for paged and flowing documents alike."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from docglean.document import Paragraph, Style
from docglean.extract.covers.vocabulary import Cues, common_words, cues_of, words_of
from docglean.extract.types import FoundDate, find_dates, looks_like_organisation, name_likeness
from docglean.extract.types.names import LIKELY
from docglean.text import letters, squeeze

SAME_SIZE = 0.06
"""Sizes that differ by no more than this share are one size."""
SAME_SCANNED_SIZE = 0.2
WIDE_SPACE = 1.9
"""Times the narrowest space of its line."""
HEADINGS = ("by", "advisor", "official", "client", "thesis", "section")
HEADING_WORDS = 7
LONGEST_BYLINE = 30
"""Words. A longer line is prose."""

_SPECKS = re.compile(r"^[\"'`·.,~-]+ ?|(?<=[a-zA-Z]{2}) ?['`·~]$|(?<=[a-z]{3}) [A-Za-z]$")
_SMUDGED_STOP = re.compile(r"(?<=\b[A-Z])[:!;、](?= ?[A-Z])")

Range = tuple[Paragraph, int, int]


@dataclass(eq=False)
class CoverLine:
    """A printed line, or one column of it. The box's sides are shares of the page's width and height."""

    ranges: list[Range]
    """One, unless the layout took a wide space for a break."""
    left: float
    top: float
    right: float
    bottom: float
    style: Style
    legibility: float = 1.0
    """The OCR's confidence in its least certain word."""
    at: int = 0
    align: str = "left"
    above: CoverLine | None = field(default=None, repr=False)
    below: CoverLine | None = field(default=None, repr=False)
    beside: CoverLine | None = field(default=None, repr=False)
    """The line before it in the same row."""

    @cached_property
    def text(self) -> str:
        return " ".join([paragraph.text[start:end] for paragraph, start, end in self.ranges])

    @property
    def paragraph(self) -> Paragraph:
        return self.ranges[0][0]

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def key(self) -> str:
        return letters(self.text)

    @cached_property
    def cues(self) -> Cues:
        return cues_of(self.words)

    @cached_property
    def dates(self) -> list[FoundDate]:
        return find_dates(self.text, years=True)

    @cached_property
    def byline(self) -> str:
        """The text without a scan's specks, and with a semicolon where a wide space alone parts two names."""
        if (clean := _SMUDGED_STOP.sub(".", _SPECKS.sub("", self.text))) != self.text:
            return clean
        if not 3 < len(self.words) < 10 or "," in self.text:
            return self.text
        words = [(paragraph, word) for paragraph, start, end in self.ranges for word in paragraph.words(start, end)]
        gaps = [right.box[0] - left.box[2] for (_, left), (_, right) in pairwise(words)]
        if not gaps or max(gaps) < (wide := max(WIDE_SPACE * min(gaps), self.style.size / 2)):
            return self.text
        marks = [*("; " if gap >= wide else " " for gap in gaps), ""]
        return "".join(p.text[word.start : word.end] + mark for (p, word), mark in zip(words, marks, strict=True))

    @cached_property
    def name_likeness(self) -> float:
        if len(self.words) > LONGEST_BYLINE or (self.text.isascii() and sum(map(str.isupper, self.text)) < 2):
            return 0.0
        if len(self.words) > 6 and sum(word.islower() for word in self.text.split()) > len(self.words) / 2:
            return 0.0
        likeness = max(name_likeness(text) for text in {self.text, self.byline})
        return (
            0.0 if likeness <= LIKELY and common_words().issuperset(w for w in self.words if len(w) > 2) else likeness
        )

    @cached_property
    def is_organisation(self) -> bool:
        return looks_like_organisation(self.text)

    @cached_property
    def case(self) -> str:
        """Upper, title or sentence case. Short words such as "of" do not count against title case."""
        if self.text.isupper():
            return "upper"
        initials = [word[0] for word in self.text.split() if len(word) > 4 and word[0].isalpha()] or [self.text[0]]
        return "sentence" if any(initial.islower() for initial in initials) else "title"

    @cached_property
    def heading(self) -> str:
        """The cue, such as "by", with which this line governs those below it; empty if it has none."""
        cues = self.cues
        telling = cues.opening | cues.closing if len(self.words) <= HEADING_WORDS else cues.closing & {"by"}
        return next((cue for cue in HEADINGS if cue in telling or (cue == "thesis" and cue in cues.inside)), "")

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def gap(self) -> float:
        """How many lines would fit between this line and the one above it."""
        if self.above is None:
            return self.top / self.height
        return (self.top - self.above.bottom) / min(self.height, self.above.height)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0.004)

    def cut(self, first: int, last: int) -> list[Range]:
        """The ranges of characters `first` to `last` of the text."""
        found, offset = [], 0
        for paragraph, start, end in self.ranges:
            low, high = max(start + first - offset, start), min(start + last - offset, end)
            if low < high:
                found.append((paragraph, low, high))
            offset += end - start + 1
        return found

    def overlaps(self, other: CoverLine) -> bool:
        """Whether the two lines share a column."""
        return self.left < other.right and other.left < self.right

    def shares_row(self, other: CoverLine) -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > min(self.height, other.height) / 2


@dataclass(eq=False)
class CoverPage:
    """The lines of one page, row by row."""

    number: int
    lines: list[CoverLine]
    scanned: bool = False
    flowing: bool = False

    def headings(self) -> list[str]:
        """For each line, the cue that opens it, or else that of a label above it with only names between."""
        found: list[str] = []
        for line in self.lines:
            before = line.beside if line.beside and line.beside.heading else line.above
            if line.heading in line.cues.opening or before is None:
                found.append(line.heading if line.heading in line.cues.opening else "")
            elif before.name_likeness or "@" in before.text or (found[before.at] == "client" and line.gap < 3.5):
                found.append(found[before.at])
            else:
                is_label = before.text.endswith(":") or "by" in before.words[-1:] or "by" in before.cues.whole
                found.append(before.heading if is_label else "")
        return found

    def same_size(self, one: CoverLine, other: CoverLine) -> bool:
        sizes = one.style.size, other.style.size
        return max(sizes) - min(sizes) <= max(sizes) * (SAME_SCANNED_SIZE if self.scanned else SAME_SIZE)


def ranges_of(lines: Iterable[CoverLine]) -> list[Range]:
    return [found for line in lines for found in line.ranges]


def joined(ranges: Iterable[Range]) -> str:
    """The ranges as running text. A word that a line's end broke is whole again."""
    text, last = "", None
    for paragraph, start, end in ranges:
        piece = paragraph.text[start:end]
        if last is not None and last[0] is paragraph and last[1] == start:
            text += piece
        elif text.endswith("-") and text[-2:-1].isalpha():
            text = text[:-1] + piece if piece[:1].islower() else text + piece
        else:
            text += " " + piece
        last = paragraph, end
    return squeeze(text)
