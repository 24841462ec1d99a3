"""The first page: the groups, how full their fields are, and what failed."""

from __future__ import annotations

from contextlib import suppress
from statistics import mode

from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from docglean.document import Block, Table
from docglean.errors import ReadError
from docglean.store import Filter
from docglean.web import drawing
from docglean.web.markup import unhidden
from docglean.web.sources import image_url, source_problem
from docglean.web.visit import Paging, Visit

_GROUPS = 48
_FAILURES = 20
_SAMPLED_BLOCKS = 24


def page(visit: Visit) -> Response:
    groups = [group for group in visit.groups if group.ok or group.review]
    paging = Paging(visit.page_number, _GROUPS, len(groups))
    return visit.page(
        "overview.html",
        groups=groups[paging.start : paging.end],
        paging=paging,
        named=sum(group.name is not None for group in groups),
        total=sum(group.size for group in visit.groups),
        failed=sum(group.failed for group in visit.groups),
        rejected=visit.store.rejections.paths(),
        failures=list(visit.store.records(Filter(groups=[None], statuses=["failed"]), limit=_FAILURES)),
    )


def sample(visit: Visit) -> Response:
    """A group's first document, small: its start, or its page with the most values."""
    store, group = visit.store, visit.group(visit.request.path_params["name"])
    for record in store.records(Filter(groups=[group.name], sql="status != 'failed'"), limit=1):
        with suppress(ReadError), store.document(record.id) as document:
            values = unhidden(record.fields).values()
            pages = [value.evidence.page for value in values if value.evidence.page]
            first = mode(pages) if pages else min(document.content.pages, default=1)
            if document.paged and not source_problem(store, record):
                return HTMLResponse(
                    Markup('<img src="{}" alt="">').format(image_url(store, record, first, "thumbnail"))
                )
            blocks = drawing.flowing(_opening(document.page(first).blocks), drawing.lights_of(values))
            return HTMLResponse(Markup('<div class="paper">{}</div>').format(blocks))
    return HTMLResponse("")


def _opening(blocks: list[Block]) -> list[Block]:
    shown = [block for block in blocks if isinstance(block, Table) or block.text][:_SAMPLED_BLOCKS]
    return [Table(block.rows[:_SAMPLED_BLOCKS]) if isinstance(block, Table) else block for block in shown]
