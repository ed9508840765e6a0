"""OGD in a ball, the leader, the Perceptron and PA on classes, against other implementations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.linear_model import Perceptron, SGDClassifier

import olviz
from examples.hedge import Hedge
from olviz import FTL, OGD, PA, Stream, regret, run
from olviz.theory.hardest import hardest_comparator

BARE = {"penalty": None, "fit_intercept": False, "shuffle": False}
ALTERNATING = Stream(np.ones((100, 1)), [0.5, *[-1, 1] * 49, -1])


def labelled(seed, noise=0.5):
    return olviz.generate("binary", rounds=150, features=3, noise=noise, seed=seed)


def opposed(learner, task, loss, seed):
    """An opponent who always contradicts the prediction."""
    session = olviz.Session(learner, 3, task, loss=loss)
    for x in np.random.default_rng(seed).normal(size=(80, 3)):
        session.learn(x, -1 if session.predict(x) > 0 else 1)
    return session.stream()


@pytest.mark.parametrize(
    ("learner", "peer"),
    [
        (olviz.Perceptron(), Perceptron(**BARE)),
        (PA(C=0.3), SGDClassifier(learning_rate="pa1", eta0=0.3, **BARE)),
        (PA(variant="II", C=0.3), SGDClassifier(learning_rate="pa2", eta0=0.3, **BARE)),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-6])
def test_scikit_learn_ends_with_the_same_weights(learner, peer, unit):
    stream, peer = labelled(0).rescaled(unit), clone(peer)
    peer.partial_fit(stream.X.copy(), stream.y, classes=[-1, 1])
    assert_allclose(run(learner, stream).final_weights, peer.coef_[0], rtol=1e-12)


@pytest.mark.parametrize("decay", [False, True])
def test_projected_descent_in_three_lines_of_numpy(decay):
    stream, w = labelled(1), np.zeros(3)
    for t, (x, y) in enumerate(zip(stream.X, stream.y, strict=True), 1):
        w = w - 0.7 / np.sqrt(t if decay else 1) * (w @ x - y) * x
        w = w / max(1, np.linalg.norm(w) / 0.5)
    trace = run(OGD(eta=0.7, decay=decay, radius=0.5), stream, loss="squared")
    assert_allclose(trace.final_weights, w, rtol=1e-9)


def test_the_leader_is_the_best_so_far_and_fails_where_descent_does_not():
    stream = labelled(2)
    G = np.cumsum(stream.y[:, None] * stream.X, axis=0)[40]
    assert_allclose(
        run(FTL(radius=2), stream, loss="linear").weights_at(42), 2 * G / np.hypot.reduce(G)
    )
    for learner, expected in [(FTL(), 99.5), (OGD(eta=2**0.5, decay=True, radius=1), 13.330189)]:
        report = regret(run(learner, ALTERNATING, loss="linear"))
        assert report.regret[-1] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("learner", "loss"),
    [
        (OGD(eta=0.3, radius=1), "linear"),
        (OGD(eta=0.3, radius=1), "hinge"),
        (OGD(eta=1, decay=True, radius=1), "linear"),
        (OGD(eta=1, decay=True), "logistic"),
        (OGD(eta=[1, 0.1, 3], decay=True), "hinge"),
        (PA(C=0.2), "hinge"),
    ],
)
def test_the_bound_holds_at_every_prefix_against_the_hardest_u(learner, loss):
    for stream in (labelled(3), opposed(learner, "binary", loss, 4)):
        trace = run(learner, stream, loss=loss)
        others = learner.domain.project(np.random.default_rng(0).normal(size=(20, 3)))
        for u in (None, hardest_comparator(trace).weights, *others):
            report = regret(trace, u)
            assert (report.regret <= report.bound + 1e-9).all()
            assert report.theorem.final(report.comparator) == pytest.approx(report.bound[-1])


def test_the_decaying_bound_by_hand():
    report = regret(run(OGD(eta=1, decay=True), Stream([[1], [1]], [9, 9])), [3])
    assert_allclose(report.bound, [9 / 2 + 1 / 2, 9 * 2**0.5 / 2 + (1 + 2**-0.5) / 2])


@pytest.mark.parametrize("learner", [olviz.Perceptron(), PA(C=0.1), PA(C=10)])
def test_mistakes_stay_under_their_bound(learner):
    for stream in (labelled(5), labelled(6, noise=0), opposed(learner, "binary", "hinge", 7)):
        trace = run(learner, stream)
        for u in (None, np.zeros(3), trace.final_weights):
            report = regret(trace, u)
            assert report.mistakes[-1] == (stream.y * trace.predictions <= 0).sum()
            assert (report.mistakes <= report.mistake_bound + 1e-9).all()


def test_the_mistake_bounds_by_hand():
    stream = Stream(np.eye(4), [1, 1, 1, 1], "binary")
    reached = regret(run(olviz.Perceptron(), stream), np.ones(4))
    assert (reached.mistakes[-1], reached.mistake_bound[-1]) == (4, 4)
    assert regret(run(PA(C=0.5), stream), np.full(4, 0.5)).mistake_bound[-1] == 2 * (1 + 2)
    assert regret(run(olviz.Perceptron(), stream), np.full(4, 0.5)).mistake_bound[-1] == 4
    assert regret(run(PA(), ALTERNATING)).mistakes is None


def test_hedge_meets_the_best_expert_and_stays_under_its_bound():
    for seed in range(5):
        losses = np.random.default_rng(seed).normal(size=(200, 4)) * 10.0 ** (seed - 2)
        trace = run(Hedge(), Stream(losses, [-1] * 200), loss="linear")
        report = regret(trace)
        assert report.comparator.tolist() == np.eye(4)[losses.sum(axis=0).argmin()].tolist()
        assert (report.regret <= report.bound).all()
        assert_allclose(hardest_comparator(trace).weights, report.comparator, atol=1e-6)
    assert "lies in the simplex" in regret(trace, [1, 1, 0, 0]).no_bound_reason


@pytest.mark.parametrize(
    ("learner", "loss", "words"),
    [
        (olviz.ScInOL2(), "squared", "never steeper than 1"),
        (olviz.KT(), "squared", "from −1 to 1"),
        (olviz.NNPA(), "squared", "absolute loss that it steps by"),
        (OGD(radius=1), "absolute", "ball of radius 1"),
    ],
)
def test_a_failed_assumption_is_named_and_no_bound_is_drawn(learner, loss, words):
    report = regret(run(learner, Stream([[1], [1]], [9, 9]), loss=loss), [2])
    assert report.bound is None
    assert words in report.no_bound_reason
