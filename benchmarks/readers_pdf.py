"""The PDF reader beside pdfplumber and PyMuPDF, on the digital reports of the shared corpus."""

import io
import json
from functools import partial

from benchmarks.measure import SHARED, cpu_seconds, report
from docglean.readers.pdf import read_pdf

LAID_OUT = 3
"""Pages of each report that are laid out: a harvest needs a cover, a title page and a form."""


def run(quick: bool) -> None:
    import pdfplumber
    import pymupdf

    def ours(data: bytes, numbers: list[int], glanced: list[int]) -> None:
        document = read_pdf(data)
        for number in glanced:
            document.glance(number)
        document.blocks(numbers)

    def plumber(data: bytes, numbers: list[int]) -> None:
        with pdfplumber.open(io.BytesIO(data), pages=numbers) as document:
            for page in document.pages:
                page.extract_words(extra_attrs=["fontname", "size"])

    def mupdf(data: bytes, numbers: list[int]) -> None:
        with pymupdf.open(stream=data) as document:
            for number in numbers:
                # Without this flag PyMuPDF also copies every picture, which we do not.
                document[number - 1].get_text("dict", flags=pymupdf.TEXTFLAGS_DICT & ~pymupdf.TEXT_PRESERVE_IMAGES)

    seconds = dict.fromkeys(["layout", "words", "harvest", "mupdf"], 0.0)
    pages = 0
    reports = _reports(quick)
    for data, ends in reports:
        first = ends[:LAID_OUT]
        pages += len(first)
        seconds["layout"] += cpu_seconds(partial(ours, data, first, []))
        seconds["words"] += cpu_seconds(partial(plumber, data, first))
        seconds["harvest"] += cpu_seconds(partial(ours, data, first, ends))
        seconds["mupdf"] += cpu_seconds(partial(mupdf, data, ends))
    report(f"PDF layout, {pages} pages", 1000 * seconds["layout"] / pages, "ms a page")
    report("pdfplumber, words only", 1000 * seconds["words"] / pages, "ms a page")
    report("PDF layout: times as fast as pdfplumber", seconds["words"] / seconds["layout"])
    report(f"Text of the end pages and layout of {LAID_OUT}", 1000 * seconds["harvest"] / len(reports), "ms a report")
    report('PyMuPDF get_text("dict") of the end pages', 1000 * seconds["mupdf"] / len(reports), "ms a report")
    report("PDF reading for a harvest: times PyMuPDF's time", seconds["harvest"] / seconds["mupdf"])


def _reports(quick: bool) -> list[tuple[bytes, list[int]]]:
    """Each report's bytes, and those of its end pages that hold text: no peer here does OCR."""
    folder = SHARED / "corpora" / "reports"
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    found = []
    for label in [label for label in labels if label["text"] == "digital"][:: 4 if quick else 1]:
        data = (folder / label["file"]).read_bytes()
        document = read_pdf(data)
        found.append((data, [number for number in document.end_numbers if not document.glance(number).needs_ocr]))
    return found
