"""What a template says of each column besides its rule: its type, its usual length, and whether it is shown."""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from docglean.extract.labels.values import abridged
from docglean.learn.fields.alignment import Sample
from docglean.learn.types import column_type
from docglean.record import Rows, Value
from docglean.templates.model import Column, Field
from docglean.text import letters, squeeze

USUALLY_FOUND = 0.9
"""A field whose label fewer documents have than this is `rare`."""
LONG_CONSTANT = 60
"""Letters. A text this long that every document has is the template's own."""
SURE_CONSTANT = 8
"""Documents. A shorter text that so many have is hidden too; in fewer it may be one author's habit."""
LENGTH_MARGIN, SHORT_VALUES = 4, 100
"""A column of values under the second length doubts one that is longer than the first times its longest."""
MOSTLY_INNER = 0.8

Records = list[dict[str, Value]]


def described(fields: dict[str, Field], records: Records, sample: Sample) -> dict[str, Field]:
    """The fields with what their values in the sample show."""
    found, shown = {}, set()
    for name, field in fields.items():
        values = [record[name] for record in records if name in record]
        texts = tuple(letters(record[name].text) if name in record else "" for record in records)
        field = _typed(field, [value for value in values if value.text])
        filled = [squeeze(value.text) for value in values if value.text]
        field.rare = not filled or len(values) < USUALLY_FOUND * len(records)
        if filled and (longest := max(map(len, filled))) < SHORT_VALUES and not field.columns:
            field.longest = LENGTH_MARGIN * max(longest, SHORT_VALUES // LENGTH_MARGIN)
        if field.rest:
            field.longest = max(SHORT_VALUES, 2 * max(map(len, filled), default=0))
        if len(set(map(letters, filled))) == 1 and (field.rest or _is_fixed(filled, field)):
            field.usual = "" if field.hidden else abridged(Counter(filled).most_common(1)[0][0])
        elif filled:
            is_copy = texts in shown and len(set(texts) - {""}) > 1
            is_scarce = field.minor and 5 * len(filled) < len(records)
            field.hidden = field.hidden or is_copy or is_scarce or _is_told_elsewhere(name, fields, records, sample)
            shown |= set() if field.hidden else {texts}
        found[name] = field
    return found


def _is_fixed(filled: list[str], field: Field) -> bool:
    is_long = len(letters(filled[0])) >= LONG_CONSTANT
    return len(filled) > 1 and (is_long or field.minor or len(filled) >= SURE_CONSTANT)


def _is_told_elsewhere(name: str, fields: dict[str, Field], records: Records, sample: Sample) -> bool:
    """Whether a column's variable text is little, or nearly all in the short values that stand inside it."""
    told = total = fixed = 0
    for number, record in enumerate(records):
        if (value := record.get(name)) is None:
            continue
        own = {(span.page, span.block): span.end - span.start for span in value.evidence.spans}
        inner = {
            (span.page, span.block)
            for other, each in record.items()
            if other != name and not fields[other].minor and not fields[other].wording
            if 0 < len(each.text) < len(value.text) and (len(each.text) < SHORT_VALUES or fields[other].columns)
            for span in each.evidence.spans
        }
        for at, paragraph in enumerate(sample.outlines[number].paragraphs):
            if length := own.get((paragraph.page, paragraph.index)):
                if (paragraph.page, paragraph.index) in inner:
                    told, total = told + length, total + length
                elif sample.is_fixed(number, at):
                    fixed += length
                else:
                    total += length
    if fields[name].rest:
        return total - told <= fixed
    return told > MOSTLY_INNER * total and fields[name].take != "all" and not fields[name].columns


def _typed(field: Field, values: list[Value]) -> Field:
    tables = [value.value for value in values if isinstance(value.value, Rows)]
    if field.columns:
        return replace(field, columns=[_typed_column(column, n, tables) for n, column in enumerate(field.columns)])
    if tables or field.rest or field.take == "all" or any(isinstance(value.value, bool) for value in values):
        return replace(field)
    kind = column_type([value.text for value in values])
    return replace(field) if kind.type == "text" else replace(field, **kind._asdict())


def _typed_column(column: Column, place: int, tables: list[Rows]) -> Column:
    kind = column_type([str(row[place]) for table in tables for row in table.rows if place < len(row)])
    return replace(column, **kind._asdict()) if kind.type in ("date", "number", "boolean") else column
