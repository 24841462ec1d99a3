"""Exports as downloads: the records that a page has chosen, and one record's citation."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Iterator
from typing import Any, BinaryIO, cast

from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from docglean.errors import DocgleanError
from docglean.operations.export import export
from docglean.publish import FORMATS
from docglean.publish.values import record_title
from docglean.store.sort_index import ids_of
from docglean.text import slug
from docglean.web import guard
from docglean.web.pages.groups import Listing
from docglean.web.visit import Visit, disposition

CITATION_FORMATS = ("bibtex", "ris", "marcxml")
_CHUNK = 2**16


def download(visit: Visit) -> Response:
    """The records that a table or a search shows, on all its pages."""
    format = visit.choice("format", FORMATS) or "xlsx"
    group = visit.group(visit.text("group")) if visit.text("group") else None
    listing = Listing.of(visit, group)
    narrowed = listing.words or listing.year or listing.having
    return _exported(
        visit,
        format,
        (group and group.name) or visit.name,
        groups=[group.name] if group else (),
        statuses=listing.statuses,
        ids=ids_of(visit.store, listing.numbers(visit.store)) if narrowed else None,
        hidden=visit.reveals,
        links=guard.is_local(visit.request),
    )


def citation(visit: Visit) -> Response:
    record, format = visit.record(), visit.request.path_params["format"]
    if format not in CITATION_FORMATS:
        raise HTTPException(404, f"A record can be cited as {', '.join(CITATION_FORMATS)}.")
    return _exported(visit, format, record_title(record), ids=[record.id], links=False)


def _exported(visit: Visit, format: str, name: str, **options: Any) -> Response:
    # The export is finished before the answer begins, so that a failure is an error and not half a file.
    file = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115 (the answer closes it)
    try:
        export(visit.store.folder, format, file, **options)
    except DocgleanError as error:
        file.close()
        if visit.public:
            raise
        raise HTTPException(400, str(error)) from error
    headers = disposition("attachment", (slug(name)[:60] or "records") + FORMATS[format].suffix)
    headers["Content-Length"] = str(file.seek(0, io.SEEK_END))
    return StreamingResponse(_chunks(file), media_type=FORMATS[format].media_type, headers=headers)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK):
            yield chunk
