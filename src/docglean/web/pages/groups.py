"""A group's pages: its table, its fields and its template."""

from __future__ import annotations

from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.responses import Response

from docglean.errors import DocgleanError
from docglean.operations.choice import STATUSES
from docglean.operations.template_edits import source_of
from docglean.store import Column, Filter, Group, Store, sort_index
from docglean.store.search import matching_numbers
from docglean.web.visit import Paging, Visit

_ROWS = 50
_LOOSE_COLUMNS = 12
"""Documents in no group share few fields, so their table shows only the commonest."""
_EXAMPLES_FROM = 20


@dataclass(frozen=True)
class Listing:
    """The records that a table's address asks for. A download reads the same parameters."""

    group: Group | None
    statuses: list[str]
    words: str
    field: str
    year: str
    having: tuple[str, sort_index.State] | None

    @classmethod
    def of(cls, visit: Visit, group: Group | None) -> Listing:
        field = visit.choice("field", field_names([group] if group else visit.groups)) or ""
        status, state = visit.choice("status", STATUSES), visit.choice("state", sort_index.STATES)
        having = (field, state) if field and state else None
        return cls(group, [status] if status else [], visit.text("q"), field, visit.text("year"), having)

    def numbers(self, store: Store, by: str = "", descending: bool = False) -> sort_index.Numbers:
        chosen, found = Filter(groups=[self.group.name] if self.group else [], statuses=self.statuses), None
        if self.words or self.year:
            found = matching_numbers(store, self.words or None, [self.field] if self.field else [], self.year)
        return sort_index.ordered(store, chosen, among=found, having=self.having, by=by, descending=descending)


def field_names(groups: list[Group]) -> list[str]:
    return list(dict.fromkeys(column.name for group in groups for column in group.columns))


def leading_columns(group: Group, hidden: bool = False) -> list[Column]:
    """The columns that a table has until others are chosen."""
    columns = [column for column in group.columns if hidden or not column.hidden or column.doubtful]
    return columns if group.name else sorted(columns, key=lambda column: -column.filled)[:_LOOSE_COLUMNS]


def table(visit: Visit) -> Response:
    group = visit.group(visit.request.path_params["name"])
    listing, number = Listing.of(visit, group), visit.page_number
    by = visit.choice("sort", field_names([group])) or ""
    descending = visit.choice("order", ("up", "down")) == "down"
    numbers = listing.numbers(visit.store, by, descending)
    paging = Paging(number, _ROWS, len(numbers))
    ids = sort_index.ids_of(visit.store, numbers[paging.start : paging.end])
    records = {record.id: record for record in visit.store.records(Filter(ids=ids))}
    return visit.page(
        "table.html",
        group=group,
        columns=leading_columns(group, visit.reveals),
        records=[records[each] for each in ids if each in records],
        paging=paging,
        by=by,
        descending=descending,
    )


def fields(visit: Visit) -> Response:
    group = visit.group(visit.request.path_params["name"])
    examples: dict[str, str] = {}
    for record in visit.store.records(Filter(groups=[group.name]), limit=_EXAMPLES_FROM):
        examples = {name: value.text for name, value in record.fields.items() if value.text} | examples
    return visit.page("fields.html", group=group, examples=examples)


def template(visit: Visit) -> Response:
    group = visit.group(visit.request.path_params["name"])
    if group.name is None:
        raise HTTPException(404, "Documents in no group have no template.")
    try:
        source = source_of(visit.store, group.name)
    except DocgleanError as error:
        raise HTTPException(409, f"The template cannot be shown: {error}") from error
    return visit.page("template.html", group=group, source=source)
