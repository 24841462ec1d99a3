"""The answers that are files: originals, page images, exports and the user's stylesheet."""

from __future__ import annotations

import io
import mimetypes
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from docglean.document import Document
from docglean.errors import DocgleanError, ReadError
from docglean.operations.export import export
from docglean.publish import FORMATS
from docglean.publish.publication import file_name
from docglean.publish.values import record_title
from docglean.readers.formats import signature
from docglean.record import Record
from docglean.store import Store
from docglean.store.originals import is_local, outermost, path_of
from docglean.store.sort_index import ids_of
from docglean.text import slug
from docglean.web import guard
from docglean.web.pages.groups import Listing
from docglean.web.settings import is_xslt
from docglean.web.visit import Visit

CITATION_FORMATS = ("bibtex", "ris", "marcxml")
_PIXELS = {"page": 1800, "thumbnail": 420}
"""The longer side of an image."""
_LARGEST_CHECKED = 2**24
"""A larger source is only looked for, and not hashed, before its record is shown."""
_CHUNK = 2**16
# A browser's PDF viewer is an embedded object with styles of its own.
_VIEWER_POLICY = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def source_problem(store: Store, record: Record) -> str:
    """Why a record's source cannot be opened; empty if it can, or if only the network could tell."""
    location = store.location(record.id)
    if location is None:
        return "The collection has no source file for this record."
    if not is_local(place := outermost(location)):
        return ""
    path = Path(path_of(place))
    try:
        if path.stat().st_size <= _LARGEST_CHECKED and not record.error:
            store.source_bytes(record.id)
    except OSError:
        return f"The source file is no longer at {place}. Harvest its new folder, and this record will follow it."
    except ReadError as error:
        return f"{place}: {error}."
    return ""


def _source(visit: Visit, record: Record) -> bytes:
    try:
        return visit.store.source_bytes(record.id)
    except ReadError as error:
        why = "" if visit.public else source_problem(visit.store, record) or f"{record.path}: {error}."
        raise HTTPException(404, why or "The original is not available.") from error


def _disposition(kind: str, name: str) -> dict[str, str]:
    return {"Content-Disposition": f"{kind}; filename*=UTF-8''{quote(name, safe='')}"}


def original(visit: Visit) -> Response:
    """Only a record's id is taken from the request, so no other file can be named."""
    record = visit.record()
    if not visit.may_open_originals:
        raise HTTPException(404, "The originals are not published.")
    data, name = _source(visit, record), file_name(record)
    kind, named = signature(data), mimetypes.guess_type(name)[0]
    if kind == "pdf":
        headers = _disposition("inline", name) | {"Content-Security-Policy": _VIEWER_POLICY}
        return Response(data, media_type="application/pdf", headers=headers)
    if kind == "image" and named in ("image/png", "image/jpeg"):
        return Response(data, media_type=named, headers=_disposition("inline", name))
    # Whatever its name says, no other file is given a type that a browser would run.
    return Response(data, media_type="application/octet-stream", headers=_disposition("attachment", name))


def image_url(store: Store, record: Record, number: int, size: str = "page") -> str:
    """The address changes with the file, so a browser may keep the image."""
    return f"/review/{quote(record.id, safe='')}/images/{number}?size={size}&v={store.digest(record.id)[:12]}"


def page_named(visit: Visit, document: Document) -> int:
    """The number of the page that the address names. A flowing document has none."""
    return visit.number(visit.request.path_params["number"], document.content.page_count if document.paged else 0)


def page_image(visit: Visit) -> Response:
    record, pixels = visit.record(), _PIXELS[visit.choice("size", _PIXELS) or "page"]
    data = _source(visit, record)
    try:
        with visit.store.document(record.id) as document:
            number = page_named(visit, document)
            page = document.page(number)
        if document.content.format == "pdf":
            from docglean.readers.pdf import render_page as render
        else:
            from docglean.readers.scan import render_image as render
        image = render(data, number, 72 * pixels / max(page.width, page.height, 1))
    except ReadError as error:
        raise HTTPException(404, f"{record.path}: {error}.") from error
    out = io.BytesIO()
    image.convert("RGB").save(out, "JPEG", quality=85)
    return Response(out.getvalue(), media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


def stylesheet(visit: Visit) -> Response:
    path = visit.stylesheet
    if path is None or is_xslt(path) or path.suffix.lower() != ".css":
        raise HTTPException(404, "The collection's settings name no CSS file.")
    return Response(path.read_bytes(), media_type="text/css")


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
    headers = _disposition("attachment", (slug(name)[:60] or "records") + FORMATS[format].suffix)
    headers["Content-Length"] = str(file.seek(0, io.SEEK_END))
    return StreamingResponse(_chunks(file), media_type=FORMATS[format].media_type, headers=headers)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK):
            yield chunk
