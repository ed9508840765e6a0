"""Newton's method on  Σ ℓ_μ(z·v, y) + μ · barrier(v) + ½ Σ penalty · v².

ℓ_μ is the loss with any kink rounded off over a width μ. All three terms are convex.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Domain, Simplex
from olviz.theory.hindsight.barriers import barrier
from olviz.theory.hindsight.problem import Problem

LARGEST_HESSIAN = 1.5e9
"""If building and solving the Hessian is more work than this, conjugate gradients stand in."""
_CONJUGATE_STEPS = 20
_MOST_STEPS = 100


class Point(NamedTuple):
    """The objective at v, with the pieces of its Hessian."""

    v: Floats
    value: float
    gradient: Floats
    curvatures: Floats
    """(T, K): ℓ″ in each round, or under softmax each class's probability."""
    diagonal: Floats
    outer: Floats
    """The barrier and the penalty add diag(diagonal) + outer outerᵀ."""


class Step(NamedTuple):
    start: Point
    direction: Floats
    decrement: float
    """About twice what the objective can still fall."""


@dataclass(frozen=True, eq=False)
class Objective:
    problem: Problem
    mu: float
    penalty: Floats

    def at(self, v: Floats) -> Point:
        problem, wall = self.problem, barrier(self.problem, v)
        value = self.mu * wall.value + float(np.sum(self.penalty * v * v)) / 2
        gradient = self.mu * wall.gradient + self.penalty * v
        curvatures = np.empty((len(problem.y), problem.K))
        for rows in problem.blocks() if np.isfinite(value) else ():
            scores, y = problem.scores(v, rows), problem.y[rows]
            losses, slopes, second = problem.loss.smoothed(scores, y, problem.tube, self.mu)
            value += float(losses.sum())
            gradient += problem.weighted_sum(slopes, rows)
            if problem.K > 1:
                curvatures[rows] = slopes + (y[:, None] == np.arange(problem.K))
            else:
                curvatures[rows, 0] = second
        diagonal = self.mu * wall.diagonal + self.penalty
        return Point(v, value, gradient, curvatures, diagonal, np.sqrt(self.mu) * wall.outer)

    def steps(self, v: Floats, earlier: Point | None = None) -> Iterator[Step]:
        """Yield each step before taking it. It ends if rounding hides any further gain.

        `earlier` is the minimum for a larger μ. With its Hessian, the first step follows the path
        of the minima, where a plain Newton step would overshoot it.
        """
        point = self.at(v)
        if earlier:
            point = self._line_search(_step(self.problem, point, earlier)) or point
        for _ in range(_MOST_STEPS):
            step = _step(self.problem, point, point)
            yield step
            if not (lower := self._line_search(step)):
                return
            point = lower

    def _line_search(self, step: Step) -> Point | None:
        """Shorten the step until it gains a tenth of what its slope promises (Armijo's rule)."""
        allowed = step.start.value + 1e-14 * abs(step.start.value)  # the sum's own rounding
        for length in 0.3 ** np.arange(25 if step.decrement > 0 else 0):
            trial = self.at(step.start.v + length * step.direction)
            if trial.value <= allowed - length * step.decrement / 10:
                return trial
        return None


def step_work(T: int, d: int, K: int) -> float:
    """The work in one step, very roughly in nanoseconds. Sizes decide it, so results repeat."""
    hessian = _hessian_work(T, d * K)
    if hessian > LARGEST_HESSIAN:
        hessian = _CONJUGATE_STEPS * T * (20 * K + d * (1 + K / 8))
    return T * 150 * K + hessian


def _hessian_work(T: int, n: int) -> float:
    return T * (3 * n + n * n / 30) + n**3 / 25


def _step(problem: Problem, point: Point, curved: Point) -> Step:
    """The Newton step from `point`, with the Hessian at `curved`."""
    affordable = _hessian_work(len(problem.y), point.v.size) <= LARGEST_HESSIAN
    solve = (_direct_solver if affordable else _iterative_solver)(problem, curved)
    gradient = point.gradient
    if isinstance(problem.domain, Simplex):  # the step must keep Σu = normal·v at 1
        normal = np.broadcast_to(problem.scales / problem.scales.max(), gradient.shape)
        across = solve(normal)
        across /= np.vdot(normal, across)
        gradient = gradient - np.vdot(gradient, across) * normal  # less Lagrange's multiplier
        direction = -solve(gradient)
        direction -= np.vdot(normal, direction) * across
    else:
        direction = -solve(gradient)
    return Step(point, direction, -float(np.vdot(gradient, direction)))


def _direct_solver(problem: Problem, point: Point) -> Callable[[Floats], Floats]:
    """b ↦ H⁻¹b, by building the Hessian H."""
    d, K = point.v.shape
    H = np.diag(point.diagonal.ravel()) + np.outer(point.outer, point.outer)
    for rows in problem.blocks():
        Z, c = problem.X[rows] / problem.units.T, point.curvatures[rows]
        if K > 1:  # softmax has Σ zzᵀ ⊗ (diag p − ppᵀ). First the terms between two classes.
            products = (Z[:, :, None] * c[:, None, :]).reshape(len(Z), d * K)
            between = products.T @ products
            for k in range(K):
                between[k::K, k::K] = 0.0
            H -= between
            c = c * (1 - c)
        for k in range(K):
            rooted = Z * np.sqrt(c[:, [k]])
            H[k::K, k::K] += rooted.T @ rooted
    if K > 1 and problem.domain == Domain():  # adding one vector to every class changes nothing
        H += np.kron(np.diag(np.diag(H).reshape(d, K).mean(axis=1)), np.ones((K, K)))
    roots = np.sqrt(np.diag(H) + 1e-30)
    H = H / roots / roots[:, None] + 1e-14 * np.eye(d * K)  # barely move where H is rounding
    return lambda b: (np.linalg.solve(H, b.ravel() / roots) / roots).reshape(d, K)


def _iterative_solver(problem: Problem, point: Point) -> Callable[[Floats], Floats]:
    """b ↦ roughly H⁻¹b, by a few steps of conjugate gradients, which never build H."""

    def times(v: Floats) -> Floats:
        product: Floats = point.diagonal * v + point.outer * np.vdot(point.outer, v)
        for rows in problem.blocks():
            c = point.curvatures[rows]
            change = c * problem.scores(v, rows).reshape(c.shape)
            if problem.K > 1:
                change -= c * change.sum(axis=1, keepdims=True)
            product += problem.weighted_sum(change, rows)
        return product

    diagonal = point.diagonal + point.curvatures.sum() / problem.K + 1e-30  # as if each |z| were 1

    def solve(b: Floats) -> Floats:
        solution, residual, direction = np.zeros(b.shape), b, b / diagonal
        error = first_error = np.vdot(b, direction)
        for _ in range(_CONJUGATE_STEPS):
            product = times(direction)
            if not (error > 1e-12 * first_error and np.vdot(direction, product) > 0):
                break
            length = error / np.vdot(direction, product)
            solution, residual = solution + length * direction, residual - length * product
            error, previous = np.vdot(residual, residual / diagonal), error
            direction = residual / diagonal + error / previous * direction
        return solution

    return solve
