"""The weights before and after an update: as bars, in a table, and two of them in a plane."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.plane import band
from olviz.kit.drawing.style import MUTED, TUBE, learner_style
from olviz.kit.update.number_line import CASE_COLORS
from olviz.kit.update.updates import Updates
from olviz.learners.nnpa import NNPA, TOO_HIGH, TOO_LOW
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.markup import aside, escape, outcome, table
from olviz.player.scene import Columns, Scale, Sketch, Text

WEIGHT = learner_style(NNPA()).color
_FEW = 16
"""So many bars have room for an outline, a name and a word each."""
MOST_LISTED = 64
_STEADY_ROUNDS = 25


def weight_columns(updates: Updates, same_axes: bool) -> Columns:
    """In a run, the weights' axis stays still for some rounds at a time."""
    W, W_after = updates.W, updates.W_after
    stretch = len(W) if same_axes else _STEADY_ROUNDS
    tallest = np.nan_to_num(np.fmax(W, W_after), posinf=0).max(axis=1).clip(max=1e300)
    tops = np.maximum.reduceat(tallest, np.arange(0, len(W), stretch))
    top = 1.08 * np.where(tops > 0, tops, 1.0).repeat(stretch)[: len(W)]
    return {"w": W, "w_after": W_after, "gone": (W > 0) & (W_after == 0), "w_top": top}


def weight_bars(d: int, names: Sequence[str] = ()) -> Sketch:
    """A bar for each weight. A step forward grows or shrinks it from its outline.

    A few features have their `names`, or their first letters, beside their numbers.
    """
    j = np.arange(1.0, d + 1)
    left, right, red = j - 0.33, j + 0.33, CASE_COLORS[TOO_HIGH]
    bar = Boxes(x=left, y=0, x2=right, y2="w", moves_from=(left, 0, right, "w"))
    change = replace(bar, y="w", y2="w_after", outcome=True, moves_from=(left, "w", right, "w"))
    outline = replace(bar, hollow=True)
    gone: Mark = Labels(x=j, y="w", text="hits 0", dy=14, spread=True, moves_from=(j, "w"))
    if d > _FEW:
        outline = replace(bar, opacity=0.15)
        gone = Points(x=j, y=0, symbol="x", size=9, name="hits 0")
    marks = [
        replace(outline, name="before", term="w"),
        replace(bar, y2="w_after", color=WEIGHT, opacity=0.8, name="after", outcome=True),
        replace(change, color=CASE_COLORS[TOO_LOW], name="up", when=f"case={TOO_LOW}"),
        replace(change, color=red, opacity=0.3, name="down", when=f"case={TOO_HIGH}"),
        replace(gone, color=red, when="gone", outcome=True),
    ]
    ticks = [(n, str(n)) for n in range(1, d + 1, 1 + (d - 1) // _FEW)]
    if 0 < len(names) <= _FEW:
        ticks = [(n, f"{n} {name[: 88 // d - 2]}") for n, name in enumerate(names, 1)]
    x, y = Scale(0.4, d + 0.6, "feature j", ticks=ticks), Scale(0, "w_top", "weight wⱼ")
    return Sketch(name="weights", title="The weights", x=x, y=y, marks=marks)


def weight_table(d: int, names: Sequence[str] = ()) -> Text:
    """The panel "numbers", with a row for each feature."""
    rows = []
    for j in range(min(d, MOST_LISTED)):
        name = f"{j + 1}. {escape(shortened(names[j], 40))}" if names else str(j + 1)
        rows.append([name, f"«x[{j}]:4»", f"«w[{j}]:4»", outcome(f"«w_after[{j}]:4»")])
    rest = aside(f"The first {len(rows)} of {d:,} features.") if d > len(rows) else ""
    header = ["feature", "value x", "weight before", "weight after"]
    return Text(table(header, rows) + rest, title="Feature by feature", name="numbers")


@np.errstate(all="ignore")
def plane_columns(updates: Updates, top: Floats) -> Columns:
    """For two features: the band of weights that predict within ε, and the update's path."""
    W, W_after, X = updates.W, updates.W_after, updates.X
    band_x, band_y = band(X, updates.y - updates.learner.epsilon, updates.z, 1.5 * top[:, None])
    # The path max(w − θx, 0) bends where the first weight reaches 0, if the step gets that far.
    first_zero = np.where(X > 0, W / X, inf).min(axis=1, keepdims=True)
    bends = ((W_after == 0) & (X > 0)).any(axis=1, keepdims=True)
    corner = np.where(bends, np.maximum(W - first_zero * X, 0), W_after)
    path = np.stack([W, corner, W_after], axis=2)
    return {"band_x": band_x, "band_y": band_y, "path_x": path[:, 0], "path_y": path[:, 1]}


def plane_marks() -> list[Mark]:
    """The band, the two axes, and the path to the new weights."""
    edges = Curve(x="band_x", y="band_y", color=TUBE, width=1.5)
    return [
        replace(edges, filled=True, opacity=0.25, name="weights that fit", term="ε tube y"),
        edges,
        Segments(x=0, y=0, x2=[inf, 0], y2=[0, inf], color=MUTED),
        Curve(x="path_x", y="path_y", color=WEIGHT, width=5, outcome=True),
    ]
