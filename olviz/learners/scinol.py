"""What ScInOL₁ and ScInOL₂ share: the statistics M, G and S², kept free of units.

M. Kempka, W. Kotłowski, M. K. Warmuth. Adaptive Scale-Invariant Online Algorithms for Learning
Linear Models. ICML 2019.

The paper's S² overflows once features pass 1e154. So each feature is measured in units of its own
M = max |x|: the state holds x/M, G/M, S²/M² and wM, and M itself is 1 in every formula.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.compiled import helper, summing
from olviz.engine.learner import BUDGET, Arrays, Learner
from olviz.engine.sums import divide
from olviz.engine.theorem import Assumption, SumOverFeatures
from olviz.parameters import parameter


@helper
def observe(s: Any, x: Floats) -> None:
    """M ← max(M, |x|), and put x, G and S² in units of the new M."""
    if any_beyond(x, s.M):
        for i in range(len(x)):
            if abs(x[i]) > s.M[i]:
                shrink = s.M[i] / abs(x[i])
                s.M[i], s.G[i], s.S2[i] = abs(x[i]), s.G[i] * shrink, s.S2[i] * (shrink * shrink)
    for i in range(len(x)):
        s.x[i] = divide(x[i], s.M[i])


@helper
def any_beyond(x: Floats, M: Floats) -> bool:
    found = False
    for i in range(len(x)):
        found |= abs(x[i]) > M[i]
    return found


@summing
def rounding_scale(budget: Floats, S2: Floats, x: Floats) -> float:
    """Σ |x| budget/2r: what a rounding error in θ is multiplied by on its way to the prediction.

    Σ|wx| would not do. Where G has cancelled, w is 0 in one unit and a speck in another.
    """
    total = 0.0
    for i in range(len(x)):
        total += abs(x[i] * budget[i]) / (2 * sqrt(S2[i] + 1))
    return total


@dataclass(frozen=True, kw_only=True)
class ScInOL(Learner):
    """The declarations that the two algorithms have in common."""

    family = "Betting"
    scale_invariant = True
    stores_weights = False
    tuned = "epsilon"

    epsilon: float = parameter(1.0, BUDGET)

    def weights_in(self, state: Arrays) -> Floats:
        return np.where(state["M"] > 0, state["w"] / state["M"], 0.0)

    def describe(self, during: Arrays, after: Arrays) -> Arrays:
        """Back to the paper's units. S is given, not S², which could overflow."""
        M, r = during["M"], np.sqrt(during["S2"] + 1.0)
        values = {"M": M[:, 0], "r": r * M, "theta": during["G"] / r}
        for suffix, state in (("", during), ("_after", after)):
            values[f"w{suffix}"] = self.weights_in(state)
            values[f"G{suffix}"] = state["G"] * M
            values[f"S{suffix}"] = np.sqrt(state["S2"]) * M
        return values


class ScInOLTheorem(SumOverFeatures[ScInOL]):
    """Theorems 3.1 and 3.2 ask nothing of the features or of u."""

    def conditions(self, u: Floats) -> tuple[Assumption, ...]:
        largest = float(np.abs(self.trace.gradients[: self.trace.finite_rounds]).max())
        words = "the loss is convex, and its slope g is never steeper than 1"
        return (Assumption(words, largest <= 1, "the largest |g|", largest),)
