"""Where an export goes. A file or folder is replaced only once its successor is complete."""

from __future__ import annotations

import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from docglean.errors import DocgleanError
from docglean.publish.publication import Publication, is_marked, safe_stem

Write = Callable[[BinaryIO], None]
Files = Iterable[tuple[str, bytes]]
"""Contents by relative path. Writers make these paths from `safe_stem` and `mark`, never from a document's text."""

_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


@contextmanager
def _staged(target: Path) -> Iterator[Path]:
    """A scratch folder beside the target, as a rename is atomic only within one file system."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".docglean-", dir=target.parent) as scratch:
            yield Path(scratch)
    except OSError as error:
        remedy = "; if another program has it open, close it" if isinstance(error, PermissionError) else ""
        raise DocgleanError(f"{target}: cannot be written: {error.strerror or error}{remedy}") from error


def write_files(files: Iterable[tuple[Path, Write]]) -> None:
    """Write each file, and only then put them all in place."""
    with ExitStack() as stack:
        written = []
        for target, write in files:
            new = stack.enter_context(_staged(target.resolve())) / "new"
            with new.open("wb") as out:
                write(out)
            written.append((new, target.resolve()))
        for new, target in written:
            if target.exists():
                new.chmod(target.stat().st_mode)
            new.replace(target)


def write_file(target: Path, write: Write) -> None:
    if target.exists() and not target.is_file():  # a pipe or device is written to, never replaced
        with target.open("wb") as out:
            write(out)
    else:
        write_files([(target, write)])


def _check_folder(target: Path) -> None:
    """Refuse to replace anything but an earlier export."""
    if target.is_file():
        raise DocgleanError(f"{target}: is a file, and this export is a folder; name a folder or a .zip file")
    if target.is_dir():
        for entry in target.iterdir():
            if not is_marked(entry.name) and entry.name not in _SYSTEM_FILES:
                raise DocgleanError(
                    f'{target}: holds "{entry.name}", which no export wrote; name a new or empty folder'
                )


def write_folder(target: Path, files: Files) -> None:
    _check_folder(target)
    target = target.resolve()
    with _staged(target) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        for name, content in files:
            (new / name).parent.mkdir(exist_ok=True)
            (new / name).write_bytes(content)
        if target.exists():
            target.rename(old)
        try:
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def write_zip(files: Files, out: BinaryIO) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)


def file_for_each(publication: Publication, write: Callable[[Publication, BinaryIO], None], suffix: str) -> Files:
    """Each record as an export of its own."""
    for record in publication.records():
        out = io.BytesIO()
        write(replace(publication, records=[record].copy, failures=tuple, single=True), out)
        yield safe_stem(record) + suffix, out.getvalue()
