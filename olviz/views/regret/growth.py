"""How fast a regret or a bound grows, and which curves an axis should make room for."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.charts import extent
from olviz.learners.ogd import AppendixA
from olviz.learners.pa import Theorem1
from olviz.theory.regret import Report

_RUNAWAY = 1e12
"""A regret this many times another's is on its way to diverging, and may leave the picture."""


def growth(curve: Floats) -> float | None:
    """The p for which a curve grew like tᵖ over the last three quarters of the rounds.

    It is None unless the curve is positive in all of those.

    >>> round(growth(np.sqrt(np.arange(1.0, 101))), 9), growth(np.zeros(100))
    (0.5, None)
    """
    T, start = len(curve), max(len(curve) // 4, 1)
    if start == T or not (np.isfinite(curve) & (curve > 0))[start - 1 :].all():
        return None
    return float((np.log(curve[-1]) - np.log(curve[start - 1])) / np.log(T / start))


def grows_like_a_root(report: Report) -> bool:
    """Whether the bound grows like √t, apart from logarithms, in its formula and on this run.

    With a fixed C or η, a bound is a constant plus a multiple of t, whatever it seems to do.
    """
    theorem = report.theorem
    if report.bound is None or not theorem or isinstance(theorem, Theorem1 | AppendixA):
        return False
    return theorem.typeset and 0.35 <= (growth(report.bound) or 0) <= 0.75


def without_runaways(reports: Sequence[Report], focus: Report) -> list[Report]:
    """The runs that an axis should hold: the focus, and any that would not flatten the rest."""
    sizes = [extent(np.abs(report.regret))[1] for report in reports]
    least = min(filter(None, sizes), default=0.0)
    pairs = zip(reports, sizes, strict=True)
    return [report for report, size in pairs if report is focus or size / _RUNAWAY <= least]
