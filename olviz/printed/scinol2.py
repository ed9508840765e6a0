"""ScInOL₂: Algorithm 2 of Kempka, Kotłowski and Warmuth (2019)."""

from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.custom import CustomLearner


class MyScInOL2(CustomLearner):
    """Each feature bets a share of its wealth η. Each array has one entry for each feature."""

    epsilon: float = 1.0

    scale_invariant = True

    def start(self, shape: tuple[int, ...]) -> dict[str, Any]:
        M, G, S2, w = np.zeros((4, *shape))
        return {"M": M, "G": G, "S2": S2, "eta": np.full(shape, self.epsilon), "w": w}

    def weights(self, state: Any, x: Floats, t: int) -> Any:
        """Lines 1 to 4: set state.w and return it. A feature's weight is 0 while its M is 0."""
        state.M = np.maximum(state.M, abs(x))  # 1
        r = np.sqrt(state.S2 + state.M**2)  # 3
        theta = np.where(r > 0, state.G / r, 0)
        state.w = np.where(r > 0, np.clip(theta, -1, 1) * state.eta / (2 * r), 0)  # 4, Eq. 16
        return state.w

    def update(self, state: Any, x: Floats, y: float, g: float, t: int) -> None:
        """Lines 7 and 8: change the state. The slope g is given."""
        state.G = state.G - g * x  # 7
        state.S2 = state.S2 + (g * x) ** 2
        state.eta = state.eta - g * x * state.w  # 8
