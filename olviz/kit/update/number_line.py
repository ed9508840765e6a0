"""Lemma 1 as a number line: three regions around the target, each with its name and its rule.

The target is always in the middle, so that the regions stay still while the prediction moves.
Places on the line run from −1 to 1.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.style import CASE_STYLES, CASES, MUTED, TUBE
from olviz.learners.nnpa import PASSIVE, TOO_HIGH, TOO_LOW
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Row, Scale, Sketch

CASE_COLORS = (TUBE, CASE_STYLES[TOO_LOW].color, CASE_STYLES[TOO_HIGH].color)
"""By case. The passive region is the tube, and so has its colour."""

_BOTTOM, _LINE, _SHOULDER, _TOP = 0.16, 0.29, 0.42, 0.64
"""Heights. A region has its true width up to the shoulder, and its heading's width at the top."""
_FURTHEST = 0.78
"""The place of the largest error, which leaves room for its label."""


class _Region(NamedTuple):
    case: int
    rule: str
    left: float
    right: float
    """The ends of its heading."""
    term: str


_REGIONS = (
    _Region(TOO_LOW, "w ← w + κx", -1, -0.22, "κ"),
    _Region(PASSIVE, "keep w", -0.22, 0.22, "ε tube z"),
    _Region(TOO_HIGH, "w ← max(w − θx, 0)", 0.22, 1, "θ"),
)


@np.errstate(all="ignore")
def number_line_columns(y: Floats, epsilon: float, before: Floats, after: Floats) -> Columns:
    """Places on the line. Its scale is the same in all updates but the furthest from the tube."""
    errors = np.abs(before - y)
    finite = errors[np.isfinite(errors)]
    usual = max(float(np.quantile(finite, 0.9)) if finite.size else 0.0, 2.5 * epsilon)
    reach = np.fmax(errors, usual)
    scale = np.where(reach > 0, reach, 1.0)
    was, now, edge = (_FURTHEST * (length / scale) for length in (before - y, after - y, epsilon))
    columns = {"before_place": was, "after_place": now, "short_move": np.abs(now - was) < 0.24}
    end = np.ones(len(y))
    extents = {TOO_LOW: (-end, -edge), PASSIVE: (-edge, edge), TOO_HIGH: (edge, end)}
    for region in _REGIONS:
        left, right = extents[region.case]
        corners = [region.left * end, region.right * end, right, right, left, left]
        columns[f"region_{region.case}"] = np.column_stack(corners)
    return columns


def number_line() -> Row:
    """The picture, in a row of its own so that it keeps its height when a link picks it."""
    marks = [mark for region in _REGIONS for mark in _region(region)]
    marks += [
        Segments(x=-1, y=_LINE, x2=1, y2=_LINE, color=MUTED, width=1.5),
        Segments(x=0, y=_BOTTOM, x2=0, y2=_SHOULDER, color=TUBE, width=3, term="y"),
        Labels(x=0, y=_TOP, text="target y = «y»", dy=-15, color=TUBE, term="y"),
        *_prediction(),
    ]
    title = "Lemma 1: the prediction ŷ and the tube y ± ε"
    x, y = Scale(-1, 1, ticks=()), Scale(0, 1, ticks=())
    return Row([Sketch(title=title, x=x, y=y, marks=marks)], name="cases", wide=True)


def _region(region: _Region) -> list[Mark]:
    """A region and its heading. In its own case it is darker, and its heading is underlined."""
    color, middle = CASE_COLORS[region.case], (region.left + region.right) / 2
    heights = [_TOP, _TOP, _SHOULDER, _BOTTOM, _BOTTOM, _SHOULDER]
    opacity = 0.16 if region.case == PASSIVE else 0.07
    area = Curve(x=f"region_{region.case}", y=heights, filled=True, color=color, opacity=opacity)
    rule = Labels(x=middle, y=_TOP, text=region.rule, dy=19, color=MUTED)
    name = replace(rule, text=CASES[region.case].capitalize(), dy=46, scale=1.4)
    underline = Segments(x=region.left, y=_TOP, x2=region.right, y2=_TOP, width=6)
    lit = [
        replace(mark, color=color, when=f"case={region.case}", outcome=True)
        for mark in (replace(area, opacity=0.2), underline, name, rule)
    ]
    return [replace(area, term=region.term), name, rule, *lit]


def _prediction() -> list[Mark]:
    """A ring where the prediction was, and a dot that travels from it to where it ends."""
    start = ("before_place", _LINE)
    arrow = Segments(x="before_place", y=_LINE, x2="after_place", y2=_LINE, arrow=True, width=5)
    arrow = replace(arrow, moves_from=(*start, *start), outcome=True)
    was = Labels(x="before_place", y=_BOTTOM, text="ŷ = «before:@move_digits»", dy=-14, spread=True)
    was = replace(was, moves_from=("before_place", _BOTTOM))
    now = replace(was, x="after_place", text="now «after:@move_digits»", outcome=True)
    marks: list[Mark] = [replace(was, when=f"case={PASSIVE}")]
    for case in (TOO_LOW, TOO_HIGH):
        before, after = was, replace(now, color=CASE_COLORS[case])
        left, right = (before, after) if case == TOO_LOW else (after, before)
        far, near = f"case={case}&!short_move", f"case={case}&short_move"
        marks += [
            replace(arrow, color=CASE_COLORS[case], when=f"case={case}"),
            replace(before, when=far),
            replace(after, when=far),
            # After a short move the two labels point away from each other.
            replace(left, when=near, anchor="end", dx=-5),
            replace(right, when=near, anchor="start", dx=5),
        ]
    return [
        *marks,
        Points(x="before_place", y=_LINE, size=22, hollow=True, term="ŷ", moves_from=start),
        Points(x="after_place", y=_LINE, size=14, outcome=True, moves_from=start),
    ]
