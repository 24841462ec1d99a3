"""Writes the trees of the tagger that finds people. With --check, it also scores them with families left out."""

import argparse
import hashlib
import zlib
from collections import Counter
from pathlib import Path

import lightgbm
import numpy as np

from docglean.readers import read_file
from docglean.redact.people.features import candidate_features, words_of
from docglean.redact.people.tagger import LIKELY, MODEL
from training.families.corpus import load_families
from training.names.lexicon import towns
from training.names.sources import Snapshots, listed_bodies, read_catalogues
from training.names.train import save_trees
from training.people.examples import Names, grobid_examples, made_up_examples, with_other_names
from training.people.labels import UNSURE, load_labels

FOLDS = 3


def rows_of(text, mentions, seen):
    """Features and truths of a text's candidates, but for those of lines that were `seen` twice before."""
    words, marks = words_of(text), np.zeros(len(text) + 1, int)
    for start, end, bearers in mentions:
        marks[start:end] = UNSURE if UNSURE in bearers else 1
    indexes, rows = candidate_features(text, words)
    lines = text.split("\n")
    for line, end in zip(lines, np.cumsum([len(line) + 1 for line in lines]), strict=True):
        seen[line] += 1
        if seen[line] > 2:
            marks[end - len(line) - 1 : end] = UNSURE
    truths = marks[words.starts[indexes]]
    return rows[truths != UNSURE], truths[truths != UNSURE]


def text_of(path, cache):
    kept = cache / hashlib.sha256(path.read_bytes()).hexdigest()
    if not kept.exists():
        kept.write_bytes(read_file(path).text().encode(errors="replace"))
    return kept.read_bytes().decode()


def gather(arguments):
    """Batches of features and truths, each with its family's fold if it is a real document, and with -1 if none."""
    snapshots, families = Snapshots(arguments.snapshots), {one.name: one for one in load_families(arguments.families)}
    names, labelled = Names(read_catalogues(snapshots)), load_labels("train")
    for labels in labelled:
        seen, fold = Counter(), zlib.crc32(min(families[labels.family].repositories).encode()) % FOLDS
        for number, file in enumerate(labels.files):
            text = text_of(families[labels.family].folder / file, arguments.cache)
            mentions = labels.mentions(text)
            yield *rows_of(text, mentions, seen), fold, True
            for _ in range((number < 3 and bool(mentions)) * (2 if max(text) < "\u3040" or len(text) > 3000 else 8)):
                yield *rows_of(*with_other_names(text, mentions, names), seen.copy() + seen), fold, False
    bodies = sorted(name for name in listed_bodies(snapshots) if not name.isupper())
    large = sorted(name for name, population in towns(arguments.packages).items() if population > 50_000)
    fields = {label for one in labelled for case in families[one.family].cases for label in case["fields"]}
    short = sorted(label for label in fields if label[:1].isupper() and len(label) < 25)
    for text, mentions in (*grobid_examples(snapshots), *made_up_examples(names, bodies, large, short, 2000)):
        yield *rows_of(text, mentions, Counter()), -1, False


def fitted(features, truths):
    model = lightgbm.LGBMClassifier(
        n_estimators=250, num_leaves=48, learning_rate=0.08, colsample_bytree=0.3, reg_lambda=5, max_bin=31, verbose=-1
    )
    return model.fit(features, truths)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("snapshots", "packages", "families", "cache"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    batches = list(gather(arguments))
    features, truths = (np.concatenate([batch[at] for batch in batches]) for at in (0, 1))
    folds, is_real = (
        np.repeat([batch[at] for batch in batches], [len(batch[1]) for batch in batches]) for at in (2, 3)
    )
    save_trees(fitted(features, truths), MODEL)
    print(f"{len(truths)} words, {truths.sum()} of names, {MODEL.stat().st_size} bytes")
    for fold in range(FOLDS * arguments.check):
        left_out = (folds == fold) & is_real
        found = fitted(features[folds != fold], truths[folds != fold]).predict_proba(features[left_out])[:, 1] >= LIKELY
        right = truths[left_out][found].sum()
        print(f"fold {fold}: recall {right / truths[left_out].sum():.3f}, precision {right / found.sum():.3f}")


if __name__ == "__main__":
    main()
