"""What a link can ask of a picture: its tab, its panels and its knobs."""

from dataclasses import replace

import numpy as np
import pytest

from olviz.kit.location import open_link, read_link
from olviz.player.encoding import encode
from olviz.player.marks import Labels, Points
from olviz.player.picking import named_panels, slimmed
from olviz.player.scene import Scale, Scene, Sketch, Text
from olviz.visit.visit import Visit
from tests.views.scenes import check_scene, show
from tests.views.tabs import every_tab
from tests.visit.walker import Walker


@every_tab
def test_each_panel_can_stand_alone(location):
    for name in location.show().scene.offered:
        shown = replace(location, panels=name, knobs="none").show()
        assert (list(shown.notices), shown.scene.more, shown.scene.buttons) == ([], (), "")
        assert all(name in panel.name.split() for panel in named_panels(shown.scene.stage))
        check_scene(slimmed(shown.scene))


@every_tab
def test_no_setting_has_two_controls(location):
    reply = Visit().answer(location.link)
    keys = [control.key for control in (*reply.controls, *reply.scene.knobs)]
    assert len(keys) == len(set(keys))


def test_a_link_without_panels_opens_the_usual_picture_and_all_opens_everything():
    bare, stored, whole = (Visit().answer(f"/nnpa{q}") for q in ("", "?frame=7", "?panels=all"))
    assert encode(stored.scene) == encode(bare.scene)
    assert (stored.place["frame"], bare.scene.more) == (7, ())
    shown = {panel.name for panel in named_panels(whole.scene.stage, *whole.scene.more)}
    assert {name for names in shown for name in names.split()} == set(bare.scene.offered)


def test_unknown_names_get_the_real_ones():
    panel, knob = show("/nnpa?panels=cases,wieghts&knobs=C,eta").notices
    assert "no panel called “wieghts”. It has cases, weights" in panel
    assert ("no knob called “eta”" in knob, "epsilon" in knob) == (True, True)
    assert encode(show("/nnpa?panels=nothing").scene) == encode(show("/nnpa").scene)


def test_a_hidden_panel_is_not_sent():
    whole = len(encode(show("/nnpa?panels=all").scene))
    assert len(encode(slimmed(show("/nnpa?panels=cases").scene))) < whole / 3


def test_an_embedded_figure_has_only_the_knobs_that_its_link_names():
    bare, one = (Visit().answer(f"/descent?embed=1{more}") for more in ("", "&knobs=eta"))
    assert (bare.scene.knobs, bare.scene.buttons, bare.tabs) == ([], "", [])
    assert [knob.key for knob in one.scene.knobs] == ["eta"]


def test_settings_go_along_to_another_tab_and_wait_there_for_the_way_back():
    walker = Walker("/betting?topic=play&tosses=HHT&share=0.5").set(topic="target")
    assert [tab.current for tab in walker.reply.tabs] == [False, True, False]
    walker = Walker(walker.link).set(topic="play")  # as after a reload
    assert (walker.view.tosses, walker.view.share, walker.reply.notices) == ("HHT", 0.5, [])
    assert Walker("/descent").set(rounds="50").set(topic="rate").view.stream.rounds == 50


def test_a_tab_that_does_not_exist_is_named():
    location, (notice,) = read_link("/betting?topic=dice")
    assert location.tab.name == "play"
    assert notice.endswith("must be one of play, target, scale, not 'dice'. Using play instead.")


@pytest.mark.parametrize("link", ["/regret/?rounds=50", "https://example.org/ml/regret/?rounds=50"])
def test_a_site_s_link_opens_its_page(link):
    assert open_link(link) == open_link("/regret?rounds=50")


def sketch(*marks, high=1):
    return Sketch(title="", x=Scale(0, 1), y=Scale(0, high), marks=marks)


@pytest.mark.parametrize(
    "parts",
    [
        {"headline": "«los»"},
        {"headline": "«loss:@los»"},
        {"headline": "«loss:los»"},
        {"buttons": '<span data-when="loss&!los">'},
        {"stage": Text("", when="los=1")},
        {"more": [Text("«los[0]:4»")]},
        {"stage": sketch(high="los")},
        {"stage": sketch(Points(x="loss", y="los"))},
        {"stage": sketch(Labels(x=0, y=0, text="«los»"))},
    ],
)
def test_a_slot_that_names_no_column_fails_when_the_scene_is_built(parts):
    sound = {"headline": "«loss» in round «at»", "stage": Text(""), "data": {"loss": np.ones(1)}}
    Scene(**sound)
    with pytest.raises(KeyError, match="los'"):
        Scene(**sound | parts)
