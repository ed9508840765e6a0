import random
import re

import numpy as np
import pytest

import olviz
from olviz.player.marks import Curve
from olviz.player.markup import number
from olviz.player.scene import Chart
from olviz.registry import LEARNERS
from tests.views.scenes import Frame, check_scene, panels, show
from tests.views.tuning.learners import Faulty
from tests.visit.walker import OTHER, Walker

SMALL = "/tuning?rounds=100&seeds=2"


def test_a_frame_holds_the_mean_and_the_spread_over_seeds():
    frame = Frame(show(SMALL).scene, 13)
    streams = (
        olviz.generate("nonnegative", rounds=100, features=8, noise=0.1, seed=s) for s in (0, 1)
    )
    losses = [olviz.run(olviz.OGD(eta=0.01), stream).losses.mean() for stream in streams]
    shown = [frame[name] for name in ("value", "loss_ogd", "loss_ogd_least", "loss_ogd_most")]
    assert shown == pytest.approx([0.01, np.mean(losses), min(losses), max(losses)])


def test_real_data_keeps_its_order_unless_it_is_shuffled_and_the_page_says_which():
    kept, mixed = (Frame(show(f"/tuning?stream=diabetes&seeds=3&shuffle={n}").scene) for n in "01")
    in_order = olviz.run(olviz.ScInOL2(), olviz.load_dataset("diabetes")).losses.mean()
    assert [kept["loss_scinol2_least"], kept["loss_scinol2_most"]] == pytest.approx([in_order] * 2)
    assert "in the data's own order" in kept.text
    assert mixed["loss_scinol2_least"] < mixed["loss_scinol2_most"]
    assert "in 3 random orders" in mixed.text


@pytest.mark.parametrize("study", ["rates", "hindsight", "nnpa"])
def test_each_study_says_that_it_used_the_files_order(study):
    walker = Walker(f"{SMALL}&study={study}").upload(OTHER)
    assert "in the file's order" in Frame(walker.reply.scene).text
    assert "seeds" not in walker.controls


def test_a_learner_with_no_rate_is_a_level_line_at_its_own_settings():
    data = show("/tuning?stream=diabetes&learners=scinol1,kt&scinol1.epsilon=7").scene.data
    trace = olviz.run(olviz.ScInOL1(epsilon=7), olviz.load_dataset("diabetes"))
    assert data["loss_scinol1"] == pytest.approx([trace.losses.mean()] * len(data["value"]))


def test_the_headline_says_what_rescaling_moved():
    assert Frame(show("/tuning?unit=100&seeds=5&learners=ogd,nag,scinol2").scene).headline == (
        "Rescaling moved OGD's best rate from 0.02 to 2e−6. NAG and ScInOL₂ did not change."
    )


def test_the_best_rate_moves_from_one_that_it_had():
    link = "/tuning?stream=breast_cancer&shuffle=1&seeds=5&learners=ogd"
    assert Frame(show(link).scene).headline.startswith("At η = 3e−7,")
    for unit in (0.01, 100):
        assert "best rate from 3e−7 to" in Frame(show(f"{link}&unit={unit}").scene).headline


def best_rate(scene, key):
    return scene.data["value"][np.nanargmin(scene.data[f"loss_{key}"])]


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.sweep) for n in range(4, 40))]
)
def test_the_headline_is_true_of_the_runs(seed):
    draw = random.Random(seed)
    rated, free = draw.sample(["ogd", "adagrad", "nag"], 2), ["scinol1", "scinol2"]
    stream = draw.choice(["nonnegative", "binary", "multiclass", "diabetes"])
    link = (
        f"/tuning?stream={stream}&rounds=60&seeds=1&seed={seed}&learners={','.join(rated + free)}"
    )
    before, after = (show(f"{link}&unit={a}").scene for a in (1, draw.choice([1e-6, 30, 1e7])))

    frame = Frame(before, draw.randint(1, before.frames.count))
    for keys, words in ((rated, "{} leads with a loss of {}."), (free, "{} gets {}.")):
        best = min(keys, key=lambda key: frame[f"loss_{key}"])
        assert words.format(LEARNERS[best].title, number(frame[f"loss_{best}"])) in frame.headline

    moved = next(key for key in rated if key != "nag")
    old, new = (number(best_rate(scene, moved)) for scene in (before, after))
    headline = re.sub(" or (less|more)", "", Frame(after).headline)
    assert f"{LEARNERS[moved].title}'s best rate from {old} to {new}." in headline
    assert ("NAG" in headline) == ("nag" in rated)


def test_the_range_of_rates_widens_to_fit_the_data():
    link = "/tuning?rounds=200&seeds=1&rescale=1:40000&unit=100"
    assert re.search(r"from 0.\d+ to \de−\d+\. ", Frame(show(link).scene).headline)
    narrow = show(f"{link}&lowest=0.001").scene
    assert narrow.data["value"][0] == 0.001
    assert "to 0.001 or less." in Frame(narrow).headline


@pytest.mark.parametrize("link", [SMALL, "/experiments?runs=1"])
def test_guess_first_leaves_only_the_baselines_on_the_charts(link):
    charts = [panel for panel in panels(show(link).scene.stage) if isinstance(panel, Chart)]
    assert charts
    for chart in charts:
        assert {series["name"] for series in chart.figure["data"]} <= {
            "no learning",
            "best possible",
        }
        assert all(mark.outcome for mark in chart.marks if isinstance(mark, Curve))


