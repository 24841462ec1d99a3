"""Learning a template from the labels that a group's documents share."""

from docglean.learn.labels.templates import extend, has_fields, learn_labels

__all__ = ["extend", "has_fields", "learn_labels"]
