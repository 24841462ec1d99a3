"""People who are named in running text, found by name lists and context."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby

from docglean.extract.types.words import words
from docglean.redact.people import Name, parse_name
from docglean.redact.tokens import LETTER, WORD, key_of, tokens_of
from docglean.redact.vocabulary import (
    Usage,
    cues,
    in_dictionary,
    is_everyday,
    is_foreign_word,
    is_forename,
    is_place,
    is_short_form,
    is_surname,
    printed_cues,
)

MOST_WORDS = 5
_CAPITALS = "".join(letter for letter in map(chr, (*range(0x41, 0x530), *range(0x1E00, 0x1F00))) if letter.isupper())
_CAPITALISED = rf"(?=[{_CAPITALS}])(?:{LETTER}\.(?:-{LETTER}\.)?|{WORD}(?:['’‐-](?!s\b){WORD})*)"
_ITEM = re.compile(rf"{_CAPITALISED}|{WORD}")
_INITIALS_AFTER = re.compile(rf", ?((?:[{_CAPITALS}]\.[ -]?){{1,3}})(?! ?[{_CAPITALS}]{LETTER}+[,.;]? and\b)")
_CITED = re.compile(r",? et\.? al\b|(?: (?:and|&) (\w+))?,? \(?(?:19|20)\d\d[a-z]?[);]")
_POSTCODE = re.compile(r",? [A-Z]{2},? +\d{5}\b")
_DAY = re.compile(r"(?<![\w.,])\d\d?\.? $")
_MONTH_AND_YEAR = re.compile(rf"{LETTER}+ (?:19|20)\d\d\b")
_LABEL = re.compile(rf"(?<=\n){WORD}(?: (?![{_CAPITALS}]){WORD}){{0,3}} ?:")
_HOUSE_NUMBER = re.compile(r" (?:No|NO|Nr|NR|[Nn][º°])\.? ?\d{1,4}\b")
_NUMBER = re.compile(r" \d+\b")
_HOLDS_ACRONYM = re.compile(r"[A-Z]{2}-?[a-z]|\b[A-Z]{1,2}-[A-Z]")
_BREAK = re.compile(r"[\n\t]")
_LONGEST_ADDRESS = 160
_NEXT_WORD = re.compile(rf"\s+({WORD})")
_WORD_BACKWARDS = re.compile(rf"\s+([.:,]?)({LETTER}+)")
_LIST_GOES_ON = re.compile(r"[,;.]|\s*$| \(| (?:and|&|et)\b")
_JOINS = re.compile(r"[\d*†,]*(?:,|;|,? and|,? &| et| e| und)\s+")
_NOT_INITIALS = frozenset({"us", "uk", "dc", "ny", "po", "bs", "ba", "ms", "ma", "nw", "sw", "ne", "se", "am", "pm"})
_HAN = "\u4e00-\u9fff"
_HAN_RUN = re.compile(f"[{_HAN}]+")


@cache
def _runs() -> re.Pattern[str]:
    """Capitalised words in a row, with the particles between them."""
    gap = r"(?:[ \xa0]{1,2}|(?<=\.))"
    particles = "|".join(printed_cues("particles"))
    return re.compile(rf"(?<![\w@/\\]){_CAPITALISED}(?:{gap}(?:(?:{particles}) ){{0,2}}{_CAPITALISED})*")


class Prose:
    """The people in one document's text, and the likely names that are not taken for people."""

    def __init__(self, text: str, usage: Usage) -> None:
        self.names: set[Name] = set()
        self.doubts: set[str] = set()
        self._text, self._usage = text, usage
        self._last_end, self._last_was_lone = -1, False
        for run in _runs().finditer(text):
            self._read(run)
        self.names.update(_chinese_names(text))

    def _is_word(self, word: str) -> bool:
        """Whether it is an ordinary word of English or of this document."""
        key = key_of(word)
        return _is_english(word) or is_foreign_word(key) or self._usage.has_lower(key) or key in cues("not_people")

    def _is_rare(self, word: str) -> bool:
        return len(word) > 1 and not _is_initial(word) and not self._is_word(word) and not self._is_acronym(word)

    def _is_acronym(self, word: str) -> bool:
        key = key_of(word)
        is_odd = word.isupper() or (sum(map(str.isupper, word)) > 1 and word.isalpha() and word[:2] not in "Mc Ma De")
        return is_odd and not _is_initial(word) and not (len(key) > 3 and (is_surname(key) or is_forename(key)))

    def _may_be_surname(self, word: str, shouted: bool = False) -> bool:
        key = key_of(word)
        if _is_initial(word) or len(key) < 2 or is_everyday(key) or key in cues("after_place"):
            return False
        if key in words("degrees") or key in cues("suffixes"):
            return word.istitle() and is_surname(key)
        if shouted and word.isupper():
            return is_surname(key) or not self._is_word(word)
        return not word.isupper() and (is_surname(key) or self._is_rare(word))

    def _read(self, run: re.Match[str]) -> None:
        lead = self._word_before(run.start())
        if _DAY.search(self._text, max(run.start() - 8, 0), run.start()) and _MONTH_AND_YEAR.match(
            self._text, run.start()
        ):
            return
        # A degree that ends a line is no title of the label that opens the next.
        if lead[1] == "." and _LABEL.match(self._text, run.start()) and not _is_forename(run[0]):
            lead = ("", "")
        if run[0].istitle() and run[0].isalpha() and self._is_next_surname(run):
            self._add(run[0], run.end())
            return
        if run[0].isalpha() and not (_is_title(lead[0]) or self._may_be_surname(run[0]) or _is_forename(run[0])):
            return
        items = list(_ITEM.finditer(self._text, *run.span()))
        spelt = [item[0] for item in items]
        at = 0
        while at < len(spelt):
            before = spelt[at - 1] if at else lead[0]
            # A full stop may end a sentence, unless it shortens the word before it.
            if not at and (lead[1] == "," or (lead[1] == "." and len(before) > len("Profa"))):
                before = ""
            in_list = not at and self._last_end >= 0 and _JOINS.fullmatch(self._text, self._last_end, run.start())
            if at + 1 < len(spelt) and is_place(key_of(spelt[at] + spelt[at + 1])):
                at += 2
                continue
            count = self._length(spelt[at : at + MOST_WORDS + 1], before, bool(in_list))
            if count and not self._is_place(spelt[at + count :], before, items[at + count - 1].end()):
                printed, end = self._text[items[at].start() : items[at + count - 1].end()], items[at + count - 1].end()
                if self._is_address_or_firm(spelt[: at + count], at, before, items[at].start(), end):
                    self.doubts.add(printed)
                else:
                    self._add(" ".join(spelt[at : at + count]), end)
            elif at == len(spelt) - 1:
                self._read_last(
                    spelt[at],
                    before,
                    run.end(),
                    alone=not at or key_of(before) in cues("before_forename") or key_of(before) in cues("openers"),
                )
            elif len(spelt) - at == 2 and self._is_cited(spelt[at], spelt[at + 1], run.end()):
                self._add(" ".join(spelt[at:]), run.end())
                return
            at += count or 1
        self._doubt(items)

    def _doubt(self, items: list[re.Match[str]]) -> None:
        """Notes each row of strange words. Those that are hidden after all are struck off later."""
        for is_strange, row in groupby(items, lambda item: self._is_strange(item[0])):
            found = list(row)
            if is_strange and 1 < len(found) <= MOST_WORDS:
                printed = self._text[found[0].start() : found[-1].end()]
                line = self._line_around(found[0].start())
                is_listed = any(_is_forename(item[0]) or is_surname(key_of(item[0])) for item in found)
                is_address = "," in line and len(_NUMBER.findall(line)) > 1
                # Unlisted words in capitals are mostly acronyms, unless they have a line to themselves.
                is_plain = printed == line.strip() or not (is_address or any(item[0].isupper() for item in found))
                if (is_listed or is_plain) and not is_place(key_of(printed)):
                    self.doubts.add(printed)

    def _is_strange(self, word: str) -> bool:
        key = key_of(word)
        if len(word) < 3 or key in cues("after_place") or _HOLDS_ACRONYM.search(word):
            return False
        return is_surname(key) or not self._is_word(word) if word.isupper() else self._is_rare(word)

    def _is_address_or_firm(self, spelt: list[str], at: int, before: str, start: int, end: int) -> bool:
        """Whether the words from `at`, for which little speaks, stand where streets and firms do."""
        has_surname = is_surname(key_of(spelt[-1])) and not self._is_word(spelt[-1])
        if _is_title(before) or key_of(before) in cues("before_name") or (has_surname and _is_forename(spelt[at])):
            return False
        if _HOUSE_NUMBER.match(self._text, end):
            return True
        if not " ".join(spelt).isupper():
            return False
        has_legal_form = at > 1 and len(spelt[0]) == 2 and spelt[0].isalpha() and not _is_title(spelt[0].title())
        if has_legal_form and not self._is_word(spelt[at - 1]) and not is_everyday(key_of(spelt[0])):
            return True
        _, colon, value = self._line_before(start).rpartition(":")
        whole = self._line_around(start)
        is_inner = len(value.split()) > 2 and (at > 0 or bool(re.search(r"\d, $", value)))
        return bool(colon) and is_inner and "," in whole and len(_NUMBER.findall(whole)) > 1

    def _line_before(self, at: int) -> str:
        return _BREAK.split(self._text[max(at - _LONGEST_ADDRESS, 0) : at])[-1]

    def _line_around(self, at: int) -> str:
        return self._line_before(at) + _BREAK.split(self._text[at : at + _LONGEST_ADDRESS])[0]

    def _is_next_surname(self, run: re.Match[str]) -> bool:
        """As in "Senators Lee, Roy and Cotton"."""
        key = key_of(run[0])
        follows = self._last_was_lone and bool(_JOINS.fullmatch(self._text, self._last_end, run.start()))
        return follows and not (is_everyday(key) or key in cues("not_people") or is_place(key) or _is_title(run[0]))

    def _word_before(self, start: int) -> tuple[str, str]:
        """The word before a place, and the sign that closes it."""
        found = _WORD_BACKWARDS.match(self._text[max(start - 24, 0) : start][::-1])
        return (found[2][::-1], found[1]) if found else ("", "")

    def _add(self, printed: str, end: int) -> None:
        name = parse_name(printed)
        is_cut_short = name and self._text.startswith(".", end) and is_short_form(key_of(name.family))
        if (
            name
            and not is_place(key_of(str(name)))
            and not is_place(key_of(printed))
            and not (is_cut_short and len("".join(name.given)) < 2)
        ):
            self.names.add(name)
            self._last_end, self._last_was_lone = end, not name.given

    def _length(self, spelt: list[str], before: str, in_list: bool) -> int:
        """How many of the words, from the first, are a person's name."""
        first, key, cue = spelt[0], key_of(spelt[0]), key_of(before)
        if first.islower() or (_is_title(first) and not _is_initial(first)):
            return 0
        if first in printed_cues("vietnamese_surnames") and len(spelt) > 1 and not " ".join(spelt).isascii():
            return min(len(spelt), MOST_WORDS - 1)
        count = self._extent(spelt)
        last = spelt[count - 1]
        if cue in cues("ranks") and count == 1 and (in_dictionary(key) or (len(key) < 4 and not is_surname(key))):
            return 0
        if _is_title(before):
            if count > 1 or self._may_be_surname(first, before.isupper()) or _is_forename(first):
                return count
            is_sure = cue not in cues("weak_titles") and before.istitle() and cue in ("mr", "mrs", "dr", "mme", "prof")
            return int(is_sure and not _is_initial(first) and not is_everyday(key) and key not in cues("roles"))
        if count < 2:
            return 0
        has_initial = any(map(_is_initial, spelt[:count]))
        is_listed = is_surname(key_of(last))
        if _is_initial(first):
            initials = key_of("".join(filter(_is_initial, spelt[:count])))
            is_bare = len(first) == 1
            if initials in _NOT_INITIALS and (not is_listed or initials == "us") and not in_list:
                return 0
            if is_bare or key_of(last) in cues("not_people"):
                return count if is_listed and first not in "AI" and self._is_rare(last) else 0
            return count if self._is_rare(last) or len(initials) > 1 or not self._usage.has_lower(key_of(last)) else 0
        if self._usage.has_lower(key) and not first.isascii():  # a syllable of Vietnamese
            return 0
        if is_everyday(key) or (key in cues("not_people") and not (has_initial or (is_listed and _is_forename(first)))):
            return 0
        if first.isupper() and len(first) <= 3 and not is_listed and not has_initial:  # two acronyms
            return 0
        if _is_forename(first):
            # Two ordinary words, such as "Grant Price", need an initial, a cue or a list.
            is_plain = self._usage.has_lower(key) and self._is_word(last) and self._usage.has_lower(key_of(last))
            return count if has_initial or in_list or not is_plain or cue in cues("before_name") else 0
        if self._is_rare(first) or (first.isupper() and not self._is_word(first) and has_initial):
            is_announced = in_list or (cue in cues("before_name") and cue not in ("and", "with"))
            is_named = (is_listed or _is_forename(last)) and (count > 2 or not self._is_word(last))
            if count > 2 and first.istitle() and _is_forename(spelt[1]):
                is_named = is_named or (not self._usage.has_lower(key_of(spelt[1])) and self._is_rare(last))
            return count if has_initial or is_named or is_announced else 0
        return count if is_surname(key) and has_initial and count > 2 and self._is_rare(last) else 0

    def _extent(self, spelt: list[str]) -> int:
        """The most words that may be one name, which ends with a surname."""
        count, shouted = 1, spelt[0].isupper() and (not _is_initial(spelt[0]) or spelt[-1].isupper())
        for at, word in enumerate(spelt[1:MOST_WORDS], 1):
            if _is_initial(word) or word.islower() or (key_of(word) in cues("particles") and at < len(spelt) - 1):
                continue
            follows_initial = at > 1 and _is_initial(spelt[at - 1]) and _is_forename(spelt[0])
            if follows_initial and spelt[at - 1].endswith(".") and not is_everyday(key_of(word)):
                return at + 1
            if spelt[at - 1].islower() and _is_forename(spelt[0]) and not self._is_word(spelt[0]):  # after a particle
                count = at + 1
                continue
            in_capitals = word.isupper() and len(word) > 3 and _is_forename(spelt[0]) and is_surname(key_of(word))
            if not (self._may_be_surname(word, shouted) or in_capitals or _is_forename(word)):
                return at + 1 if at == len(spelt) - 1 and self._completes(spelt[at - 1], word) else count
            if count > 1 and key_of(word) in cues("not_people"):
                break
            count = at + 1
            if _is_initial(spelt[0]) and not _is_forename(word):
                break
        return count

    def _completes(self, forename: str, word: str) -> bool:
        """Whether an ordinary word is the surname, as in "Neil Pitcher", where nothing else would be."""
        key = key_of(word)
        is_sure = _is_forename(forename) and not self._is_word(forename) and not is_surname(key_of(forename))
        is_other = is_everyday(key) or key in cues("after_place") or key in cues("roles") or key in cues("not_people")
        return is_sure and word.istitle() and len(key) > 2 and not is_other and not self._usage.has_lower(key)

    def _is_place(self, following: list[str], before: str, end: int) -> bool:
        if key_of(before) in cues("before_place") or _POSTCODE.match(self._text, end):
            return True
        if not following or _is_title(before):
            return False
        key = key_of(following[0])
        # In "Ann Lee University of Leeds" an affiliation has lost its comma.
        is_affiliation = self._text.startswith(" of ", end + 1 + len(following[0]))
        return key in cues("after_place") or (key in words("organisations") and not is_affiliation)

    def _is_cited(self, family: str, initials: str, end: int) -> bool:
        """As in "Lee AB, Roy C"."""
        is_initials = initials.rstrip(".").isupper() and len(initials.rstrip(".")) <= 3
        if not is_initials or not family.istitle() or not _LIST_GOES_ON.match(self._text, end):
            return False
        key = key_of(family)
        start = end - len(family) - len(initials) - 1
        in_list = self._last_end >= 0 and bool(_JOINS.fullmatch(self._text, self._last_end, start))
        opens_list = bool(re.match(rf", {WORD} [A-Z]{{1,3}}[,. ]|,? et al| \(\d{{4}}\)", self._text[end : end + 40]))
        if key in cues("not_people") or is_everyday(key) or key in cues("before_place"):
            return False
        if self._is_word(family) and not is_surname(key):
            return in_list
        return (in_list or opens_list) if self._is_word(family) or not is_surname(key) else True

    def _read_last(self, word: str, before: str, end: int, alone: bool) -> None:
        """A word that ends its run may be a surname in a citation, or a forename by itself."""
        key = key_of(word)
        if not self._may_be_surname(word) and not _is_forename(word):
            return
        if key in cues("not_people") or key_of(before) in cues("before_place") or is_everyday(key) or is_place(key):
            return
        if (is_short_form(key) and self._text.startswith(".", end)) or _POSTCODE.match(self._text, end):
            return
        following = _NEXT_WORD.match(self._text, end)
        cited = _CITED.match(self._text, end)
        if (initials := _INITIALS_AFTER.match(self._text, end)) and key_of(initials[1]) not in ("dc", "us", "ny", "uk"):
            self._add(f"{word}, {initials[1]}", initials.end(1))
        elif cited and ("al" in cited[0].split() or (self._is_rare(word) and (is_surname(key) or cited[1]))):
            self._add(word, end)
        elif alone and _is_forename(word) and not word.isupper() and not self._usage.has_lower(key):
            is_subject = following and following[1] in cues("after_forename")
            is_announced = key_of(before) in cues("before_forename") and not self._is_word(word)
            if is_subject or is_announced or (self._is_rare(word) and len(word) > 3):
                self._add(word, end)
            elif self._is_rare(word):
                self.doubts.add(word)
        elif alone and is_surname(key) and self._is_rare(word):
            self.doubts.add(word)


