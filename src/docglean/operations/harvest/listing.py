"""The first step: find which files are new, changed, moved or gone, and give each its lasting id."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from docglean.errors import ReadError
from docglean.operations.harvest.context import Run
from docglean.run.messages import hash_file
from docglean.run.sources import Found, Source, printable
from docglean.store.disk import digest_of
from docglean.store.ledger import Stage
from docglean.store.originals import is_local, location_of, outermost, path_of

# Temporary tables, so that memory does not grow with the collection, and a kill leaves no half-made plan.
_TABLES = """
DROP TABLE IF EXISTS temp.listed;
DROP TABLE IF EXISTS temp.arrivals;
CREATE TEMP TABLE listed (location TEXT PRIMARY KEY, path TEXT, stamp TEXT, ready INTEGER) WITHOUT ROWID;
CREATE TEMP TABLE arrivals (location TEXT PRIMARY KEY, digest TEXT, stamp TEXT) WITHOUT ROWID;
"""
_PRESENT = f"stage != {Stage.GONE}"
_UNSEEN = (
    "FROM listed WHERE ready AND (stamp = '' OR NOT EXISTS (SELECT 1 FROM files"
    f" WHERE location = listed.location AND stamp = listed.stamp AND {_PRESENT}))"
)


class _Known(NamedTuple):
    id: str
    location: str
    stamp: str
    digest: str
    stage: int


_KNOWN = "id, files.location, files.stamp, files.digest, stage"


def list_files(run: Run, sources: list[Source], is_ready: Callable[[Found], bool] | None) -> int:
    """List the sources and hash what may have changed. A file that is not ready is left as it was known."""
    db, summary = run.store.db, run.summary
    db.executescript(_TABLES)
    passed_over: Counter[str] = Counter()
    for source, name in zip(sources, _root_names(run, sources), strict=True):
        db.execute("SAVEPOINT listing")  # one commit for all rows, with no lock on the collection itself
        try:
            rows = (
                (
                    found.location,
                    printable(name + found.inside).rstrip("/"),
                    found.stamp,
                    not is_ready or is_ready(found),
                )
                for found in source.files()
            )
            db.executemany("INSERT OR IGNORE INTO listed VALUES (?, ?, ?, ?)", rows)
        finally:
            db.commit()
        passed_over += source.passed_over
        for place, cause in source.unreachable.items():
            summary.notes.append(f"{printable(place)} cannot be listed ({cause}); any records from it are kept")
    summary.passed_over = dict(passed_over.most_common())
    _hash_unseen(run)
    return int(db.execute("SELECT count(*) FROM listed").fetchone()[0])


def _root_names(run: Run, sources: list[Source]) -> list[str]:
    """What each source's paths start with: its root's name, and as many parents as tell it from the others."""
    names = dict(run.store.db.execute("SELECT location, name FROM folders"))
    separators = {location_of(source.root): source.separator for source in sources}
    endings = {root: _endings(root, separators[root]) for root in sorted(separators.keys() - names.keys())}
    # A folder that has been moved hands its name on.
    claims = Counter(name for root, name in names.items() if endings and not _is_gone(root))
    claims.update(name for choices in endings.values() for name in choices)
    for root, choices in endings.items():
        separator = separators[root]
        parents = (root[:at] for at in range(len(root)) if root[at] == separator)
        if above := next((parent for parent in parents if parent in names), None):
            names[root] = names[above] + root[len(above) + 1 :].replace(separator, "/") + "/"
        else:
            names[root] = next((name for name in choices if claims[name] == 1), "".join(choices[-1:]))
    if endings:
        with run.store.transaction():
            run.store.db.executemany("INSERT OR REPLACE INTO folders VALUES (?, ?)", [(r, names[r]) for r in endings])
    return [names[location_of(source.root)] for source in sources]


def _endings(root: str, separator: str) -> list[str]:
    parts = [part.rstrip(":") for part in root.split(separator) if part]
    return ["/".join(parts[-count:]) + "/" for count in range(1, len(parts) + 1)]


def _hash_unseen(run: Run) -> None:
    db = run.store.db
    count = db.execute(f"SELECT count(*) {_UNSEEN}").fetchone()[0]
    unseen = (location for (location,) in db.execute(f"SELECT location {_UNSEEN}"))
    db.execute("SAVEPOINT hashing")
    try:
        for done, (location, result) in enumerate(run.each(hash_file, unseen, count), 1):
            run.progress("Checking files", done, count)
            digest, retry = result, False
            if isinstance(result, ReadError):
                retry = result.kind == "unreachable"
                if retry and (status := _status(db, location)):
                    if status != "failed":
                        run.summary.notes.append(f"{printable(location)} {result}; its record is kept")
                    continue
                digest = digest_of(f"{result.kind} {location}".encode())  # extraction fails again, and records why
            db.execute(
                "INSERT INTO arrivals SELECT location, ?, iif(?, '', stamp) FROM listed WHERE location = ?",
                (digest, retry, location),
            )
    finally:
        db.commit()


def _status(db: sqlite3.Connection, location: str) -> str | None:
    query = "SELECT status FROM files CROSS JOIN records USING (id) WHERE location = ? AND NOT deleted"
    return next((status for (status,) in db.execute(query, (location,))), None)


def reconcile(run: Run, sources: list[Source], listed: int, prune: bool) -> None:
    """Bring the ledger in line with the listing, inside the caller's transaction."""
    db, summary = run.store.db, run.summary
    sources = [source for source in sources if not source.is_document]  # a shell may have named thousands
    db.execute(
        "UPDATE files SET stamp = arrivals.stamp FROM arrivals"
        f" WHERE files.location = arrivals.location AND files.digest = arrivals.digest AND {_PRESENT}"
    )
    db.execute(
        "DELETE FROM arrivals WHERE EXISTS (SELECT 1 FROM files INDEXED BY files_by_location"
        f" WHERE location = arrivals.location AND digest = arrivals.digest AND {_PRESENT})"
    )
    absent = db.execute(
        f"SELECT {_KNOWN} FROM files WHERE {_PRESENT} AND location NOT IN (SELECT location FROM listed)"
    )
    # A file that was renamed a moment ago is not ready under its new name, and is not to be deleted meanwhile.
    unready = {_inode(stamp) for (stamp,) in db.execute("SELECT stamp FROM listed WHERE NOT ready")} - {""}
    missing = {
        known.id: known
        for known in map(_Known._make, absent)
        if _inode(known.stamp) not in unready
        and (any(source.covers(known.location) for source in sources) or (prune and not _unreachable(sources, known)))
    }
    replaced = {
        known.id: known
        for known in map(
            _Known._make,
            db.execute(f"SELECT {_KNOWN} FROM arrivals CROSS JOIN files USING (location) WHERE {_PRESENT}"),
        )
    }
    moves = _moves(db, missing, replaced)
    moved_ids = {known.id for known in moves.values()}
    harvest = run.store.ledger.harvest
    for location, path, stamp, digest in _arrivals(db):
        known = moves.get(location)
        if known and known.stage != Stage.GONE:
            summary.moved += 1
            db.execute(
                "UPDATE files SET location = ?, path = ?, stamp = ?,"
                f" stage = iif(stage = {Stage.DONE}, {Stage.DUE}, stage) WHERE id = ?",
                (location, path, stamp, known.id),
            )
            continue
        if known is None:
            here = db.execute(f"SELECT {_KNOWN} FROM files WHERE location = ? ORDER BY stage, id", (location,))
            known = next((each for each in map(_Known._make, here.fetchall()) if each.id not in moved_ids), None)
        if known and replaced.pop(known.id, None):
            summary.changed += 1
        else:
            summary.added += 1
        db.execute(
            "INSERT INTO files (id, location, path, stamp, digest, stage, wave, harvest)"
            f" VALUES (?, ?, ?, ?, ?, {Stage.QUEUED}, -1, ?) ON CONFLICT (id) DO UPDATE SET location = ?2, path = ?3,"
            f" stamp = ?4, digest = ?5, stage = {Stage.QUEUED}, wave = -1, harvest = ?6, member = NULL",
            (known.id if known else _new_id(db, path), location, path, stamp, digest, harvest),
        )
    gone = sorted((missing.keys() | replaced.keys()) - moved_ids)
    run.store.delete(gone)
    run.store.ledger.move(gone, Stage.GONE)
    summary.deleted = len(gone)
    summary.unchanged = listed - summary.added - summary.changed - summary.moved
    for source in sources:
        if source.empty and not prune and run.store.count():
            summary.notes.append(
                f"{source.given} is empty, as if not mounted; any records from it are kept (see --prune)"
            )


