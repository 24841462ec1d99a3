"""A document's sketch: its likely labels and its cover's layout, small enough to keep for every document."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from zlib import crc32

from msgspec import Struct

from docglean.document import Document
from docglean.document.outline import Outline
from docglean.document.phrases import Phrase
from docglean.extract.labels import opening_pages
from docglean.text import bare_label

MOST_MARKS = 100
"""A template shows early on; what comes later is more and more the document's own."""
MOST_WORDS = 14


class Sketch(Struct, array_like=True, gc=False):
    """What grouping needs to know of a document."""

    marks: list[int]
    """Checksums of the likely labels' keys."""
    cover: None = None


def likely_labels(outline: Outline) -> dict[str, Phrase]:
    """The first phrases that something sets off as a label would be, by key."""
    found: dict[str, Phrase] = {}
    for phrase in outline.phrases:
        if phrase.key in found or phrase.form in ("midline", "wrapped") or phrase.text.count(" ") >= MOST_WORDS:
            continue
        paragraph, slot = outline.paragraphs[phrase.at], outline.slots[phrase.at]
        if phrase.form == "whole":
            if found and next(reversed(found.values())).at == phrase.at and "\t" not in paragraph.text:
                continue
            set_off = (
                paragraph.kind == "heading" or paragraph.style.bold or (slot is not None and slot.first == phrase.at)
            )
            short = phrase.text.count(" ") < 5 and len(phrase.text) < 40 and paragraph.kind != "item"
            if not set_off and not short:
                continue
        if sum(map(str.isalpha, phrase.key)) > len(phrase.key) / 2:
            found[phrase.key] = phrase
            if len(found) == MOST_MARKS:
                break
    return found


def opening(document: Document) -> Outline:
    return Outline(document.blocks(opening_pages(document)))


def sketch(document: Document) -> Sketch:
    return Sketch([crc32(key.encode()) for key in likely_labels(opening(document))])


def markers(documents: Iterable[Document]) -> list[tuple[str, int]]:
    """The likely labels of some documents, each with the number that have it, the commonest first."""
    counts: Counter[str] = Counter()
    printed: dict[str, str] = {}
    for document in documents:
        for key, phrase in likely_labels(opening(document)).items():
            counts[key] += 1
            printed.setdefault(key, bare_label(phrase.text))
    return [(printed[key], count) for key, count in counts.most_common()]
