"""The hardest comparator against brute force, which knows only `regret` and `Theorem.final`."""

import numpy as np
import pytest
from scipy.optimize import minimize

import olviz
from olviz.theory import hardest
from olviz.theory.hardest import hardest_comparator
from olviz.theory.parts import bound_parts
from olviz.theory.slack import slack_map

BOUNDED = [olviz.ScInOL1(), olviz.ScInOL2(), olviz.OGD(), olviz.AdaGrad(), olviz.KT()]
every_bounded = pytest.mark.parametrize("learner", BOUNDED, ids=lambda learner: learner.key)


def slack(trace, u):
    report = olviz.regret(trace, u)
    return report.bound[-1] - report.regret[-1]


def brute_force(trace):
    """The least slack on a dense signed-logarithmic grid, polished from each orthant's best."""
    stream, theorem = trace.stream, trace.learner.theorem(trace)
    half = np.geomspace(1e-8, 1e3, 3_000 if stream.d == 1 else 90)
    signed = [] if isinstance(trace.learner, olviz.NNPA) else -half
    line = np.concatenate([signed, [0], half])
    U = np.stack([a.ravel() for a in np.meshgrid(*[line] * stream.d)], axis=1)

    def slacks(U):
        U = np.abs(U) if isinstance(trace.learner, olviz.NNPA) else U
        losses = trace.losses_of(U @ stream.X.T).sum(axis=-1)
        return theorem.final(U) + losses - trace.losses.sum()

    values, orthants = slacks(U), (U > 0) @ 2 ** np.arange(stream.d)
    starts = [U[orthants == o][values[orthants == o].argmin()] for o in np.unique(orthants)]
    options = {"xatol": 1e-9, "fatol": 1e-9, "maxfev": 200}
    return min(minimize(slacks, u, method="Nelder-Mead", options=options).fun for u in starts)


def small_stream(seed, d, loss):
    random = np.random.default_rng(seed)
    T = (3, 12, 80)[seed % 3]
    X = random.uniform(-1, 1, (T, d))
    X[:, -1] = (X[:, -1] + seed % 2 * 4 * X[:, 0]) / (1 + seed % 2 * 4)  # often correlated
    y = X @ random.normal(0, 2, d) + random.normal(0, 0.5, T)
    return olviz.Stream(X, y) if loss == "absolute" else olviz.Stream(X, np.sign(y), "binary")


@every_bounded
@pytest.mark.parametrize(
    "loss", ["absolute", *(pytest.param(n, marks=pytest.mark.sweep) for n in ("hinge", "logistic"))]
)
@pytest.mark.parametrize("d", [1, 2])
def test_brute_force_finds_nothing_harder(learner, loss, d):
    for seed in range(3):
        trace = olviz.run(learner, small_stream(seed, d, loss), loss=loss)
        found = slack(trace, hardest_comparator(trace).weights)
        assert -1e-9 <= found <= brute_force(trace) + (1e-8 if d == 1 else 1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_for_nnpa_it_stays_non_negative(seed):
    stream = olviz.generate("nonnegative", rounds=60, features=2, noise=0.5, seed=seed)
    trace = olviz.run(olviz.NNPA(C=0.3), stream)
    u = hardest_comparator(trace).weights
    assert u.min() >= 0
    assert slack(trace, u) <= brute_force(trace) + 1e-4


def test_theorem_3_2_is_hardest_beside_zero_and_not_at_it():
    """With a flat loss, the minimum of 2|u|Ŝ(ln(3|u|Ŝ³) − 1) is −2/3Ŝ², at |u| = 1/3Ŝ³."""
    trace = olviz.run(olviz.ScInOL2(), olviz.Stream([[1], [1]], [9, -9]))
    u = hardest_comparator(trace).weights
    assert abs(u[0]) == pytest.approx(1 / (3 * 3**1.5), rel=1e-6)
    assert slack(trace, [0]) - slack(trace, u) == pytest.approx(2 / 9)


def test_with_far_targets_ogd_is_hardest_at_its_final_weights():
    random = np.random.default_rng(0)
    stream = olviz.Stream(random.normal(size=(200, 10)), random.choice([-1e3, 1e3], 200))
    trace = olviz.run(olviz.OGD(), stream)
    assert slack(trace, hardest_comparator(trace).weights) == pytest.approx(0, abs=1e-8)


@every_bounded
@pytest.mark.parametrize("name", ["signed", pytest.param("multiclass", marks=pytest.mark.sweep)])
def test_in_more_dimensions_no_nudge_is_harder(learner, name):
    stream = olviz.generate(name, rounds=150, features=4)
    trace = olviz.run(learner, stream.rescaled(0.25))
    u = hardest_comparator(trace).weights
    nudges = np.random.default_rng(0).normal(size=(60, *u.shape))
    others = [
        slack(trace, u + size * step)
        for size, step in zip(np.geomspace(1e-4, 1, 60), nudges, strict=True)
    ]
    assert slack(trace, u) <= min(others) + 1e-3


def test_scinols_slack_ignores_units_and_empty_columns():
    stream = olviz.generate("binary", rounds=300, features=3)
    stream = stream.replace(X=stream.X * [1, 1, 0])
    traces = [olviz.run(olviz.ScInOL2(), s) for s in (stream, stream.rescaled([1e200, -1e-200, 1]))]
    own, rescaled = (slack(trace, hardest_comparator(trace).weights) for trace in traces)
    assert rescaled == pytest.approx(own, rel=1e-6)


def test_a_feature_with_no_learning_rate_keeps_weight_zero():
    trace = olviz.run(olviz.OGD(eta=[0.1, 0]), olviz.generate("signed", rounds=50, features=2))
    u = hardest_comparator(trace).weights
    assert u[1] == 0
    assert slack(trace, u) <= min(slack(trace, [a, 0]) for a in np.linspace(0, 2, 200))


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    trace = olviz.run(olviz.OGD(), olviz.generate("signed", rounds=500, features=5))
    assert hardest_comparator(trace).note == ""
    monkeypatch.setattr(hardest, "_WORK", 1e5)
    found = hardest_comparator(trace, [trace.stream.true_weights])
    assert "approximate" in found.note
    assert slack(trace, found.weights) <= slack(trace, trace.stream.true_weights)


@pytest.mark.parametrize("name", ["binary", "multiclass"])
def test_the_map_agrees_with_regret(name):
    trace = olviz.run(olviz.ScInOL2(), olviz.generate(name, rounds=40, features=3))
    u = trace.stream.true_weights
    grid = slack_map(trace, u, (0, 2), u, lambda share, words: None)
    moved = u.copy()
    moved.flat[[0, 2]] = grid.axes[0][5], grid.axes[1][30]
    report = olviz.regret(trace, moved)
    assert (grid.regret[30, 5], grid.bound[30, 5]) == pytest.approx(
        (report.regret[-1], report.bound[-1])
    )
    assert grid.slack[30, 5] == pytest.approx(slack(trace, moved))


@every_bounded
@pytest.mark.parametrize("name", ["signed", "multiclass"])
def test_the_parts_add_up_to_the_bound_in_every_round(learner, name):
    stream = olviz.generate(name, rounds=4_000, features=12).rescaled(0.1)
    report = olviz.regret(olviz.run(learner, stream), stream.true_weights)
    rounds = np.array([1, 2, 2_730, 2_731, 4_000])
    parts = bound_parts(report, rounds)
    by_feature = sum(parts.terms.values())
    assert by_feature.sum(axis=1) == pytest.approx(report.bound[rounds - 1])
    assert (np.diff(by_feature[-1, :-1]) <= 1e-9).all()
