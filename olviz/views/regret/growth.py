"""How fast a regret or a bound grows."""

import numpy as np

from olviz.arrays import Floats


def growth(curve: Floats) -> float | None:
    """The p for which a curve grew like tᵖ over the last three quarters of the rounds.

    It is None unless the curve is positive in all of those.

    >>> round(growth(np.sqrt(np.arange(1.0, 101))), 9), growth(np.zeros(100))
    (0.5, None)
    """
    T, start = len(curve), max(len(curve) // 4, 1)
    if start == T or not (np.isfinite(curve) & (curve > 0))[start - 1 :].all():
        return None
    return float((np.log(curve[-1]) - np.log(curve[start - 1])) / np.log(T / start))
