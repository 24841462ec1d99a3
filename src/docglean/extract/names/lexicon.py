"""What public lists say of a word: how much it is a forename, a surname, an ordinary word or a place.

`training/names` writes the table. It holds a checksum of each word, so that half a million load in milliseconds.
"""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from docglean.text import letters

FILE = Path(__file__).with_name("lexicon.npz")
ENDING_LENGTHS = (4, 3, 2)
_PLAIN_LETTERS = str.maketrans({"đ": "d", "ð": "d", "ł": "l", "ø": "o", "ı": "i", "æ": "ae", "œ": "oe"})


class Grades(NamedTuple):
    """Each is 0 where the lists lack the word, and grows with the logarithm of its frequency."""

    forename: int = 0
    surname: int = 0
    english: int = 0
    foreign: int = 0
    place: int = 0
    """Of a place's whole name."""
    body: int = 0
    """Of a body's whole name."""
    in_bodies: int = 0
    in_roles: int = 0
    in_titles: int = 0
    in_streets: int = 0
    spanish_surname: int = 0
    asian_surname: int = 0


def checksum(key: str) -> int:
    return crc32(key.encode("utf-8", "replace"))


def lexicon_key(text: str) -> str:
    """A word or a name of several words without case, accents, spaces or punctuation."""
    return letters(text).translate(_PLAIN_LETTERS)


def grades_of(text: str) -> Grades:
    return _look_up(lexicon_key(text))


def ending_grades(word: str) -> Grades:
    """How usual the word's longest listed ending is among forenames, surnames, ordinary words and places."""
    key = lexicon_key(word)
    return next((found for length in ENDING_LENGTHS if any(found := _look_up(f"-{key[-length:]}"))), Grades())


@lru_cache(maxsize=1 << 16)
def _look_up(key: str) -> Grades:
    checksums, rows, grades = _table()
    wanted = np.uint32(checksum(key))
    at = int(checksums.searchsorted(wanted))
    return Grades(*grades[rows[at]].tolist()) if at < len(checksums) and checksums[at] == wanted else Grades()


@cache
def _table() -> tuple[NDArray[np.uint32], NDArray[np.uint16], NDArray[np.uint8]]:
    """The sorted checksums, the row of each, and the distinct rows of grades."""
    with np.load(FILE) as stored:
        return stored["steps"].cumsum(dtype=np.uint32), stored["rows"], stored["grades"]
