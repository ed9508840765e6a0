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
    bound: Floats
    """NaN from the round in which an assumption fails."""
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


def _cut_after(trace: Trace, t: int) -> Trace:
    """The run as a theorem sees it after round t. A theorem stops where a run has diverged."""
    return trace if t == trace.stream.T else replace(trace, diverged_at=t + 1)


def _hardest_after(trace: Trace, t: int) -> float:
    """The hardest u after round t. Games that begin alike share it, so a move costs one solve."""
    X, y, learner = trace.stream.X[:t], trace.stream.y[:t], trace.learner

    def solve() -> float:
        if LOSSES[trace.loss].signed and not learner.theorem:
            # Longer weights always do better, so with no radius u has length 1, as on other pages.
            u = (learner.domain if learner.domain.bounded else Ball(1.0)).furthest(y @ X)
            return 0.0 if u is None else float(u[0])
        return float(hardest_comparator(_cut_after(trace, t)).weights[0])

    rows = hashlib.sha256(X.tobytes() + y.tobytes()).digest()
    return CACHE.get((_hardest_after, learner, trace.loss, rows), solve)


def _failed_after(trace: Trace, t: int) -> list[Assumption]:
    """The assumptions on the stream that fail by round t."""
    kind = trace.learner.theorem
    assumptions = kind(_cut_after(trace, t)).conditions(np.zeros(1)) if kind else ()
    return [assumption for assumption in assumptions if not assumption.holds]


@np.errstate(all="ignore")
def score_game(trace: Trace, progress: Progress) -> Score:
    """Score a run on one feature. Other rounds take the hardest of the solved rounds' u."""
    T, stream, kind = trace.finite_rounds, trace.stream, trace.learner.theorem
    theorem = kind(trace) if kind and T else None
    solved = [*_SOLVED[_SOLVED < T].tolist(), T] if T else []
    u, regrets, bound, noise = np.full((4, stream.T), np.nan)
    least_slack = np.full(stream.T, np.inf)
    for n, t in enumerate(solved):
        progress(n / len(solved), "Searching for the hardest comparator")
        weight = _hardest_after(trace, t)
        losses = trace.losses_of(stream.X[:, 0] * weight)
        against_it = np.cumsum(trace.losses - losses)
        bounds = theorem.bound([weight]) if theorem else np.full(stream.T, np.nan)
        slack = bounds - against_it if theorem else -against_it
        harder = slack < least_slack
        least_slack[harder], u[harder] = slack[harder], weight
        regrets[harder], bound[harder] = against_it[harder], bounds[harder]
        noise[harder] = rounding(trace, losses)[harder]

    covered = bisect_left(range(1, T + 1), True, key=lambda t: bool(_failed_after(trace, t)))
    failed = _failed_after(trace, covered + 1)[0] if covered < T else None
    bound[covered:] = np.nan
    share, verdict = judge(regrets, bound, noise)
    return Score(trace, theorem, u, regrets, bound, share, verdict, covered, failed)
