"""Without `against`: a learner's bound, scale invariance and domain."""

import numpy as np
import pytest

import olviz
from olviz.checking.loading import check_source, load
from olviz.printed.assignments import ASSIGNMENTS
from tests.checking.editing import check_edited
from tests.conftest import ROOT

HEDGE, BALL = (
    (ROOT / f"examples/{name}.py").read_text("utf-8") for name in ("hedge", "own_learner")
)
DESCENT = """
import numpy as np
import olviz

class Descent(olviz.CustomLearner):
    def update(self, state, x, y, g, t):
        state.w -= 0.1 * g * x

    def bound(self, u, X, g):
        return u @ u / 0.2 + 0.05 * np.cumsum(g**2 * (X**2).sum(axis=1))
"""
LOOPED = DESCENT.replace(
    "np.cumsum(g**2 * (X**2).sum(axis=1))",
    "np.array([np.sum((g[:t, None] * X[:t]) ** 2) for t in range(1, len(X) + 1)])",
)


def changed(source, right, wrong):
    assert right in source
    return source.replace(right, wrong)


@pytest.mark.parametrize(
    ("source", "claims"),
    [
        (HEDGE, "Hedge's domain and bound"),
        (BALL, "Ball descent's bound"),
        (DESCENT, "Descent's bound"),
        (LOOPED, "Descent's bound"),
        (ASSIGNMENTS["scinol1"].solution, "MyScInOL1's scale invariance"),
        (ASSIGNMENTS["nnpa"].solution, "MyNNPA's domain"),
    ],
    ids=["hedge", "ball", "tight", "looped", "scinol1", "nnpa"],
)
def test_true_claims_pass(source, claims):
    result = check_source(source)
    assert result.summary == f"Nothing that was tried breaks {claims}."
    assert result.passed
    assert result.paragraphs[-1].endswith("That is evidence, and no proof.")


@pytest.mark.sweep
@pytest.mark.parametrize(
    "learner",
    [olviz.ScInOL1(), olviz.ScInOL2(), olviz.KT(), olviz.NNPA(), olviz.PA(), olviz.OGD(eta=[1, 2])],
    ids=lambda learner: learner.key,
)
def test_the_proven_claims_pass(learner):
    result = olviz.check(learner)
    assert result, str(result)


def test_a_pass_without_claims_says_so():
    result = check_source(ASSIGNMENTS["kt"].solution)
    assert result.summary == "MyKT runs, but it claims nothing that could be tested."


@pytest.mark.parametrize(
    "source",
    [
        changed(HEDGE, "self.eta / 8", "self.eta / 80"),
        changed(HEDGE, "np.log(len(u)) / self.eta", "0"),
        changed(BALL, "inside + outside * np.cumsum(sizes)", "inside"),
        changed(DESCENT, "u @ u / 0.2", "u @ u / 0.2002"),
        changed(LOOPED, "0.05 * ", "0.0499 * "),
    ],
    ids=["hedge-steps", "hedge-start", "ball", "by-a-thousandth", "looped"],
)
def test_a_wrong_bound_comes_with_the_game_that_breaks_it(source):
    mine = load(source)
    result = olviz.check(mine)
    assert (result.passed, result.variable, result.round) == (False, "bound", result.stream.T)
    report = olviz.regret(olviz.run(mine, result.stream), result.comparator)
    assert report.regret[-1] > report.bound[-1]
    assert (result.got, result.expected) == pytest.approx((report.regret[-1], report.bound[-1]))


def test_a_bound_is_not_held_to_rounds_where_it_is_infinite():
    only_near_0 = changed(BALL, "outside * np.cumsum(sizes)", "(np.inf if outside else 0)")
    assert check_source(only_near_0)
    never = check_source(changed(DESCENT, "u @ u / 0.2", "np.nan"))
    assert never.summary == "Descent's bound was nan or infinite in every round of every game."


@pytest.mark.parametrize("wrong", ["state.M**2 + 1e-12", "state.M", "np.maximum(state.M, 1) ** 2"])
def test_broken_invariance_comes_with_the_factors(wrong):
    source = changed(ASSIGNMENTS["scinol2"].solution, "state.M**2", wrong)
    result = check_source(source)
    assert (result.variable, result.round, result.stream.d) == ("scale_invariant", 2, 1)
    assert not olviz.check_invariance(load(source), result.stream, result.factors).invariant


def test_weights_that_leave_the_domain():
    result = check_edited("nnpa", "np.maximum(w - theta * x, 0)  #", "w - theta * x  #", None)
    assert (result.variable, result.stream.T) == ("domain", 3)
    assert result.got.min() < 0
    unsigned = check_source(DESCENT + "    domain = olviz.NonNegative()")
    assert "give it signed = False" in str(unsigned)
    simplex = check_source(changed(HEDGE, "trust / trust.sum()", "trust"))
    np.testing.assert_array_equal(simplex.got, [1, 1])


@pytest.mark.parametrize(
    ("right", "wrong", "summary"),
    [
        ("u @ u", "v @ u", "Descent stopped at mine.py, line 10: NameError"),
        ("np.cumsum", "np.sum", "Descent stopped at mine.py, line 10: the bound"),
        (
            "0.1 * g * x",
            "0.1 * g * xx",
            "In round 1, Descent stopped at mine.py, line 7: NameError",
        ),
        ("0.1 * g * x", "g * x / abs(x)", "In round 2, Descent predicts nan."),
    ],
)
def test_a_learner_that_cannot_run_fails(right, wrong, summary):
    result = check_source(changed(DESCENT, right, wrong))
    assert not result
    assert result.summary.startswith(summary)
