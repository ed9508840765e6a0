"""Where a request comes from. Only the app's own pages may open a socket or send a file."""

from collections.abc import Mapping
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_ADDED_BY_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


class OwnOriginOnly:
    """Middleware that refuses other origins everything but reading a page or a static file.

    It covers Streamlit's socket too, which would accept a page from any port of localhost.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        harmless = scope["type"] == "lifespan" or scope.get("method") in ("GET", "HEAD")
        if harmless or is_own_origin(Headers(scope=scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            refusal = PlainTextResponse("Only olviz's own pages may send it anything.", 403)
            await refusal(scope, receive, send)


def is_own_origin(headers: Mapping[str, str]) -> bool:
    """Whether the page has the host and port that were asked for, or is one that settings allow.

    The scheme may differ, as it does behind a proxy that adds TLS. Only browsers send an origin.
    """
    if "origin" not in headers:
        return True
    origin = headers["origin"]
    allowed = [url.rstrip("/") for url in st.get_option("server.corsAllowedOrigins")]
    return origin.partition("://")[2] == headers.get("host") or origin in allowed


def is_local(headers: Mapping[str, str]) -> bool:
    """Whether the server listens only on this computer, and the page is open here with no proxy."""
    page = urlsplit(headers.get("origin", "")).hostname
    proxied = st.get_option("server.baseUrlPath") or any(h in headers for h in _ADDED_BY_PROXIES)
    listens = st.get_option("server.address")
    return listens in _THIS_COMPUTER and page in _THIS_COMPUTER and not proxied
