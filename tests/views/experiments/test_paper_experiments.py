import numpy as np
import pytest

import olviz
from olviz.experiments.rate_grid import LINEUP, RATES, score
from olviz.kit.location import open_link
from olviz.kit.view import source_of
from olviz.registry import LEARNERS
from olviz.streams.generators import TOY_SCALES, toy_test_examples
from olviz.views.experiments import toy_runs as toy
from olviz.views.experiments.published import PUBLISHED
from tests.views.scenes import Frame, show
from tests.views.tuning.learners import Faulty
from tests.visit.walker import TINY, Walker

TIMES = [500, 1_000, 2_500, 5_000]
AUTHORS = [[0.6827, 0.6786, 0.6586, 0.5970], [0.4663, 0.4024, 0.3205, 0.2909]]


@pytest.mark.parametrize("sampled", [False, pytest.param(True, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("seeds", [range(10), range(10, 20)], ids=str)
def test_ten_runs_of_scinol_reproduce_the_published_losses(seeds, sampled):
    found = toy.toy_experiment([olviz.ScInOL1(), olviz.ScInOL2()], seeds, sampled=sampled)
    for result, published in zip(found, AUTHORS, strict=True):
        means = result.curves[0].mean(axis=0)[slice(None) if sampled else np.isin(toy.TIMES, TIMES)]
        assert means == pytest.approx(published, abs=0.015)
        assert PUBLISHED[result.learner] == dict(zip(TIMES, published, strict=True))


def test_the_baselines_rank_as_published():
    data = show("/experiments?experiment=all").scene.data
    ranking = sorted((learner.key for learner in LINEUP), key=lambda key: data[f"loss_{key}"][-1])
    assert ranking == ["nag", "scinol2", "adagrad", "scinol1", "adam", "ogd"]
    assert data["loss_nag"][RATES.index(0.5)] == pytest.approx(0.287, abs=0.005)


@pytest.mark.parametrize("size", [1e-3, 0.3, 1, 30, 1e4])
def test_the_exact_scores_are_those_of_many_fresh_examples(size):
    test = toy_test_examples(rounds=200_000, seed=3)
    w = size * (test.true_weights + np.random.default_rng(0).normal(size=21) / TOY_SCALES)
    loss, accuracy = toy.expected_scores(w[None], test.true_weights)[0]
    losses = np.logaddexp(0, -test.y * (test.X @ w))
    assert loss == pytest.approx(losses.mean(), abs=4 * losses.std() / np.sqrt(test.T))
    assert accuracy == pytest.approx((np.sign(test.X @ w) == test.y).mean(), abs=0.004)


def test_weights_that_overflowed_score_as_diverged():
    w = np.full(21, np.inf)
    exact = toy.expected_scores(w[None], 1 / TOY_SCALES)[0]
    for loss, accuracy in (exact, score(w, olviz.Stream(np.zeros((1, 21)), [1], "binary"))):
        assert loss == np.inf
        assert np.isnan(accuracy)


def test_the_paper_reproduces_on_the_page_and_each_frame_says_whether_a_rival_wins():
    assert Frame(show("/experiments").scene).headline == (
        "ScInOL reproduces 4 of 4 published losses. "
        "Tuned with hindsight, NAG does better, at 0.272."
    )
    scene = show("/experiments?experiment=all").scene
    assert Frame(scene).headline == (
        "ScInOL reproduces 8 of 8 published losses. "
        "Tuned with hindsight, NAG does better, at 0.272."
    )
    for at in range(1, 11):
        frame = Frame(scene, at)
        rivals = {key: frame[f"loss_{key}"] for key in ("ogd", "adagrad", "adam", "nag")}
        wins = min(rivals.values()) < frame["loss_scinol2"]
        winner = LEARNERS[min(rivals, key=rivals.get)].title
        assert (f"{winner} does better" if wins else "no rival does better") in frame.headline


def test_one_run_does_not_reproduce_all_that_ten_do():
    scene = show("/experiments?runs=1&learners=scinol2").scene
    ours = scene.data["loss_scinol2_curve"][0][np.isin(toy.TIMES, TIMES)]
    agreeing = (np.abs(ours - AUTHORS[1]) <= 0.015).sum()
    assert Frame(scene).headline == f"ScInOL reproduces {agreeing} of 4 published losses."


def test_an_own_learner_makes_fewer_toy_runs(monkeypatch):
    monkeypatch.setitem(LEARNERS, "faulty", Faulty)
    shown = show("/experiments?runs=2&learners=faulty,scinol2&faulty.fails_in=0")
    frame = Frame(shown.scene)
    assert frame["loss_faulty_least"] == frame["loss_faulty_most"]
    assert frame["loss_scinol2_least"] < frame["loss_scinol2_most"]
    assert "1 of the 2 runs" in shown.notices[0]
    assert b"Faulty loss" in shown.downloads[0].content()


def test_a_stream_that_was_carried_here_leaves_the_link_of_the_ready_made_scene():
    walker = Walker("/data").upload(TINY).press("page", "experiments")
    assert source_of(walker.view) is None
    assert walker.location.picture_link == open_link("/experiments").picture_link
    stored = "/experiments?stream=upload&file=0123456789abcdef:a.csv&epochs=3&experiment=toy"
    assert open_link(stored) == open_link("/experiments")
