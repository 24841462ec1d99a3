"""A table of phrases that are found in a text's tokens, however the text spaces, breaks or joins them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import Generic, TypeVar

from docglean.redact.tokens import Token

T = TypeVar("T")

_LONGEST_GAP = 80
_MOST_SIGNS = 4
"""Between two tokens of a phrase, besides white space."""


class Phrases(Generic[T]):
    """Entries under the keys of their phrases. The time of a search does not grow with their number."""

    def __init__(self, entries: dict[str, T]) -> None:
        self.entries = entries
        self._sorted = sorted(entries)
        self._openings = {key[:length] for key in entries for length in range(1, 5)}

    def at(self, text: str, tokens: list[Token], first: int) -> Iterator[tuple[int, T]]:
        """The phrases that begin with a token, the longest first, each with the index of its last token."""
        key = tokens[first][2]
        if key[:4] not in self._openings:
            return
        found, last = [], first
        while True:
            if key in self.entries:
                found.append((last, self.entries[key]))
            following = bisect_right(self._sorted, key)
            last += 1
            if last == len(tokens) or following == len(self._sorted) or not self._sorted[following].startswith(key):
                break
            gap = text[tokens[last - 1][1] : tokens[last][0]]
            if len(gap) > _MOST_SIGNS and (len(gap) > _LONGEST_GAP or len("".join(gap.split())) > _MOST_SIGNS):
                break
            key += tokens[last][2]
        yield from reversed(found)

    def starts(self, tokens: list[Token]) -> list[int]:
        """The indices of the tokens at which a phrase may begin."""
        openings = self._openings
        return [at for at, token in enumerate(tokens) if token[2][:4] in openings] if openings else []
