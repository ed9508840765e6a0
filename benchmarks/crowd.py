"""Thirty visitors on one server: five drag a knob, and the others change something every 10 s.

Each speaks the page's own protocol to a server that this script starts on loopback. A change is a
new value for a parameter or for the seed, and one in five also goes to another page.
"""

import asyncio
import json
import random
import time
from dataclasses import replace

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.long import memory_mb
from benchmarks.redraws import DRAGS, KNOB
from benchmarks.report import header, row, verdict
from olviz.engine.learner import Learner
from olviz.kit.link import Setting, flatten, texts
from olviz.kit.location import Location, open_link, opening
from olviz.kit.page import all_pages
from olviz.kit.view import View
from olviz.parameters import Number
from tests.browser.driver import serving

VISITORS, DRAGGING, PAUSE, SECONDS = 30, 5, 10, 90
PAGES = [opening(page) for page in all_pages() if page.address not in ("read", "practice", "write")]
Timing = tuple[float, bool]
"""The seconds that an answer took, and whether it had a scene."""


async def ask(socket: ClientConnection, link: str) -> Timing:
    start = time.perf_counter()
    await socket.send(json.dumps({"id": 1, "channel": "page", "link": link}))
    while "share" in (answer := json.loads(await socket.recv())):
        pass
    return time.perf_counter() - start, bool(answer.get("reply", {}).get("scene"))


async def arrive(url: str, number: int) -> ClientConnection:
    socket = await connect(f"{url.replace('http', 'ws')}/_olviz/line", max_size=None, proxy=None)
    await socket.send(json.dumps({"token": f"visitor {number}"}))
    return socket


def first_parameter(view: View) -> Setting:
    """A learner's parameter if the page has one, and else another number that it depends on."""
    numbers = [
        s for s in flatten(view) if s.active and s.spec.control and isinstance(s.spec, Number)
    ]
    return min(numbers, key=lambda s: (not isinstance(s.owner, Learner), s.path[:1] == ("stream",)))


def with_setting(location: Location, key: str, value: float) -> Location:
    return replace(location, view=location.view.changed({key: f"{value:.6g}"}))


def changed(location: Location, chance: random.Random) -> Location:
    if "seed" in texts(location.view) and chance.random() < 0.3:
        return with_setting(location, "seed", chance.randrange(10**6))
    setting = first_parameter(location.tab.view)
    return with_setting(location, setting.key, (setting.value or 0.1) * chance.uniform(0.5, 1))


async def browse(url: str, number: int) -> list[Timing]:
    chance, timings = random.Random(number), []
    start = time.monotonic() + chance.uniform(0, PAUSE)
    async with await arrive(url, number) as socket:
        for turn in range(SECONDS // PAUSE):
            await asyncio.sleep(start + turn * PAUSE - time.monotonic())
            if not turn or chance.random() < 0.2:
                location = chance.choice(PAGES)
            location = changed(location, chance)
            timings.append(await ask(socket, location.link))
    return timings


async def drag(url: str, number: int) -> list[Timing]:
    """As in the page, the next value goes as soon as the last is answered."""
    link, key, _ = [one for one in DRAGS if one[2] == KNOB][number]
    location, chance, timings = open_link(link), random.Random(number), []
    end = time.monotonic() + SECONDS
    async with await arrive(url, number) as socket:
        while time.monotonic() < end:
            timings.append(await ask(socket, with_setting(location, key, chance.random()).link))
    return timings


def summarise(who: str, visits: list[list[Timing]]) -> None:
    seconds, drawn = np.concatenate(visits).T
    (median, high), errors = np.percentile(seconds, [50, 95]), int((drawn == 0).sum())
    met = verdict("no errors, 95% ≤ 2 s", not errors and high <= 2)
    row(who, f"{len(seconds):,}", str(errors), f"{median:.2f}", f"{high:.2f}", met)


async def measure(url: str) -> None:
    async with await arrive(url, VISITORS) as socket:  # the lecturer has been through the pages
        for location in PAGES:
            await ask(socket, location.link)
    visits = await asyncio.gather(
        *(drag(url, n) if n < DRAGGING else browse(url, n) for n in range(VISITORS))
    )
    header("visitors", "answers", "errors", "median, s", "95%, s", "target")
    summarise("all", visits)
    summarise("those who drag", visits[:DRAGGING])
    summarise("the others", visits[DRAGGING:])


def main() -> None:
    with serving() as server:
        asyncio.run(measure(server.url))
        print(f"\nThe server's peak was {memory_mb(server.pid, 'VmHWM'):,.0f} MB.")
