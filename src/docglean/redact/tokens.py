"""Text as tokens that compare alike whatever their case, accents, spacing or line breaks."""

import re
from functools import lru_cache
from itertools import accumulate, compress, count
from operator import not_

from docglean.text import HAN, HANGUL, KANA, fold

_THAI_AND_LAO = "\u0e00-\u0eff"
UNSPACED = f"{_THAI_AND_LAO}{KANA}{HAN}{HANGUL}"
"""Scripts that set no space around a name, so that each character is a token."""
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
LETTER = rf"[^\W\d_{UNSPACED}]"
CAPITAL = f"[{''.join(filter(str.isupper, map(chr, (*range(0x41, 0x530), *range(0x1E00, 0x1F00)))))}]"
WORD = rf"{LETTER}+(?:[{MARKS}]+{LETTER}*)*"

_TOKEN = re.compile(rf"([A-Za-z]++(?![^\x00-\x7f])|{WORD}|\d+|[{UNSPACED}])")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_PLAIN_LETTERS = str.maketrans({"đ": "d", "ð": "d", "ł": "l", "ø": "o", "ı": "i", "æ": "ae", "œ": "oe"})
_LINK_SIGN = re.compile(r"://|www\.|[^\W_]_[^\W_]|\w\.(?i:pdf|docx?|odt|rtf|xlsx?|pptx?|jpe?g|tiff?|zip|txt)\b")
_LINK = re.compile(rf"(?<!\S)(?=\S*?(?:{_LINK_SIGN.pattern}))\S+")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ªº"

Token = tuple[int, int, str]
"""Its start, its end and its key."""


def tokens_of(text: str) -> list[Token]:
    """The words and numbers. "AnnLee" is two, as is a name with a raised note mark."""
    # No loop in Python touches a plain word: this runs over every text several times.
    parts = _TOKEN.split(text)
    edges, words = list(accumulate(map(len, parts))), parts[1::2]
    keys = list(map(_whole_key, words))
    tokens = list(zip(edges[::2], edges[1::2], keys, strict=False))
    if "" not in keys:
        return tokens
    found: list[Token] = []
    done = 0
    for at in compress(count(), map(not_, keys)):
        start = tokens[at][0]
        found += tokens[done:at]
        found += [(start + first, start + last, key) for first, last, key in _pieces(words[at])]
        done = at + 1
    return found + tokens[done:]


@lru_cache(maxsize=1 << 17)
def _whole_key(word: str) -> str:
    """Empty for a word of several pieces."""
    pieces = _pieces(word)
    return pieces[0][2] if len(pieces) == 1 else ""


@lru_cache(maxsize=1 << 17)
def key_of(text: str) -> str:
    """What all spellings of a text share."""
    return "".join(key for _, _, key in tokens_of(text))


def links_in(text: str) -> list[tuple[int, int]]:
    """Where links, paths and file names stand, in which case and spacing say nothing of a word."""
    return [found.span() for found in _LINK.finditer(text)] if _LINK_SIGN.search(text) else []


def encodable(text: str) -> str:
    """The text for RE2, which refuses the half characters that PDFium gives. Its length stays."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED(text))


@lru_cache(maxsize=1 << 12)
def _pieces(word: str) -> tuple[Token, ...]:
    cuts = [0]
    if not (word.isascii() and (word[1:].islower() or word.isupper() or word.isdigit())):
        cuts += [at for at in range(1, len(word)) if _begins_a_piece(word, at)]
    ends = [*cuts[1:], len(word)]
    return tuple((a, b, fold(word[a:b]).translate(_PLAIN_LETTERS)) for a, b in zip(cuts, ends, strict=True))


def _begins_a_piece(word: str, at: int) -> bool:
    before, here = word[at - 1], word[at]
    if (before in _RAISED) != (here in _RAISED):
        return True
    return here.isupper() and (before.islower() or (before.isupper() and word[at + 1 : at + 3].islower()))
