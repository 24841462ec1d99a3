"""The harvest: from sources to a collection of records, doing only what has changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from docglean.errors import CollectionError, DocgleanError
from docglean.operations.harvest.changes import check_forced, copy_templates, queue_changes
from docglean.operations.harvest.context import Progress, Run
from docglean.operations.harvest.extraction import extract_stage
from docglean.operations.harvest.learning import learn_wave
from docglean.operations.harvest.listing import list_files, pin_listed, reconcile
from docglean.operations.harvest.summary import Summary
from docglean.run.sources import Found, Source
from docglean.store import Store
from docglean.store.database import FILE_NAME
from docglean.store.ledger import Stage
from docglean.store.lock import BusyError, harvest_lock
from docglean.templates.files import load_templates

__all__ = ["Place", "Progress", "Summary", "harvest", "refresh"]

Place = str | os.PathLike[str]

FIRST_WAVE = 256
"""A harvest of up to this many documents sees them all before it learns."""
_FEW_FILES = 200
"""A refresh of up to this many cached documents is over before a worker would have started."""


def harvest(
    sources: Place | Iterable[Place],
    into: Place,
    *,
    templates: Place | None = None,
    template: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    prune: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Bring a collection up to date with folders, files, patterns, ZIP archives or URLs.

    `templates` is a file or folder of templates to copy in, and `template` the name or file of one to force on all
    the sources' files. `workers` defaults to one a core, and 0 does the work in this process. With `prune`, records
    of files that are not among today's sources are deleted.
    """
    with harvesting(sources, into, templates, template, workers, cluster, progress) as job:
        return job.run(prune=prune)


class Harvest:
    """Sources and a locked collection, which can be brought up to date again and again."""

    def __init__(self, run: Run, sources: list[Source], forced: str | None) -> None:
        self.sources = sources
        self._run = run
        self._forced = forced

    @property
    def store(self) -> Store:
        return self._run.store

    def run(self, *, prune: bool = False, is_ready: Callable[[Found], bool] | None = None) -> Summary:
        run, store = self._run, self._run.store
        store.templates.flush()
        store.templates.files()  # a wrong template stops the run before any work
        listed = list_files(run, self.sources, is_ready)
        with store.transaction():
            reconcile(run, self.sources, listed, prune)
            queue_changes(store)
            if self._forced:
                pin_listed(run, self._forced)
            store.ledger.deal_waves(FIRST_WAVE)
        _work(run)
        # Edits that were made meanwhile found the collection locked, and count on this.
        with store.transaction():
            queue_changes(store)
            store.ledger.deal_waves(FIRST_WAVE)
        _work(run)
        if run.summary.changed or run.summary.deleted:
            store.drop_unused()
        summary, run.summary = run.summary, Summary(folder=store.folder)
        summary.notes = list(dict.fromkeys(summary.notes))
        summary.describe(store)
        return summary


@contextmanager
def harvesting(
    sources: Place | Iterable[Place],
    into: Place,
    templates: Place | None,
    template: str | None,
    workers: int | None,
    cluster: str | None,
    progress: Progress | None,
) -> Iterator[Harvest]:
    """Check everything that the user gave, then make or open the collection and lock it."""
    found = [Source(each) for each in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    if not found:
        raise DocgleanError("name at least one folder or file to harvest")
    given = load_templates(Path(templates)) if templates else {}
    if template and Path(template).suffix.lower() in (".yaml", ".yml"):
        [(path, forced)] = load_templates(Path(template)).items()
        given[path], template = forced, forced.name
    _check_place(Path(into), found)
    with Store.create(into) as store:
        if store.cleansed:
            raise CollectionError(f"{into} is a cleansed release; harvest into the original and cleanse it again")
        with harvest_lock(store.folder), closing(Run(store, workers, cluster, progress)) as run:
            if given:
                copy_templates(run, given)
            if template:
                check_forced(store, template)
            yield Harvest(run, found, template)


def _check_place(into: Path, sources: list[Source]) -> None:
    if not (into / FILE_NAME).exists() and any(source.is_folder(into) for source in sources):
        raise CollectionError(f"{into} is the folder to harvest; give --into a folder of its own, such as collection")


def _work(run: Run) -> None:
    ledger = run.store.ledger
    advance = _counter(run, "Reading", ledger.count(Stage.QUEUED))
    while ledger.learning:
        extract_stage(run, Stage.QUEUED, ledger.wave, advance)
        learn_wave(run, last=not ledger.count(Stage.QUEUED))
    extract_stage(run, Stage.DUE, 0, _counter(run, "Extracting", ledger.count(Stage.DUE)))


def _counter(run: Run, step: str, total: int) -> Callable[[], None]:
    done = count(1)
    return lambda: run.progress(step, next(done), total)


def refresh(store: Store, workers: int | None = None) -> bool:
    """Make again the records that edited templates or new pins bear on. Nothing is listed, and nothing learned.

    Returns False if a harvest is running, which will then do it.
    """
    if store.cleansed:
        raise CollectionError(f"{store.folder} is a cleansed release; change the original and cleanse it again")
    try:
        with harvest_lock(store.folder):
            store.templates.flush()
            with store.transaction():
                queue_changes(store)
                store.ledger.hurry_queued()
            if workers is None and store.ledger.count(Stage.DUE) <= _FEW_FILES:
                workers = 0
            with closing(Run(store, workers, None, None)) as run:
                extract_stage(run, Stage.DUE, 0, lambda: None)
    except BusyError:
        return False
    return True
