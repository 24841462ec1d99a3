"""People who are named in a field, after a label, in a table's column or in a file's properties."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache

from docglean.extract.types import looks_like_organisation, split_names
from docglean.extract.types.words import words
from docglean.redact.people import NAME_WORD, Name, parse_name
from docglean.redact.prose import MOST_WORDS, is_chinese_name
from docglean.redact.tokens import UNSPACED, is_unspaced, key_of, tokens_of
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
from docglean.text import bare_label

LONGEST_LABEL = 60
_MOST_LABEL_WORDS, _MOST_LABEL_CHARACTERS = 6, 8
_LONGEST_ACRONYM = 4
_LONGEST_ENTRY = 400
_ASIDE = re.compile(r"[(（\[<][^()（）\[\]<>]*[)）\]>]|\S+@\S+|https?://\S+")
_BETWEEN = re.compile(r"[;；,，、/|&+\t:：•]| {3,}|\s[-–—]\s|\s(?:and|et|e|y|und|và|with)\s", re.IGNORECASE)
_UNSPACED_RUN = re.compile(rf"(?<![{UNSPACED}])[{UNSPACED}][ \u3000]{{1,2}}[{UNSPACED}](?![{UNSPACED}])|[{UNSPACED}]+")
_HAN = re.compile("[\u4e00-\u9fff]+")
_DIRECTORY_NAME = re.compile(r"[^\s,]{2,}, [^\s,]{2,}(?: \w\.?)?")
_BARE_INITIALS = re.compile(
    r"(?<=[^\W\d_A-Z]), ?(?!PhD|MD|PE|USA|UK)([A-Z](?:[ -]?[A-Z]){0,2})(?=\s*(?:[,;&]|and\b|$))"
)
"""As in "Lee, AB", where the comma parts no two people."""
_TRAILING_NUMBER = re.compile(r"^([^\d\s]+ [^\d]+?) \S*\d.*")
"""A date or an extension after a full name."""
_HANGUL = re.compile("[\uac00-\ud7a3]")
_TWO_PARTS = re.compile(rf"\s*([{UNSPACED}]+)[ \u3000・]([{UNSPACED}]+)\s*")
_MOST_UNSPACED = 5
_ADDRESSED = re.compile(r"^(?:M\.|Mme|Sr\.?|Sra\.?|[ÔB](?:ng|à)|Anh|Chị|Đ/c|TS\.|ThS\.)\s+(?=\w{2,} \w)")
_LABELLED = re.compile(rf"(?:^|\t)([^\t\n:：]{{2,{LONGEST_LABEL}}}?)(?:[:：][ \t]*\n?|\t+)(?=([^\t\n]+))", re.MULTILINE)
_BYLINE = re.compile(r"^(?:\w+ ){0,3}(?:by|par|por)(?::?\n|:? )(.{3,120})$", re.MULTILINE | re.IGNORECASE)


@lru_cache(maxsize=1 << 14)
def announces_people(label: str) -> bool:
    """Whether a label such as "Prepared by" or "主持人" says that people follow."""
    keys = [key for _, _, key in tokens_of(bare_label(label))]
    if any(role in "".join(keys) for role in cues("roles_unspaced")):
        return len(keys) <= _MOST_LABEL_CHARACTERS
    if not keys or len(keys) > _MOST_LABEL_WORDS or (keys[-1] in cues("not_roles") and "and" not in keys):
        return False
    spaced = f" {' '.join(keys)} "
    has_phrase = any(f" {phrase} " in spaced for phrase in printed_cues("role_phrases"))
    return has_phrase or keys[-1] in cues("role_endings") or not cues("roles").isdisjoint(keys)


def may_announce_people(label: str) -> bool:
    """Whether a label such as "Name" may stand before a person, or before a thing."""
    return key_of(bare_label(label)) in cues("maybe_roles")


class _Likeness(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """Nothing speaks against a name, and no list speaks for one."""
    LIKELY = 2
    """A list speaks for it, but it may be a place or a thing."""
    PLAIN = 3


def listed_people(text: str, usage: Usage, *, sure: bool) -> set[Name]:
    """The people in a text that is a list of them. Unless that is `sure`, each must look like a name by itself."""
    found: set[Name] = set()
    for line in text.split("\n"):
        if len(line) > _LONGEST_ENTRY and not sure:
            continue
        line = _ASIDE.sub(";", line)
        for entry in _BETWEEN.split(line) if sure and not line.isascii() else ():
            if (parts := _TWO_PARTS.fullmatch(entry)) and _is_one_person(parts[1], parts[2]):
                found.add(Name(parts[1], (parts[2],)))
                line = line.replace(entry, "")
        found.update(_unspaced_people(line, sure))
        if sure and _is_lone_name(line.strip(" ;."), usage):
            found.add(Name(line.strip(" ;.")))
            continue
        names = [(name, _likeness(name, entry, usage, sure)) for name, entry in _entries(line)]
        # A line that also holds a sentence or an address is no mere list, but it may still open with its person.
        is_list = all(likeness for _, likeness in names)
        for at, (name, likeness) in enumerate(names):
            opens = not at and name is not None and (bool(name.given) or len(names) <= 2)
            least = _Likeness.POSSIBLE if is_list or opens else _Likeness.LIKELY
            if name and likeness >= (least if sure else _Likeness.PLAIN):
                found.add(name)
    return found


def _is_lone_name(text: str, usage: Usage) -> bool:
    """Whether a whole value, where a person is due, is a word that no list and no language accounts for."""
    key = key_of(text)
    if not text.isalpha() or is_unspaced(text) or len(key) < 3 or len(tokens_of(text)) > 1:
        return False
    is_acronym = len(key) <= _LONGEST_ACRONYM or set(key).isdisjoint("aeiouy")
    if not text.istitle() and (is_acronym or not text.isascii()):
        return False
    is_word = in_dictionary(key) or is_foreign_word(key) or is_everyday(key) or is_place(key) or _is_degree(text)
    is_cue = key in cues("not_people") or key in words("titles") or key in cues("roles") or key in cues("accounts")
    return not is_word and not is_cue and (text.islower() or not usage.is_ordinary(key))


def credited_person(text: str) -> Name | None:
    """The person in one item of an authors' field. Nearly anything is one there, but for a body or a phrase."""
    name = parse_name(text)
    if not name or looks_like_organisation(text) or len(name.words) > MOST_WORDS:
        return None
    keys = [key_of(word) for word in name.words]
    is_phrase = all(in_dictionary(key) and not is_forename(key) and not is_surname(key) for key in keys)
    has_initial = any(len(word) == 1 for word in name.given)
    return None if (is_phrase and not has_initial) or "and" in keys else name


