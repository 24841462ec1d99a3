"""Naming a group as a person would: by its caption, else by what its titles share, else by its first labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from difflib import SequenceMatcher

from docglean.learn.sample import Sample
from docglean.templates.model import Field
from docglean.text import label_key, slug

OPENING = 8
"""A caption is among this many first paragraphs."""
MOST_WORDS = 6


def group_name(sample: Sample, fields: dict[str, Field], taken: Collection[str]) -> str:
    labels = {label_key(label) for field in fields.values() if not field.rare for label in field.label}
    name = _caption(sample, labels) or _shared_title(sample, labels) or " ".join(list(fields)[:2])
    return unused_name(name, taken)


def unused_name(words: str, taken: Collection[str]) -> str:
    name = "-".join(slug(words).split("-")[:MOST_WORDS])[:60] or "group"
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 3))
    return next(candidate for candidate in (name, *numbered) if candidate not in taken)


def _caption(sample: Sample, labels: set[str]) -> str:
    scores: Counter[str] = Counter()
    for number, outline in enumerate(sample.outlines):
        for at, paragraph in enumerate(outline.paragraphs[:OPENING]):
            text, slot = paragraph.text.split("\n")[0], outline.slots[at]
            if label_key(text) in labels or (":" in text and label_key(text.split(":")[0]) in labels):
                if at < 2:
                    continue
                break
            shaped = sum(map(str.isalpha, text)) >= 4 and len(text.split()) <= 10
            if (
                shaped
                and sample.static_at(number, at)
                and not (slot and len(slot.grid.rows[slot.row]) > 1 and not paragraph.lines)
            ):
                scores[text] += (
                    round((paragraph.style.size or 11) + 2 * paragraph.style.bold + 4 * (at == 0) - at / 4) ** 2
                )
    return scores.most_common(1)[0][0] if scores else ""


def _shared_title(sample: Sample, labels: set[str]) -> str:
    titles = [o.paragraphs[0].text[:200] for o in sample.outlines if o.paragraphs]
    shared: Counter[str] = Counter()
    for a, b in zip(titles, titles[1:], strict=False):
        match = SequenceMatcher(None, a, b).find_longest_match()
        common = a[match.a : match.a + match.size].rstrip("0123456789 #:-")
        if sum(map(str.isalpha, common)) >= 3 and label_key(common.split(":")[0]) not in labels:
            shared[common] += 1
    best = [text for text in shared if sum(text in title for title in titles) >= sample.least]
    return max(best, key=lambda text: (sum(text in title for title in titles), len(text)), default="")
