"""Rows such as Total or Max, which would otherwise be a table's largest examples."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.streams.reading.numbers import Cells, among, matches, read_numbers

_TOTAL = re.compile(
    r"(\w+ )?(tota+l[se]?|sum|summe|somme|gesamt|average|avg|mean|median|mittelwert|moyenne)"
    r"( \(.*\)| of .*)?|totals? \w+|overall|std?\.? ?dev(\.[sp])?|std|standard deviation|variance"
)
"""Words that only a summary starts with."""
_STATISTIC = re.compile(r"(max|min)(imum)?|count|n|sd|sem?|var|mode|range|iqr|q[1-3]|\d\d%")
"""Words that may also be a name or a code: Max may be a pupil, and SD a state."""
_COMPUTED: dict[str, Callable[[Floats], Any]] = {"max": np.max, "min": np.min, "count": len}


def label_of(row: Sequence[str]) -> str:
    """A row's first cell that is not blank, in lower case and without a final colon or point."""
    return next(filter(None, row), "").lower().rstrip(".: ")


def may_be_summary(row: Sequence[str]) -> bool:
    return bool(_TOTAL.fullmatch(label_of(row)) or _STATISTIC.fullmatch(label_of(row)))


def is_summary(row: Sequence[str], others: Sequence[Cells]) -> bool:
    """Whether a row summarises the other rows, which are given as columns.

    It does if it alone is called Total or the like, or if it is called Max, Min or Count and its
    numbers are just that.
    """
    label = label_of(row)
    if _TOTAL.fullmatch(label):
        word, column = next(pair for pair in zip(row, others, strict=True) if pair[0])
        return not among(column, (word.lower(),)).any()
    if not (statistic := _COMPUTED.get(label.removesuffix("imum"))):
        return False
    agree = []
    for cell, column in zip(row, others, strict=True):
        stated = read_numbers([cell]).values("point")[0]
        if not np.isnan(stated):
            values = read_numbers(column).values("point")
            values = values[~np.isnan(values)]
            agree.append(len(values) > 1 and np.isclose(statistic(values), stated, rtol=1e-3))
    return bool(agree) and all(agree)


def subtotals(first_column: Cells) -> list[int]:
    return np.flatnonzero(matches(first_column, r"(?i)^sub[- ]?totals?\b")).tolist()


def ends_in_sums(columns: Iterable[Floats]) -> bool:
    """Whether the last row's numbers, two at least, are each the sum of the column above.

    >>> ends_in_sums(np.array([[1, 2, 4, 7], [5, 1, 2, 8]]))
    True
    """
    sums = 0
    for values in columns:
        above, last = values[:-1], values[-1]
        if not np.isnan(last):
            with np.errstate(over="ignore", invalid="ignore"):
                if not np.isclose(np.nansum(above), last, rtol=1e-4, atol=0):
                    return False
            sums += bool(last) and int(np.count_nonzero(np.nan_to_num(above))) >= 3
    return sums >= 2