@pytest.mark.parametrize(
    "link", [SMALL, "/experiments?runs=1", "/compare?test=paper&splits=1&epochs=1"]
)
def test_an_own_learner_that_fails_is_left_out_and_the_others_carry_on(link, monkeypatch):
    monkeypatch.setitem(LEARNERS, "faulty", Faulty)
    shown = show(f"{link}&learners=scinol2,faulty")
    assert re.search("left out.* failed in round 7", shown.notices[0])
    assert "ScInOL" in Frame(shown.scene).headline
    with pytest.raises(olviz.InputError, match="failed in round 7"):
        show(f"{link}&learners=faulty")


def test_a_learner_that_diverges_is_explained_and_the_others_carry_on():
    scene = show(f"{SMALL}&unit=1e100&rescale=1:1e100&highest=10&panels=all").scene
    frame = Frame(scene, 19)
    assert "rate 1 none mean loss diverged 0." in frame.text
    assert frame.headline.startswith("At η = 1, no run stays finite. With no rate, ScInOL₂ gets 0.")


def test_the_headline_on_hindsight_gives_both_runs():
    frame = Frame(show("/tuning?study=hindsight&stream=diabetes&stretch=1&panels=all").scene, 5)
    loss = olviz.run(olviz.OGD(eta=frame["value"]), olviz.load_dataset("diabetes")).losses.mean()
    own = re.search(r"mean loss (\S+) \S+ regret", frame.text)[1]
    assert frame.headline == (
        f"With one rate, OGD's mean loss is {number(loss)}. With each feature’s own, it is {own}."
    )


@pytest.mark.parametrize(
    ("study", "column"),
    [
        ("rates&unit=10&learners=scinol2,adam,ogd", "least"),
        ("hindsight", "loss_ogd"),
        ("nnpa", "error"),
    ],
)
def test_a_pinned_run_lives_in_the_link_and_outlasts_other_changes(study, column):
    walker = Walker(f"{SMALL}&study={study}&frame=7")
    loss = Frame(show(f"{walker.link}&panels=all").scene, 7)[column]
    walker.press("hold").set(study="rates").set(stream="binary", seeds="1")
    measure = "error" if study == "nnpa" else "loss"
    assert f"Mean {measure} {number(loss)}." in Frame(show(walker.link).scene).text
    assert "Pinned" not in Frame(walker.press("pin").reply.scene).text


@pytest.mark.parametrize("pin", ["nonsense%3D1", "stream%3Dupload", "stream%3Dopenml"])
def test_a_pin_that_cannot_be_run_costs_only_a_notice(pin):
    assert "The pinned run is not shown" in show(f"{SMALL}&pin={pin}").notices[0]


@pytest.mark.parametrize("stream", ["nonnegative", "diabetes"])
def test_a_click_on_the_heat_map_picks_a_run_and_a_button_opens_it(stream):
    walker = Walker(f"/tuning?study=nnpa&stream={stream}&rounds=100&seeds=2&variant=II")
    walker.press("cell", x=7.3, y=-0.4)
    frame = Frame(show(walker.link).scene, walker.place["frame"])
    learner = olviz.NNPA(variant="II", C=frame["C"], epsilon=0)
    data = walker.view.stream.load(walker.visit.context(walker.location))
    loss = olviz.run(learner, data).losses.mean()
    best = frame.scene.data["C"][frame.scene.data["error"].argmin()]
    assert frame.at == 8
    assert frame.headline.endswith(
        f"is {number(loss)}. For this ε, it is least at C = {number(best)}."
    )
    assert frame["cells"][0] == pytest.approx(loss)
    assert (walker.press("step").address, walker.view.learner) == ("nnpa", learner)


@pytest.mark.parametrize("study", ["rates", "hindsight", "nnpa"])
@pytest.mark.parametrize("stream", ["rounds=3&features=1", "sparsity=1&noise=0", "noise=1e6"])
def test_each_study_shows_an_odd_stream_and_offers_its_runs(study, stream):
    shown = show(f"/tuning?study={study}&seeds=2&rounds=30&{stream}&panels=all")
    check_scene(shown.scene)
    assert b'"run"' in shown.downloads[0].content()


def test_the_map_scores_a_wide_tube_by_its_error_unless_the_loss_is_asked_for():
    link, stream = "/tuning?study=nnpa&stream=diabetes&tube=100", olviz.load_dataset("diabetes")
    frame = Frame(show(link).scene)
    trace = olviz.run(olviz.NNPA(C=frame["C"], epsilon=100), stream)
    error = np.abs(trace.predictions - stream.y).mean()
    assert f"the mean error is {number(error)}." in frame.headline
    assert frame["cells"][-1] == pytest.approx(error)
    by_loss = Frame(show(f"{link}&measure=loss").scene, frame.at)
    assert f"the mean loss is {number(trace.losses.mean())}." in by_loss.headline


@pytest.mark.parametrize(
    ("study", "column"), [("rates", "loss_ogd"), ("hindsight", "loss_ogd"), ("nnpa", "error")]
)
def test_the_chart_of_runs_holds_a_curve_that_dips_and_no_learning_is_a_mean_so_far(study, column):
    rows = ";".join(f"1,{t}" for t in range(1, 41))
    scene = show(f"/tuning?study={study}&stream=typed&rows={rows}&panels=runs").scene
    (runs,) = (panel for panel in panels(scene.stage) if isinstance(panel, Chart))
    low, high = 10 ** np.array(runs.figure["layout"]["yaxis"]["range"])
    assert low < Frame(scene)[f"{column}_curve"].min() < 20.5 < high < 41
    (idle,) = runs.figure["data"]
    assert idle["y"] == pytest.approx((idle["x"] + 1) / 2)
