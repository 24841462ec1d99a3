"""Small documents, written as blocks."""

from docglean.document import PLAIN, Cell, Document, Line, Page, Paragraph, Style, Table, Word
from docglean.document.outline import Outline

BOLD = Style(bold=True)
ITALIC = Style(italic=True)


def bold(text):
    return Paragraph(text, BOLD)


def italic(text):
    return Paragraph(text, ITALIC)


def heading(text, level=1):
    return Paragraph(text, BOLD, "heading", level=level)


def item(text, number="•"):
    return Paragraph(text, kind="item", number=number, level=1)


def blocks(content):
    content = content if isinstance(content, list) else [content]
    return [Paragraph(block) if isinstance(block, str) else block for block in content]


def table(*rows):
    """A cell is a text, a block or a list of them. A row of one cell spans the table."""
    width = max(map(len, rows))
    return Table([[Cell(blocks(c), n, width if len(row) == 1 else 1) for n, c in enumerate(row)] for row in rows])


def document(*content):
    return Document.flowing(blocks(list(content)))


def outline(*content):
    return Outline(document(*content).blocks())


def placed(text, left, top, style=PLAIN, confidence=1.0):
    """One line on a page, in type 5 points wide and 10 high."""
    words, start = [], 0
    for word in text.split(" "):
        end = start + len(word)
        words.append(Word(start, end, (left + 5 * start, top, left + 5 * end, top + 10), confidence))
        start = end + 1
    box = (left, top, left + 5 * len(text), top + 10)
    return Paragraph(text, style, box=box, lines=(Line(0, len(text), box, words),))


def page(*paragraphs):
    return Document.of_pages([Page(list(paragraphs), width=612, height=792)])
