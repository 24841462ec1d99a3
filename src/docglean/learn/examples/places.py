"""Where a typed text is printed in a document."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from docglean.document import Paragraph
from docglean.extract.types import find_dates, parse_date, parse_number
from docglean.text import letters, without_numbers

Range = tuple[Paragraph, int, int]
Place = list[Range]

MOST_PLACES = 6
ITEMS_APART = 3
"""Paragraphs. An affiliation and an address may stand between two names."""

_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_PRINTED_NUMBER = re.compile(r"(?<![\w.,])-?\d+(?:[.,'\xa0\u202f]\d+)*(?!\w)")
_GROUPED_DIGITS = re.compile(r"\d[.,]\d")
_FIRST_UNSPACED = "\u0e00"
"""From Thai on, scripts may have no spaces, so a value can begin at any character."""


def places_of(text: str, paragraphs: list[Paragraph]) -> list[Place]:
    """The first places that print the text, whatever their case and spacing, or that print the same date or number."""
    for found in (
        _as_typed(text, paragraphs),
        _as_meant(text, paragraphs),
        # Automatic numbers are no part of a paragraph's text.
        _as_typed(without_numbers(text), paragraphs),
        _one_by_one(text, paragraphs),
    ):
        if places := list(islice(found, MOST_PLACES)):
            return places
    return []


def printed_at(place: Place) -> str:
    return "\n".join(paragraph.text[start:end] for paragraph, start, end in place)


def _as_typed(text: str, paragraphs: list[Paragraph]) -> Iterator[Place]:
    if not (key := letters(text)):
        return
    keys = [letters(paragraph.text) for paragraph in paragraphs]
    starts = [0, *accumulate(map(len, keys))]
    everything, at = "".join(keys), -1
    while (at := everything.find(key, at + 1)) >= 0:
        first, last = bisect_right(starts, at) - 1, bisect_right(starts, at + len(key) - 1) - 1
        opening, closing = paragraphs[first].text, paragraphs[last].text
        start, end = _offset(opening, at - starts[first]), _offset(closing, at + len(key) - 1 - starts[last]) + 1
        if is_inside_token(opening, start) or is_inside_token(closing, end):
            continue
        start, end = _with_signs(text.strip(), opening, start, closing, end)
        place = _between(paragraphs, first, start, last, end)
        # A number's signs are part of it: 1.5 is not 15.
        if not key.isdigit() or _digits(printed_at(place)) == _digits(text):
            yield place


def _one_by_one(text: str, paragraphs: list[Paragraph]) -> Iterator[Place]:
    """Names or terms, typed between semicolons or surname first, that are printed close together."""
    items = [item for item in re.split("[;\n]", text) if letters(item)]
    spellings = [(item, " ".join(reversed(item.split(",")))) for item in items]
    found = [[p for each in pair for p in islice(_as_typed(each, paragraphs), MOST_PLACES)] for pair in spellings]
    first, *rest = found or [[]]
    positions = {id(paragraph): at for at, paragraph in enumerate(paragraphs)}
    for opening in first:
        at, start, end = positions[id(opening[0][0])], opening[0][1], opening[-1][2]
        reached = positions[id(opening[-1][0])], end
        for places in rest:
            ends = [(positions[id(place[-1][0])], place[-1][2]) for place in places]
            following = min((each for each in ends if each > reached), default=None)
            if following is None or following[0] > reached[0] + ITEMS_APART:
                break
            reached = following
        else:
            yield _between(paragraphs, at, start, *reached)


def _between(paragraphs: list[Paragraph], first: int, start: int, last: int, end: int) -> Place:
    return [
        (paragraphs[n], start if n == first else 0, end if n == last else len(paragraphs[n].text))
        for n in range(first, last + 1)
        if paragraphs[n].text.strip()
    ]


def _offset(text: str, count: int) -> int:
    """The offset of the character that holds the letter after so many."""
    for offset, character in enumerate(text):
        count -= len(letters(character))
        if count < 0:
            return offset
    return len(text) - 1


def is_inside_token(text: str, offset: int) -> bool:
    """Whether a cut at this offset would part a word, or a number from its decimals or thousands."""
    pair = text[offset - 1 : offset + 1] if offset else ""
    if len(pair) < 2 or max(pair) >= _FIRST_UNSPACED:
        return False
    around = (found.span() for found in _GROUPED_DIGITS.finditer(text, max(offset - 2, 0), offset + 2))
    return pair.isalpha() or pair.isdigit() or any(start < offset < end for start, end in around)


def _digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _signs(text: str) -> str:
    return "".join(text.split())


def _with_signs(typed: str, opening: str, start: int, closing: str, end: int) -> tuple[int, int]:
    """The range widened by the currency signs, brackets and stops that the typed text has at its ends."""
    inner = [offset for offset, character in enumerate(typed) if character.isalnum()] or [0]
    for sign in reversed(_signs(typed[: inner[0]])):
        if (before := opening[:start].rstrip()).endswith(sign):
            start = len(before) - 1
    for sign in _signs(typed[inner[-1] + 1 :]):
        if (after := closing[end:].lstrip()).startswith(sign):
            end = len(closing) - len(after) + 1
    return start, end


def _as_meant(text: str, paragraphs: list[Paragraph]) -> Iterator[Place]:
    """A spreadsheet gives a date or number in its own spelling, not the document's."""
    for paragraph in paragraphs if _ISO_DATE.fullmatch(text) else ():
        for date in find_dates(paragraph.text):
            printed = paragraph.text[date.start : date.end]
            if text in (date.iso, parse_date(printed, "dmy"), parse_date(printed, "mdy")):
                yield [(paragraph, date.start, date.end)]
    for paragraph in paragraphs if _PLAIN_NUMBER.fullmatch(text) else ():
        for number in _PRINTED_NUMBER.finditer(paragraph.text):
            if float(text) in (parse_number(number[0], "."), parse_number(number[0], ",")):
                yield [(paragraph, *number.span())]
