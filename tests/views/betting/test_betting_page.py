"""/betting: its numbers and sentences against the game, played out apart from the page."""

import random
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest

from olviz import InputError
from olviz.views.betting.coins import EXAMPLE
from tests.views.arithmetic import found
from tests.views.scenes import Frame, check_scene, show, view_of
from tests.visit.walker import Walker

SHARES = np.linspace(-1, 1, 81)
SEEDS = [*range(6), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(6, 30))]


def random_tosses(draw):
    return "".join(draw.choices("HT", [draw.random(), 0.3], k=draw.randint(1, 12)))


def kt_plays(tosses, size=1):
    """In exact fractions: the share of its wealth that each toss risks, and the wealth after it."""
    wealth, lead = Fraction(1), 0
    for t, toss in enumerate(tosses, 1):
        coin, risk = 1 if toss == "H" else -1, Fraction(size) ** 2 * lead / t
        wealth, lead = wealth * (1 + risk * coin), lead + coin
        yield abs(risk), wealth


def test_kt_is_never_below_the_peak_over_two_root_t():
    for tosses in map("".join, product("HT", repeat=6)):
        data = show(f"/betting?tosses={tosses}&share=-0.5").scene.data
        H, T = tosses.count("H"), 6
        assert data["peak"][-1] == pytest.approx((2 * H / T) ** H * (2 - 2 * H / T) ** (T - H))
        assert data["you"][-1] == pytest.approx(0.5**H * 1.5 ** (T - H))
        assert (data["kt"] >= data["guarantee"]).all()
        assert max((1 + s) ** H * (1 - s) ** (T - H) for s in SHARES) <= data["peak"][-1] + 1e-12
    assert data["kt"][-1] == pytest.approx(comb(12, 6) / 2**6)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_score_and_the_stakes_of_each_toss(seed):
    draw = random.Random(seed)
    tosses, share = random_tosses(draw), draw.choice([-0.9, 0, 0.2, 0.5])
    scene, you, kt_before = show(f"/betting?tosses={tosses}&share={share}").scene, 1, 1
    for t, (risk, kt) in enumerate(kt_plays(tosses), 1):
        frame, factor = Frame(scene, t), 1 + (share if tosses[t - 1] == "H" else -share)
        you *= factor
        words = "less than" if you < kt else "more than"
        words = "about the same as" if abs(you - kt) <= kt / 100 else words
        said = found(
            f"With heads in # of #, you have #, {words} your rival KT's #.", frame.headline
        )
        assert said == pytest.approx([tosses[:t].count("H"), t, you, kt], rel=0.005)
        bars = [frame[name] for name in ("you_after", "kt_after", "kt_stake")]
        assert bars == pytest.approx([factor, kt / kt_before, risk])
        assert (frame["kt_won"], frame["kt_lost"]) == (kt > kt_before, kt < kt_before)
        kt_before = kt


def test_the_bare_address_shows_an_example_and_a_toss_begins_at_one():
    walker = Walker("/betting")
    before = 1
    for t, (risk, wealth) in enumerate(kt_plays(2 * EXAMPLE), 1):
        said = found("a share of its wealth: now #.", Frame(walker.reply.scene, t).headline)
        assert said == pytest.approx([risk * before], rel=0.005)
        before = wealth
    assert Frame(walker.press("toss", "1").reply.scene).headline.startswith(
        "With heads in 1 of 1, you have 1.2, more than your rival KT's 1."
    )
    assert Frame(walker.press("undo").reply.scene).headline.startswith("You have 1.")


@pytest.mark.parametrize("query", ["topic=play&share=0.2&coin=0", "panels=coin,wealth&knobs=share"])
def test_a_stored_link_with_no_tosses_is_a_new_game(query):
    walker = Walker(f"/betting?{query}")
    assert Frame(walker.reply.scene).headline.startswith("You have 1.")
    assert walker.press("toss", "10").view.tosses == "HHHHTTHHHT"


