"""The pivot search: Algorithm 3 of Blondel, Kubo and Ueda (2014).

It departs from the paper twice. The paper returns the last trial θ, which is wrong if that pivot
was rejected. And it has no case for z = 0, where every pivot is rejected.
"""

import random
from collections.abc import Callable
from typing import Any

from olviz.arrays import Floats


def pivot_search(w: Floats, x: Floats, z: float, pick: Callable[..., int] = random.choice) -> Any:
    """Return the θ with max(w − θx, 0)·x = z, given w ≥ 0, x ≥ 0 and w·x > z ≥ 0.

    If z = 0, that is the largest w_j/x_j. pick(U) chooses a pivot from the list U.
    """
    U, s, sigma = [j for j in range(len(x)) if x[j] > 0], 0.0, 0.0  # 1
    if z == 0:
        return max(w[j] / x[j] for j in U)
    while U:  # 2
        k = pick(U)
        G = [j for j in U if w[j] / x[j] >= w[k] / x[k]]  # 3
        L = [j for j in U if j not in G]
        delta_s = sum(w[j] * x[j] for j in G)  # 4
        delta_sigma = sum(x[j] ** 2 for j in G)
        theta = (s + delta_s - z) / (sigma + delta_sigma)  # 5, Eq. 27
        accepted = w[k] - theta * x[k] > 0
        if accepted:  # 6
            s, sigma, U = s + delta_s, sigma + delta_sigma, L
        else:  # 7
            U = [j for j in G if w[j] / x[j] > w[k] / x[k]]
    return (s - z) / sigma  # 8
