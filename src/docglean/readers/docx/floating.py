"""Where a floating shape stands in the text."""

import re

from docglean.readers.assembly import is_slanted
from docglean.readers.package import Element, integer

_ROTATION = re.compile(r"rotation:\s*(-?[\d.]+)(fd)?")
_POINT = 12_700  # English Metric Units
_LINE, _FEW_LINES, _LABEL_WIDTH = 14 * _POINT, 45 * _POINT, 20 * _POINT


def is_stamp(shape: Element) -> bool:
    """Whether a shape is slanted, or is one of Word's own watermarks."""
    turn, styled = shape.find("{*}spPr/{*}xfrm"), _ROTATION.search(shape.get("style", ""))
    degrees = 0.0 if turn is None else integer(turn.get("rot")) / 60_000
    if styled:
        degrees = integer(styled[1]) / (65_536 if styled[2] else 1)
    return is_slanted(degrees) or "WaterMarkObject" in shape.get("id", "")


def is_beside_next(anchor: Element) -> bool:
    """Whether a `wp:anchor` is a low box that lies over the next line and leaves room for its label.

    Word ties a shape to the paragraph at its top edge, which for such a box is the one before the label.
    """
    down = integer(anchor.findtext("{*}positionV[@relativeFrom='paragraph']/{*}posOffset"))
    across = integer(anchor.findtext("{*}positionH/{*}posOffset"))
    indented = across > _LABEL_WIDTH or anchor.findtext("{*}positionH/{*}align") == "right"
    extent = anchor.find("{*}extent")
    low = extent is not None and integer(extent.get("cy")) < _FEW_LINES
    return low and _LINE < down < 2 * _LINE and indented and anchor.find("{*}wrapNone") is not None
