"""One record from all that is known of a document."""

from __future__ import annotations

from math import prod

from docglean.document import Paragraph
from docglean.extract.catalogue.naming import CATALOGUE, CATALOGUE_CORE
from docglean.extract.findings import Findings
from docglean.record import DOUBTFUL, SURE, Evidence, Record, Value

SURE_CORE = 0.8
"""A report is `ok` only if its title, authors and date are all right with at least this chance."""
_WHAT_TO_CHECK = {
    "title": "check that this is the whole title, with no series, stamp or author in it",
    "creator": "check that these are the authors, and that none is missing",
    "date": "check that this is the date of publication, and not that of a stamp, a draft or an event",
    "identifier": "check that this is the report's own number, and not a contract's or a library's",
    "publisher": "check that this body issued the report",
    "contributor": "check that this body ordered or paid for the report",
    "description": "check that this is the abstract, whole and with nothing else in it",
}


def merged(sources: list[Findings]) -> Findings:
    """The sources as one, in their order of rank: a later one fills only what the earlier ones left empty."""
    result = Findings()
    for source in sources:
        settled = result.filled() | _declared_empty(result)
        # An empty box for a title or a date is filled under the box's own name.
        blanks = {fed: name for name, fed in reversed(result.elements.items()) if fed in CATALOGUE_CORE}
        for name, value in source.fields.items():
            element = source.elements.get(name, "")
            if element in settled:
                continue
            if element in blanks and value.text:
                name = blanks.pop(element)
            elif name in result.fields and not (element and value.text):
                continue
            elif name in result.fields and result.elements.get(name) != element:
                if name not in result.elements and result.fields[name].value == value.value:
                    result.elements[name] = element
                    continue
                name = CATALOGUE + name
            result.add(name, value, element)
        for name, element in source.elements.items():
            if name not in source.fields and name not in result.fields and element not in settled:
                result.elements.setdefault(name, element)
    return result


def _declared_empty(findings: Findings) -> set[str]:
    """The elements that this kind of document never has, as a law has no author."""
    values = ((findings.fields.get(name), element) for name, element in findings.elements.items())
    return {element for value, element in values if value and not value.text and not value.label and not value.doubt}


def require(findings: Findings, source: Findings) -> None:
    """Marks each required field of a source's template that is still empty."""
    for name, rule in source.template.fields.items() if source.template else ():
        value = findings.fields.get(name)
        if rule.required and not (value and value.text) and source.elements.get(name) not in findings.filled():
            _mark_missing(findings, name, next(iter(rule.label), ""), "it is required, and was not found")


def require_core(findings: Findings) -> None:
    """Marks what keeps a report from a catalogue: a core element that is missing, and those that are not sure enough.

    Every reason is marked at once, as the record turns `ok` when the marked values have been corrected.
    """
    found, is_whole = {}, True
    for element, name in CATALOGUE_CORE.items():
        if value := findings.first(element):
            found[element] = value
        elif element not in _declared_empty(findings):
            name = next((field for field, fed in findings.elements.items() if fed == element), name)
            if name in findings.fields and findings.fields[name].text:
                name = CATALOGUE + name
            findings.elements[name], is_whole = element, False
            _mark_missing(findings, name, "", "none was found")
    doubted = []
    while prod(value.confidence for value in found.values()) < SURE_CORE:
        doubted.append(min(found, key=lambda element: found[element].confidence))
        del found[doubted[-1]]
    # Front pages that lack a core element are no usual cover, or were badly read, so their other values may be wrong.
    for element, advice in _WHAT_TO_CHECK.items():
        value = findings.first(element)
        is_suspect = not is_whole or (doubted and element in CATALOGUE_CORE)
        if value and (element in doubted or value.confidence < (SURE if is_suspect else DOUBTFUL)):
            value.doubt = value.doubt or advice


def _mark_missing(findings: Findings, name: str, label: str, doubt: str) -> None:
    """The doubt is the value's and not the record's, so that a correction ends it."""
    value = findings.fields.setdefault(name, Value(label, "", None, 0.0, Evidence("not found")))
    value.doubt, value.confidence = value.doubt or doubt, min(value.confidence, 0.5)


def record_of(path: str, findings: Findings, group: str | None, read: list[Paragraph]) -> Record:
    """`read` are the paragraphs in which the values were looked for."""
    fields = findings.fields
    for value in fields.values():
        if value.confidence < DOUBTFUL and not value.doubt:
            value.doubt = "its confidence is low"
    return Record(
        path=path,
        status="review" if any(value.doubt for value in fields.values()) else "ok",
        group=group,
        template=group,
        fields=fields,
        dc=dublin_core(fields, findings.elements),
        dc_fields=findings.elements,
        coverage=_coverage(fields, read),
    )


def dublin_core(fields: dict[str, Value], elements: dict[str, str]) -> dict[str, list[str]]:
    """The strings of each element, from the fields that feed it. A date that could not be read is left out."""
    found: dict[str, dict[str, None]] = {}
    for name, element in elements.items():
        value = fields.get(name)
        if value and value.text and (element != "date" or value.type == "date" or not value.doubt):
            content = value.value if isinstance(value.value, str | list) else value.text
            found.setdefault(element, {}).update(dict.fromkeys([content] if isinstance(content, str) else content))
    return {element: list(strings) for element, strings in found.items() if strings}


def _coverage(fields: dict[str, Value], read: list[Paragraph]) -> float:
    """A field inside another, or one box that gives two fields, has the same spans."""
    held = {(s.page, s.block, s.end): s.end - s.start for value in fields.values() for s in value.evidence.spans}
    total = sum([len(paragraph.text) for paragraph in read])
    return round(min(sum(held.values()) / total, 1.0), 3) if total else 0.0
