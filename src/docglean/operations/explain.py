"""Tools for those who write templates: checking files, explaining a document's record, and listing likely labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from docglean import learn, readers
from docglean.document import Document
from docglean.errors import DocgleanError, ReadError, TemplateError
from docglean.extract import Extractor
from docglean.extract.catalogue.locating import Forms
from docglean.extract.covers import Cover, CoverReading, describe_layout
from docglean.extract.domain import conform
from docglean.extract.labels import Reading
from docglean.extract.matching import Outlines
from docglean.publish.catalogues import crosswalk
from docglean.record import Record
from docglean.store import Store, settings
from docglean.store.database import FILE_NAME as DATABASE
from docglean.store.template_folder import FOLDER_NAME
from docglean.templates import domain as domain_model
from docglean.templates.files import builtin_templates, claim_name, load_template, load_templates, template_paths
from docglean.templates.model import Template
from docglean.templates.syntax import optional_file

_OTHER_FILES: dict[str, Callable[[Path], object]] = {
    domain_model.FILE_NAME: lambda path: domain_model.load_domain(path.parent),
    settings.FILE_NAME: lambda path: settings.load_settings(path.parent),
    crosswalk.FILE_NAME: crosswalk.load_crosswalk,
}
"""The files that a collection has beside its templates, each with what reads it."""


class TemplateFit(Struct):
    """How well one template fits a document."""

    template: str
    origin: str
    score: float
    matched: bool
    missing: list[str]
    """What the template looks for and the document lacks."""
    needs: float | None = None
    """The share of its labels that a label template needs."""


class Explanation(Struct):
    """Why a document has the record that it has."""

    record: Record
    fits: list[TemplateFit]
    """The chosen template first, then the nearest."""
    absent: dict[str, str]
    """The chosen template's fields that the record lacks, each with what was looked for."""
    is_forced: bool


def check(place: Path) -> tuple[list[Path], list[str]]:
    """The files of a template, a folder or a collection that are right, and the faults of the others."""
    is_collection = (place / DATABASE).exists()
    paths = template_paths(place / FOLDER_NAME if is_collection else place)
    if is_collection:
        paths += [path for name in _OTHER_FILES if (path := optional_file(place / name))]
    elif not paths:
        raise TemplateError(f"{place}: the folder has no .yaml file")
    right, faults, names = [], [], dict[str, Path]()
    for path in paths:
        try:
            if path.name in _OTHER_FILES and path.parent.name != FOLDER_NAME:
                _OTHER_FILES[path.name](path)
            else:
                _check_template(path, names)
            right.append(path)
        except TemplateError as error:
            faults.append(str(error))
    return right, faults


def _check_template(path: Path, names: dict[str, Path]) -> None:
    template = load_template(path)
    try:
        Extractor([template])
    except TemplateError as error:
        raise TemplateError(f"{path}: {error}") from None
    claim_name(template, path, names)


def explain(file: str, place: Path | None = None, force: str | None = None) -> Explanation:
    """Extract one document with the templates of a file, folder or collection, and with the built-in ones.

    With a collection, `file` may be anything that names one of its records, and its group there is respected.
    """
    if place is None or not (place / DATABASE).exists():
        own = list(load_templates(place).values()) if place else []
        return _explained(read_document(Path(file)), Path(file).as_posix(), own, force)
    with Store.open(place) as store:
        own, corrections = store.templates.load(), {}
        try:
            record = store.find(file)
        except DocgleanError:
            if not Path(file).is_file():
                raise
            explanation = _explained(read_document(Path(file)), Path(file).as_posix(), own, force)
        else:
            if record.error:
                raise DocgleanError(f"{record.path}: {record.error.message}")
            [given] = store.db.execute(
                "SELECT coalesce(pinned, member) FROM files WHERE id = ?", (record.id,)
            ).fetchone()
            force = force or (given if given in [t.name for t in (*own, *builtin_templates())] else None)
            corrections = store.corrections.of(record.id)
            with store.document(record.id) as document:
                explanation = _explained(document, record.path, own, force)
        explanation.record = conform(explanation.record, domain_model.load_domain(store.folder))
        explanation.record.fields |= corrections
    return explanation


def _explained(document: Document, path: str, own: list[Template], force: str | None) -> Explanation:
    templates = list({template.name: template for template in (*builtin_templates(), *own)}.values())
    record = Extractor(templates).extract(document, path, force=force)
    assert record is not None
    outlines, cover = Outlines(document), Cover(document)
    fits = [_fit(template, outlines, cover) for template in templates]
    fits.sort(key=lambda fit: (fit.template != record.template, not fit.matched, fit.origin == "builtin", -fit.score))
    fields = next((template.fields for template in templates if template.name == record.template), {})
    absent = {
        name: f'no label "{rule.label[0]}"' + (f' after "{rule.section[0]}"' if rule.section else "")
        if rule.label
        else "its rule finds nothing"
        for name, rule in fields.items()
        if name not in record.fields and not rule.rare
    }
    return Explanation(record, fits, absent, force is not None)


def _fit(template: Template, outlines: Outlines, cover: Cover) -> TemplateFit:
    name, origin, document = template.name, template.origin, outlines.document
    if template.match.page == "cover":
        on_cover = CoverReading(template).fit(cover)
        return TemplateFit(name, origin, on_cover.score, on_cover.page is not None, on_cover.missing)
    if template.match.page == "form":
        form = max(Forms([template]).fits(document), key=lambda fit: (fit.matched, fit.score), default=None)
        if form is None:
            return TemplateFit(name, origin, 0.0, False, ["a page that looks like the form"])
        return TemplateFit(name, origin, form.score, form.matched, [f'"{text}"' for text in form.missing])
    reading = Reading(template)
    fit = reading.fit(outlines.opening())
    if not fit.matched and template.origin == "user":
        numbers = [number for number in document.end_numbers if not document.glance(number).needs_ocr]
        further = reading.fit(outlines.for_values(template) if template.pages else outlines.of(numbers))
        fit = max(fit, further, key=lambda each: (each.matched, each.score))
    captions = template.match.caption
    missing = [f'the caption "{text}"' if text in captions else f'"{text}"' for text in fit.missing]
    return TemplateFit(name, origin, fit.score, fit.matched, missing, template.match.share)


def markers(places: Iterable[Path], failures: list[str]) -> tuple[list[tuple[str, int]], int]:
    """The likely labels of files and folders, each with how many documents have it; and how many were read."""
    read = 0

    def documents() -> Iterator[Document]:
        nonlocal read
        for path in (path for place in places for path in _files(place)):
            try:
                document = read_document(path)
                Outlines(document).opening()
            except DocgleanError as error:
                failures.append(str(error))
            else:
                read += 1
                yield document

    return learn.markers(documents()), read


def sample_layout(path: Path) -> list[str]:
    """The layout of a document's cover, for a template's `match.layout`."""
    return describe_layout(Cover(read_document(path)))


def read_document(path: Path) -> Document:
    try:
        return readers.read_file(path)
    except ReadError as error:
        raise DocgleanError(f"{path}: {error}") from None


def _files(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    found = (path for path in place.rglob("*") if path.suffix.lower() in readers.SUFFIXES and path.is_file())
    return sorted(path for path in found if not any(map(readers.is_passed_over, path.relative_to(place).parts)))
