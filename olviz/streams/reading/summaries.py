"""Rows such as Total or Max, which would otherwise be a table's largest examples."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.streams.reading.numbers import among, matches
from olviz.streams.reading.table import Table

_MOST_ROWS = 20
_TOTAL = re.compile(r"(grand |overall )?(tota+l[se]?|sum|summe|somme|gesamt)( \(.*\)| of .*)?")
_SURE = re.compile(
    rf"{_TOTAL.pattern}|(class |overall )?(average|avg|mean|median)( \(.*\))?|mittelwert|moyenne"
    r"|std?\.? ?dev(\.[sp])?|std|standard deviation|variance"
)
"""Labels that only a summary has."""
_POSSIBLE = re.compile(r"(max|min)(imum)?|count|total .*|n|sd|sem?|var|mode|range|q[13]|\d\d%")
"""Labels that a row of data may have too: Max may be a pupil, and SD a state."""
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "max": np.max,
    "min": np.min,
    "count": len,
    "total": np.sum,
}


def summary_rows(table: Table, is_remark: Callable[[list[str]], bool]) -> list[int]:
    """The positions of a total above the data, subtotals in it, and summaries and remarks below."""

    def may_follow_data(index: int) -> bool:
        label = table.label(index).lower().rstrip(".: ")
        named = _SURE.fullmatch(label) or _POSSIBLE.fullmatch(label)
        return bool(named) or is_remark(table.row(index))

    stop = len(table)
    while stop > max(len(table) - _MOST_ROWS, 2) and may_follow_data(stop - 1):
        stop -= 1
    while stop < len(table) and not (is_remark(table.row(stop)) or _is_summary(table, stop)):
        stop += 1
    on_top = stop > 2 and _TOTAL.fullmatch(table.label(0).lower()) and _is_summary(table, 0)
    subtotals = matches(table.columns[0].cells[:stop], r"(?i)^sub[- ]?totals?\b")
    return [*([0] if on_top else []), *np.flatnonzero(subtotals), *range(stop, len(table))]


def _is_summary(table: Table, index: int) -> bool:
    """Whether this row alone is called Total or the like, or is called Max and holds the maxima."""
    label = table.label(index).lower()
    if _SURE.fullmatch(label.rstrip(".: ")):
        column = next(column for column in table.columns if column.text(index))
        return bool(among(column.cells, (label,)).sum() == 1)
    statistic = next((f for word, f in _STATISTICS.items() if label.startswith(word)), None)
    agree = []
    for column in table.columns:
        if statistic and column.numeric[index] and column.numeric[:index].any():
            values = column.values("point")
            above = values[:index][column.numeric[:index]]
            agree.append(np.isclose(statistic(above), values[index], rtol=1e-3, atol=0))
    return bool(agree) and all(agree)


def ends_in_sums(columns: Iterable[Floats | None]) -> bool:
    """Whether the last row's numbers, two at least, are each the sum of the column above.

    >>> ends_in_sums(np.array([[1, 2, 4, 7], [5, 1, 2, 8]]))
    True
    """
    sums = 0
    for values in columns:
        if values is not None and not np.isnan(values[-1]):
            above, last = values[:-1], values[-1]
            with np.errstate(over="ignore", invalid="ignore"):
                if not np.isclose(np.nansum(above), last, rtol=1e-4, atol=0):
                    return False
            sums += bool(last) and int(np.count_nonzero(np.nan_to_num(above))) >= 3
    return sums >= 2
