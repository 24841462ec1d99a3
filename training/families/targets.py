"""What the models should say of a labelled family: which phrases are labels, and which values are right."""

import importlib.util
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from docglean.extract.labels.content import cell_text
from docglean.text import label_key, letters
from training.families.corpus import SHARED, read_lines

NEITHER, LABEL, HEADER, UNKNOWN = 0, 1, 2, -1
SHORT_ANSWER = 150
"""Letters. A phrase in a longer value may be a label of its own."""
VALUED_WEIGHT = 2.5
"""What the labelled values show is surer than the lists of labels."""


@cache
def scorer():
    """The shared scoring script, which says when a value counts as right."""
    spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def _phrase_lists():
    return {line["family"]: line for line in read_lines(Path(__file__).with_name("phrases.jsonl"))}


def is_right(text, expected):
    score = scorer()
    return score.same_text(text, score.flat(expected)) or (
        isinstance(expected, dict) and score.same_text(text, score.flat(expected["rows"]))
    )


def truth_under(case, label):
    """The labelled value that a field with this printed label is scored against, or None."""
    score = scorer()
    key = score.label_key(label)
    keys = {score.label_key(name): value for name, value in case["fields"].items()}
    return keys[key] if key in keys else next((keys[other] for other in keys if score.near(key, other)), None)


def phrase_targets(family, sample, candidates):
    """Each candidate's class and weight. Without a list of all its labels, only a family's values teach."""
    listed, flat = family.phrases or _phrase_lists().get(family.name), scorer().flat
    values = [(label, value) for case in family.cases for label, value in case["fields"].items()]
    headers = [{label_key(name) for name in value["columns"]} for _, value in values if isinstance(value, dict)]
    valued = {label_key(label) for label, value in values if not _is_first_header(label, value)}
    labels, unknown = set(listed["labels"] if listed else ()), set(listed["unknown"] if listed else ())
    headers += map(set, listed["headers"] if listed else ())
    spots = defaultdict(list)
    for number, phrase in candidates:
        for at in range(phrase.at, phrase.last + 1) if phrase.key in valued else ():
            spots[number, at].append(phrase)
    answers = [[letters(flat(value)) for value in case["fields"].values()] for case in family.cases]
    all_answers = {answer for found in answers for answer in found if len(answer) < SHORT_ANSWER}
    targets, weights = [], []
    for number, phrase in candidates:
        outline, key = sample.outlines[number], phrase.key
        slot = outline.slots[phrase.at]
        row = {label_key(cell_text(outline, cell)) for cell in slot.grid.header(slot.row)} - {""} if slot else set()
        is_answer = phrase.form != "colon" and len(key) > 2 and any(key in answer for answer in all_answers)
        if key in valued:
            is_repeated = len({other.at for other in outline.by_key[key]}) > 1
            meant = is_repeated and _occurrence_meant(family.cases[number], sample, number, key)
            is_copy = is_repeated and phrase.at != meant and letters(phrase.text) in answers[number]
            target = NEITHER if is_copy or (meant and phrase.at < meant) else LABEL
        elif any(key in header and 2 * len(row & header) > len(row) > 1 for header in headers):
            target = HEADER
        elif (
            is_answer
            or _opens_document(outline, phrase)
            or any(_overlap(phrase, other) for other in spots[number, phrase.at])
        ):
            target = NEITHER
        else:
            target = LABEL if key in labels else NEITHER if listed and key not in unknown else UNKNOWN
        targets.append(target)
        weights.append(VALUED_WEIGHT if key in valued or is_answer else 1)
    return np.array(targets), np.array(weights)


def _opens_document(outline, phrase):
    """The lists count a document's title among its labels, and nobody wants a column of that name."""
    own, *following = outline.paragraphs[phrase.at : phrase.at + 2]
    is_title = own.align == "center" or any(own.style.size >= other.style.size + 4 for other in following)
    return phrase.at < 2 and phrase.form == "whole" and is_title and not outline.slots[phrase.at]


def _overlap(one, other):
    return (one.at, one.start) < (other.last, other.end) and (other.at, other.start) < (one.last, one.end)


def _occurrence_meant(case, sample, number, key):
    """Of a label that stands several times, the first position that its labelled value follows closely."""
    value = next((value for label, value in case["fields"].items() if label_key(label) == key), "")
    if opening := letters(scorer().flat(value))[:30]:
        for phrase in sample.outlines[number].by_key[key]:
            if opening in "".join(sample.texts[number][phrase.at : phrase.last + 5]):
                return phrase.at
    return None


def _is_first_header(label, value):
    return isinstance(value, dict) and label_key(label) in map(label_key, value["columns"])
