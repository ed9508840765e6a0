"""NN-PA-I: Lemmas 1 and 3 of Blondel, Kubo and Ueda (2014)."""

# The base class leaves `tasks` without a type, so that mypy takes it for a pair.
# mypy: disable-error-code="assignment"

import random
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.domains import NonNegative
from olviz.engine.custom import CustomLearner
from olviz.printed.pivots import pivot_search


class MyNNPA(CustomLearner):
    """Move to the nearest w ≥ 0 that predicts within ε of y, by a step of at most C."""

    C: float = 0.1
    epsilon: float = 0.1

    tasks = ("regression",)
    signed = False  # x and y are never negative
    domain = NonNegative()

    @property
    def tube(self) -> float:
        return self.epsilon

    def start(self, shape: tuple[int, ...]) -> dict[str, Any]:
        return {"w": np.zeros(shape)}

    def update(self, state: Any, x: Floats, y: float, g: float, t: int) -> None:
        """Lines 1 to 8: change state.w. Here z = y + ε, and κ = min(C, ℓ/‖x‖²)."""
        w, C, epsilon = state.w, self.C, self.epsilon
        prediction = w @ x  # 1
        loss = max(abs(prediction - y) - epsilon, 0)  # 2
        if loss == 0 or not x.any():  # 3
            return
        if prediction < y:  # 4
            kappa = min(C, loss / (x @ x))  # Eq. 5
            state.w = w + kappa * x
        else:
            z = y + epsilon  # 5
            f_C = np.maximum(w - C * x, 0) @ x - z
            if f_C >= 0:  # 6, Lemma 3
                theta = C
            else:  # 7
                pick = random.Random(t).choice  # seeded, so that a run can be replayed
                theta = pivot_search(w, x, z, pick)
            state.w = np.maximum(w - theta * x, 0)  # 8, Eq. 6
