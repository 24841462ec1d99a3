"""Thesis pages set from their transcripts as OCR would give them, which spares training the OCR."""

import random

from docglean.document import Document, Style
from docglean.layout import PlacedWord, lay_out
from docglean.text import letters

WIDTH, HEIGHT = 612.0, 792.0
MISREAD_WORDS = 0.012
"""The share of the words that get a wrong letter."""


def typescript(transcript: str, tags: dict[str, list[str]]) -> Document:
    """One centred page. A gap is likelier where a tagged value starts or ends."""
    dice, rows = random.Random(transcript), [row.split() for row in transcript.splitlines() if letters(row)]
    values = [letters(value) for tagged in tags.values() for value in tagged]
    owners = [next((value for value in values if letters("".join(row)) in value), "") for row in rows]
    leading = dice.choice([1.2, 1.5, 2.0])
    steps = [
        leading + dice.uniform(0.8, 4) * (dice.random() < (0.85 if owner != before else 0.05 if owner else 0.4))
        for before, owner in zip(["", *owners], owners, strict=False)
    ]
    size, top, placed = min(11.0, (HEIGHT - 160) / sum(steps)), dice.uniform(40, 110), []
    for row, step in zip(rows, steps, strict=True):
        top += step * size
        length, style = len(" ".join(row)), Style(round(size * dice.gauss(1, 0.06), 1), dice.random() < 0.1)
        advance = min(0.6 * size, (WIDTH - 100) / length)
        left = (WIDTH - length * advance) / 2 + dice.gauss(0, 8)
        for word in row:
            text, confidence = _as_read(word, dice)
            placed.append(
                PlacedWord(text, (left, top, left + (len(word) + 0.3) * advance, top + size), style, confidence)
            )
            left += (len(word) + 1) * advance
    return Document.of_pages([lay_out(placed, [], WIDTH, HEIGHT, scanned=True)])


def _as_read(word: str, dice: random.Random) -> tuple[str, float]:
    at = dice.randrange(len(word))
    if word[at].isalpha() and dice.random() < MISREAD_WORDS:
        wrong = dice.choice("ceilnor")
        return word[:at] + (wrong.upper() if word[at].isupper() else wrong) + word[at + 1 :], dice.uniform(0.7, 0.99)
    return word, 1 - dice.expovariate(60)
