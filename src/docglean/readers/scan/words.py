"""The words of one line: recognised, placed on their ink, and measured."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from docglean.document import Box
from docglean.readers.scan import engine
from docglean.readers.scan.engine import LINE_HEIGHT, STEP, Character
from docglean.readers.scan.lines import Strip
from docglean.readers.scan.sheet import Pixels, Sheet, marks_of, resized, runs_of
from docglean.readers.scan.spelling import is_listed, respelled

BLUR = 0.025
WIDER = 1.0
EXACT = True
TIGHTEST = 0.6
HOPELESS = 0.4
WORD_CREDIT = 0.3
STROKE_PIXELS = 9.0
"""The recogniser's time goes by width, so a line is squeezed to this many pixels for each stroke that it crosses."""
WIDEST_GAP = 0.6
"""In heights of the strip. A wider gap is cut down to this before recognition."""
SURE = 0.9
"""A squeezed line with a letter less sure than this is read again at its own width."""
LEGIBLE = 0.6
"""A line whose characters are less sure than this on average is a signature, a picture or dirt."""
CAPITAL_HEIGHT, SMALL_HEIGHT = 0.69, 0.47
"""As shares of the type size, in common typefaces."""
ASCENT, DESCENT = 0.8, 0.2


class ReadWord(NamedTuple):
    text: str
    box: Box
    confidence: float


class ReadLine(NamedTuple):
    """Lengths are in points."""

    words: list[ReadWord]
    size: float
    stroke: float
    """The mean thickness of the letters' strokes."""


def read_line(sheet: Sheet, print_ink: Pixels, strip: Strip) -> ReadLine | None:
    """The line in a strip, if it is legible. A strip that stands on end is tried both ways up."""
    if strip.height < 1.8 * strip.width:
        return _read(sheet, print_ink, strip)
    ways = [strip, *(Strip(strip.x, strip.y, strip.height, strip.width, way * math.pi / 2) for way in (1, -1))]
    lines = [line for way in ways if (line := _read(sheet, print_ink, way))]
    return max(lines, key=lambda line: sum(word.confidence * len(word.text) for word in line.words), default=None)


def _read(sheet: Sheet, print_ink: Pixels, strip: Strip) -> ReadLine | None:
    grey, ink = _dark_on_light(strip.cut(sheet.grey), strip.cut(print_ink))
    height = len(grey)
    middle = ink[height // 4 : height - height // 5]
    inked = middle.any(axis=0)
    if not inked.any():
        return None
    characters = _characters(grey, ink, inked)
    printed = [character for character in characters if not character.text.isspace()]
    if not printed or _mean_confidence(printed) < LEGIBLE:
        return None
    size, baseline = _type_size(ink, "".join(character.text for character in printed))
    top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    words = [
        ReadWord(text, _on_page(strip, (left, top, right, bottom), sheet.scale), confidence)
        for text, left, right, confidence in _words(characters, inked)
    ]
    return ReadLine(words, size / sheet.scale, _stroke(grey, ink) / sheet.scale)


def _dark_on_light(grey: Pixels, print_ink: Pixels) -> tuple[Pixels, Pixels]:
    """The strip as black on white, whatever its colours, and its ink without that of rules."""
    grey = cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX)
    dark = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if np.count_nonzero(dark) > 0.6 * dark.size:
        return ~grey, ~dark
    return grey, dark & print_ink


