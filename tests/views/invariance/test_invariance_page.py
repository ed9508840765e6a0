"""The numbers and words on /invariance."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import olviz
from olviz.kit.context import Unsuitable, Upload
from olviz.kit.page import page_at
from olviz.player.markup import number
from olviz.registry import LEARNERS
from olviz.streams.writing import stream_csv
from olviz.views.invariance import settings
from tests.views.arithmetic import Bracketed, extent
from tests.views.scenes import Frame, check_scene, show, view_of
from tests.visit.walker import OTHER, Walker

MODES = [tab.name for tab in page_at("invariance").tabs]
FOUR = "learners=scinol1,scinol2,ogd,adagrad"
STREAM = olviz.generate("binary", rounds=300)
SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 40))]
IDENTICAL, ROUNDING, DIFFERENT = range(3)


def opened(query="", at=None):
    return Frame(show(f"/invariance?{query}").scene, at)


def test_it_opens_at_100_with_the_losses_of_plain_runs():
    frame, stream = opened(), STREAM.rescaled([1, 100])
    assert frame["amount"] == 100
    assert frame.scene.frames.held is None  # so a drag never asks the server
    assert frame.scene.data["amount"][[0, 30, -1]].tolist() == [1e-3, 1, 1e3]
    for learner in (olviz.ScInOL2(), olviz.OGD(eta=0.1)):
        expected = olviz.run(learner, stream).losses.mean()
        assert frame[f"{learner.key}_loss"] == pytest.approx(expected)
    assert frame.headline == (
        "With x2 × 100, ScInOL₂ predicts the same, but OGD's loss goes from 0.407 to 167."
    )
    assert opened(at=31).headline == "With x2 × 1, the stream is as it was."


@pytest.mark.parametrize("seed", SEEDS)
def test_the_headline_says_who_predicts_the_same(seed):
    draw = np.random.default_rng(seed)
    mode = ["unit", "rotation", "shift", "midstream", "outlier"][seed % 5]
    name = draw.choice(["binary", "signed", "multiclass"])
    other = draw.choice(["ogd", "adagrad", "nag", "scinol1"])
    shown = show(
        f"/invariance?mode={mode}&stream={name}&rounds=40&features={draw.integers(2, 5)}"
        f"&seed={seed}&learners=scinol2,{other}"
    )
    for at in draw.choice([*range(2, 31), *range(32, 61)], 4).tolist():
        headline, stream = Frame(shown.scene, at).headline, shown.runs[0].stream
        names = {"X": stream.X.copy()}
        exec(shown.edit(at), names)
        said_same = re.search(r", (.*) predicts? the same", headline)
        for before in shown.runs:
            after = olviz.run(before.learner, stream.replace(X=names["X"]), seed)
            same = np.allclose(before.predictions, after.predictions, rtol=1e-9, atol=1e-10)
            label = before.learner.label
            assert bool(said_same and label in said_same[1]) == same, headline
            if f"{label}'s loss" in headline:
                losses = (number(trace.losses.mean()) for trace in (before, after))
                assert "goes from {} to {}.".format(*losses) in headline


@pytest.mark.parametrize("learner", ["ogd", "adagrad"])
def test_a_feature_too_small_to_matter_does_not_read_as_invariance(learner):
    frame = opened(f"rescale=2:1e-15&learners=scinol2,{learner}&panels=all")
    assert frame[f"{learner}_verdict"] != DIFFERENT
    assert re.search(
        "ScInOL₂ predicts the same; [A-Za-z]+ ignores x2 before and after", frame.headline
    )
    assert f"{LEARNERS[learner].title}: no test: it ignores" in frame.text


def test_nor_does_a_line_that_is_level_because_the_feature_is_small():
    small = opened("rescale=2:1e-6")
    assert small["ogd_verdict"] == DIFFERENT
    assert "OGD: x2 is hardly used, so a level line proves nothing" in small.text
    for sloping in ("", "rescale=2:1e-3"):
        assert "A level line means that the unit does not matter" in opened(sloping).text


def test_real_data_opens_on_the_feature_that_is_most_correlated_with_the_target():
    stream = olviz.load_dataset("diabetes")
    best = np.abs(np.corrcoef(stream.X.T, stream.y)[-1, :-1]).argmax()
    headline = opened("stream=diabetes&intercept=1&scatter=200&learners=scinol2").headline
    assert headline.startswith(f"With {stream.feature_names[best]} × 100")


def test_nor_does_it_among_any_factors():
    rows = "".join(f"{n % 5 + 1},{n % 3 + 1}e-12,{n}\n" for n in range(20))
    upload = Upload("a.csv", f"big,tiny,y\n{rows}".encode())
    link = f"/invariance?mode=factors&stream=upload&file={upload.reference}&task=regression"
    headline = Frame(show(f"{link}&factors=-1,5", upload).scene).headline
    assert headline.endswith("ScInOL₂ predicts the same; OGD ignores tiny before and after.")


def test_a_line_that_would_be_out_of_sight_gets_a_log_axis():
    for query, kind in (("", "linear"), ("log=1", "log"), ("stream=wine", "log")):
        loss = opened(f"{query}&rounds=50").scene.stage.panels[0]
        assert loss.figure["layout"]["yaxis"]["type"] == kind


def test_the_log_axis_holds_every_loss():
    scene = opened("log=1&rounds=50").scene
    low, high = np.power(10, scene.stage.panels[0].figure["layout"]["yaxis"]["range"])
    losses = np.array([scene.data["ogd_loss"], scene.data["scinol2_loss"]])
    assert low < losses.min() < losses.max() < high


@pytest.mark.parametrize("decades", [3, 250])
def test_scinol_stays_still_along_the_whole_slider(decades):
    data = opened(f"decades={decades}&{FOUR}&rounds=100").scene.data
    assert data["amount"][-1] == float(f"1e{decades}")
    for key in ("scinol1", "scinol2"):
        assert DIFFERENT not in data[f"{key}_verdict"]
        for name in ("loss", "scores", "x", "y"):
            column = data[f"{key}_{name}"]
            assert_allclose(column, np.broadcast_to(column[30], column.shape), rtol=1e-9)
    for key in ("ogd", "adagrad"):
        assert data[f"{key}_verdict"].tolist() == [DIFFERENT] * 30 + [IDENTICAL] + [DIFFERENT] * 30


@pytest.mark.parametrize("intercept", [0, 1])
def test_a_boundary_is_where_the_learner_predicts_zero(intercept):
    frame, stream = opened(f"mode=shift&intercept={intercept}"), STREAM
    shift = [0, 2 * np.sqrt(np.mean(stream.X[:, 1] ** 2))]

    def seen(X):
        return np.column_stack([X + shift, np.ones((len(X), intercept))])

    w = olviz.run(olviz.OGD(), olviz.Stream(seen(stream.X), stream.y, "binary")).final_weights
    ends = np.column_stack([frame["ogd_x"], frame["ogd_y"]])
    assert_allclose(seen(ends) @ w, 0, atol=1e-9)
    assert np.linalg.norm(ends[0] - ends[1]) > 10


def test_a_divergence_is_named_and_the_others_carry_on():
    frame = opened("decades=250&panels=verdicts", at=61)
    assert frame.headline.endswith("ScInOL₂ predicts the same, but OGD diverges.")
    assert "diverged in round 2" in frame.text


@pytest.mark.parametrize("mode", ["shift", "rotation", "midstream", "outlier"])
def test_each_limit_changes_scinol(mode):
    frame = opened(f"mode={mode}&learners=scinol1,scinol2,ogd&panels=verdicts")
    assert frame["scinol1_verdict"] == frame["scinol2_verdict"] == DIFFERENT
    assert (frame["ogd_verdict"] == ROUNDING) == (mode == "rotation")
    parted = int(re.search(r"ScInOL₂( \S+){3} different from round (\d+)", frame.text)[2])
    assert parted == {"midstream": 151, "outlier": 31}.get(mode, 2)
    assert Frame(frame.scene, 31)["scinol2_verdict"] == IDENTICAL


def test_nnpa_is_one_click_away_and_is_not_invariant():
    walker = Walker("/invariance").set(mode="nnpa")
    frame = Frame(walker.location.show().scene)
    assert (frame["nnpa_verdict"], frame["scinol2_verdict"]) == (DIFFERENT, ROUNDING)
    assert walker.view.stream.stream == "nonnegative"
    assert walker.set(mode="unit").view == view_of("/invariance")
    with pytest.raises(Unsuitable, match="never negative"):
        show("/invariance?mode=nnpa&stream=signed")


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("pick=twos", ["ScInOL₁: bit-identical", "ScInOL₂: bit-identical", "AdaGrad: different"]),
        ("pick=extreme", ["ScInOL₁: equal to rounding", "ScInOL₂: equal to", "OGD: diverged"]),
        ("factors=-1", ["x1 × −1, 4 learners predict the same.", "OGD: bit-identical"]),
        ("factors=1", ["With every factor 1, the stream is as it was."]),
        (
            "rescale=2:7",
            ["x2 × 7, ScInOL₁ and ScInOL₂ predict the same, but OGD and AdaGrad predict differ"],
        ),
    ],
)
def test_verdicts_on_any_factors(query, told):
    text = opened(f"mode=factors&{FOUR}&{query}").text
    assert [words for words in told if words not in text] == []


def test_both_prediction_curves_end_at_the_frames_round():
    frame, stream = opened("mode=factors&factors=3,0.5", at=200), STREAM
    for column, factors in (("ogd_before", 1), ("ogd_scores", [3, 0.5])):
        expected = olviz.run(olviz.OGD(), stream.rescaled(factors)).predictions[180:200]
        assert_allclose(frame[column], expected)


def test_a_kink_is_named_with_its_round():
    upload = Upload("a.csv", b"x,y\n1,1\n1,1\n1,1\n1,2.5\n")
    link = f"/invariance?mode=factors&stream=upload&file={upload.reference}&task=regression"
    link += "&learners=ogd&ogd.eta=1&factors=1.0000000001&panels=verdicts"
    text = Frame(show(link, upload).scene).text
    assert "OGD differs through rounding errors" in text
    assert "different from round 2, by a rounding error at the loss's kink" in text


def test_typed_factors_are_checked_and_a_pick_clears_them():
    view = view_of("/invariance?mode=factors&factors=2,3")
    assert view.changed({"pick": "twos"}).factors == ()
    with pytest.raises(olviz.InputError, match="erases"):
        view.changed({"factors": "0,1"})
    assert "not used" in show("/invariance?mode=factors&factors=2,3,4").notices[0]


@pytest.mark.parametrize("meanwhile", ["factors", "unit"])
def test_a_typed_factor_stays_with_its_column_under_a_new_target(meanwhile):
    walker = Walker("/invariance?mode=factors").upload(OTHER).set(factors="2,3,5")
    walker.set(mode=meanwhile).set(target="age").set(mode="factors")
    assert walker.view.factors == (3, 5, 1)
    assert "With cement × 3, water × 5" in Frame(walker.reply.scene).headline
    assert walker.upload(OTHER).view.factors == ()


def test_a_feature_that_is_always_0_has_no_law_and_no_verdict():
    assert "no weight to rescale" in opened("mode=why&sparsity=1&rounds=9").headline
    assert "the stream is as it was" in opened("sparsity=1&rounds=9").headline


@pytest.mark.parametrize("stream", ["binary", "signed", "multiclass"])
def test_appendix_b_is_measured_from_1e_minus_250_to_1e250(stream):
    frame = opened(f"mode=why&stream={stream}&decades=250&rounds=100", at=61)
    assert frame.headline == (
        "With x2 × 1e250, ScInOL's weight for it is ÷ 1e250, so the prediction stays the same."
    )
    assert re.findall("× a|÷ a|same|no law", frame.text.split("before after")[1])[:9] == [
        *["× a"] * 3,
        "÷ a",
        *["same"] * 5,
    ]
    data = frame.scene.data
    for name in ("M", "G", "S", "w", "theta", "eta", "prediction", "regret", "bound"):
        column, power = data[f"scinol2_{name}"], {"M": 1, "G": 1, "S": 1, "w": -1}.get(name, 0)
        assert_allclose(column, column[30] * data["amount"] ** power, rtol=1e-9)


def test_standardising_removes_the_unit_unless_a_feature_is_unseen():
    frame, stream = opened("mode=standardise"), STREAM
    assert "no longer matters" in frame.headline
    for rounds, loss in ((10, frame["ogd_loss"]), (300, frame.scene.data["ogd_loss"][-1])):
        scaled = stream.rescaled(np.mean(stream.X[:rounds] ** 2, axis=0) ** -0.5)
        assert loss == pytest.approx(olviz.run(olviz.OGD(), scaled).losses.mean())
    rare = opened("mode=standardise&sparsity=0.95", at=1)
    assert rare.headline.endswith("1 round, x2 is unseen, so its unit still matters to OGD.")


def test_rare_features_open_where_the_unit_still_matters():
    walker = Walker("/invariance?mode=standardise&frame=16").press("sparsity", "0.95")
    assert "still matters" in Frame(walker.reply.scene, walker.place["frame"]).headline


def test_a_long_stream_is_cut_with_a_notice_unless_the_whole_is_asked_for(monkeypatch):
    monkeypatch.setattr(settings, "_WORK", 2_200)
    link = "/invariance?rounds=120&learners=ogd"
    cut, whole = show(link), show(f"{link}&whole=1")
    assert (cut.runs[0].stream.T, "first 100 of 120 rounds" in cut.notices[0]) == (100, True)
    assert (whole.runs[0].stream.T, whole.notices) == (120, [])


def test_an_unsuited_learner_is_left_out():
    shown = show("/invariance?learners=nnpa,nag")
    assert [trace.learner.key for trace in shown.runs] == ["nag"]
    assert "left out" in shown.notices[0]


@pytest.mark.sweep
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "query",
    [
        "stream=multiclass&features=12",
        f"stream=nonnegative&learners={','.join(LEARNERS)}",
        "rounds=1&features=1",
        "sparsity=1&noise=0&centre=1&log=1",
        "scatter=250&decades=30&factor=1e-30",
        "decades=250&pick=extreme&factor=1e250&round=1&loss=hinge&log=1",
        "learners=ogd&ogd.eta=1e300&rescale=1:1e100",
    ],
)
def test_every_picture_on_awkward_streams(mode, query):
    link = f"/invariance?mode={mode}&rounds=25&{query}&panels=all"
    refusals = {
        ("rotation", "rounds=1&features=1"): "A rotation mixes two features",
        ("nnpa", "stream=multiclass&features=12"): "NN-PA",
    }
    if message := refusals.get((mode, query)):
        with pytest.raises(olviz.InputError, match=message):
            show(link)
    else:
        shown = show(link)
        check_scene(shown.scene, explained=bool(shown.notices))


@pytest.mark.parametrize("mode", MODES)
def test_an_uploads_names_stay_text_in_every_picture(mode):
    X, names = np.random.default_rng(0).random((20, 2)), ["<img src=x>", "«nothing»<script>"]
    upload = Upload("a.csv", stream_csv(olviz.Stream(X, X.sum(axis=1), feature_names=names)))
    scene = show(f"/invariance?mode={mode}&stream=upload&file={upload.reference}", upload).scene
    check_scene(scene)
    assert "«nothing»<script>" in Frame(scene).headline


def test_the_formula_beside_the_table_gives_the_table_s_evidence():
    frame = opened("mode=why&rounds=30")
    formula = re.search("θ = (.*?) ?so a cancels", Bracketed(frame.scene).text.replace("⟧", ""))[1]
    low, high = extent(re.sub("[GSM]", lambda n: f"({frame[f'scinol2_{n[0]}']:.6f})", formula))
    assert low <= frame["scinol2_theta"] <= high
