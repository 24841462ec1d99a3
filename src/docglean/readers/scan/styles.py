"""Type sizes and weights for a page's lines, from measurements that are a little noisy."""

import numpy as np

from docglean.document import Style
from docglean.layout import PlacedWord
from docglean.readers.scan.words import ReadLine

SAME_SIZE = 1.11
"""Measured sizes within this ratio of a commoner one are that size."""
BOLD_RATIO = 1.25
"""Bold strokes are this much thicker than the page's usual ones would be at their size."""
STROKE_GROWTH = 0.75
"""Scanning adds the same to every stroke, so strokes grow more slowly than the type: as its size to this power."""


def styled_words(lines: list[ReadLine]) -> list[PlacedWord]:
    """The lines' words, in as few styles as their measurements allow."""
    if not lines:
        return []
    lengths = np.array([sum(len(word.text) for word in line.words) for line in lines])
    measured = np.array([line.size for line in lines])
    sizes = np.zeros(len(lines))
    alike = np.abs(np.log(measured[:, None] / measured)) <= np.log(SAME_SIZE)
    while not sizes.all():
        near = alike & (sizes == 0)
        members = near[np.argmax((near @ lengths) * (sizes == 0))]
        sizes[members] = max(1.0, round(2 * np.median(np.repeat(measured[members], lengths[members]))) / 2)
    weights = np.array([line.stroke for line in lines]) / sizes**STROKE_GROWTH
    bold = weights > BOLD_RATIO * np.percentile(np.repeat(weights, lengths), 35)
    styles = [Style(size, heavy) for size, heavy in zip(sizes.tolist(), bold.tolist(), strict=True)]
    return [
        PlacedWord(word.text, word.box, style, word.confidence)
        for line, style in zip(lines, styles, strict=True)
        for word in line.words
    ]
