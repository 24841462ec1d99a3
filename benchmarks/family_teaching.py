"""docglean's command line, which after a harvest corrects one value of each faulty column, as a user would."""

import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import docglean
from benchmarks.family_losses import columns_of, scored_field
from docglean.publish.jsonl import as_data
from training.families.targets import scorer


def typed(value):
    """A labelled value as a user would give it."""
    if isinstance(value, dict):
        return "\n".join("\t".join(row) for row in [value["columns"], *value["rows"]])
    return "\n".join(value) if isinstance(value, list) else value


def correct_family(collection, cases, paths):
    for key, column in columns_of(cases).items():
        records = [as_data(collection.record(path)) for path in paths]
        name, wrong = scored_field(key, column, [scorer().with_first_rows(record["fields"]) for record in records])
        if wrong:
            label = next(label for label in cases[wrong[0]]["fields"] if scorer().label_key(label) == key)
            field = name if name and "/" not in name else label
            try:
                [made] = collection.correct(
                    paths[wrong[0]], field, typed(column[wrong[0]]), teach=True, new=not name
                ).proposals
                note = f"{made.note}: {made.rule}"
            except docglean.DocgleanError as error:
                note = str(error)
            print(f"taught {cases[0]['family']}, {label}, {len(wrong)} of {len(column)} wrong: {note}", file=sys.stderr)


if __name__ == "__main__":
    subprocess.run([sys.executable, "-m", "docglean", *sys.argv[1:]])
    if sys.argv[1] == "harvest":
        pool, families = Path(sys.argv[2]), defaultdict(list)
        for case in json.loads(Path(os.environ["FAMILY_TRUTH"]).read_text()):
            families[case["family"]].append(case)
        opened = docglean.Collection(sys.argv[4])
        for members in families.values():
            names = [hashlib.sha256(c["file"].encode()).hexdigest()[:12] + Path(c["file"]).suffix for c in members]
            correct_family(opened, members, [pool / name for name in names])
