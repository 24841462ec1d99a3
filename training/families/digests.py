"""Labelled values as digests: a label says which text of a document is the value, without holding that text.

Each stretch of a value that stands whole in the document becomes `<length:digest>` of its letters and digits.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from typing import Any

_DIGEST = re.compile(r"<(\d+):([0-9a-f]{10})>")


def letters(text: str) -> str:
    """The text without case, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _digest(run: str) -> str:
    return hashlib.sha256(run.encode()).hexdigest()[:10]


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A text, list or table with each of its texts changed."""
    if isinstance(value, dict):
        return {key: map_texts(part, change) for key, part in value.items()}
    return [map_texts(part, change) for part in value] if isinstance(value, list) else change(value)


class DocumentText:
    """The text of one document, in which digests are made and looked up."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFKC", text)
        self.letters, self.offsets = _letters_with_offsets(self.text)

    def seal(self, value: str) -> str:
        """The value with its stretches of the document's text replaced by their digests."""
        value = unicodedata.normalize("NFKC", value)
        wanted, offsets = _letters_with_offsets(value)
        if not wanted:
            return value
        digests, start = [], 0
        while start < len(wanted):
            low, high = 0, len(wanted) - start
            while low < high:
                middle = (low + high + 1) // 2
                low, high = (middle, high) if wanted[start : start + middle] in self.letters else (low, middle - 1)
            if not low:
                raise LookupError(f"{value[offsets[start] :][:30]!r} is not in the document")
            digests.append(f"<{low}:{_digest(wanted[start : start + low])}>")
            start += low
        number = re.fullmatch(r"[\d.,]+", value[offsets[0] : offsets[-1] + 1])
        shape = "#" + re.sub(r"\d", "9", number.group()) if number and len(digests) == 1 else ""
        return value[: offsets[0]] + " ".join(digests) + shape + value[offsets[-1] + 1 :]

    def unseal(self, sealed: str) -> str:
        """The value behind `seal`'s result, or a LookupError. A number gets back its own separators."""
        if number := re.search(_DIGEST.pattern + r"#([9.,]*9)", sealed):
            digits = iter(letters(self._stretch(number)))
            text = "".join(next(digits) if sign == "9" else sign for sign in number.group(3))
            return sealed[: number.start()] + text + sealed[number.end() :]
        return _DIGEST.sub(self._stretch, sealed)

    def _stretch(self, match: re.Match[str]) -> str:
        length, digest = int(match.group(1)), match.group(2)
        for start in range(len(self.letters) - length + 1):
            if _digest(self.letters[start : start + length]) == digest:
                return " ".join(self.text[self.offsets[start] : self.offsets[start + length - 1] + 1].split())
        raise LookupError(f"no text of the document has the digest {match.group()}")


def _letters_with_offsets(text: str) -> tuple[str, list[int]]:
    found = [(letter, at) for at, sign in enumerate(text) for letter in sign.casefold() if letter.isalnum()]
    return "".join(letter for letter, _ in found), [at for _, at in found]
