"""What a site computes beforehand: every opening scene, and the views too heavy for a browser."""

import hashlib
import pickle
import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from typing import Any

from olviz.course.folders import read_course
from olviz.course.stops import stops
from olviz.errors import InputError
from olviz.hosts.site.editor import Editor
from olviz.kit.context import Context, Upload
from olviz.kit.link import PLAYER_KEYS, to_query
from olviz.kit.location import Location
from olviz.kit.page import all_pages
from olviz.visit.lessons import locate, stop_of
from olviz.visit.visit import Visit


def name_of(link: str) -> str:
    return hashlib.sha256(link.encode()).hexdigest()[:16]


def opening_links() -> Iterator[str]:
    found = read_course()
    yield from (f"/{page.address}" for page in all_pages())
    for key, article in found.articles.items():
        yield f"/read?{to_query({'article': key})}"
        yield from map(unescape, re.findall('data-(?:link|figure)="(.*?)"', article.html))
    for key, lesson in found.lessons.items():
        yield f"/read?{to_query({'outline': key})}"
        yield f"/?{to_query({'lesson': key})}"
        yield from (_stop_link(key, stop.name) for stop in stops(lesson))


def _stop_link(key: str, name: str) -> str:
    return f"/?{to_query({'lesson': key, 'stop': name})}"


def recorded(*files: Upload) -> tuple[dict[str, Any], dict[str, bytes]]:
    """An index of links, and the files that it names. `player/web/records.js` reads them."""
    index: dict[str, Any] = {}
    made: dict[str, bytes] = {}
    for link in dict.fromkeys(opening_links()):
        stop, reply = stop_of(locate(link)[0]), Visit(*files, code=Editor()).answer(link)
        if reply.scene is None:
            raise InputError(f"{stop.where if stop else link}: {reply.notices[0].text}")
        file = f"records/{name_of(reply.page)}.json"
        made[file] = reply.as_json().encode()
        entry: dict[str, Any] = {"file": file}
        if stop:
            way = stops(stop.lesson)
            links = ["", *(_stop_link(stop.lesson.key, each.name) for each in way), ""]
            entry["back"], _, entry["onward"] = links[way.index(stop) :][:3]
        index[reply.page] = entry
        index[_without_place(link)] = entry | ({"place": reply.place} if stop else {})
    tabs = (Location(page, tab, tab.view).link for page in all_pages() for tab in page.tabs)
    for link in dict.fromkeys([*opening_links(), *tabs]):
        location = locate(link)[0]
        file = f"records/{name_of(location.picture_link)}.pickle"
        if location.page.precomputed and file not in made:
            shown = location.view.compute(Context(files, panels=["all"]))
            # A download is only offered from here. `Visit.download` computes its content afresh.
            offers = [replace(download, content=bytes) for download in shown.downloads]
            bare = replace(shown, runs=(), downloads=offers, edit=None)
            made[file] = pickle.dumps(bare, protocol=4)
    for page in all_pages():
        for name, compute in page.constants.items():
            made[f"records/{name_of(name)}.pickle"] = pickle.dumps(compute(), protocol=4)
    return index, made


def _without_place(link: str) -> str:
    """As `keyOf` in records.js. A link with only a frame is not the bare address."""
    path, _, query = link.partition("?")
    kept = [pair for pair in query.split("&") if pair.partition("=")[0] not in ("", *PLAYER_KEYS)]
    return f"{path}?{'&'.join(kept)}" if query else path
