"""Finding a form among a document's first and last pages, and reading its boxes."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from docglean.document import Block, Document, Paragraph, Table
from docglean.document.outline import Outline
from docglean.extract.catalogue.boxes import fill_boxes, parts_of, unknown_labels
from docglean.extract.catalogue.placing import SURE_LIKENESS, Candidates, Label, Placed
from docglean.extract.catalogue.tokens import Sheet, Token
from docglean.extract.labels import Reading
from docglean.extract.labels.content import text_in
from docglean.extract.labels.values import WRITTEN_RULE
from docglean.record import Evidence, Value
from docglean.templates.model import Field, Template
from docglean.text import field_name, label_key, letters

TELLING_KEY = 8
"""Letters. A shorter label occurs in any prose."""
ENOUGH_KEYS = 4
"""A page is laid out as a form only if its plain text has this many labels."""
MANY_BOXES = 8
CAPTION_GAIN = 8
SCANNED = 0.92
"""The chance that OCR made no unnoticed slip in a box."""
MOST_ROWS = 60
"""A longer table in a Word file is data, and no form."""

NUMBERED_LABEL = re.compile(r"(?<!\S)\d{1,2}[a-f]?\. ?[A-Z]")
_CONTINUED = re.compile(r"\bcont(?:inued|inuation|['’]?d|\.)|\bconcl", re.IGNORECASE)


class FormPage:
    """A page, made ready for any form template."""

    def __init__(self, document: Document, number: int) -> None:
        self.number, self.page = number, document.page(number)
        self.outline = Outline([*self.page.blocks, *self.page.margins])
        self.printed = letters(" ".join([paragraph.printed for paragraph in self.outline.paragraphs]))

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(Sheet(self.outline, self.number), self.page.scanned)

    def fill(self, placed: list[Placed]) -> tuple[list[Placed], list[list[Token]]]:
        """Fills the labels' boxes. Returns the page's other boxes, and the text above all labels."""
        unknown = unknown_labels(self.candidates, placed)
        above = fill_boxes(self.candidates.sheet, [*placed, *unknown], self.page.scanned)
        body = {id(paragraph) for paragraph in Outline(self.page.blocks).paragraphs}

        def in_body(token: Token) -> bool:
            return id(self.outline.paragraphs[token.at]) in body

        for match in (*placed, *unknown):
            reach = match.box[3] + 2 * match.tokens[0].height
            match.value = [stretch for stretch in match.value if in_body(stretch[0]) or stretch[0].middle < reach]
        return unknown, [stretch for stretch in above if in_body(stretch[0])]

    def value_of(self, match: Placed) -> Value:
        """What a box holds, as printed."""
        parts = parts_of(match.value)
        text, paragraphs = text_in(self.outline, parts), self.outline.paragraphs
        evidence = Evidence.of(f'box "{match.printed}"', [(paragraphs[at], start, end) for at, start, end in parts])
        return Value(match.printed, text, text or None, WRITTEN_RULE, evidence)


class FormFit(NamedTuple):
    """How well a form template fits. `gain` ranks templates: the one that accounts for most letters wins."""

    form: Form
    gain: float
    score: float
    matched: bool
    missing: list[str]
    page: FormPage | None = None
    placed: list[Placed] = []
    outline: Outline | None = None
    """The form's tables, in a document without pages."""


