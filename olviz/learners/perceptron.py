"""The Perceptron: on a mistake, a step of a fixed size.

F. Rosenblatt. The Perceptron: A Probabilistic Model for Information Storage and Organization in
the Brain. Psychological Review 65, 1958.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.sums import add, dot
from olviz.streams.stream import Task


class Rule(NamedTuple):
    w: Floats

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)  # 1

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        if y * dot(s.w, x) <= 0:  # 2
            add(s.w, y, x)  # 3


@dataclass(frozen=True, kw_only=True)
class Perceptron(Learner):
    """The Perceptron, for two classes: w ← w + yx after each mistake.

    It has no parameter. Its guarantee is on its mistakes, and not on its regret.

    >>> from olviz import Stream, run
    >>> run(Perceptron(), Stream([[1, 2], [1, 1]], [1, 1], "binary")).final_weights.tolist()
    [1.0, 2.0]
    """

    key = "perceptron"
    title = "Perceptron"
    family = "First ideas"
    tasks = ("binary",)
    pseudocode = (
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$; if $y \hat y \le 0$, a mistake:",
        r"    $w \gets w + yx$",
    )

    def usual_loss(self, task: Task) -> str:
        return "hinge"

    def mistake_bound(self, rho: Floats, squared_length: float, hinges: Floats) -> Floats:
        """L + a/2 + √(a²/4 + aL), with a = ρ‖u‖². For L = 0 that is ρ over the squared margin."""
        a = rho * squared_length
        bound: Floats = hinges + a / 2 + np.sqrt(a * (a / 4 + hinges))
        return bound

    def rule(self, d: int) -> Rule:
        return Rule(w=np.zeros(d))
