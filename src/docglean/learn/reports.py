"""Whether a group's documents are forms, reports with common sections, or a series with only its covers in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property

from msgspec.structs import replace

from docglean.document import Document
from docglean.document.outline import Outline
from docglean.extract import Extractor
from docglean.extract.catalogue.naming import CATALOGUE_CORE
from docglean.extract.covers import cover_of
from docglean.extract.kinds import is_long, may_be_report, opens_as_report
from docglean.extract.labels import Reading
from docglean.extract.matching import Outlines
from docglean.learn.sketches import is_form, opening
from docglean.record import DOUBTFUL, Value
from docglean.templates.files import builtin_templates
from docglean.templates.model import Template
from docglean.text import label_key, letters

FIRST_LOOK = 7
"""So many documents show what kind their group is."""
OWN_TITLES = 0.75
"""At least this share of reports differ in their titles. Forms have one caption."""
COMPARED = 3
"""So many documents' headings are compared, on their first `SECTION_PAGES`."""
SECTION_PAGES = 12
FEWEST_SECTIONS = 4
COMMON_HEADINGS = 1 / 3


@cache
def _builtin_extractor() -> Extractor:
    return Extractor(builtin_templates())


class _Member:
    """A document as it is read without a template of its group."""

    def __init__(self, document: Document) -> None:
        cover = cover_of(document)
        self.document = document
        self.has_cover = may_be_report(cover)
        self.opens_as_report = opens_as_report(cover)
        record = _builtin_extractor().extract(document, "", final=self.has_cover)
        self.builtin = next((each for each in builtin_templates() if record and each.name == record.group), None)
        self.core: dict[str, Value] = {}
        """By element, its title, authors and date, as far as they are likely."""
        for name, value in record.fields.items() if record else ():
            if record and record.dc_fields.get(name) in CATALOGUE_CORE and value.text and value.confidence >= DOUBTFUL:
                self.core.setdefault(record.dc_fields[name], value)
        guess = cover.guesses.get("title") if self.has_cover else None
        self.title = letters(guess.text) if guess else ""


class GroupKind:
    """What the first few documents of a group show."""

    def __init__(self, documents: list[Document]) -> None:
        self._members = [_Member(document) for document in documents[:FIRST_LOOK]]
        self._documents = documents[:FIRST_LOOK]
        self.has_covers = _most(member.has_cover for member in self._members)
        self.has_builtin = _most(member.builtin is not None for member in self._members)

    @cached_property
    def _open_as_forms(self) -> bool:
        return _most(is_form(opening(document)) for document in self._documents)

    @cached_property
    def are_reports(self) -> bool:
        """A built-in cover template fits some short forms too, and the model reads any caption as a title."""
        members = self._members
        if _most(m.builtin is not None and (m.builtin.match.page == "form" or is_long(m.document)) for m in members):
            return True
        if not self.has_covers:
            return False
        if self._open_as_forms:
            captions = ("".join(filter(str.isalpha, member.title)) for member in members)
            return self._differ(captions) and _most(member.opens_as_report for member in members)
        is_scan = _most(document.page(1).scanned for document in self._documents)
        is_signed = _most(member.opens_as_report or "creator" in member.core for member in members)
        return self._differ(member.title for member in members) and (is_scan or is_signed)

    def _differ(self, titles: Iterable[str]) -> bool:
        return len(set(titles)) >= OWN_TITLES * len(self._members)

    @property
    def has_fields(self) -> bool:
        """Whether the documents have more in common than a cover."""
        if not self.are_reports:
            return True
        if not self.has_builtin and (self._open_as_forms or not all(each.paged for each in self._documents)):
            return True
        return _share_sections(self._documents[:COMPARED])

    def with_cover(self, template: Template) -> Template:
        """The template, saying what most covers give, and which of its own fields hold the same."""
        if not self.are_reports:
            return replace(template, cover=[])
        reading, fields = Reading(template), dict(template.fields)
        found = [reading.values(Outlines(document).for_values(template)) for document in self._documents]
        usual = [each for each in CATALOGUE_CORE if each == "title" or _most(each in m.core for m in self._members)]
        for element in usual:
            pairs = [
                (m.core[element], values) for m, values in zip(self._members, found, strict=True) if element in m.core
            ]
            agreeing = Counter(name for own, values in pairs for name in values if values[name].value == own.value)
            for name, count in agreeing.most_common(1):
                if 2 * count > len(found):
                    fields[name] = replace(fields[name], dc=element)
        return replace(template, cover=[CATALOGUE_CORE[element] for element in usual], fields=fields)


def _most(answers: Iterable[bool]) -> bool:
    found = list(answers)
    return 2 * sum(found) > len(found)


def _share_sections(documents: list[Document]) -> bool:
    """Whether many headings are common to all, over text that differs. No page is read by OCR for this."""
    if not all(is_long(document) and not document.glance(document.numbers[:2][-1]).needs_ocr for document in documents):
        return False
    sections: list[dict[str, str]] = []
    for document in documents:
        numbers = [number for number in document.numbers[:SECTION_PAGES] if not document.glance(number).needs_ocr]
        paragraphs = Outline(document.blocks(numbers)).paragraphs
        headings = [at for at, paragraph in enumerate(paragraphs) if paragraph.is_heading]
        ends = [*headings[1:], len(paragraphs)]
        texts = ("".join(p.text for p in paragraphs[at + 1 : end]) for at, end in zip(headings, ends, strict=False))
        sections.append(
            {label_key(paragraphs[at].text): letters(text) for at, text in zip(headings, texts, strict=True)}
        )
        common = set(sections[0]).intersection(*sections)
        # Pages are dear, so two documents that differ settle it.
        if len(common) < max(FEWEST_SECTIONS, COMMON_HEADINGS * sum(map(len, sections)) / len(sections)):
            return False
    return sum(len({each[key] for each in sections}) == len(sections) for key in common) >= FEWEST_SECTIONS
