"""Trains the ranker of wanted values, and measures it with layouts left out in turn."""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

import lightgbm
import numpy as np
import onnxmltools
from msgspec.structs import replace
from onnxmltools.convert.common.data_types import FloatTensorType

from docglean.extract.domain import LEAST_SHOWN, checked
from docglean.extract.types.dates import date_readings
from docglean.extract.types.numbers import number_readings
from docglean.extract.wanted import Seeker, seeker
from docglean.extract.wanted.candidates import Candidate
from docglean.extract.wanted.features import Proposals
from docglean.extract.wanted.names import Names
from docglean.extract.wanted.seeker import is_spelling
from docglean.record import Evidence, Value
from training.families.corpus import FOLDS
from training.wanted import cases

CORE = ("number", "date", "total", "supplier")
DOCUMENTS_A_LAYOUT = {"families": 2, "invoices": 2, "advertising": 8}
WEIGHTS = {"families": 1, "invoices": 2, "advertising": 1.5}
EASY_NEGATIVES = 12
HARD_NEGATIVES = 16
MOST_POSITIVES = 4
SETTINGS = {
    "learning_rate": 0.08,
    "num_leaves": 31,
    "min_data_in_leaf": 25,
    "lambda_l2": 5,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
    "deterministic": True,
}
TREES = 200
START = -3
"""Every candidate's score before the first tree."""


class Prepared:
    """A case with its candidates."""

    def __init__(self, folder, case):
        self.case, self.seeker, self._examples = case, Seeker(case.domain), {}
        with cases.opened(folder, case.path) as document:
            self.proposals = self.seeker.proposals(document)

    def example(self, name):
        """As a correction would teach it."""
        if name not in self._examples:
            self._examples[name] = self.seeker.example_in(self.proposals, name, self.case.truth[name])
        return self._examples[name]


def rows_of(prepared, others, chance):
    """Features, targets and weights: as asked, with half of the synonyms, with no types, and with examples."""
    case = prepared.case
    kin = [other for other in others if other is not prepared and other.case.layout == case.layout]
    asked = {name: clues for name, clues in prepared.seeker.clues.items() if name in case.truth}
    variants = [(prepared.proposals, name, clues) for name, clues in asked.items()]
    for name, clues in asked.items():
        teachers = [
            other for other in chance.sample(kin, min(len(kin), chance.choice([1, 1, 2]))) if other.case.truth.get(name)
        ]
        examples = [example for other in teachers if (example := other.example(name))]
        if examples and (case.kind != "families" or chance.random() < 0.4):
            # A person corrects what the names got wrong, so an example must also win against another field's names.
            misleading = [
                each
                for each in asked.values()
                if each.wanted.type == clues.wanted.type and each.range_end == clues.range_end
            ]
            variants += [
                (prepared.proposals, name, each._replace(examples=examples))
                for each in (clues, chance.choice(misleading))
            ]
        if case.kind != "families" and chance.random() < 0.4:
            untyped = clues._replace(wanted=replace(clues.wanted, type=None, place=None), role=0, contains=Names([[]]))
            variants.append((prepared.proposals, name, untyped))
    if case.kind != "families":
        fields = {
            name: replace(w, synonyms=[s for s in w.synonyms if chance.random() < 0.5])
            for name, w in case.domain.fields.items()
        }
        halved = Seeker(replace(case.domain, fields=fields))
        proposals = Proposals(prepared.proposals.segments, halved.names)
        for name in asked:
            teachers = [
                other
                for other in chance.sample(kin, min(len(kin), chance.choice([0, 1])))
                if other.case.truth.get(name)
            ]
            examples = [example for other in teachers if (example := other.example(name))]
            variants.append((proposals, name, halved.clues[name]._replace(examples=examples)))
    for proposals, name, clues in variants:
        chosen, text = proposals.of_type(clues.wanted), case.truth[name]
        right = np.array([bool(text) and is_spelling(proposals.candidates[n], text) for n in chosen], bool)
        if len(chosen) and (right.any() or not text):
            features = proposals.features(clues, chosen)
            promise = proposals.promise(clues, chosen) + (proposals.taught(clues.examples, chosen)[:, -1] / 2)
            yield *_sampled(features, right, promise, chance), WEIGHTS[case.kind]


