"""Trying drafted fields on their sample: junk is dropped, and the rest get a type and a confidence."""

from __future__ import annotations

from rapidfuzz import fuzz

from docglean.extract.labels import Reading
from docglean.learn.sample import Sample
from docglean.learn.types import column_type
from docglean.record import Rows, Value
from docglean.templates.model import Field, Template
from docglean.text import label_key, letters

LONGEST_CONSTANT = 60
"""Letters. The same text in every document is a value if it is shorter, and boilerplate if not."""
OUTLIER = 6
"""A value is doubtful at this many times the length of the longest in a column of short ones."""
SHORT_COLUMN = 60


def tried(sample: Sample, template: Template) -> Template:
    """The template with what its sample shows of each field."""
    reading = Reading(template)
    records = [reading.values(outline) for outline in sample.outlines]
    fields, ends = {}, list(template.ends)
    for name, field in template.fields.items():
        values = [record[name] for record in records if name in record]
        texts = {letters(value.text) or value.text for value in values} - {""}
        blank = not texts
        if not values or (blank and not _has_room(field)) or (not blank and _is_boilerplate(field, values, texts)):
            ends += field.label
            continue
        fields[name] = field
        field.rare = blank
        _describe(sample, field, [value for value in values if value.text])
    used = {label_key(label) for field in fields.values() for label in (*field.label, *field.section)}
    template.fields, template.ends = fields, list({label_key(e): e for e in ends if label_key(e) not in used}.values())
    return template


def _has_room(field: Field) -> bool:
    return bool(field.label or field.columns)


def _is_boilerplate(field: Field, values: list[Value], texts: set[str]) -> bool:
    if not field.label and not field.columns:
        return len(texts) < 2
    filled = [value for value in values if value.text]
    if len(filled) < 2 or (
        any(isinstance(value.value, list) and not field.exclude for value in filled) and len(texts) > 1
    ):
        return False
    first = min(texts)
    return all(
        len(text) >= LONGEST_CONSTANT
        and (text == first or (len(texts) == 2 < len(filled) / 2 and fuzz.ratio(text, first) > 90))
        for text in texts
    )


def _describe(sample: Sample, field: Field, values: list[Value]) -> None:
    tables = [value.value for value in values if isinstance(value.value, Rows)]
    if field.columns:
        for place, column in enumerate(field.columns):
            cells = [str(row[place]) for table in tables for row in table.rows if place < len(row) and row[place]]
            if cells and (found := column_type(cells)).type in ("date", "number", "boolean"):
                column.type, column.order, column.decimal = found.type, found.order, found.decimal
    elif values and not tables and all(value.type != "boolean" for value in values):
        if (found := column_type([value.text for value in values])).type != "text":
            field.type, field.order, field.decimal = found.type, found.order, found.decimal
        longest = max(len(value.text) for value in values)
        if longest <= SHORT_COLUMN and len(values) >= 5:
            field.longest = max(2 * SHORT_COLUMN, OUTLIER * longest // 10 * 10)
    field.confidence = _confidence(sample, field, values)


def _confidence(sample: Sample, field: Field, values: list[Value]) -> float:
    """Values that a cell or a line bounds are seldom wrong; running text can take in too much or too little."""
    several = sum(len(value.evidence.spans) > 1 for value in values) > len(values) / 2
    confidence = 0.98
    if field.columns:
        confidence = 0.88
    elif field.where == "after" and several:
        confidence = 0.91 if not field.exclude else 0.88
    if sample.size < 5:
        confidence -= 0.05
    return round(confidence, 2)
