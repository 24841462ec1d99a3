"""Naming groups and fields as their owner would."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from statistics import median

from docglean.extract.types import find_dates, name_likeness
from docglean.extract.types.names import LIKELY
from docglean.learn.fields.alignment import Sample
from docglean.learn.fields.covering import Chosen
from docglean.templates.model import Field
from docglean.templates.naming import unique
from docglean.text import HAN, KANA, field_name, label_key, slug

OPENING = 15
"""A title is among this many first paragraphs."""
SHARED = 0.6
"""So many of the documents have the words of the group's name."""
MOST_WORDS = 6
SECTION_WORDS = 3
SHORTEST_TITLE = 4
"""Letters."""
MOST_TITLE_WORDS = 14

_NUMBERED = re.compile(r"\d\d?[.)]\s")
_WORD = re.compile(rf"[{HAN}{KANA}]|[^\W\d_{HAN}{KANA}]+")
"""Letters; in Chinese and Japanese, which have no spaces, each character."""


def group_name(sample: Sample, fields: dict[str, Field], taken: Collection[str]) -> str:
    """The most prominent words that the documents' openings share, else the group's first labels."""
    shown = {
        name: field for name, field in fields.items() if field.label and not (field.rare or field.minor or field.usual)
    }
    labels = {label_key(label) for field in shown.values() if not field.wording for label in field.label}
    scores: Counter[tuple[str, ...]] = Counter()
    counts: Counter[tuple[str, ...]] = Counter()
    for number in range(sample.size):
        best: dict[tuple[str, ...], float] = {}
        for words, score in _title_phrases(sample, number, labels):
            best[words] = max(best.get(words, 0), score)
        scores.update(best)
        counts.update(best.keys())
    shared = [words for words in scores if counts[words] >= SHARED * sample.size]
    title = max(shared, key=lambda words: (scores[words] / counts[words], len(words)), default=())
    name = ("" if all(len(word) == 1 for word in title) else " ").join(title)
    return unused_name(name or " ".join(dict.fromkeys("_".join(list(shown)[:2]).split("_"))), taken)


def _title_phrases(sample: Sample, number: int, labels: set[str]) -> Iterator[tuple[tuple[str, ...], float]]:
    """The words that open or close each of a document's first lines, with how much the line looks like its title."""
    outline = sample.outlines[number]
    largest = max((paragraph.style.size for paragraph in outline.paragraphs[:OPENING]), default=0) or 1
    usual = median(paragraph.style.size for paragraph in outline.paragraphs)
    for at, paragraph in enumerate(outline.paragraphs[:OPENING]):
        line, slot, style = paragraph.text.strip().split("\n")[0].replace("：", ":"), outline.slots[at], paragraph.style
        is_large = style.size > usual + 2
        following = outline.paragraphs[at + 1 : at + 2]
        if (
            is_large
            and following
            and following[0].style.size == style.size
            and not slot
            and following[0].text.count(" ") < 4
        ):
            line += " " + following[0].text  # a title on two lines
        is_whole = style.size == largest and (paragraph.page, paragraph.index) in sample.fixed[number]
        text, colon, _ = (line.rstrip(":"), "", "") if is_whole and not paragraph.changes else line.partition(":")
        for date in reversed(list(find_dates(text))):
            text = text[: date.start] + text[date.end :]
        words = _WORD.findall(text.lower())
        is_label = label_key(text) in labels and (bool(colon) or (not is_large and (at > 0 or slot is not None)))
        if is_label or len(words) > MOST_TITLE_WORDS * (1 + (text > "\u2e7f")) or _NUMBERED.match(text):
            continue
        in_row = slot is not None and sum(not other.empty for other in slot.grid.rows[slot.row]) > 2
        stands_out = style.bold + paragraph.is_heading + (paragraph.align == "center") + text.isupper()
        if in_row or not (stands_out or at < 2 or style.size == largest):
            continue
        score = 10 + 6 * style.size / largest + stands_out / 2 - at / 8 - 3 * (name_likeness(text) > LIKELY)
        for count in range(1, len(words) + 1):
            for part in (words[:count], words[-count:]):
                if len("".join(part)) >= SHORTEST_TITLE and (count > 1 or count == len(words) or at < 2):
                    yield tuple(part), score + count / len(words)


def unused_name(words: str, taken: Collection[str]) -> str:
    """A group's name from some words."""
    return unique("-".join(slug(words).split("-")[:MOST_WORDS])[:60].rstrip("-") or "group", taken, "{}-{}")


def named(fields: list[Chosen], taken: Collection[str] = ()) -> dict[str, Field]:
    """The fields under their names, none of which is taken. A sure label has the first claim to its own words."""
    counts = Counter(_plain_name(each.field) for each in fields if not each.field.minor)
    names: dict[int, str] = {}
    for number in sorted(range(len(fields)), key=lambda n: fields[n].field.minor or fields[n].field.rest):
        field, heading, given = fields[number]
        name = given or _plain_name(field)
        if heading and counts[name] > 1:
            name = "_".join([*field_name(heading).split("_")[:SECTION_WORDS], name])
        elif counts[name] > 1 and field.label and (hint := field.label[0].partition("(")[2]):
            name = f"{name}_{field_name(hint)}"
        names[number] = unique(name, {*names.values(), *taken})
    return {names[number]: each.field for number, each in enumerate(fields)}


def _plain_name(field: Field) -> str:
    if field.label:
        return ("all_" if field.take == "all" else "") + field_name(field.label[0])
    first = next((column.label[0] for column in field.columns if column.label[0]), "")
    return f"{field_name(first)}_table" if first else "other_text"
