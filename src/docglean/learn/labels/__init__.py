"""Learning a template from the labels that a group's documents share."""

from docglean.learn.labels.templates import extend, is_written_to_headings, learn_labels

__all__ = ["extend", "is_written_to_headings", "learn_labels"]
