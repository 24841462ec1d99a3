"""One request to an open collection: what it asks for, what it may see, and how it is answered."""

from __future__ import annotations

import logging
import sqlite3
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from docglean.errors import DocgleanError
from docglean.operations.choice import NO_GROUP
from docglean.publish.values import group_title
from docglean.record import Record
from docglean.store import Group, Store
from docglean.web.markup import render
from docglean.wording import suggestion

LARGEST_BODY = 2**20
LAST_PAGE = 10**9
_log = logging.getLogger("docglean.web")
_Choice = TypeVar("_Choice", bound=str)


@dataclass(frozen=True)
class Paging:
    """Which part of a list a page shows. Pages count from 1."""

    number: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.total, self.start + self.size)


class Visit:
    def __init__(self, request: Request, body: bytes, store: Store) -> None:
        self.request, self.body, self.store = request, body, store
        self.public: bool = request.app.state.access.public

    @cached_property
    def groups(self) -> list[Group]:
        """The groups of which the visitor may see some record."""
        return [group for group in self.store.groups() if group.ok or not self.public]

    @property
    def name(self) -> str:
        """What the collection is called."""
        unnamed = "Documents" if self.public else group_title(self.store.folder.resolve().name)
        return self.store.settings.repository_name or unnamed

    @property
    def may_open_originals(self) -> bool:
        return not self.public or self.store.settings.publish_originals

    @property
    def stylesheet(self) -> Path | None:
        """The user's CSS or XSLT file."""
        return self.store.folder / name if (name := self.store.settings.stylesheet) else None

    def text(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def choice(self, name: str, choices: Iterable[_Choice]) -> _Choice | None:
        """A parameter that is absent or one of a few."""
        given, known = self.text(name), list(choices)
        if given and given not in known:
            raise HTTPException(400, f'"{given}" is no {name} here; {suggestion(given, known)}')
        return next((choice for choice in known if choice == given), None)

    def number(self, text: str, last: int = LAST_PAGE) -> int:
        """A page's number."""
        if not (text.isascii() and text.isdigit() and len(text) <= len(str(LAST_PAGE)) and int(text) > 0):
            raise HTTPException(400, "A page's number is a whole number from 1.")
        if int(text) > last:
            raise HTTPException(404, f"There is no page {text}.")
        return int(text)

    @property
    def page_number(self) -> int:
        return self.number(self.text("page") or "1")

    def group(self, name: str) -> Group:
        """The group that an address names."""
        named = {group.name: group for group in self.groups}
        if group := named.get(name) or (name == NO_GROUP and named.get(None)):
            return group
        raise HTTPException(404, f'The collection has no group "{name}". It may have been renamed or merged.')

    def record(self) -> Record:
        """The record that the address names, if the visitor may see it."""
        record = self.store.record(self.request.path_params["id"])
        if record is None or (self.public and record.status != "ok"):
            raise HTTPException(404, "The collection has no such record. Its file may have been deleted.")
        return record

    @property
    def reveals(self) -> bool:
        """Whether hidden values are asked for."""
        return bool(self.choice("hidden", ["show"]))

    def link(self, **changes: object) -> str:
        """This address with some parameters changed, at its first page unless one is given. None drops one."""
        parameters = dict(self.request.query_params) | {"page": None} | changes
        return "?" + urlencode({name: value for name, value in parameters.items() if value not in (None, "")})

    def page(self, template: str, **context: Any) -> Response:
        waiting = 0 if self.public else sum(group.review for group in self.groups)
        return HTMLResponse(render(template, visit=self, root=_root(self.request), waiting=waiting, **context))


def disposition(kind: str, name: str) -> dict[str, str]:
    """The header that names a file, in any script."""
    return {"Content-Disposition": f"{kind}; filename*=UTF-8''{quote(name, safe='')}"}


def _root(request: Request) -> str:
    """The way up to the site's first page. Readers' pages link through it, so a proxy may put them under any path."""
    return "../" * (request.scope["raw_path"].partition(b"?")[0].count(b"/") - 1) or "./"


def endpoint(answer: Callable[[Visit], Response], *, writes: bool = False) -> Callable[[Request], Awaitable[Response]]:
    """A route's handler that answers in a thread, on a connection of its own."""

    def visited(request: Request, body: bytes) -> Response:
        try:
            with Store.open(request.app.state.folder, readonly=not writes) as store:
                return answer(Visit(request, body, store))
        except (DocgleanError, OSError, sqlite3.OperationalError) as error:
            # What the request itself got wrong has been refused by now, and these messages name local paths.
            _log.warning("docglean: %s", error)
            told = "The collection cannot be read just now." if request.app.state.access.public else str(error)
            raise HTTPException(503, told, {"Retry-After": "60"}) from error

    async def handle(request: Request) -> Response:
        return await run_in_threadpool(visited, request, await _body(request))

    return handle


async def _body(request: Request) -> bytes:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise HTTPException(413, f"A request may hold at most {LARGEST_BODY >> 20} MB.")
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    return body


def refusal(request: Request, error: Exception) -> Response:
    """The answer to a request that failed: JSON for the pages' scripts, and else a page."""
    if not isinstance(error, HTTPException):
        error = HTTPException(500, "docglean has a fault. The terminal in which it runs shows the details.")
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    page = render("error.html", visit=None, root=_root(request), status=error.status_code, message=error.detail)
    return HTMLResponse(page, error.status_code, error.headers)
