"""People who are named in running text, found by name lists and context."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from docglean.extract.names.features import PARTICLES
from docglean.extract.types.words import words
from docglean.redact.people import surroundings
from docglean.redact.people.citations import cited_name
from docglean.redact.people.doubts import strange_rows
from docglean.redact.people.lone import Verdict, judge_lone, stands_out
from docglean.redact.people.names import MOST_WORDS, Name
from docglean.redact.people.peers import JOINS, Peers, Span
from docglean.redact.people.shapes import Lead, fits_a_post, name_length
from docglean.redact.people.unspaced import names_in_chinese
from docglean.redact.people.words import is_forename, is_known, is_rare, is_title, is_word, may_be_surname
from docglean.redact.tokens import CAPITAL, LETTER, WORD, key_of
from docglean.redact.usage import Usage
from docglean.redact.vocabulary import cues, in_dictionary, is_place, is_short_form, is_surname, printed_cues

_CAPITALISED = rf"(?={CAPITAL})(?:{LETTER}\.(?:-{LETTER}\.)?|{WORD}(?:['’‐‑-](?!s\b){WORD})*)"
_ITEM = re.compile(rf"{_CAPITALISED}|{WORD}")
_LABEL = re.compile(rf"(?<=\n){WORD}(?: (?!{CAPITAL}){WORD}){{0,3}} ?:")
_LONGEST_SHORT_TITLE = 5


@cache
def _runs() -> re.Pattern[str]:
    """Capitalised words in a row, with the particles between them."""
    gap = r"(?:[ \xa0]{1,2}|(?<=\.))"
    particles = "|".join(sorted(word for word in PARTICLES if len(word) > 1))
    return re.compile(rf"(?<![\w@/\\]){_CAPITALISED}(?:{gap}(?:(?:{particles}) ){{0,2}}{_CAPITALISED})*")


class Prose:
    """The people in one document's text, and the likely names that are not taken for people."""

    def __init__(self, text: str, usage: Usage) -> None:
        self.names: set[Name] = set()
        self.doubts: set[str] = set()
        self._text, self._usage = text, usage
        self._sure: set[Name] = set()
        self._found: list[Span] = []
        self._doubted: list[Span] = []
        self._like_places: list[Span] = []
        self._last_end, self._last_was_lone = -1, False
        self._may_be_a_name = cache(
            lambda word: is_forename(word) or may_be_surname(word, usage, shouted=is_known(word))
        )
        for run in _runs().finditer(text):
            self._read(run)
        self._settle_doubts()
        self.guesses = self.names - self._sure
        """The lone forenames that nothing in the text shows to be people."""
        self.names.update(names_in_chinese(text), _typed_in_haste(text, usage))

    def _read(self, run: re.Match[str]) -> None:
        text, usage, is_lone = self._text, self._usage, run[0].isalpha()
        in_list = self._last_end >= 0 and bool(JOINS.fullmatch(text, self._last_end, run.start()))
        word = self._word_before(run)
        if is_lone and not (in_list or self._may_be_a_name(run[0]) or is_title(word)):
            return  # most runs are an acronym or the first word of a sentence
        if surroundings.opens_a_date(text, run.start()):
            return
        opens_line = not run.start() or text[run.start() - 1] in "\n\t"
        lead = Lead(word, in_list, opens_line, surroundings.is_addressed(text, run.start()))
        items, at = list(_ITEM.finditer(text, *run.span())), 0
        while at < len(items):
            if items[at].start() >= self._last_end:
                if at:
                    lead = Lead(items[at - 1][0], False, False, surroundings.is_addressed(text, items[at].start()))
                at += self._read_from(items, at, lead)
            else:
                at += 1
        if not is_lone:
            self._doubted += strange_rows(text, items, usage)

    def _word_before(self, run: re.Match[str]) -> str:
        word, sign = surroundings.word_before(self._text, run.start())
        if sign == ".":
            # It may end a sentence; and a degree that ends a line is no title of the label that opens the next.
            is_label = _LABEL.match(self._text, run.start()) and not is_forename(run[0])
            return "" if is_label or len(word) > _LONGEST_SHORT_TITLE else word
        return "" if sign == "," else word

    def _read_from(self, items: list[re.Match[str]], at: int, lead: Lead) -> int:
        """Notes the name that opens with an item, if any. Returns how many items that settles."""
        text, spelt = self._text, [item[0] for item in items[at : at + MOST_WORDS + 1]]
        if len(spelt) > 1 and is_place(key_of(spelt[0] + spelt[1])):
            return 2
        count = name_length(spelt, lead, self._usage)
        if not count and not at and surroundings.holds_a_post(text, items[-1].end()):
            count = len(items) * fits_a_post(spelt, self._usage)
        start, end = items[at].start(), items[at + max(count, 1) - 1].end()
        if surroundings.names_a_place(text, start, end, lead.word):
            if len(items) == 2 and not at and is_forename(spelt[0]) and is_known(spelt[1]):  # "Ann Beach"
                self._like_places.append((start, items[1].end()))
            return count or 1
        if count and self._is_doubtful(items[: at + count], at, lead):
            self.doubts.add(text[start:end])
        elif count:
            self._add(" ".join(spelt[:count]), start, end)
        elif cited := cited_name(text, items[at], lead.in_list, self._usage):
            is_double = at == 1 and "," in cited[0] and is_known(lead.word) and is_rare(lead.word, self._usage)
            self._add(f"{lead.word} {cited[0]}" if is_double else cited[0], start, cited[1])
        elif (at == len(items) - 1 and (not at or lead.opens_a_name)) or stands_out(spelt[0], self._usage):
            self._read_lone(items[at], lead)
        return count or 1

    def _is_doubtful(self, run: list[re.Match[str]], at: int, lead: Lead) -> bool:
        """Whether little speaks for a name that stands where streets and firms do."""
        first, last = run[at], run[-1]
        has_surname = is_surname(key_of(last[0])) and not is_word(last[0], self._usage)
        if is_title(lead.word) or lead.key in cues("before_name") or (has_surname and is_forename(first[0])):
            return False
        is_firm = surroundings.names_a_firm(self._text, first.start(), last.end())
        return is_firm or surroundings.stands_in_an_address(self._text, run, at, self._usage)

    def _read_lone(self, item: re.Match[str], lead: Lead) -> None:
        verdict = judge_lone(self._text, item, lead, self._usage, follows_lone=self._last_was_lone)
        if verdict == Verdict.DOUBT:
            self._doubted.append(item.span())
        elif verdict != Verdict.NOBODY:
            self._add(item[0], *item.span(), is_guess=verdict == Verdict.FORENAME)

    def _settle_doubts(self) -> None:
        """A likely name is a person's if it stands among people."""
        text, peers = self._text, Peers(self._text, self._found)
        for start, end in self._doubted:
            printed = text[start:end]
            if not peers.overlap(start, end) and peers.vouch_for(start, end):
                self._add(printed, start, end)
            else:
                self.doubts.add(printed)
        for start, end in self._like_places:
            if peers.surround(start, end):
                self._add(text[start:end], start, end)

    def _add(self, printed: str, start: int, end: int, *, is_guess: bool = False) -> None:
        name = Name.of(printed)
        if not name or is_place(key_of(str(name))) or is_place(key_of(printed)):
            return
        is_cut_short = self._text.startswith(".", end) and is_short_form(key_of(name.family))  # "J. Physiol."
        if not (is_cut_short and len("".join(name.given)) < 2):
            self.names.add(name)
            self._found.append((start, end))
            if not is_guess:
                self._sure.add(name)
            self._last_end, self._last_was_lone = end, not name.given


def _typed_in_haste(text: str, usage: Usage) -> Iterator[Name]:
    """As in "a meeting with dave". Only English has a dictionary that is full enough to tell."""
    before = "|".join((*printed_cues("before_forename"), "with"))
    pattern = rf" (?:{before}) ([a-z]{{4,}})(?=[ ,;!?]|\.?$|\. )"
    for word in re.findall(pattern, text, re.MULTILINE) if usage.is_english else ():
        if word in words("forenames") and not in_dictionary(word) and word not in cues("not_people"):
            yield Name(word)


def is_believable(name: Name, usage: Usage) -> bool:
    """Whether a name from one document's prose still looks like one, given how all documents use its words."""
    if name.has_initial or is_surname(key_of(name.family)) or name.family.islower():
        return True
    return not all(usage.has_lower(key_of(word)) for word in name.words)
