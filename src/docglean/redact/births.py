"""Dates of birth, by the words before them or by their label."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from docglean.extract.types import find_dates
from docglean.redact.vocabulary import printed_cues

_REACH = 70
_CUE = re.compile(
    rf"(?<![a-zà-ž])(?:{'|'.join(map(re.escape, printed_cues('birth')))})(?![a-zà-ž])".replace("\\ ", r"[ _-]?"),
    re.IGNORECASE,
)
_IN_FIGURES = re.compile(r"(?<!\d)(?:\d{1,4} ?[-./ ] ?\d{1,2} ?[-./ ] ?\d{2,4}|\d{8}|\d{6})(?!\d)")
_BETWEEN = re.compile(r"(?: ?\([^()]*\))?[^\d\n\t:;]{0,35}?[\s:：.]*")
"""Such as a hint on the format, or "in Leeds on"."""


def find_births(text: str) -> Iterator[str]:
    for cue in _CUE.finditer(text):
        after = text[cue.end() : cue.end() + _REACH]
        for start, end in _dates(after)[:1]:
            if _BETWEEN.fullmatch(after, 0, start) and not re.search(r"\w{4}\. ", after[:start]):
                yield after[start:end]


def labelled_births(values: Iterable[tuple[str, str]]) -> Iterator[str]:
    """From labels and their values."""
    for label, value in values:
        if len(value) < _REACH and _CUE.search(label):
            yield from (value[start:end] for start, end in _dates(value)[:1])


def _dates(text: str) -> list[tuple[int, int]]:
    """The first comes first, and of two that start together the longer."""
    spans = [(date.start, date.end) for date in find_dates(text)] + [
        found.span() for found in _IN_FIGURES.finditer(text)
    ]
    return sorted(spans, key=lambda span: (span[0], -span[1]))
