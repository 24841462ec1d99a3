"""Collections as released versions wrote them. For each version, add one: `python -m tests.builders.versions`.

The sources lie on fsspec's memory file system, so that the archive holds no path of the machine that made it.
"""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import fsspec

import docglean

VERSIONS = Path(__file__).parents[1] / "versions"
EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCE = "memory://examples"
DELETED = "minutes/meeting-6.docx"

_OWN_FILES = {
    "domain.yaml": "fields:\n  cost: {synonyms: Estimated cost, type: number, max: 9000}\n",
    "crosswalk.yaml": "rights: {value: Fictional}\n",
    "settings.yaml": "search_pages: all\nrepository_name: Bibliothèque imaginaire\n",
}


@contextmanager
def sources() -> Iterator[fsspec.AbstractFileSystem]:
    """The examples at SOURCE, with a file that cannot be read."""
    system = fsspec.filesystem("memory")
    for path in EXAMPLES.glob("*/*"):
        if path.suffix in (".docx", ".pdf"):
            system.pipe(f"{SOURCE}/{path.relative_to(EXAMPLES).as_posix()}", path.read_bytes())
    system.pipe(f"{SOURCE}/cut-off.docx", b"PK")
    try:
        yield system
    finally:
        system.rm(SOURCE, recursive=True)


def make(folder: Path) -> None:
    """A collection with something of everything that a user can leave in one, and its export as `records.jsonl`."""
    with sources() as system:
        collection = docglean.harvest(SOURCE, folder, workers=0)
        for name, text in _OWN_FILES.items():
            (folder / name).write_bytes(text.encode())
        system.rm(f"{SOURCE}/{DELETED}")
        docglean.harvest(SOURCE, folder, workers=0)
        collection.rename_group(collection.record("request-1.docx").group, "requests")
        collection.split_group("urgent", ["request-7.docx", "request-8.docx"])
        collection.correct("request-1.docx", "month", "January")
        collection.accept("request-4.docx")
        collection.correct("request-2.docx", "site", "Cheddar Gorge")
    collection.export(output=folder / "records.jsonl")


def main() -> None:
    target = VERSIONS / f"{docglean.__version__}.zip"
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(target, "w") as archive:
        make(folder := Path(scratch))
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.is_file() and not name.startswith(("cache/", ".")):
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
