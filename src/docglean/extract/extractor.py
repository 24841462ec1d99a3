"""Trying every template on a document, and making its record from those that fit."""

from __future__ import annotations

from typing import NamedTuple

from docglean.document import Document, Paragraph
from docglean.errors import TemplateError
from docglean.extract.catalogue.checking import Check
from docglean.extract.catalogue.forms import FormFit, Forms
from docglean.extract.catalogue.front import front_findings
from docglean.extract.catalogue.tidying import tidy
from docglean.extract.catalogue.unknown import catalogued, elements_by_label, unknown_form
from docglean.extract.covers import COVER_DC, Cover, CoverReading, cover_values
from docglean.extract.findings import Findings
from docglean.extract.labels import Reading, loose_values
from docglean.extract.matching import LabelTemplates, Outlines
from docglean.extract.merge import CATALOGUE_CORE, merged, record_of, require, require_core
from docglean.record import DOUBTFUL, Record
from docglean.templates.model import Template

FORM_VALUES = 4
"""A page on which a label template finds this many values is a form, and no cover."""

_RANKS = {"user": 0, "builtin": 1, "learned": 2}


class Matches(NamedTuple):
    """The best template of each kind."""

    labels: Reading | None = None
    form: FormFit | None = None
    cover: tuple[CoverReading, int | None] | None = None


class Extractor:
    """A set of templates, compiled once and applied to any number of documents."""

    def __init__(self, templates: list[Template]) -> None:
        """Of templates with one name, the user's replaces the built-in one."""
        by_rank = sorted(templates, key=lambda template: (-_RANKS[template.origin], template.name))
        self._templates = {template.name: template for template in by_rank}
        ranked = sorted(self._templates.values(), key=lambda template: (_RANKS[template.origin], template.name))
        labels = [template for template in ranked if template.match.page is None]
        self._written = LabelTemplates([template for template in labels if template.origin != "learned"])
        self._learned = LabelTemplates([template for template in labels if template.origin == "learned"])
        self._forms = Forms([template for template in ranked if template.match.page == "form"])
        self._covers = [(t, CoverReading(t)) for t in ranked if t.match.page == "cover"]
        self._readings = {r.template.name: r for r in (*self._written.readings, *self._learned.readings)}

    def extract(self, document: Document, path: str, *, force: str | None = None, final: bool = True) -> Record | None:
        """The document's record; without `final`, None if no template fits. `force` names a template to use anyway."""
        outlines, cover = Outlines(document), Cover(document)
        matches = self._forced(force, document, cover) if force else self._matches(outlines, cover)
        if not final and not force and not any(matches):
            return None
        written = self._written_findings(matches, outlines, cover, path)
        group = force or next((source.template.name for source in written if source.template), None)
        labelled = next((s for s in written if matches.labels and s.template is matches.labels.template), None)
        form = next((s for s in written if matches.form and s.template is matches.form.form.template), None)
        if form is None and (labelled is None or (labelled.template and labelled.template.origin == "learned")):
            form = unknown_form(document)
            written = [form, *written] if form else written
        findings = _with_catalogue(document, cover, written, labelled, form)
        if group is None and form is None:
            _add_loose(findings, outlines)
        elif labelled:
            _add_elements_by_label(findings, labelled)
        if group is None:
            require_core(findings)
        for source in written:
            require(findings, source)
        record = record_of(path, findings, group, _read(outlines, matches, findings))
        record.warnings = list(document.content.warnings)
        return record

    def _matches(self, outlines: Outlines, cover: Cover) -> Matches:
        labels, form = self._written.find(outlines), self._forms.find(outlines.document)
        by_cover = self._cover(cover, learned=False)
        if not (labels or form or by_cover):
            labels = self._learned.find(outlines)
        return Matches(labels, form, by_cover or (None if form else self._cover(cover, learned=True)))

    def _cover(self, cover: Cover, *, learned: bool) -> tuple[CoverReading, int] | None:
        best, most = None, (-len(_RANKS), 0.0)
        for template, reading in self._covers:
            if (template.origin == "learned") == learned:
                fit = reading.fit(cover)
                if fit.page is not None and (rank := (-_RANKS[template.origin], fit.score)) > most:
                    best, most = (reading, fit.page), rank
        return best

    def _forced(self, name: str, document: Document, cover: Cover) -> Matches:
        template = self._templates.get(name)
        if template is None:
            raise TemplateError(f'there is no template named "{name}"; there are: {", ".join(sorted(self._templates))}')
        if template.match.page == "form":
            return Matches(form=Forms([template]).find(document, forced=True))
        form = self._forms.find(document)
        if template.match.page is None:
            return Matches(self._readings[name], form, self._cover(cover, learned=True))
        reading = next(reading for other, reading in self._covers if other is template)
        return Matches(None, form, (reading, reading.fit(cover).page or cover.number))

    def _written_findings(self, matches: Matches, outlines: Outlines, cover: Cover, path: str) -> list[Findings]:
        """What the templates say, in their order of rank."""
        sources = []
        if matches.labels:
            template = matches.labels.template
            sources.append(Findings.of(template, matches.labels.values(outlines.for_values(template), path)))
        if matches.form:
            form = matches.form.form
            findings = Findings.of(form.template, form.values(outlines.document, matches.form, path))
            for name, value in findings.fields.items():
                tidy(value, findings.elements.get(name, ""))
            sources.append(findings)
        if matches.cover:
            reading, page = matches.cover
            template = next(template for template, other in self._covers if other is reading)
            sources.append(Findings.of(template, reading.values(cover, page) if page else {}))
        return sorted(sources, key=lambda source: _RANKS[source.template.origin] if source.template else 0)


