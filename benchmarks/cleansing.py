"""What a release hides, what it keeps, and how long it takes.

The check shares no code with the cleanser: it unzips, calls pdftotext and tesseract, and reads the database's bytes.
It is also run on the originals, to show that it finds the names that are there.
"""

import html
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.measure import SHARED, cpu_seconds, docglean, report

CORPORA = SHARED / "corpora"
THESES = range(251, 351)
"""The title pages on which no model of ours is trained."""
PEOPLE_FIELDS = {
    *("Project Leads", "Chairperson", "Minute Taker", "Present", "Primary AE", "Buying Contact", "Account Executive"),
    *("主持人", "记录人", "参加者", "参加人员", "会议主持人", "会议参与人员"),
}
PEOPLE_COLUMNS = {"Name", "Pessoa"}
SALES_OFFICE = re.compile(r"House|Katz|Telerep|Millennium|Continental|HRP|\d", re.IGNORECASE)
"""Some stations enter an office as their account executive."""


def words_of(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+", plain)


def labels_of(corpus: Path) -> list[dict]:
    return [json.loads(line) for line in (corpus / "labels.jsonl").read_text("utf-8").splitlines()]


def labelled_people(corpus: Path) -> set[str]:
    entries = []
    for label in labels_of(corpus):
        entries += label["fields"].get("creator", [])
        for name, value in label["fields"].items():
            if name in PEOPLE_FIELDS:
                entries += re.split(r"[,;、&]| and |(?<=[\u3400-\u9fff]{2}) ", re.sub(r"\(.*?\)", ",", str(value)))
            elif isinstance(value, dict) and (columns := PEOPLE_COLUMNS & set(value["columns"])):
                entries += [row[value["columns"].index(min(columns))] for row in value["rows"]]
    return {entry.strip() for entry in entries if words_of(entry) and not SALES_OFFICE.search(entry)}


def output_of(*command: object) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(list(map(str, command)), capture_output=True, check=True, env=environment)
    return done.stdout.decode(errors="replace")


def texts_of(path: Path) -> Iterator[str]:
    """Every way of reading a file."""
    if zipfile.is_zipfile(path) and path.suffix.lower() != ".doc":
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                part = archive.read(name).decode(errors="replace")
                yield from (name, html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</[\w:]*\b[ph]>", "\n", part))))
                # In the file's order: in any other, two unrelated codes may meet and spell a short name.
                yield html.unescape("\n".join(dict.fromkeys(re.findall(r'="([^"]*)"', part))))
    elif path.suffix == ".pdf":
        yield from (output_of("pdftotext", "-raw", path, "-"), output_of("pdfinfo", path))
    else:
        data = path.read_bytes()
        yield from (data.decode(errors="replace").replace("\\n", " ").replace("\\t", " "), path.name)
        yield data.decode("utf-16-le", "replace") if path.suffix.lower() == ".doc" else ""


def found_in(folder: Path, people: set[str]) -> tuple[set[str], set[str]]:
    """The people whose names are in some file, in either order; and those whose capitalised surnames are."""
    named, surnamed = set(), set()
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix not in (".jsonl", ".md"):
            text = "\n".join(texts_of(path))
            spaced, printed = f" {' '.join(words_of(text))} ", set(re.findall(r"\w+", text))
            for person in people:
                words = [word for word in words_of(person) if word not in ("jr", "iii", "ii")]
                forms = [words, words[-1:] + words[:-1], words[:1] + words[1:][-1:], words[1:][-1:] + words[:1]]
                is_chinese = len(words[0]) == 1 and not words[0].isascii()
                is_long = len(words[-1]) > 2
                if any(
                    f" {' '.join(form)} " in spaced for form in (forms if is_long and not is_chinese else forms[:1])
                ):
                    named.add(person)
                if is_long and {words[-1].title(), words[-1].upper()} & printed:
                    surnamed.add(person)
    return named, surnamed


def body_of(path: Path) -> str:
    if path.suffix == ".pdf":
        return output_of("pdftotext", "-raw", path, "-").replace("-\n", "")
    if path.suffix.lower() == ".doc":
        return docglean("read", path)
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"content\.xml|word/(doc|head|foot).*\.xml", name)]
        xml = "".join(archive.read(name).decode() for name in names)
    xml = re.sub(r"<w:(instrText|fldData|binData)\b.*?</w:\1>", "", xml, flags=re.DOTALL)
    return html.unescape(
        re.sub(r"<[^>]*>", "", re.sub(r"</[\w:]*\b[ph]>|<\w+:(?:tab|br|s|line-break)\b[^>]*>", " ", xml))
    )


def copies_of(collection: Path, release: Path) -> dict[str, Path]:
    """Each original's path with its copy."""
    old_paths = json.loads(max(collection.glob("cleansing/*/key.json"), key=os.path.getmtime).read_bytes())["paths"]
    with closing(sqlite3.connect(release / "docglean.db")) as db:
        return {old_paths[path]: release / place for path, place in db.execute("SELECT path, location FROM files")}


def check_corpus(corpus: Path, collection: Path, release: Path) -> None:
    people = labelled_people(corpus)
    named, surnamed = found_in(release, people)
    report(f"{corpus.name}: labelled people", len(people))
    report(f"{corpus.name}: found in the originals", len(found_in(corpus, people)[0]))
    report(f"{corpus.name}: found in the release", len(named), ", ".join(sorted(named)))
    report(f"{corpus.name}: whose last word is there with a capital", len(surnamed), ", ".join(sorted(surnamed)))
    check_words(corpus, collection, release)


