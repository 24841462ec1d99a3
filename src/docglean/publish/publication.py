"""What a writer is given: the records, a way to their sources, and the user's choices."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from docglean.errors import ReadError
from docglean.record import Record
from docglean.text import fold, slug

_MARKED = re.compile(r".+-([0-9a-f]{12})([0-9a-f]{4})(\.\w+)?")
_STEM_LENGTH = 60


def _no_source(record: Record) -> bytes:
    raise ReadError("unreachable", "its source is not known")


@dataclass
class Publication:
    """The input of an export."""

    records: Callable[[], Iterable[Record]]
    """Gives the same records at each call, so that a writer can survey them first and hold none."""
    title: str = "Records"
    failures: Callable[[], Iterable[Record]] = tuple
    """The failed records, which a workbook lists apart."""
    address: Callable[[Record], str | None] = lambda record: None
    """The URL of a record's source, where it may be shown."""
    load: Callable[[Record], bytes] = _no_source
    digest: bool = False
    """The records hold only chosen fields."""
    single: bool = False
    """This is one of the files of an export that has a file to each record."""
    stylesheet: Path | None = None
    template: Path | None = None
    crosswalk: Path | None = None
    notes: list[str] = field(default_factory=list)
    """What the writer had to change or leave out, for the user to read."""

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)


def file_name(record: Record) -> str:
    """The last part of a record's path, from whichever system it came."""
    return re.split(r"[/\\]", record.path)[-1]


def _digits(text: str, count: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:count]


def mark(record: Record) -> str:
    """A stable, safe name for a record. It ends in check digits, so that no other name passes for it."""
    digits = _digits(record.id or record.path, 12)
    return digits + _digits(digits, 4)


def is_marked(name: str) -> bool:
    """Whether an export gave a file or folder this name."""
    match = _MARKED.fullmatch(name)
    return match is not None and match[2] == _digits(match[1], 4)


def safe_stem(record: Record) -> str:
    """The stem of the record's file as a name that no file system takes for a path or a device."""
    stem = slug(fold(file_name(record).rsplit(".", 1)[0]))
    return f"{stem[:_STEM_LENGTH].strip('-') or 'document'}-{mark(record)}"
