"""A cover as printed lines with their place, style and neighbours, for paged and flowing documents alike."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from docglean.document import Box, Page, Paragraph, Style, enclose
from docglean.extract.covers.vocabulary import Cues, common_words, cues_of, words_of
from docglean.extract.types import FoundDate, find_dates, looks_like_organisation, name_likeness
from docglean.extract.types.names import LIKELY
from docglean.text import letters, squeeze

TOP_LINES, BOTTOM_LINES = 60, 12
"""Of a dense page, only so many lines are kept: metadata stands at its head or its foot."""
SAME_SIZE = 0.06
"""Sizes that differ by no more than this share are one size."""
SAME_SCANNED_SIZE = 0.2
ALIGNED = 0.025
"""Of the page's width."""
TYPED_SPACE, TYPED_REACH = 1.9, 0.03
"""The widest space within a scanned line: in ems, or as a share of the page's width."""
WIDE_SPACE = 1.9
"""Times the narrowest space of its line."""
HEADINGS = ("by", "advisor", "official", "client", "thesis", "section")
HEADING_WORDS = 7
LONGEST_BYLINE = 30
"""Words. A longer line is prose."""

_FLOW_WIDTH, _FLOW_HEIGHT, _FLOW_MARGIN, _FLOW_SIZE = 612.0, 792.0, 72.0, 11.0
_CHARACTER_WIDTH, _LEADING, _PARAGRAPH_SPACE = 0.5, 1.2, 0.6
_SPECKS = re.compile(r"^[\"'`·.,~-]+ ?|(?<=[a-zA-Z]{2}) ?['`·~]$|(?<=[a-z]{3}) [A-Za-z]$")
_SMUDGED_STOP = re.compile(r"(?<=\b[A-Z])[:!;、](?= ?[A-Z])")
_PIECE = re.compile(r"[^\t\n]+")
_SPACES = re.compile(r"\S(?:.*\S)?")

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


def printed_page(page: Page, number: int) -> CoverPage:
    """The lines of a page that has boxes."""
    width, height = page.width or _FLOW_WIDTH, page.height or _FLOW_HEIGHT
    lines = []
    for paragraph in page.paragraphs():
        for line in paragraph.lines:
            for start, end in _pieces(paragraph.text, line.start, line.end):
                words = [word for word in line.words if word.start < end and word.end > start]
                box = enclose(word.box for word in words) if words else line.box
                lines.append(_placed(paragraph, start, end, box, width, height))
                lines[-1].legibility = min([word.confidence for word in words], default=1.0)
    rows = _rows([line for line in lines if not _is_noise(line, page.scanned, width / height)])
    if page.scanned:
        rows = [_mended(row, width) for row in rows]
    return CoverPage(number, _linked(rows), scanned=page.scanned)


def flowing_page(paragraphs: Iterable[Paragraph], number: int = 1) -> CoverPage:
    """The lines that the paragraphs would make if they were printed, as far as their style tells."""
    lines, top = [], _FLOW_MARGIN
    for paragraph in paragraphs:
        size = paragraph.style.size or _FLOW_SIZE
        for start, end in _wrapped(paragraph, size):
            width = min((end - start) * size * _CHARACTER_WIDTH, _FLOW_WIDTH - 2 * _FLOW_MARGIN)
            spare = _FLOW_WIDTH - 2 * _FLOW_MARGIN - width
            left = _FLOW_MARGIN + {"left": 0, "center": spare / 2, "right": spare}[paragraph.align]
            lines.append(_placed(paragraph, start, end, (left, top, left + width, top + size), _FLOW_WIDTH, 1.0))
            top += size * _LEADING
        top += size * (_PARAGRAPH_SPACE if paragraph.text.strip() else _LEADING)
    height = max(_FLOW_HEIGHT, top + _FLOW_MARGIN)
    for line in lines:
        line.top, line.bottom = line.top / height, line.bottom / height
    return CoverPage(number, _linked(_rows(lines)), flowing=True)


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


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches between tabs and line breaks that hold a letter or a digit, without the spaces around them."""
    for piece in _PIECE.finditer(text, start, end):
        if (inner := _SPACES.search(text, *piece.span())) and any(map(str.isalnum, inner[0])):
            yield inner.span()


def _wrapped(paragraph: Paragraph, size: float) -> Iterator[tuple[int, int]]:
    text = paragraph.text
    room = max(int((_FLOW_WIDTH - 2 * _FLOW_MARGIN) / (size * _CHARACTER_WIDTH)), 1)
    for start, end in _pieces(text, 0, len(text)):
        rows = textwrap.wrap(
            text[start:end], room, replace_whitespace=False, break_long_words=False, break_on_hyphens=False
        )
        for row in filter(str.strip, rows):
            start = text.index(row, start) + len(row)
            yield start - len(row), start


def _placed(paragraph: Paragraph, start: int, end: int, box: Box, width: float, height: float) -> CoverLine:
    left, top, right, bottom = box
    style = _style(paragraph, start, end)
    return CoverLine([(paragraph, start, end)], left / width, top / height, right / width, bottom / height, style)


def _style(paragraph: Paragraph, start: int, end: int) -> Style:
    """The style of most of the range, so that a large initial or a note's mark does not count."""
    if not paragraph.changes:
        return paragraph.style
    shares: dict[Style, int] = {}
    for (first, style), (last, _) in pairwise([(0, paragraph.style), *paragraph.changes, (end, paragraph.style)]):
        shares[style] = shares.get(style, 0) + max(min(last, end) - max(first, start), 0)
    return max(shares, key=shares.__getitem__)