def _unreachable(sources: list[Source], known: _Known) -> bool:
    return any(source.is_unreachable(known.location) for source in sources)


def _arrivals(db: sqlite3.Connection) -> Iterator[tuple[str, str, str, str]]:
    return db.execute("SELECT location, path, arrivals.stamp, digest FROM arrivals CROSS JOIN listed USING (location)")


def _moves(db: sqlite3.Connection, missing: dict[str, _Known], replaced: dict[str, _Known]) -> dict[str, _Known]:
    """The known file that each location's new content came from, where it has left its old place."""
    left: defaultdict[str, list[_Known]] = defaultdict(list)
    for known in map(
        _Known._make, db.execute(f"SELECT {_KNOWN} FROM files WHERE digest IN (SELECT digest FROM arrivals)")
    ):
        if known.stage == Stage.GONE or known.id in missing or known.id in replaced or _is_gone(known.location):
            left[known.digest].append(known)
    if not left:
        return {}
    arrivals = {location: (stamp, digest) for location, _, stamp, digest in _arrivals(db) if digest in left}
    moves: dict[str, _Known] = {}
    # Among copies of one content, the file's own place counts first, then its inode, then its name.
    keys: list[Callable[[str, str], str]] = [
        lambda location, stamp: location,
        lambda location, stamp: _inode(stamp),
        lambda location, stamp: PurePosixPath(location.partition("::")[0].replace("\\", "/")).name,
        lambda location, stamp: "any",
    ]
    for key in keys:
        taken = {known.id for known in moves.values()}
        free: defaultdict[tuple[str, str], list[_Known]] = defaultdict(list)
        for candidates in left.values():
            for known in sorted(candidates, key=lambda known: (known.stage != Stage.GONE, known.id)):
                if known.id not in taken:
                    free[known.digest, key(known.location, known.stamp)].append(known)
        for location, (stamp, digest) in arrivals.items():
            shared = key(location, stamp)
            if shared and location not in moves and (candidates := free[digest, shared]):
                known = candidates[-1]
                # A file that was copied aside and then edited keeps its id; one that was renamed takes it along.
                copied = _inode(stamp) and _inode(known.stamp) not in ("", _inode(stamp))
                if not (copied and known.id in replaced and known.location not in arrivals):
                    moves[location] = candidates.pop()
    return moves


