"""Footnotes are set aside from a page's body, as they would cut a text that goes on overleaf."""

import re
from collections.abc import Container

from docglean.document import Block, Page, Paragraph
from docglean.layout.boxes import box_of, gap_across

_MARK = re.compile(r"\d{1,3}(?!\d)|[*∗†‡§]+")
_SMALLER = 0.95  # than the page's usual type
_HIGHEST = 0.4  # of the page's height
_GAP = 1.0  # ems between two paragraphs of the notes
_FOOTER = 0.85  # of the page's height, under which larger type may follow the notes


def set_footnotes_aside(page: Page, marks: Container[str], usual_size: float) -> None:
    """Move the small print that ends a column, from a paragraph that opens with one of the text's raised marks on."""
    notes: list[Block] = []
    for block in page.blocks:
        if not _is_small(block, usual_size) or box_of(block)[1] < _HIGHEST * page.height:
            continue
        assert isinstance(block, Paragraph)
        mark = _MARK.match(block.text)
        follows = notes and -1 < box_of(block)[1] - box_of(notes[-1])[3] < _GAP * block.style.size
        if follows or (mark and mark[0] in marks and _ends_column(block, page, usual_size)):
            notes.append(block)
    aside = set(map(id, notes))
    page.blocks, page.margins = [block for block in page.blocks if id(block) not in aside], notes + page.margins


def _is_small(block: Block, usual_size: float) -> bool:
    return isinstance(block, Paragraph) and block.style_at(len(block.text) // 2).size < _SMALLER * usual_size


def _ends_column(note: Block, page: Page, usual_size: float) -> bool:
    own = box_of(note)
    return all(
        _is_small(block, usual_size)
        for block in page.blocks
        if own[3] < box_of(block)[1] < _FOOTER * page.height and gap_across(own, box_of(block)) < 0
    )
