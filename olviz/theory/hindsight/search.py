"""The search for the best weights: Newton's method for ever smaller μ (the barrier method).

The minimum for μ is within about μ of the optimum for each kink and each wall of the domain. It
tends to a point inside the set of best weights. A simplex solver would end at a corner that
rounding chooses, and the bound would then jump when a unit changed.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Domain
from olviz.progress import Progress
from olviz.theory.hindsight.barriers import starting_point, strength
from olviz.theory.hindsight.newton import Objective, Point, Step, step_work
from olviz.theory.hindsight.problem import Problem

RIDGE = 0.1
"""λ in the penalty (λ/2) Σ (u_i · rms_i)², which separable classes add to the total loss."""
SAMPLE = 10_000
"""So many rounds, or more if there are many weights, give a long stream's search its start."""
_SHORTNESS = 10
"""How strongly short weights are preferred among the best, against the push of the barriers."""


class Fit(NamedTuple):
    v: Floats
    converged: bool
    limit: float | None = None
    """If the classes are separable: the loss that ever longer weights approach."""


@dataclass
class Search:
    """One search. Its budget of work is in the units of `step_work`."""

    budget: float
    """Infinite for an exact search. Any other cuts corners, and stops when this is spent."""
    progress: Progress
    spent: float = 0.0
    count: int = 0

    @property
    def exact(self) -> bool:
        return self.budget == np.inf

    def run(self, problem: Problem) -> Fit:
        """A long stream's search starts from that of a sample, and then sees every round."""
        v, mu = starting_point(problem), None
        size = max(SAMPLE, 20 * v.size)
        sample = problem.sample(size) if len(problem.y) > 3 * size else None
        if problem.loss.name in ("logistic", "softmax") and problem.domain == Domain():
            if sample:
                v = self._minimise(Objective(sample, 0.0, RIDGE * sample.ridge), v, 0.1).start.v
            return self._cross_entropy(problem, v)
        if sample:
            v, mu, _ = self._follow_path(sample, v, mu, 0.1)
        v, _, converged = self._follow_path(problem, v, mu, 1e-7 if self.exact else 1e-3)
        return Fit(v, converged)

    def _follow_path(
        self, problem: Problem, v: Floats, mu: float | None, accuracy: float
    ) -> tuple[Floats, float, bool]:
        """Lower μ until the loss is within this share of the optimum. Return v, μ and success."""
        walls = strength(problem) + (2 * len(problem.y) if problem.loss.kinked else 0)
        # Only these can have best weights that reach to infinity, or have no effect at all.
        endless = problem.loss.name == "hinge" or not problem.domain.signed
        shortness = 0.0
        if endless and not problem.domain.bounded:
            shortness = walls * (_SHORTNESS if self.exact else 0.1)
        negligible, loss = _negligible_loss(problem, 1e-15), problem.total_loss(v)
        mu = mu or max(loss, negligible) / (walls + shortness)
        if not problem.loss.kinked and problem.domain == Domain():
            mu = negligible  # there is nothing to smooth
        earlier: Point | None = None
        while True:
            penalty = mu * shortness * problem.size / (1 + np.sum(problem.size * v * v))
            enough = mu / 4 if self.exact else mu * max(walls / 1000, 1)
            step = self._minimise(Objective(problem, mu, penalty), v, enough, earlier)
            earlier, v = step.start, step.start.v
            loss = problem.total_loss(v)
            tolerance = accuracy * loss + negligible
            if loss <= negligible or mu * (walls + shortness) <= tolerance:
                lossless = loss <= _negligible_loss(problem, 1e-11)
                return v, mu, lossless or abs(step.decrement) <= tolerance
            if self.spent >= self.budget or not np.isfinite(loss):
                return v, mu, False
            mu /= 10

    def _cross_entropy(self, problem: Problem, v: Floats) -> Fit:
        """Logistic or softmax loss with free weights. If it has no minimum, add a ridge."""

        def ridged(ridge: float, v: Floats) -> Floats:
            objective = Objective(problem, 0.0, ridge * problem.ridge)
            return self._minimise(objective, v, 1e-9 if self.exact else 0.1).start.v

        best = short = ridged(RIDGE, v)
        if not self.exact:
            return Fit(short, False, 0.0 if _separates(problem, short) else None)
        previous = np.inf
        for step in Objective(problem, 0.0, 0 * problem.ridge).steps(short):
            if _separates(problem, best := step.start.v):
                return Fit(short, True, 0.0)
            if abs(step.decrement) < 1e-9:
                break
            self._charge(problem)
            previous = step.decrement
        else:
            return Fit(best, False)
        # Near a minimum the decrement falls quadratically and the steps vanish. Down an
        # exponential tail it falls by a factor e, and each step adds 1 to some margin.
        if max(np.abs(problem.scores(step.direction, r)).max() for r in problem.blocks()) < 0.1:
            return Fit(best + step.direction, True)
        if step.decrement < previous / 20:
            return Fit(best, True)
        limit = step.start.value
        for ridge in (RIDGE / 1e2, RIDGE / 1e4):
            if problem.total_loss(short) > limit + 1:  # it holds back the inseparable rounds too
                short = ridged(ridge, short)
        return Fit(short, True, limit)

    def _minimise(
        self, objective: Objective, v: Floats, enough: float, earlier: Point | None = None
    ) -> Step:
        """Take steps until the decrement is small `enough`, and return the first not taken."""
        for step in objective.steps(v, earlier):
            self._charge(objective.problem)
            if (
                step.decrement <= enough + 1e-12 * abs(step.start.value)
                or self.spent >= self.budget
            ):
                break
        return step

    def _charge(self, problem: Problem) -> None:
        self.progress(self.count / (self.count + 20), f"Newton step {self.count + 1}")
        self.spent += step_work(len(problem.y), len(problem.units), problem.K)
        self.count += 1


def _negligible_loss(problem: Problem, error: float) -> float:
    """A total loss that is as good as 0: for a regression, that of this error in each round."""
    if problem.loss.name in ("absolute", "squared"):
        return len(problem.y) * float(problem.loss.value(np.array([error]), np.zeros(1))[0])
    return 1e-9


def _separates(problem: Problem, v: Floats) -> bool:
    """Whether the true class wins every round, by more than rounding."""
    for rows in problem.blocks():
        scores, y = problem.scores(v, rows), problem.y[rows]
        if problem.K > 1:
            true = scores[np.arange(len(y)), y.astype(int)]
            wins = (scores > true[:, None] - 1e-6).sum(axis=1) == 1
        else:
            wins = y * scores > 1e-6
        if not wins.all():
            return False
    return True
