"""The hardest comparator: the u whose regret comes closest to the bound, or passes it furthest.

The slack, bound(u) − regret(u), is convex in u for every built-in theorem but Theorem 3.2. That
one's |u| ln|u| has a cusp at 0 with a dip on either side, so it is convex only within each orthant.
The search therefore has two moves. L-BFGS on a smoothed loss moves all the weights together. A scan
of one weight over both signs and every order of magnitude crosses the cusp, and lands on kinks.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from olviz.arrays import Bools, Floats, read_only
from olviz.domains import Ball, Domain
from olviz.engine.trace import Trace
from olviz.losses import LOSSES
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.theory.comparators import Comparator
from olviz.theory.hindsight.threads import one_blas_thread
from olviz.theory.slack import Slack

_WORK = 2.5e9
"""The search's budget, in the units of `Slack.work`. It follows from sizes, never from a clock."""
_DECADES = np.linspace(-60, 120, 37)
"""A scan starts from the weights that make the largest |u·x| ten to each of these powers."""
_ZOOMS, _ZOOM = 17, np.linspace(-1, 1, 9)
_SMOOTHING = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
_ORTHANTS = 3
"""With up to this many weights, Theorem 3.2 is searched in every orthant."""


class _BudgetSpentError(Exception):
    """Stops the search wherever it is. The hardest u so far is the answer."""


def hardest_comparator(
    trace: Trace, starts: Sequence[Floats] = (), progress: Progress | None = None
) -> Comparator:
    """Find the u with the largest regret minus bound after the run's last finite round.

    The answer is at least as hard as 0, the run's final weights, and each of `starts`.

    >>> from olviz import OGD, Stream, run
    >>> hardest_comparator(run(OGD(eta=1), Stream([[1], [1]], [9, 9]))).weights.round(6)
    array([2.])
    """
    search = _Search(Slack(trace), progress or silent)
    with np.errstate(all="ignore"), one_blas_thread(), suppress(_BudgetSpentError):
        search.run([trace.final_weights, *starts])
    note = "The stream is too large for a full search, so this comparator is approximate."
    u = read_only(search.u.reshape(search.slack.shape))
    return Comparator(u, False, note if search.cut_short else "", name="the hardest u found")