def _inode(stamp: str) -> str:
    return stamp.partition("#")[2]


def _is_gone(location: str) -> bool:
    """Whether a local file, perhaps outside today's sources, is no longer there."""
    location = outermost(location)
    try:
        return is_local(location) and not Path(path_of(location)).exists()
    except OSError:
        return False


def _new_id(db: sqlite3.Connection, path: str) -> str:
    """From the path, so that two harvests of one folder agree; a file that moved away may have taken the first."""
    record_id = digest_of(path.encode())[:16]
    while db.execute("SELECT 1 FROM files WHERE id = ?", (record_id,)).fetchone():
        record_id = digest_of(record_id.encode())[:16]
    return record_id


def pin_listed(run: Run, template: str) -> None:
    """Force a template on every listed file."""
    rows = run.store.db.execute(
        f"SELECT id FROM listed CROSS JOIN files USING (location) WHERE {_PRESENT} AND pinned IS NOT ?", (template,)
    )
    run.store.ledger.pin([record_id for (record_id,) in rows.fetchall()], template)


def count_failed(run: Run) -> int:
    """How many of the listed files have failed records, new or old."""
    query = (
        "SELECT count(*) FROM records CROSS JOIN files USING (id) CROSS JOIN listed USING (location)"
        " WHERE deleted = 0 AND status = 'failed'"
    )
    return int(run.store.db.execute(query).fetchone()[0])