def _with_catalogue(
    document: Document, cover: Cover, written: list[Findings], labelled: Findings | None, form: Findings | None
) -> Findings:
    """The templates' values, with what the cover and the front pages add if the document is a report."""
    described = [source for source in written if source is not labelled]
    if labelled and not form and not _has_title_page(cover, labelled, document):
        return merged([labelled])
    values = cover_values(cover)
    modelled = Findings(values, {name: COVER_DC[name].partition(".")[0] for name in values if name in COVER_DC})
    if form:
        Check(document, form, merged([*(s for s in described if s is not form), modelled]), cover.number).apply()
    for name, value in list(values.items()):
        # A doubtful guess at what a catalogue can do without is not worth a review.
        is_needed = name in CATALOGUE_CORE.values() and (labelled is None or document.paged)
        if value.confidence < DOUBTFUL and not is_needed:
            del values[name]
    findings = merged([*written, modelled])
    if described or values:
        findings = merged([findings, front_findings(document, cover.number, findings.filled())])
    templates = [source.template for source in written if source.template]
    if templates and templates[0].origin != "user" and (labelled is None or form or document.paged):
        require_core(findings)
    return findings


def _has_title_page(cover: Cover, labelled: Findings, document: Document) -> bool:
    """Whether a document of a label group opens as a report does, and not as a form or minutes do."""
    if document.paged:
        pages = [value.evidence.page for value in labelled.fields.values()]
        if pages.count(1) >= FORM_VALUES or cover.number is None or pages.count(cover.number) >= FORM_VALUES:
            return False
    values = cover_values(cover)
    return "title" in values and (document.paged or values["title"].confidence >= DOUBTFUL)


def _add_loose(findings: Findings, outlines: Outlines) -> None:
    """A report's headings are no fields, so a document with a cover gets only what stands on a form-like page."""
    values = catalogued(loose_values(outlines.opening()))
    title = findings.first("title")
    if title and title.confidence >= DOUBTFUL and outlines.document.paged and len(values) < 2 * FORM_VALUES:
        return
    loose = Findings({name: value for name, value in values.items() if name not in findings.fields})
    findings.fields |= loose.fields
    _add_elements_by_label(findings, loose)


def _add_elements_by_label(findings: Findings, source: Findings) -> None:
    filled = findings.filled()
    for name, element in elements_by_label(source.fields).items():
        if element not in filled and findings.fields.get(name) is source.fields[name]:
            findings.elements.setdefault(name, element)


def _read(outlines: Outlines, matches: Matches, findings: Findings) -> list[Paragraph]:
    if matches.labels:
        return outlines.for_values(matches.labels.template).paragraphs
    pages = {span.page for value in findings.fields.values() for span in value.evidence.spans}
    return [paragraph for number in sorted(pages) for paragraph in outlines.document.page(number).paragraphs()]