def _characters(grey: Pixels, ink: Pixels, inked: Pixels) -> list[Character]:
    """The line's characters, placed in the strip's pixels."""
    height = len(grey)
    reach = np.ones((1, round(WIDEST_GAP * height) | 1), np.uint8)
    columns = np.flatnonzero(cv2.dilate(inked.view(np.uint8)[None], reach))
    packed = grey[:, columns]

    def read_at(image: Pixels, width: float, *, exact: bool) -> list[Character]:
        pixels = STEP * max(2, math.ceil(width / STEP))
        return [
            character._replace(x=float(columns[min(int(character.x / pixels * len(columns)), len(columns) - 1)]))
            for character in engine.recognise(resized(image, pixels, LINE_HEIGHT), exact=exact)
        ]

    natural = len(columns) * LINE_HEIGHT / height
    strokes = np.sort(np.count_nonzero(ink[:, 1:] > ink[:, :-1], axis=1))[-max(1, height // 5)]
    squeezed = float(np.clip(STROKE_PIXELS * strokes + 2 * STEP, TIGHTEST * natural, natural))
    first = read_at(packed, squeezed, exact=False)
    if not _is_doubtful(first):
        return first
    # A slight blur closes the breaks in worn type.
    second = read_at(cv2.GaussianBlur(packed, (0, 0), BLUR * height), WIDER * natural, exact=EXACT)
    return max(second, first, key=_merit)


def _is_doubtful(characters: list[Character]) -> bool:
    if _mean_confidence(characters) < HOPELESS:
        return False
    return any(
        min(character.confidence for character in run) < SURE and not is_listed(text)
        for text, run in _runs(characters)
        if text.isalnum()
    )


def _merit(characters: list[Character]) -> float:
    """The network's confidence, with credit for letters that make words."""
    in_words = sum(len(text) for text, _ in _runs(characters) if len(text) > 1 and is_listed(text))
    return _mean_confidence(characters) + WORD_CREDIT * in_words / max(1, len(characters))


def _runs(characters: list[Character]) -> Iterator[tuple[str, list[Character]]]:
    """The runs of letters, respelled, and the runs of digits and of other characters between them."""
    for (is_letters, _), group in groupby(characters, lambda c: (c.text.isalpha(), c.text.isalnum())):
        run = list(group)
        text = "".join(character.text for character in run)
        yield respelled(text, [step for character in run for step in character.steps]) if is_letters else text, run


def _mean_confidence(characters: list[Character]) -> float:
    return sum(character.confidence for character in characters) / max(1, len(characters))


def _words(characters: list[Character], inked: Pixels) -> list[tuple[str, float, float, float]]:
    """Each word's text, left, right and confidence. Words part at the widest gap in the ink between them."""
    spans = runs_of(np.array([not character.text.isspace() for character in characters])).tolist()
    words = [characters[start:end] for start, end in spans]
    runs = runs_of(inked)
    gap_starts, gap_ends = runs[:-1, 1], runs[1:, 0]
    edges = [float(runs[0, 0])]
    for before, after in pairwise(words):
        low, high = before[-1].x, after[0].x
        overlaps = np.minimum(gap_ends, high) - np.maximum(gap_starts, max(low, edges[-1]))
        if len(overlaps) and overlaps.max() > 0:
            edges += [float(gap_starts[overlaps.argmax()]), float(gap_ends[overlaps.argmax()])]
        else:
            edges += [low + 0.4 * (high - low), low + 0.6 * (high - low)]
    edges.append(float(runs[-1, 1]))
    return [
        (
            "".join(text for text, _ in _runs(word)),
            left,
            max(right, left + 1),
            round(min(c.confidence for c in word), 3),
        )
        for word, left, right in zip(words, edges[::2], edges[1::2], strict=True)
    ]


def _type_size(ink: Pixels, text: str) -> tuple[float, float]:
    """The type size and the baseline, in the strip's pixels."""
    height = len(ink)
    marks = marks_of(ink)
    tops, bottoms = marks[:, 1], marks[:, 1] + marks[:, 3]
    # Marks that miss the middle are punctuation, or belong to the lines above and below.
    own = (tops < 0.55 * height) & (bottoms > 0.5 * height) & (marks[:, 3] > 0.2 * height)
    if not own.any():
        return 0.7 * height, 0.72 * height
    baseline = float(np.percentile(bottoms[own], 35))
    tall = sum(not character.islower() or character in "bdfhkl" for character in text if character.isalnum())
    share = tall / max(1, sum(character.isalnum() for character in text))
    # The middle one of the tall letters: neither a bracket nor a small letter.
    rise = baseline - float(np.percentile(tops[own], 50 * share if tall else 50))
    if not tall:
        return max(rise / SMALL_HEIGHT, 0.3 * height), baseline
    return max(rise / CAPITAL_HEIGHT, 0.3 * height), baseline


def _stroke(grey: Pixels, ink: Pixels) -> float:
    """A long thin shape is twice its area over its outline thick. Grey levels give both to part of a pixel."""
    darkness = (255 - grey).astype(np.float32) * (cv2.dilate(ink, np.ones((3, 3), np.uint8)) > 0)
    outline = np.hypot(np.diff(darkness, axis=0)[:, 1:], np.diff(darkness, axis=1)[1:]).sum()
    return float(2 * darkness.sum() / max(outline, 1))


def _on_page(strip: Strip, box: Box, scale: float) -> Box:
    left, top, right, bottom = box
    if abs(strip.slope) < math.pi / 4:
        # A word on a sloping line keeps the height of its type.
        x, y = strip.placing() @ ((left + right) / 2, (top + bottom) / 2, 1)
        half_width, half_height = (right - left) / 2, (bottom - top) / 2
    else:
        x, y = strip.placing() @ ((left + right) / 2, (top + bottom) / 2, 1)
        half_width, half_height = (bottom - top) / 2, (right - left) / 2
    edges = x - half_width, y - half_height, x + half_width, y + half_height
    left, top, right, bottom = (round(float(edge) / scale, 2) for edge in edges)
    return left, top, right, bottom