class Form:
    """A template with `page: form`, compiled once."""

    def __init__(self, template: Template) -> None:
        self.template = template
        fields: dict[str, list[str]] = defaultdict(list)
        for name, field in template.fields.items():
            for label in field.label if _is_box(field) else ():
                fields[label].append(name)
        others = [label for field in template.fields.values() if not _is_box(field) for label in field.label]
        self.labels = [Label(text, fields.get(text, ())) for text in dict.fromkeys([*fields, *others, *template.ends])]
        self.keys = {label.key for label in self.labels if label.text not in template.ends}
        self.captions = [letters(caption) for caption in template.match.caption]
        marks = [[label] for label in template.match.labels] or [f.label for f in template.fields.values() if f.label]
        self._marks = list(dict.fromkeys(map(tuple, marks)))
        self.enough_keys = min(ENOUGH_KEYS, max(1, int(template.match.share * len(self._marks))))

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.template)

    def fit(self, page: FormPage) -> FormFit:
        placed = page.candidates.place(self.labels)
        found = {match.label.text: match.has_its_number for match in placed if match.label}
        gain = sum(match.gain for match in placed)
        return self._fit(found, page.printed, gain)._replace(page=page, placed=placed)

    def fit_tables(self, outline: Outline) -> FormFit:
        printed = letters(" ".join([paragraph.printed for paragraph in outline.paragraphs]))
        found = {
            label.text: label.number + label.key in printed
            for label in self.labels
            if label_key(label.text) in outline.keys
        }
        gain = sum(len(key) for key in {letters(text) for text, numbered in found.items() if numbered})
        return self._fit(found, printed, gain)._replace(outline=outline)

    def _fit(self, found: dict[str, bool], printed: str, gain: float) -> FormFit:
        """`found` says of each label that is there whether it has the template's number."""
        match = self.template.match
        captions = sum(_is_printed(caption, printed) for caption in self.captions)
        # Many an ordinary form asks for a title, a date and a project number; only the caption or numbers tell.
        unnumbered = 1.0 if captions else 0.4
        by_key = {label_key(text) for text in found}
        weights = [
            max((1.0 if found[text] else unnumbered for text in spellings if text in found), default=0.0)
            or float(bool(match.labels) and (label_key(spellings[0]) in by_key or letters(spellings[0]) in printed))
            for spellings in self._marks
        ]
        score = sum(weights) / len(weights) if weights else float(captions > 0)
        lacking = [text for text in match.text if not _is_printed(letters(text), printed)]
        missing = [spellings[0] for spellings, weight in zip(self._marks, weights, strict=True) if not weight]
        matched = score > 0 and score >= match.share and not lacking
        return FormFit(self, gain + CAPTION_GAIN * captions, score, matched, lacking + missing)

    def values(self, document: Document, fit: FormFit, path: str) -> dict[str, Value]:
        """Every box that the form has, in the template's order, and then those that the template lacks."""
        if fit.page is None:
            return self.reading.values(fit.outline, path) if fit.outline else {}
        values: dict[str, Value] = {}
        last = self._read(fit.page, fit.placed, values)
        for number in (fit.page.number + 1, fit.page.number - 1):
            if number in document.numbers and self._may_spill(document, number, fit, values):
                page = FormPage(document, number)
                placed = [m for m in page.candidates.place(self.labels) if _belongs_to_spill(m, values)]
                if sum(2 if _CONTINUED.search(match.printed) else 1 for match in placed) > 1:
                    self._read(page, placed, values, last if number > fit.page.number else None)
        if others := [name for name, field in self.template.fields.items() if not _is_box(field) or field.default]:
            by_rules = self.reading.values(fit.page.outline, path)
            values = {name: by_rules[name] for name in others if name in by_rules} | values
        return {name: values[name] for name in self.template.fields if name in values} | values

    def _may_spill(self, document: Document, number: int, fit: FormFit, values: dict[str, Value]) -> bool:
        glance = document.glance(number)
        if glance.needs_ocr:
            fields = self.template.fields
            return glance.looks_like_form and any(f.dc and not f.type and n not in values for n, f in fields.items())
        printed = letters(glance.text)
        numbered = [label for label in self.labels if label.fields and label.number + label.key in printed]
        absent = [
            label for label in numbered if label.fields.isdisjoint(values) and (label.number or len(label.key) > 9)
        ]
        return len(absent) > 1 or any(label.number + label.key + "con" in printed for label in numbered)

    def _read(
        self, page: FormPage, placed: list[Placed], values: dict[str, Value], before: Label | None = None
    ) -> Label | None:
        """Adds a page's values. What stands above its labels continues the box `before`. Returns its last label."""
        unknown, above = page.fill(placed)
        boxes = [(match.label, match) for match in placed if match.label and match.label.fields]
        if before and above and not any(_CONTINUED.search(match.printed) for match in placed):
            boxes.append((before, Placed(before, above[0], value=above)))
        for label, match in boxes:
            for name in sorted(label.fields):
                # A misread label says that the scan is poor; which label it is, is all but certain.
                likeness = (1 - (1 - match.likeness) / 3) * (SCANNED if page.page.scanned else 1)
                printed = match.printed if match.likeness == 1 else label.text
                value = self.reading.value_of(name, page.outline, parts_of(match.value), printed, likeness)
                if not value.text:
                    word = match.tokens[-1]
                    place = (page.outline.paragraphs[word.at], word.end, word.end)
                    value.evidence = Evidence.of(value.evidence.rule, [place])
                values[name] = _continued(values[name], value) if name in values else value
        if not page.page.scanned:
            for match in unknown:
                values.setdefault(field_name(match.printed), page.value_of(match))
        return max(boxes, key=lambda box: box[1].box[1])[0] if boxes else None


