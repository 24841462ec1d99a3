"""Following the sources of a collection that was copied together with them, though the originals are still there."""

import os
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from docglean.errors import ReadError
from docglean.run.sources import Source, real_path
from docglean.store import Store
from docglean.store.ledger import Stage
from docglean.store.originals import is_local, location_of, outermost, read_unchanged

_SAMPLE = 20


def relocate(store: Store, sources: list[Source]) -> None:
    """A folder that was last listed from another home is looked for beside the collection, and among today's."""
    home = location_of(real_path(store.folder))
    earlier = "SELECT location, home FROM folders WHERE home IS NOT ? ORDER BY location"
    if not (folders := store.db.execute(earlier, (home,)).fetchall()):
        return
    named = {location_of(source.root) for source in sources}
    with store.transaction():
        for old, old_home in folders:
            if any(_is_within(old, root) or _is_within(root, old) for root in named):
                store.db.execute("UPDATE folders SET home = ? WHERE location = ?", (home, old))
            elif is_local(old) or old_home is None:  # before homes were kept, a URL was kept in fsspec's spelling
                known = {location for (location,) in store.db.execute("SELECT location FROM folders")}
                places = _beside(old, old_home, home) + sorted(
                    each for each in named if is_local(each) == is_local(old)
                )
                if new := next((each for each in places if each not in known and _is_copy(store, old, each)), None):
                    _move(store, old, new, home)


def _is_within(location: str, folder: str) -> bool:
    return location == folder or location.startswith((folder + os.sep, folder + "/"))


def _beside(folder: str, old_home: str | None, home: str) -> list[str]:
    with suppress(ValueError):  # another drive
        if old_home:
            return [os.path.normpath(Path(home, os.path.relpath(folder, old_home)))]
    return []


def _moved(location: str, old: str, new: str) -> str | None:
    """A file's location once the folder or archive that holds it has moved; None if it is not in that one."""
    outer = outermost(location)
    if _is_within(outer, old):
        return location.removesuffix(outer) + new + outer.removeprefix(old)
    return None


def _is_copy(store: Store, old: str, new: str) -> bool:
    """Whether at least half of a sample of one folder's files are in the other, under the same names."""
    rows = store.db.execute(
        f"SELECT location, digest FROM files WHERE stage != {Stage.GONE} AND instr(location, ?)", (old,)
    )
    with closing(rows):
        sample = list(islice(((moved, digest) for each, digest in rows if (moved := _moved(each, old, new))), _SAMPLE))
    found = 0
    for location, digest in sample:
        with suppress(ReadError):
            read_unchanged(location, digest)
            found += 1
    return 2 * found >= len(sample) > 0


def _move(store: Store, old: str, new: str, home: str) -> None:
    store.db.create_function("moved", 1, lambda location: _moved(location, old, new), deterministic=True)
    store.db.execute("UPDATE files SET location = moved(location) WHERE moved(location) NOTNULL")
    store.db.execute(
        "UPDATE OR REPLACE folders SET location = moved(location), home = ? WHERE moved(location) NOTNULL", (home,)
    )
