"""Online gradient descent in a ball (Zinkevich, 2003)."""

from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Ball
from olviz.engine.custom import CustomLearner


class MyOGD(CustomLearner):
    """Step against the gradient gx, and stay in the ball ‖w‖ ≤ R."""

    eta: float = 0.1
    radius: float = 1.0

    @property
    def domain(self) -> Ball:
        return Ball(self.radius)

    def start(self, shape: tuple[int, ...]) -> dict[str, Any]:
        return {"w": np.zeros(shape)}

    def update(self, state: Any, x: Floats, y: float, g: float, t: int) -> None:
        """Lines 3 and 4: change state.w. The slope g is given."""
        v = state.w - self.eta * g * x  # 3
        length = np.linalg.norm(v)
        state.w = self.radius * v / length if length > self.radius else v  # 4
