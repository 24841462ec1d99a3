"""Letter-spaced titles become words again."""

from itertools import groupby, pairwise
from statistics import median

from docglean.document import enclose
from docglean.layout import PlacedWord
from docglean.layout.scripts import is_unspaced

_FEWEST_LETTERS = 4
_WIDEST_TRACKING = 0.75  # ems; a typewriter's space is 0.6, and letters further apart head columns
_WORD_GAP = 1.5  # times the gap between letters


def mend_spacing(words: list[PlacedWord]) -> list[PlacedWord]:
    """The words, with each run of single letters on a line joined where its gaps are even."""
    mended: list[PlacedWord] = []
    for top, group in groupby(words, lambda word: len(word.text) == 1 and word.box[3]):
        run = list(group)
        mended += _joined(run) if top and len(run) >= _FEWEST_LETTERS else run
    return mended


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
