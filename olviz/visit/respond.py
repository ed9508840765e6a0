"""What every host does with a message: have the visit answer it, and hand back text to send."""

import base64
import json
from collections.abc import Callable, Mapping
from typing import Any

from olviz.errors import InputError
from olviz.progress import Progress, silent
from olviz.visit.messages import Request
from olviz.visit.notices import explained
from olviz.visit.visit import Visit


def as_data_url(file_name: str, content: bytes) -> str:
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


def respond(
    visit: Visit,
    message: Mapping[str, Any],
    progress: Progress = silent,
    deliver: Callable[[str, bytes], str] = as_data_url,
) -> str:
    """JSON with the message's id, and a reply, a file's URL, the code's version or an error."""
    try:
        request = Request.read(message)
        if "qr" in message:
            body = f'"url":{json.dumps(_qr_code(str(message["qr"])))}'
        elif "version" in message:
            body = f'"version":{json.dumps(visit.code.refresh())}'
        elif request.download:
            content = visit.download(request.link, request.download, progress)
            body = f'"url":{json.dumps(deliver(request.download, content))}'
        else:
            visit = visit.for_a_figure() if request.figure else visit
            reply = visit.answer(request.link, request.events, progress)
            body = f'"reply":{reply.as_json(request.has)}'
    except Exception as error:
        body = f'"error":{json.dumps(str(explained(error, str(message.get("link")))))}'
    return f'{{"id":{json.dumps(message.get("id"))},{body}}}'


def _qr_code(url: str) -> str:
    import segno

    try:
        return segno.make(url, error="L", micro=False).svg_data_uri(light="#fff", omitsize=True)
    except segno.DataOverflowError as error:
        raise InputError("This link is too long for a QR code. Copy it instead.") from error
