"""Teaching by example, on the families: a field's rule is deleted, and taught again from one or two known values.

The first example is the document with the lowest id, and the second is the first one that is then still wrong.
The figure is the share of the other documents' values that come out right, whatever their case and punctuation.
"""

import json
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from statistics import fmean, median

from msgspec.structs import replace

from benchmarks.measure import SHARED, cpu_seconds, report
from docglean.learn.examples import SAMPLE, Example, Specimen, teach
from docglean.learn.examples.trials import Candidate, Trial
from docglean.operations.corrections.values import places_in
from docglean.operations.harvest import harvest
from docglean.store import Store
from docglean.templates.model import Template
from docglean.text import label_key, letters

FAMILIES = SHARED / "corpora/families"
FEWEST_VALUES = 4
FIELD = "taught"


def wrong_after(template: Template, given: list[tuple[Specimen, str]], rest: list[tuple[Specimen, str]]) -> list:
    """Those of the rest that the taught rule gets wrong."""
    examples = [Example(specimen, text, places_in(specimen.document, text, None)) for specimen, text in given]
    taught = teach(template, FIELD, examples, [specimen for specimen, _ in rest[:SAMPLE]], None).template
    if taught is None:
        return rest
    trial = Trial(taught, FIELD, Candidate(taught.fields[FIELD], 0))
    return [(s, text) for s, text in rest if not (value := trial.value(s)) or letters(value.text) != letters(text)]


def shares(template: Template, known: list[tuple[Specimen, str]]) -> tuple[float, float]:
    """The share that is right after one example, and after two."""
    first, *rest = known
    wrong = wrong_after(template, [first], rest)
    if not wrong:
        return 1.0, 1.0
    others = [case for case in rest if case is not wrong[0]]
    still = wrong_after(template, [wrong[0], first], others)
    # Where the second example teaches nothing, the first rule stays.
    return 1 - len(wrong) / len(rest), 1 - (len(wrong) - 1 if still is others else len(still)) / len(others)


def measure(store: Store) -> None:
    templates = {template.name: template for template in store.templates.load()}
    values = defaultdict(list)
    with ExitStack() as stack:
        cases = map(json.loads, (FAMILIES / "labels.jsonl").read_text("utf-8").splitlines())
        found = [(store.find(FAMILIES / case["file"]), case) for case in cases if (FAMILIES / case["file"]).exists()]
        for record, case in sorted(found, key=lambda pair: pair[0].id):
            specimen = Specimen(stack.enter_context(store.document(record.id)), record.path, None)
            for label, text in case["fields"].items():
                if isinstance(text, str) and letters(text) and record.group in templates:
                    values[record.group, label].append((specimen, text))
        results, seconds = {}, []
        for (group, label), known in values.items():
            if len(known) >= FEWEST_VALUES:
                fields = templates[group].fields.items()
                kept = {name: rule for name, rule in fields if label_key(label) not in map(label_key, rule.label)}
                template = replace(templates[group], fields=kept)
                seconds.append(
                    cpu_seconds(lambda t=template, k=known, n=(group, label): results.update({n: shares(t, k)}))
                )
    report("fields taught again", len(results))
    report("other values right after one example", fmean(one for one, _ in results.values()))
    report("other values right after at most two", fmean(two for _, two in results.values()))
    report("search for a field, median", median(seconds), "CPU s")
    report("search for a field, longest", max(seconds), "CPU s")
    for (group, label), (_, two) in results.items():
        if two < 0.8:
            report(f"  {group}: {label}"[:64], two)


def run(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        harvest(FAMILIES, folder, workers=0)
        with Store.open(folder) as store:
            measure(store)
