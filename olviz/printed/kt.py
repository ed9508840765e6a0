"""Coin betting with the Krichevsky–Trofimov estimator (Orabona and Pál, 2016)."""

from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.custom import CustomLearner


class MyKT(CustomLearner):
    """Each feature bets the share G/t of its wealth."""

    epsilon: float = 1.0

    def start(self, shape: tuple[int, ...]) -> dict[str, Any]:
        return {"w": np.zeros(shape), "G": np.zeros(shape), "wealth": np.full(shape, self.epsilon)}

    def weights(self, state: Any, x: Floats, t: int) -> Any:
        """Line 1: set state.w and return it. Rounds t count from 1."""
        share = state.G / t
        state.w = share * state.wealth  # 1
        return state.w

    def update(self, state: Any, x: Floats, y: float, g: float, t: int) -> None:
        """Lines 4 and 5: change the state. The slope g is given."""
        state.wealth = state.wealth - g * x * state.w  # 4
        state.G = state.G - g * x  # 5
