"""What the SF 298 and DOT reports lose when they arrive as skewed 200 dpi scans."""

import json
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image

from benchmarks.measure import SHARED, report

REPORTS = SHARED / "corpora/reports"
FAMILIES = ("sf298", "dot-1700")
DPI = 200
SKEW = (0.4, 1.5)
"""Degrees, either way."""


def scan(source: Path, target: Path) -> None:
    """Writes the file as grey JPEG pages with no text, each with a skew of its own."""
    chance = random.Random(source.name)
    pages = []
    for page in pypdfium2.PdfDocument(source):
        picture = page.render(DPI / 72, grayscale=True).to_pil().convert("L")
        angle = chance.uniform(*SKEW) * chance.choice((-1, 1))
        pages.append(picture.rotate(angle, Image.Resampling.BILINEAR, fillcolor=255))
    target.parent.mkdir(parents=True, exist_ok=True)
    pages[0].save(target, save_all=True, append_images=pages[1:], resolution=DPI, quality=60)


def scores(labels: Path, files: Path) -> dict[str, float]:
    product = shlex.join([sys.executable, "-m", "docglean"])
    options = ["--labels", labels, "--files", files, "--command", product]
    command = [sys.executable, SHARED / "score.py", "reports", *options]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return {name: float(figure) for name, figure in (pair.split("=") for pair in output.splitlines()[-1].split())}


def run(quick: bool) -> None:
    cases = [json.loads(line) for line in (REPORTS / "labels.jsonl").read_text("utf-8").splitlines()]
    cases = [case for case in cases if case["family"] in FAMILIES][:: 16 if quick else 1]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        labels = folder / "labels.jsonl"
        labels.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
        for case in cases:
            scan(REPORTS / case["file"], folder / case["file"])
        before, after = scores(labels, REPORTS), scores(labels, folder)
    for name in ("title", "creator", "date", "identifier", "ok_right", "ok_share"):
        report(f"{len(cases)} reports with forms, as they are: {name}", before[name])
        report(f"{len(cases)} reports with forms, as 200 dpi scans: {name}", after[name])
