"""The lines with which documents open and that no label announces: a title, a date, a sender or an addressee."""

from __future__ import annotations

from docglean.extract.names import classify
from docglean.learn.fields.alignment import Sample
from docglean.learn.fields.covering import Chosen
from docglean.learn.types import column_type
from docglean.record import Span, Value
from docglean.templates.model import Field
from docglean.text import letters, squeeze

MOST_LINES = 4
OPENING = 12
"""Such a line is among so many first paragraphs."""
LONGEST_LINE = 200
CONFIDENCE = 0.85

_NAMES = {"person": "name", "body": "organisation", "place": "address"}


def opening_fields(sample: Sample, rests: list[Value | None]) -> tuple[list[Chosen], list[str]]:
    """Fields that take in turn the first variable lines that the other fields leave; and the fixed lines."""
    lines = [_lines(sample, number, rest.evidence.spans if rest else []) for number, rest in enumerate(rests)]
    varying = [[text for text, is_fixed in found if not is_fixed] for found in lines]
    fixed = sorted({text for found in lines for text, is_fixed in found if is_fixed})
    chosen: list[Chosen] = []
    for texts in list(zip(*varying, strict=False))[:MOST_LINES]:
        if max(map(len, texts)) > LONGEST_LINE or not (name := _name(list(texts), is_first=not chosen)):
            break
        chosen.append(Chosen(Field(rest=True, only="paragraph", confidence=CONFIDENCE), name=name))
    return chosen, fixed


def _lines(sample: Sample, number: int, spans: list[Span]) -> list[tuple[str, bool]]:
    """The opening paragraphs that no field touches, each with whether nearly all the documents have it."""
    left = {(span.page, span.block): span for span in spans}
    found = []
    for paragraph in sample.outlines[number].paragraphs[:OPENING]:
        if span := left.get((paragraph.page, paragraph.index)):
            if span.end - span.start < len(paragraph.text.strip()) - 1:
                break
            found.append((squeeze(paragraph.text), sample.text_counts[letters(paragraph.text)] >= 0.8 * sample.size))
    return found


def _name(texts: list[str], *, is_first: bool) -> str:
    """What the lines are; nothing where they are not of one kind."""
    if (kind := column_type(texts).type) == "date":
        return kind
    kinds = [classify(text).kind if len(text.split()) < 12 else "none" for text in texts]
    usual = max(sorted(set(kinds)), key=kinds.count)
    return (_NAMES.get(usual, "") if 2 * kinds.count(usual) > len(kinds) else "") or ("title" if is_first else "")
