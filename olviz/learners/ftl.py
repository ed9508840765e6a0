"""Follow the leader, which the first lecture uses to show why learners need to be stable."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.domains import RADIUS, Ball
from olviz.engine.learner import Learner
from olviz.engine.sums import add, divide, dot, norm
from olviz.parameters import parameter


class Rule(NamedTuple):
    w: Floats
    G: Floats
    R: float

    def predict(s, x: Floats, t: int) -> float:
        length = norm(s.G)
        for i in range(len(x)):
            s.w[i] = s.R * divide(s.G[i], length)  # 1
        return dot(s.w, x)  # 2

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        add(s.G, -g, x)  # 3


@dataclass(frozen=True, kw_only=True)
class FTL(Learner):
    """Follow the leader: predict with the weights in a ball that have been best so far.

    They are exactly the best under the linear loss, and the best for the tangents of any other.
    It learns regression and two classes. It has no bound: its regret can grow in every round.

    Args:
        radius: The ball's radius R > 0.

    >>> from olviz import Stream, run
    >>> run(FTL(), Stream([[1], [1], [1]], [0.5, -1, 1]), loss="linear").predictions.tolist()
    [0.0, 1.0, -1.0]
    """

    key = "ftl"
    title = "Follow the leader"
    family = "First ideas"
    tasks = ("regression", "binary")
    stores_weights = False
    tuned = "radius"
    pseudocode = (
        r"$w = RG/\|G\|$, or 0 while $G = 0$",
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; $G \gets G - gx$",
    )

    radius: float = parameter(1.0, replace(RADIUS, main=True))

    @property
    def domain(self) -> Ball:
        return Ball(self.radius)

    def rule(self, d: int) -> Rule:
        return Rule(w=np.zeros(d), G=np.zeros(d), R=self.radius)
