"""Tables that are ruled between their rows only: white space parts the columns within each box."""

from collections import Counter

from docglean.document import Block, Box, Paragraph
from docglean.layout.order import box_of, parted

Boxed = tuple[Box, list[Block], bool]
"""A box with its blocks, and whether it is shaded."""

_SAME_EDGE = 4.5  # points
_GAP = 1.0  # ems of white between two columns
_MOST_STUB_PARAGRAPHS = 2  # more than that on the left is a list of labels, each with a value of its own


def divided(cells: list[Boxed]) -> list[Boxed]:
    """The boxes, each cut where its text stands in columns that start level with another box's."""
    ruled = {box[0] for box, _, _ in cells}
    columns = [_columns(blocks, ruled) for _, blocks, _ in cells]
    starts = Counter(round(_left(column)) for found in columns for column in found[1:])
    starts.update(
        round(_left(blocks)) for (_, blocks, _), found in zip(cells, columns, strict=True) if blocks and not found
    )
    result: list[Boxed] = []
    for (box, blocks, shaded), found in zip(cells, columns, strict=True):
        shared = [[x for x in starts if abs(x - _left(column)) <= _SAME_EDGE] for column in found[1:]]
        if not found or any(sum(starts[x] for x in near) < 2 for near in shared):
            result.append((box, blocks, shaded))
            continue
        edges = [box[0], *(_edge(min(near), ruled) for near in shared), box[2]]
        result += [((edges[n], box[1], edges[n + 1], box[3]), column, shaded) for n, column in enumerate(found)]
    return result


def _edge(start: float, ruled: set[float]) -> float:
    """Where a column's cells begin: at another row's rule if one is near, so that they lie under its cells."""
    return max((x for x in ruled if 0 <= start - x < 3 * _SAME_EDGE), default=start - 1.0)


def _left(blocks: list[Block]) -> float:
    return min(box_of(block)[0] for block in blocks)


def _columns(blocks: list[Block], ruled: set[float]) -> list[list[Block]]:
    """A box's blocks from left to right, if they stand in columns that start on one line. Rules stand at `ruled`."""
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    if len(blocks) < 2 or len(paragraphs) < len(blocks):
        return []
    size = paragraphs[0].style.size
    columns = [sorted(column, key=blocks.index) for column in parted(blocks, 0)]
    tops = [box_of(column[0])[1] for column in columns]
    rights = [max(box_of(block)[2] for block in column) for column in columns]
    apart = all(_left(column) - right > _GAP * size for right, column in zip(rights, columns[1:], strict=False))
    if len(columns) < 2 or not apart or max(tops) - min(tops) > size / 2:
        return []
    if all(any(0 <= _left(column) - x < 1.5 * size for x in ruled) for column in columns[1:]):
        return columns
    stacked = len(columns[0]) > 1 and all(len(column) == len(columns[0]) for column in columns)
    return [] if stacked or len(columns[0]) > _MOST_STUB_PARAGRAPHS else columns
