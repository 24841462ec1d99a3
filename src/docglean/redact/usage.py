"""How documents write their words, which no list can know."""

import re
from collections import Counter

from docglean.extract.names.lexicon import grades_of
from docglean.redact.tokens import LETTER, key_of
from docglean.redact.vocabulary import cues, in_dictionary, is_everyday

_PROSE_WORD = re.compile(rf"(?<![^\s(“\"'’]){LETTER}{{2,}}(?=[,.;:)!?”\"]*(?:\s|$))")
"""A word between spaces, and so no part of an address or a file's name."""
_FEWEST_USES = 3
"""In lower case, of a word that the dictionary lacks, for it to be an ordinary word of another language."""
_EVEN, _SELDOM = 0.5, 0.25


class Usage:
    """How some documents write their words, which shows the ordinary ones in any language that has capitals."""

    def __init__(self, text: str = "") -> None:
        self._lower: Counter[str] = Counter()
        self._capital: Counter[str] = Counter()
        self._tagged: Counter[str] = Counter()
        self._named: Counter[str] = Counter()
        for word, count in Counter(_PROSE_WORD.findall(text)).items():
            if word.islower() or word.istitle():
                (self._lower if word.islower() else self._capital)[key_of(word)] += count

    def note_chances(self, words: dict[str, list[float]]) -> None:
        """Takes the tagger's probabilities that each capitalised word is a name."""
        self._tagged.update({key: len(chances) for key, chances in words.items()})
        self._named.update({key: sum(chance > _EVEN for chance in chances) for key, chances in words.items()})

    def is_seldom_a_name(self, key: str) -> bool:
        """As a firm's or a town's is, though it may look like one here and there."""
        return self._tagged[key] >= _FEWEST_USES and self._named[key] < _SELDOM * self._tagged[key]

    def add(self, other: "Usage") -> None:
        self._tagged.update(other._tagged)
        self._named.update(other._named)
        self._lower.update(other._lower)
        self._capital.update(other._capital)

    def has_lower(self, key: str) -> bool:
        return key in self._lower

    def is_ordinary(self, key: str) -> bool:
        """Whether hiding the word wherever it stands would hide more than a name."""
        grades = grades_of(key)
        is_other = (grades.english or grades.foreign or grades.place) and self.is_seldom_a_name(key)
        if is_other or is_everyday(key) or key in cues("not_people"):
            return True
        uses, is_mostly_a_name = self._lower[key], grades.forename > grades.english + 1
        if in_dictionary(key):
            return uses > 0 and not (is_mostly_a_name and self._capital[key] > 2 * uses)
        return uses >= max(_FEWEST_USES, self._capital[key])
