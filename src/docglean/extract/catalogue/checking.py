"""The cover as a form's check: it mends what OCR misread, confirms what agrees and casts doubt on what does not."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from docglean.document import Document, text_of
from docglean.document.pages import END_PAGES
from docglean.extract.findings import Findings
from docglean.extract.types.dates import date_readings, find_dates
from docglean.record import SURE, Value
from docglean.text import letters

CONFIRMED = 0.99
CONTRADICTED = 0.88
"""What is left of the confidence when the cover says otherwise. Forms and covers often differ, and the form rules."""
UNCONFIRMED_SCAN = 0.85
"""What is left of the confidence in a scanned box whose words stand nowhere else."""
SAME_TEXT = 80
"""Percent. Two readings of one printed title or name are at least this alike."""

_WORD = re.compile(r"[^\W_]+")


class Check:
    """A form's values beside the other front pages, which print most of them again."""

    def __init__(self, document: Document, form: Findings, cover: Findings, cover_page: int | None) -> None:
        self._document, self._form, self._cover, self._cover_page = document, form, cover, cover_page
        self._form_pages = {span.page for value in form.fields.values() for span in value.evidence.spans}
        self._scanned = any(document.page(number).scanned for number in self._form_pages)

    def apply(self) -> None:
        for element, check in (("title", self._title), ("creator", self._names), ("date", self._date)):
            value, other = self._form.first(element), self._cover.first(element)
            if value is None:
                continue
            before = value.value
            if check(value, other):
                value.confidence, value.doubt = CONFIRMED if value.value == before else SURE + 0.05, ""
            elif self._scanned and element != "date":
                value.confidence = round(value.confidence * UNCONFIRMED_SCAN, 3)
            elif other:
                value.confidence = round(value.confidence * CONTRADICTED, 3)
            if value.value != before:
                value.evidence.rule += ", mended from the cover"

    @cached_property
    def _text(self) -> str:
        """The front pages without the form; none is read by OCR but the cover."""
        document = self._document
        if not document.paged:
            return "\n".join(value.text for value in self._cover.fields.values())
        numbers = [number for number in document.numbers[:END_PAGES] if number not in self._form_pages]
        return "\n".join(
            text_of(document.page(n).blocks) if n == self._cover_page else document.glance(n).text for n in numbers
        )

    @cached_property
    def _letters(self) -> str:
        return letters(self._text)

    @cached_property
    def _counts(self) -> Counter[str]:
        """How often each word stands in the front pages and in the form's other boxes."""
        boxes = " ".join(dict.fromkeys(value.text for value in self._form.fields.values()))
        return Counter(_WORD.findall(f"{self._text} {boxes}".lower()))

    def _title(self, value: Value, other: Value | None) -> bool:
        title = str(value.value)
        if letters(title) in self._letters:
            # A box may have lost a line of its title.
            return not (
                self._scanned
                and other
                and letters(str(other.value)) != letters(title)
                and other.confidence >= SURE
                and letters(title) in letters(str(other.value))
            )
        if self._scanned:
            text = " ".join(self._text.split())
            if found := fuzz.partial_ratio_alignment(title.lower(), text.lower(), score_cutoff=SAME_TEXT):
                nearby = text[max(found.dest_start - 15, 0) : found.dest_end + 15]
                title = _WORD.sub(lambda word: self._mended(word[0], _WORD.findall(nearby)), title)
            if other and fuzz.ratio(letters(title), letters(str(other.value))) >= SAME_TEXT:
                title = self._better(title, str(other.value))
            value.value = title
        return letters(title) in self._letters

    def _better(self, title: str, printed: str) -> str:
        """The cover's title, if the form's differs only by specks that are no words."""
        words, known = _WORD.findall(title.lower()), set(_WORD.findall(printed.lower()))
        odd = [word for word in words if word not in known]
        return (
            printed
            if odd
            and all(self._counts[word] <= 1 and not word.isdigit() for word in odd)
            and len(words) >= len(known)
            and Levenshtein.distance(letters(title), letters(printed)) <= 3
            else title
        )

    def _mended(self, word: str, choices: list[str]) -> str:
        """The cover's reading of a word, unless the form's is the commoner. Large print is read better than small."""
        lowered = [choice.lower() for choice in choices]
        if word.lower() in lowered or len(word) < 3:
            return word
        most = 1 + len(word) // 5
        found = process.extractOne(word.lower(), lowered, scorer=Levenshtein.distance, score_cutoff=most)
        if not found or self._counts[found[0]] < self._counts[word.lower()] or word.isdigit():
            return word
        choice = choices[found[2]]
        return choice.upper() if word.isupper() else choice.capitalize() if choice.isupper() else choice

    def _names(self, value: Value, other: Value | None) -> bool:
        names = value.value if isinstance(value.value, list) else []
        on_cover = other.value if other and isinstance(other.value, list) else []
        if self._scanned:
            if (
                on_cover
                and other
                and (value.doubt or (len(on_cover) > len(names) and self._are_in(on_cover, value.text)))
            ):
                names = on_cover if self._are_in(on_cover, value.text) else names
            words = [word for name in on_cover for word in _WORD.findall(name)]
            value.value = names = [_WORD.sub(lambda word: self._mended(word[0], words), name) for name in names]
        surnames = [letters(name.partition(",")[0]) for name in names]
        has_more = len(on_cover) > len(names) and other is not None and other.confidence >= SURE
        return not has_more and all(surname in self._letters for surname in surnames)

    @staticmethod
    def _are_in(names: list[str], text: str) -> bool:
        """Whether the surnames stand in a box whose commas or letters OCR has lost."""
        return all(fuzz.partial_ratio(letters(name.partition(",")[0]), letters(text)) >= SAME_TEXT for name in names)

    def _date(self, value: Value, other: Value | None) -> bool:
        printed = [date for date in find_dates(self._text) if date.iso]
        months = {date.iso[:7] for date in printed}
        readings = {iso for order, iso in date_readings(value.text).items() if order != "ymd"}
        if len(readings) > 1 and len(agreeing := [iso for iso in readings if iso[:7] in months]) == 1:
            value.value, value.type = agreeing[0], "date"
        elif value.type != "date" and other and other.type == "date":
            is_misread = fuzz.ratio(letters(value.text), letters(other.text)) >= 60
            value.value, value.type = other.value, "date"
            value.confidence = other.confidence * (1 if is_misread else CONTRADICTED)
            value.doubt = ""
            return is_misread
        return value.type == "date" and any(month.startswith(str(value.value)[:7]) for month in months)
