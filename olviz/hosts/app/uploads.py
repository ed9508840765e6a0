"""The route that takes a visitor's file. `player/web/files.js` is the other end.

The file joins the visit that its tab's secret names. That needs no earlier state on the server, so
it works as the first thing after a restart or a long sleep.
"""

import math

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from olviz.errors import InputError
from olviz.hosts.app import visits
from olviz.kit.context import Upload
from olviz.limits import FILE_MB

_LONGEST_NAME = 255


async def upload(request: Request) -> Response:
    """Keep the request's body as a file. Answer with how a link names it, or with an error."""
    if not (token := request.headers.get("x-olviz-token")):
        return JSONResponse({"error": "An upload needs the secret of its browser tab."}, 400)
    name = request.query_params.get("name", "")[:_LONGEST_NAME] or "your file"
    try:
        file = Upload(name, await _body(request, name))
        with visits.attending(token, request.headers) as visit:
            await run_in_threadpool(visit.files.add, file)
    except InputError as error:
        return JSONResponse({"error": str(error)}, 413)
    except ClientDisconnect:
        return Response(status_code=400)
    return JSONResponse({"file": file.reference})


async def _body(request: Request, name: str) -> bytes:
    declared = int(request.headers.get("content-length", 0))
    chunks, received = [], 0
    async for chunk in request.stream():
        received += len(chunk)
        FILE_MB.check(math.ceil(max(declared, received) / 2**20), f"“{name}”")
        chunks.append(chunk)
    return b"".join(chunks)
