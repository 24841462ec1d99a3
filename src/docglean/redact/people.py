"""Names as they are parsed, and the people whom several spellings stand for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from docglean.extract.types.words import words
from docglean.redact.tokens import WORD, is_unspaced, key_of
from docglean.redact.vocabulary import cues, is_forename, printed_cues

NAME_WORD = re.compile(rf"{WORD}(?:['’‐-]{WORD})*")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "å": "aa", "ø": "oe"})
_MOST_JOINED_INITIALS = 3


class Name(Struct, frozen=True, order=True):
    """One spelling of a person's name. A name of one word, or in a script without spaces, is all `family`."""

    family: str
    given: tuple[str, ...] = ()
    """The forenames and initials."""

    def __str__(self) -> str:
        return " ".join((*self.given, self.family))

    @property
    def words(self) -> list[str]:
        """The words that may stand alone for the person: no initials and no particles."""
        spelt = [word for word in (*self.given, *self.family.split()) if len(word) > 1]
        return [word for word in spelt if key_of(word) not in cues("particles") or word == self.family]

    def spellings(self) -> set[Name]:
        """The name, and its form without umlauts."""
        return {self, Name(self.family.translate(_UMLAUTS), tuple(word.translate(_UMLAUTS) for word in self.given))}


def parse_name(text: str) -> Name | None:
    """One person's name, as "Ann B. Lee", "Lee, Ann", "Lee AB" or "Ann"."""
    if is_unspaced(text.strip()):
        return Name("".join(text.split()))
    before, _, after = text.partition(",")
    first, second = _name_words(before), _name_words(after.partition(",")[0])
    if first and second:
        return Name(" ".join(first), _with_initials(second, shouted=text.isupper()))
    spelt = first or second
    while len(spelt) > 1 and key_of(spelt[0]) in words("titles") and not is_forename(key_of(spelt[0])):
        spelt = spelt[1:]
    if not spelt or max(map(len, spelt)) < 2:
        return None
    if len(spelt) > 1 and len(spelt[0]) > 1 and all(_is_initials(word, text.isupper()) for word in spelt[1:]):
        return Name(spelt[0], _with_initials(spelt[1:], shouted=False))
    while len(spelt[-1]) < 2:
        spelt = spelt[:-1]
    start = len(spelt) - 1
    while start > 1 and key_of(spelt[start - 1]) in cues("particles"):
        start -= 1
    return Name(" ".join(spelt[start:]), _with_initials(spelt[:start], shouted=text.isupper()))


def _name_words(text: str) -> list[str]:
    return [word for word in NAME_WORD.findall(text) if key_of(word) not in cues("suffixes")]


def _is_initials(word: str, shouted: bool) -> bool:
    letters = word.replace("-", "")
    return word.isupper() and (len(word) == 1 or (not shouted and len(letters) <= _MOST_JOINED_INITIALS))


def _with_initials(spelt: list[str], shouted: bool) -> tuple[str, ...]:
    """The words, with each initial by itself."""
    parts = [list(word.replace("-", "")) if _is_initials(word, shouted) else [word] for word in spelt]
    return tuple(word for part in parts for word in part)


def is_vietnamese(name: Name) -> bool:
    """Whether the family name comes first, and the person is called by the last word."""
    return bool(name.given) and name.given[0].title() in printed_cues("vietnamese_surnames")


def people_of(names: Iterable[Name]) -> list[list[Name]]:
    """The names by person, the fullest first. A short form goes to a person only if it fits no other."""
    people: list[list[Name]] = []
    fitting: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for name in sorted(set(names), key=_fullest_first):
        fits = [number for number in fitting[_handle(name)] if _agree(people[number][0], name)]
        if len(fits) == 1:
            people[fits[0]].append(name)
        else:
            # An ambiguous form fits itself from now on, so that its other spellings join it.
            if fits:
                fitting[_handle(name)].clear()
            for handle in [_handle(name)] if fits else _handles(name):
                fitting[handle].add(len(people))
            people.append([name])
    return people


def _fullest_first(name: Name) -> tuple[bool, bool, int, bool, Name]:
    return not name.given, bool(name.given) and len(name.given[0]) == 1, -len(name.given), name.family.isupper(), name


def _handle(name: Name) -> tuple[str, ...]:
    return tuple(sorted(key_of(word) for word in (*name.given[:1], name.family)))


def _handles(name: Name) -> Iterator[tuple[str, ...]]:
    """Those of the name and of its shorter forms."""
    yield _handle(name)
    if name.given:
        yield _handle(Name(name.family, (name.given[0][0],)))
        yield from ((key_of(word),) for word in (name.given[0], name.family) if len(word) > 1)


def _agree(full: Name, other: Name) -> bool:
    pairs = zip(map(key_of, full.given[1:]), map(key_of, other.given[1:]), strict=False)
    return all(one.startswith(two) or two.startswith(one) for one, two in pairs)


def parted(names: set[Name], known: set[Name]) -> set[Name]:
    """The names, with each that is a known person's run into the next one's cut in two."""
    keys = {key_of(str(name)) for name in known | names}
    found = set()
    for name in names:
        spelt = str(name).split()
        cut = next((at for at in range(2, len(spelt) - 1) if key_of("".join(spelt[:at])) in keys), 0)
        found |= {parse_name(" ".join(part)) or name for part in (spelt[:cut], spelt[cut:])} if cut else {name}
    return found