def _sampled(features, right, promise, chance):
    """The best placed right candidates and the promising wrong ones. Of the others, a few stand for all."""
    wrong = [n for n in np.argsort(-promise, kind="stable") if not right[n]]
    hard, easy = wrong[:HARD_NEGATIVES], wrong[HARD_NEGATIVES:]
    few = chance.sample(easy, min(len(easy), EASY_NEGATIVES))
    found = [n for n in np.argsort(-promise, kind="stable") if right[n]][:MOST_POSITIVES]
    counts = [1] * len(found + hard) + [min(len(easy) / len(few), 8) for _ in few]
    rows = found + hard + few
    return features[rows], right[rows], np.array(counts)


def fit(questions):
    """A softmax over each question's candidates and "none of them", whose score is 0. Any right candidate will do."""
    features, right, counts = (np.concatenate([question[part] for question in questions]) for part in range(3))
    owner = np.repeat(np.arange(len(questions)), [len(question[1]) for question in questions])
    weights = np.array([question[3] for question in questions])[owner]

    def objective(scores, _):
        odds = np.exp(np.clip(scores + START, -30, 30)) * counts
        chances = odds / (1 + np.bincount(owner, odds))[owner]
        targets = odds * right / (np.bincount(owner, odds * right)[owner] + 1e-30)
        return weights * (chances - targets), weights * (np.maximum(chances, targets) * (1 - chances) + 1e-6)

    booster = lightgbm.train(SETTINGS | {"objective": objective}, lightgbm.Dataset(features, right), TREES)
    # As a binary model, its probability p gives the odds p / (1 - p) that the seeker compares.
    first, trees = (
        booster.model_to_string().replace("[objective: custom]", "[objective: binary]").split("\nfeature_names=", 1)
    )
    first = "\n".join(line for line in first.split("\n") if not line.startswith("objective="))
    booster = lightgbm.Booster(model_str=f"{first}\nobjective=binary sigmoid:1\nfeature_names={trees}")
    for leaf in range(booster.dump_model(num_iteration=1)["tree_info"][0]["num_leaves"]):
        booster.set_leaf_output(0, leaf, booster.get_leaf_output(0, leaf) + START)
    return booster


def as_model(booster):
    return lambda features: np.repeat(booster.predict(features, num_threads=1)[:, None], 2, axis=1)


def is_right(value, text):
    if not (value and value.text and text):
        return not text and not (value and value.text)
    sources = (
        {"date"}
        if date_readings(value.text) and not value.text.isdigit()
        else {"amount"}
        if number_readings(value.text)
        else set()
    )
    return is_spelling(Candidate(0, 0, 0, (), value.text, sources), text)


def found_in(prepared, model, examples=None, untyped=False):
    """The values that a record would show."""
    domain = replace(prepared.case.domain, examples=examples or {})
    if untyped:
        domain.fields = {name: replace(wanted, type=None) for name, wanted in domain.fields.items()}
    taught = Seeker(domain, model)
    found = taught.choose(Proposals(prepared.proposals.segments, taught.names) if examples else prepared.proposals, {})
    return {name: value for name, value in found.items() if value.confidence >= LEAST_SHOWN}


