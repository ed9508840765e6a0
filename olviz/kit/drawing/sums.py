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
    exact, total = np.array(terms), np.sum(terms, axis=0)
    largest = np.maximum(np.abs([*terms, total]).max(axis=0), 1e-290)
    unit = np.full(len(total), np.nan)
    for digits in (6, 5, 4, 3):
        coarser = 10 ** (np.floor(np.log10(largest)) + 1 - digits)
        coarser = np.where(largest < 1e7, np.minimum(coarser, 1), coarser)  # slots show these whole
        adds_up = np.round(exact / coarser).sum(axis=0) == np.round(total / coarser)
        unit = np.where(adds_up | (digits == 6), coarser, unit)
    counts, total_count = np.round(exact / unit), np.round(total / unit)
    counts[-1] = total_count - counts[:-1].sum(axis=0)
    # Adding 0 turns −0 into 0.
    return RoundedSum(counts * unit + 0.0, total_count * unit + 0.0, unit)
