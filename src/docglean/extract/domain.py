"""Making a record conform to the domain model: its fields' names and types, and its checks."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import re2
from msgspec.structs import replace

from docglean.extract.merge import dublin_core
from docglean.extract.types import typed
from docglean.record import Evidence, Record, Value
from docglean.templates.domain import Domain, Wanted
from docglean.text import fold, letters, squeeze

FAILED_CHECK = 0.5
"""The most confidence that a value keeps when it fails a check."""
_MOST_SHOWN = 8
_TYPE_NAMES = {"date": "a date", "number": "a number", "boolean": "a yes or no", "names": "people's names"}


def conform(record: Record, domain: Domain | None) -> Record:
    """The record with the wanted fields first, under their names. A failed check is its value's doubt."""
    if domain is None or record.status == "failed":
        return record
    rest = dict(record.fields)
    fields: dict[str, Value] = {}
    elements: dict[str, str] = {}
    taken = set()
    sources = domain.sources(record.group, {name: [value.label] for name, value in rest.items()})
    for name, wanted in domain.for_group(record.group).items():
        present = [source for source in sources[name] if source in rest]
        source = next((source for source in present if rest[source].text), next(iter(present), ""))
        if not source and not wanted.required:
            continue
        fields[name] = checked(rest.pop(source) if source else Value("", "", None, 0.0, Evidence("not found")), wanted)
        taken.add(source)
        if element := wanted.dc.partition(".")[0] or record.dc_fields.get(source):
            elements[name] = element
    if not domain.only:
        fields |= {name: value for name, value in rest.items() if name not in fields}
    declared = set(elements.values()) & {wanted.dc.partition(".")[0] for wanted in domain.fields.values()}
    for name, element in record.dc_fields.items():
        if name not in taken and element not in declared:
            elements.setdefault(name, element)
    doubted = record.reasons or any(value.doubt for value in fields.values())
    dc = dublin_core(rest | fields, elements)
    elements = {name: element for name, element in elements.items() if name in fields or name not in rest}
    return replace(record, fields=fields, dc=dc, dc_fields=elements, status="review" if doubted else "ok")


def checked(value: Value, wanted: Wanted) -> Value:
    """The value in the wanted type and spelling, or with the check that it fails as its doubt."""
    value = replace(value)
    if not value.text:
        fault = "it is required, and was not found" if wanted.required else ""
    else:
        fault = _convert(value, wanted) or _respell(value, wanted) or _limits(value, wanted)
    if fault:
        value.doubt, value.confidence = fault, min(value.confidence, FAILED_CHECK)
    return value


def _convert(value: Value, wanted: Wanted) -> str:
    if wanted.type in (None, value.type):
        return ""
    assert wanted.type is not None
    if wanted.type == "table":
        return "it is not a table"
    converted = typed(value.text, wanted.type, order=wanted.order, decimal=wanted.decimal)
    if converted is None:
        return f"it does not read as {_TYPE_NAMES.get(wanted.type, 'a list')}"
    value.value, value.type = converted, wanted.type
    return ""


def _respell(value: Value, wanted: Wanted) -> str:
    if not wanted.allowed:
        return ""
    spellings = [(spelling, choice[0]) for choice in wanted.allowed for spelling in choice]
    found: list[str] = []
    for item in value.value if isinstance(value.value, list) else [value.text]:
        # Punctuation counts first, as "A+" is not "A-".
        meant = {first for spelling, first in spellings if fold(spelling) == fold(squeeze(item)).rstrip(".")} or {
            first for spelling, first in spellings if _plain(spelling) == _plain(item)
        }
        if len(meant) != 1:
            firsts = list(dict.fromkeys(first for _, first in spellings))
            return f"it is not one of {', '.join(firsts[:_MOST_SHOWN])}{', ...' * (len(firsts) > _MOST_SHOWN)}"
        found += meant
    if value.type in ("text", "list"):
        value.value = found if isinstance(value.value, list) else found[0]
    return ""


def _plain(text: str) -> str:
    """Without the punctuation between words. In a number or a short code, every sign matters."""
    key = letters(text)
    return key if key.isalpha() and len(key) > 2 else fold(squeeze(text))


def _limits(value: Value, wanted: Wanted) -> str:
    items = value.value if value.type == "list" and isinstance(value.value, list) else [value.text]
    if wanted.pattern and not all(_compiled(wanted.pattern).fullmatch(squeeze(item)) for item in items):
        return f"it does not match the pattern {wanted.pattern}"
    if isinstance(value.value, int | float):
        if wanted.min is not None and value.value < wanted.min:
            return f"it is less than {wanted.min:.15g}"
        if wanted.max is not None and value.value > wanted.max:
            return f"it is more than {wanted.max:.15g}"
    return ""


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern)
