"""A seeded fuzz run over the readers, on mutations of our own examples.

    python -m benchmarks.fuzz [SECONDS [SEED]]

Every case must give a document or a ReadError, soon and in bounded memory. The others are saved, and counted.
"""

import copy
import faulthandler
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import report
from docglean.errors import ReadError
from docglean.readers import read

SLOW_CPU_SECONDS = 5
HANG_SECONDS = 120
RUNAWAY_MEGABYTES = 1000
NUMBERS = (b"0", b"-1", b"1", b"9", b"255", b"65536", b"2147483647", b"99999999999999999999", b"1e999", b"nan", b"")
WORDS = (b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x01\0\0\0", b"\xff\xff", b"\0\x80")

Mutator = Callable[[random.Random], bytes]


def run(quick: bool) -> None:
    if fuzz(10 if quick else 600, seed=1):
        raise SystemExit("the fuzz run found faults")


def fuzz(seconds: float, seed: int) -> int:
    """The number of distinct faults. Case n of a seed is the same in every run."""
    import psutil

    mutators, outcomes, faults, folder = list(_mutators().items()), Counter(), set(), None
    process, peak, slowest, deadline, number = psutil.Process(), 0.0, 0.0, time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        name, mutate = mutators[number % len(mutators)]
        data, fault, started = mutate(random.Random(f"{seed} {number}")), "", time.process_time()
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            _read(data, hidden=number % 3 == 0)
            outcomes["read"] += 1
        except ReadError:
            outcomes["refused"] += 1
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {place.filename}:{place.lineno}"
        faulthandler.cancel_dump_traceback_later()
        spent, megabytes = time.process_time() - started, process.memory_info().rss / 2**20
        slowest, peak = max(slowest, spent), max(peak, megabytes)
        if spent > SLOW_CPU_SECONDS or megabytes > RUNAWAY_MEGABYTES:
            fault = f"{name} took too much time or memory"
        if fault and fault not in faults:
            faults.add(fault)
            folder = folder or Path(tempfile.mkdtemp(prefix="docglean-fuzz-"))
            (folder / f"{number}.{name}").write_bytes(data)
            print(f"{folder / f'{number}.{name}'}: {fault}", flush=True)
        number += 1
    for outcome, count in outcomes.items():
        report(f"Fuzz: cases {outcome}", count)
    report("Fuzz: slowest case", slowest, "CPU s")
    report("Fuzz: most memory held after a case", peak, "MB")
    report("Fuzz: distinct faults", len(faults))
    return len(faults)


def _read(data: bytes, hidden: bool) -> None:
    document = read(data, hidden=hidden)
    for number in document.end_numbers:
        # Recognition is another project's code, and would take all the time.
        if not document.glance(number).needs_ocr:
            document.blocks([number])


def _mutators() -> dict[str, Mutator]:
    from tests.builders import docx, flowing
    from tests.builders.pdf import Pdf
    from tests.builders.scans import Paper, saved

    with zipfile.ZipFile(docx.SAMPLES / "sample.odt") as archive:
        odt = {name: archive.read(name) for name in ("content.xml", "styles.xml", "meta.xml")}
    word = docx.sample()
    doc, rtf = ((docx.SAMPLES / f"sample.{suffix}").read_bytes() for suffix in ("doc", "rtf"))
    page = Pdf(pageCompression=0).text(72, 72, "Moon garden permit", 18).text(72, 100, "1. Dig the beds\n2. Plant them")
    pdf = page.table([72, 200, 400], 200, [["Owner", "Ann Example"], ["Budget", "200"]]).data()
    paper = Paper(144, 72).text(10, 30, "Permit").box(5, 5, 130, 60).image
    images = [saved(paper, format) for format in ("PNG", "JPEG", "TIFF")]
    chunked = docx.parts('<w:altChunk r:id="chunk"/>', chunk=flowing.WEB_PAGE)

    def one_part(parts: dict[str, bytes], chance: random.Random) -> dict[str, bytes]:
        name = chance.choices(list(parts), [len(part) for part in parts.values()])[0]
        return parts | {name: _markup(parts[name], chance)}

    return {
        "docx": lambda chance: docx.zipped(one_part(word, chance)),
        "chunk.docx": lambda chance: docx.zipped(one_part(chunked, chance)),
        "zip": lambda chance: _binary(docx.zipped(word), chance),
        "flat.xml": lambda chance: _markup(docx.flat_opc(word), chance),
        "2003.xml": lambda chance: _markup(flowing.WORD_2003, chance),
        "odt": lambda chance: docx.zipped(one_part(odt, chance)),
        "doc": lambda chance: _binary(doc, chance),
        "rtf": lambda chance: _tokens(rtf, rb"(\\[a-z]+|[{}])", chance),
        "pdf": lambda chance: _tokens(pdf, rb"(\s)", chance) if chance.random() < 0.8 else _binary(pdf, chance),
        "image": lambda chance: _binary(chance.choice(images), chance, reach=300),
    }


def _binary(data: bytes, chance: random.Random, reach: int | None = None) -> bytes:
    """Overwrites in place, mostly where the bytes are not padding."""
    changed = bytearray(data)
    for _ in range(chance.choice((1, 2, 4, 16))):
        places = [chance.randrange(reach or len(data)) for _ in range(4)]
        at = next((place for place in places if data[place] not in (0, 255)), places[0])
        new = chance.choice(WORDS) if chance.random() < 0.4 else chance.randbytes(1)
        changed[at : at + len(new)] = new
    return bytes(changed[: chance.randrange(len(data))] if chance.random() < 0.05 else changed)


def _tokens(data: bytes, boundary: bytes, chance: random.Random) -> bytes:
    """Drops, copies and renumbers the pieces between boundaries."""
    pieces = re.split(boundary, data)
    for _ in range(chance.choice((1, 2, 4, 16))):
        at = chance.randrange(len(pieces))
        renumbered = re.sub(rb"[0-9]+", chance.choice(NUMBERS), pieces[at])
        pieces[at] = chance.choice((b"", renumbered, renumbered, pieces[at] + chance.choice(pieces), pieces[at] * 50))
    return b"".join(pieces)


def _markup(data: bytes, chance: random.Random) -> bytes:
    """Mostly changes that leave the XML well-formed, since those get past the parser."""
    from lxml import etree

    if chance.random() < 0.15:
        return _tokens(data, rb"(<[^>]*>)", chance)
    root = etree.fromstring(data)
    for _ in range(chance.choice((1, 2, 4, 16))):
        elements = list(root.iter("*"))
        element, other, action = chance.choice(elements), chance.choice(elements), chance.randrange(5)
        if action < 2 and element.attrib:
            element.set(chance.choice(element.keys()), chance.choice([*NUMBERS, *other.values()]))
        elif action == 2:
            element.tag = other.tag
        elif action == 3 and other is not root:
            element.insert(chance.randint(0, len(element)), copy.deepcopy(other))
        elif element is not root:
            element.getparent().remove(element)
    return etree.tostring(root)


if __name__ == "__main__":
    sys.exit(bool(fuzz(float(sys.argv[1]) if sys.argv[1:] else 600, int(sys.argv[2]) if sys.argv[2:] else 1)))
