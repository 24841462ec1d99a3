"""Where a typed text is printed in a document."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from docglean.document import Paragraph
from docglean.extract.types import find_dates, parse_date, parse_number
from docglean.text import letters

Range = tuple[Paragraph, int, int]
Place = list[Range]

MOST_PLACES = 6

_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_PRINTED_NUMBER = re.compile(r"(?<![\w.,])-?\d+(?:[.,'\xa0\u202f]\d+)*(?!\w)")
_LIST_NUMBER = re.compile(r"^[ \t]*\(?(?:\d{1,2}(?:\.\d+)*|[A-Za-z]|[ivx]+)[.)、](?!\d)", re.MULTILINE)
_FIRST_UNSPACED = "\u0e00"
"""From Thai on, scripts may have no spaces, so a value can begin at any character."""


def places_of(text: str, paragraphs: list[Paragraph]) -> list[Place]:
    """The first places that print the text, whatever their case and spacing, or that print the same date or number."""
    for found in (
        _as_typed(text, paragraphs),
        _as_meant(text, paragraphs),
        # Automatic numbers are no part of a paragraph's text.
        _as_typed(without_numbers(text), paragraphs),
    ):
        if places := list(islice(found, MOST_PLACES)):
            return places
    return []


def without_numbers(text: str) -> str:
    """A text without the list numbers that open its lines."""
    return _LIST_NUMBER.sub("", text)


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
        if _inside_word(opening, start) or _inside_word(closing, end):
            continue
        start, end = _with_signs(text.strip(), opening, start, closing, end)
        place = [
            (paragraphs[n], start if n == first else 0, end if n == last else len(paragraphs[n].text))
            for n in range(first, last + 1)
            if paragraphs[n].text.strip()
        ]
        # A number's signs are part of it: 1.5 is not 15.
        if not key.isdigit() or _digits(printed_at(place)) == _digits(text):
            yield place


def _offset(text: str, count: int) -> int:
    """The offset of the character that holds the letter after so many."""
    for offset, character in enumerate(text):
        count -= len(letters(character))
        if count < 0:
            return offset
    return len(text) - 1


def _inside_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1] if offset else ""
    return len(pair) == 2 and max(pair) < _FIRST_UNSPACED and (pair.isalpha() or pair.isdigit())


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
