"""The labelled families as they lie in a folder, and their folds."""

import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

import msgspec

from docglean import readers
from docglean.document import Block

SHARED = Path(__file__).resolve().parents[3] / "shared"
SHARED_SETS = ("families", "families-2")
FOLDS = 5


@dataclass
class Family:
    """`cases` are lines of a labels file: `file` is relative to `folder`."""

    name: str
    folder: Path
    cases: list[dict]
    fold: int = 0
    phrases: dict | None = None
    """Of a made-up family: the keys of all its `labels` and `headers`."""

    @property
    def repositories(self):
        return {case["source"]["repo"].lower() for case in self.cases}


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def load_families(folder, *, shared=True):
    """The families that `rebuild` put in a folder, and those of the shared corpora if they are at hand."""
    files = [(folder, path) for path in sorted(folder.glob("*/labels.jsonl"))]
    corpora = [SHARED / "corpora" / name for name in SHARED_SETS if shared and SHARED.exists()]
    families = {}
    for root, path in [*files, *((root, root / "labels.jsonl") for root in corpora)]:
        for case in read_lines(path):
            families.setdefault(case["family"], Family(case["family"], root, [])).cases.append(case)
    _deal_folds(list(families.values()))
    return list(families.values())


def _deal_folds(families):
    """Families that share a repository, even through others, are in one fold."""
    clusters = []
    for family in families:
        joined = [cluster for cluster in clusters if any(family.repositories & f.repositories for f in cluster)]
        clusters = [cluster for cluster in clusters if cluster not in joined]
        clusters.append([family, *(other for cluster in joined for other in cluster)])
    for cluster in clusters:
        fold = zlib.crc32(min(name for family in cluster for name in family.repositories).encode()) % FOLDS
        for family in cluster:
            family.fold = fold


def read_blocks(path):
    """A file's blocks. They are kept in a scratch folder, as scans and long PDFs are dear."""
    key = hashlib.sha256(path.read_bytes()).hexdigest()
    cached = Path(gettempdir(), f"docglean-readings-{readers.VERSION}", key)
    if not cached.exists():
        cached.parent.mkdir(exist_ok=True)
        cached.write_bytes(msgspec.msgpack.encode(readers.read_file(path).blocks()))
    return msgspec.msgpack.decode(cached.read_bytes(), type=list[Block])
