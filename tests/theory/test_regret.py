"""Regret stays under each bound at every prefix, and two streams come close to theirs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import olviz
from examples.own_learner import BallDescent
from olviz.engine import theorem as theorem_module
from olviz.losses import losses_for

RULES = [olviz.NNPA, olviz.ScInOL1, olviz.ScInOL2, olviz.OGD, olviz.AdaGrad, olviz.KT, BallDescent]
numbers = st.sampled_from([0.0, 1.0, -1.0]) | st.floats(-5, 5).map(lambda v: round(v, 6))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("every_loss", [False, pytest.param(True, marks=pytest.mark.sweep)])
@given(data=st.data())
def test_regret_is_under_linearised_regret_is_under_the_bound(rule, every_loss, data):
    """Each further loss compiles the learner's loop again, which is most of this test's time."""
    draw = data.draw
    T, d = draw(st.integers(1, 40)), draw(st.integers(1, 3))
    task = draw(st.sampled_from(rule.tasks))
    targets = {"binary": st.sampled_from([-1, 1]), "multiclass": st.integers(0, 2)}
    scale = 10.0 ** draw(arrays(int, d, elements=st.integers(-3, 3)))
    X = draw(arrays(float, (T, d), elements=numbers)) * scale
    y = draw(arrays(float, T, elements=targets.get(task, numbers)))
    options = {rule.tuned: 10 ** draw(st.floats(-3, 2))}
    if rule is olviz.NNPA:
        X, y = np.abs(X), np.abs(y)
        solvers = ["pivot"] if every_loss else ["pivot", "sort", "bisection", "approximate"]
        options["solver"] = draw(st.sampled_from(solvers))
        options["epsilon"] = draw(st.sampled_from([0, 0.5]))
    stream = olviz.Stream(np.clip(X, -1, 1) if rule is olviz.KT else X, y, task)
    loss = draw(st.sampled_from(losses_for(task))) if every_loss else None
    trace = olviz.run(rule(**options), stream, loss=loss)
    drawn = (draw(arrays(float, stream.weight_shape, elements=numbers)).T / scale).T
    # The squared loss can drive the weights past what any comparator may be.
    exploded = trace.loss == "squared" and not np.abs(trace.final_weights).max() < 1e100
    for u in [drawn] if exploded else [drawn, trace.final_weights]:
        report = olviz.regret(trace, np.abs(u) if rule is olviz.NNPA else u)
        if report.bound is None:  # these losses can be steep, and are not NN-PA's own
            assert trace.loss in ("squared", "linear")
            continue
        slack = 1e-9 * (1 + np.abs(report.bound) + np.abs(report.regret))
        middle = report.regret if rule is olviz.NNPA else report.linearised
        assert (report.regret <= middle + slack).all()
        assert (middle <= report.bound + slack).all()


def make_stream(task):
    rng = np.random.default_rng(0)
    X = rng.random((90, 3)) * (np.arange(90)[:, None] >= [0, 0, 30])
    return olviz.Stream(
        X, X.argmax(axis=1) if task == "multiclass" else X @ [1, -0.1, 2] + 0.1, task
    )


@pytest.mark.parametrize(
    ("rule", "task"), [(r, task) for r in RULES for task in r.tasks if task != "binary"]
)
def test_a_bounds_forms_agree(rule, task, monkeypatch):
    trace = olviz.run(rule(), make_stream(task))
    many = np.random.default_rng(1).random((2, 4, *trace.stream.weight_shape))
    whole = olviz.regret(trace, many[1, 2]).bound
    monkeypatch.setattr(theorem_module, "CHUNK_CELLS", 20)
    theorem = trace.learner.theorem(trace)
    assert_allclose(theorem.bound(many[1, 2]), whole)
    assert theorem.final(many).shape == (2, 4)
    assert theorem.final(many)[1, 2] == pytest.approx(whole[-1])
    if rule is not BallDescent:
        terms = np.array(list(theorem.terms(many[1, 2]).values()))
        assert terms.shape == (2, *trace.stream.weight_shape)
        assert terms.sum() == pytest.approx(whole[-1])


def test_theorem_1_by_hand():
    trace = olviz.run(olviz.NNPA(C=0.5), olviz.Stream([[1, 1], [3, 0], [0, 1]], [1, 1, 1]))
    report = olviz.regret(trace, [1, 2])
    assert report.bound.tolist() == [5 + 2 / 4, 5 + 2 * 9 / 4, 5 + 3 * 9 / 4]
    assert report.linearised is None


def test_alternating_targets_bring_scinol2_near_its_bound():
    stream = olviz.Stream(np.ones((10_000, 1)), 1e6 * (-1.0) ** np.arange(10_000))
    report = olviz.regret(olviz.run(olviz.ScInOL2(), stream), [0])
    assert report.regret[-1] / report.bound[-1] == pytest.approx(0.903, abs=5e-4)


def test_a_constant_target_makes_ogd_meet_its_bound():
    trace = olviz.run(olviz.OGD(), olviz.Stream(np.ones((100, 1)), np.full(100, 1e3)))
    report = olviz.regret(trace, trace.final_weights)
    assert report.regret[-1] == pytest.approx(report.bound[-1], rel=1e-12)


def test_the_default_comparator_is_the_best_that_the_learner_may_use():
    stream = make_stream("regression")
    stream = stream.replace(y=np.maximum(stream.X @ [1, -0.5, 2], 0))
    free, signed = (olviz.regret(olviz.run(rule(), stream)) for rule in (olviz.PA, olviz.NNPA))
    assert free.comparator.min() < 0 <= signed.comparator.min()
    assert free.comparator_losses.sum() < signed.comparator_losses.sum()
    assert (signed.regret <= signed.bound).all()


@pytest.mark.parametrize(
    ("learner", "factor", "u", "reason"),
    [
        (olviz.NNPA(), 1, [1, -2], "u is never negative (its distance from there is 2)"),
        (olviz.NNPA(variant="II"), 1, [1, 1], "no regret bound for NN-PA-II"),
        (olviz.KT(), 3, [1, 1], "the largest |gx| is 3"),
        (olviz.OGD(eta=[0, 1]), 1, [1, 1], "a learning rate above 0"),
        (olviz.OGD(), 1e-250, [1e250, 1], "no finite number"),
    ],
)
def test_a_missing_bound_is_explained(learner, factor, u, reason):
    report = olviz.regret(olviz.run(learner, olviz.Stream(factor * np.eye(2), [1, 1])), u)
    assert report.bound is None
    assert reason in report.no_bound_reason


def test_multiclass_theorems_have_their_own_names():
    trace = olviz.run(olviz.ScInOL1(), make_stream("multiclass"))
    assert olviz.regret(trace, np.zeros((3, 3))).theorem.name == "Theorem G.1"
