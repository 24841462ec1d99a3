"""The people that a text names, as a trained tagger finds them. `training/people` writes its trees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from docglean.extract.names import classify
from docglean.extract.names.features import PARTICLES
from docglean.extract.names.lexicon import grades_of
from docglean.redact.people.features import COMMA, SPACE, STOP, Words, candidate_features, words_of
from docglean.redact.people.names import MOST_WORDS
from docglean.redact.tokens import is_unspaced, key_of
from docglean.redact.vocabulary import cues, in_dictionary, is_foreign_word, is_forename, is_only_a_forename
from docglean.trees import load_trees

MODEL = Path(__file__).with_name("tagger.onnx")
SURE, LIKELY, POSSIBLE = 0.8, 0.25, 0.03
"""From these probabilities a name is hidden in every document, hidden in its own, or listed in the report."""

_PIECE = 50_000
"""Characters that are tagged at once, which bounds the memory that a long document takes."""
_WEIGHT_OF_MEAN = 0.7
"""The power to which a lone word's mean probability is raised."""
_WHOLE_NAME = 0.5


class Tagged(NamedTuple):
    names: dict[str, float]
    """Each name as it is printed, with the highest probability that it has anywhere in the text."""
    words: dict[str, list[float]]
    """The probabilities of each capitalised word, by its key."""


