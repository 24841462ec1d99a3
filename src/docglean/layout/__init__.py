"""Words and ruling lines on a page become paragraphs and tables in reading order."""

from docglean.layout.marks import PlacedWord, Rule, Shade
from docglean.layout.page import lay_out

__all__ = ["PlacedWord", "Rule", "Shade", "lay_out"]