def _is_noise(line: CoverLine, scanned: bool, aspect: float) -> bool:
    """A stamp that runs up the margin, or a speck that OCR took for a letter."""
    is_upright = len(line.key) > 4 and line.height > (line.right - line.left) * aspect
    return is_upright or (scanned and len(line.key) == 1 and line.text.isascii() and line.text != "A")


def _mended(row: list[CoverLine], width: float) -> list[CoverLine]:
    """A typewriter's spaces are as wide as the gaps between columns of print, so its lines come in pieces."""
    mended = row[:1]
    for line in row[1:]:
        last = mended[-1]
        sizes = line.style.size, last.style.size
        reach = max(TYPED_SPACE * max(sizes) / width, TYPED_REACH)
        if min(len(last.words), len(line.words)) == 1 and last.style == line.style:
            reach *= 1.6  # a lone word is seldom a column
        if line.left - last.right > reach or max(sizes) > 1.6 * min(sizes):
            mended.append(line)
            continue
        longer = max(last, line, key=lambda piece: piece.right - piece.left)
        legibility = min(last.legibility, line.legibility)
        ranges = last.ranges + line.ranges
        mended[-1] = CoverLine(ranges, last.left, longer.top, line.right, longer.bottom, longer.style, legibility)
    return mended


def _rows(lines: list[CoverLine]) -> list[list[CoverLine]]:
    rows: list[list[CoverLine]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if (
            rows
            and any(map(line.shares_row, rows[-1][:3]))
            and not any(other.left < line.middle < other.right for other in rows[-1])
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _linked(rows: list[list[CoverLine]]) -> list[CoverLine]:
    lines = [line for row in rows for line in row]
    lines = lines[:TOP_LINES] + lines[TOP_LINES:][-BOTTOM_LINES:]
    for at, line in enumerate(lines):
        line.at = at
        for other in reversed(lines[:at]):
            if other.shares_row(line):
                line.beside = line.beside or other
            elif other.overlaps(line):
                line.above = other
                other.below = other.below or line
                break
    for line in lines:
        line.align = _alignment(line)
    return lines


def _alignment(line: CoverLine) -> str:
    """Edges shared with a neighbour of another length decide; else the line's place on the page."""
    if not line.paragraph.lines:
        return line.paragraph.align
    for other in (line.above, line.below):
        if other and abs((other.right - other.left) - (line.right - line.left)) > 2 * ALIGNED:
            offsets = {
                "left": abs(other.left - line.left),
                "center": abs(other.middle - line.middle),
                "right": abs(other.right - line.right),
            }
            nearest = min(offsets, key=offsets.__getitem__)
            if offsets[nearest] < ALIGNED / 2:
                return nearest
    if abs(line.middle - 0.5) < 2 * ALIGNED:
        return "center"
    return "right" if line.left > 0.5 else "left"