def is_address(name: Name) -> bool:
    """As "Washington, DC" and "Hampton, Virginia" are."""
    keys, initials = [key_of(word) for word in name.words], "".join(word for word in name.given if len(word) == 1)
    is_town = key_of(name.family) in cues("not_people") or is_place(key_of(name.family))
    return (
        is_town
        and all(key in cues("not_people") for key in keys[:-1])
        and len(initials) in (0, 2)
        and (not initials or initials in printed_cues("states"))
    )


def _entries(line: str) -> list[tuple[Name | None, str]]:
    """A line's items, each as a name and as printed. A comma may part two people, or a surname from its forenames."""
    line = _BARE_INITIALS.sub(lambda found: found[0] if found[1] in printed_cues("states") else f" {found[1]}", line)
    inverted = [name for name in split_names(line) if "," in name] if "," in line else []
    if not all(name.casefold() in line.casefold() and _is_inverted(name, line) for name in inverted):
        inverted = []
    for entry in inverted:
        line = re.sub(re.escape(entry), ";", line, flags=re.IGNORECASE)
    entries = [entry.strip() for entry in (*inverted, *_BETWEEN.split(line))]
    entries = [_TRAILING_NUMBER.sub(r"\1", entry) for entry in entries]
    entries = [entry for entry in entries if NAME_WORD.search(entry) and not _is_degree(entry)]
    return [(parse_name(_without_posts(_ADDRESSED.sub("", entry))), entry) for entry in entries]


