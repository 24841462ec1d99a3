"""Finding where a form's labels stand on a page, though misread, wrapped over lines or run into their neighbours."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz, process

from docglean.document import Box
from docglean.extract.catalogue.tokens import BOX_NUMBER, Sheet, Token, box_of
from docglean.text import letters

SURE_LIKENESS = 85
"""Percent. A label this like its spelling needs no other support."""
UNNUMBERED_LIKENESS = 76
MISREAD_LIKENESS = 68
DAMAGED_LIKENESS = 45
"""Percent. Enough for a label with the right box number that stands in the right part of the form."""
LEAST_BETTERING = 0.04
LONGEST_KEY = 72
MOST_LINES = 4
SHORTEST_MISREAD = 12
"""Letters. A shorter label without a number cannot be told from a value once it is misread."""
OUT_OF_ORDER = 3
"""Box numbers run down a form, but one box may stand below another whose number is less than this much higher."""

_HINT = re.compile(r"\((?!e?s\))[^()]*(?:\(s\))?[^()]*\)", re.IGNORECASE)
_OPENS_HINT = re.compile(r"\((?!U\)|\d{3}\)|Unclass)", re.IGNORECASE)


class Label:
    """One spelling of a label, with the fields that it announces; none for a label that only ends values."""

    def __init__(self, text: str, fields: Iterable[str]) -> None:
        self.text, self.fields = text, frozenset(fields)
        numbered = BOX_NUMBER.match(text.partition(" ")[0])
        self.number = numbered[1].lower() if numbered else ""
        words = text[numbered.end() :] if numbered else text
        self.words = _HINT.sub("", words).strip() or words
        self.key = letters(self.words)
        forms = {self.key, letters(words)}
        self.forms = sorted(key for key in {*forms, *(self.number + key for key in forms)} if len(key) <= LONGEST_KEY)


@dataclass(eq=False)
class Placed:
    """A label on the page. One that no template knows has no `label`."""

    label: Label | None
    tokens: list[Token]
    likeness: float = 1.0
    gain: float = 0.0
    """Letters that agree, less those that do not."""
    value: list[list[Token]] = field(default_factory=list)
    """The stretches of lines that its box holds."""

    @property
    def printed(self) -> str:
        return " ".join(token.text for token in self.tokens).strip(" :|")

    @cached_property
    def box(self) -> Box:
        return box_of(self.tokens)

    def reclaim_tail(self) -> None:
        """Takes back the label's last words, where a wide gap or an odd indent has left them in its value."""
        while self.label and self.likeness < 1 and self.value:
            key = "".join(token.key for token in (*self.tokens, self.value[0][0]))
            likeness = max(fuzz.ratio(key, form) for form in self.label.forms) / 100
            if likeness < max(self.likeness + LEAST_BETTERING, SURE_LIKENESS / 100):
                break
            self.likeness = likeness
            (word, *rest), *others = self.value
            self.tokens.append(word)
            self.value = [rest, *others] if rest else others

    @property
    def has_its_number(self) -> bool:
        return self.label is not None and self.label.number in ("", self.tokens[0].number)

    @property
    def is_landmark(self) -> bool:
        """Whether it tells where the boxes of a number stand."""
        return self.has_its_number and bool(self.label and self.label.number)


