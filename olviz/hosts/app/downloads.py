"""Files that a visitor has asked for. Each waits at a URL that cannot be guessed and works once."""

import secrets
import time

from starlette.requests import Request
from starlette.responses import Response

_SECONDS_KEPT = 3_600
_waiting: dict[str, tuple[float, bytes]] = {}


def offer(file_name: str, content: bytes) -> str:
    """Keep a file, and give its URL from the app's root. The browser knows its name."""
    for ticket, (since, _) in list(_waiting.items()):
        if time.monotonic() > since + _SECONDS_KEPT:
            _waiting.pop(ticket, None)
    ticket = secrets.token_urlsafe(24)
    _waiting[ticket] = (time.monotonic(), content)
    return f"_olviz/file/{ticket}"


async def download(request: Request) -> Response:
    if not (found := _waiting.pop(request.path_params["ticket"], None)):
        return Response("This download has been used. Press its button again.", 404)
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(found[1], media_type="application/octet-stream", headers=headers)
