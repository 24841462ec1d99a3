"""People who are named in a field, after a label, in a table's column or in a file's properties."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from docglean.extract.types import looks_like_organisation, split_names
from docglean.extract.types.words import words
from docglean.redact.people import NAME_WORD, Name, parse_name
from docglean.redact.prose import MOST_WORDS, is_chinese_name
from docglean.redact.tokens import UNSPACED, is_unspaced, key_of, tokens_of
from docglean.redact.vocabulary import Usage, cues, in_dictionary, is_everyday, is_forename, is_surname, printed_cues
from docglean.text import bare_label

LONGEST_LABEL = 60
_MOST_LABEL_WORDS = 6
_LONGEST_ENTRY = 400
_ASIDE = re.compile(r"[(（\[<][^()（）\[\]<>]*[)）\]>]|\S+@\S+|https?://\S+")
_BETWEEN = re.compile(r"[;；,，、/|&+\t:：•]| {3,}|\s[-–—]\s|\s(?:and|et|e|y|und|và|with)\s", re.IGNORECASE)
_UNSPACED_RUN = re.compile(rf"(?<![{UNSPACED}])[{UNSPACED}][ \u3000]{{1,2}}[{UNSPACED}](?![{UNSPACED}])|[{UNSPACED}]+")
_HAN = re.compile("[\u4e00-\u9fff]+")
_MOST_UNSPACED = 5
_ADDRESSED = re.compile(r"^(?:M\.|Mme|Sr\.?|Sra\.?|[ÔB](?:ng|à)|Anh|Chị|Đ/c|TS\.|ThS\.)\s+(?=\w{2,} \w)")
_LABELLED = re.compile(rf"(?:^|\t)([^\t\n:：]{{2,{LONGEST_LABEL}}}?)(?:[:：][ \t]*\n?|\t+)(?=([^\t\n]+))", re.MULTILINE)
_BYLINE = re.compile(r"^(?:\w+ ){0,3}(?:by|par|por)(?::?\n|:? )(.{3,120})$", re.MULTILINE | re.IGNORECASE)


@lru_cache(maxsize=1 << 14)
def announces_people(label: str) -> bool:
    """Whether a label such as "Prepared by" or "主持人" says that people follow."""
    keys = [key for _, _, key in tokens_of(bare_label(label))]
    if any(role in "".join(keys) for role in cues("roles_unspaced")):
        return len(keys) <= 2 * _MOST_LABEL_WORDS
    if not keys or len(keys) > _MOST_LABEL_WORDS or _names_something_else(keys):
        return False
    spaced = f" {' '.join(keys)} "
    has_phrase = any(f" {phrase} " in spaced for phrase in printed_cues("role_phrases"))
    return has_phrase or keys[-1] in cues("role_endings") or not cues("roles").isdisjoint(keys)


def _names_something_else(keys: list[str]) -> bool:
    """As "Contact organisation" and "Executive summary" do."""
    things = ("organisation", "organization", "summary", "address", "unit", "function", "agency", "time", "date")
    return keys[-1] in things and "name" not in keys and "and" not in keys


def may_announce_people(label: str) -> bool:
    """Whether a label such as "Name" may stand before a person, or before a thing."""
    return key_of(bare_label(label)) in cues("maybe_roles")


def listed_people(text: str, usage: Usage, *, sure: bool) -> set[Name]:
    """The people in a text that is a list of them. Unless that is `sure`, each must look like a name by itself."""
    found: set[Name] = set()
    for line in text.split("\n"):
        if len(line) > _LONGEST_ENTRY and not sure:
            continue
        line = _ASIDE.sub(";", line)
        found.update(_unspaced_people(line, sure))
        inverted = [name for name in split_names(line) if line.count(name.partition(",")[0] + ", ") and "," in name]
        is_inverted = bool(inverted) and all(name in line for name in inverted) and not _lists_forenames(inverted)
        for entry in inverted if is_inverted else ():
            line = line.replace(entry, ";")
        for entry in (*(inverted if is_inverted else ()), *_BETWEEN.split(line)):
            name = parse_name(_without_posts(_ADDRESSED.sub("", entry.strip())))
            if name and not is_unspaced(name.family) and _is_person(name, entry, usage, sure):
                found.add(name)
    return found


def _lists_forenames(inverted: list[str]) -> bool:
    """Whether "Kim, Sam" is rather two people."""
    firsts = [key_of(name.partition(",")[0]) for name in inverted]
    return all(is_forename(key) and not is_surname(key) for key in firsts) and "." not in "".join(inverted)


def _without_posts(entry: str) -> str:
    spelt = entry.split()
    while len(spelt) > 1 and key_of(spelt[-1]) in words("degrees") and len(spelt) > 2:
        spelt.pop()
    while len(spelt) > 2 and (is_everyday(key_of(spelt[0])) and len(spelt[0]) > 3):
        spelt.pop(0)
    return " ".join(spelt)


def _is_person(name: Name, entry: str, usage: Usage, sure: bool) -> bool:
    spelt = name.words
    keys = [key_of(word) for word in spelt]
    if not spelt or len(spelt) > MOST_WORDS or looks_like_organisation(entry) or re.search(r"\d{2}|\s\d\s", entry):
        return False
    if len(keys) == 1 and (keys[0] in words("degrees") or keys[0] in words("titles") or keys[0] in cues("roles")):
        return False
    is_listed = [is_forename(key_of(word.partition("-")[0])) or is_surname(key_of(word)) for word in spelt]
    is_word = [in_dictionary(key) or usage.is_ordinary(key) for key in keys]
    if any(word.islower() for word in spelt):  # typed in haste, or a sentence
        return sure and all(is_listed) and not any(map(usage.is_ordinary, keys)) and not all(is_word)
    if name.given and name.given[0].title() in printed_cues("vietnamese_surnames"):
        return True
    if not name.given:
        is_acronym = spelt[0].isupper() and not is_listed[0]
        is_nobody = is_everyday(keys[0]) or keys[0] in cues("not_people") or len(keys[0]) < 2
        is_name = (is_listed[0] or not is_word[0]) if sure else (is_forename(keys[0]) and not is_word[0])
        return is_name and not is_acronym and not is_nobody
    if keys[-1] in cues("after_place") or keys[0] in cues("before_place"):
        return False
    opens_with_forename = is_forename(keys[0]) and not is_everyday(keys[0])
    has_initial = any(len(word) == 1 for word in name.given)
    if any(is_everyday(key) and not listed for key, listed in zip(keys, is_listed, strict=True)):
        return sure and opens_with_forename and len(keys) == 2 and not is_word[0]
    plain = sum(word and not listed for word, listed in zip(is_word, is_listed, strict=True))
    if sure:
        is_nowhere = all(key in cues("not_people") for key in keys)
        return not is_nowhere and (not plain or (plain == 1 and (opens_with_forename or has_initial)))
    return not plain and (opens_with_forename or (is_listed[-1] and (has_initial or not is_word[-1])))


def _unspaced_people(line: str, sure: bool) -> Iterator[Name]:
    runs = ["".join(run.split()) for run in _UNSPACED_RUN.findall(line)]
    runs = [part for run in runs for part in (re.split("[和与及]", run) if len(run) > 4 else [run])]
    titles = "|".join(printed_cues("chinese_titles"))
    runs = [re.sub(f"(?:{titles})$", "", run) for run in runs]
    has_name = any(is_chinese_name(run, sure=not sure) for run in runs)
    for run in runs:
        is_word = any(word in run for word in (*printed_cues("chinese_words"), *printed_cues("roles_unspaced")))
        if (
            not 2 <= len(run) <= _MOST_UNSPACED
            or is_word
            or looks_like_organisation(run)
            or run[-1] in "组部处科室队人"
        ):
            continue
        if not _HAN.fullmatch(run):  # Korean, or Japanese with kana
            is_name = sure
        else:
            # Beside a name, or under a label that says so, a surname need not be one of the list's.
            is_name = (is_chinese_name(run) and has_name) or (sure and (len(run) < 4 or len(runs) == 1 or has_name))
        if is_name:
            yield Name(run)


def labelled_texts(text: str) -> Iterator[tuple[str, bool]]:
    """What follows each label or "by" that may announce people, and whether it surely does."""
    for label, value in _LABELLED.findall(text):
        if announces_people(label) or may_announce_people(label):
            yield value, announces_people(label) and len(value) < _LONGEST_ENTRY
    for byline in _BYLINE.findall(text):
        yield byline, len(NAME_WORD.findall(byline)) > 1 and not any(map(str.islower, byline.split()[:2]))


def account_people(accounts: Iterable[str], usage: Usage) -> set[Name]:
    """The people behind the user names that a program wrote into a file."""
    found: set[Name] = set()
    for account in accounts:
        keys = [key for _, _, key in tokens_of(account) if not key.isdigit()]
        if cues("accounts").issuperset(keys) or any(word in account for word in printed_cues("accounts_unspaced")):
            continue
        spaced = re.sub(r"[_\d]+|(?<=\w\w)\.(?=\w\w)", " ", account.rpartition("\\")[2].partition("@")[0])
        spaced = " ".join(word for word in spaced.split() if key_of(word) not in cues("accounts") or len(word) < 3)
        found |= listed_people(spaced.title() if spaced.islower() else spaced, usage, sure=True)
    return found