def report(title, results, misses=False):
    """`results` are pairs of a case and the values found."""
    right, total, layouts, sure = Counter(), Counter(), defaultdict(list), []
    for case, found in results:
        for name, text in case.truth.items():
            key, verdict = "all" if case.kind == "families" else name, is_right(found.get(name), text)
            right[key] += verdict
            total[key] += 1
            layouts[case.layout].append(verdict)
            sure += [verdict] if name in found and not seeker.is_unsure(found[name]) else []
            if misses and not verdict:
                value = found.get(name)
                print(
                    "   ",
                    case.layout,
                    case.path.name[:8],
                    name,
                    repr(text[:40]),
                    value and (value.text[:40], value.confidence),
                )
    print(f"{title}: {right.total() / total.total():.3f} of {total.total()} values;", end=" ")
    print(f"mean over {len(layouts)} layouts {np.mean([np.mean(each) for each in layouts.values()]):.3f};", end=" ")
    print(f"{len(sure) / total.total():.2f} not in doubt, of which {np.mean(sure):.3f} right")
    print("  " + ", ".join(f"{name} {right[name] / total[name]:.3f}" for name in total))
    if results[0][0].kind == "invoices":
        missing = Value("", "", None, 0, Evidence(""))
        rows = [
            all(is_right(found.get(name), case.truth[name]) for name in CORE if name in case.truth)
            for case, found in results
            if not any(checked(found.get(name, missing), case.domain.fields[name]).doubt for name in CORE)
        ]
        print(f"  {len(rows)} of {len(results)} have no doubt in {', '.join(CORE)}; {sum(rows)} are right in all four")


def corrected(pairs, models, seed):
    """The other documents' results after ten, drawn from those with a wrong value, were corrected."""
    faulty = [(p, [n for n, text in p.case.truth.items() if not is_right(found.get(n), text)]) for p, found in pairs]
    taught = random.Random(seed).sample([each for each in faulty if each[1]], 10)
    examples = defaultdict(list)
    for prepared, names in taught:
        for name in names:
            examples[name] += filter(None, [prepared.example(name)])
    rest = [prepared for prepared, _ in pairs if prepared not in dict(taught)]
    return [(prepared.case, found_in(prepared, models[prepared.case.fold], examples)) for prepared in rest]


def training_rows(prepared):
    chance, seen, rows = random.Random(0), Counter(), []
    for each in prepared:
        case = each.case
        seen[case.layout] += 1
        if seen[case.layout] <= DOCUMENTS_A_LAYOUT[case.kind]:
            rows += [(case.fold, row) for row in rows_of(each, prepared, chance)]
    return rows


def cross_validate(prepared, rows, misses):
    models = [as_model(fit([row for own, row in rows if own != fold])) for fold in range(FOLDS)]
    for kind in ("families", "invoices", "advertising"):
        pairs = [(p, found_in(p, models[p.case.fold])) for p in prepared if p.case.kind == kind]
        report(kind, [(p.case, found) for p, found in pairs], kind in misses)
    report("advertising, no types", [(p.case, found_in(p, models[p.case.fold], untyped=True)) for p, _ in pairs])
    for seed in range(3):
        report(
            f"advertising, ten corrected, draw {seed}",
            corrected(pairs, models, seed),
            "corrected" in misses and not seed,
        )


def save(booster):
    inputs = [("features", FloatTensorType([None, booster.num_feature()]))]
    model = onnxmltools.convert_lightgbm(booster, initial_types=inputs, zipmap=False)
    Path(seeker.__file__).with_name("ranker.onnx").write_bytes(model.SerializeToString())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["validate", "train", "test"])
    parser.add_argument("folder", type=Path, help="holds invoices/, deepform/ and manifest.csv")
    parser.add_argument("families", type=Path, help="the labelled families")
    parser.add_argument("--misses", nargs="*", default=[])
    options = parser.parse_args()
    folder = options.folder
    if options.step == "test":
        tested = [Prepared(folder, case) for case in cases.invoices(folder, "test")]
        report("test invoices", [(p.case, found_in(p, None)) for p in tested], options.misses)
        return
    labelled = [*cases.invoices(folder, "tune"), *cases.advertising(folder), *cases.families(options.families)]
    prepared = [Prepared(folder, case) for case in labelled]
    rows = training_rows(prepared)
    if options.step == "validate":
        cross_validate(prepared, rows, options.misses)
    else:
        save(fit([row for _, row in rows]))


if __name__ == "__main__":
    main()