def test_a_toss_keeps_its_share_and_undo_does_not_toss_again():
    walker = Walker("/betting?share=0.5").press("toss", "10").set(share="-0.3").press("toss", "1")
    second = walker.view
    assert (second.shares, walker.place["frame"]) == ((*[0.5] * 10, -0.3), 11)
    assert walker.press("undo").press("toss", "1").view == second
    check_scene(walker.reply.scene)
    assert (walker.press("new").view.coin, walker.view.tosses) == (1, "")


def test_the_bias_is_told_after_fifty_tosses():
    walker = Walker("/betting")
    for _ in range(5):
        assert "lands heads" not in Frame(walker.reply.scene).text
        walker.press("toss", "10")
    assert "lands heads 75% of the time" in Frame(walker.reply.scene).text


def test_tosses_are_read_as_people_type_them():
    assert view_of("/betting").changed({"tosses": "h, t H"}).tosses == "HTH"
    with pytest.raises(InputError, match="letters H and T"):
        view_of("/betting").changed({"tosses": "HX"})


def test_the_homework_s_link_shows_its_numbers():
    text = Frame(show("/betting?frame=3&tosses=HHTH&panels=all").scene, 3).text
    assert "new wealth 3 0.667 1 0.5" in " ".join(text.split())


@pytest.mark.parametrize(
    ("distance", "eta", "arrival", "ogd"),
    [(1, 1, 3, 2), (100, 1, 11, None), (100, 7, 11, 16), (10_000, 1e300, 18, 2)],
)
def test_kt_arrives_in_logarithmic_time(distance, eta, arrival, ogd):
    shown = show(f"/betting?topic=target&distance={distance}&eta={eta:g}".replace("+", ""))
    reached = [np.flatnonzero(run.predictions >= distance)[:1] + 1 for run in shown.runs]
    assert [rounds.tolist() for rounds in reached] == [[arrival], [ogd] if ogd else []]
    of_ogd = f"first reaches the target in round {ogd}" if ogd else "needs more than 100 rounds"
    said = f"The gambler KT first reaches the target in round {arrival}. OGD {of_ogd}."
    assert Frame(shown.scene).headline == said


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_said_of_kt_at_each_size_of_x(seed):
    draw = random.Random(seed)
    tosses, size = random_tosses(draw), draw.choice([1e-100, 0.5, 1.1, 1.2, 1.5, 2, 7, 1e10])
    scene, usual = (
        show(f"/betting?topic=scale&tosses={tosses}&size={one}").scene for one in (size, 1)
    )
    assert scene.data["scinol2"] == pytest.approx(usual.data["scinol2"], rel=1e-12)
    ending = ""
    for t, (_, wealth) in enumerate(kt_plays(tosses, size), 1):
        if wealth <= 0 and not ending:
            ending = f"staked {'more than' if wealth else 'all that'} it had in toss {t}, and"
        frame = Frame(scene, t)
        assert frame.headline.startswith(f"The gambler KT {ending or 'has'}")
        assert frame["kt"] <= 0 if ending else frame["kt"] == pytest.approx(float(wealth))


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("size=1", "KT has 8.28."),
        ("size=1.2", "KT staked more than it had in toss 4, and is in debt."),
        ("size=1.5", "KT staked more than it had in toss 4, and is in debt."),
        ("size=1e100", "KT staked too much for a float in toss 3."),
        ("size=2&tosses=HHTT", "KT staked more than it had in toss 3, and is in debt."),
        ("size=2&tosses=HTHHT", "KT staked more than it had in toss 2, and is in debt."),
        ("size=2&tosses=HHHH", "KT has 44."),
    ],
)
def test_the_end_of_a_game_with_a_larger_x(query, sentence):
    scene = show(f"/betting?topic=scale&{query}").scene
    check_scene(scene)
    assert Frame(scene).headline.startswith(f"The gambler {sentence}")
    assert "in debt" not in sentence or Frame(scene)["kt"] < 0


def test_the_picture_holds_the_wealth_that_the_headline_gives():
    scene = show("/betting?topic=scale&size=2&tosses=HHHH").scene
    assert scene.stage.panels[0].y.high > Frame(scene)["kt"] == 44


def test_typed_tosses_are_played():
    walker = Walker("/betting?topic=scale&size=1.2").set(tosses="HHHH")
    assert show(walker.link).runs[0].stream.y.tolist() == [1] * 4
