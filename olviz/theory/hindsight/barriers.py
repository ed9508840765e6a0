"""Logarithmic barriers, which are infinite outside a domain and so keep the weights inside it."""

from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Ball, Simplex
from olviz.theory.hindsight.problem import Problem


class Barrier(NamedTuple):
    """A barrier at one v. Its Hessian is diag(diagonal) + outer outerᵀ."""

    value: float
    gradient: Floats
    diagonal: Floats
    outer: Floats


def strength(problem: Problem) -> float:
    """The total weight of a barrier's logarithms.

    It grows with the stream as the loss does, so that a sample has nearly the same minimum.
    """
    return max(len(problem.y) / 10, len(problem.units) * problem.K)


def barrier(problem: Problem, v: Floats) -> Barrier:
    """A multiple of −ln(1 − ‖u‖²/R²) for a ball, or of −Σ ln v for v ≥ 0. NaN outside."""
    zeros, c = np.zeros_like(v), strength(problem)
    if isinstance(problem.domain, Ball):
        squares = (problem.scales / problem.domain.radius) ** 2
        room = 1 - np.sum(squares * v * v)
        diagonal, slope = zeros + 2 * squares / room, 2 * squares * v / room
        return Barrier(-c * np.log(room), c * slope, c * diagonal, np.sqrt(c) * slope)
    if not problem.domain.signed:
        c /= v.size
        return Barrier(-c * np.log(v).sum(), -c / v, c / v**2, zeros)
    return Barrier(0.0, zeros, zeros, zeros)


def starting_point(problem: Problem) -> Floats:
    """A v well inside the domain."""
    ones = np.ones((len(problem.units), problem.K))
    if isinstance(problem.domain, Simplex):
        return ones / float(np.sum(problem.scales * ones))
    return 0 * ones if problem.domain.signed else ones / ones.size
