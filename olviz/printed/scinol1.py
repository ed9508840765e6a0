"""ScInOL₁: Algorithm 1 of Kempka, Kotłowski and Warmuth (2019)."""

from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.custom import CustomLearner


class MyScInOL1(CustomLearner):
    """Weights that grow exponentially in θ. Each array has one entry for each feature."""

    epsilon: float = 1.0

    scale_invariant = True

    def start(self, shape: tuple[int, ...]) -> dict[str, Any]:
        M, G, S2, w = np.zeros((4, *shape))
        return {"M": M, "G": G, "S2": S2, "beta": np.full(shape, self.epsilon), "w": w}

    def weights(self, state: Any, x: Floats, t: int) -> Any:
        """Lines 1 to 5: set state.w and return it. A feature's weight is 0 while its M is 0."""
        state.M = np.maximum(state.M, abs(x))  # 1
        r = np.sqrt(state.S2 + state.M**2)  # 3
        theta = np.where(r > 0, state.G / r, 0)
        limit = np.where(x != 0, self.epsilon * r**2 / (x**2 * t), np.inf)
        state.beta = np.minimum(state.beta, limit)  # 4
        growth = np.sign(theta) * (np.exp(abs(theta) / 2) - 1)
        state.w = np.where(r > 0, state.beta * growth / (2 * r), 0)  # 5, Eq. 10
        return state.w

    def update(self, state: Any, x: Floats, y: float, g: float, t: int) -> None:
        """Line 8: change the state. The slope g is given."""
        state.G = state.G - g * x  # 8
        state.S2 = state.S2 + (g * x) ** 2
