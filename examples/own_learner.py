"""A learner of your own: gradient descent whose rate falls as the gradients add up.

Run it with `python examples/own_learner.py`, or see it beside the built-in learners with
`olviz --learner examples/own_learner.py`. `olviz check examples/own_learner.py` tests its bound.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import olviz

Array = NDArray[np.float64]


class BallDescent(olviz.CustomLearner):
    """Adaptive gradient descent that keeps its weights within a ball of radius R."""

    key = "ball"
    title = "Ball descent"
    tuned = "radius"
    formula = "2√2 R √Σ‖gx‖² + (‖u‖ − R)₊ Σ‖gx‖"

    radius: float = olviz.parameter(
        3.0, olviz.Number(label="radius R", low=1e-6, high=1e6, log=True, main=True)
    )

    def start(self, shape: tuple[int, ...]) -> dict[str, ArrayLike]:
        return {"w": np.zeros(shape), "total": 0.0}

    def update(self, state: Any, x: Array, y: float, g: float, t: int) -> None:
        state.total += np.sum((g * x) ** 2)
        if state.total > 0:
            state.w -= self.radius * np.sqrt(2 / state.total) * g * x
            state.w /= max(1, np.linalg.norm(state.w) / self.radius)

    def bound(self, u: Array, X: Array, g: Array) -> ArrayLike:
        sizes = np.abs(g) * np.linalg.norm(X, axis=1)
        outside = max(float(np.linalg.norm(u)) - self.radius, 0)
        inside = 2 * self.radius * np.sqrt(2 * np.cumsum(sizes**2))
        return np.asarray(inside + outside * np.cumsum(sizes))


if __name__ == "__main__":
    X = np.random.default_rng(0).normal(size=(1_000, 2))
    report = olviz.regret(olviz.run(BallDescent(), olviz.Stream(X, X @ [2, -1])))
    assert report.bound is not None
    print(f"regret {report.regret[-1]:.1f}, bound {report.bound[-1]:.1f}")