def check_words(corpus: Path, collection: Path, release: Path) -> None:
    # Every other person's name counts as a word that should have stayed, so the share is a lower bound.
    sensitive = {word for person in labelled_people(corpus) for word in words_of(person)}
    kept, total = Counter[str](), Counter[str]()
    garbled = []
    for path, copy in copies_of(collection, release).items():
        original = words_of(re.sub(r"\S+@\S+", " ", body_of(corpus / path)))
        before = Counter(word for word in original if word not in sensitive)
        family = path.partition("/")[0]
        remaining = (before & Counter(words_of(body_of(copy)))).total()
        # A PDF whose fonts have no meanings gives pdftotext stray letters, and its copy has the words that OCR read.
        if 2 * sum(len(word) == 1 and word.isascii() for word in original) > len(original):
            garbled.append((path, remaining, before.total()))
            continue
        kept[family] += remaining
        total[family] += before.total()
    report(f"{corpus.name}: other words that remain", 100 * kept.total() / total.total(), "%")
    share = (kept.total() + sum(file[1] for file in garbled)) / (total.total() + sum(file[2] for file in garbled))
    report(f"{corpus.name}: with the {len(garbled)} originals whose text is garbled", 100 * share, "%")
    lowest = min(+total, key=lambda family: kept[family] / total[family])
    report(f"{corpus.name}: the same in its lowest family", 100 * kept[lowest] / total[lowest], f"% ({lowest})")


def check_pictures(corpus: Path, collection: Path, release: Path) -> None:
    """Reads the pages of the scanned reports that name their authors, as a person would see them."""
    copies, before, after = copies_of(collection, release), [], []
    for label in labels_of(corpus):
        if label.get("text", "digital") != "digital" and label["file"] in copies:
            people = label["fields"].get("creator", [])
            surnames = {[word for word in words_of(person) if len(word) > 2 and word != "iii"][-1] for person in people}
            for found, path in ((before, corpus / label["file"]), (after, copies[label["file"]])):
                seen = {word for page in label["metadata_pages"] for word in words_of(picture_text(path, page))}
                found += sorted(surnames & seen)
    report(f"{corpus.name}: authors' surnames that OCR sees in the scans", len(before))
    report(f"{corpus.name}: and in their copies", len(after), ", ".join(after))


def picture_text(pdf: Path, page: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        output_of("pdftoppm", "-gray", "-r", 150, "-f", page, "-singlefile", pdf, Path(folder) / "page")
        return output_of("tesseract", Path(folder) / "page.pgm", "-", "--psm", 6)


def shown_words(person: str, text: str, transcript: str) -> list[str]:
    """The words of a name that a text has, even if misread, more often than the page has them outside the name."""
    name, read = words_of(person), words_of(text)
    others = f" {' '.join(words_of(transcript))} ".replace(f" {' '.join(name)} ", "  ").split()

    def count(word: str, among: list[str]) -> int:
        return sum(
            word == other or (len(word) > 4 and SequenceMatcher(None, word, other).ratio() > 0.8) for other in among
        )

    return [
        word for word in name if len(word) > 1 and word not in ("jr", "iii") and count(word, read) > count(word, others)
    ]


def check_theses(collection: Path, release: Path) -> None:
    labels = {Path(label["file"]).name: label for label in labels_of(CORPORA / "public/etd500")}
    missed, count, kept, total = [], 0, 0, 0
    for path, copy in copies_of(collection, release).items():
        label = labels[Path(path).name]
        picture = picture_text(copy, 1)
        layer = output_of("pdftotext", "-raw", copy, "-")
        for person in label["fields"].get("creator", []):
            count += 1
            if left := [word for text in (layer, picture) for word in shown_words(person, text, label["transcript"])]:
                missed.append(f"{Path(path).stem} {left[0]}")
        names = words_of(" ".join(label["page"]["author"] + label["page"]["advisor"]))
        before = Counter(word for word in words_of(label["transcript"]) if word not in names)
        kept, total = kept + (before & Counter(words_of(layer))).total(), total + before.total()
    report(f"theses: of {count} authors, hidden in full", 100 * (1 - len(missed) / count), f"% {', '.join(missed)}")
    report("theses: other words of the true text that remain", 100 * kept / total, "%")


def timed_release(name: str, sources: list[Path], folder: Path) -> tuple[Path, Path]:
    collection, release = folder / name, folder / f"{name}-release"
    docglean("harvest", *sources, "--into", collection)
    seconds = cpu_seconds(lambda: docglean("cleanse", collection, "--into", release, "--workers", 0))
    report(f"{name}: cleansing, with the pages that the harvest did not read", seconds, "CPU s")
    return collection, release


def run(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for corpus in (CORPORA / "families", CORPORA / "reports"):
            families = sorted(path for path in corpus.iterdir() if path.is_dir())
            made = timed_release(corpus.name, families[2:4] if quick else families, folder)
            check_corpus(corpus, *made)
            if corpus.name == "reports":
                check_pictures(corpus, *made)
        pages = [CORPORA / f"public/etd500/pages/{number}.tif" for number in THESES[:: 10 if quick else 1]]
        check_theses(*timed_release("theses", pages, folder))
