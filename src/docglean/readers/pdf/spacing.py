"""Gaps that part nothing: those in letter-spaced titles, and those that hidden words leave."""

from collections import defaultdict
from itertools import groupby, pairwise
from statistics import median

from docglean.document import enclose
from docglean.layout import PlacedWord
from docglean.layout.scripts import is_unspaced

_FEWEST_LETTERS = 4
_WIDEST_TRACKING = 0.75  # ems; a typewriter's space is 0.6, and letters further apart head columns
_SPACE = 0.7  # ems
_WORD_GAP = 1.5  # times the gap between letters


def mend_spacing(words: list[PlacedWord]) -> list[PlacedWord]:
    """The words, with each run of single letters on a line joined where its gaps are even."""
    mended: list[PlacedWord] = []
    for top, group in groupby(words, lambda word: len(word.text) == 1 and word.box[3]):
        run = list(group)
        mended += _joined(run) if top and len(run) >= _FEWEST_LETTERS else run
    return mended


def close_gaps(words: list[PlacedWord], hidden: list[PlacedWord]) -> None:
    """Give the room of hidden words in the middle of a line to the word before them, so that the line stays one."""
    lines: dict[float, list[PlacedWord]] = defaultdict(list)
    for word in sorted(hidden, key=lambda word: word.box[0]):
        lines[word.box[3]].append(word)
    for word, after in pairwise(words):
        left, top, right, bottom = word.box
        if bottom in lines and after.box[3] == bottom:
            space = _SPACE * word.style.size
            for gone in lines[bottom]:
                if abs(gone.box[0] - right) < space and gone.box[2] < after.box[0] + 1:
                    right = gone.box[2]
            if after.box[0] - right < space:
                word.box = left, top, right, bottom


def _joined(letters: list[PlacedWord]) -> list[PlacedWord]:
    text = "".join(letter.text for letter in letters)
    gaps = [after.box[0] - before.box[2] for before, after in pairwise(letters)]
    tracking, size = median(gaps), letters[0].style.size
    is_sequence = all(ord(after) == ord(before) + 1 for before, after in pairwise(text))
    is_wording = sum(map(str.isalpha, text)) >= max(_FEWEST_LETTERS, 0.6 * len(text)) and len(set(text)) > 2
    if is_sequence or not is_wording or not 0 < tracking < _WIDEST_TRACKING * size or any(map(is_unspaced, text)):
        return letters
    words = [letters[0]]
    for letter, gap in zip(letters[1:], gaps, strict=True):
        if -0.2 * size < gap < max(_WORD_GAP * tracking, tracking + 0.12 * size):
            words[-1].text += letter.text
            words[-1].box = enclose([words[-1].box, letter.box])
        else:
            words.append(letter)
    return words