def _is_inverted(name: str, line: str) -> bool:
    """Whether "Kim, Sam" is neither two people, nor a town with its state."""
    family, _, given = name.partition(", ")
    first, second = key_of(family), key_of(given.split()[0])
    if "." in given:
        return True
    is_two = is_forename(first) and not is_surname(first)
    is_state = given.isupper() or second in cues("not_people") or is_place(second)
    return not is_two and not is_state and (is_forename(second) or is_surname(first) or ";" in line)


def _is_degree(entry: str) -> bool:
    key = key_of(entry)
    return (key in words("degrees") or key in cues("suffixes") or key == "etc") and not entry.istitle()


def _without_posts(entry: str) -> str:
    spelt = entry.split()
    while len(spelt) > 2 and _is_degree(spelt[-1]):
        spelt.pop()
    while len(spelt) > 2 and (is_everyday(key_of(spelt[0])) and len(spelt[0]) > 3):
        spelt.pop(0)
    return " ".join(spelt)


def _likeness(name: Name | None, entry: str, usage: Usage, sure: bool) -> _Likeness:
    spelt = name.words if name else []
    if not name or not spelt or len(spelt) > MOST_WORDS or is_unspaced(name.family):
        return _Likeness.NONE
    keys = [key_of(word) for word in spelt]
    if looks_like_organisation(entry) or re.search(r"\d{2}|\s\d\s", entry):
        return _Likeness.NONE
    listed = [is_forename(key_of(word.partition("-")[0])) or is_surname(key_of(word)) for word in spelt]
    ordinary = [in_dictionary(key) or is_foreign_word(key) or usage.has_lower(key) or is_everyday(key) for key in keys]
    inner = [at for at, word in enumerate(spelt) if word.islower() and 0 < at < len(spelt) - 1 and not ordinary[at]]
    if sum(map(str.islower, spelt)) > len(inner[:1]):  # typed in haste, or a sentence
        is_strange = all(
            word.isascii() and len(word) > 3 and not in_dictionary(key) and not is_foreign_word(key)
            for word, key in zip(spelt, keys, strict=True)
        )
        is_full = len(keys) == 2 and is_forename(keys[0]) and is_surname(keys[1]) and not any(map(is_everyday, keys))
        is_name = (is_strange and (len(keys) == 2 or all(listed))) or (is_full and entry.isascii())
        return _Likeness.POSSIBLE if is_name else _Likeness.NONE
    if name.given and name.given[0].title() in printed_cues("vietnamese_surnames"):
        return _Likeness.PLAIN
    if not name.given:
        return _likeness_of_word(spelt[0], listed[0], ordinary[0])
    if keys[-1] in cues("after_place") or keys[0] in cues("before_place") or is_place(key_of(entry)):
        return _Likeness.NONE
    is_acronym = [
        w.isupper() and len(w) <= _LONGEST_ACRONYM and not known for w, known in zip(spelt, listed, strict=True)
    ]
    if all(is_acronym) or all(key in cues("not_people") for key in keys):
        return _Likeness.NONE
    opens_with_forename = is_forename(key_of(spelt[0].partition("-")[0])) and not is_everyday(keys[0])
    has_initial = any(len(word) == 1 for word in name.given)
    words_only = sum(
        (word and not known) or is_everyday(key) for word, known, key in zip(ordinary, listed, keys, strict=True)
    )
    if words_only:  # "Patti Goodnight", "Precious Okafor"
        is_name = words_only == 1 and (opens_with_forename or has_initial or (listed[-1] and not ordinary[-1]))
        is_name = is_name or (
            len(keys) == 2
            and not any(map(is_everyday, keys))
            and cues("roles").isdisjoint(keys)
            and not any(map(usage.has_lower, keys))
        )
        return _Likeness.POSSIBLE if is_name and len(keys) < MOST_WORDS else _Likeness.NONE
    if opens_with_forename or (listed[-1] and (has_initial or not ordinary[-1])):
        return _Likeness.PLAIN if sure or not all(map(usage.has_lower, keys)) else _Likeness.LIKELY
    return _Likeness.POSSIBLE


