"""A record's own page, for readers, and the user's stylesheet that gives it its look."""

from __future__ import annotations

from starlette.exceptions import HTTPException
from starlette.responses import Response

from docglean.operations.site_settings import is_xslt
from docglean.publish import xml_form
from docglean.publish.values import one_line
from docglean.publish.xslt import Stylesheet
from docglean.record import Record
from docglean.web.guard import POLICY
from docglean.web.sources import source_problem
from docglean.web.visit import Visit

CITATION_FORMATS = ("bibtex", "ris", "marcxml")
# A user's page may style itself inline. It may run no script, as its stylesheet might copy text unescaped.
_STYLED_POLICY = POLICY.replace("script-src 'self'; style-src 'self'", "style-src 'self' 'unsafe-inline'")


def page(visit: Visit) -> Response:
    record = visit.record()
    may_open = visit.audience.may_open(record)
    problem = source_problem(visit.store, record) if may_open else ""
    has_original = may_open and not problem
    if visit.public:
        problem = problem and "The original is not available."
    if visit.stylesheet and is_xslt(visit.stylesheet):
        return _transformed(record, Stylesheet(visit.stylesheet), has_original)
    return visit.page(
        "record.html",
        record=record,
        problem=problem,
        has_original=has_original,
        citations=CITATION_FORMATS,
        citation=_citation(record),
    )


def _citation(record: Record) -> str:
    """Authors (year). Title. Number. Publisher. Empty for a record without a title."""
    elements = ("creator", "title", "identifier", "publisher")
    creators, title, numbers, publisher = ("; ".join(map(one_line, record.dc.get(name, ()))) for name in elements)
    year = next((f" ({date[:4]})" for date in record.dc.get("date", ()) if date[:4].isdigit()), " (n.d.)")
    parts = [creators + year, title] if creators else [title + year]
    parts += filter(None, [numbers, publisher])
    return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts) if title else ""


def stylesheet(visit: Visit) -> Response:
    path = visit.stylesheet
    if path is None or path.suffix.lower() != ".css":
        raise HTTPException(404, "The collection's settings name no CSS file.")
    return Response(path.read_bytes(), media_type="text/css")


def _transformed(record: Record, stylesheet: Stylesheet, has_original: bool) -> Response:
    """The stylesheet sees what `export --xslt` would give it, and the original's address."""
    tree = xml_form.tree([record], "")
    if has_original:
        tree.getroot()[0].set("original", f"{record.id}/original")
    content = stylesheet.apply(tree)
    # A page in another encoding says so itself, in the element that XSLT's HTML output adds.
    charset = "" if b"charset=" in content[:1024].lower() else "; charset=utf-8"
    return Response(content, headers={"Content-Type": f"text/html{charset}", "Content-Security-Policy": _STYLED_POLICY})
