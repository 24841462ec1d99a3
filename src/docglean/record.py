"""Records: one document's values, with their evidence and status."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

from docglean.document import Box, Paragraph
from docglean.errors import FailureKind

Status = Literal["ok", "review", "failed"]
ValueType = Literal["text", "date", "number", "boolean", "names", "list", "table"]
Scalar = str | int | float | bool | None

SURE = 0.9
"""The confidence from which a user need not check a value."""
DOUBTFUL = 0.6
"""The confidence below which a value sends its record to review."""
REST = "in no other field"
"""The rule of the value that holds what a template's other fields leave."""


class Span(Struct, array_like=True, gc=False):
    """Characters `start` to `end` of `document.page(page).paragraphs()[block]`."""

    page: int
    block: int
    start: int
    end: int


class Evidence(Struct, omit_defaults=True, gc=False):
    """Where a value came from. `boxes` are those on `page`, the value's first; flowing documents have neither."""

    rule: str
    spans: list[Span] = []
    page: int | None = None
    boxes: list[Box] = []

    @classmethod
    def of(cls, rule: str, ranges: Iterable[tuple[Paragraph, int, int]]) -> Evidence:
        """The evidence for ranges of paragraphs' text."""
        evidence = cls(rule, [], None, [])
        for paragraph, start, end in ranges:
            evidence.spans.append(Span(paragraph.page, paragraph.index, start, end))
            if paragraph.lines and evidence.page in (None, paragraph.page):
                evidence.page = paragraph.page
                boxes = paragraph.boxes(start, end)
                evidence.boxes += [(round(a, 1), round(b, 1), round(c, 1), round(d, 1)) for a, b, c, d in boxes]
        return evidence


class Rows(Struct, gc=False):
    """A table as a value. Every row is as long as `columns`."""

    columns: list[str]
    rows: list[list[Scalar]]
    types: list[ValueType] = []
    """Each column's type; empty when all are text."""


class Value(Struct, omit_defaults=True, gc=False):
    """A field's content in one document."""

    label: str
    """As printed; empty for a field without a label."""
    text: str
    """As printed, with a line to each paragraph, list item or table row."""
    value: Scalar | list[str] | Rows
    """Typed where that is certain, else the text; None when empty. A date is ISO 8601, as precise as printed."""
    confidence: float
    """The chance that the value is exactly right."""
    evidence: Evidence
    type: ValueType = "text"
    """What `value` holds."""
    doubt: str = ""
    """Why a person should check this value."""
    corrected: bool = False
    hidden: bool = False
    """Workbooks and pages leave it out: it is what every document of its group says, or is no answer."""

    @property
    def is_rest(self) -> bool:
        """Whether it is only what the other values leave, and so changes whenever one of them does."""
        return self.evidence.rule == REST

    @property
    def is_doubtful(self) -> bool:
        """Whether a person should check it."""
        return not (self.corrected or self.hidden) and (bool(self.doubt) or self.confidence < DOUBTFUL)


class Failure(Struct):
    """Why a document has no values."""

    kind: FailureKind
    message: str


class Record(Struct, kw_only=True):
    """One document's values and status."""

    id: str = ""
    """Stays the same when the file is changed or moved."""
    path: str
    status: Status = "ok"
    group: str | None = None
    template: str | None = None
    fields: dict[str, Value] = field(default_factory=dict)
    dc: dict[str, list[str]] = field(default_factory=dict)
    """Dublin Core, by element."""
    dc_fields: dict[str, str] = field(default_factory=dict)
    """The Dublin Core element that a field feeds, so that its correction reaches `dc`."""
    reasons: list[str] = field(default_factory=list)
    """Why the record needs review, besides its values' own doubts."""
    warnings: list[str] = field(default_factory=list)
    error: Failure | None = None
    coverage: float = 0.0
    """The share of the text read that the values hold."""
    datestamp: str = ""
    """When the record last changed, in UTC, as `YYYY-MM-DDThh:mm:ssZ`."""