class Candidates:
    """Every stretch of a page's words that could be a label. All templates share them."""

    def __init__(self, sheet: Sheet, scanned: bool) -> None:
        self.sheet, self.scanned = sheet, scanned
        self.keys: list[str] = []
        self.stretches: list[list[Token]] = []
        for start in sheet.tokens:
            if start.opens and start.key:
                self._add(start.run())

    def _add(self, run: list[Token]) -> None:
        key, number, tokens = "", run[0].number, []
        for _ in range(MOST_LINES):
            for token in run:
                key += token.key
                tokens.append(token)
                if len(key) > LONGEST_KEY:
                    return
                # A lone letter on the next line is an initial, and not the plural of "Author".
                if token.key and not (len(token.key) == 1 and token is run[0]):
                    self.keys.append(key)
                    self.stretches.append(tokens.copy())
                    if number and key != number:
                        self.keys.append(key.removeprefix(number))
                        self.stretches.append(self.stretches[-1])
            if not (run := self.sheet.below(run)) or BOX_NUMBER.fullmatch(run[0].text):
                return

    def place(self, labels: list[Label]) -> list[Placed]:
        """The labels that the page has. No word is in two of them, and no field is announced twice."""
        least = MISREAD_LIKENESS if self.scanned else SURE_LIKENESS
        matches = [match for label in labels for match in self._matches(label, self.keys, least)]
        matches = [match for match in matches if _stands_as_label(match)]
        landmarks: list[Placed] = []
        numbered = [match for match in matches if match.is_landmark]
        _take([match for match in numbered if match.likeness * 100 >= SURE_LIKENESS], landmarks)
        placed: list[Placed] = []
        _take([match for match in matches if _is_in_order(match, landmarks)], placed)
        if self.scanned and len(landmarks) > OUT_OF_ORDER:
            _take([match for match in self._damaged(labels, placed) if _is_in_order(match, landmarks)], placed)
        taken = {token for match in placed for token in match.tokens}
        for match in placed:
            match.tokens += self.hint_after(match.tokens, taken)
        return placed

    def _matches(self, label: Label, keys: list[str] | dict[int, str], least: float) -> list[Placed]:
        found = []
        for form in label.forms:
            for key, likeness, at in process.extract(form, keys, scorer=fuzz.ratio, score_cutoff=least, limit=8):
                gain = (len(form) + len(key)) * (1.3 * likeness / 100 - 0.8)
                found.append(Placed(label, self.stretches[at].copy(), likeness / 100, gain))
        return found

    def _damaged(self, labels: list[Label], placed: list[Placed]) -> list[Placed]:
        announced = {name for match in placed if match.label for name in match.label.fields}
        numbered: dict[str, dict[int, str]] = {}
        for at, tokens in enumerate(self.stretches):
            if tokens[0].number and (tokens[-1].next is None or tokens[-1].next.opens):
                numbered.setdefault(tokens[0].number, {})[at] = self.keys[at]
        missing = [label for label in labels if label.fields - announced and label.number in numbered]
        return [match for label in missing for match in self._matches(label, numbered[label.number], DAMAGED_LIKENESS)]

    def hint_after(self, tokens: list[Token], taken: set[Token]) -> list[Token]:
        """The bracketed hint that follows a label's words, or the rest of one that they opened."""
        depth = sum(token.text.count("(") - token.text.count(")") for token in tokens)
        run = tokens[-1].run()[1:]
        if depth <= 0 and not (run and _OPENS_HINT.match(run[0].text)):
            return [token for token in run[:1] if token.text in ":：" and token not in taken]
        hint: list[Token] = []
        first_line = [token for token in run if token not in taken and token.line == tokens[-1].line]
        line = [token for token in tokens if abs(token.middle - tokens[-1].middle) < token.height / 2] + run
        for _ in range(MOST_LINES):
            for token in run:
                if token in taken:
                    break
                hint.append(token)
                depth += token.text.count("(") - token.text.count(")")
                if depth <= 0:
                    return hint
            if not (run := self.sheet.below(line)) or run[0].style.size > 1.15 * tokens[0].style.size:
                break
            line = run
        return first_line  # OCR lost the closing bracket


def _stands_as_label(match: Placed) -> bool:
    """Words without a box number are a label only if they are like enough, and set off from what follows."""
    first, last, label = match.tokens[0], match.tokens[-1], match.label
    if first.number or label is None:
        return True
    # "S." or "l4" is a number misread.
    is_marked = bool(label.number) and len(first.key) <= 3 and len(match.tokens) > 1
    is_long = len(label.key) >= SHORTEST_MISREAD
    is_sure = match.likeness * 100 >= SURE_LIKENESS and not (label.number.isalpha() and not is_marked)
    if not (is_sure or is_marked or (is_long and match.likeness * 100 >= UNNUMBERED_LIKENESS)):
        return False
    following = last.next
    if following is None or following.opens or last.text.endswith(":") or following.text.startswith(("(", ":")):
        return True
    return is_sure and (following.style.bold != last.style.bold or not label.fields)


def rank_of(number: str) -> int:
    """A box number without its letter; 0 for none."""
    return int(number.rstrip("abcdef") or 0)


def _is_in_order(match: Placed, landmarks: list[Placed]) -> bool:
    assert match.label is not None
    return stands_in_order(rank_of(match.label.number), match.tokens[0], landmarks)


def stands_in_order(rank: int, token: Token, landmarks: list[Placed]) -> bool:
    """Whether a box of this number could start at the word, given the boxes that are certain."""
    for landmark in landmarks if rank else ():
        other = landmark.tokens[0]
        ahead = rank_of(other.number) - rank
        lower = (other.middle - token.middle) / other.height
        if rank_of(other.number) and abs(ahead) >= OUT_OF_ORDER and lower * (1 if ahead > 0 else -1) < -2:
            return False
    return True


def _take(matches: list[Placed], placed: list[Placed]) -> None:
    taken = {token for match in placed for token in match.tokens}
    announced = {name for match in placed if match.label for name in match.label.fields}
    for match in sorted(matches, key=lambda m: (-m.gain, m.tokens[0].middle)):
        assert match.label is not None
        if taken.isdisjoint(match.tokens) and (not match.label.fields or match.label.fields - announced):
            placed.append(match)
            taken.update(match.tokens)
            announced |= match.label.fields
