"""The example in docs/architecture.md, saved where it says, is a whole page."""

import re
import shutil

import pytest

import olviz
import olviz.views
from olviz.hosts.shell import menu
from olviz.kit import page_files
from olviz.player.markup import number
from tests.conftest import ROOT
from tests.views.scenes import Frame, check_scene
from tests.visit.walker import Walker


@pytest.fixture
def _with_the_example(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for path, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", manual):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(code, encoding="utf-8")
    folders = [*olviz.views.__path__, str(tmp_path / "olviz/views")]
    monkeypatch.setattr(olviz.views, "__path__", folders)
    monkeypatch.setattr(page_files, "APP", tmp_path)
    page_files.page_files.cache_clear()
    yield
    page_files.page_files.cache_clear()


@pytest.mark.usefixtures("_with_the_example")
def test_the_page_is_in_the_menu_and_answers_its_knob_button_and_tab():
    assert menu()[-1] == ("paid", "Losses", "Learn")
    walker = Walker("/paid").set(eta="0.5")
    scene = walker.reply.scene
    check_scene(scene)
    assert walker.reply.title == "How much does gradient descent pay?"
    assert [(knob.key, knob.value) for knob in scene.knobs] == [("eta", "0.5")]
    stream = olviz.generate("signed", rounds=100, features=8, noise=0.3)
    paid = olviz.run(olviz.OGD(eta=0.5), stream).losses[39]
    assert Frame(scene, 40).headline == f"In round 40, OGD pays {number(paid)}."
    assert walker.press("halve").controls["eta"].value == "0.25"
    assert walker.click("Fast").controls["eta"].value == "0.25"
