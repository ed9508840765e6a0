"""The streams and problems that a check tries reach each branch of each compiled rule."""

import numpy as np
import pytest

import olviz
from olviz.checking.examples import small_streams, solver_problems
from olviz.checking.text import plain
from olviz.checking.variables import LINES
from olviz.experiments.search import searches
from olviz.printed.assignments import PIVOT_PSEUDOCODE
from olviz.registry import BUILT_IN


def runs(learner, task):
    for stream in small_streams(learner, [task]):
        trace = olviz.run(learner, stream)
        yield trace, trace.inspect(np.arange(1, stream.T + 1))


def assert_reached(counts):
    """Each branch, in several rounds."""
    totals = {name: sum(int(np.sum(one[name])) for one in counts) for name in counts[0]}
    assert min(totals.values()) >= 3, totals


@pytest.mark.parametrize(
    ("C", "epsilon"), [(0.1, 0.1), (1, 0.5), (2, 0), (1e-4, 0.01), (100, 0.1), (0.5, 20)]
)
def test_nnpa(C, epsilon):
    counts = []
    for trace, state in runs(olviz.NNPA(C=C, epsilon=epsilon), "regression"):
        noted, X = trace.record, trace.stream.X
        search = searches(trace, np.arange(1, len(X) + 1))
        last = search.accepted[(search.start + search.count - 1)[search.count > 0]]
        branches = {
            "passive": noted["case"] == 0,
            "too low": (noted["kappa"] > 0) & (noted["kappa"] < C),
            "too low, capped": noted["kappa"] == C,
            "too high": (noted["theta"] > 0) & (noted["theta"] < C),
            "too high, capped": noted["skipped"],
            "a weight clipped in a search": (noted["clipped"] > 0) & (noted["theta"] < C),
            "an accepted pivot": search.accepted,
            "a rejected last pivot": ~last,
            "a zero weight with x > 0": (state["w"] == 0) & (X > 0) & noted["theta"][:, None].any(),
            "x = 0 with a loss": ~X.any(axis=1) & (trace.losses > 0),
        }
        if epsilon:
            miss = trace.predictions - trace.stream.y
            branches["inside the tube, above y"] = (miss > epsilon / 10) & (miss < 0.9 * epsilon)
            branches["inside the tube, below y"] = (-miss > epsilon / 10) & (-miss < 0.9 * epsilon)
        counts.append(branches)
    assert_reached(counts)


@pytest.mark.parametrize("task", ["regression", "binary"])
@pytest.mark.parametrize("learner", [olviz.ScInOL1(), olviz.ScInOL2()], ids=lambda one: one.key)
def test_scinol(learner, task):
    counts = []
    for trace, state in runs(learner, task):
        X, M, theta = trace.stream.X, state["M"], state["theta"]
        budget = np.diff(state["eta" if learner.key == "scinol2" else "beta"], axis=0)
        counts.append(
            {
                "a feature that has only been 0": M == 0,
                "a zero later on": (X == 0) & (M > 0),
                "a negative x that sets M": (X < 0) & (-X == M),
                "M below 1": (M > 0) & (M < 1),
                "M grows": (np.diff(M, axis=0) > 0) & (M[:-1] > 0),
                "M stays": np.abs(X) < M,
                "θ above 1": theta > 1.1,
                "θ below −1": theta < -1.1,
                "θ between": (np.abs(theta) > 0.1) & (np.abs(theta) < 0.9),
                "η or β falls": budget < 0,
                "η rises, or β stays": (budget >= 0) & (X[1:] != 0),
            }
        )
    assert_reached(counts)


@pytest.mark.parametrize("task", ["regression", "binary"])
@pytest.mark.parametrize(("eta", "radius"), [(0.1, 1), (1, 0.1), (0.001, 50)])
def test_ogd_in_a_ball(eta, radius, task):
    counts = []
    for _, state in runs(olviz.OGD(eta=eta, radius=radius), task):
        length = np.linalg.norm(state["w_after"], axis=1) / radius
        several = (state["w_after"] != 0).sum(axis=1) > 1
        counts.append({"inside": several & (length < 0.9), "edge": several & (length > 1 - 1e-9)})
    assert_reached(counts)


def test_kt_stays_within_its_assumption():
    counts = []
    for trace, state in runs(olviz.KT(), "regression"):
        assert np.abs(trace.stream.X).max() <= 1
        gain, w = state["wealth_after"] - state["wealth"], state["w"]
        counts.append({"win": gain > 0, "loss": gain < 0, "up": w > 0, "down": w < 0})
    assert_reached(counts)


def test_the_solver_s_problems():
    counts = []
    for w, x, z in solver_problems():
        assert w @ x > z >= 0
        steps, ratios = olviz.project(w, x, z).steps, (w / np.where(x > 0, x, np.nan))[x > 0]
        positive = ratios[ratios > 0]
        counts.append(
            {
                "tied ratios": len(set(positive)) < len(positive),
                "tied zero weights": (ratios == 0).sum() > 1,
                "x = 0 under a weight": ((x == 0) & (w > 0)).any(),
                "0/0": ((x == 0) & (w == 0)).any(),
                "z = 0": z == 0,
                "a rejected last pivot": bool(steps) and not steps[-1].accepted,
                "two accepted pivots": sum(step.accepted for step in steps) > 1,
            }
        )
    assert_reached(counts)


@pytest.mark.parametrize("kind", BUILT_IN, ids=lambda kind: kind.key)
def test_each_variable_is_on_the_line_that_reports_cite(kind):
    lines = [plain(line) for line in kind.pseudocode]
    assert "\\" not in "".join([*lines, *map(plain, PIVOT_PSEUDOCODE)])
    signs = {"prediction": "ŷ", "S2": "S²", "theta": "θ", "beta": "β", "eta": "η", "kappa": "κ"}
    signs |= {"loss": "ℓ", "v": "w", "length": "‖w‖", "share": "G/t"}
    for name, n in LINES[kind.key].items():
        assert signs.get(name, name) in lines[n - 1]
