"""A short text as the row of numbers that the name model reads."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np

from docglean.extract.names.lexicon import Grades, ending_grades, grades_of, lexicon_key
from docglean.text import HAN, HANGUL, KANA
from docglean.trees import Matrix

_PARTICLES = (
    "af al av bin binti da dal das de del della den der di die do dos du el ibn la las le los st te ten ter v van "
    "vander von y zu"
)
PARTICLES = frozenset(_PARTICLES.split())
"""Words that open a surname."""
LISTED = len(Grades._fields)
"""How many of a word's features, from the first on, are its grades."""

_UNSPACED = f"{HAN}{KANA}{HANGUL}"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s,{_UNSPACED}]+")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+[^\W\d_]?|[^\W\d_](?:-[^\W\d_]\.?)?")
_SPELT = re.compile(r"[^\W\d_]+(?:['’‐-][^\W\d_]+)*\.?")
_SYLLABLES = re.compile(
    r"(?:(?:[zcsktpg]h|ngh?|nh|t[rsz]|hs|[^\Waeiou])?[yw]?[aeiouy]{1,3}(?:n[gh]?|ch|[mklptchw])?|er){1,2}"
)
"""A Chinese, Korean or Vietnamese name, in any of the usual spellings."""


def is_initials(word: str) -> bool:
    """As "A", "A.B." and "J.-P." are."""
    return word.isupper() and bool(_INITIALS.fullmatch(word))


def name_words(text: str) -> list[str]:
    """The words, each with the particles before it; in Chinese, Japanese and Korean, the characters.

    A particle that opens the text with a capital is a word of its own unless more follows, as in "Le Anh".
    """
    printed = _WORD.findall(text)
    words: list[str] = []
    opens = False
    for at, word in enumerate(printed):
        words.append(f"{words.pop()} {word}" if opens else word)
        opens = word.lower().rstrip(".") in PARTICLES and not is_initials(word)
        opens = opens and (at > 0 or word.islower() or "," in text)
    return words


@lru_cache(maxsize=1 << 15)
def word_features(word: str) -> Matrix:
    """The grades of a word and of its ending, and its shape. Of a hyphenated word, the best grades of its parts."""
    particles, _, bare = word.rpartition(" ")
    parts = {bare, *bare.split("-")} - {""}
    key = lexicon_key(bare)
    return np.array(
        [
            *map(max, Grades(), *map(grades_of, parts)),
            *ending_grades(bare)[:5],
            len(key),
            4 if is_initials(bare) else 3 if bare.isupper() else 1 if bare.istitle() else 2 * (not bare.islower()),
            bool(_SPELT.fullmatch(bare)),
            any(map(str.isdigit, bare)),
            bare.endswith("."),
            "-" in bare,
            bool(particles) + (particles.lower() == "y"),
            bool(_SYLLABLES.fullmatch(key)),
            sum(letter in "aeiouy" for letter in key) / max(len(key), 1),
            ord(max(bare)) >> 7,
        ],
        dtype=np.float32,
    )


def text_features(text: str, words: Matrix, whole: Grades) -> Matrix:
    """From the text, a row of `word_features` for each of its words, and the grades of the text as a whole."""
    count = len(words)
    before_comma = len(name_words(text.partition(",")[0] + ",")) if "," in text else 0
    ends = words[[0, min(1, count - 1), max(count - 2, 0), count - 1]]
    named = np.maximum(words[:, 0], words[:, 1])
    overall = [count, before_comma, " " in text, whole.place, whole.body, whole.foreign, named.min(), named.mean()]
    return np.concatenate([ends.ravel(), words.max(0), words.min(0), overall], dtype=np.float32)
