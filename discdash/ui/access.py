"""Who may see what is stored: the user on this machine, and whoever has the printed link.

The link carries a token, which the browser trades for a cookie. So the token never stays in the
address bar, from where it would be shared with a view.
"""

import ipaddress
import os
import secrets
import socket
from urllib.parse import urlsplit

import psutil
import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_token = ""  # set when a server starts


def issue_token() -> str:
    """Make this server's token, and return the message that gives its links."""
    global _token
    _token = os.environ.get("DISCDASH_TOKEN") or secrets.token_urlsafe(24)
    address = st.get_option("server.address")
    if _is_loopback(address):
        return f"Open {_url(address)}\nThrough a proxy, add ?token={_token}"
    hosts = _own_addresses() if address in (None, "0.0.0.0", "::") else [address]
    links = "".join(f"\n  {_url(host)}?token={_token}" for host in hosts)
    return f"Open a link below, and keep it secret. Others get only the live demo.{links}"


def is_owner() -> bool:
    """Whether this visitor may see and change stored texts and runs, and start jobs."""
    if not _token:  # no server was started, so there are no visitors
        return True
    if not st.context.headers:  # the browser has gone, and cannot be told from another
        return False
    return is_local() or _is_token(st.context.cookies.get(_cookie_name(), ""))


def is_local() -> bool:
    """Whether the visitor is on the server's own machine."""
    headers = st.context.headers
    # A proxy or a tunnel opens a server that listens on localhost to other machines.
    proxied = any(name in headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-Ip"))
    asked_for = urlsplit(f"//{headers.get('Host', 'localhost')}").hostname
    return _is_loopback(st.get_option("server.address")) and _is_loopback(asked_for) and not proxied


class TokenToCookie:
    """Middleware that redirects an address with a token to the same address without it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "token" not in (request := Request(scope)).query_params:
            await self.app(scope, receive, send)
            return
        # A relative address also holds behind a proxy.
        url = request.url.remove_query_params("token")
        page = f"./{url.path.rpartition('/')[2]}"
        response = RedirectResponse(f"{page}?{url.query}" if url.query else page, 303)
        if _is_token(request.query_params["token"]):
            response.set_cookie(_cookie_name(), _token, httponly=True, secure=url.scheme == "https")
        await response(scope, receive, send)


def _is_token(text: str) -> bool:
    return secrets.compare_digest(text.encode(), _token.encode())


def _cookie_name() -> str:
    # Servers on one host share their cookies.
    return f"discdash-{st.get_option('server.port')}"


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _own_addresses() -> list[str]:
    # Streamlit's own greeting would ask a server on the internet for this machine's address.
    found = (each for interface in psutil.net_if_addrs().values() for each in interface)
    return [each.address for each in found if each.family == socket.AF_INET]


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}"
