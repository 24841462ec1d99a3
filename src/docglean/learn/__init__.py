"""Learning: documents into groups, and a template for each group."""

from collections.abc import Collection, Mapping

from docglean.document import Document
from docglean.learn.covers import group_covers, learn_cover
from docglean.learn.fields.templates import extend, learn_labels
from docglean.learn.grouping import group_texts
from docglean.learn.reports import GroupKind
from docglean.learn.sketches import Sketch, markers, sketch
from docglean.templates.model import Template

__all__ = ["SAMPLE", "Sketch", "extend", "group", "learn", "markers", "sketch"]


SAMPLE = 30
"""A template is learned from at most this many documents."""


def group(sketches: Mapping[str, Sketch], known: Collection[list[str]] = ()) -> list[list[str]]:
    """The keys of each group's documents: those that share fixed text, then the reports with like covers.

    A stray is in no group. The keys of a `known` group stay together, and may be in a group of each kind.
    """
    groups = group_texts(sketches, known)
    placed = {key for keys in groups for key in keys}.difference(*known)
    covers = {key: s.cover for key, s in sketches.items() if s.cover and key not in placed}
    return groups + group_covers(covers)


def learn(documents: list[Document], taken: Collection[str]) -> Template | None:
    """The template of a group's sample, under a name that is not taken; None if the documents show or need none."""
    kind = GroupKind(documents)
    if kind.has_fields and (template := learn_labels(documents, taken)):
        return kind.with_cover(template)
    return learn_cover(kind.covers, taken) if not kind.has_builtin and kind.has_covers else None
