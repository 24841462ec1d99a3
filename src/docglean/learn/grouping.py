"""Grouping documents by the labels that they share, with no count of groups given and no pass over all pairs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt

SMALLEST_GROUP = 3
FEWEST_MARKS = 3
NEAR = 0.6
"""The cosine at which two documents seed one cluster."""
SAME_TEMPLATE = 0.5
"""The cosine between two clusters' cores at which they are versions of one template."""
MEMBER = 0.5
"""The share of a group's core that each member has."""
CROWDED = 50
"""A mark that this many clusters have says nothing about which is the nearest."""

Marks = frozenset[int]


def group_marks(documents: Mapping[str, Iterable[int]]) -> list[list[str]]:
    """The groups among documents, the largest first. Documents that share too little are in none."""
    counts = Counter(mark for marks in documents.values() for mark in marks)
    shared = {key: frozenset(m for m in documents[key] if counts[m] > 1) for key in sorted(documents)}
    shared = {key: marks for key, marks in shared.items() if len(marks) >= FEWEST_MARKS}
    clusters = _gather({key: (marks, [key]) for key, marks in shared.items()}.values(), NEAR)
    while True:
        clusters.sort(key=lambda members: (-len(members), members[0]))
        merged = _gather(((_core(members, shared), members) for members in clusters), SAME_TEMPLATE)
        if len(merged) == len(clusters):
            break
        clusters = merged
    groups = _assign([_core(members, shared) for members in clusters if len(members) > 1], shared)
    groups = _assign([_core(members, shared) for members in groups if len(members) >= SMALLEST_GROUP], shared)
    return sorted((g for g in groups if len(g) >= SMALLEST_GROUP), key=lambda members: (-len(members), members[0]))


class _Index:
    """Sets of marks, found by the marks that they hold."""

    def __init__(self) -> None:
        self.sets: list[Marks] = []
        self._holders: dict[int, list[int]] = defaultdict(list)

    def add(self, marks: Marks) -> None:
        for mark in marks:
            self._holders[mark].append(len(self.sets))
        self.sets.append(marks)

    def overlaps(self, marks: Marks) -> list[tuple[int, int]]:
        """The sets that share most with these marks, each with the number shared."""
        holders = (self._holders.get(mark, ()) for mark in marks)
        hits = Counter(number for numbers in holders for number in numbers[:CROWDED])
        nearest = sorted(hits, key=lambda number: (-hits[number], number))[:CROWDED]
        return [(number, len(marks & self.sets[number])) for number in nearest]


def _gather(items: Iterable[tuple[Marks, list[str]]], least: float) -> list[list[str]]:
    """Each item joins the nearest earlier one that is near enough, or starts a cluster."""
    index = _Index()
    clusters: list[list[str]] = []
    for marks, members in items:
        near = [(common / sqrt(len(marks) * len(index.sets[n])), -n) for n, common in index.overlaps(marks)]
        cosine, number = max(near, default=(0, 0))
        if cosine >= least:
            clusters[-number] += members
        else:
            index.add(marks)
            clusters.append(list(members))
    return clusters


def _core(members: list[str], marks: Mapping[str, Marks]) -> Marks:
    counts = Counter(mark for key in members for mark in marks[key])
    return frozenset(mark for mark, count in counts.items() if count > len(members) / 2)


def _assign(cores: list[Marks], documents: Mapping[str, Marks]) -> list[list[str]]:
    index = _Index()
    for core in cores:
        index.add(core)
    groups: list[list[str]] = [[] for _ in cores]
    for key, marks in documents.items():
        fits = [
            (common / sqrt(len(cores[number])), -number)
            for number, common in index.overlaps(marks)
            if common >= max(FEWEST_MARKS, MEMBER * len(cores[number]))
            # A short document has few of the core's marks, but hardly any others.
            or common >= max(2 * FEWEST_MARKS, MEMBER / 2 * len(cores[number]), NEAR * len(marks))
        ]
        if fits:
            groups[-max(fits)[1]].append(key)
    return [members for members in groups if members]
