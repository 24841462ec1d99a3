"""The forms in which printed text is compared."""

import re
import unicodedata
from functools import lru_cache

_NOT_LETTERS = re.compile(r"[\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def squeeze(text: str) -> str:
    """The text with single spaces for all its white space."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """The text without case, accents or compatibility forms."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def letters(text: str) -> str:
    """Only the letters and digits of the folded text."""
    return _NOT_LETTERS.sub("", fold(text))


@lru_cache(maxsize=4096)
def slug(text: str, separator: str = "-") -> str:
    """The text's words in lower case, in any script, as a name for a group, field or file."""
    return _NOT_LETTERS.sub(separator, unicodedata.normalize("NFKC", text).lower()).strip(separator)
