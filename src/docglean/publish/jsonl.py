"""JSON Lines: a line to each record, with its evidence."""

from typing import BinaryIO

import msgspec

from docglean.publish.derived import DERIVED, DUPLICATE, currency
from docglean.publish.publication import Publication
from docglean.record import Record, Rows, Value


def as_data(record: Record) -> dict[str, object]:
    """A record in its public form. Every key is always there, so that a script need not test for one."""
    return {
        "path": record.path,
        "status": record.status,
        "group": record.group,
        "template": record.template,
        "fields": {name: _value(value) for name, value in record.fields.items() if value.evidence.rule != DERIVED},
        "dc": record.dc,
        "warnings": record.warnings,
        "error": record.error and {"kind": record.error.kind, "message": record.error.message},
        "reasons": record.reasons,
        "id": record.id,
        "datestamp": record.datestamp,
        DUPLICATE: original.text if (original := record.fields.get(DUPLICATE)) else None,
    }


def _value(value: Value) -> dict[str, object]:
    content, evidence = value.value, value.evidence
    return (
        {
            "label": value.label,
            "text": value.text,
            "value": {"columns": content.columns, "rows": content.rows} if isinstance(content, Rows) else content,
            "confidence": value.confidence,
            "evidence": {"rule": evidence.rule, "page": evidence.page, "boxes": evidence.boxes},
            "type": value.type,
            "doubt": value.doubt,
            "corrected": value.corrected,
        }
        | ({"hidden": True} if value.hidden else {})
        | ({"currency": code} if (code := currency(value)) else {})
    )


def write(publication: Publication, out: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode
    for record in publication.records():
        # These are legal in JSON, but Python's splitlines() and JavaScript end a line at them.
        line = encode(as_data(record))
        if not line.isascii():
            for separator in "\x85\u2028\u2029":
                line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
        out.write(line + b"\n")