class Forms:
    """All form templates."""

    def __init__(self, templates: list[Template]) -> None:
        self.forms = [Form(template) for template in templates]
        self._keys = {key for form in self.forms for key in form.keys if len(key) >= TELLING_KEY or len(form.keys) < 12}
        self._row_keys = {label_key(label.text) for form in self.forms for label in form.labels}

    def find(self, document: Document, *, forced: bool = False) -> FormFit | None:
        """The best fit: a user's template before a built-in one, then the one that accounts for most of its page."""
        fits = [fit for fit in self.fits(document) if fit.matched or (forced and fit.score)]
        return max(fits, key=lambda fit: (fit.form.template.origin == "user", fit.gain), default=None)

    def fits(self, document: Document) -> list[FormFit]:
        """How the templates fit the pages that could be their form. The search ends at the first page that is."""
        if not self.forms:
            return []
        if not document.paged:
            tables = self._tables(document.page(1).blocks)
            return [form.fit_tables(Outline(tables)) for form in self.forms] if tables else []
        fits: list[FormFit] = []
        for number in self._likely_pages(document):
            page = FormPage(document, number)
            keys = {key for key in self._keys if key in page.printed}
            most = max(len(keys & form.keys) for form in self.forms)
            # On a poor scan few labels are whole, so their count says little.
            least = 0 if page.page.scanned and most < 2 * ENOUGH_KEYS else most / 2
            forms = [form for form in self.forms if len(keys & form.keys) >= least or form.template.origin == "user"]
            fits += [form.fit(page) for form in forms]
            if any(fit.matched for fit in fits):
                break
        return fits

    def _likely_pages(self, document: Document) -> list[int]:
        """The pages worth reading, the likeliest first, and those that need OCR last."""
        likely = []
        for number in document.end_numbers:
            glance = document.glance(number)
            printed = letters(glance.text)
            keys = {key for key in self._keys if key in printed}
            count = max(len(keys & form.keys) - form.enough_keys for form in self.forms)
            if glance.needs_ocr:
                is_likely = glance.looks_like_form and (bool(keys) or self._has_caption(printed))
            else:
                is_numbered = len(keys) > 1 and len(NUMBERED_LABEL.findall(glance.text)) >= MANY_BOXES
                is_likely = count >= 0 or is_numbered or (bool(keys) and self._has_caption(printed[:300]))
            # The back of a form, with its instructions, has all the labels too.
            if is_likely and "instructionsforcompleting" not in printed[:200]:
                likely.append((glance.needs_ocr, -count, number))
        return [number for *_, number in sorted(likely)]

    def _has_caption(self, printed: str) -> bool:
        return any(_is_printed(form.captions[0], printed) for form in self.forms if form.captions)

    def _tables(self, blocks: list[Block]) -> list[Block]:
        """The tables whose rows start with labels, each with the paragraph before it, which may be the caption."""
        found: list[Block] = []
        for at, block in enumerate(blocks):
            if isinstance(block, Table) and ENOUGH_KEYS <= len(block.rows) <= MOST_ROWS:
                firsts = [row[0].blocks[0] for row in block.rows if row and row[0].blocks]
                lines = [first.text[:80].partition("\n")[0] for first in firsts if isinstance(first, Paragraph)]
                if len(self._row_keys.intersection(map(label_key, lines))) >= ENOUGH_KEYS:
                    found += [*(b for b in blocks[max(at - 2, 0) : at] if isinstance(b, Paragraph)), block]
        return found


def _is_box(field: Field) -> bool:
    """Whether a field is simply what its label's box holds."""
    has_rule = field.section or field.until or field.columns or field.control or field.path or field.take != "first"
    return bool(field.label) and not has_rule


def _is_printed(key: str, printed: str) -> bool:
    return key in printed or (
        len(printed) > len(key) and fuzz.partial_ratio(key, printed, score_cutoff=SURE_LIKENESS) > 0
    )


def _belongs_to_spill(match: Placed, values: dict[str, Value]) -> bool:
    is_new = match.label is not None and match.label.fields.isdisjoint(values)
    return match.has_its_number and (is_new or bool(_CONTINUED.search(match.printed)))


def _continued(first: Value, rest: Value) -> Value:
    if not first.text or not rest.text:
        return first if first.text else rest
    first.text = f"{first.text}\n{rest.text}"
    first.value, first.type = first.text, "text"
    first.evidence.spans += rest.evidence.spans
    first.confidence = min(first.confidence, rest.confidence)
    return first