def _likeness_of_word(word: str, is_listed: bool, is_ordinary: bool) -> _Likeness:
    key = key_of(word)
    is_nobody = is_everyday(key) or key in cues("not_people") or key in words("titles") or key in cues("roles")
    if (
        is_nobody
        or (len(key) < 3 and not is_listed)
        or (word.isupper() and not is_listed)
        or (is_ordinary and not is_listed)
    ):
        return _Likeness.NONE
    return _Likeness.PLAIN if is_forename(key) and not is_ordinary and not is_place(key) else _Likeness.POSSIBLE


def _unspaced_people(line: str, sure: bool) -> list[Name]:
    runs = ["".join(run.split()) for run in _UNSPACED_RUN.findall(line)]
    if not runs:
        return []
    titles = "|".join(printed_cues("chinese_titles"))
    runs = [part for run in runs for part in (re.split("[和与及]", run) if len(run) > 4 else [run])]
    runs = [re.sub(f"(?:{titles})$", "", run) for run in runs]
    stops = (*printed_cues("chinese_words"), *printed_cues("roles_unspaced"))
    runs = [run for run in runs if len(run) > 1 and not (len(run) <= _MOST_UNSPACED and any(w in run for w in stops))]
    fitting = [
        run
        for run in runs
        if len(run) <= _MOST_UNSPACED and run[-1] not in "组部处科室队人" and not looks_like_organisation(run)
    ]
    named = [run for run in fitting if is_chinese_name(run)]
    is_list = len(fitting) == len(runs) and (sure or any(is_chinese_name(run, sure=True) for run in named))
    if is_list and sure and (2 * len(named) >= len(runs) or not any(map(_is_chinese_word, runs))):
        return [Name(run) for run in fitting]  # a surname need not be one of the list's
    is_named = is_list and (sure or 2 * len(named) > len(runs) + 1)
    return [Name(run) for run in named if is_named or (sure and run == runs[0]) or is_chinese_name(run, sure=True)]


def _is_one_person(first: str, second: str) -> bool:
    """Japanese and Thai set a space inside a name, where Chinese and Korean set it between two."""
    if not _HAN.fullmatch(first + second):
        return not _HANGUL.match(first) or len(first) == 1
    are_two = is_chinese_name(first) and is_chinese_name(second)
    is_family = len(first) > 1 or (len(second) > 1 and first in printed_cues("other_unspaced_surnames"))
    return is_family and len(first + second) <= _MOST_UNSPACED + 1 and not are_two


def _is_chinese_word(run: str) -> bool:
    """Whether characters without a Chinese surname are no Japanese or Korean name either."""
    return bool(_HAN.fullmatch(run)) and not run.startswith(printed_cues("other_unspaced_surnames"))


def labelled_texts(text: str) -> Iterator[tuple[str, bool]]:
    """What follows each label or "by" that may announce people, and whether it surely does."""
    for label, value in _LABELLED.findall(text):
        if announces_people(label) or may_announce_people(label):
            yield value, announces_people(label) and len(value) < _LONGEST_ENTRY
    for byline in _BYLINE.findall(text):
        yield byline, len(NAME_WORD.findall(byline)) > 1 and byline[0].isupper()


def account_people(accounts: Iterable[str], usage: Usage) -> set[Name]:
    """The people behind the user names that a program wrote into a file."""
    found: set[Name] = set()
    for account in accounts:
        keys = [key for _, _, key in tokens_of(account) if not key.isdigit()]
        if cues("accounts").issuperset(keys) or any(word in account for word in printed_cues("accounts_unspaced")):
            continue
        spaced = re.sub(r"[_\d]+|(?<=\w\w)\.(?=\w\w)", " ", re.split("[/@(]", account.rpartition("\\")[2])[0])
        spaced = " ".join(word for word in spaced.split() if key_of(word) not in cues("accounts") or len(word) < 3)
        if _DIRECTORY_NAME.fullmatch(spaced) and not looks_like_organisation(spaced) and (name := parse_name(spaced)):
            found.add(name)
            continue
        found |= listed_people(spaced.title() if spaced.islower() else spaced, usage, sure=True)
    return found
