"""What the property elements of runs, paragraphs and cells say."""

from __future__ import annotations

from docglean.readers.assembly import Properties, is_shade
from docglean.readers.docx.names import OFF, VAL, W
from docglean.readers.limits import MAX_TABLE_COLUMNS
from docglean.readers.package import Element, integer

_SWITCHES = {W + "b": "bold", W + "i": "italic", W + "u": "underline", W + "vanish": "hidden"}
_ALIGNMENTS = {"center": "center", "right": "right", "end": "right"}


def run_properties(element: Element) -> Properties:
    """From `w:rPr`."""
    found: Properties = {}
    for child in element:
        tag = child.tag
        if tag in _SWITCHES:
            found[_SWITCHES[tag]] = child.get(VAL) not in OFF
        elif tag == W + "sz":
            size = child.get(VAL, "")
            found["size"] = integer(size[:-2]) if size.endswith("pt") else integer(size) / 2
        elif tag == W + "rFonts":
            if font := child.get(W + "asciiTheme") or child.get(W + "ascii"):
                found["font"] = font
        elif tag == W + "color":
            color = child.get(VAL, "").upper()
            found["color"] = color if len(color) == 6 else ""
        elif tag == W + "rStyle":
            found["style"] = child.get(VAL, "")
        elif tag in (W + "del", W + "moveFrom"):
            found["deleted"] = True
    return found


def paragraph_properties(element: Element) -> Properties:
    """From `w:pPr`."""
    found: Properties = {}
    for child in element:
        tag = child.tag
        if tag == W + "pStyle":
            found["style"] = child.get(VAL, "")
        elif tag == W + "rPr":
            found["mark"] = run_properties(child)
        elif tag == W + "jc":
            found["align"] = _ALIGNMENTS.get(child.get(VAL, ""), "left")
        elif tag == W + "numPr":
            for part in child.iterchildren(W + "numId", W + "ilvl"):
                found["list" if part.tag == W + "numId" else "depth"] = integer(part.get(VAL))
        elif tag == W + "outlineLvl":
            found["outline"] = integer(child.get(VAL))
        elif tag == W + "pageBreakBefore":
            found["new_page"] = child.get(VAL) not in OFF
        elif tag == W + "sectPr":
            found["section"] = child
    return found


def cell_properties(element: Element) -> Properties:
    """From `w:tcPr`, or the shading of `w:tblPr`."""
    found: Properties = {}
    for child in element:
        tag = child.tag
        if tag == W + "gridSpan":
            found["span"] = min(max(integer(child.get(VAL)), 1), MAX_TABLE_COLUMNS)
        elif tag == W + "shd":
            pattern = child.get(VAL, "clear")
            filled = is_shade(child.get(W + "fill", ""))
            if pattern == "solid":
                found["shaded"] = child.get(W + "color", "").upper() != "FFFFFF"
            else:
                found["shaded"] = pattern != "nil" and (filled or pattern != "clear")
        elif tag == W + "vMerge":
            found["joins_above"] = child.get(VAL) != "restart"
        elif tag == W + "hMerge":
            found["joins_left"] = child.get(VAL) != "restart"
        elif tag == W + "cellDel":
            found["deleted"] = True
    return found
