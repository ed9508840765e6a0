"""/scinol: its numbers and sentences, and what a scene keeps of a long run."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import olviz
from olviz.kit.context import Upload
from olviz.kit.drawing.thinning import peaks, weight_peaks
from olviz.kit.location import link_to
from olviz.player.encoding import encode
from olviz.player.markup import number
from olviz.player.picking import named_panels
from tests.views.scenes import Frame, show
from tests.visit.walker import Walker

SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 40))]


def random_query(seed):
    draw = np.random.default_rng(seed)
    stream, loss = [("binary", ""), ("signed", ""), ("multiclass", ""), ("binary", "hinge")][
        seed % 4
    ]
    features = draw.integers(1, 5)
    return (
        f"stream={stream}&loss={loss}&rounds=60&features={features}&seed={seed}"
        f"&version={draw.integers(1, 3)}&epsilon={10.0 ** draw.integers(-3, 3)}"
        f"&scatter={draw.choice([0, 3, 100])}&sparsity={draw.choice([0, 0.6])}"
        f"&feature={draw.integers(features) + 1}"
    )


def on_stage(scene):
    return [panel.name for panel in named_panels(scene.stage)]


def test_it_opens_on_the_weights_with_regret_beside_them():
    assert on_stage(show("/scinol").scene) == ["weights weights2", "regret"]
    assert on_stage(show("/scinol?version=1").scene) == ["weights weights1", "regret"]
    both = show("/scinol?panels=weights").scene
    assert on_stage(both) == ["weights weights1", "weights weights2"]


def test_the_bets_take_the_place_of_regret():
    walker = Walker("/scinol?rounds=50").set(bets="1")
    expected = ["weights weights2", "bets evidence", "bets budget"]
    assert on_stage(walker.reply.scene) == expected
    assert on_stage(show(link_to("scinol", loss="linear", bets=True)).scene) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_the_headline_gives_the_regret_and_a_bound_that_holds_in_every_round(seed):
    query = random_query(seed)
    shown = show(f"/scinol?{query}")
    (trace,) = (run.trace for run in shown.runs)
    assert f"version={trace.learner.key[-1]}" in query
    report = olviz.regret(trace)
    assert (report.regret <= report.bound).all()
    assert Frame(shown.scene, 30).headline.endswith(
        f"{trace.learner.label} has regret {number(report.regret[29])} so far, "
        f"within its bound of {number(report.bound[29])}."
    )


def test_a_steep_loss_has_no_bound_and_the_picture_says_why():
    frame = Frame(show("/scinol?stream=diabetes&loss=squared").scene)
    assert frame.headline.endswith("No bound applies here.")
    assert "never steeper than 1" in frame.text


@pytest.mark.parametrize("rounds", [300, 7_000])
def test_the_lines_are_the_run_s_weights(rounds):
    shown = show(f"/scinol?rounds={rounds}&units=raw")
    lines = [mark for mark in next(named_panels(shown.scene.stage)).marks if mark.name]
    assert [line.name for line in lines] == ["x2", "x1"]
    for line, feature in zip(lines, (1, 0), strict=True):
        assert_allclose(line.y, shown.runs[0].trace.inspect(line.x, ["w"])["w"][:, feature])


@pytest.mark.parametrize("at", [2, 77, 300])
def test_the_formulas_on_screen_give_the_weights_on_screen(at):
    f = Frame(show("/scinol?rounds=300&feature=2&rescale=2:1000&panels=books").scene, at)
    for p in "ab":
        assert f[f"{p}theta"] == pytest.approx(f[f"{p}G"] / np.hypot(f[f"{p}S"], f[f"{p}M"]))
    first = f["abudget"] * np.sign(f["atheta"]) * np.expm1(abs(f["atheta"]) / 2) / (2 * f["ar"])
    second = np.clip(f["btheta"], -1, 1) * f["bbudget"] / (2 * f["br"])
    assert (f["aw"], f["bw"]) == pytest.approx((first, second))
    written = f.text.replace(" ", "")
    assert "/2)−1)" in written
    assert f"clip({number(f['btheta'])},−1,1)×{number(f['bbudget'])}" in written


def test_the_code_on_show_is_the_rule_as_printed():
    code = next(named_panels(show("/scinol?rounds=9&panels=scinol2").scene.stage)).panels[1].html
    assert "state.eta - g * x * state.w" in re.sub("<.*?>", "", code)


def test_scale_free_units_put_features_a_million_apart_on_one_axis():
    scenes = (show(f"/scinol?rounds=50&{query}").scene for query in ("", "rescale=1:1048576"))
    plain, apart = (next(named_panels(scene.stage)).marks[-1] for scene in scenes)
    assert (apart.name, apart.y[-1] > 0.1) == ("x1", True)
    assert_allclose(apart.y, plain.y)


def test_the_overlay_reports_the_largest_difference():
    assert "any prediction is 0." in Frame(show("/scinol?overlay=1&rescale=1:8").scene).headline
    headline = Frame(show("/scinol?overlay=1&stream=wine").scene).headline
    assert 0 < float(headline.split()[-1].rstrip(".").replace("−", "-")) < 1e-12


def test_runs_that_rounding_has_parted_say_so():
    link = "/scinol?stream=digits&epsilon=100&overlay=1"
    headline = Frame(show(link).scene).headline
    assert re.fullmatch("Exact arithmetic would agree, but .* as rounding errors grew.", headline)
    twos = show(f"{link}&rescale=20:1024,30:0.25").scene
    assert "any prediction is 0." in Frame(twos).headline


def test_it_follows_a_pixel_that_varies_and_shows_y_and_g():
    shown = show("/scinol?stream=digits&panels=books")
    frame, trace = Frame(shown.scene, 7), shown.runs[1].trace
    assert (shown.scene.data["x"] > 0).mean() > 0.5
    assert (frame["y"], frame["bg"]) == (trace.stream.y[6], trace.gradients[6, 0])
    assert "y = 6" in frame.text


@pytest.mark.parametrize(
    ("labels", "task", "written"),
    [
        ("145", "multiclass", ["y = 1", "y = 4", "y = 5"]),
        ("242", "binary", ["y = −1 (class 2)", "y = 1 (class 4)", "y = −1 (class 2)"]),
    ],
)
def test_a_class_goes_by_its_label_and_not_its_index(labels, task, written):
    rows = "".join(f"{n + 0.5},{label}\n" for n, label in enumerate(labels * 3))
    upload = Upload("a.csv", f"x,y\n{rows}".encode())
    scene = show(
        f"/scinol?stream=upload&file={upload.reference}&task={task}&panels=books", upload
    ).scene
    titles = [Frame(scene, at).read(next(named_panels(scene.stage)).title) for at in (1, 2, 3)]
    assert [title.split(", ")[-1] for title in titles] == written


@pytest.mark.parametrize("seed", SEEDS)
def test_the_three_steps_give_the_run_s_weight_and_its_gain(seed):
    shown = show(f"/scinol?tab=bet&{random_query(seed)}")
    data, (trace,) = shown.scene.data, shown.runs
    feature = int(random_query(seed).split("=")[-1]) - 1
    state = trace.inspect(np.arange(1, 61))
    own = {
        name: values.reshape(60, trace.stream.d, -1)[:, feature, 0]
        for name, values in state.items()
    }
    assert_allclose(
        data["side"] * data["stake"], own["w"] * own["r"], atol=1e-12 * data["stake"].max()
    )
    gain = -trace.gradients.reshape(60, -1)[:, 0] * trace.stream.X[:, feature] * own["w"]
    assert_allclose(data["gain"], gain)
    if "eta" in own:
        assert_allclose(data["gain_to"], own["eta_after"])
    for at in range(1, 61, 7):
        told = (
            "and wins" if gain[at - 1] > 0 else "and loses" if gain[at - 1] < 0 else "neither wins"
        )
        told += f" {number(abs(gain[at - 1]))}." if gain[at - 1] else ""
        frame = Frame(shown.scene, at)
        assert (told if own["w"][at - 1] else "stakes nothing") in frame.headline
        assert ("is −stake ÷ r" in frame.text) == (own["w"][at - 1] < 0)


def test_the_bet_opens_on_a_win():
    assert (
        "x1 stakes 41.1% of its wealth, and wins" in Frame(show("/scinol?tab=bet").scene).headline
    )


@pytest.mark.parametrize("version", "12")
@pytest.mark.parametrize("factor", [1e-200, 0.01, 7])
def test_a_factor_changes_the_weight_and_not_the_prediction(version, factor):
    link = f"/scinol?tab=bet&rounds=50&feature=2&version={version}"
    plain, changed = (Frame(show(f"{link}&factor={a}").scene, 20) for a in (1, factor))
    assert changed["w"] * factor == pytest.approx(plain["w"])
    for column in ("theta", "stake", "gain", "guess"):
        assert changed[column] == pytest.approx(plain[column])
    assert changed.headline == (
        f"With x2 × {number(factor)}, its weight goes from {number(plain['w'])} to "
        f"{number(plain['w'] / factor)}. The prediction stays the same."
    )


def test_a_thinned_curve_keeps_its_peaks():
    values = np.random.default_rng(0).normal(size=1_000_000)
    values[[123_457, 876_543]] = 50, -50
    kept = peaks(values)
    assert {0, 123_457, 876_543, 999_999} <= set(kept.tolist())
    assert len(kept) < 1_500


@pytest.mark.parametrize("name", ["binary", "multiclass"])
@pytest.mark.parametrize("learner", [olviz.ScInOL1(), olviz.ScInOL2(), olviz.OGD()], ids=repr)
def test_thinned_weights_keep_their_peaks(name, learner):
    trace = olviz.run(learner, olviz.generate(name, rounds=9_001, features=3))
    W = trace.inspect(np.arange(9_001) + 1, ["w"])["w"].reshape(9_001, 3, -1)[..., -1]
    rounds, kept = weight_peaks(trace, trace.stream.K - 1)
    assert len(kept) < 700
    assert np.array_equal(kept, np.take_along_axis(W, rounds - 1, axis=0))
    assert np.array_equal([kept.min(axis=0), kept.max(axis=0)], [W.min(axis=0), W.max(axis=0)])
    assert (np.diff(rounds, axis=0) >= 0).all()
    assert rounds[[0, -1]].tolist() == [[1] * 3, [9_001] * 3]


@pytest.mark.parametrize("page", [pytest.param("nnpa", marks=pytest.mark.sweep), "scinol"])
def test_a_long_stream_s_scene_is_small_and_holds_the_wanted_round(page):
    shown = show(f"/{page}?rounds=100000&features=20&frame=54321&panels=all")
    assert len(encode(shown.scene).encode()) <= 3e6
    column = "regret" if page == "nnpa" else "aregret"
    assert Frame(shown.scene, 54_321)[column] == shown.runs[0].regret[54_320]


def test_the_largest_learnt_weight_has_a_name_though_the_comparator_s_is_small():
    shown = show("/scinol?stream=breast_cancer")
    lines = [mark for mark in next(named_panels(shown.scene.stage)).marks if hasattr(mark, "until")]
    assert max(lines, key=lambda line: abs(line.y[-1])).name
