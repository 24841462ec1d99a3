"""Small Word files of a few made-up forms, and ways to look at what a harvest made of them."""

import io
import random
import zipfile
from pathlib import Path

from msgspec.structs import replace

from docglean.record import Evidence, Record, Value
from docglean.store import Store

REQUEST = ("Repair Request", ["Ticket", "Building", "Fault", "Reported by", "Remedy", "Parts used"])
VISIT = ("Visit Note", ["Visitor", "Purpose", "Host", "Badge", "Vehicle"])
_WORDS = ["amber", "brook", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "juniper", "knoll", "larch"]
_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>'
)


def answer(label: str, number: int) -> str:
    """What document `number` has under a label."""
    return f"{' '.join(random.Random(f'{label} {number}').sample(_WORDS, 3))} {number}"


def form(kind: tuple[str, list[str]], number: int, **answers: str) -> bytes:
    """A caption over a table of labels and values."""

    def paragraph(text: str, bold: bool) -> str:
        return f"<w:p><w:r><w:rPr>{'<w:b/>' if bold else ''}</w:rPr><w:t>{text}</w:t></w:r></w:p>"

    caption, labels = kind
    rows = "".join(
        f"<w:tr><w:tc>{paragraph(label, True)}</w:tc>"
        f"<w:tc>{paragraph(answers.get(label, answer(label, number)), False)}</w:tc></w:tr>"
        for label in labels
    )
    body = f"<w:document {_W}><w:body>{paragraph(caption, True)}<w:tbl>{rows}</w:tbl></w:body></w:document>"
    return archive({"_rels/.rels": _RELATIONS.encode(), "word/document.xml": body.encode()})


def archive(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as opened:
        for name, data in members.items():
            opened.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def fill(folder: Path, kind: tuple[str, list[str]], numbers: range) -> Path:
    """Write files such as `repair-3.docx`."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"{kind[0].split()[0].lower()}-{number}.docx").write_bytes(form(kind, number))
    return folder


def records(collection: Path) -> dict[str, Record]:
    """The records by path, without their datestamps."""
    with Store.open(collection) as store:
        return {record.path: replace(record, datestamp="") for record in store.records()}


def sizes(collection: Path) -> dict[str | None, int]:
    with Store.open(collection) as store:
        return {group.name: group.size for group in store.groups()}


def correct(collection: Path, file: str, field: str, text: str) -> str:
    """Store a correction, and return the record's id."""
    with Store.open(collection) as store:
        record = store.find(file)
        store.corrections.set(record.id, field, Value("", text, text, 1.0, Evidence("typed")))
        return record.id
