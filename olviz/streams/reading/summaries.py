"""Rows such as Total or Max, which would otherwise be a table's largest examples."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.streams.reading.table import Table
from olviz.streams.reading.wording import quoted_list
from olviz.wording import counted

_MOST_ROWS = 20
_SUBTOTAL = re.compile(r"(?i)sub[- ]?totals?\b")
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


def without_summaries(
    table: Table, is_remark: Callable[[list[str]], bool], notes: list[str]
) -> Table:
    """The table less a total above the data, subtotals in it, and summaries and remarks below."""

    def may_follow_data(index: int) -> bool:
        label = _label(table, index).lower().rstrip(".: ")
        named = _SURE.fullmatch(label) or _POSSIBLE.fullmatch(label)
        return bool(named) or is_remark(table.row(index))

    stop = len(table)
    while stop > max(len(table) - _MOST_ROWS, 2) and may_follow_data(stop - 1):
        stop -= 1
    while stop < len(table) and not (is_remark(table.row(stop)) or _is_summary(table, stop)):
        stop += 1
    first = table.columns[0].cells
    skipped = np.strings.startswith(first, "S") | np.strings.startswith(first, "s")
    skipped[skipped] = [bool(_SUBTOTAL.match(cell)) for cell in first[skipped].tolist()]
    if (first[1:][skipped[1:]] == first[:-1][skipped[1:]]).any():
        skipped[:] = False  # on two rows running it is a label, as in "subtotal resection"
    skipped[stop:] = True
    if stop > 2 and _TOTAL.fullmatch(_label(table, 0).lower()):
        skipped[0] = _is_summary(table, 0)
    if not skipped.any():
        return table
    labels = [_label(table, index) for index in np.flatnonzero(skipped)[:100].tolist()]
    notes.append(
        f"Skipped {counted(int(skipped.sum()), 'row')} of summaries or remarks: "
        f"{quoted_list(labels, 20)} (the first is row {table.rows[skipped][0]:,})."
    )
    return table.take(~skipped)


def _label(table: Table, index: int) -> str:
    """A row's first cell that is not blank."""
    return next(filter(None, table.row(index)))


def _is_summary(table: Table, index: int) -> bool:
    """Whether this row alone is called Total or the like, or is called Max and holds the maxima."""
    label = _label(table, index).lower()
    if _SURE.fullmatch(label.rstrip(".: ")):
        column = next(column for column in table.columns if column.text(index))
        return bool(column.among({label}).sum() == 1)
    statistic = next((f for word, f in _STATISTICS.items() if label.startswith(word)), None)
    agree = []
    for column in table.columns:
        if statistic and column.numeric[index] and column.numeric[:index].any():
            values = column.numbers.settled("point")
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
        if values is None or np.isnan(values[-1]):
            continue
        above, last = np.nan_to_num(values[:-1]), values[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            if not np.isclose(above.sum(), last, rtol=1e-4, atol=0):
                return False
        if last and np.count_nonzero(above) >= 3:
            sums += 1
    return sums >= 2
