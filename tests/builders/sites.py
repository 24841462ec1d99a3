"""A collection's site: in this process, on a port of loopback, and in the system's Chromium."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from lxml import html
from starlette.testclient import TestClient

from docglean.store import Store
from docglean.web import Access, create_app
from docglean.web.server import Server

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def visitor(collection: Path, *, address: str = "127.0.0.1", **access) -> TestClient:
    """A client that calls the application without a socket, as if from an address."""
    app = create_app(collection, Access(**access))
    return TestClient(app, base_url="http://127.0.0.1:8000", client=(address, 50000))


@contextmanager
def serving(collection: Path, **options) -> Iterator[Server]:
    server = Server(collection, port=0, **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def texts(response: httpx.Response, xpath: str) -> list[str]:
    """The texts, with single spaces, of what an XPath finds in a page."""
    assert response.status_code == 200, response.text
    found = html.fromstring(response.text).xpath(xpath)
    return [" ".join((each if isinstance(each, str) else each.text_content()).split()) for each in found]


def id_of(collection: Path, file: str) -> str:
    with Store.open(collection) as store:
        return store.find(file).id


def set_up(collection: Path, **settings: str) -> None:
    lines = [f"{key}: {value}\n" for key, value in settings.items()]
    (collection / "settings.yaml").write_text("".join(lines), encoding="utf-8")
