"""The socket between a browser and its visit. `player/web/line.js` is the other end.

It is a route of the Streamlit server, beside Streamlit's own socket. A message there would cost a
rerun, which alone takes most of the time that a drag can spare.
"""

import asyncio
import json
import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from olviz.engine.compiled import is_compiling
from olviz.hosts.app import downloads, visits
from olviz.progress import stoppable
from olviz.visit.respond import respond
from olviz.visit.visit import Visit

_TICK = 0.2
"""Seconds between signs of life during long work."""
_COMPILING = {"words": "Compiling the learning rules. This happens only once, and takes seconds."}
_MOST_CHANNELS = 32
_DRAG = 0.25
"""Seconds. A visitor who asks again so soon after an answer is dragging."""
_drags = threading.Lock()
_workers = ThreadPoolExecutor(64, thread_name_prefix="olviz-visit")


class Abandoned(BaseException):
    """Nobody waits for this work any more. It is no Exception, so that no page explains it."""


async def converse(socket: WebSocket) -> None:
    """Answer messages. A newer one on the same channel takes the place of an unanswered one."""
    await socket.accept()
    tasks: dict[str, asyncio.Task[None]] = {}
    with suppress(WebSocketDisconnect, ValueError, KeyError, TypeError):
        token = str((await socket.receive_json())["token"])
        with visits.attending(token, socket.headers) as visit:
            try:
                while len(tasks) <= _MOST_CHANNELS:
                    message = await socket.receive_json()
                    channel = str(message["channel"])
                    if older := tasks.get(channel):
                        older.cancel()
                    tasks = {name: task for name, task in tasks.items() if not task.done()}
                    tasks[channel] = asyncio.create_task(_answer(socket, visit, message))
            finally:
                for task in tasks.values():
                    task.cancel()


async def _answer(socket: WebSocket, visit: Visit, message: dict[str, Any]) -> None:
    abandoned, state = threading.Event(), {"id": message.get("id"), "share": 0.0, "words": ""}

    def check() -> None:
        if abandoned.is_set():
            raise Abandoned

    def progress(share: float, words: str) -> None:
        check()
        state.update(share=min(max(float(share), 0.0), 1.0), words=words)

    dragging = time.monotonic() < getattr(socket.state, "answered", -math.inf) + _DRAG

    def work() -> str:
        with suppress(Abandoned), stoppable(check), _in_turn() if dragging else nullcontext():
            return respond(visit, message, progress, downloads.offer)
        return ""

    answer = asyncio.get_running_loop().run_in_executor(_workers, work)
    try:
        with suppress(WebSocketDisconnect, RuntimeError):  # the socket has closed meanwhile
            while not (await asyncio.wait([answer], timeout=_TICK))[0]:
                await socket.send_text(json.dumps(state | _COMPILING if is_compiling() else state))
            socket.state.answered = time.monotonic()
            await socket.send_text(answer.result())
    finally:
        abandoned.set()


@contextmanager
def _in_turn() -> Iterator[None]:
    """All drags share one turn at the interpreter, or a few would starve everyone else.

    One that is kept waiting by a slow scene goes ahead anyway.
    """
    held = _drags.acquire(timeout=0.5)
    try:
        yield
    finally:
        if held:
            _drags.release()
