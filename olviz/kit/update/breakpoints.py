"""The search for θ as bars. A weight's breakpoint is the step w_j/x_j that takes it to 0.

Each feature has a row. In a step of the search, the rows move into groups: the survivors, the sets
G and L, and those that go to 0. Lengths are in units of the longest bar that is drawn.
"""

from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.experiments.search import ABSENT, DROPPED, IN_G, IN_L, KEPT
from olviz.kit.drawing.style import DOTTED, FAINT, MUTED, PIVOT, SET_G, SET_L, SET_U, THETA
from olviz.kit.update.number_line import CASE_COLORS
from olviz.kit.update.updates import Updates
from olviz.kit.update.weights import WEIGHT
from olviz.learners.nnpa import TOO_HIGH
from olviz.player.marks import Boxes, Labels, Mark, Points, Segments
from olviz.player.markup import when
from olviz.player.scene import Columns, Scale, Sketch

MOST_NUMBERED = 12
"""Up to so many rows have room for their numbers."""
_MOST_MOVING = 64
"""More rows than this stand sorted, and do not move: their places in each step take much room."""
_PITCH = 6
"""The distance between rows. Heights are whole numbers, which take the least room in a scene."""
_SETS = {"kept": [KEPT], "G": [IN_G], "L": [IN_L], "U": [IN_G, IN_L], "dropped": [DROPPED]}
_FROM_THE_TOP = np.argsort([KEPT, IN_G, IN_L, DROPPED, ABSENT])
"""For each place that an index can have, the position of its group."""
_RED = CASE_COLORS[TOO_HIGH]
_TITLES = {
    "pivot": "The pivot splits U by wⱼ/xⱼ into G (not smaller) and L",
    "sort": "The scan tests the ratios wⱼ/xⱼ from the largest down",
    "bisection": "Bisection halves the range of θ, among the ratios wⱼ/xⱼ",
}


