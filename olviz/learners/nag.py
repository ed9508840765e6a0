"""NAG, the normalised adaptive gradient.

S. Ross, P. Mineiro, J. Langford. Normalized Online Learning. UAI 2013.

The state holds x/M and wM. The rule's w ← wM/|x|, when M grows to |x|, leaves wM as it is.
"""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import LEARNING_RATE, Arrays, Learner
from olviz.engine.sums import absolute_dot, divide, dot, hypot
from olviz.parameters import parameter


class Rule(NamedTuple):
    M: Floats
    x: Floats
    N: Floats
    S: Floats
    w: Floats
    eta: float

    def predict(s, x: Floats, t: int) -> float:
        for i in range(len(x)):  # 1
            s.M[i] = max(s.M[i], abs(x[i]))  # 2
            s.x[i] = divide(x[i], s.M[i])
        return dot(s.w, s.x)  # 3

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        s.N[0] += dot(s.x, s.x)  # 4
        rate = s.eta * sqrt(t / s.N[0]) if s.N[0] > 0 else 0.0
        for i in range(len(x)):
            s.S[i] = hypot(s.S[i], g * x[i])  # 5
            s.w[i] -= rate * divide(g * x[i], s.S[i])  # 6

    def rounding(s, x: Floats) -> float:
        return absolute_dot(s.w, s.x)


@dataclass(frozen=True, kw_only=True)
class NAG(Learner):
    """AdaGrad in units of each feature's largest value: scale-invariant, but with a rate to tune.

    It learns any task. olviz has no regret bound for it.

    Args:
        eta: The learning rate η > 0.

    >>> from olviz import Stream, run
    >>> run(NAG(eta=0.5), Stream([[100]], [3])).final_weights.tolist()
    [0.005]
    """

    key = "nag"
    title = "NAG"
    family = "Gradient descent"
    scale_invariant = True
    stores_weights = False
    tuned = "eta"
    pseudocode = (
        r"receive $x$; for each feature with $|x| > M$:",
        r"    $w \gets wM/|x|$; $M \gets |x|$",
        r"predict $\hat y = w \cdot x$; receive $y$ and the slope $g$",
        r"$N \gets N + \sum_i x_i^2/M_i^2$; for each feature:",
        r"    $S^2 \gets S^2 + (gx)^2$",
        r"    $w \gets w - \eta \sqrt{t/N} \, gx/(MS)$",
    )

    eta: float = parameter(1.0, LEARNING_RATE)

    def rule(self, d: int) -> Rule:
        M, x, S, w = np.zeros((4, d))
        return Rule(M=M, x=x, N=np.zeros(1), S=S, w=w, eta=self.eta)

    def describe(self, during: Arrays, after: Arrays) -> Arrays:
        M = during["M"]
        w, w_after = (np.where(M > 0, state["w"] / M, 0.0) for state in (during, after))
        return {"w": w, "w_after": w_after, "M": M[:, 0], "S_after": after["S"]}
