"""Rounding the terms of a sum, so that it adds up in the digits that are shown."""

from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats


class RoundedSum(NamedTuple):
    """A sum in each frame. Show its numbers with six digits, as in «total:6»."""

    terms: Floats
    """One row a term."""
    total: Floats
    unit: Floats
    """The value of the last digit that was kept."""


@np.errstate(all="ignore")
def rounded_sum(*terms: Floats) -> RoundedSum:
    """The terms and their total, rounded to the fewest digits, from three, at which they add up.

    Where six digits are not enough, the last term makes up the difference.

    >>> found = rounded_sum(np.array([6.4592]), np.array([-6.5512]), np.array([2.2468]))
    >>> found.terms.ravel().round(6).tolist(), found.total.round(6).tolist()
    ([6.459, -6.551, 2.247], [2.155])
    """
    exact = np.array([*terms, sum(terms)])
    largest = np.maximum(np.abs(exact).max(axis=0), 1e-290)
    units = 10 ** (np.floor(np.log10(largest)) + 1 - np.arange(3, 7)[:, None])
    units = np.where(largest < 1e7, np.minimum(units, 1), units)  # slots show such numbers whole
    counts = np.round(exact[:, None] / units)  # by term, number of digits and frame
    counts[-2, -1] += counts[-1, -1] - counts[:-1, -1].sum(axis=0)
    fewest, frames = (counts[:-1].sum(axis=0) == counts[-1]).argmax(axis=0), np.arange(len(largest))
    unit = units[fewest, frames]
    rounded = counts[:, fewest, frames] * unit + 0.0  # which turns −0 into 0
    return RoundedSum(rounded[:-1], rounded[-1], unit)
