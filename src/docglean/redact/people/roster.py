"""The people of a release, and where a text mentions them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import combinations

from msgspec import Struct

from docglean.extract.names import classify
from docglean.redact.key import Key
from docglean.redact.people.forms import SHORTEST_IN_ANY_CASE, Form, forms_of
from docglean.redact.people.identity import people_of
from docglean.redact.people.logins import Logins
from docglean.redact.people.mentions import follows_title, is_printed_with_initials, means_the_person
from docglean.redact.people.monograms import find_monograms
from docglean.redact.people.names import Name
from docglean.redact.people.slips import Slips, is_slip_of
from docglean.redact.phrases import Phrases
from docglean.redact.tokens import Token, is_unspaced, key_of, links_in, tokens_of
from docglean.redact.usage import Usage
from docglean.redact.vocabulary import in_dictionary, is_anyones, is_common_name, is_foreign_word, is_title

_INITIALS_BETWEEN = re.compile(r" (?:[A-Z]\.? ?)*")
_SHORTEST_EMBEDDED, _LONGEST_WORD = 6, 60
"""Shorter names are inside other words by chance."""
_WHOLE_NAME = 0.7
_SPACE = re.compile(r"[ \xa0]{1,2}|\. ?|-")


class Entry(Struct):
    form: Form
    people: set[int]
    is_plain: bool = False
    """Its surname is an ordinary word."""


class Scope(Struct, frozen=True):
    """What is known of the document in which a text stands."""

    people: frozenset[int] = frozenset()
    """Those whom it names."""
    scanned: bool = False
    monograms: dict[str, frozenset[int]] = {}
    """Those who go by their initials in it."""
    other_words: frozenset[str] = frozenset()
    """The keys of the words of names that it uses for other things."""


class Roster:
    """Finds known people in text."""

    def __init__(self, sure: set[Name], likely: set[Name], usage: Usage, key: Key) -> None:
        people = people_of(sure | likely)
        self._numbers = {name: number for number, names in enumerate(people) for name in names}
        self._key = key
        self._tokens = [key.token("Person", f"{number}") for number in range(len(people))]
        self._words = [{key_of(word) for name in names for word in name.words} for names in people]
        self._initials = [{key_of(name.given[0]) for name in names if name.has_initial} for names in people]
        entries: dict[str, Entry] = {}
        for name, number in self._numbers.items():
            is_plain = usage.is_ordinary(key_of(name.family))
            for spelling in name.spellings():
                for phrase, form in forms_of(spelling, usage, is_sure=name in sure):
                    _enter(entries, phrase, Entry(form, {number}, is_plain))
        self._phrases = Phrases(entries)
        self._logins = Logins(self._words)
        self._slips = Slips(self._words, usage)
        self._bearers: defaultdict[str, set[int]] = defaultdict(set)
        for number, own in enumerate(self._words):
            for word in own:
                self._bearers[word].add(number)
        self._distinctive = {
            word
            for word in self._bearers.keys() & entries.keys()
            if entries[word].form == Form.RARE and len(word) >= _SHORTEST_EMBEDDED and not in_dictionary(word)
        }

    def numbers_of(self, names: Iterable[Name]) -> frozenset[int]:
        """The people who have these names."""
        return frozenset(self._numbers[name] for name in names if name in self._numbers)

    def find(self, text: str, tokens: list[Token], scope: Scope, is_name: bool) -> list[tuple[int, int, str]]:
        """Each mention's start, end and token. `is_name` says that the text names a file or a field."""
        mentions: list[tuple[int, int, str]] = []
        for start, end, token in self._mentions(text, tokens, scope, is_name):
            # A forename and a surname, with initials between them that no known spelling has.
            if mentions and mentions[-1][2] == token and _INITIALS_BETWEEN.fullmatch(text, mentions[-1][1], start):
                start = mentions.pop()[0]
            mentions.append((start, end, token))
        starts = {start for start, _, _ in mentions}
        for start, end, owners in self._logins.find(text, scope.people):
            if start not in starts:
                mentions.append((start, end, self._token(owners, text[start:end].lower(), scope)))
        return sorted(mentions + [found for found in self._in_links(text, is_name) if found[0] not in starts])

    def _in_links(self, text: str, is_name: bool) -> Iterator[tuple[int, int, str]]:
        """The words of links and file names that hold a distinctive name, as "drquarnbycv" does."""
        for start, end in [(0, len(text))] if is_name else links_in(text):
            for first, last, key in tokens_of(text[start:end]):
                if len(key) > _SHORTEST_EMBEDDED and key.isalpha() and not in_dictionary(key):
                    parts = (key[a:b] for a, b in combinations(range(min(len(key), _LONGEST_WORD) + 1), 2))
                    if word := max(self._distinctive.intersection(parts), key=len, default=""):
                        yield start + first, start + last, self._token(self._bearers[word], word, Scope())

    def _mentions(self, text: str, tokens: list[Token], scope: Scope, is_name: bool) -> Iterator[tuple[int, int, str]]:
        done = -1
        misspelt = self._slips.find(text, tokens, scope.people, scope.scanned) if scope.people else {}
        starts, links = self._phrases.starts(tokens), links_in(text)
        for first in sorted({*starts, *misspelt}) if misspelt else starts:
            if first <= done:
                continue
            slips = [(first, Entry(Form.RARE, misspelt[first]))] if first in misspelt else []
            for last, entry in self._phrases.at(text, tokens, first) + slips:
                in_link = is_name or any(start <= tokens[first][0] < end for start, end in links)
                if _counts(entry, text, tokens[first : last + 1], scope, in_link):
                    start, end = self._widened(text, tokens, first, last, done, entry)
                    phrase = "".join(token[2] for token in tokens[start : end + 1])
                    owners = self._phrases.entries.get(phrase, entry).people
                    yield tokens[start][0], tokens[end][1], self._token(owners, phrase, scope)
                    # The last word of this name may be the first of the next, in a list without commas.
                    done = end if end == first or entry.form != Form.INITIALS else max(first, end - 1)
                    break

    def find_monograms(self, text: str, scope: Scope) -> Iterator[tuple[int, int, str]]:
        """The mentions by initials alone."""
        for found in find_monograms(text) if scope.monograms else ():
            if owners := scope.monograms.get(found[0]):
                yield *found.span(), self._token(owners, found[0], scope)

    def find_certain(self, text: str, tokens: list[Token]) -> Iterator[tuple[int, int, str]]:
        """The mentions by a full name, or by a word that is nothing but a name."""
        for first in self._phrases.starts(tokens):
            for last, entry in self._phrases.at(text, tokens, first):
                is_certain = entry.form in (Form.FULL, Form.RARE)
                if is_certain and _counts(entry, text, tokens[first : last + 1], Scope(), False):
                    yield tokens[first][0], tokens[last][1], self._tokens[min(entry.people)]
        yield from self._in_links(text, False)

    def is_borne(self, key: str) -> bool:
        """Whether a key is that of a word of somebody's name."""
        return key in self._bearers

    def knows(self, key: str) -> bool:
        """Whether a key is that of somebody's full name."""
        return key in self._phrases.entries and self._phrases.entries[key].form == Form.FULL

    def token_of(self, account: str) -> str:
        """The token of a user name that is no known person's."""
        return self._key.token("Person", key_of(account))

    def _token(self, owners: Set[int], phrase: str, scope: Scope) -> str:
        if len(owners) > 1:
            owners = owners & scope.people
        return self._tokens[next(iter(owners))] if len(owners) == 1 else self._key.token("Person", phrase)

    def _widened(
        self, text: str, tokens: list[Token], first: int, last: int, done: int, entry: Entry
    ) -> tuple[int, int]:
        """A mention with the initials, particles and other words of its person that stand next to it."""
        if is_unspaced(tokens[first][2]):
            return first, last
        person = next(iter(entry.people))
        own, initials = (self._words[person], self._initials[person]) if len(entry.people) == 1 else (set(), set())

        def belongs(at: int, gap: int) -> bool:
            start, end, key = tokens[at]
            between = text[tokens[gap][1] : tokens[gap + 1][0]]
            is_initial = end - start == 1 and text[start].isupper() and text.startswith(".", end)
            is_joined = bool(_SPACE.fullmatch(between)) and ("." not in between or tokens[gap][1] - tokens[gap][0] == 1)
            return is_joined and (
                (is_initial and at < first)
                or (key in own and not text[start].islower())
                or (at < first and key[0] in initials and _may_be_forename(text[start:end], key))
                or (text[start].isupper() and is_slip_of(key, own - {token[2] for token in tokens[first : last + 1]}))
                or self._share_a_name(key, tokens[gap + (at == gap)][2])
                or (at > last and key in ("jr", "sr"))
            )

        while first - 1 > done and belongs(first - 1, first - 1):
            first -= 1
        while last + 1 < len(tokens) and belongs(last + 1, last):
            last += 1
        if first == last or all(end - start == 1 for start, end, _ in tokens[first + 1 : last + 1]):
            first -= first - 1 > done and self._is_other_half(text, tokens, first - 1, first)
        if first == last and last + 1 < len(tokens):
            last += self._is_other_half(text, tokens, last + 1, last)
        return first, last

    def _is_other_half(self, text: str, tokens: list[Token], at: int, known: int) -> bool:
        """Whether a word of nobody's name makes a whole name with the one beside it, as in "Quarnby, Ann"."""
        (start, end, key), (left, right) = tokens[at], sorted([tokens[at], tokens[known]])
        if text[left[1] : right[0]] not in (" ", ", ") or not text[start].isupper() or key in self._bearers:
            return False
        if end - start < 2 or is_title(text[start:end]) or (in_dictionary(key) and not is_common_name(key)):
            return False
        beyond = text[end : end + 2] if at > known else text[max(start - 2, 0) : start]
        if text[left[1]] == "," and re.fullmatch(" [A-Z]" if at > known else r"[^\W\d] ", beyond):
            return False  # it belongs to the next entry of a list
        return classify(text[left[0] : right[1]]).person >= _WHOLE_NAME

    def _share_a_name(self, key: str, neighbour: str) -> bool:
        """Whether a word, in whatever case, is more of the name that its neighbour is part of."""
        if (
            key == neighbour
            or key not in self._bearers
            or self._bearers[key].isdisjoint(self._bearers.get(neighbour, ()))
        ):
            return False
        return len(key) >= SHORTEST_IN_ANY_CASE and not in_dictionary(key) and not is_foreign_word(key)


def _enter(entries: dict[str, Entry], phrase: str, new: Entry) -> None:
    old = entries.setdefault(phrase, new)
    if old.form.is_word == new.form.is_word:
        old.form = min(old.form, new.form)
        old.people |= new.people
    # Where a word is spelt like a longer form, as "Parks" is like "Park, S.", the word wins over initials only.
    elif new.form == Form.FULL or old.form == Form.INITIALS:
        entries[phrase] = new


def _counts(entry: Entry, text: str, tokens: list[Token], scope: Scope, is_name: bool) -> bool:
    if entry.form == Form.INITIALS:
        return is_printed_with_initials(text, tokens, is_plain=entry.is_plain)
    is_local = not entry.people.isdisjoint(scope.people)
    if entry.form > Form.RARE and tokens[0][2] in scope.other_words:
        return follows_title(text, tokens[0][0])
    return means_the_person(entry.form, text, tokens, is_local=is_local, is_name=is_name)


def _may_be_forename(word: str, key: str) -> bool:
    """Of a person who is known by an initial only."""
    return (
        word.istitle()
        and is_anyones(key)
        and not in_dictionary(key)
        and not is_foreign_word(key)
        and not is_title(word)
    )
