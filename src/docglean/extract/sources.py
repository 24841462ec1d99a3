"""Which sources have a say in a document's record, and in what order."""

from __future__ import annotations

from typing import NamedTuple

from docglean.document import Document
from docglean.extract.catalogue.checking import check_form, check_rules
from docglean.extract.catalogue.front import front_findings
from docglean.extract.catalogue.imprint import cleared, without_client
from docglean.extract.catalogue.naming import CATALOGUE_CORE, catalogue_first
from docglean.extract.catalogue.unknown import catalogued, elements_by_label
from docglean.extract.covers import COVER_DC, Cover, cover_values
from docglean.extract.findings import Findings
from docglean.extract.labels import loose_values
from docglean.extract.matching import Outlines
from docglean.extract.merge import merged, require, require_core
from docglean.record import DOUBTFUL, SURE
from docglean.templates.model import Origin

RANKS = {"user": 0, "builtin": 1, "learned": 2}
FORM_VALUES = 4
"""A page on which labels give this many values is a filled-in form, and no cover."""
SHORTEST_REPORT = 3
"""Pages."""
COVER_LINES = 25
WORTH_SHOWING = 0.3
LONGEST_ANSWER = 100
"""Characters. A longer value is a section under a heading, which reports have too."""


class Sources(NamedTuple):
    """What a label template, a documentation form and a cover template say."""

    labelled: Findings | None
    form: Findings | None
    described: Findings | None

    def ranked(self) -> list[Findings]:
        present = [source for source in self if source]
        return sorted(present, key=lambda source: RANKS[_origin(source)])


def _origin(source: Findings) -> Origin:
    """A form that no template knows ranks with the built-in ones."""
    return source.template.origin if source.template else "builtin"


def combined(sources: Sources, outlines: Outlines, cover: Cover) -> Findings:
    """All values of a document, with what is missing marked."""
    document, ranked, labelled = outlines.document, sources.ranked(), sources.labelled
    if not ranked:
        return _of_stray(outlines, cover)
    is_described = sources.described is not None and _origin(sources.described) == "user"
    if labelled and not (sources.form or is_described or _has_title_page(document, cover, labelled)):
        findings, is_report = merged([labelled]), False
    else:
        # A Word file of a label group may open with a title page and yet be a form, with no author to find.
        is_report = labelled is None or sources.form is not None or document.paged
        findings = _with_catalogue(document, cover, sources, is_report)
    if labelled:
        _add_elements_by_label(findings, labelled)
    # The user's own template says by `required` what must be there.
    is_judged = is_report and _origin(ranked[0]) != "user"
    if is_judged:
        _judge_report(findings, cover)
    for source in ranked:
        require(findings, source)
    return catalogue_first(findings) if is_judged else findings


def _of_stray(outlines: Outlines, cover: Cover) -> Findings:
    """A document that no template fits is taken for a report, unless it is a Word file full of short answers."""
    document = outlines.document
    loose = Findings({} if document.paged else catalogued(loose_values(outlines.of([1]))))
    answers = sum(len(value.text) <= LONGEST_ANSWER for value in loose.fields.values())
    if answers >= FORM_VALUES and not _has_title_page(document, cover, loose):
        _add_elements_by_label(loose, loose)
        return loose
    findings = _with_catalogue(document, cover, Sources(None, None, None), True)
    if document.paged and not _is_printed_report(outlines, cover, findings):
        legible = [number for number in document.end_numbers if number == 1 or not document.glance(number).needs_ocr]
        loose = Findings(catalogued(loose_values(outlines.of(legible))))
    findings.fields = findings.fields | loose.fields | findings.fields
    _add_elements_by_label(findings, loose)
    _judge_report(findings, cover)
    return catalogue_first(findings)


