"""Choosing among label templates, at a cost that hardly grows with their number."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from docglean.document import Document
from docglean.document.outline import Outline
from docglean.extract.labels import Reading, opening_pages
from docglean.templates.model import Template
from docglean.text import letters

MOST_TRIED = 5
"""Only so many templates, those with most of their labels in a document, are fitted with care."""
CLOSE_FIT = 0.9
"""A document with a smaller share of a template's labels may be a new version, or a look-alike."""


class Outlines:
    """A document's outlines, each made once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._made: dict[tuple[int, ...], Outline] = {}

    def of(self, numbers: Iterable[int]) -> Outline:
        key = tuple(numbers)
        if key not in self._made:
            self._made[key] = Outline(self.document.blocks(key))
        return self._made[key]

    def opening(self) -> Outline:
        return self.of(opening_pages(self.document))

    def for_values(self, template: Template) -> Outline:
        """The pages that hold a template's fields."""
        numbers = self.document.numbers
        if not template.pages or not self.document.paged:
            return self.of(numbers)
        wanted = {page if page > 0 else len(numbers) + 1 + page for page in template.pages}
        return self.of(sorted(wanted.intersection(numbers)))


class LabelTemplates:
    """Label templates of one rank, indexed by their labels."""

    def __init__(self, templates: list[Template]) -> None:
        self.readings = [Reading(template) for template in sorted(templates, key=lambda template: template.name)]
        self._marks: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for at, reading in enumerate(self.readings):
            for mark, keys in enumerate(reading.keys):
                for key in keys:
                    self._marks[key].append((at, mark))
        self._always = [r for r in self.readings if not r.keys or r.template.origin == "user"]

    def find(self, outlines: Outlines, strict: Container[str] = ()) -> Reading | None:
        """The template that fits best. One that is named in `strict` must fit closely."""
        if not self.readings:
            return None
        outline = outlines.opening()
        found = Counter(
            at for at, _ in {mark for key in outline.keys & self._marks.keys() for mark in self._marks[key]}
        )
        likely = sorted(found, key=lambda at: (-_weight(found[at], len(self.readings[at].keys)), at))
        near = [self.readings[at] for at in likely if 2 * found[at] >= _least(self.readings[at])]
        described = [r for r in self._always if not r.keys or (r in near and r.template.match.caption)]
        tried = [(reading, outline) for reading in dict.fromkeys([*near[:MOST_TRIED], *described])]
        return _best(tried, strict) or _best(self._further_on(outlines), strict)

    def _further_on(self, outlines: Outlines) -> list[tuple[Reading, Outline]]:
        """A user's template may name its pages, or have its labels anywhere among the first and last."""
        document = outlines.document
        if not document.paged or not self._always:
            return []
        numbers = [number for number in document.end_numbers if not document.glance(number).needs_ocr]
        printed = letters(" ".join(document.glance(number).text for number in numbers))
        tried = []
        for reading in self._always:
            if reading.template.pages:
                tried.append((reading, outlines.for_values(reading.template)))
            elif 2 * sum(any(key in printed for key in keys) for keys in reading.keys) >= _least(reading):
                tried.append((reading, outlines.of(sorted({*opening_pages(document), *numbers}))))
        return tried


def _least(reading: Reading) -> float:
    return reading.template.match.share * len(reading.keys)


def _weight(found: float, marks: int) -> float:
    """Labels found less labels missing, so that a template beats both its shorter and its longer look-alike."""
    return 2 * found - marks


def _best(tried: list[tuple[Reading, Outline]], strict: Container[str]) -> Reading | None:
    best, most = None, float("-inf")
    for reading, outline in tried:
        fit, match = reading.fit(outline), reading.template.match
        weight = _weight(fit.score * len(reading.keys), len(reading.keys)) + len(match.text) + bool(match.caption)
        if fit.matched and weight > most and (fit.score >= CLOSE_FIT or reading.template.name not in strict):
            best, most = reading, weight
    return best
