"""Enough digits that a reader who redoes a subtraction on screen gets the result on screen."""

import numpy as np

from olviz.arrays import Floats, Ints

_FEWEST, _MOST = 3, 6


@np.errstate(all="ignore")
def digits_to_subtract(a: Floats, b: Floats) -> Ints:
    """Three, and one more for each digit that cancels in a − b.

    >>> digits_to_subtract(np.array([5.0, 0.794, 1.0001]), np.array([1.0, 0.737, 1.0])).tolist()
    [3, 4, 6]
    """
    cancelled = np.ceil(np.log10(np.maximum(np.abs(a), np.abs(b)) / np.abs(a - b) / 2))
    digits: Ints = (_FEWEST + np.nan_to_num(cancelled)).clip(_FEWEST, _MOST).astype(int)
    return digits


@np.errstate(all="ignore")
def digits_to_differ(a: Floats, b: Floats) -> Ints:
    """Three, or as many as it takes to tell a from b.

    >>> digits_to_differ(np.array([1.38, 1.234, 2.0]), np.array([0.946, 1.231, 2.0])).tolist()
    [3, 4, 3]
    """
    needed = 1 + np.ceil(np.log10(np.maximum(np.abs(a), np.abs(b)) / np.abs(a - b)))
    digits: Ints = np.nan_to_num(needed, posinf=0).clip(_FEWEST, _MOST).astype(int)
    return digits
