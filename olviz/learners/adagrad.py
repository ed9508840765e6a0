"""AdaGrad, with one rate for each weight.

J. Duchi, E. Hazan, Y. Singer. Adaptive Subgradient Methods for Online Learning and Stochastic
Optimization. JMLR 12, 2011.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import LEARNING_RATE, Arrays, Learner
from olviz.engine.sums import divide, dot, hypot
from olviz.engine.theorem import SumOverFeatures
from olviz.parameters import parameter


class Rule(NamedTuple):
    w: Floats
    S: Floats
    """Not S², which overflows once features pass 1e154."""
    eta: float

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)  # 1

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        for i in range(len(x)):  # 2
            s.S[i] = hypot(s.S[i], g * x[i])  # 3
            s.w[i] -= s.eta * divide(g * x[i], s.S[i])  # 4


class AdaGradBound(SumOverFeatures["AdaGrad"]):
    names = ("AdaGrad's bound",)
    formula = r"\sum_i S_i \left( \frac{D_i^2}{2\eta} + \eta \right)"

    def statistics(self) -> Iterator[Arrays]:
        return self.with_weight_ranges(super().statistics())

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        eta, S = self.learner.eta, seen["S"]
        D = np.maximum(seen["highest"] - u, u - seen["lowest"])
        return {"distance: SD²/2η": S * D / (2 * eta) * D, "steps: ηS": eta * S}


@dataclass(frozen=True, kw_only=True)
class AdaGrad(Learner):
    """Gradient descent that divides each step by the size of the gradients so far.

    The first step is η whatever the feature's unit, so predictions still depend on that unit.
    It learns any task, and has a regret bound.

    Args:
        eta: The learning rate η > 0, which is the size of each weight's first step.

    >>> from olviz import Stream, run
    >>> run(AdaGrad(eta=0.5), Stream([[1, 100]], [3])).final_weights.tolist()
    [0.5, 0.5]
    """

    key = "adagrad"
    title = "AdaGrad"
    family = "Gradient descent"
    tuned = "eta"
    pseudocode = (
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; for each feature:",
        r"    $S^2 \gets S^2 + (gx)^2$",
        r"    $w \gets w - \eta g x / S$",
    )

    eta: float = parameter(1.0, LEARNING_RATE)

    @property
    def theorem(self) -> type[AdaGradBound]:
        return AdaGradBound

    def rule(self, d: int) -> Rule:
        return Rule(w=np.zeros(d), S=np.zeros(d), eta=self.eta)
