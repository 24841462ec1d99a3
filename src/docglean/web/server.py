"""Running the application on a port."""

from __future__ import annotations

import errno
import logging
import os
import secrets
import socket
import sqlite3
import threading
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, urlsplit

import uvicorn

from docglean.errors import DocgleanError
from docglean.operations.query import update_index
from docglean.operations.site_settings import check_settings, describe_published
from docglean.publish.catalogues.crosswalk import load_crosswalk, own_crosswalk
from docglean.store import Store, sort_index
from docglean.store.audience import Audience
from docglean.store.search import search
from docglean.web.app import create_app
from docglean.web.guard import Access, host_name, is_loopback

DEFAULT_PORT = 8000
SHORTEST_TOKEN = 16
_SPARE_PORTS = 20
_SECONDS_TO_STOP = 5


class Server:
    """A collection's server, which listens from the moment that it is made."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        host: str = "127.0.0.1",
        port: int | None = None,
        public: bool = False,
        token: str = "",
        hosts: Iterable[str] = (),
    ) -> None:
        """Without a `port`, the first free one from 8000 is taken. A `token` is asked of this machine too."""
        self.folder = Path(folder)
        with Store.open(folder, readonly=True) as store:
            check_settings(store.folder)
            load_crosswalk(own_crosswalk(store.folder))
            self.published = describe_published(store) if public else []
            """What a public server shows, in sentences."""
            site = urlsplit(store.settings.repository_url).hostname
        self.access = _access(host, public, token, [*hosts], site)
        self._socket = _listen(host, port)
        address, self.port = self._socket.getsockname()[:2]
        name = socket.gethostname().lower() if address in ("0.0.0.0", "::") else host
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{self.port}"
        config = uvicorn.Config(
            create_app(folder, self.access),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,  # they would let a client choose the address that it seems to come from
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        self._uvicorn = uvicorn.Server(config)

    @property
    def entrance(self) -> str:
        """The address to open, with the token if there is one."""
        return f"{self.url}/?token={quote(self.access.token, safe='')}" if self.access.token else f"{self.url}/"

    def run(self) -> None:
        """Answer requests until interrupted or stopped."""
        threading.Thread(target=self._index, daemon=True).start()
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _index(self) -> None:
        """Do ahead what the first search and the first sorted table would have to wait for."""
        try:
            with Store.open(self.folder, readonly=True) as store:
                if self.access.public:
                    search(store, None, limit=0, audience=Audience.public(store.settings))
                else:
                    update_index(self.folder)
                    sort_index.update(store)
        except (DocgleanError, OSError, sqlite3.Error) as error:
            logging.getLogger("docglean.web").warning("docglean: indexing is put off: %s", error)


def _access(host: str, public: bool, token: str, hosts: list[str], site: str | None) -> Access:
    if token and public:
        raise DocgleanError("a public server is open to all and cannot be edited; leave out --token or --public")
    if token and (len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()) or " " in token):
        raise DocgleanError(f"a token needs at least {SHORTEST_TOKEN} ASCII letters, digits or signs, and no space")
    names = {host_name(name.lower()): name for name in hosts}
    if "" in names:
        raise DocgleanError(f'"{names[""]}" is not a host name; give one such as reports.example.org')
    beyond = not is_loopback(host)
    own = [host.lower(), socket.gethostname().lower()] if beyond else []
    made = secrets.token_urlsafe(24) if (beyond or hosts) and not public else ""
    return Access(public, token or made, bool(token), frozenset(filter(None, [*names, *own, site])), beyond)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _SPARE_PORTS) if port is None else [port]
    for number in ports:
        try:
            listener = socket.create_server((host, number), family=family)
        except (OSError, UnicodeError, TypeError) as error:
            # Windows keeps ranges of ports for its virtual machines, and denies them to others.
            if getattr(error, "errno", 0) != errno.EADDRINUSE and not (
                port is None and isinstance(error, PermissionError)
            ):
                raise DocgleanError(f"cannot listen on {host}, port {number}: {error}") from error
        else:
            # Connections inherit this. Without it, each answer waits 40 ms between its head and its body.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise DocgleanError(f"port {ports[0]} is in use, perhaps by another docglean; choose another with --port")
