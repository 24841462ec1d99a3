"""Finding the labels that are one field's: they share a place and never a document."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import combinations

from rapidfuzz import fuzz

from docglean.document.phrases import Phrase

SAME_WORDS = 80
"""Percent. Labels this alike need no other evidence than never standing in one document."""
RELATED_WORDS = 50
"""Percent. Labels this alike need one neighbour in common; others need both."""


def find_aliases(labels: list[list[Phrase]], sure: set[str]) -> dict[str, str]:
    """Maps each label's key to that of its field's commonest label. `labels` are each document's, in order."""
    documents: dict[str, set[int]] = defaultdict(set)
    for number, phrases in enumerate(labels):
        for phrase in phrases:
            documents[phrase.key].add(number)
    main = {key: key for key in documents}
    partial = sorted(
        (key for key in documents if len(documents[key]) < len(labels)), key=lambda k: (-len(documents[k]), k)
    )
    # A label that repeats may be spelt in two ways within one document.
    totals = Counter(phrase.key for phrases in labels for phrase in phrases)
    for key in sorted(key for key in documents if totals[key] > 1.3 * len(documents[key])):
        for other in documents:
            if (
                2 * len(documents[other]) <= len(documents[key])
                and main[key] == key
                and _kinship(key, other, {key: ("", ""), other: ("", "")})
            ):
                main[other] = key
                documents[key] |= documents[other]
    while True:
        neighbours = _neighbours(labels, main, sure, documents)
        pairs = [
            (score, first, second)
            for first, second in combinations([key for key in partial if main[key] == key], 2)
            if documents[first].isdisjoint(documents[second])
            if len(documents[first]) > 1 or fuzz.partial_ratio(first, second) >= SAME_WORDS - 10
            if (score := _kinship(first, second, neighbours))
        ]
        merged: set[str] = set()
        for _, first, second in sorted(pairs, key=lambda pair: -pair[0]):
            if second not in merged and main[first] == first and documents[first].isdisjoint(documents[second]):
                merged.add(second)
                documents[first] |= documents[second]
                main = {key: first if target == second else target for key, target in main.items()}
        if not merged:
            return main


def _neighbours(
    labels: list[list[Phrase]], main: dict[str, str], sure: set[str], documents: dict[str, set[int]]
) -> dict[str, tuple[str, str]]:
    """The settled label that usually comes before each label, and the one after."""
    settled = {main[key] for key in sure if key in main} | {k for k in documents if len(documents[k]) > len(labels) / 2}
    seen: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for phrases in labels:
        keys = ["^", *(main[phrase.key] for phrase in phrases), "$"]
        for place in range(1, len(keys) - 1):
            if keys[place] not in keys[:place]:
                # A run of unknown labels is a document's own text, not a renaming.
                before, after = (
                    key if key in settled or key in "^$" else "" for key in keys[place - 1 : place + 2 : 2]
                )
                seen[keys[place]][before, after] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in seen.items()}


def _kinship(first: str, second: str, neighbours: dict[str, tuple[str, str]]) -> float:
    if [c for c in first if c.isdigit()] != [c for c in second if c.isdigit()]:
        return 0
    likeness = fuzz.ratio(first, second)
    shared = sum(bool(a) and a == b for a, b in zip(neighbours[first], neighbours[second], strict=True))
    if shared == 2 or (shared == 1 and likeness >= RELATED_WORDS) or likeness >= SAME_WORDS + 8:
        return likeness + 40 * shared
    return 0
