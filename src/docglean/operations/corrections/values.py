"""A typed text as a value: with its column's type, and with evidence where the document prints it."""

from __future__ import annotations

from collections.abc import Sequence

from docglean.document import Document, Paragraph
from docglean.errors import CollectionError
from docglean.extract.types import given_names, typed
from docglean.learn.examples import Range, places_of
from docglean.record import Evidence, Rows, Scalar, Span, Value, ValueType
from docglean.templates.model import Field
from docglean.text import letters

RULE = "correction"


def places_in(document: Document, text: str, near: Value | None) -> list[list[Range]]:
    """Where a text is printed, on the pages that were read or the first and last; first where the old value stands."""
    for number in document.end_numbers:
        if letters(text) and letters(text) in letters(document.glance(number).text):
            document.page(number)
    paragraphs: list[Paragraph] = [p for _, page in sorted(document.content.pages.items()) for p in page.paragraphs()]
    held = {(span.page, span.block) for span in near.evidence.spans} if near else set()
    inside = places_of(text, [p for p in paragraphs if (p.page, p.index) in held])
    return inside + [place for place in places_of(text, paragraphs) if _address(place) not in map(_address, inside)]


def _address(place: list[Range]) -> tuple[int, int, int]:
    paragraph, start, _ = place[0]
    return paragraph.page, paragraph.index, start


def selected(document: Document, spans: Sequence[Span]) -> list[Range]:
    """The text that a user has selected, without the space around it."""
    place = []
    for span in spans:
        paragraphs = document.page(span.page).paragraphs() if span.page in document.numbers else []
        if not (0 <= span.block < len(paragraphs) and 0 <= span.start <= span.end):
            raise CollectionError("the selection is not in the document; load the page again")
        text = paragraphs[span.block].text[span.start : span.end]
        if text.strip():
            start = span.start + len(text) - len(text.lstrip())
            place.append((paragraphs[span.block], start, start + len(text.strip())))
    return place


def value_for(text: str, old: Value | None, kind: ValueType, rule: Field, place: list[Range]) -> Value:
    """`kind` is the column's type. A text that does not fit it stays text."""
    label = old.label if old else next(iter(rule.label), "")
    content: Scalar | list[str] | Rows
    if not text:
        content = None
    elif kind == "table":
        content = _table(text, old, rule)
    elif kind == "names":
        content = given_names(text) or None
    elif kind == "list" and "\n" not in text and ";" not in text:
        content = [text]
    else:
        content = typed(text, kind, order=rule.order, decimal=rule.decimal)
        if kind == "number" and (content is None or rule.decimal == ",") and "," not in text and not place:
            # Whatever the documents' convention, a number that is typed with a point has a decimal point.
            content = typed(text, kind, decimal=".")
    if content is None:
        content, kind = text or None, "text"
    return Value(label, text, content, 1.0, Evidence.of(RULE, place), kind, corrected=True)


def _table(text: str, old: Value | None, rule: Field) -> Rows | None:
    known = (
        old.value if old and isinstance(old.value, Rows) else Rows([c.label[0] for c in rule.columns if c.label], [])
    )
    lines = [line.split("\t") for line in text.split("\n")]
    if lines[0] == known.columns:
        del lines[0]
    width = len(known.columns)
    if not lines or max(map(len, lines)) > width:
        return None
    types = known.types or ["text"] * width
    rows = [[_cell(cell, kind) for cell, kind in zip([*line, *[""] * width], types, strict=False)] for line in lines]
    return Rows(known.columns, rows, known.types)


def _cell(text: str, kind: ValueType) -> Scalar:
    content = typed(text, kind)
    return text if content is None or isinstance(content, list) else content
