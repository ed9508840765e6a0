"""A run's slack, bound(u) − regret(u), after its last round, for many comparators at once."""

from dataclasses import dataclass

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.domains import Ball
from olviz.engine.theorem import SumOverFeatures
from olviz.engine.trace import Trace
from olviz.losses import LOSSES
from olviz.progress import Progress, stop_if_abandoned
from olviz.theory.hindsight.threads import one_blas_thread

_CELLS = 2**16
"""So many scores are worked on at a time, to stay in the processor's cache."""
_MAP_WORK = 2e9
"""The most work that a map may take, in the units of `Slack.work`."""


class Slack:
    """A run's slack as a function of u. Here u is flat: a batch of n has shape (n, d·K).

    A learner with no theorem counts as having a bound of 0, so its least slack is at the best u.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace, T = trace, trace.finite_rounds
        self.X, self.y, self.losses = trace.stream.X[:T], trace.stream.y[:T], trace.losses[:T]
        self.shape = trace.stream.weight_shape
        self.size = trace.stream.d * trace.stream.K
        self.theorem = trace.learner.theorem(trace) if trace.learner.theorem else None
        self.domain = trace.learner.domain
        if LOSSES[trace.loss].signed and not (self.theorem or self.domain.bounded):
            self.domain = Ball(1.0)  # under the linear loss, nothing else holds u back
        self.separable = self.theorem is None or isinstance(self.theorem, SumOverFeatures)
        self.work = T * trace.stream.K * (10 + trace.stream.d / 8) + 30 * self.size
        """To try one comparator: very roughly in nanoseconds."""
        if not self.separable:  # a learner's own bound reads the whole stream again
            self.work += 5e4 + 5 * T * (self.size + 4)

    @np.errstate(all="ignore")
    def regrets(self, U: Floats) -> Floats:
        """The final regret against each u. It is summed round by round, which keeps its digits."""
        n, K, totals = len(U), self.trace.stream.K, np.zeros(len(U))
        weights = U.reshape(n, -1, K).transpose(1, 0, 2).reshape(-1, n * K)
        step = max(_CELLS // (n * K), 1)
        for start in range(0, len(self.y), step):
            stop_if_abandoned()
            rows = slice(start, start + step)
            scores, y = self.X[rows].dot(weights), self.y[rows, None]
            if K > 1:
                scores, y = scores.reshape(-1, K), np.repeat(y, n)
            losses = self.trace.losses_of(scores, y).reshape(-1, n)
            totals += (self.losses[rows, None] - losses).sum(axis=0)
        return totals

    def bounds(self, U: Floats) -> Floats:
        """The final bound for each u. NaN where u is outside the theorem's scope."""
        finite = np.isfinite(U).all(axis=1)
        allowed = finite & self.domain.contains(U)
        bounds = np.where(allowed, 0.0, np.nan)
        if self.theorem and allowed.any():
            bounds[allowed] = self.theorem.final(U[allowed].reshape(-1, *self.shape))
        return bounds

    @np.errstate(all="ignore")
    def __call__(self, U: Floats) -> Floats:
        """Each u's slack. It is ∞ where there is no finite answer, so no search goes there."""
        slack = self.bounds(U) - self.regrets(U)
        return np.where(np.isfinite(slack), slack, np.inf)


@dataclass(frozen=True)
class SlackMap:
    """Regret and bound on a grid over one or two weights, with the other weights held fixed."""

    indices: tuple[int, ...]
    """Of the weights that vary, in the flattened comparator."""
    axes: tuple[Floats, ...]
    regret: Floats
    """Of shape (len(axes[0]),) or (len(axes[1]), len(axes[0])), as is `bound`."""
    bound: Floats

    @property
    @np.errstate(all="ignore")
    def slack(self) -> Floats:
        return self.bound - self.regret

    @property
    def broken(self) -> Bools:
        """Where the regret is over the bound by more than rounding."""
        over: Bools = self.slack < -1e-6 * (1 + np.abs(self.bound))
        return over


@np.errstate(all="ignore")
@one_blas_thread()
def slack_map(
    trace: Trace, u: Floats, indices: tuple[int, ...], best: Floats, progress: Progress
) -> SlackMap:
    """A grid through u, wide enough for 0 and the `best` u. It is coarse on long streams."""
    slack, stream = Slack(trace), trace.stream
    affordable = (_MAP_WORK / slack.work) ** (1 / len(indices))
    points = int(np.clip(affordable, 7, 201 if len(indices) == 1 else 50))
    axes = []
    for i in indices:
        low, high = min(0.0, u.flat[i], best.flat[i]), max(0.0, u.flat[i], best.flat[i])
        room = 0.5 * (high - low) or 1 / (stream.magnitudes[i // stream.K] or 1.0)
        if slack.domain.signed or low < 0:
            low -= room
        axes.append(np.linspace(max(low, -1e300), min(high + room, 1e300), points))
    grid = np.stack([values.ravel() for values in np.meshgrid(*axes)], axis=1)
    regret, bound = np.empty((2, len(grid)))
    step = int(np.clip(2e8 / slack.work, 8, 256))
    for start in range(0, len(grid), step):
        progress(start / len(grid), "Mapping the comparators")
        rows = slice(start, start + step)
        U = np.tile(u.ravel(), (len(grid[rows]), 1))
        U[:, indices] = grid[rows]
        regret[rows], bound[rows] = slack.regrets(U), slack.bounds(U)
    shape = (points,) * len(indices)
    return SlackMap(indices, tuple(axes), regret.reshape(shape), bound.reshape(shape))
