"""Content Harvester's own method beside ours, on the families, with the measures of its Table 1.

The baseline follows the paper's sections 4 and 5.3. Paragraphs that are neither rare nor abundant are its markers,
k-means over their presence gives the groups, and a value runs from a marker to the next. It is told the true
number of groups, and it reads the files with our readers. A tag is a labelled field. The baseline knows no aliases,
so it has one landmark a tag by construction.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.feature_extraction import DictVectorizer

import docglean
from benchmarks.measure import SHARED, cpu_seconds, report
from benchmarks.measure import docglean as command
from docglean.document import paragraphs_of
from docglean.templates.files import load_template
from docglean.text import squeeze

FAMILIES = SHARED / "corpora/families"
LOWER, UPPER = 0.4, 1.6
"""The paper's thresholds: a marker's frequency is within 60% of the number of documents."""


def markers(documents: list[list[str]], size: float) -> set[str]:
    counts = Counter(text for paragraphs in documents for text in paragraphs)
    return {text for text, count in counts.items() if count > 1 and LOWER * size <= count <= UPPER * size}


def segments(paragraphs: list[str], marks: set[str]) -> dict[str, dict[str, str]]:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for text in paragraphs:
        if text in marks:
            current = []
            values.setdefault(text, current)
        else:
            current.append(text)
    return {label: {"label": label, "text": "\n".join(lines)} for label, lines in values.items()}


def content_harvester(files: list[Path], count: int) -> list[dict]:
    texts = [[squeeze(p.text) for p in paragraphs_of(docglean.read(f).blocks()) if p.text.strip()] for f in files]
    pool = markers(texts, len(files) / count)
    vectors = DictVectorizer(sparse=False).fit_transform([dict.fromkeys(pool.intersection(t), 1) for t in texts])
    clusters = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
    members = [[t for t, found in zip(texts, clusters, strict=True) if found == n] for n in range(count)]
    marks = [markers(documents, len(documents)) for documents in members]
    return [
        {"path": str(file), "group": f"cluster-{n}", "fields": segments(paragraphs, marks[n])}
        for file, paragraphs, n in zip(files, texts, clusters, strict=True)
    ]


def show(method: str, records: list[dict], seconds: float, scratch: Path) -> None:
    results = scratch / "results.jsonl"
    lines = [json.dumps({**r, "path": "/".join(Path(r["path"]).parts[-2:])}) for r in records]
    results.write_text("\n".join(lines), encoding="utf-8")
    scored = [sys.executable, str(SHARED / "score.py"), "families", "--results", str(results)]
    last = subprocess.run(scored, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()[-1]
    figures = dict(pair.split("=") for pair in last.split())
    report(f"{method}: grouping", float(figures["grouping"]), "adjusted Rand")
    report(f"{method}: tags found exactly", float(figures["exact"]))
    report(f"{method}: time", 1000 * seconds / len(records), "CPU ms a document")


def run(quick: bool) -> None:
    files = sorted(FAMILIES.glob("*/*"))
    with tempfile.TemporaryDirectory() as folder:
        scratch, theirs = Path(folder), []
        seconds = cpu_seconds(lambda: theirs.extend(content_harvester(files, len({f.parent for f in files}))))
        show("Content Harvester", theirs, seconds, scratch)
        collection = scratch / "collection"
        seconds = cpu_seconds(lambda: command("harvest", *{f.parent for f in files}, "--into", collection))
        ours = [json.loads(line) for line in command("export", collection, "--format", "jsonl").split("\n") if line]
        show("docglean", ours, seconds, scratch)
        templates = [load_template(path) for path in (collection / "templates").glob("*.yaml")]
        labels = [len(field.label) for template in templates for field in template.fields.values() if field.label]
        report("docglean: landmarks a tag", sum(labels) / len(labels))
