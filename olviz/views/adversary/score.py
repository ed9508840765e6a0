"""A game's score: regret against the hardest comparator, as a share of the bound."""

import hashlib
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Ball
from olviz.engine.theorem import Assumption, Theorem
from olviz.engine.trace import Trace
from olviz.kit.cache import CACHE
from olviz.losses import LOSSES
from olviz.progress import Progress
from olviz.theory.hardest import hardest_comparator
from olviz.theory.regret import Report, regret
from olviz.theory.verdict import judge, rounding

_SOLVED = np.union1d(np.arange(1, 41), np.round(40 * 1.15 ** np.arange(60)).astype(int))
"""After these rounds, and after the last, the hardest comparator is solved for."""


@dataclass(frozen=True)
class Score:
    """Each array has one value a round, and is NaN after a divergence."""

    trace: Trace
    theorem: Theorem | None
    u: Floats
    """The hardest comparator for the rounds so far. Without a theorem, the best one."""
    regret: Floats
    formula: Floats
    """What the theorem's formula gives, whether or not its assumptions hold."""
    bound: Floats
    """The same, but NaN from the round in which an assumption fails."""
    share: Floats
    verdict: Floats
    """As `theory.verdict` names them."""
    covered: int
    """How many rounds came before an assumption failed."""
    failed: Assumption | None
    """The first one to fail, as it stood in that round."""

    @cached_property
    def last_report(self) -> Report | None:
        """The whole game against the last round's u, if any round has one."""
        u = self.u[np.isfinite(self.u)]
        return regret(self.trace, u[-1:]) if len(u) else None


def first_rounds(trace: Trace, t: int) -> Trace:
    """The run as a theorem sees it after round t: they all stop where a run has diverged."""
    return trace if t == trace.stream.T else replace(trace, diverged_at=t + 1)


def hardest_after(trace: Trace, t: int) -> float:
    """The hardest u after round t. Games that begin alike share it, so a move costs one solve."""
    rows = hashlib.sha256(trace.stream.X[:t].tobytes() + trace.stream.y[:t].tobytes()).digest()
    return CACHE.get((hardest_after, trace.learner, trace.loss, rows), lambda: _solve(trace, t))


def _solve(trace: Trace, t: int) -> float:
    domain = trace.learner.domain
    if LOSSES[trace.loss].signed and not trace.learner.theorem:
        # Longer weights always do better, so without a radius u has length 1, as on other pages.
        inside = domain if domain.bounded else Ball(1.0)
        u = inside.furthest(trace.stream.y[:t] @ trace.stream.X[:t])
        return 0.0 if u is None else float(u[0])
    return float(hardest_comparator(first_rounds(trace, t)).weights[0])


@np.errstate(all="ignore")
def score_game(trace: Trace, progress: Progress) -> Score:
    """Score a run on one feature. Other rounds take the hardest of the solved rounds' u."""
    T, stream, kind = trace.finite_rounds, trace.stream, trace.learner.theorem
    theorem = kind(trace) if kind and T else None
    solved = [*_SOLVED[_SOLVED < T].tolist(), T] if T else []
    u, regrets, formula, noise = np.full((4, stream.T), np.nan)
    least = np.full(stream.T, np.inf)
    for n, t in enumerate(solved):
        progress(n / len(solved), "Searching for the hardest comparator")
        weight = hardest_after(trace, t)
        losses = trace.losses_of(stream.X[:, 0] * weight)
        against_it = np.cumsum(trace.losses - losses)
        bounds = theorem.bound([weight]) if theorem else np.full(stream.T, np.nan)
        slack = (bounds if theorem else 0.0) - against_it
        harder = slack < least
        found = (slack, weight, against_it, bounds, rounding(trace, losses))
        for kept, values in zip((least, u, regrets, formula, noise), found, strict=True):
            np.copyto(kept, values, where=harder)

    def failures(t: int) -> list[Assumption]:
        checked = kind(first_rounds(trace, t)).conditions(np.zeros(1)) if kind else ()
        return [assumption for assumption in checked if not assumption.holds]

    covered = bisect_left(range(1, T + 1), True, key=lambda t: bool(failures(t)))
    bound = np.where(np.arange(stream.T) < covered, formula, np.nan)
    failed = failures(covered + 1)[0] if covered < T else None
    share, verdict = judge(regrets, bound, noise)
    return Score(trace, theorem, u, regrets, formula, bound, share, verdict, covered, failed)
