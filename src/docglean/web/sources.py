"""A record's source file: whether it is still there, the original itself, and images of its pages."""

from __future__ import annotations

import io
import mimetypes
from pathlib import Path
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from docglean.document import Document
from docglean.errors import ReadError
from docglean.publish.publication import file_name
from docglean.readers.formats import signature
from docglean.record import Record
from docglean.store import Store
from docglean.store.originals import is_local, outermost, path_of
from docglean.web.visit import Visit, disposition

_PIXELS = {"page": 1800, "thumbnail": 420}
"""The longer side of an image."""
_LARGEST_CHECKED = 2**24
"""A larger source is only looked for, and not hashed, before its record is shown."""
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


def original(visit: Visit) -> Response:
    """Only a record's id is taken from the request, so no other file can be named."""
    record = visit.record()
    if not visit.audience.may_open(record):
        raise HTTPException(404, "The originals are not published.")
    data, name = _source(visit, record), file_name(record)
    kind, named = signature(data), mimetypes.guess_type(name)[0]
    if kind == "pdf":
        headers = disposition("inline", name) | {"Content-Security-Policy": _VIEWER_POLICY}
        return Response(data, media_type="application/pdf", headers=headers)
    if kind == "image" and named in ("image/png", "image/jpeg"):
        return Response(data, media_type=named, headers=disposition("inline", name))
    # Whatever its name says, no other file is given a type that a browser would run.
    return Response(data, media_type="application/octet-stream", headers=disposition("attachment", name))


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
