"""One person's name as surname, forenames and suffix. Bylines and cleansing both read names through this."""

from __future__ import annotations

import re
from typing import NamedTuple

from docglean.extract.names import classify
from docglean.extract.names.features import PARTICLES, is_initials
from docglean.extract.names.lexicon import grades_of
from docglean.extract.types.words import words
from docglean.text import fold

_SUFFIXES = {"jr": "Jr.", "sr": "Sr.", "ii": "II", "iii": "III", "iv": "IV"}
_GLUED_INITIAL = re.compile(r"(?<=\.)(?=[^\W\d_]{2})")
_NOTE_LETTER = re.compile(r"(?<=[A-Z][a-z]|[a-z]{2}) [a-z]\s*$")
"""A raised letter, or a dagger that its font calls "y"."""
_ROLL_NUMBER = re.compile(r"\d+|\w*\d{4}\w*")
_SURE_SPLIT = 0.85
"""The probability from which a name is inverted."""
_MOST_JOINED_INITIALS = 3
_COMMON_FORENAME = 4


class NameParts(NamedTuple):
    """The words of a name as they were printed."""

    surname: list[str]
    forenames: list[str]
    is_sure: bool = True
    """False if the surname may as well begin elsewhere. The parts are then in their printed order."""

    def filed(self, suffix: str = "") -> str:
        """As "Surname, Forename, Jr.". An unsure name keeps its printed order, and so has no comma."""
        surname, forenames = _cased(self.surname).rstrip("."), _cased(self.forenames)
        if self.is_sure:
            return ", ".join(filter(None, [surname, forenames, suffix]))
        return " ".join(filter(None, [forenames, surname, suffix]))


def word_key(word: str) -> str:
    """A word as the lists have it."""
    return fold(word).replace(".", "").replace("-", "")


def is_joined_initials(word: str) -> bool:
    """As in "Lee AB". Next to a word in capitals it would show nothing."""
    return word.isupper() and len(key := word_key(word)) <= _MOST_JOINED_INITIALS and key not in _SUFFIXES


def is_forename(word: str) -> bool:
    return grades_of(word.partition("-")[0]).forename >= _COMMON_FORENAME


def is_particle(word: str) -> bool:
    return word_key(word) in PARTICLES and not is_initials(word)


def bare_words(text: str) -> tuple[list[str], str]:
    """The words of a name without its titles and degrees, and its "Jr."."""
    spelt, suffix = _NOTE_LETTER.sub("", text).split(), ""
    while spelt and (
        (key := word_key(spelt[-1])) in _SUFFIXES or key in words("degrees") or _ROLL_NUMBER.fullmatch(key)
    ):
        last, count = spelt[-1], len(spelt)
        if key in _SUFFIXES and is_initials(last):
            break  # "J.R."
        is_name = last.istitle() and last.isalpha() and (2 in (len(key), count) or last[1:2] in "aeiou")
        if key not in _SUFFIXES and (is_name or (count == len(key) == 2 and last.isupper())):
            break  # "Li Ma", "Ed", "Tan Si Meng", "Lee MS"
        suffix = _SUFFIXES.get(key, suffix)
        spelt.pop()
    spelt = _GLUED_INITIAL.sub(" ", " ".join(word for word in spelt if not _is_degree(word))).split()
    while spelt and word_key(spelt[0]) in words("titles") and not is_initials(spelt[0]):
        if len(spelt) == 2 and is_forename(spelt[0]):
            break  # "Gen Sato"
        spelt.pop(0)
    return spelt, suffix


def _is_degree(word: str) -> bool:
    """As "MSc." and "Ph.D." are wherever they stand, unlike "Meng" and "MA"."""
    return not word.isupper() and sum(map(str.isupper, word)) > 1 and word_key(word) in words("degrees")


def parse_name(text: str) -> NameParts | None:
    """A text that is known to be one person's name, as "Ann B. Lee", "Lee, Ann", "Lee AB" or "Ann"."""
    before, after, *_ = f"{text},".split(",")
    first = bare_words(before)[0]
    # "Lee, MS" has initials, and "Ann Lee, MS" a degree.
    second = after.split() if len(first) == 1 and is_joined_initials(after.strip()) else bare_words(after)[0]
    if first and second:
        return NameParts(first, second)
    return name_parts(first or second) if first or second else None


def name_parts(spelt: list[str]) -> NameParts:
    """The parts of a name that has no comma to show them."""
    first, last = spelt[0], spelt[-1]
    if len(spelt) == 2 and first.istitle() and is_joined_initials(last) and grades_of(last).surname < 2:
        return NameParts([first], [last])  # "Lee AB"
    reading = classify(" ".join(spelt))
    surname, forenames = (" ".join(part).split() for part in (reading.surname, reading.forenames))
    if reading.split >= _SURE_SPLIT and spelt in (surname + forenames, forenames + surname):
        return NameParts(surname, forenames)
    return NameParts(spelt[-1:], spelt[:-1], is_sure=False)


def _cased(tokens: list[str]) -> str:
    """Words typed in capitals get their usual case; a full stop stays only behind an initial or a short form."""
    cased = []
    for token in tokens:
        has_vowel = bool(re.search("[aeiouyа-я]", fold(token)))
        if token.isupper() and not is_initials(token) and (len(token) > 2 or (has_vowel and len(tokens) > 1)):
            token = token.title() if has_vowel else token
            token = f"Mc{token[2:].title()}" if token.startswith("Mc") else token
        cased.append(token.rstrip(".") if len(token) > 4 and not is_initials(token) else token)
    return " ".join(cased)