def _judge_report(findings: Findings, cover: Cover) -> None:
    """Marks what is missing. Whoever has to look at the report anyway is shown the model's lesser guesses too."""
    require_core(findings)
    if any(value.doubt for value in findings.fields.values()):
        filled = findings.filled()
        for name, value in _modelled(cover).fields.items():
            if COVER_DC[name] not in filled and name not in findings.fields and value.confidence >= WORTH_SHOWING:
                findings.add(name, value, COVER_DC[name])
        without_client(findings)
        require_core(findings)


def _modelled(cover: Cover) -> Findings:
    values = cover_values(cover)
    return cleared(Findings(values, {name: COVER_DC[name] for name in values}), cover)


def _is_printed_report(outlines: Outlines, cover: Cover, findings: Findings) -> bool:
    """The headings and notices of a printed report are no fields; but what passed for its cover may be a form."""
    title = findings.first("title")
    most = FORM_VALUES * (2 if findings.first("creator") or (title and title.confidence >= SURE) else 1)
    return cover.number is not None and len(loose_values(outlines.of([cover.number]))) < most


def _with_catalogue(document: Document, cover: Cover, sources: Sources, is_report: bool) -> Findings:
    """The templates' values, with what the cover model and the front pages add."""
    modelled = _modelled(cover)
    values = modelled.fields
    if sources.form:
        check_form(sources.form, cover, merged([*filter(None, [sources.described]), modelled]))
    elif sources.described and _origin(sources.described) == "builtin":
        check_rules(sources.described, modelled)
    # A doubtful guess at what a catalogue can do without is not worth a review.
    needed = CATALOGUE_CORE.values() if is_report else ()
    modelled.fields = {name: value for name, value in values.items() if name in needed or value.confidence >= DOUBTFUL}
    findings = merged([*sources.ranked(), modelled])
    if "title" not in findings.filled():
        return findings
    findings = merged([findings, front_findings(document, cover.number, findings.filled())])
    without_client(findings)
    return findings


def _has_title_page(document: Document, cover: Cover, labelled: Findings) -> bool:
    """Whether a document of a label group opens as a report does, and not as a form or minutes do."""
    if document.paged:
        return _has_printed_title_page(cover, [value.evidence.page for value in labelled.fields.values()])
    if not cover.front_numbers:
        return False
    # The model is asked last, as it costs more than all the rest of a Word file's record.
    last = max((line.paragraph.index for line in cover.page(1).lines), default=0)
    starts = [value.evidence.spans[0].block for value in labelled.fields.values() if value.evidence.spans]
    if sum(start <= last for start in starts) >= min(FORM_VALUES, len(starts)):
        return False
    titles = [labelled.fields[name] for name, fed in elements_by_label(labelled.fields).items() if fed == "title"]
    if any(span.block <= last for title in titles for span in title.evidence.spans):
        return False
    values = cover_values(cover)
    return "title" in values and values["title"].confidence >= DOUBTFUL


def _has_printed_title_page(cover: Cover, labelled_pages: list[int | None]) -> bool:
    """A cover may have labels too, such as "Prepared for"; but it is sparse, and a report follows it."""
    is_long = len(cover.document.numbers) >= SHORTEST_REPORT
    # A small form has fewer values than that, but all of them are on its first page.
    enough = min(FORM_VALUES, max(2, len(labelled_pages)))
    if (labelled_pages.count(1) >= enough and not is_long) or cover.number is None:
        return False
    if max(labelled_pages.count(1), labelled_pages.count(cover.number)) < enough:
        return True
    values = cover_values(cover)
    is_sparse = any(len(cover.page(number).lines) <= COVER_LINES for number in (cover.number, 1))
    return is_long and is_sparse and "title" in values and not values.keys().isdisjoint(("authors", "date"))


def _add_elements_by_label(findings: Findings, source: Findings) -> None:
    filled = findings.filled()
    for name, element in elements_by_label(source.fields).items():
        if element not in filled and findings.fields.get(name) is source.fields[name]:
            findings.elements.setdefault(name, element)
