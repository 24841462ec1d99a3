"""Corrections and acceptance, laid over an extracted record."""

import hashlib

import msgspec
from msgspec.structs import replace

from docglean.record import DOUBTFUL, Record, Value


def fingerprint(record: Record) -> str:
    """What a person vouches for in accepting a record: its texts. Renaming a field or moving the file keeps it."""
    texts = sorted(value.text for value in record.fields.values() if value.text)
    return hashlib.sha256(msgspec.json.encode(texts)).hexdigest()


def overlay(extracted: Record, corrections: dict[str, Value], accepted: str | None) -> Record:
    """The record as users see it. An acceptance counts only while the values are those that were accepted."""
    if extracted.status == "failed":
        return extracted
    record = extracted
    if corrections:
        record = replace(extracted, fields=extracted.fields | corrections, dc=dict(extracted.dc))
        for element in {record.dc_fields[name] for name in corrections if name in record.dc_fields}:
            feeding = [record.fields[name] for name, fed in record.dc_fields.items() if fed == element]
            record.dc[element] = list(dict.fromkeys(text for value in feeding for text in _strings(value)))
            if not record.dc[element]:
                del record.dc[element]
        doubted = any(value.doubt or value.confidence < DOUBTFUL for value in record.fields.values())
        record.status = "review" if doubted or record.reasons else "ok"
    if accepted == fingerprint(record):
        fields = {name: replace(value, doubt="", confidence=1.0) for name, value in record.fields.items()}
        record = replace(record, status="ok", reasons=[], fields=fields)
    return record


def _strings(value: Value) -> list[str]:
    if isinstance(value.value, list):
        return value.value
    return [value.value if isinstance(value.value, str) else value.text] if value.text else []
