"""The people, addresses, firms and towns of the labelled families, which are kept as digests of their words."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from training.families.corpus import read_lines
from training.families.digests import letters

FILE = Path(__file__).with_name("labels.jsonl")
UNSURE = -1
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3]|[^\W\d_\u3040-\u9fff\uac00-\ud7a3]+|\d+")


def digest(text):
    return hashlib.sha256(letters(text).encode()).hexdigest()[:10]


def seal(phrase):
    """A phrase as its count of words and its digest."""
    return f"{len(_WORD.findall(phrase))}:{digest(phrase)}"


def places_of(sealed, text):
    """The start and end of each place where one of the sealed phrases stands, with that phrase."""
    words = list(_WORD.finditer(text))
    for count in sorted({int(phrase.partition(":")[0]) for phrase in sealed}):
        for first, last in zip(words, words[count - 1 :], strict=False):
            if (phrase := f"{count}:{digest(text[first.start() : last.end()])}") in sealed:
                yield first.start(), last.end(), phrase


@dataclass
class Labels:
    """Of some files of one family."""

    family: str
    part: str
    files: list[str]
    people: list[list[str]]
    """The words by which each person is named. In a script without spaces a word is a whole name."""
    also_words: list[str]
    """Those that count only beside another, as "April" does."""
    also_typed: list[str]
    """Those that count in lower case too."""
    unsure: list[str]
    """What may count either way, such as the name in a theorem or a street."""
    addresses: list[str]
    births: list[str]
    kept: list[str]
    """Firms and towns."""

    def mentions(self, text):
        """The start and end of each word of a name, with the numbers of those who bear it."""
        bearers = {word: {UNSURE} for word in self.unsure}
        for number, words in enumerate(self.people):
            for word in words:
                bearers.setdefault(word, set()).add(number)
        found = [
            (start, end, word)
            for start, end, word in places_of(bearers, text)
            if not text[start].islower() or word in self.also_typed
        ]
        edges = {edge for start, end, word in found if word not in self.also_words for edge in (start - 1, end + 1)}
        unsure = {at for start, end, word in found if bearers[word] == {UNSURE} for at in range(start, end)}
        return [
            (start, end, {UNSURE} if start in unsure else bearers[word] - {UNSURE})
            for start, end, word in sorted(found)
            if word not in self.also_words or start in edges or end in edges
        ]


def load_labels(part):
    """Of the part "train" or "test". No repository has files in both."""
    return [Labels(**line) for line in read_lines(FILE) if line["part"] == part]
