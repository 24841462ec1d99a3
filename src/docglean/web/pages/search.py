"""The search page, which lists all records until it is given words."""

from __future__ import annotations

from starlette.responses import Response

from docglean.operations.choice import STATUSES
from docglean.store import Filter, search
from docglean.store.search import Hit, Results
from docglean.web.pages.groups import field_names, leading_columns
from docglean.web.visit import Paging, Visit

_HITS = 20
_MOST_FIELDS = 100


def page(visit: Visit) -> Response:
    words, number = visit.text("q"), visit.page_number
    group = visit.group(visit.text("group")) if visit.text("group") else None
    groups = [group.name] if group else []
    status = "ok" if visit.public else visit.choice("status", STATUSES)
    statuses = [status] if status else []
    # A public page must not list the labels of ungrouped records, some of which it may not show.
    within = [each for each in ([group] if group else visit.groups) if each.name or not visit.public]
    field = visit.choice("field", field_names(within))
    offset = (number - 1) * _HITS
    if words:
        fields, hidden = [field] if field else [], not visit.may_open_originals
        results = search.search(
            visit.store, words, groups, statuses, fields, limit=_HITS, offset=offset, values_only=hidden
        )
    else:
        results = _everything(visit, groups, statuses, offset)
    if visit.public:
        for hit in results.hits:
            hit.snippets = [each for each in hit.snippets if each.field or each.text.strip("… ") not in hit.record.path]
    columns = sorted((column for each in within for column in leading_columns(each)), key=lambda c: -c.filled)
    labels = {column.name: column.label for column in columns[:_MOST_FIELDS]}
    return visit.page(
        "search.html",
        words=words,
        results=results,
        paging=Paging(number, _HITS, results.total),
        group=group,
        status=status,
        field=field,
        labels=dict(sorted((({field: ""} if field else {}) | labels).items())),
    )


def _everything(visit: Visit, groups: list[str | None], statuses: list[str], offset: int) -> Results:
    """The facets come from the running totals."""
    sizes = {group.name: sum(getattr(group, status) for status in statuses or STATUSES) for group in visit.groups}
    chosen = [group for group in visit.groups if not groups or group.name in groups]
    by_status = {status: sum(getattr(group, status) for group in chosen) for status in STATUSES}
    where, parameters = Filter(groups=groups, statuses=statuses).where()
    index = "records_by_group" if groups else "records_by_path"
    rows = visit.store.db.execute(
        f"SELECT id FROM records INDEXED BY {index} WHERE deleted = 0 AND {where} ORDER BY path LIMIT ? OFFSET ?",
        [*parameters, _HITS, offset],
    )
    records = visit.store.records(Filter(ids=[record_id for (record_id,) in rows.fetchall()], statuses=statuses))
    return Results(
        sum(sizes[group.name] for group in chosen),
        [Hit(record, 0.0, []) for record in records],
        {name: size for name, size in sizes.items() if size},
        {status: size for status, size in by_status.items() if size},
    )
