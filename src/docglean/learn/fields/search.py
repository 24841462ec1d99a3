"""The search for a sample's rules: for each label, table and gap, the rival readings with their probabilities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from docglean.document.phrases import Phrase
from docglean.learn.fields.aliases import lone_labels, with_aliases
from docglean.learn.fields.alignment import Sample
from docglean.learn.fields.models import Model
from docglean.learn.fields.proposals import Proposal, Proposer
from docglean.learn.fields.ranking import Ranker
from docglean.learn.fields.sentences import Gap, find_gaps
from docglean.learn.fields.skeleton import Entry, Occurrence, find_skeleton, in_document_order
from docglean.templates.model import GAP, Field, Template
from docglean.text import label_key
from docglean.trees import Matrix

GAP_PROBABILITY = 0.25
"""That the words before a gap in a sentence announce a value."""
MOST_LONE_LABELS = 30


class Choice(NamedTuple):
    """A proposal, with the mean probability that its values are right."""

    proposal: Proposal
    score: float


class Search:
    """One sample, with its skeleton."""

    def __init__(self, sample: Sample, phrases: Model) -> None:
        skeleton = find_skeleton(sample, phrases)
        gaps = list(find_gaps(sample))
        entries = with_aliases(sample, [entry for entry in skeleton.entries if not _opens_sentence(entry, gaps)])
        lone = {label_key(entry.field.label[0]): entry for entry in lone_labels(sample, entries)}
        self.sample, self.entries = sample, [*entries, *list(lone.values())[:MOST_LONE_LABELS]]
        fields = {str(number): entry.field for number, entry in enumerate(self.entries)}
        self.proposer = Proposer(sample, Template(name="skeleton", fields=fields))
        self._ranker = Ranker(self.proposer, skeleton.probabilities)
        self._gaps: dict[int, list[Field]] = {}
        labels = {
            (each.document, each.phrase.last, each.phrase.key): number
            for number, entry in enumerate(self.entries)
            for each in entry.occurrences
            if entry.field.label and not entry.field.section and len(entry.field.label) == 1
        }
        for gap in gaps:
            places = ((gap.document, gap.at, label_key(text)) for text in (gap.lead, gap.fields[0].label[0]))
            if (number := next((labels[place] for place in places if place in labels), None)) is not None:
                own = self.entries[number].field
                self._gaps[number] = [replace(own, wording=field.wording) for field in gap.fields]
                continue
            self._gaps[len(self.entries)] = gap.fields
            opening = Occurrence(gap.document, Phrase(gap.at, len(self.entries), gap.at, 0, "", "", "open"), 0)
            self.entries.append(Entry(gap.fields[0], GAP_PROBABILITY, [opening]))

    def order(self) -> Iterator[int]:
        """The entries' numbers in the documents' order."""
        numbers = {id(entry): number for number, entry in enumerate(self.entries)}
        return (numbers[id(entry)] for entry in in_document_order(self.entries))

    def proposals(self, number: int) -> list[Proposal]:
        """The rival rules for one of the entries."""
        labelled = [] if self.entries[number].field.wording else self.proposer.propose(str(number))
        known = {tuple(value.parts for value in proposal.values) for proposal in labelled}
        worded = self.proposer.worded(self._gaps.get(number, []))
        return labelled + [
            proposal for proposal in worded if tuple(value.parts for value in proposal.values) not in known
        ]

    def features(self, number: int, rivals: list[Proposal]) -> Matrix:
        return self._ranker.features(rivals, self.entries[number].probability)

    def ranked(self, number: int, model: Model) -> list[Choice]:
        """An entry's rules, the likeliest first."""
        rivals = self.proposals(number)
        return rank(rivals, self.features(number, rivals), model) if rivals else []


def _opens_sentence(entry: Entry, gaps: list[Gap]) -> bool:
    """Whether an unmarked label is only the start of a sentence that goes on after its gap."""
    if not entry.field.label or any(each.phrase.form != "open" for each in entry.occurrences):
        return False
    key = label_key(entry.field.label[0])
    return any(
        label_key(gap.lead) == key and gap.fields[-1].wording[0].partition(GAP)[2].count(" ") > 2 for gap in gaps
    )


def rank(rivals: list[Proposal], features: Matrix, model: Model) -> list[Choice]:
    """The proposals by the mean probability of their values, the likeliest first."""
    sizes = np.array([len(proposal.values) for proposal in rivals])
    scores = np.add.reduceat(model(features)[:, 1], np.cumsum(sizes) - sizes) / sizes
    return sorted(map(Choice, rivals, scores.tolist()), key=lambda choice: -choice.score)
