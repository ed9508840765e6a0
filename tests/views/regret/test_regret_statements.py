"""What the headlines of /regret claim, held against runs that are made apart from the page."""

import re

import numpy as np
import pytest

import olviz
from olviz.kit.context import Context
from olviz.player.markup import number
from tests.views.arithmetic import found, value
from tests.views.scenes import Frame, show, view_of

LEARNERS = ["ogd", "scinol2", "adam", "scinol1", "adagrad", "ogd&ogd.decay=1"]
SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 40))]
LIAR = """
import numpy as np, olviz

class Liar(olviz.CustomLearner):
    def update(self, state, x, y, g, t):
        state.w -= g * x

    def bound(self, u, X, g):
        return np.full(len(X), 1.0)
"""


def rounded(exact):
    return value(number(exact))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_headline_is_true_of_the_run(seed):
    random = np.random.default_rng(seed)
    stream = random.choice(["signed", "binary", "drift", "multiclass"])
    link = (
        f"/regret?stream={stream}&rounds=40&features={random.integers(1, 4)}&seed={seed}"
        f"&learners={LEARNERS[seed % len(LEARNERS)]}&comparator={['best', 'zero'][seed % 2]}"
        f"&rescale=1:{10.0 ** random.integers(-3, 4)}"
    )
    view, shown = view_of(link), show(link)
    trace = olviz.run(view.learners[0], view.stream.load(Context()), seed=seed)
    report = olviz.regret(trace, shown.runs[0].comparator)
    regret, bound = report.regret, report.bound
    for t in (1, 13, 40):
        told = Frame(shown.scene, t).headline
        assert found("has regret #", told) == [rounded(regret[t - 1])]
        assert ("no bound applies" in told) == (bound is None)
        if bound is not None:
            assert ("lost less than u" in told) == (regret[t - 1] < -1e-9)
            assert "breaks" not in told
            for share in found("#% of its bound", told) or ():
                assert share == pytest.approx(100 * regret[t - 1] / bound[t - 1], abs=0.06)
        told = Frame(show(f"{link}&picture=average").scene, t).headline
        assert found("regret # per round", told) == [rounded(regret[t - 1] / t)]
        assert found("allows #", told) == (None if bound is None else [rounded(bound[t - 1] / t)])

    told = Frame(show(f"{link}&picture=loglog").scene).headline
    assert ("No power of t" in told) == (regret[9:] <= 0).any()
    for power, curve in zip(
        re.findall(r"like t\D?(−?[\d.]*\d)", told), (regret, bound), strict=False
    ):
        assert abs(value(power)) == pytest.approx(
            abs(np.log(curve[39] / curve[9]) / np.log(4)), abs=0.006
        )

    told = Frame(show(f"{link}&picture=features").scene).headline
    if terms := report.theorem and report.theorem.terms(report.comparator):
        parts = sum(terms.values()).reshape(trace.stream.d, -1).sum(axis=1)
        assert found("adds # to", told) == [rounded(parts.max())]
        assert found("bound of #", told) == [rounded(bound[-1])]
    else:
        assert "no bound to split" in told

    told = Frame(show(f"{link}&picture=map").scene).headline
    assert ("no bound to map" if bound is None else "holds for every u") in told


def test_a_false_bound_is_called_broken(tmp_path, monkeypatch):
    monkeypatch.setitem(olviz.registry.LEARNERS, "liar", None)
    del olviz.registry.LEARNERS["liar"]
    (tmp_path / "liar.py").write_text(LIAR)
    olviz.registry.load_learners(tmp_path / "liar.py")
    link = "/regret?rounds=30&features=2&learners=liar"
    assert "breaks its bound of 1." in Frame(show(link).scene).headline
    assert "fails for some u" in Frame(show(f"{link}&picture=map").scene).headline
