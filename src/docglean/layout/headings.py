"""Which paragraphs of a page are headings, and how deep each list item is."""

import re
from collections import Counter

from docglean.document import Block, Control, Line, Paragraph, Word, paragraphs_of
from docglean.layout.boxes import box_of, gap_across, gap_down

_LARGER = 1.14  # than the body's type
_LARGER_ON_A_SCAN = 1.35
_TITLE = 1.5
_USUAL_BODY = 12.0  # points; where most of a page is larger, it is a cover or a slide
_TALLEST_STACK = 2
_LONGEST = 160
_LONGEST_BOLD = 90
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z])[.)]")
_TAB = 0.4  # ems; wider than a space
_LONGEST_SUBLIST = 12
_OUTLINE_NUMBER = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?\s")


def mark_headings(blocks: list[Block], scanned: bool) -> None:
    """A heading is short, has its line to itself, and is larger than the page's body or bold above plain text."""
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs_of(blocks):
        sizes[paragraph.style.size] += len(paragraph.text)
    body = min(max(sizes, key=sizes.__getitem__, default=_USUAL_BODY), _USUAL_BODY)
    for index, block in enumerate(blocks):
        if not isinstance(block, Paragraph) or block.number or block.controls or len(block.text) > _LONGEST:
            continue
        styles = [block.style, *(style for _, style in block.changes)]
        if sum(map(str.isalpha, block.text)) < 2 or len(block.lines) > 3 or block.text[-1] in ",;":
            continue
        if any(other is not block and _is_beside(block, other) for other in blocks[max(index - 2, 0) : index + 3]):
            continue
        if len({style.bold for style in styles}) > 1 or (": " in block.text and block.style.size < _TITLE * body):
            continue
        if _stack_height(blocks, index) > _TALLEST_STACK:
            continue
        scale = block.style.size / body
        if scale >= (_LARGER_ON_A_SCAN if scanned else _LARGER) and (block.style.bold or block.text[-1] != "."):
            level = 1 if scale >= _TITLE else 2
        elif block.style.bold and scale > 0.95 and len(block.text) <= _LONGEST_BOLD and block.text[-1] not in ".:：":
            level = 3
        else:
            continue
        number = _OUTLINE_NUMBER.match(block.text)
        block.kind, block.level = "heading", number[1].count(".") + 1 if number else level


def _stack_height(blocks: list[Block], index: int) -> int:
    """How many paragraphs in one style stand line under line around this one, as in an address."""
    height = 1
    for steps in (range(index, len(blocks) - 1), range(index - 1, -1, -1)):
        for at in steps[:_TALLEST_STACK]:
            upper, lower = blocks[at : at + 2]
            if not (isinstance(upper, Paragraph) and isinstance(lower, Paragraph) and upper.style == lower.style):
                break
            if not -1 < box_of(lower)[1] - box_of(upper)[3] < 0.5 * upper.style.size:
                break
            height += 1
    return height


def _is_beside(paragraph: Paragraph, other: Block) -> bool:
    """Whether a label or value shares the line, and not just the next column of text."""
    is_level = -gap_down(box_of(paragraph), box_of(other)) > 0.5 * paragraph.style.size
    return is_level and not (isinstance(other, Paragraph) and (len(other.lines) > 3 or _are_nested(paragraph, other)))


def _are_nested(*pair: Paragraph) -> bool:
    """Whether they are a chapter's title in the margin and that of its first section, as "2." and "2.1." are."""
    numbers = sorted(found[0].strip(". \t") for p in pair if (found := _OUTLINE_NUMBER.match(p.text)))
    return len(numbers) == 2 and numbers[1] == numbers[0] + ".1"


def _number_lists(blocks: list[Block]) -> None:
    """Keep the numbers of a list apart from its text, as a word processor does. A lone number may be anything."""
    items = [b for b in blocks if isinstance(b, Paragraph) and b.kind == "item" and _is_tabbed_number(b)]
    listed = [
        item
        for at, item in enumerate(items)
        if any(_is_next(before, item) for before in items[max(at - _LONGEST_SUBLIST, 0) : at])
        or any(_is_next(item, after) for after in items[at + 1 : at + 1 + _LONGEST_SUBLIST])
    ]
    for item in listed:
        line = item.lines[0]
        number, cut = line.words.pop(0), line.words[0].start
        item.style = item.style_at(cut)
        item.number, item.text = item.text[: number.end], item.text[cut:]
        item.changes = tuple((start - cut, style) for start, style in item.changes if start > cut)
        line.start, line.box = cut, (line.words[0].box[0], *line.box[1:])
        parts: list[Line | Word | Control] = [*item.lines, *item.words(0, len(item.text) + cut), *item.controls]
        for part in parts:
            part.start, part.end = part.start - cut, part.end - cut


def _is_tabbed_number(item: Paragraph) -> bool:
    words = item.lines[0].words
    if item.number or len(words) < 2 or not _LIST_NUMBER.fullmatch(item.text[: words[0].end]):
        return False
    return gap_across(words[0].box, words[1].box) > _TAB * item.style.size


def _is_next(before: Paragraph, after: Paragraph) -> bool:
    first, second = (item.text[: item.lines[0].words[0].end].strip("().") for item in (before, after))
    follows = int(first) + 1 == int(second) if (first + second).isdecimal() else ord(first[0]) + 1 == ord(second[0])
    return follows and abs(box_of(before)[0] - box_of(after)[0]) < after.style.size


def nest_items(blocks: list[Block]) -> None:
    """Give each list item its number, and the depth that its indent shows."""
    _number_lists(blocks)
    indents: list[float] = []
    for block in blocks:
        if not isinstance(block, Paragraph) or block.kind != "item":
            indents = []
            continue
        left, step = box_of(block)[0], 0.8 * block.style.size
        if indents and left > indents[-1] + 10 * step:  # the next column
            indents = []
        indents = [indent for indent in indents if indent < left - step] + [left]
        block.level = len(indents)
