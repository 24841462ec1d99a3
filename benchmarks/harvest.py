"""The whole harvest through the command, beside peers that only read the same files."""

import compileall
import io
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from importlib import resources
from pathlib import Path

from benchmarks.corpus import write_forms, write_reports
from benchmarks.measure import SHARED, cpu_seconds, docglean, report

TEMPLATES = 10
_TEXT = re.compile(rb"(<w:t(?: [^>]*)?>[^<]*)(</w:t>)")


def run(quick: bool) -> None:
    # As an installation does; otherwise every process may spend its first moments compiling.
    compileall.compile_dir(Path(str(resources.files("docglean"))), quiet=1)
    _start_up()
    count = 400 if quick else 2000
    with tempfile.TemporaryDirectory() as scratch:
        forms, real, reports = (Path(scratch, name) for name in ("forms", "real", "reports"))
        write_forms(forms, count, TEMPLATES)
        _compare("made-up DOCX", forms, "python-docx", _python_docx, _parse_only)
        if _write_real_forms(real, count):
            _compare("real DOCX", real, "python-docx", _python_docx, _parse_only)
        write_reports(reports, count // 2)
        _compare("made-up reports", reports, "PyMuPDF", _pymupdf, _text_only)


def _start_up() -> None:
    def best(*arguments: str) -> float:
        job = partial(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)
        return min(cpu_seconds(job) for _ in range(10))

    report("docglean --help, beyond bare Python", best("-m", "docglean", "--help") - best("-c", "pass"), "s")


def _compare(
    name: str, folder: Path, peer: str, read: Callable[[Path], object], floor: Callable[[Path], object]
) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    into = folder.with_suffix(".collection")
    first = cpu_seconds(partial(docglean, "harvest", folder, "--into", into))
    again = cpu_seconds(partial(docglean, "harvest", folder, "--into", into))
    # The index is built by the first search, and is counted as part of the harvest.
    whole = first + cpu_seconds(partial(docglean, "search", into, "report"))

    def each(function: Callable[[Path], object]) -> float:
        function(files[0])  # the peer's import is not held against it
        return cpu_seconds(lambda: [None for path in files if function(path) is None])

    theirs = each(read)
    report(f"{len(files):,} {name}: harvest", first, "s")
    report("  with the search index", whole, "s")
    report(f"  {peer}, only reading", theirs, "s")
    report("  the floor, only parsing", each(floor), "s")
    report(f"  harvest and index, as a share of {peer}", whole / theirs)
    report("  a harvest with nothing changed, as a share of the first", again / first)


def _python_docx(path: Path) -> object:
    import docx

    document = docx.Document(str(path))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return [paragraph.text for paragraph in document.paragraphs], cells


def _parse_only(path: Path) -> object:
    from lxml import etree

    with zipfile.ZipFile(path) as archive:
        return etree.fromstring(archive.read("word/document.xml"))


def _pymupdf(path: Path) -> object:
    import pymupdf

    with pymupdf.open(path) as document:
        return [
            page.get_text("dict", flags=pymupdf.TEXTFLAGS_DICT & ~pymupdf.TEXT_PRESERVE_IMAGES) for page in document
        ]


def _text_only(path: Path) -> object:
    import pypdfium2

    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def _write_real_forms(folder: Path, count: int) -> bool:
    """The shared families' Word files that python-docx can read, each copy with a number of its own at its end."""
    originals = []
    for path in sorted((SHARED / "corpora/families").rglob("*.docx")):
        try:
            _python_docx(path)
        except Exception:  # the peer raises all sorts on real files
            continue
        with zipfile.ZipFile(path) as archive:
            shell = io.BytesIO()
            with zipfile.ZipFile(shell, "w", zipfile.ZIP_DEFLATED) as rest:
                for name in set(archive.namelist()) - {"word/document.xml"}:
                    rest.writestr(name, archive.read(name))
            originals.append((shell.getvalue(), archive.read("word/document.xml")))
    folder.mkdir()
    random.Random(0).shuffle(originals)
    for number in range(count if originals else 0):
        package, xml = originals[number % len(originals)]
        *_, last = _TEXT.finditer(xml)
        path = folder / f"{number}.docx"
        path.write_bytes(package)
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", b"%b %d%b" % (xml[: last.end(1)], number, xml[last.end(1) :]))
    return bool(originals)
