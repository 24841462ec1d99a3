"""Writes the lexicon and the trees of the name model, and scores them on a tenth of the texts that is left out."""

import argparse
import random
import zlib
from collections import Counter
from pathlib import Path

import lightgbm
import numpy as np
import onnxmltools
from onnxmltools.convert.common.data_types import FloatTensorType

from docglean.extract.names import KINDS, MODEL, MOST_WORDS, SURNAMES, classify_all
from docglean.extract.names.features import LISTED, name_words, text_features, word_features
from docglean.extract.names.lexicon import Grades, grades_of, lexicon_key
from training.families.corpus import load_families
from training.names.examples import BODY, PLACE, examples
from training.names.lexicon import write_lexicon
from training.names.sources import Snapshots, listed_bodies, read_catalogues

HELD_OUT_FOLDS = (0, 1)
"""Of the families. Cleansing is measured on them."""
dice = random.Random(0)


def features(text, label, source):
    """The lexicon holds every name of the lists, so some are made unknown here, as most names in the world are."""
    words = np.array([word_features(word) for word in name_words(text)])
    whole = grades_of(text)
    if label < BODY:
        unknown = dice.choice([0, 0, 0, 0, 0, 0, 0, 0.4, 0.9])
        for row in words:
            row[:LISTED] *= dice.random() >= unknown or row[Grades._fields.index("english")] > 0
    elif source == "list" and label in (BODY, PLACE) and dice.random() < 0.25:
        whole = Grades()
        words[:, 4:6] *= len(words) > 1
    return text_features(text, words, whole)


def save_trees(model, path):
    """In the form that `docglean.trees` runs."""
    inputs = [("features", FloatTensorType([None, model.n_features_]))]
    onnxmltools.utils.save_model(onnxmltools.convert_lightgbm(model, initial_types=inputs, zipmap=False), path)


def report(cases):
    counts = Counter()
    for (text, label, source), reading in zip(cases, classify_all([case[0] for case in cases]), strict=True):
        kind = KINDS[max(label - len(SURNAMES) + 1, 0)]
        counts[source, kind, "all"] += 1
        counts[source, kind, "right"] += reading.kind == kind
        counts[source, kind, "as person"] += reading.kind == "person"
        if kind == "person":
            words, place = name_words(text), SURNAMES[label]
            counts[source, kind, "split right"] += list(reading.surname) == (
                words[:place] if place > 0 else words[place:]
            )
    for source, kind in sorted({key[:2] for key in counts}):
        count = counts[source, kind, "all"]
        shares = (f"{name} {counts[source, kind, name] / count:.3f}" for name in ("right", "as person", "split right"))
        print(f"{source:10} {kind:7} {count:5}", *shares, sep="  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("snapshots", "packages", "dictionary", "families"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--keep-lexicon", action="store_true")
    arguments = parser.parse_args()
    snapshots = Snapshots(arguments.snapshots)
    catalogue, bodies = read_catalogues(snapshots), listed_bodies(snapshots)
    if not arguments.keep_lexicon:
        write_lexicon(catalogue, bodies, snapshots, arguments.packages, arguments.dictionary)
    families = [family for family in load_families(arguments.families) if family.fold not in HELD_OUT_FOLDS]
    labels = sorted({label for family in families for case in family.cases for label in case["fields"]})
    cases = [
        case
        for case in examples(catalogue, bodies, arguments.packages, labels * 2)
        if len(name_words(case[0])) <= MOST_WORDS
    ]
    # By its longest word, so that all the forms of a name are on one side.
    left_out = [zlib.crc32(lexicon_key(max(name_words(case[0]), key=len)).encode()) % 10 == 0 for case in cases]
    training = [case for case, is_out in zip(cases, left_out, strict=True) if not is_out or case[2] != "catalogue"]
    model = lightgbm.LGBMClassifier(
        n_estimators=60, num_leaves=40, learning_rate=0.2, colsample_bytree=0.5, reg_lambda=10, max_bin=31, verbose=-1
    )
    model.fit(np.array([features(*case) for case in training]), [case[1] for case in training])
    save_trees(model, MODEL)
    print(f"{len(training)} texts, {MODEL.stat().st_size} bytes")
    report([case for case, is_out in zip(cases, left_out, strict=True) if is_out and case[2] == "catalogue"])


if __name__ == "__main__":
    main()
