"""The people of a release, and every form in which a text may name them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import pairwise

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from docglean.extract.types.words import words
from docglean.redact.key import Key
from docglean.redact.logins import Logins
from docglean.redact.people import Name, is_vietnamese, people_of
from docglean.redact.phrases import Phrases
from docglean.redact.tokens import UNSPACED, Token, is_unspaced, key_of
from docglean.redact.vocabulary import (
    Usage,
    cues,
    in_dictionary,
    is_everyday,
    is_foreign_word,
    is_forename,
    is_place,
    is_surname,
    printed_cues,
)

_SHORTEST_IN_ANY_CASE = 4
_SHORTEST_LOGIN = 5
_LONGEST_ACRONYM = 4
_SHORTEST_MISREAD = 6
_BROKEN = re.compile(r"[\xad\u200b-\u200d\u2060\ufeff\ufffe'’]?|[-‐‑\xad]\s*")
"""What may stand inside one word."""
_INITIALS_BETWEEN = re.compile(r" (?:[A-Z]\.? ?)*")
_UNSPACED_BREAK = re.compile(rf"[^\w\s·•{UNSPACED}]")
_SPACE = re.compile(r"[ \xa0]{1,2}|\. ?|-")


class Form(IntEnum):
    """How much a phrase says by itself, the most first."""

    FULL = 0
    INITIALS = 1
    """A surname with initials."""
    RARE = 2
    """A word that is nothing but a name."""
    ORDINARY = 3
    """A word that means something else as well."""
    LOCAL = 4
    """A word that counts only in the documents that name its person."""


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


class Roster:
    """Finds known people in text."""

    def __init__(self, in_fields: set[Name], in_prose: set[Name], usage: Usage, key: Key) -> None:
        self.people = people_of(in_fields | in_prose)
        self.numbers = {name: number for number, names in enumerate(self.people) for name in names}
        self._key = key
        self.tokens = [key.token("Person", f"{number}") for number in range(len(self.people))]
        self._words = [{key_of(word) for name in names for word in name.words} for names in self.people]
        entries: dict[str, Entry] = {}
        for name, number in self.numbers.items():
            is_plain = usage.is_ordinary(key_of(name.family))
            for spelling in name.spellings():
                for phrase, form in _forms(spelling, name in in_fields, usage):
                    entry = entries.get(phrase)
                    is_word = form >= Form.RARE
                    if entry is None or (is_word != (entry.form >= Form.RARE) and _outranks(form, entry.form)):
                        entries[phrase] = Entry(form, {number}, is_plain)
                    elif is_word == (entry.form >= Form.RARE):
                        entry.form = min(entry.form, form)
                        entry.people.add(number)
        self._phrases = Phrases(entries)
        self._logins = Logins(self._words)
        self._bearers: defaultdict[str, set[int]] = defaultdict(set)
        for number, own in enumerate(self._words):
            for word in own:
                self._bearers[word].add(number)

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
        return sorted(mentions)

    def _mentions(self, text: str, tokens: list[Token], scope: Scope, is_name: bool) -> Iterator[tuple[int, int, str]]:
        done = -1
        misread = self._misread(text, tokens, scope) if scope.scanned and scope.people else {}
        starts = self._phrases.starts(tokens)
        for first in sorted({*starts, *misread}) if misread else starts:
            if first <= done:
                continue
            for last, entry in [*self._phrases.at(text, tokens, first), *misread.get(first, ())]:
                if self._counts(entry, text, tokens[first : last + 1], scope, is_name):
                    start, end = self._widened(text, tokens, first, last, done, entry)
                    phrase = "".join(token[2] for token in tokens[start : end + 1])
                    owners = self._phrases.entries.get(phrase, entry).people
                    yield tokens[start][0], tokens[end][1], self._token(owners, phrase, scope)
                    # The last word of this name may be the first of the next, in a list without commas.
                    done = end if end == first or entry.form != Form.INITIALS else max(first, end - 1)
                    break

    def find_certain(self, text: str, tokens: list[Token]) -> Iterator[tuple[int, int, str]]:
        """The mentions by a full name, or by a word that is nothing but a name."""
        for first in self._phrases.starts(tokens):
            for last, entry in self._phrases.at(text, tokens, first):
                is_certain = entry.form in (Form.FULL, Form.RARE)
                if is_certain and self._counts(entry, text, tokens[first : last + 1], Scope(), False):
                    yield tokens[first][0], tokens[last][1], self.tokens[min(entry.people)]

    def knows(self, key: str) -> bool:
        """Whether a key is that of somebody's full name."""
        return key in self._phrases.entries and self._phrases.entries[key].form == Form.FULL

    def token_of(self, account: str) -> str:
        """The token of a user name that is no known person's."""
        return self._key.token("Person", key_of(account))

    def _token(self, owners: set[int], phrase: str, scope: Scope) -> str:
        if len(owners) > 1:
            owners = owners & scope.people
        return self.tokens[next(iter(owners))] if len(owners) == 1 else self._key.token("Person", phrase)

    def _counts(self, entry: Entry, text: str, tokens: list[Token], scope: Scope, is_name: bool) -> bool:
        start, end = tokens[0][0], tokens[-1][1]
        printed = text[start:end]
        is_local = not entry.people.isdisjoint(scope.people)
        if is_unspaced(printed):
            is_together = len(printed) == len(tokens) or entry.form == Form.FULL
            return is_together and not _UNSPACED_BREAK.search(printed) and (entry.form != Form.LOCAL or is_local)
        if entry.form == Form.FULL:
            return len(tokens) > 1 or not in_dictionary(tokens[0][2])
        if entry.form == Form.INITIALS:
            return _has_initials(entry, text, tokens)
        gaps = [text[one[1] : other[0]] for one, other in pairwise(tokens)]
        is_spaced_out = len(tokens) > 2 and all(last - first == 1 for first, last, _ in tokens)
        if not (all(map(_BROKEN.fullmatch, gaps)) or (is_spaced_out and set(gaps) == {" "})):
            return False
        if entry.form == Form.LOCAL and not is_local:
            return False
        if (is_name and is_local) or (entry.form == Form.RARE and len(printed) >= _SHORTEST_IN_ANY_CASE):
            return True
        if printed[0].islower():
            return False
        if entry.form == Form.RARE:
            return is_local or printed.istitle()
        return _stands_for_a_person(text, start, end, is_local)

    def _widened(
        self, text: str, tokens: list[Token], first: int, last: int, done: int, entry: Entry
    ) -> tuple[int, int]:
        """A mention with the initials, particles and other words of its person that stand next to it."""
        if is_unspaced(tokens[first][2]):
            return first, last
        own = self._words[next(iter(entry.people))] if len(entry.people) == 1 else set()

        def belongs(at: int, gap: int) -> bool:
            start, end, key = tokens[at]
            between = text[tokens[gap][1] : tokens[gap + 1][0]]
            is_initial = end - start == 1 and text[start].isupper() and text.startswith(".", end)
            is_joined = bool(_SPACE.fullmatch(between)) and ("." not in between or tokens[gap][1] - tokens[gap][0] == 1)
            return is_joined and (
                (is_initial and at < first)
                or (key in own and not text[start].islower())
                or self._share_a_name(key, tokens[gap + (at == gap)][2])
                or (at > last and key in ("jr", "sr"))
            )

        while first - 1 > done and belongs(first - 1, first - 1):
            first -= 1
        while last + 1 < len(tokens) and belongs(last + 1, last):
            last += 1
        return first, last

    def _share_a_name(self, key: str, neighbour: str) -> bool:
        """Whether a word, in whatever case, is more of the name that its neighbour is part of."""
        if (
            key == neighbour
            or key not in self._bearers
            or self._bearers[key].isdisjoint(self._bearers.get(neighbour, ()))
        ):
            return False
        return len(key) >= _SHORTEST_IN_ANY_CASE and not in_dictionary(key) and not is_foreign_word(key)

    def _misread(self, text: str, tokens: list[Token], scope: Scope) -> dict[int, list[tuple[int, Entry]]]:
        """The words that OCR has made of the names in a scan."""
        owners: defaultdict[str, set[int]] = defaultdict(set)
        for number in scope.people:
            for word in self._words[number]:
                if len(word) >= _SHORTEST_MISREAD - 1:
                    owners[word].add(number)
        found, known = {}, list(owners)
        for at, (start, _, key) in enumerate(tokens):
            if len(key) >= _SHORTEST_MISREAD and text[start].isupper() and not in_dictionary(key) and key not in owners:
                read = key.replace("rn", "m")
                near = process.extractOne(read, known, scorer=Levenshtein.distance, score_cutoff=1 + (len(key) > 9))
                if near and key not in cues("not_people"):
                    found[at] = [(at, Entry(Form.RARE, owners[near[0]]))]
        return found


