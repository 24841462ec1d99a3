"""Seeking the fields of a domain model in one document: propose candidates, rank them, and weigh the checks."""

from docglean.extract.wanted.seeker import Seeker

__all__ = ["Seeker"]
