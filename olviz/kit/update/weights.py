"""The weights before and after an update: as bars and, if there are two, as a point in a plane."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.style import MUTED, TUBE, learner_style
from olviz.kit.update.number_line import CASE_COLORS
from olviz.learners.nnpa import NNPA, TOO_HIGH, TOO_LOW
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch

WEIGHT = learner_style(NNPA()).color
_FEW = 16
"""So many bars have room for an outline and a word each."""
_MOST_NAMED = 10


def weight_columns(W: Floats, W_after: Floats, stretch: int) -> Columns:
    """The axis stays still for `stretch` updates at a time."""
    tallest = np.nan_to_num(np.fmax(W, W_after), posinf=0).max(axis=1).clip(max=1e300)
    tops = np.maximum.reduceat(tallest, np.arange(0, len(W), stretch))
    top = 1.08 * np.where(tops > 0, tops, 1.0).repeat(stretch)[: len(W)]
    return {"w": W, "w_after": W_after, "gone": (W > 0) & (W_after == 0), "w_top": top}


def weight_bars(d: int, names: Sequence[str] = (), **panel: Any) -> Sketch:
    """A bar for each weight. A step forward grows or shrinks it from its outline.

    A few features have their `names` beside their numbers.
    """
    j = np.arange(1.0, d + 1)
    left, right, red = j - 0.33, j + 0.33, CASE_COLORS[TOO_HIGH]
    sides: dict[str, Any] = {"x": left, "x2": right}
    bar: dict[str, Any] = {**sides, "y": 0, "moves_from": (left, 0, right, "w")}
    change: dict[str, Any] = {**sides, "y": "w", "y2": "w_after", "outcome": True}
    change["moves_from"] = (left, "w", right, "w")
    few = d <= _FEW
    gone: dict[str, Any] = {"x": j, "color": red, "when": "gone", "outcome": True}
    marks = [
        Boxes(**bar, y2="w", opacity=1 if few else 0.15, hollow=few, name="before", term="w"),
        Boxes(**bar, y2="w_after", color=WEIGHT, opacity=0.8, name="after", outcome=True),
        Boxes(**change, color=CASE_COLORS[TOO_LOW], name="up", when=f"case={TOO_LOW}"),
        Boxes(**change, color=red, opacity=0.3, name="down", when=f"case={TOO_HIGH}"),
        Labels(**gone, y="w", text="hits 0", dy=14, spread=True, moves_from=(j, "w"))
        if few
        else Points(**gone, y=0, symbol="x", size=9, name="hits 0"),
    ]
    ticks = [(n, str(n)) for n in range(1, d + 1, 1 + (d - 1) // _FEW)]
    if 0 < len(names) <= _MOST_NAMED:
        ticks = [(n, f"{n} {shortened(name, 88 // d - 2)}") for n, name in enumerate(names, 1)]
    x, y = Scale(0.4, d + 0.6, "feature j", ticks=ticks), Scale(0, "w_top", "weight wⱼ")
    return Sketch(name="weights", title="The weights", x=x, y=y, marks=marks, **panel)


@np.errstate(all="ignore")
def plane_columns(
    W: Floats, W_after: Floats, X: Floats, y: Floats, epsilon: float, top: Floats
) -> Columns:
    """For two features: the band of weights that predict within ε, and the update's path."""
    length = np.hypot(X[:, 0], X[:, 1])[:, None]
    normal = X / length
    along = normal[:, ::-1] * [1, -1] * 3 * top[:, None]
    low, high = (normal * (y + side)[:, None] / length for side in (-epsilon, epsilon))
    band = np.stack([low - along, low + along, high + along, high - along, low - along], axis=2)
    # The path max(w − θx, 0) bends where the first weight reaches 0, if the step gets that far.
    first_zero = np.where(X > 0, W / X, inf).min(axis=1, keepdims=True)
    bends = ((W_after == 0) & (X > 0)).any(axis=1, keepdims=True)
    corner = np.where(bends, np.maximum(W - first_zero * X, 0), W_after)
    path = np.stack([W, corner, W_after], axis=2)
    return {"band_x": band[:, 0], "band_y": band[:, 1], "path_x": path[:, 0], "path_y": path[:, 1]}


def plane_marks() -> list[Mark]:
    """The band, the two axes, and the path to the new weights."""
    band: dict[str, Any] = {"x": "band_x", "y": "band_y", "color": TUBE}
    return [
        Curve(**band, filled=True, opacity=0.25, name="weights that fit", term="ε tube y"),
        Curve(**band, width=1.5),
        Segments(x=0, y=0, x2=[inf, 0], y2=[0, inf], color=MUTED),
        Curve(x="path_x", y="path_y", color=WEIGHT, width=5, outcome=True),
        Points(x="w_after[0]", y="w_after[1]", size=16, color=WEIGHT, name="after", outcome=True),
    ]


def weight_plane(names: tuple[str, ...]) -> Sketch:
    """The two weights of a run as a point, on axes that bear the features' names."""
    marks = [*plane_marks(), Points(x="w[0]", y="w[1]", size=20, hollow=True, name="before")]
    x, y = (Scale(0, "w_top", f"weight of {shortened(name)}") for name in names)
    return Sketch(name="space", title="Weight space", x=x, y=y, equal=True, marks=marks)
