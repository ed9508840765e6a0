"""The front page: what it says olviz is, its one picture, and its ways in."""

import re

import pytest

import olviz
from olviz.kit.location import open_link
from olviz.player.markup import number
from olviz.player.scene import Picture, Sketch
from olviz.views.regret.growth import growth
from tests.views.scenes import Frame, panels, show


def test_it_says_what_olviz_is_and_leads_to_the_four_subjects_first():
    location = open_link("/")
    scene = location.show().scene
    assert location.page.question.startswith("olviz is an interactive visualizer")
    assert scene.headline.startswith("Generate or upload a stream")
    links = re.findall('data-link="(.*?)"', scene.stage.panels[1].html)
    assert [open_link(link).page.address for link in links] == [
        *("nnpa", "scinol", "invariance", "regret"),
        *("read", "read", "data"),
    ]


@pytest.mark.parametrize("link", ["/", "/?stream=wine"])
def test_it_has_one_picture_which_needs_no_plotly(link):
    pictures = [panel for panel in panels(show(link).scene.stage) if isinstance(panel, Picture)]
    assert [type(picture) for picture in pictures] == [Sketch]


def test_what_it_says_of_regret_and_of_the_bound_is_true():
    shown = show("/")
    report = olviz.regret(olviz.run(olviz.ScInOL2(), shown.runs[0].trace.stream))
    told = f"Here {number(report.regret[29])}, under a bound of {number(report.bound[29])}."
    assert told in Frame(shown.scene, 30).text
    assert growth(report.bound) == pytest.approx(0.5, abs=0.2)
    assert Frame(show("/adversary?learner=scinol2&moves=grow:1000").scene)["share"] >= 0.9
