"""The language of slots and conditions, as `markup.py` defines it and the player reads it."""

import numpy as np
import pytest

from olviz.player.markup import escape, when
from olviz.player.scene import Frames, Scene, Steps, Text
from tests.player.node import PlayerError
from tests.views.scenes import Frame

SCENE = Scene(
    headline="",
    stage=Text(""),
    frames=Frames(name="round", count=2),
    data={
        "loss": np.array([1 / 3, -0.125]),
        "count": np.array([1234.6, np.nan]),
        "digits": np.array([5, 2]),
        "case": np.array([1, 0]),
        "side": np.array([[0, 1, 2, 0, 1], [0, 0, 0, 0, 0]]),
        "w": np.array([[0.5, np.nan, 2.0], [1.0, 2.0, 3.0]]),
        "many": np.arange(24).reshape(2, 12),
    },
    steps=Steps(name="search", counts=np.array([1, 2]), data={"loss": np.array([7, 8, 9])}),
    words={"cases": ["passive", "too low"]},
)


@pytest.mark.parametrize(
    ("markup", "first", "second"),
    [
        ("«loss»", "0.333", "−0.125"),
        ("«loss:6»", "0.333333", "−0.125"),
        ("«loss:@digits»", "0.33333", "−0.13"),
        ("«loss:%»", "33.3%", "−12.5%"),
        ("«loss:()»", "0.333", "(−0.125)"),
        ("«count:int»", "1,235", "–"),
        ("«case:cases»", "too low", "passive"),
        ("«w»", "0.5, 2", "1, 2, 3"),
        ("«w[2]» in «at»", "2 in 1", "3 in 2"),
        ("«side=1:set»", "{2, 5}", "∅"),
        ("«!side=1|2:set»", "{1, 4}", "{1, 2, 3, 4, 5}"),
        ("«side&!side=2:set»", "{2, 5}", "∅"),
        ("«many=0|11:set»", "{1, 12}", "∅"),
        (when("count", "a") + when("!count", "b"), "a", "b"),
        (when("side=2", "a") + when("case=0&steps=2", "b"), "a", "b"),
        (escape("«loss» <b>"), "«loss» <b>", "«loss» <b>"),
    ],
)
def test_a_slot_shows_its_frame(markup, first, second):
    assert [Frame(SCENE, at).read(markup) for at in (1, 2)] == [first, second]


def test_a_long_list_says_how_much_it_leaves_out():
    assert Frame(SCENE).read("«many»") == "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … 2 more"


def test_a_step_reads_its_own_row():
    places = [(1, 1), (2, 1), (2, 2)]
    assert [Frame(SCENE, *place).read("«step»: «loss»") for place in places] == [
        "1: 7",
        "1: 8",
        "2: 9",
    ]


def test_only_a_missing_number_that_is_in_sight_is_noted():
    frame = Frame(SCENE, 2)
    frame.read(when("case", "«count»"))
    assert frame.undefined == []
    frame.read("«count»")
    assert frame.undefined == ["count"]


def test_a_name_that_is_no_column_fails_even_out_of_sight():
    with pytest.raises(PlayerError, match=r'^The scene has no column "absent"\.$'):
        Frame(SCENE).read(when("!at", "«absent»"))
