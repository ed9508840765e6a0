"""Coin betting with the Krichevsky–Trofimov estimator, one bettor for each weight.

F. Orabona, D. Pál. Coin Betting and Parameter-Free Online Learning. NIPS 2016.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import BUDGET, Arrays, Learner
from olviz.engine.sums import dot
from olviz.engine.theorem import Assumption, SumOverFeatures
from olviz.parameters import parameter


class Rule(NamedTuple):
    w: Floats
    G: Floats
    wealth: Floats

    def predict(s, x: Floats, t: int) -> float:
        for i in range(len(x)):
            s.w[i] = s.G[i] / t * s.wealth[i]  # 1
        return dot(s.w, x)  # 2

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        for i in range(len(x)):  # 3
            s.wealth[i] -= g * x[i] * s.w[i]  # 4
            s.G[i] -= g * x[i]  # 5


class KTBound(SumOverFeatures["KT"]):
    names = ("KT's bound",)
    formula = (
        r"\sum_i \left[ |u_i| \sqrt{t \ln\left(1 + \frac{24 t^2 u_i^2}{\epsilon^2}\right)}"
        r" + \epsilon \right]"
    )

    @cached_property
    def largest_gradient(self) -> float:
        X, g = self.trace.stream.X, np.abs(self.trace.gradients).reshape(self.trace.stream.T, -1)
        steepest = g.max(axis=1, keepdims=True)
        return max(float(np.abs(steepest[rows] * X[rows]).max()) for rows, _ in self.chunks())

    def conditions(self, u: Floats) -> tuple[Assumption, ...]:
        words, largest = "every gradient gx lies from −1 to 1", self.largest_gradient
        return (Assumption(words, largest <= 1, "the largest |gx|", largest),)

    def statistics(self) -> Iterator[Arrays]:
        return ({"t": t} for _, t in self.chunks())

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        epsilon, t = self.learner.epsilon, seen["t"]
        logarithm = np.logaddexp(0, np.log(24 * (t / epsilon) ** 2) + 2 * np.log(np.abs(u)))
        return {
            "comparator: |u| √(t ln(1 + 24t²u²/ε²))": np.abs(u) * np.sqrt(t * logarithm),
            "budget: ε": np.full((1, 1), epsilon),
        }


@dataclass(frozen=True, kw_only=True)
class KT(Learner):
    """Coin betting: each weight is a bet of the share G/t of its wealth, where G = −Σgx.

    It learns any task and has no learning rate. Its bound needs every gx to lie from −1 to 1.

    Args:
        epsilon: Each weight's starting wealth ε > 0.

    >>> from olviz import Stream, run
    >>> run(KT(), Stream([[1], [1], [1]], [9, 9, 9])).predictions.tolist()
    [0.0, 0.5, 1.0]
    """

    key = "kt"
    title = "KT"
    family = "Betting"
    stores_weights = False
    tuned = "epsilon"
    pseudocode = (
        r"for each feature, bet $w = (G/t) \times \text{wealth}$",
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; for each feature:",
        r"    $\text{wealth} \gets \text{wealth} - gxw$",
        r"    $G \gets G - gx$",
    )

    epsilon: float = parameter(1.0, BUDGET)

    @property
    def theorem(self) -> type[KTBound]:
        return KTBound

    def rule(self, d: int) -> Rule:
        return Rule(w=np.zeros(d), G=np.zeros(d), wealth=np.full(d, self.epsilon))
