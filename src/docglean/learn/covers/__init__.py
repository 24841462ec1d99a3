"""Covers without a template: grouping them by layout, and writing a template for each group."""

from docglean.learn.covers.grouping import CoverSketch, group_covers, sketch_cover
from docglean.learn.covers.voting import learn_cover

__all__ = ["CoverSketch", "group_covers", "learn_cover", "sketch_cover"]
