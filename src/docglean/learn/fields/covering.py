"""Choosing rules together, so that all variable text is in some field and little of it is in two."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from docglean.document.outline import Part
from docglean.learn.fields.alignment import Sample
from docglean.learn.fields.models import Model
from docglean.learn.fields.proposals import Found, Proposal
from docglean.learn.fields.search import Choice, Search
from docglean.learn.fields.skeleton import MAJOR
from docglean.templates.model import GAP, Column, Field

LEAST_RULE = 0.2
"""A doubtful label gets a field when its rule has this probability and gives a column of its own."""
WORTH_SHOWING = 0.06
"""The field is shown if its text is in no other, or the probabilities of its label and rule multiply to this."""
LEAST_WORDING, LEAST_HIDDEN = 0.4, 0.4
"""The probabilities that a gap in a sentence needs, and a field that would only be hidden."""
LONGEST_GAP = 250
"""Characters. Where sentences differ by more, their authors have written freely."""
SHORT_VALUE = 120
"""Characters. A value of this length is not worth parting into more columns."""


class Chosen(NamedTuple):
    """A field of the template."""

    field: Field
    heading: str = ""
    """The label under which it stands, where another field has the same label."""
    name: str = ""
    """For a field that has no label."""


class Claims:
    """The text that the chosen rules hold."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._rows: set[tuple[int, int]] = set()
        self._values: set[tuple[int, tuple[Part, ...]]] = set()
        self._held: dict[tuple[int, int], list[tuple[int, int, int]]] = defaultdict(list)

    def add(self, proposal: Proposal) -> None:
        for value in proposal.values:
            self._rows.update((value.document, at) for at, _, _ in value.parts if proposal.field.columns)
            size = _length(value)
            self._values.add((value.document, value.parts))
            for at, start, end in value.parts:
                self._held[value.document, at].append((start, end, size))

    def has(self, values: list[Found]) -> bool:
        """Whether most of a column's filled values are, to the letter, those of chosen rules."""
        filled = [(value.document, value.parts) for value in values if value.parts]
        return 2 * sum(value in self._values for value in filled) >= len(filled)

    def are_short_and_own(self, values: list[Found]) -> bool:
        """Whether some gaps hold answers: short, varied, and no cell of a table's many rows."""
        outlines = self._sample.outlines
        texts = [" ".join(map(outlines[value.document].text, value.parts)) for value in values]
        in_rows = any((value.document, at) in self._rows for value in values for at, _, _ in value.parts)
        return not in_rows and all(texts) and len(set(texts)) > 1 and max(map(len, texts)) <= LONGEST_GAP

    def free_share(self, values: list[Found], *, of_longer: bool = False) -> float:
        """The share of some values' variable text that no rule holds; or, `of_longer`, that only far longer ones do."""
        free = total = 0
        for value in values:
            least = max(SHORT_VALUE, 3 * _length(value)) if of_longer else float("inf")
            for at, start, end in value.parts:
                if self._sample.text_counts[self._sample.texts[value.document][at]] < self._sample.size:
                    held = [
                        min(end, b) - max(start, a) for a, b, size in self._held[value.document, at] if size < least
                    ]
                    free, total = free + end - start - max([0, *held]), total + end - start
        return free / total if total else 0.0


def _length(value: Found) -> int:
    return sum(end - start for _, start, end in value.parts)


def choose_fields(search: Search, model: Model) -> list[Chosen]:
    """Every sure label and table with its likeliest rule, and the doubtful ones that add something."""
    entries, claims = search.entries, Claims(search.sample)
    sure = [number for number, entry in enumerate(entries) if not entry.field.minor]
    chosen = {number: found[0] for number in sure if (found := search.ranked(number, model))}
    for choice in chosen.values():
        claims.add(choice.proposal)
    doubtful = [number for number, entry in enumerate(entries) if entry.field.minor]
    best = {number: found[0] for number in doubtful if (found := search.ranked(number, model))}
    for number in sorted(best, key=lambda number: -best[number].score * entries[number].probability):
        proposal, probability = best[number].proposal, entries[number].probability
        if _is_defined(proposal.field) and claims.are_short_and_own(proposal.values):
            # "Client" names a party better than the "Between" or "And" that it follows.
            for other in (choice.proposal for choice in chosen.values()):
                other.field.hidden |= [value.parts for value in other.values] == [
                    value.parts for value in proposal.values
                ]
            chosen[number] = best[number]
            claims.add(proposal)
        elif (best[number].score >= LEAST_RULE or proposal.field.columns) and not claims.has(proposal.values):
            proposal.field = replace(proposal.field, hidden=not _adds_something(best[number], probability, claims))
            is_sound = len(proposal.values) > 1 and best[number].score >= LEAST_HIDDEN and not proposal.field.wording
            is_sound &= probability >= MAJOR / 3 or claims.free_share(proposal.values, of_longer=True) > 0
            if is_sound or not proposal.field.hidden:
                chosen[number] = best[number]
            if not proposal.field.hidden:
                claims.add(proposal)
    # A table that has a caption needs no field under its header too.
    for number in [n for n, choice in chosen.items() if choice.proposal.field.columns and entries[n].field.label]:
        field = chosen[number].proposal.field
        for table in [n for n in chosen if entries[n].field.columns == field.columns]:
            field.minor = field.minor and entries[table].field.minor
            field.hidden = field.hidden and chosen[table].proposal.field.hidden
            del chosen[table]
    fields = {
        number: Chosen(
            replace(rule.proposal.field, confidence=min(max(round(rule.score, 2), 0.01), 0.99)), entries[number].heading
        )
        for number in search.order()
        if (rule := chosen.get(number))
    }
    return _with_repeats(search, fields)


def _is_defined(field: Field) -> bool:
    """Whether a gap is named by the term that follows it."""
    return any(wording.startswith(GAP) for wording in field.wording)


def _adds_something(choice: Choice, probability: float, claims: Claims) -> bool:
    values = choice.proposal.values
    if choice.proposal.field.columns and max(choice.score, probability) * probability >= WORTH_SHOWING:
        return True
    if choice.proposal.field.wording and (choice.score < LEAST_WORDING or not claims.are_short_and_own(values)):
        return False
    if choice.score >= LEAST_RULE and claims.free_share(values) > 0.5:
        return True
    is_inner = len(values) > 1 and claims.free_share(values, of_longer=True) > 0.5
    return is_inner and choice.score * probability >= WORTH_SHOWING


def _with_repeats(search: Search, fields: dict[int, Chosen]) -> list[Chosen]:
    """Labels that repeat together become one table, and one that repeats alone a list."""
    proposer = search.proposer

    def counts(number: int) -> tuple[int, ...]:
        field = fields[number].field
        if field.minor or field.wording or field.columns:
            return ()
        found = [len(finder.anchors(proposer.rules[str(number)])) for finder in proposer.finders]
        return tuple(count if count > 1 else 0 for count in found) if max(found) > 1 else ()

    found: list[Chosen] = []
    for repeats, numbers in groupby(fields, counts):
        block = [fields[number] for number in numbers]
        found += block
        if repeats and len(block) > 1:
            columns = [Column(label=each.field.label) for each in block]
            confidence = min(each.field.confidence or 1 for each in block)
            found.append(
                Chosen(Field(columns=columns, take="all", section=block[0].field.section, confidence=confidence))
            )
        elif 2 * sum(map(bool, repeats)) > len(repeats) > 0:
            found.append(Chosen(replace(block[0].field, take="all"), block[0].heading))
    return found