def _is_initial(word: str) -> bool:
    return len(word) == 1 or word[1] == "."


@lru_cache(maxsize=1 << 14)
def _is_title(word: str) -> bool:
    key = key_of(word)
    is_listed = key in words("titles") or key in cues("titles")
    return is_listed and (word.istitle() or key in ("mr", "mrs", "dr", "prof", "hon", "professor"))


@lru_cache(maxsize=1 << 14)
def _is_forename(word: str) -> bool:
    head, _, tail = word.partition("-")
    is_compound = head.isupper() and tail.islower()  # an acronym with an adjective
    return is_forename(key_of(head)) and not is_everyday(key_of(head)) and not is_compound


@lru_cache(maxsize=1 << 16)
def _is_english(word: str) -> bool:
    return all(in_dictionary(key) or is_everyday(key) for _, _, key in tokens_of(word))


def is_believable(name: Name, usage: Usage) -> bool:
    """Whether a name from one document's prose still looks like one, given how all documents use its words."""
    keys = [key_of(word) for word in name.words]
    has_initial = any(len(word) == 1 for word in name.given)
    return has_initial or is_surname(key_of(name.family)) or not keys or not all(map(usage.has_lower, keys))


def is_chinese_name(text: str, *, sure: bool = False) -> bool:
    """Whether two to four characters may be a name. If it must be `sure`, few words begin with its surname."""
    surnames = "".join(printed_cues("chinese_sure_surnames") + (() if sure else printed_cues("chinese_surnames")))
    is_word = any(word in text for word in (*printed_cues("chinese_words"), *printed_cues("chinese_titles")))
    return 2 <= len(text) <= 3 and text[0] in surnames and not is_word


def _chinese_names(text: str) -> Iterator[Name]:
    """Names that stand by themselves, or that open a clause before a title or a verb."""
    after = printed_cues("chinese_titles") + printed_cues("chinese_verbs")
    for run in set(_HAN_RUN.findall(text)):
        for clause in re.split("[由请和与及]", run):
            for length in (2, 3):
                name, rest = clause[:length], clause[length:]
                if len(name) == length and is_chinese_name(name, sure=True) and (not rest or rest.startswith(after)):
                    if name[-1] not in after:
                        yield Name(name)
                    break
