"""A table of phrases that are found in a text's tokens, however the text spaces, breaks or joins them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from itertools import compress, count
from operator import itemgetter
from typing import Generic, TypeVar

from docglean.redact.tokens import Token

T = TypeVar("T")

_MOST_REMEMBERED = 500_000
_LONGEST_GAP = 80
_MOST_SIGNS = 4
"""Between two tokens of a phrase, besides white space."""


class _Openings(dict[str, bool]):
    """Whether some phrase begins with a key. The answers are remembered."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._sorted = sorted(phrases)

    def __missing__(self, key: str) -> bool:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        at = bisect_left(self._sorted, key)
        answer = self[key] = at < len(self._sorted) and self._sorted[at].startswith(key)
        return answer


class Phrases(Generic[T]):
    """Entries under the keys of their phrases. The time of a search hardly grows with their number."""

    def __init__(self, entries: dict[str, T]) -> None:
        self.entries = entries
        self._openings = _Openings(entries)

    def starts(self, tokens: list[Token]) -> list[int]:
        """The indices of the tokens at which a phrase may begin."""
        if not self.entries:
            return []
        opens, entries, last = self._openings, self.entries, len(tokens) - 1
        return [
            at
            for at in compress(count(), map(opens.__getitem__, map(itemgetter(2), tokens)))
            if tokens[at][2] in entries or (at < last and opens[tokens[at][2] + tokens[at + 1][2]])
        ]

    def at(self, text: str, tokens: list[Token], first: int) -> list[tuple[int, T]]:
        """The phrases that begin with a token, the longest first, each with the index of its last token."""
        found, key = [], ""
        for last in range(first, len(tokens)):
            key += tokens[last][2]
            gap = text[tokens[last - 1][1] : tokens[last][0]] if last > first else ""
            if not self._openings[key] or len(gap) > _LONGEST_GAP or len("".join(gap.split())) > _MOST_SIGNS:
                break
            if key in self.entries:
                found.append((last, self.entries[key]))
        return found[::-1]
