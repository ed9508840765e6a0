"""Problems that are made from round t of a run, with its numbers rounded to so many digits.

A `feature` counts from 1. So does a `label`, which picks one of several classes.
"""

import math
from collections.abc import Iterable

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.lemma1 import NNPAUpdate
from olviz.course.exercises.numbers import TINY, Vector, cancelled, flushed
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.exercises.scinol import ScInOL1Round, ScInOL2Round, ScInOLRound
from olviz.course.exercises.slope import SLOPES, Target
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.experiments.search import project, searches
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.player.markup import number

MOST_FEATURES = 8
"""A problem from a wider stream keeps only so many: those that add most to the prediction."""


def ogd_step(trace: Trace, t: int, label: int = 1, digits: int = 3) -> OGDStep:
    learner, x = trace.learner, _features(trace, t)
    if not isinstance(learner, OGD) or learner.rates:
        raise InputError("This exercise needs a run of OGD with one rate for all features.")
    w = trace.weights_at(t).reshape(len(x), -1)[:, label - 1]
    kept = _kept(w, x)
    return OGDStep(
        _all_rounded(flushed(w[kept]), digits),
        _all_rounded(x[kept], digits),
        _target(trace, t, label, digits),
        _rounded(learner.eta / math.sqrt(t) if learner.decay else learner.eta, digits),
        _rounded(learner.radius, digits) if learner.radius else None,
    )


def nnpa_round(trace: Trace, t: int, digits: int = 3) -> NNPAUpdate:
    assert isinstance(trace.learner, NNPA)
    x = _features(trace, t)
    return nnpa_update(trace.learner, trace.weights_at(t), x, trace.stream.y[t - 1], digits)


def nnpa_update(learner: NNPA, w: Floats, x: Floats, y: float, digits: int = 3) -> NNPAUpdate:
    if learner.variant == "II" or learner.solver == "approximate":
        raise InputError("This exercise needs variant I or plain, and a solver that is exact.")
    kept = _kept(w, x)
    # The tube shrinks with the prediction, so that the smaller problem has the same case.
    share = float(w[kept] @ x[kept] / (w @ x)) if len(kept) < len(w) and w @ x else 1.0
    return NNPAUpdate(
        _all_rounded(w[kept], digits),
        _all_rounded(x[kept], digits),
        _rounded(share * y, digits),
        _rounded(share * learner.epsilon, digits),
        _rounded(learner.C, digits) if learner.variant == "I" else None,
    )


def pivot_search(update: NNPAUpdate, trace: Trace | None = None, t: int = 1) -> PivotSearch:
    """The search that an update needs, with the run's own pivots if it drew them for this one."""
    search = searches(trace, [t]) if trace and trace.stream.d <= MOST_FEATURES else None
    if search is None or search.solver != "pivot":
        search = project(update.w, update.x, update.z, seed=trace.seed if trace else 0, t=t).search
    return PivotSearch(update.w, update.x, update.z, tuple((search.k + 1).tolist()))


def scinol_round(
    trace: Trace, t: int, feature: int = 1, label: int = 1, digits: int = 3
) -> ScInOLRound:
    learner, x, i, k = trace.learner, _features(trace, t), feature - 1, label - 1
    assert isinstance(learner, ScInOL1 | ScInOL2)
    both = trace.inspect([max(t - 1, 1), t])
    before, now = ({name: both[name][n].reshape(len(x), -1) for name in both} for n in (0, 1))
    kind: type[ScInOLRound]
    if isinstance(learner, ScInOL1):  # β changes before the prediction, as M does, and η after it
        kind, budget = ScInOL1Round, before["beta"][i, k]
    else:
        kind, budget = ScInOL2Round, now["eta"][i, k]
    others = np.delete(now["w"][:, k] * x, i)
    return kind(
        M=_rounded(before["M"][i, 0] if t > 1 else 0.0, digits),
        G=_rounded(float(cancelled(now["G"][i, k], now["S"][i, k])), digits),
        S2=_rounded(_rounded(now["S"][i, k], 15) ** 2, digits),
        budget=_rounded(budget if t > 1 else learner.epsilon, digits),
        x=_rounded(x[i], digits),
        target=_target(trace, t, label, digits),
        t=t,
        epsilon=_rounded(learner.epsilon, digits),
        others=_rounded(float(cancelled(others.sum(), np.abs(others).sum())), digits),
    )


def _features(trace: Trace, t: int) -> Floats:
    """Round t's x, or an `InputError` if the run has no such round or has diverged by then."""
    trace.check_rounds([t])
    if t > trace.finite_rounds:
        raise InputError(f"The run has diverged by round {t:,}. Choose an earlier round.")
    x: Floats = trace.stream.X[t - 1]
    return x


def _target(trace: Trace, t: int, label: int, digits: int) -> Target:
    y = _rounded(trace.stream.y[t - 1], digits)
    if trace.loss in SLOPES:
        return Target(y, trace.loss)
    g = float(flushed(trace.gradients[t - 1, label - 1]))
    return Target(y, trace.loss, _rounded(g, digits))


def _kept(w: Floats, x: Floats) -> Ints:
    return np.sort(np.lexsort((-np.abs(x), -np.abs(w * x)))[:MOST_FEATURES])


def _rounded(value: float, digits: int) -> float:
    """A number as the pages show it.

    >>> _rounded(0.3125, 3), _rounded(-1234.5, 3)
    (0.313, -1235.0)
    """
    if value and not TINY < abs(value) < 1 / TINY:
        raise InputError(
            f"This round has the number {number(value)}, which is too extreme to work with by "
            "hand. Choose another round, or rescale the features."
        )
    return float(number(float(value), digits).replace("−", "-").replace(",", ""))


def _all_rounded(values: Iterable[float], digits: int) -> Vector:
    return tuple(_rounded(value, digits) for value in values)