class _Search:
    """One search. `u` is the hardest comparator so far, and `least` is its slack."""

    def __init__(self, slack: Slack, progress: Progress) -> None:
        self.slack, self.progress = slack, progress
        self.spent, self.budget = 0.0, np.inf
        stream = slack.trace.stream
        self.sizes = np.repeat(stream.magnitudes, stream.K)
        self.cut_short = False
        """Whether the budget has made it leave anything out."""
        self.u, self.least = slack.domain.project(np.zeros(slack.size)), np.inf
        self.noise = float(np.sum(np.finfo(float).eps * np.abs(slack.losses)))
        """A gain that is smaller may be only rounding, and is no reason to leave a simpler u."""

    def run(self, starts: Sequence[Floats]) -> None:
        slack = self.slack
        for start in (self.u, *starts):
            self.try_all(start.reshape(1, -1))
        if slack.size == 1:  # one scan is exact, and always affordable
            self.scan(0)
            return
        self.budget = _WORK
        # A weight stays 0 if its feature is, or if the bound is infinite at any other value.
        free = self.sizes > 0
        free &= np.isfinite(self.slopes(np.zeros(slack.size), 1e-160 / self.sizes**0.5))
        cusp = slack.theorem is not None and not slack.theorem.convex
        self.descend(free, np.full(slack.size, 0.0 if slack.domain.signed else 1.0))
        if cusp and slack.size <= _ORTHANTS:
            for signs in product((1.0, -1.0), repeat=slack.size):
                self.descend(free, np.array(signs))
        self.sweep(free)
        if cusp:
            self.descend(free, np.sign(self.u))
            self.sweep(free)

    def charge(self, work: float) -> None:
        """Count this work, or stop the search if its budget is spent."""
        stop_if_abandoned()
        if self.spent > self.budget:
            self.cut_short = True
            raise _BudgetSpentError
        self.progress(min(self.spent / _WORK, 1.0), "Searching for the hardest comparator")
        self.spent += work

    def try_all(self, U: Floats) -> Floats:
        """Try comparators, and keep the hardest. Return their slacks."""
        self.charge(len(U) * self.slack.work)
        U = self.slack.domain.project(U) if self.slack.domain.bounded else U
        slacks = self.slack(U)
        if slacks.min() < self.least - self.noise:
            self.u, self.least = U[slacks.argmin()].copy(), slacks.min()
        return slacks

    def sweep(self, free: Bools) -> None:
        """Scan each weight, if the budget allows. Otherwise L-BFGS's answer stands."""
        tries = 2 * (len(_DECADES) + _ZOOMS * len(_ZOOM)) * free.sum()
        if self.spent + tries * self.slack.work > _WORK:
            self.cut_short = True
            return
        for i in np.flatnonzero(free):
            self.scan(int(i))

    def scan(self, i: int) -> None:
        """On each side of 0 the slack has one minimum, so a grid can close in on it."""
        u, signs = self.u, np.array([[1.0], [-1.0]])
        powers, gap = np.tile(_DECADES, (2, 1)), _DECADES[1] - _DECADES[0]
        for _ in range(_ZOOMS + 1):
            U = np.tile(u, (powers.size, 1))
            U[:, i] = (signs * 10.0**powers / (self.sizes[i] or 1.0)).ravel()
            slacks = self.try_all(U).reshape(powers.shape)
            # Of equal slacks take the last: weights too small to matter all tie.
            best = powers[(0, 1), -1 - slacks[:, ::-1].argmin(axis=1)]
            powers, gap = best[:, None] + gap * _ZOOM, gap * (_ZOOM[1] - _ZOOM[0])

    def descend(self, free: Bools, signs: Floats) -> None:
        """L-BFGS from the hardest u so far, with each weight kept to its sign unless that is 0."""
        from scipy.optimize import Bounds, minimize

        slack = self.slack
        start = np.where(signs == 0, self.u, signs * np.abs(self.u))
        reach = float(np.abs(start * self.sizes).max()) or 1.0
        units = np.where(free, reach / self.sizes, 0.0)  # u = v × units, and v has no unit
        if not (free.any() and np.isfinite(units).all()):
            return
        v = np.where(free, start / units, 0.0)
        box = Bounds(np.where(signs > 0, 1e-14, -np.inf), np.where(signs < 0, -1e-14, np.inf))
        if not slack.domain.signed:
            box = Bounds(0.0, np.inf)
        scale, loss = reach * len(slack.y), LOSSES[slack.trace.loss]

        def objective(v: Floats, width: float) -> tuple[float, Floats]:
            self.charge(3 * slack.work + 5e4)
            u = v * units
            scores = slack.X @ u.reshape(slack.shape)
            paid, g, _ = loss.smoothed(scores, slack.y, slack.trace.tube, width)
            bound = slack.theorem.final(u.reshape(slack.shape)) if slack.theorem else 0
            value = paid.sum() + bound
            steps = units * (1e-6 * np.abs(v) + 1e-15 + 1e-9 * (signs == 0))
            slope = np.where(free, ((g.T @ slack.X).T.ravel() + self.slopes(u, steps)) * units, 0.0)
            if not np.isfinite(value + slope.sum()):
                raise FloatingPointError
            return value / scale, slope / scale

        widths = _SMOOTHING if loss.kinked else _SMOOTHING[:1]
        method = _method(slack, units, len(widths))
        with suppress(FloatingPointError):
            for width in widths:
                v = minimize(objective, v, (width * reach / 4,), jac=True, bounds=box, **method).x
                self.try_all((v * units)[None])

    def slopes(self, u: Floats, steps: Floats) -> Floats:
        """The bound's gradient by central differences. A sum over features needs only two calls."""
        theorem, shape = self.slack.theorem, self.slack.shape
        steps = np.where(np.isfinite(steps), steps, 0.0)
        if theorem is None:
            return np.zeros(len(u))
        if self.slack.separable:
            above, below = (theorem.terms((u + h).reshape(shape)) for h in (steps, -steps))
            rise = np.sum([above[name] - below[name] for name in above], axis=0).ravel()
        else:
            rise = np.zeros(len(u))
            for i in np.flatnonzero(steps):
                self.charge(2 * self.slack.work)
                ends = u + np.outer([1, -1], steps * (np.arange(len(u)) == i))
                rise[i] = np.subtract(*theorem.final(ends.reshape(2, *shape)))
        slopes: Floats = rise / (2 * steps)
        return slopes


def _method(slack: Slack, units: Floats, stages: int) -> dict[str, Any]:
    """SciPy's method and options. A long stream affords few steps, which the stages share out."""
    passes = 3 if slack.separable else 2 * slack.size + 3
    steps = int(np.clip(_WORK / (passes * slack.work) / (2 * stages), 4, 150))
    if not slack.domain.bounded:
        return {"method": "L-BFGS-B", "options": {"ftol": 1e-13, "gtol": 1e-10, "maxfun": steps}}
    options = {"ftol": 1e-13, "maxiter": steps}
    return {"method": "SLSQP", "constraints": _constraint(slack.domain, units), "options": options}


def _constraint(domain: Domain, units: Floats) -> dict[str, Any]:
    """A bounded domain as SciPy takes a constraint on v = u/units."""
    if isinstance(domain, Ball):
        return {"type": "ineq", "fun": lambda v: 1 - np.sum((v * units / domain.radius) ** 2)}
    return {"type": "eq", "fun": lambda v: v @ units - 1}
