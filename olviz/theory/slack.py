"""A run's slack, bound(u) − regret(u), after its last round, for many comparators at once."""

from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Ball, Domain
from olviz.engine.theorem import SumOverFeatures
from olviz.engine.trace import Trace
from olviz.losses import LOSSES
from olviz.progress import Progress, stop_if_abandoned
from olviz.theory.hindsight.threads import one_blas_thread

_CELLS = 2**16
"""So many scores are worked on at a time, to stay in the processor's cache."""
_MAP_WORK = 2e9
"""The most work that a map may take, in the units of `Slack.work`."""


def search_domain(trace: Trace) -> Domain:
    """Where to look for u. With no bound to hold it back, the linear loss needs a ball."""
    learner = trace.learner
    unlimited = LOSSES[trace.loss].signed and not (learner.theorem or learner.domain.bounded)
    return Ball(1.0) if unlimited else learner.domain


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
        self.domain = search_domain(trace)
        self.separable = self.theorem is None or isinstance(self.theorem, SumOverFeatures)
        self.work = T * trace.stream.K * (10 + trace.stream.d / 8) + 30 * self.size
        """To try one comparator: very roughly in nanoseconds."""
        if not self.separable:  # a learner's own bound reads the whole stream again
            self.work += 5e4 + 5 * T * (self.size + 4)

    @np.errstate(all="ignore")
    def regrets(self, U: Floats) -> Floats:
        """The final regret against each u. Differences are summed round by round,
        which keeps digits when losses are large."""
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


@np.errstate(all="ignore")
@one_blas_thread()
def slack_map(
    trace: Trace, u: Floats, indices: tuple[int, ...], landmarks: Floats, progress: Progress
) -> SlackMap:
    """A grid through u that holds 0 and the `landmarks` (n, d·K). It is coarse on long streams."""
    slack, stream = Slack(trace), trace.stream
    points = int(
        np.clip((_MAP_WORK / slack.work) ** (1 / len(indices)), 7, 201 // len(indices) ** 2)
    )
    axes = []
    for i in indices:
        values = np.append(landmarks[:, i], [0.0, u.flat[i]])
        low, high = values.min(), values.max()
        room = 0.5 * (high - low) or 1 / (stream.magnitudes[i // stream.K] or 1.0)
        ends = np.clip(
            [0.0 if not slack.domain.signed and low == 0 else low - room, high + room],
            -1e300,
            1e300,
        )
        axes.append(np.linspace(ends[0], ends[1], points))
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
