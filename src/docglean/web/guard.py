"""Who may ask what: the checks that every request passes, and the headers that every response carries."""

from __future__ import annotations

import hashlib
import hmac
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@dataclass(frozen=True)
class Access:
    """Whom a server answers."""

    public: bool = False
    """Anyone may read what is published, and nobody may do anything else."""
    token: str = ""
    """What other machines must show to a server that is not public. Without one they are refused."""
    token_for_all: bool = False
    """This machine must show it too."""
    hosts: frozenset[str] = frozenset()
    """The names, in lower case, by which the server is known besides those of loopback."""
    any_address: bool = False
    """The server listens beyond loopback, so it may be called by an IP address, which no other site can rebind."""


def is_loopback(host: str) -> bool:
    """Whether a name or address stands for this machine."""
    address = _address(host)
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def host_name(authority: str) -> str:
    """The host of `host:port`; empty if the text is anything else."""
    try:
        parts = urlsplit(f"//{authority}")
        well_formed = parts.netloc == authority and "@" not in authority and parts.port != 0
    except ValueError:
        return ""
    return (parts.hostname or "") if well_formed else ""


def is_local(request: Request) -> bool:
    """Whether a request comes from this machine, and not through a proxy on it."""
    return (
        request.client is not None
        and is_loopback(request.client.host)
        and is_loopback(host_name(request.headers.get("host", "")))
        and not any(name in request.headers for name in _PROXY_HEADERS)
    )


class Guard:
    """The middleware that holds a server to its `Access`."""

    def __init__(self, app: ASGIApp, access: Access, refuse: Callable[[Request, HTTPException], Response]) -> None:
        self._app, self._access, self._refuse = app, access, refuse
        # Cookies are shared by all ports of a host, so each token has a cookie of its own.
        self._cookie = f"docglean-{_digest('name' + access.token)[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, text in HEADERS.items():
                    headers.setdefault(name, text)
                # Only the site's own assets have a tag. No record may stay in a browser's cache, or a proxy's.
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        request = Request(scope)
        try:
            self._check_site(request)
            answer = self._check_token(request) or self._app
        except HTTPException as refusal:
            answer = self._refuse(request, refusal)
        await answer(scope, receive, send_with_headers)

    def _check_site(self, request: Request) -> None:
        authority = request.headers.get("host", "").lower()
        host = host_name(authority)
        if not (is_loopback(host) or host in self._access.hosts or (self._access.any_address and _address(host))):
            raise HTTPException(403, "This server does not answer to that host name. Its owner can add --allow-host.")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{authority}", f"https://{authority}"):
            raise HTTPException(403, "This server takes no requests from other sites.")

    def _check_token(self, request: Request) -> Response | None:
        """None lets the request through. A token in the address is traded for a cookie, to get it out of sight."""
        token = self._access.token
        if self._access.public or request.scope["path"].startswith("/static/"):
            return None
        if token and request.method == "GET" and _same(request.query_params.get("token", ""), token):
            query = request.url.remove_query_params("token").query
            path = quote("/" + request.scope["path"].lstrip("/"))
            response = RedirectResponse(f"{path}?{query}" if query else path, 303)
            secure = request.headers.get("x-forwarded-proto") == "https"
            response.set_cookie(self._cookie, _digest(token), httponly=True, samesite="lax", secure=secure)
            return response
        if is_local(request) and not self._access.token_for_all:
            return None
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")  # RFC 9110, 11.1: in any case
        if token and (
            _same(request.cookies.get(self._cookie, ""), _digest(token))
            or (scheme.lower() == "bearer" and _same(credentials.lstrip(" "), token))
        ):
            return None
        message = "This collection needs a token. Open the address that docglean serve printed, which holds it."
        if not token:
            message = "This server answers only its own machine. Its owner can start it with --public or --token."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())