def longest_bar(updates: Updates, same_axes: bool) -> Floats:
    """The largest ratio, unless it would dwarf the others and θ. Bisection starts from it."""
    search, theta = updates.search, updates.theta.max() if same_axes else updates.theta
    ratios = np.sort(np.nan_to_num(search.ratios, posinf=inf), axis=1)
    longest = ratios[:, -1]
    if search.solver != "bisection":
        middle = ratios[np.arange(len(ratios)), -1 - (ratios > 0).sum(axis=1) // 2]
        longest = np.minimum(longest, np.fmax(2.5 * middle, 2 * theta))
    return np.where((longest > 0) & (longest < inf), longest, 1.0)


def breakpoint_columns(updates: Updates, longest: Floats) -> tuple[Columns, Columns]:
    """The columns for each update, and those for each step of its search."""
    search, ratios, d = updates.search, updates.search.ratios, updates.d
    too_high = updates.record["case"] == TOO_HIGH
    absent = np.isnan(ratios) | ~too_high[:, None]
    by_ratio = np.argsort(-ratios, axis=1, kind="stable").argsort(axis=1)
    ranks = by_ratio if d > _MOST_MOVING else np.broadcast_to(np.arange(d), ratios.shape)
    rows = _PITCH * ranks + 3 * _gap(d) // 2
    columns = {
        "ratios": ratios,
        "bars": np.minimum(ratios / longest[:, None], 1),
        "cut_short": ratios > longest[:, None],
        "place": np.select([absent, updates.W_after > 0], [ABSENT, KEPT], DROPPED),
        "undecided": ~np.isnan(ratios) & (search.count > 0)[:, None],
        "theta_place": np.where(too_high, np.minimum(updates.theta / longest, 1.2), np.nan),
        **_row_columns(rows),
    }

    update, place = updates.of_step, search.membership
    steps: dict[str, Any] = {
        "place": place,
        "undecided": place <= IN_L,
        "is_pivot": np.arange(d) == search.k[:, None],
        "trial_place": np.maximum(search.theta / longest[update], 0),
        "trial_negative": search.theta < 0,
    }
    rows = rows[update]
    if d <= _MOST_MOVING:
        group = _FROM_THE_TOP[place]
        within = (by_ratio if search.solver == "sort" else ranks)[update]
        order = np.argsort(group * d + within, axis=1).argsort(axis=1)
        rows = _PITCH * order + _gap(d) * np.minimum(group, 3)
        steps |= _row_columns(rows)
    for name, places in _SETS.items():
        members = np.where(np.isin(place, places), rows, np.nan)
        top, bottom = np.fmin.reduce(members, axis=1) - 2, np.fmax.reduce(members, axis=1) + 2
        steps |= {f"{name}_top": top, f"{name}_row": (top + bottom) / 2, f"{name}_bottom": bottom}
    return columns, steps


def _gap(d: int) -> int:
    """The room between two groups."""
    return max(2, d // 4)


def _row_columns(rows: Ints) -> Columns:
    return {"row": rows, "row_top": rows - 2, "row_bottom": rows + 2}


def breakpoints(d: int, solver: str) -> Sketch:
    """The picture, for d weights."""
    last = _PITCH * (d - 1) + 3 * _gap(d)
    top, bottom = -4 - 0.03 * last, last + 4
    bar = Boxes(x=0, y="row_top", x2="bars", y2="row_bottom")
    marks = [
        replace(bar, color=FAINT, opacity=0.5),
        replace(bar, color=SET_G, when=f"place={IN_G}", term="G U"),
        replace(bar, color=SET_L, opacity=0.55, when=f"place={IN_L}", term="L U"),
        replace(bar, color=WEIGHT, opacity=0.8, when=f"place={KEPT}", outcome=True),
        replace(bar, color=_RED, opacity=0.45, when=f"place={DROPPED}", outcome=True),
        Segments(x=0, y=top, x2=0, y2=bottom, color=MUTED, width=1),
        *_theta_marks(top, bottom),
        *_set_marks(solver),
    ]
    if solver != "bisection":
        drop = Segments(x="bars", y="U_top", x2="bars", y2=bottom, color=PIVOT, dash=DOTTED)
        marks += [
            replace(bar, color=PIVOT, hollow=True, when="is_pivot", term="k"),
            replace(drop, when="is_pivot", term="k"),
            Labels(x="bars", y=bottom, text="pivot k = «k»", dy=-11, color=PIVOT, when="is_pivot"),
        ]
    if d <= MOST_NUMBERED:
        marks += _number_marks(d, top)
    else:
        cut = Points(x="bars", y="row", symbol="diamond", size=7, when="cut_short")
        marks.append(replace(cut, name="longer than shown"))
    title = when("!step", "Breakpoints: a step of wⱼ/xⱼ takes weight j to 0")
    title += when("step", _TITLES.get(solver, ""))
    x = Scale(-1.2 if d <= MOST_NUMBERED else -0.02, 2, ticks=())
    y = Scale(1.08 * bottom, top - 0.08 * bottom, ticks=())
    return Sketch(name="ratios", title=title, x=x, y=y, marks=marks)


def _theta_marks(top: float, bottom: float) -> list[Mark]:
    """The update's θ or, in a step, the trial θ. A negative trial stands at 0."""
    line = Segments(x=0, y=top, x2=0, y2=bottom, color=THETA, width=4, term="θ")
    label = Labels(x=0, y=top, text="", anchor="start", dy=12, color=THETA, term="θ")
    no_search = replace(label, text="ŷ is not too high: no search", color=MUTED, term="")
    return [
        replace(line, x="theta_place", x2="theta_place", when="!step", outcome=True),
        replace(label, x="theta_place", text="θ = «theta»", when="!step", outcome=True),
        replace(line, x="trial_place", x2="trial_place", when="!trial_negative"),
        replace(label, x="trial_place", text="trial θ = «trial»", when="!trial_negative"),
        replace(label, x="trial_place", text="← trial θ = «trial»", when="trial_negative"),
        replace(no_search, when="case=0|1", outcome=True),
    ]


def _set_marks(solver: str) -> list[Mark]:
    """A bracket and a name beside each group. Only the pivot search has the sets G and L."""
    named = [("kept", "survive", WEIGHT, 1.4), ("dropped", "go to 0", _RED, 1.4)]
    if solver == "pivot":
        named += [("G", "G", SET_G, 1.4), ("L", "L", SET_L, 1.4), ("U", "U", SET_U, 1.64)]
    else:
        named.append(("U", "not sure", SET_U, 1.4))
    marks: list[Mark] = []
    for name, text, color, x in named:
        bracket = Segments(x=x, y=f"{name}_top", x2=x, y2=f"{name}_bottom", width=4)
        label = Labels(x=x, y=f"{name}_row", text=text, anchor="start", dx=8)
        label = replace(label, scale=1.5) if text == name else label
        marks += [replace(mark, color=color, term=name) for mark in (bracket, label)]
    return marks


def _number_marks(d: int, top: float) -> list[Mark]:
    """A table of j, w and x to the left of the bars, and of the new w to their right."""
    cell = Labels(x=0, y="row", text="", anchor="end")
    head = replace(cell, y=top, dy=12, color=MUTED)
    ratio = replace(cell, x="bars", anchor="start", dx=6, color=MUTED)
    return [
        replace(head, x=[-1.06, -0.56, -0.06], text=["j", "w", "x"]),
        replace(cell, x=-1.06, text=[str(j + 1) for j in range(d)], color=MUTED),
        replace(cell, x=-0.56, text="«w»", term="w"),
        replace(cell, x=-0.06, text="«x»", term="x"),
        replace(head, x=1.98, text="new w", when="!step", outcome=True),
        replace(cell, x=1.98, text="«w_after»", color=WEIGHT, when="!step", outcome=True),
        replace(ratio, text="«ratios»", when="!cut_short"),
        replace(ratio, text="…«ratios»", when="cut_short"),
    ]
