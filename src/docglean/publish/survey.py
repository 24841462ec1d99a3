"""A first pass over the records, which finds the columns that a tabular export needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from docglean.publish.values import heading, is_empty, width_of
from docglean.record import Record, Rows, Value
from docglean.store.query_names import column_keys, field_columns

FIXED = ("path", "group", "status")
"""The columns that a flat export has before its fields."""


@dataclass
class Column:
    """A field of a group, or a column of a table field, over all its records."""

    name: str
    labels: Counter[str] = field(default_factory=Counter)
    characters: int = 0
    types: Counter[str] = field(default_factory=Counter)
    """How many filled values there are of each type."""
    table: dict[tuple[str, int], Column] = field(default_factory=dict)
    """The columns of those values that are tables."""
    hidden: bool = True
    """Every value is hidden."""

    @cached_property
    def label(self) -> str:
        """The heading, by the label that most of the records print."""
        return heading(self.name, max(self.labels, key=self.labels.__getitem__, default=""))

    @property
    def filled(self) -> int:
        return self.types.total()

    @property
    def mean_length(self) -> float:
        return self.characters / (self.filled or 1)

    def count(self, value: Value) -> None:
        content = value.value
        self.hidden &= value.hidden
        if value.label:
            self.labels[value.label] += 1
        if isinstance(content, Rows):
            for index, key in enumerate(column_keys(content.columns)):
                column = self.table.get(key) or self.table.setdefault(key, Column(key[0]))
                cells = [str(row[index]) for row in content.rows if row[index] not in (None, "")]
                column.characters += width_of("".join(cells))
                column.types[content.types[index] if content.types else "text"] += len(cells)
        if not is_empty(value):
            self.characters += width_of(value.text)
            self.types["table" if isinstance(content, Rows) else value.type] += 1


@dataclass
class GroupSurvey:
    """The records of one group, or of none."""

    name: str | None
    count: int = 0
    review: int = 0
    path_characters: int = 0
    columns: dict[str, Column] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        self.count += 1
        self.review += record.status == "review"
        self.path_characters += width_of(record.path)
        if not record.fields.keys() <= self.columns.keys():
            self._add_columns(record)
        for name, value in record.fields.items():
            self.columns[name].count(value)

    def _add_columns(self, record: Record) -> None:
        # In a group, a new field stands where its record has it. Ungrouped records share no order to keep.
        names = list(self.columns) if self.name else []
        previous = None
        for name in record.fields:
            if name not in self.columns:
                self.columns[name] = Column(name)
                if self.name:
                    names.insert(0 if previous is None else names.index(previous) + 1, name)
            previous = name
        if self.name:
            self.columns = {name: self.columns[name] for name in names}


@dataclass
class Survey:
    """The groups, largest first and the ungrouped last, and the Dublin Core elements in use."""

    groups: list[GroupSurvey]
    elements: list[str]

    @classmethod
    def of(cls, records: Iterable[Record]) -> Survey:
        groups: dict[str | None, GroupSurvey] = {}
        elements: dict[str, object] = {}
        for record in records:
            (groups.get(record.group) or groups.setdefault(record.group, GroupSurvey(record.group))).add(record)
            elements.update(record.dc)
        first = [element for element in ("title", "creator", "date") if element in elements]
        ordered = sorted(groups.values(), key=lambda group: (group.name is None, -group.count, group.name))
        return cls(ordered, list(dict.fromkeys([*first, *elements])))

    def flat_names(self) -> dict[str, str]:
        """Each field's column in an export of one table, where groups share the columns of equal names."""
        names = dict.fromkeys(name for group in self.groups for name, c in group.columns.items() if not c.hidden)
        fixed = [*FIXED, *(f"dc_{element}" for element in self.elements)]
        return dict(zip(names, field_columns(fixed, names), strict=True))
