"""Verdicts on pairs of runs, the changes to a stream, and standardising."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

import olviz
from olviz.experiments.sweeps import idle_curve
from olviz.experiments.verdicts import Cause, Verdict, compare, picked_factors
from olviz.views.invariance.changes import POSITIONS, Midstream, Outlier, Rescale, Rotate, Shift
from olviz.views.invariance.standardise import standardised
from olviz.views.invariance.why import power_law

SCINOLS = [olviz.ScInOL1(), olviz.ScInOL2()]
TASKS = ["binary", "signed", "multiclass"]


def compared(learner, stream, factors, loss=None):
    return compare(*(olviz.run(learner, s, loss=loss) for s in (stream, stream.rescaled(factors))))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(SCINOLS),
    st.sampled_from(TASKS),
    st.lists(st.tuples(st.floats(-250, 250), st.sampled_from([-1, 1])), min_size=3, max_size=3),
    st.integers(0, 100),
)
def test_predictions_regret_and_bound_stay_put_for_any_factors(learner, name, powers, seed):
    stream = olviz.generate(name, rounds=200, features=3, sparsity=0.3, seed=seed)
    a, u = np.array([sign * 10.0**power for power, sign in powers]), stream.true_weights
    one, other = olviz.run(learner, stream), olviz.run(learner, stream.rescaled(a))
    assert compare(one, other).verdict != Verdict.DIFFERENT
    before, after = olviz.regret(one, u), olviz.regret(other, (u.T / a).T)
    assert_allclose(after.regret, before.regret, rtol=1e-9, atol=1e-11)
    assert_allclose(after.bound, before.bound, rtol=1e-9)


@pytest.mark.parametrize("learner", SCINOLS, ids=str)
@pytest.mark.parametrize("name", TASKS)
def test_so_do_they_against_the_best_in_hindsight_solved_afresh(learner, name):
    stream = olviz.generate(name, rounds=300, features=3)
    before, after = (
        olviz.regret(olviz.run(learner, stream.rescaled(a))) for a in (1, [1e250, -1e-250, 3])
    )
    assert after.regret[-1] == pytest.approx(before.regret[-1], rel=1e-9)
    assert after.bound[-1] == pytest.approx(before.bound[-1], rel=1e-9)


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "diabetes"])
@pytest.mark.parametrize("learner", [*SCINOLS, olviz.NAG()], ids=str)
def test_verdicts_on_real_data(learner, name):
    stream = olviz.load_dataset(name)
    verdicts = [
        compared(learner, stream, picked_factors(pick, stream.d, 0)).verdict
        for pick in ("twos", "random", "extreme")
    ]
    assert verdicts == [Verdict.IDENTICAL, Verdict.ROUNDING, Verdict.ROUNDING]


def test_each_cause_of_a_difference():
    ones, ogd = olviz.Stream([[1]] * 4, [1] * 4), olviz.OGD(eta=1)
    found = [compared(ogd, ones, a) for a in (2, 1 + 1e-10, 1e200)]
    assert [(c.cause, c.parted) for c in found] == [
        (Cause.RULE, 2),
        (Cause.KINK, 2),
        (Cause.DIVERGENCE, 2),
    ]
    assert found[0].gap == 3  # the predictions are 0, 1, 1, 1 and 0, 4, 0, 4


def test_an_invariant_rule_with_a_wild_rate_can_amplify_rounding():
    stream, learner = olviz.generate("binary", features=5), olviz.NAG(eta=300)
    assert compared(learner, stream, 3).cause == Cause.GROWTH
    assert compared(learner, stream, 4).verdict == Verdict.IDENTICAL


def test_the_idle_loss_is_ln_k():
    for name, loss, K in (("binary", "logistic", 2), ("multiclass", "softmax", 3)):
        assert idle_curve(olviz.generate(name), loss) == pytest.approx(np.log(K))


@pytest.mark.parametrize("kind", [Rescale, Midstream, Outlier, Shift, Rotate])
def test_undoing_a_change_keeps_the_last_rounds_prediction(kind):
    stream = olviz.generate("signed", rounds=50, features=3)
    change, w = kind(stream, 1), np.array([0.3, -2.0, 1.1])
    assert np.array_equal(change.apply(change.amounts[POSITIONS // 2]).X, stream.X)
    for amount in change.amounts[::7]:
        v, offset = change.undo(w, amount)
        assert v @ stream.X[-1] + offset == pytest.approx(w @ change.apply(amount).X[-1])


def test_every_slider_of_factors_rises_through_1():
    for decades in range(1, 251):
        amounts = Rescale(None, 0, decades).amounts
        assert (np.diff(amounts) > 0).all()
        assert amounts[POSITIONS // 2] == 1


@pytest.mark.parametrize("learner", SCINOLS, ids=str)
def test_a_giant_value_silences_its_own_feature_and_no_other(learner):
    stream = olviz.generate("binary")
    usual = olviz.run(learner, stream)
    tiny, giant = (olviz.run(learner, Outlier(stream, 1).apply(a)) for a in (1e-250, 1e250))
    alone = olviz.run(learner, olviz.Stream(stream.X[:, :1], stream.y, "binary"))
    assert_allclose(tiny.final_weights, usual.final_weights, rtol=0.02)
    assert abs(giant.final_weights[1]) < 1e-240
    late = [trace.losses[-500:].mean() for trace in (usual, giant, alone)]
    assert late[0] + 0.05 < late[1] < np.log(2) - 0.05
    assert late[1] == pytest.approx(late[2], abs=0.01)


def test_the_silence_lasts_longer_the_larger_the_value():
    stream = olviz.generate("binary", rounds=100_000)
    woken = []
    for a in (10, 100, 1_000):
        X = stream.X.copy()
        X[100, 1] = a
        w = olviz.run(olviz.ScInOL2(), stream.replace(X=X)).inspect(np.arange(102, 100_001), ["w"])
        woken.append(np.flatnonzero(w["w"][:, 1] < -1)[0])  # half of the true weight
    assert 0 < 5 * woken[0] < woken[1] < woken[2] / 5


@pytest.mark.parametrize("rounds", [5, 178])
@pytest.mark.parametrize("factor", [1, 1e250])
def test_standardising_matches_scikit_learn(rounds, factor):
    stream = olviz.load_dataset("wine")
    scaler = StandardScaler().fit(stream.X[:rounds])
    prepared, sizes = standardised(stream.rescaled(factor), rounds, centre=True)
    assert_allclose(prepared.X, scaler.transform(stream.X), atol=1e-11)
    assert_allclose(sizes, scaler.scale_ * factor)


def test_standardising_keeps_an_intercept_and_an_unseen_feature():
    stream = olviz.Stream([[1, 1, 0], [3, 1, 0], [5, 1, 7]], [0, 0, 0])
    prepared, sizes = standardised(stream, 2, centre=True)
    assert_allclose(prepared.X, [[-1, 1, 0], [1, 1, 0], [3, 1, 7]])
    assert_allclose(sizes, [1, 1, 0])


def test_a_power_law_is_measured_and_not_assumed():
    a = np.array([0.1, 1, 10])
    assert [power_law(a, a**p) for p in (-1, 0, 1, 1.001, 2)] == [-1, 0, 1, None, None]
