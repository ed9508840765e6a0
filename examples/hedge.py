"""Hedge: prediction with expert advice, as a learner whose weights stay in the simplex.

Each feature is an expert's loss in the round. With y = −1, the linear loss −yŷ is then the mean of
those losses under the weights. Run it with `python examples/hedge.py`, or see it in the app with
`olviz --learner examples/hedge.py` and the linear loss. `olviz check examples/hedge.py` tests its
bound and its domain.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import olviz

Array = NDArray[np.float64]


class Hedge(olviz.CustomLearner):
    """Weigh each expert by the exponential of its total loss so far."""

    domain = olviz.Simplex()
    tuned = "eta"
    formula = "ln(d)/η + (η/8) Σₜ (the range of round t's losses)²"

    eta: float = olviz.parameter(
        0.1, olviz.Number(label="learning rate η", low=1e-6, high=1e6, log=True, main=True)
    )

    def start(self, shape: tuple[int, ...]) -> dict[str, ArrayLike]:
        return {"total": np.zeros(shape)}

    def weights(self, state: Any, x: Array, t: int) -> ArrayLike:
        trust = np.exp(-self.eta * (state.total - state.total.min()))
        return np.asarray(trust / trust.sum())

    def update(self, state: Any, x: Array, y: float, g: float, t: int) -> None:
        state.total += g * x

    def bound(self, u: Array, X: Array, g: Array) -> ArrayLike:
        ranges = np.abs(g) * np.ptp(X, axis=1)
        return np.asarray(np.log(len(u)) / self.eta + self.eta / 8 * np.cumsum(ranges**2))


if __name__ == "__main__":
    losses = np.random.default_rng(0).random((1_000, 5)) * [1, 1, 0.8, 1, 1]
    report = olviz.regret(olviz.run(Hedge(), olviz.Stream(losses, [-1] * 1_000), loss="linear"))
    print(f"The best expert is number {report.comparator.argmax() + 1}.", report)
