"""ScInOL₂: Algorithms 2 and 4 of Kempka, Kotłowski and Warmuth (2019), in units of M."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Arrays
from olviz.engine.sums import clip, dot
from olviz.learners.scinol import ScInOL, ScInOLTheorem, observe, rounding_scale


class Rule(NamedTuple):
    M: Floats
    x: Floats
    G: Floats
    S2: Floats
    w: Floats
    eta: Floats

    def predict(s, x: Floats, t: int) -> float:
        observe(s, x)  # 1
        for i in range(len(x)):  # 2
            r = sqrt(s.S2[i] + 1)  # 3
            theta = s.G[i] / r
            s.w[i] = clip(theta, -1, 1) * s.eta[i] / (2 * r)  # 4, Eq. 16
        return dot(s.w, s.x)  # 5

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        for i in range(len(x)):  # 6
            s.G[i] -= g * s.x[i]  # 7
            s.S2[i] += (g * s.x[i]) ** 2
            s.eta[i] -= g * s.x[i] * s.w[i]  # 8

    def rounding(s, x: Floats) -> float:
        return rounding_scale(s.eta, s.S2, s.x)


class Theorem32(ScInOLTheorem):
    names = ("Theorem 3.2", "Theorem G.2")
    formula = (
        r"\sum_i \left[ \epsilon + 2|u_i|\hat S_i \left(\ln"
        r" \frac{3|u_i|\hat S_i^3}{\epsilon x_{\tau,i}^2} - 1\right) \right]"
    )
    convex = False

    @cached_property
    def first_values(self) -> Floats:
        """|x_τ|: the size of each feature's first non-zero value, or 0 if it has none."""
        first = np.zeros(self.trace.stream.d)
        for rows, _ in self.chunks():
            X = self.trace.stream.X[rows]
            first = np.where(first == 0, X[(X != 0).argmax(axis=0), range(len(first))], first)
            if first.all():
                break
        return np.abs(first)

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        epsilon, S_hat = self.learner.epsilon, seen["Ŝ"]
        reach = 2 * np.abs(u) * S_hat
        fixed = np.log(3 / epsilon) + np.log(np.abs(u)) - 2 * np.log(self.first_values)
        term = reach * (3 * np.log(S_hat) + (fixed - 1))  # in parts: Ŝ³ would overflow
        return {
            "comparator: 2|u|Ŝ (ln(3|u|Ŝ³/(ε x²τ)) − 1)": np.where(reach > 0, term, 0.0),
            "budget: ε": np.full((1, 1), epsilon),
        }


@dataclass(frozen=True, kw_only=True)
class ScInOL2(ScInOL):
    """Scale-invariant online learning, in which each feature bets a share of its wealth η.

    It learns any task and has no learning rate. Multiplying a feature by a constant changes no
    prediction. Its regret bound is Theorem 3.2 of Kempka, Kotłowski and Warmuth.

    Args:
        epsilon: Each feature's starting budget ε > 0, in the units of the prediction.

    >>> from olviz import Stream, run
    >>> metres = Stream([[1.0], [2.0], [1.5]], [1, 1, 1], task="binary")
    >>> for stream in (metres, metres.rescaled(1000)):
    ...     print(run(ScInOL2(), stream).predictions.round(4))
    [0.     0.1176 0.2221]
    [0.     0.1176 0.2221]
    """

    key = "scinol2"
    title = "ScInOL₂"
    pseudocode = (
        r"receive $x$; $M \gets \max(M, |x|)$",
        r"for each feature:",
        r"    $r = \sqrt{S^2 + M^2}$; $\theta = G/r$",
        r"    $w = \operatorname{clip}(\theta, -1, 1) \, \eta/2r$",
        r"predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; for each feature:",
        r"    $G \gets G - gx$; $S^2 \gets S^2 + (gx)^2$",
        r"    $\eta \gets \eta - gxw$",
    )

    @property
    def theorem(self) -> type[Theorem32]:
        return Theorem32

    def rule(self, d: int) -> Rule:
        M, x, G, S2, w = np.zeros((5, d))
        return Rule(M, x, G, S2, w, eta=np.full(d, self.epsilon))

    def describe(self, during: Arrays, after: Arrays) -> Arrays:
        wealth = {"eta": during["eta"], "eta_after": after["eta"]}
        return super().describe(during, after) | wealth
