"""Learning: documents into groups, and a template for each group."""

from collections.abc import Collection, Mapping

from docglean.document import Document
from docglean.learn.grouping import group_marks
from docglean.learn.labels import extend, learn_labels
from docglean.learn.sketches import Sketch, markers, sketch
from docglean.templates.model import Template

__all__ = ["SAMPLE", "Sketch", "extend", "group", "learn", "markers", "sketch"]


SAMPLE = 40
"""A template is learned from at most this many documents."""


def group(sketches: Mapping[str, Sketch]) -> list[list[str]]:
    """The keys of each group's documents. A stray is in none."""
    return group_marks({key: sketch.marks for key, sketch in sketches.items()})


def learn(documents: list[Document], taken: Collection[str]) -> Template | None:
    """The template of a group's sample, under a name that is not taken; None if the documents show none."""
    return learn_labels(documents, taken)
