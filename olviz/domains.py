"""Where a learner's weights live. Its comparator must lie there too.

The methods take flat weights, and `project` and `contains` a whole array of them at once.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.parameters import Number, spell_number

RADIUS = Number(
    label="radius R",
    help="The weights stay within this distance of 0.",
    low=1e-100,
    high=1e100,
    usual=(0.1, 100.0),
    log=True,
)
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Domain:
    """The set of all weights, and the base class of the narrower sets below."""

    bounded: ClassVar[bool] = False
    signed: ClassVar[bool] = True
    """Whether a weight may be negative."""

    @property
    def words(self) -> str:
        """The condition on u, as part of a sentence."""
        return "u is any vector"

    def project(self, u: Floats) -> Floats:
        """The nearest weights in the domain."""
        return u

    def contains(self, u: Floats) -> Bools:
        """Whether u lies in the domain, to within rounding."""
        miss = np.abs(u - self.project(u)).max(axis=-1)
        inside: Bools = miss <= _ROUNDING * np.abs(u).max(axis=-1)
        return inside

    def furthest(self, G: Floats) -> Floats | None:
        """The u with the largest G·u, which is the best under the linear loss. None if none is."""
        return None if self.project(G).any() else np.zeros_like(G)

    def within(self, other: "Domain") -> bool:
        """Whether this domain is of the other's kind, and no larger."""
        return isinstance(self, type(other))


@dataclass(frozen=True)
class NonNegative(Domain):
    """The weights that are never negative, as NN-PA's are.

    Make it a learner's `domain`, and `regret` compares that learner with the best u ≥ 0.

    >>> NonNegative().project(np.array([2.0, -1.0])).tolist()
    [2.0, 0.0]
    """

    signed = False

    @property
    def words(self) -> str:
        return "u is never negative"

    def project(self, u: Floats) -> Floats:
        return np.maximum(u, 0.0)

    def contains(self, u: Floats) -> Bools:
        inside: Bools = u.min(axis=-1) >= 0
        return inside


@dataclass(frozen=True)
class Ball(Domain):
    """The weights whose Euclidean length is at most `radius`.

    Make it a learner's `domain`, and `regret` compares that learner with the best u in the ball.

    Args:
        radius: R in ‖u‖ ≤ R, from 1e-100 to 1e100.

    >>> Ball(1).project(np.array([3.0, 4.0])).tolist()
    [0.6, 0.8]
    """

    radius: float = 1.0

    bounded = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", RADIUS.check("radius", self.radius))

    @property
    def words(self) -> str:
        return f"u lies in the ball of radius {spell_number(self.radius)}"

    def project(self, u: Floats) -> Floats:
        length = np.hypot.reduce(u, axis=-1, keepdims=True, initial=0.0)
        projected: Floats = u / np.maximum(1.0, length / self.radius)
        return projected

    def furthest(self, G: Floats) -> Floats:
        return G / math.hypot(*G) * self.radius if G.any() else np.zeros_like(G)

    def within(self, other: Domain) -> bool:
        return self.radius <= other.radius if isinstance(other, Ball) else super().within(other)


@dataclass(frozen=True)
class Simplex(NonNegative):
    """The weights that are never negative and sum to 1: a mixture of experts.

    Make it a learner's `domain`, and `regret` compares that learner with the best mixture.

    >>> Simplex().project(np.array([1.0, 0.5])).tolist()
    [0.75, 0.25]
    """

    bounded = True
    contains = Domain.contains

    @property
    def words(self) -> str:
        return "u lies in the simplex"

    def project(self, u: Floats) -> Floats:
        """max(u − θ, 0), with the θ of NN-PA's Lemma 5 for x = (1, …, 1) and z = 1."""
        u = u - u.max(axis=-1, keepdims=True)  # which keeps the digits of very large entries
        sums = np.cumsum(-np.sort(-u, axis=-1), axis=-1)
        theta = ((sums - 1) / np.arange(1, u.shape[-1] + 1)).max(axis=-1, keepdims=True)
        projected: Floats = np.maximum(u - theta, 0.0)
        return projected

    def furthest(self, G: Floats) -> Floats:
        return np.where(np.arange(len(G)) == G.argmax(), 1.0, 0.0)
