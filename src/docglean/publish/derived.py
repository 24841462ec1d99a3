"""Columns that tables have besides the fields: an amount's currency, and the record that another repeats."""

from __future__ import annotations

from msgspec.structs import replace

from docglean.extract.money import currency_code
from docglean.record import Evidence, Record, Value

DERIVED = "derived"
"""The rule in the evidence of such a value."""
DUPLICATE = "duplicate_of"


def currency(value: Value) -> str:
    """That of an amount of money; empty for any other value."""
    return currency_code(value.text) if value.type == "number" else ""


def with_currencies(record: Record, wanted: list[str]) -> Record:
    """The record with a currency after each amount. The user has said which `wanted` columns there are."""
    fields = {}
    for name, value in record.fields.items():
        fields[name] = value
        if name not in wanted and (code := currency(value)) and f"{name}_currency" not in record.fields:
            fields[f"{name}_currency"] = _derived(code, value.hidden)
    return record if len(fields) == len(record.fields) else replace(record, fields=fields)


def as_duplicate(record: Record, original: str, *, catalogue: bool) -> Record:
    """The record, marked as repeating another: in a catalogue by a relation, and elsewhere by a field."""
    if catalogue:
        return replace(
            record, dc=record.dc | {"relation": [*record.dc.get("relation", ()), f"Duplicate of {original}"]}
        )
    return replace(record, fields={**record.fields, DUPLICATE: record.fields.get(DUPLICATE, _derived(original, False))})


def _derived(text: str, hidden: bool) -> Value:
    return Value("", text, text, 1.0, Evidence(DERIVED), hidden=hidden)
