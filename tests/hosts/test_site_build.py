"""`olviz site` is careful with the folder, and says what it lacks. The browser tests run a site."""

import hashlib
import itertools
import pickle
import sys
from types import SimpleNamespace

import pytest

from olviz import InputError
from olviz.hosts.notebook.opening import offering
from olviz.hosts.site import browser, build, editor
from olviz.hosts.site.browser import Abandoned, TooSlow, Watch
from olviz.hosts.site.records import name_of
from olviz.hosts.site.runtime import Pinned
from olviz.kit.location import opening
from olviz.kit.page import page_at
from olviz.kit.view import Shown
from olviz.player.scene import Scene, Text
from olviz.printed.assignments import ASSIGNMENTS


def building(monkeypatch, folder, files):
    monkeypatch.setattr(build, "site_files", lambda uploads: files())
    build.build_site(folder, [])


def listing(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".olviz-site")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_second_build_replaces_only_its_own_files(monkeypatch, tmp_path):
    building(monkeypatch, tmp_path, lambda: {"index.html": b"1", "old/a.js": b"1"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    building(monkeypatch, tmp_path, lambda: {"index.html": b"2", "new/a.js": b"2"})
    whole = {"index.html": b"2", "new/a.js": b"2", "CNAME": b"mine"}
    assert (listing(tmp_path), (tmp_path / "old").exists()) == (whole, False)

    with pytest.raises(InputError, match="CNAME is not olviz's"):
        building(monkeypatch, tmp_path, lambda: {"index.html": b"3", "CNAME": b"3"})
    with pytest.raises(TypeError):  # it fails while writing
        building(monkeypatch, tmp_path, lambda: {"index.html": b"3", "b.js": None})
    assert listing(tmp_path) == whole


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="did not write"):
        build.build_site(tmp_path, [])


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_fetching_is_checked_and_kept(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    pinned = Pinned("a.tgz", hashlib.sha256(b"right\n").hexdigest(), "npm", "pack a")

    def with_npm(script):
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{script}")
        (tmp_path / "npm").chmod(0o755)
        return pinned.path().read_bytes()

    with pytest.raises(InputError, match="Install npm"):
        pinned.path()
    with pytest.raises(InputError, match=r"(?s)network.*ENOTFOUND"):
        with_npm("echo ENOTFOUND >&2; exit 1")
    with pytest.raises(InputError, match="checksum"):
        with_npm("echo wrong > a.tgz")
    assert with_npm("echo right > a.tgz") == with_npm("exit 1") == b"right\n"


@pytest.mark.parametrize(("needs", "ends_at"), [(50, 50), (80, 61), (600, 6)])
def test_work_is_refused_once_its_pace_or_the_clock_says_so(needs, ends_at):
    now = [0]
    watch = Watch(lambda: True, lambda: now[0])
    try:
        for now[0] in range(1, needs + 1):
            watch.progress(now[0] / needs, "running")
    except TooSlow:
        assert needs > 60
    assert now[0] == ends_at


def test_work_that_is_not_wanted_is_dropped():
    with pytest.raises(Abandoned):
        Watch(lambda: False, itertools.count().__next__).check()


def test_a_typed_learner_is_shown_only_where_a_link_names_it(monkeypatch, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/files.pickle").write_bytes(pickle.dumps([]))
    monkeypatch.setattr(browser, "_ROOT", tmp_path)
    monkeypatch.setattr(editor, "sys", SimpleNamespace(platform="emscripten"))
    file = f"records/{name_of(opening(page_at('experiments')).picture_link)}.pickle"
    shipped = {file: pickle.dumps(Shown(Scene(headline="shipped", stage=Text(""))))}
    worker = browser.Browser([], shipped, shipped.get)
    with offering({}):
        worker.run(ASSIGNMENTS["scinol2"].solution, "scinol2")
        reply = worker.visit.answer("/experiments")
        asked = worker.visit.answer("/regret?learners=myscinol2&rounds=9")
    assert (reply.scene.headline, reply.notices) == ("shipped", [])
    assert ("myscinol2" in reply.page, "myscinol2" in asked.page) == (False, True)