def _outranks(form: Form, other: Form) -> bool:
    """Where a word is spelt like a longer form, as "Parks" is like "Park, S.", the word wins over initials only."""
    return form == Form.FULL or other == Form.INITIALS


def _forms(name: Name, in_field: bool, usage: Usage) -> Iterator[tuple[str, Form]]:
    family, given = key_of(name.family), [key_of(word) for word in name.given]
    if is_unspaced(name.family) and given:
        yield from ((both, Form.FULL) for both in (family + given[0], given[0] + family))
        yield from ((part, Form.RARE) for part in (family, given[0]) if len(part) > 1)
        return
    if is_unspaced(name.family):
        yield family, Form.FULL
        yield from ((family[0] + title, Form.RARE) for title in printed_cues("chinese_titles") if len(family) < 4)
        if len(family) > 2 and family[-2:] not in cues("chinese_words"):
            yield family[-2:], Form.RARE if in_field else Form.LOCAL
        return
    if given:
        initials = [word[0] for word in given]
        hyphenated = "".join(key_of(part)[:1] for word in name.given for part in word.split("-"))
        spelt = [given, given[:1], given[:1] + initials[1:], initials[:1] + given[1:], given[-1:]]
        for forenames in (*spelt, initials, initials[:1], list(hyphenated)):
            form = Form.FULL if max(map(len, forenames), default=0) > 1 else Form.INITIALS
            if form == Form.FULL or forenames[:1] == initials[:1]:
                yield "".join(forenames) + family, form
                yield family + "".join(forenames), form
        if len(given[0]) > 2:
            yield given[0] + family[0], Form.INITIALS
    surnames = [name.family, *name.family.split()[-1:], *(part for part in name.family.split("-") if len(part) > 2)]
    for word in {*name.words, *surnames}:
        key = key_of(word)
        is_called = word in surnames or (is_vietnamese(name) and word == name.given[0])
        if len(key) < 2 or key in words("titles") or (is_vietnamese(name) and not is_called):
            continue
        is_listed = is_surname(key) or is_forename(key)
        if not is_listed and word.isupper() and len(key) <= _LONGEST_ACRONYM and not in_field:
            continue
        is_sure = (
            in_field
            and is_called
            and bool(given)
            and (len(given[0]) == 1 or not in_dictionary(given[0]) or is_forename(given[0]))
        )
        if in_dictionary(key) and not is_listed and not is_sure and given:
            continue
        is_common = in_dictionary(key) or usage.has_lower(key) or is_place(key) or len(key) < _SHORTEST_IN_ANY_CASE
        if not in_field and (not is_called or is_common):
            yield key, Form.LOCAL
        else:
            # A name that is typed in lower case is no ordinary word for that.
            is_word = usage.is_ordinary(key) and (in_dictionary(key) or not word.islower())
            yield key, Form.ORDINARY if is_word or len(key) == 2 else Form.RARE


