"""The chosen records, as a writer reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from docglean.operations.choice import Choice
from docglean.publish import Format
from docglean.publish.values import revealed
from docglean.record import Record
from docglean.store import Filter, Store
from docglean.store.search_text import kind_of

Progress = Callable[[int, int], None]
"""Is told how many records are done, and how many there are."""

_PROGRESS_STEP = 200
_TABULAR = ("xlsx", "csv", "parquet")


class Reader:
    """Gives a writer the chosen records as often as it asks, and counts them."""

    def __init__(self, store: Store, wanted: Filter, only: Choice | None, format: Format, progress: Progress | None):
        self.store, self.wanted, self.only, self.format, self.progress = store, wanted, only, format, progress
        self.count = self.review = 0
        self.admits: Callable[[Record], bool] = lambda record: True
        self.reveals = False
        """Hidden values are given as ordinary ones."""

    def records(self) -> Iterator[Record]:
        self.count = self.review = 0
        total = self.store.count(self.wanted) if self.progress else 0
        for record in filter(self.admits, self._narrowed(self.store.records(self.wanted))):
            self.count += 1
            self.review += record.status == "review"
            if self.progress and self.count % _PROGRESS_STEP == 0:
                self.progress(self.count, total)
            yield revealed(record) if self.reveals and self.format.name in _TABULAR else record

    def _narrowed(self, records: Iterable[Record]) -> Iterator[Record]:
        if self.only is None:
            yield from records
            return
        names, kinds = self.only.fields, self.only.kinds
        for record in records:
            values = {name: record.fields[name] for name in names if name in record.fields} if names else record.fields
            values = {name: value for name, value in values.items() if not kinds or kind_of(value) in kinds}
            if values and self.format.catalogue:
                yield record
            elif values:
                # A document still takes its headings from Dublin Core; a table would gain unwanted columns.
                yield replace(record, fields=values, dc={} if self.format.name in _TABULAR else record.dc)
