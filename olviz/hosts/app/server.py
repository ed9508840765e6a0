"""What olviz adds to Streamlit's server: the player's files, the socket, and files."""

import gc
import hashlib
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from olviz.hosts.app import downloads, uploads
from olviz.hosts.app.internals import never_ask_for_the_public_address
from olviz.hosts.app.socket import converse
from olviz.player.assets import WEB, plotly_js
from olviz.visit.visit import Visit

_FILES = {path.name: path for path in (*sorted(WEB.iterdir()), plotly_js())}


@cache
def player_folder() -> str:
    """Its URL from the app's root. Browsers keep these files, so it changes when they do."""
    stamps = [(name, path.stat().st_size, path.stat().st_mtime) for name, path in _FILES.items()]
    return f"_olviz/{hashlib.sha256(repr(stamps).encode()).hexdigest()[:10]}"


def routes() -> list[BaseRoute]:
    never_ask_for_the_public_address()
    return [
        WebSocketRoute(f"{_base()}/_olviz/line", converse),
        Route(f"{_base()}/_olviz/file/{{ticket}}", downloads.download),
        Route(f"{_base()}/_olviz/upload", uploads.upload, methods=["POST"]),
        Route(f"{_base()}/_olviz/{{version}}/{{name}}", _player_file),
    ]


def _base() -> str:
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{path}" if path else ""


async def _player_file(request: Request) -> Response:
    if not (path := _FILES.get(request.path_params["name"])):
        return Response(status_code=404)
    kind = "text/javascript" if path.suffix == ".js" else None  # Windows may not know it
    return FileResponse(path, media_type=kind, headers={"Cache-Control": "max-age=31536000"})


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=_start, daemon=True).start()
    yield


def _start() -> None:
    """Open a browser, and compute the front page while it is on its way."""
    if not st.get_option("server.headless"):
        host = st.get_option("server.address")
        host = "localhost" if host in (None, "0.0.0.0", "::") else host
        url = f"http://{host}:{st.get_option('server.port')}{_base()}/"
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    Visit().answer("/")
    gc.freeze()
