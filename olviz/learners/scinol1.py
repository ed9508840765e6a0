"""ScInOL₁: Algorithms 1 and 3 of Kempka, Kotłowski and Warmuth (2019), in units of M."""

from dataclasses import dataclass
from math import copysign, sqrt
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Arrays
from olviz.engine.sums import absolute_dot, dot
from olviz.learners.scinol import ScInOL, ScInOLTheorem, observe, rounding_scale


class Rule(NamedTuple):
    M: Floats
    x: Floats
    G: Floats
    S2: Floats
    w: Floats
    beta: Floats
    epsilon: float

    def predict(s, x: Floats, t: int) -> float:
        observe(s, x)  # 1
        for i in range(len(x)):  # 2
            r = sqrt(s.S2[i] + 1)  # 3
            theta = s.G[i] / r
            s.beta[i] = min(s.beta[i], s.epsilon * (s.S2[i] + 1) / (s.x[i] ** 2 * t))  # 4
            s.w[i] = s.beta[i] * copysign(np.exp(abs(theta) / 2) - 1, theta) / (2 * r)  # 5, Eq. 10
        return dot(s.w, s.x)  # 6

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        for i in range(len(x)):  # 7
            s.G[i] -= g * s.x[i]  # 8
            s.S2[i] += (g * s.x[i]) ** 2

    def rounding(s, x: Floats) -> float:
        return rounding_scale(s.beta, s.S2, s.x) + absolute_dot(s.w, s.x)


class Theorem31(ScInOLTheorem):
    names = ("Theorem 3.1", "Theorem G.1")
    formula = (
        r"\sum_i \left[ 2|u_i|\hat S_i \ln\left(1 + \frac{2|u_i|\hat S_i t}{\epsilon}\right)"
        r" + \epsilon (1 + \ln t) \right]"
    )

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        epsilon, t = self.learner.epsilon, seen["t"]
        reach = 2 * np.abs(u) * seen["Ŝ"]
        logarithm = np.log(epsilon / t + reach) - np.log(epsilon / t)  # in parts: no overflow
        return {
            "comparator: 2|u|Ŝ ln(1 + 2|u|Ŝt/ε)": np.where(reach > 0, reach * logarithm, 0.0),
            "budget: ε(1 + ln t)": epsilon * (1 + np.log(t)),
        }


@dataclass(frozen=True, kw_only=True)
class ScInOL1(ScInOL):
    """Scale-invariant online learning, with weights that grow exponentially in θ.

    It learns any task and has no learning rate. Multiplying a feature by a constant changes no
    prediction. Its regret bound is Theorem 3.1 of Kempka, Kotłowski and Warmuth.

    Args:
        epsilon: Each feature's starting budget ε > 0, in the units of the prediction.

    >>> from olviz import Stream, run
    >>> metres = Stream([[1.0], [2.0], [1.5]], [1, 1, 1], task="binary")
    >>> for stream in (metres, metres.rescaled(1000)):
    ...     print(run(ScInOL1(), stream).predictions.round(4))
    [0.     0.0332 0.0669]
    [0.     0.0332 0.0669]
    """

    key = "scinol1"
    title = "ScInOL₁"
    pseudocode = (
        r"receive $x$; $M \gets \max(M, |x|)$",
        r"for each feature:",
        r"    $r = \sqrt{S^2 + M^2}$; $\theta = G/r$",
        r"    $\beta \gets \min(\beta, \epsilon r^2/(x^2 t))$, if $x \ne 0$",
        r"    $w = \beta \, \operatorname{sgn}(\theta) (e^{|\theta|/2} - 1)/2r$",
        r"predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; for each feature:",
        r"    $G \gets G - gx$; $S^2 \gets S^2 + (gx)^2$",
    )

    @property
    def theorem(self) -> type[Theorem31]:
        return Theorem31

    def rule(self, d: int) -> Rule:
        M, x, G, S2, w = np.zeros((5, d))
        return Rule(M, x, G, S2, w, beta=np.full(d, self.epsilon), epsilon=self.epsilon)

    def describe(self, during: Arrays, after: Arrays) -> Arrays:
        return super().describe(during, after) | {"beta": during["beta"]}
