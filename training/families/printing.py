"""Printing a flowing document's blocks to PDF and reading them back, which gives the same truth on pages."""

from io import BytesIO
from xml.sax.saxutils import escape

from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle

from docglean.document import Paragraph
from docglean.readers import read

WIDTH = 460
"""Points between the margins."""


def can_print(paragraphs):
    """Whether the built-in fonts have nearly every letter."""
    text = "".join(paragraph.text for paragraph in paragraphs)
    return sum(sign.isalnum() for sign in text if not sign.encode("cp1252", "ignore")) < 3 and "☐" not in text


def printed(blocks, *, ruled, spacing):
    """The blocks as the PDF reader gives them. `spacing` is the white between paragraphs, in points."""
    out = BytesIO()
    platypus.SimpleDocTemplate(out, invariant=True).build(_flowables(blocks, WIDTH, ruled, spacing))
    return read(out.getvalue()).blocks()


def _flowables(blocks, width, ruled, spacing):
    return [
        _paragraph(block, spacing) if isinstance(block, Paragraph) else _table(block, width, ruled, spacing)
        for block in blocks
        if isinstance(block, Paragraph) or any(block.rows)
    ]


def _paragraph(paragraph, spacing):
    size = min(paragraph.style.size or 10, 20)
    if not paragraph.text.strip():
        return platypus.Spacer(1, size)
    starts = [(0, paragraph.style), *paragraph.changes]
    marked = ""
    for (start, style), (end, _) in zip(starts, [*starts[1:], (None, None)], strict=True):
        text = escape(paragraph.text[start:end]).replace("\n", "<br/>").replace("\t", "&nbsp;" * 8)
        text = f"<b>{text}</b>" if style.bold else text
        text = f"<i>{text}</i>" if style.italic else text
        marked += f'<font color="#{style.color}">{text}</font>' if style.color else text
    indent, centred = 22 * bool(paragraph.number), paragraph.align == "center"
    style = ParagraphStyle(
        "", fontSize=size, leading=1.2 * size, spaceAfter=spacing, leftIndent=indent, alignment=centred
    )
    return platypus.Paragraph(marked, style, bulletText=paragraph.number or None)


def _table(table, width, ruled, spacing):
    columns = max(cell.column + cell.column_span for row in table.rows for cell in row)
    grid = [[""] * columns for _ in table.rows]
    commands = [("VALIGN", (0, 0), (-1, -1), "TOP"), *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled]
    for number, row in enumerate(table.rows):
        for cell in row:
            room = width * cell.column_span / columns - 12
            grid[number][cell.column] = _flowables(cell.blocks, room, ruled, min(spacing, 3))
            corner = cell.column + cell.column_span - 1, min(number + cell.row_span, len(grid)) - 1
            commands += [("SPAN", (cell.column, number), corner)] * (corner != (cell.column, number))
    return platypus.Table(grid, [width / columns] * columns, style=commands, splitInRow=1, spaceAfter=spacing + 6)
