"""Adam, with its usual constants.

D. P. Kingma, J. Ba. Adam: A Method for Stochastic Optimization. ICLR 2015.
"""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import LEARNING_RATE, Learner
from olviz.engine.sums import dot, hypot
from olviz.parameters import parameter

BETA_1, BETA_2, FLOOR = 0.9, 0.999, 1e-8


class Rule(NamedTuple):
    w: Floats
    m: Floats
    root_v: Floats
    """√v, since v itself overflows once features pass 1e154."""
    eta: float

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)  # 1

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        m_bias, v_bias = 1 - BETA_1**t, sqrt(1 - BETA_2**t)
        for i in range(len(x)):  # 2
            s.m[i] = BETA_1 * s.m[i] + (1 - BETA_1) * (g * x[i])  # 3
            s.root_v[i] = hypot(sqrt(BETA_2) * s.root_v[i], sqrt(1 - BETA_2) * (g * x[i]))  # 4
            m_hat, root_v_hat = s.m[i] / m_bias, s.root_v[i] / v_bias  # 5
            s.w[i] -= s.eta * (m_hat / (root_v_hat + FLOOR))  # 6


@dataclass(frozen=True, kw_only=True)
class Adam(Learner):
    """Gradient descent along a running mean of the gradients, divided by their running size.

    It learns any task. It has no regret bound.

    Args:
        eta: The learning rate η > 0, which is about the size of each weight's step.

    >>> from olviz import Stream, run
    >>> run(Adam(eta=0.5), Stream([[1, 100]], [3])).final_weights.round(6).tolist()
    [0.5, 0.5]
    """

    key = "adam"
    title = "Adam"
    family = "Gradient descent"
    tuned = "eta"
    pseudocode = (
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; for each feature:",
        r"    $m \gets 0.9m + 0.1gx$",
        r"    $v \gets 0.999v + 0.001(gx)^2$",
        r"    $\hat m = m/(1 - 0.9^t)$; $\hat v = v/(1 - 0.999^t)$",
        r"    $w \gets w - \eta \hat m/(\sqrt{\hat v} + 10^{-8})$",
    )

    eta: float = parameter(0.01, LEARNING_RATE)

    def rule(self, d: int) -> Rule:
        return Rule(w=np.zeros(d), m=np.zeros(d), root_v=np.zeros(d), eta=self.eta)
