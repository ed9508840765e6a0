"""Seeded walks over every page's events. After each, the link is the whole state."""

import random

import pytest

from olviz.kit.link import texts
from olviz.kit.page_files import page_files
from olviz.player.encoding import encode
from tests.visit.walker import OTHER, RATINGS, TINY, Walker

SMALL = {"completion": "matrix=ratings&passes=2", "experiments": "runs=1", "tuning": "seeds=1"}


def picture(walker):
    place = {key: value for key, value in walker.place.items() if value}
    return walker.reply.page, place, walker.reply.scene and encode(walker.reply.scene)


def check_controls(walker):
    settings = texts(walker.view)
    for control in walker.reply.controls:
        if control.kind in ("list", "radio"):
            assert control.value in [value for value, *_ in control.options], control
        if control.value.startswith("file:"):
            assert control.value[5:] == settings["file"][:16]
        elif control.key in settings:
            assert control.value == settings[control.key]


@pytest.mark.sweep
@pytest.mark.parametrize("address", page_files(), ids=lambda address: f"/{address}")
def test_a_walk(address, caplog):
    chance, walker = random.Random(address), Walker(f"/{address}?{SMALL.get(address, '')}")
    seen, files = {}, set()
    for _ in range(30):
        if frames := walker.reply.scene and walker.reply.scene.frames:
            held = range(1, frames.count + 1) if frames.held is None else frames.held.tolist()
            walker.open(walker.reply.page + f"&frame={chance.choice(held)}")
        before, entries, roll = picture(walker), len(walker.history), chance.random()
        if roll < 0.15 and walker.history:
            walker.back()
            assert picture(walker) == seen[len(walker.history)]
            continue
        if roll < 0.3 and "file" in walker.controls:
            files.add(file := chance.choice([TINY, OTHER, RATINGS]))
            walker.upload(file)
        else:
            walker.do(chance.choice(walker.possible(chance)))

        refused = any(notice.cause for notice in walker.reply.notices)
        assert not refused or picture(walker) == before
        assert len(walker.history) == entries + (walker.reply.page != before[0])
        seen[entries] = before if len(walker.history) > entries else seen.get(entries)
        check_controls(walker)
        assert picture(Walker(walker.link, walker.visit)) == picture(walker)
        assert {file.name for file in walker.visit.files.uploaded} == {f.name for f in files}
        assert [record.getMessage() for record in caplog.records if record.name == "olviz"] == []
