"""Corrections and acceptance, laid over an extracted record."""

import hashlib

import msgspec
from msgspec.structs import replace

from docglean.record import DOUBTFUL, Evidence, Record, Value
from docglean.text import squeeze
from docglean.wording import shortened

_LONGEST_QUOTED = 60


class Correction(Value, gc=False):
    """A value that a person gave, for one version of a document."""

    digest: str | None = None
    """That version's content hash."""
    is_outdated: bool = False
    """The document has since changed in this field."""

    def as_value(self) -> Value:
        return Value(**{name: getattr(self, name) for name in Value.__struct_fields__})

    def over(self, extracted: Value | None) -> Value:
        """What the record shows."""
        if not self.is_outdated:
            return self.as_value()
        extracted = extracted or Value(self.label, "", None, 0.0, Evidence("not found"))
        if squeeze(extracted.text) == squeeze(self.text):
            return replace(self.as_value(), evidence=extracted.evidence)
        doubt = f'the file has changed since this was corrected to "{shortened(squeeze(self.text), _LONGEST_QUOTED)}"'
        return replace(extracted, doubt=doubt, confidence=min(extracted.confidence, DOUBTFUL), hidden=False)


def fingerprint(record: Record) -> str:
    """What a person vouches for in accepting a record: its texts. Renaming a field or moving the file keeps it."""
    texts = sorted(value.text for value in record.fields.values() if value.text and not value.is_rest)
    return hashlib.sha256(msgspec.json.encode(texts)).hexdigest()


def overlay(extracted: Record, corrections: dict[str, Correction], accepted: str | None) -> Record:
    """The record as users see it. An acceptance counts only while the values have one of its fingerprints."""
    if extracted.status == "failed":
        return extracted
    record = extracted
    if corrections:
        from docglean.extract.catalogue.naming import catalogue_fields
        from docglean.extract.merge import dublin_core

        fields = extracted.fields | {name: each.over(extracted.fields.get(name)) for name, each in corrections.items()}
        added = {name: dc for name, dc in catalogue_fields().items() if name in corrections.keys() - extracted.fields}
        elements = added | extracted.dc_fields
        unfed = {element: texts for element, texts in extracted.dc.items() if element not in elements.values()}
        record = replace(extracted, fields=fields, dc=dublin_core(fields, elements) | unfed, dc_fields=elements)
        doubted = any(value.is_doubtful for value in record.fields.values())
        record.status = "review" if doubted or record.reasons else "ok"
    if accepted and fingerprint(record) in accepted.split():
        fields = {name: replace(value, doubt="", confidence=1.0) for name, value in record.fields.items()}
        record = replace(record, status="ok", reasons=[], fields=fields)
    return record