def tag(text: str) -> Tagged:
    found: dict[str, float] = {}
    everywhere: defaultdict[str, list[float]] = defaultdict(list)
    while text:
        cut = len(text) if len(text) <= _PIECE else text.rfind("\n", _PIECE // 2, _PIECE) + 1 or _PIECE
        piece, text = text[:cut], text[cut:]
        words = words_of(piece)
        chances = word_chances(piece, words)
        for word, chance in zip(words.printed, chances, strict=True):
            everywhere[word].append(chance)
        for name, chance in _names(piece, words, chances):
            found[name] = max(chance, found.get(name, 0.0))
    names = {
        name: _as_lone_word(name, chance, everywhere[name]) if name in everywhere else chance
        for name, chance in found.items()
        if len(name) > 1 and not (is_unspaced(name) and _may_be_a_word(name, chance))
    }
    by_key: defaultdict[str, list[float]] = defaultdict(list)
    for word, chances in everywhere.items():
        if word[0].isupper():
            by_key[key_of(word)] += chances
    return Tagged(names, by_key)


def _may_be_a_word(name: str, chance: float) -> bool:
    """Most Chinese and Korean words have two characters, and many open with a surname."""
    return (len(name) == 2 and chance < SURE) or any(word in name for word in cues("chinese_words"))


def _as_lone_word(word: str, best: float, chances: list[float]) -> float:
    """A lone word is hidden wherever it stands, so its probability is lowered by its mean over all those places.

    Hiding one that is nothing but a common forename spoils little, so a slight chance is enough there.
    """
    if is_only_a_forename(word):
        return max(best, LIKELY)
    return float(best * fmean(chances) ** _WEIGHT_OF_MEAN)


def word_chances(text: str, words: Words) -> list[float]:
    """For each word, the probability that it is part of a person's name."""
    chances = [0.0] * len(words.printed)
    if chances:
        indexes, rows = candidate_features(text, words)
        for at, (_, chance) in zip(indexes, load_trees(MODEL)(rows).tolist() if len(rows) else (), strict=True):
            chances[at] = chance
    return chances


def _names(text: str, words: Words, chances: list[float]) -> Iterator[tuple[str, float]]:
    def printed(start: int, end: int) -> str:
        return text[words.starts[start] : words.starts[end - 1] + len(words.printed[end - 1])]

    spans = list(_spans(words, chances))
    while spans:
        start, end = spans.pop(0)
        if (
            spans
            and spans[0][0] == end
            and _are_one(printed(start, end), printed(*spans[0]), printed(start, spans[0][1]))
        ):
            is_listed = spans[0][1] - start == 2 and COMMA in (words.gaps[start], words.gaps[spans[0][1]])
            is_apart = is_listed if words.gaps[end] == COMMA else min(chances[end - 1], chances[end]) < LIKELY
            end = end if is_apart else spans.pop(0)[1]
        for first, last in _one_by_one(start, end, words, printed):
            yield printed(first, last), max(chances[first:last])


def _spans(words: Words, chances: list[float]) -> Iterator[tuple[int, int]]:
    """Rows of likely words, with their initials and particles, and the possible names that touch them."""
    done, gaps = 0, words.gaps.tolist()

    def joins(at: int, gap: int, least: float) -> bool:
        word, before = words.printed[at], words.printed[gap - 1]
        if is_unspaced(word) or is_unspaced(before):
            is_spread = gaps[gap] == SPACE and (gaps[gap - 1] > 0 or gaps[gap + 1] > 0)
            return is_unspaced(word) and is_unspaced(before) and (not gaps[gap] or is_spread) and chances[at] >= least
        is_initial = len(word) == 1 and word.isupper()
        is_close = gaps[gap] == SPACE or (gaps[gap] == STOP and len(before) == 1)
        if at == gap and word in PARTICLES and word != "y":
            return is_close and gaps[gap + 1] == SPACE and (chances[at + 1] >= least or joins(at + 1, gap + 1, least))
        if is_initial:
            return is_close and (word not in "AI" or gaps[at + 1] == STOP)
        is_word = in_dictionary(word) or is_foreign_word(word)
        return is_close and chances[at] >= max(least, LIKELY * is_word)

    seeds = [at for at, chance in enumerate(chances) if chance >= POSSIBLE]
    for number, seed in enumerate(seeds):
        following = seeds[number + 1 : number + 2]
        if seed < done or (chances[seed] < LIKELY and following == [seed + 1] and joins(seed + 1, seed + 1, LIKELY)):
            continue
        start, end = seed, seed + 1
        least = LIKELY if chances[seed] >= LIKELY and is_unspaced(words.printed[seed]) else POSSIBLE
        while start > done and joins(start - 1, start, least):
            start -= 1
        while end < len(chances) and joins(end, end, least):
            end += 1
        if gaps[end] == COMMA and all(len(word) > 1 for word in words.printed[start:end]):
            end = _after_initials(end, words, chances)
        yield start, end
        done = end


def _after_initials(start: int, words: Words, chances: list[float]) -> int:
    """The end of the initials in "Lee, A. B.", unless they open the next name."""
    end = start
    while (
        end < len(chances) and len(word := words.printed[end]) == 1 and word.isupper() and words.gaps[end + 1] != SPACE
    ):
        end += 1
        if words.gaps[end] != STOP:
            return end
    return start if end < len(chances) and chances[end] >= LIKELY else end


def _are_one(first: str, second: str, both: str) -> bool:
    """Whether two names are a surname and its forenames, after a comma or in two cells."""
    surnames, forenames = (
        [grades_of(word) for word in name.split() if len(word.strip(".")) > 1] for name in (first, second)
    )
    if is_unspaced(first) or not forenames or len(surnames) != len(first.split()):
        return False
    if both == f"{first}\t{second}":
        is_pair = " " not in both and not (is_forename(first) and is_forename(second))
        return is_pair and classify(f"{first} {second}").person > _WHOLE_NAME
    is_filed = (
        all(word.surname + 1 >= word.forename for word in surnames) and forenames[-1].forename > forenames[-1].surname
    )
    return both.replace(", ", ",") == f"{first},{second}" and is_filed and classify(both).person > _WHOLE_NAME


def _one_by_one(start: int, end: int, words: Words, printed: Callable[[int, int], str]) -> Iterator[tuple[int, int]]:
    """Cuts a row that is too long for one name, as a list without commas is, where both sides are likeliest."""
    spelt = [word for word in words.printed[start:end] if word not in PARTICLES]
    if len(spelt) > MOST_WORDS - is_unspaced(spelt[0] if spelt else ""):
        cuts = range(start + 2, min(start + MOST_WORDS, end - 1))
        cut = max(cuts, key=lambda at: classify(printed(start, at)).person + classify(printed(at, at + 2)).person)
        yield start, cut
        yield from _one_by_one(cut, end, words, printed)
    else:
        yield start, end