def _has_initials(entry: Entry, text: str, tokens: list[Token]) -> bool:
    """Whether letters that spell a surname with initials are printed as one: "A. Long" is, "along" is not."""
    if len(tokens) == 1:
        key = tokens[0][2]
        return len(key) >= _SHORTEST_LOGIN and not entry.is_plain and not in_dictionary(key) and not is_everyday(key)
    printed = [text[start:end] for start, end, _ in tokens]
    if any(word.islower() for word in (printed[0], printed[-1]) if len(word) == 1 or entry.is_plain):
        return "." in text[tokens[0][1] : tokens[1][0]] and len(printed[0]) == 1 and not entry.is_plain
    if printed[-1] in printed_cues("states") and tokens[0][2] in cues("not_people"):
        return False
    if not any(word.isupper() and len(word) <= 3 for word in (printed[0], printed[-1])):
        return False
    between = text[tokens[0][0] : tokens[-1][1]]
    if re.search(r"\w\w\.\s|[\n\t;:()]", between) and entry.is_plain:
        return False
    is_article = printed[0] in ("A", "I") and text[tokens[0][1]] != "."
    is_pronoun = printed[-1] in ("A", "I") and not text.startswith((".", ","), tokens[-1][1])
    return not (is_article and entry.is_plain) and not is_pronoun


def _stands_for_a_person(text: str, start: int, end: int, is_local: bool) -> bool:
    """Whether a capitalised word that is a name and an ordinary word is the name here."""
    before = re.search(r"(\w*)(\W*)$", text[max(start - 24, 0) : start])
    after = re.match(r"(\W*)(\w*)", text[end : end + 24])
    if not before or not after:
        return False
    if before[1].lower() in words("titles") or before[1].lower() in cues("titles"):
        return True
    key = key_of(text[start:end])
    follows_capital = before[2] == " " and before[1][:1].isupper()
    precedes_capital = after[1] in (" ", "-") and after[2][:1].isupper()
    if is_everyday(key) or key in cues("not_people"):
        is_line = not before[2].strip(" :") or "\n" in before[2] or "\t" in before[2]
        is_whole = is_line and before[2] != " " and (not after[2] or bool({"\n", "\t"} & set(after[1])))
        return is_local and (is_whole or after[2] in cues("after_forename"))
    if is_local:
        # In a heading every word has a capital, so there it shows nothing.
        return not (follows_capital and precedes_capital)
    return before[2] in (" ", ", ") and before[1].islower() and not precedes_capital and not text[start:end].isupper()


def scope_of(roster: Roster, names: Iterable[Name], scanned: bool) -> Scope:
    """The scope of a document that names these people."""
    return Scope(frozenset(roster.numbers[name] for name in names if name in roster.numbers), scanned)
