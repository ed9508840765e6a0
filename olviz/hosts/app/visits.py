"""The server's visits, each under the secret that its browser tab made up.

A visit outlives its socket, so that a reload or a laptop's sleep loses nothing.
"""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from olviz.hosts.app.origin import is_local
from olviz.kit.followed import FollowedFiles
from olviz.visit.visit import Visit

HOURS = 12
"""How long files are kept after their tab was last heard from."""
_MOST, _LONGEST_TOKEN = 5_000, 100

_visits: OrderedDict[str, Visit] = OrderedDict()
_sockets = Counter[str]()
_timers: dict[str, asyncio.TimerHandle] = {}


def find(token: str) -> Visit | None:
    return _visits.get(token)


@contextmanager
def attending(token: str, headers: Mapping[str, str]) -> Iterator[Visit]:
    """Wrap the life of one socket or upload, on the server's event loop."""
    token = token[:_LONGEST_TOKEN]
    visit = _visits.pop(token, None) or Visit(code=FollowedFiles(private=not is_local(headers)))
    _visits[token] = visit
    _sockets[token] += 1
    _stop_timer(token)
    if len(_visits) > _MOST:
        _forget_one()
    try:
        yield visit
    finally:
        _sockets[token] -= 1
        if not _sockets[token]:
            del _sockets[token]
            reason = f"you were away for more than {HOURS} hours"
            loop = asyncio.get_running_loop()
            _timers[token] = loop.call_later(HOURS * 3_600, visit.files.lose_all, reason)


def _forget_one() -> None:
    """The oldest visit that is closed and has no files."""
    for token, visit in _visits.items():
        if token not in _sockets and not visit.files.uploaded:
            del _visits[token]
            _stop_timer(token)
            return


def _stop_timer(token: str) -> None:
    if timer := _timers.pop(token, None):
        timer.cancel()
