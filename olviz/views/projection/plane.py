"""Weight space in two dimensions, where w and x can be dragged."""

from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.style import FAINT, GOLD, MUTED, RED, TUBE, learner_style
from olviz.kit.update.weights import WEIGHT, plane_marks
from olviz.learners.pa import PA
from olviz.player.marks import Boxes, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch

_ROUND_ENDS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


def round_up(value: float, digits: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The first round number that is at least this positive value.

    >>> round_up(0.031), round_up(200)
    (0.05, 200.0)
    """
    power = int(np.floor(np.log10(value)))
    return next(r for digit in digits if (r := float(f"{digit}e{power}")) >= value * (1 - 1e-9))


def axes(w: Floats, x: Floats, landings: Floats) -> tuple[Scale, Scale]:
    """Axes that hold these points. Their ends are round, so that most drags leave them alone."""
    points = np.vstack([w, x, landings])
    needed = 1.05 * points.max(axis=0)
    right = round_up(needed.max() or 1.0, _ROUND_ENDS)
    top = round_up(max(needed[1], 0.6 * right), _ROUND_ENDS)
    below = np.ceil(np.maximum(0.04 - points.min(axis=0) / right, [0.3, 0.1]) * 10) / 10
    left, bottom = (-right * below).tolist()
    return Scale(left, right, "first weight"), Scale(bottom, top, "second weight")


@np.errstate(all="ignore")
def band_label_columns(x: Floats, y: Floats, top: float) -> Columns:
    """For each target, where the band meets the upright axis, or else nears the top."""
    up = np.fmin(y / x[1], 0.85 * top)
    return {"band_label": np.column_stack([np.fmax((y - x[1] * up) / x[0], 0), up])}


def plane(x: Scale, y: Scale, *, alone: bool, shortcuts: bool, **panel: Any) -> Sketch:
    """The update's path. A plane that is `alone` on the stage has large labels and no legend."""
    regions = [
        Boxes(x=-inf, y=-inf, x2=[0, inf], y2=[inf, 0], color=FAINT, opacity=0.25,
              name="a weight is negative"),
        Segments(x=0, y=0, x2="x[0]", y2="x[1]", color=GOLD, width=2),
        *plane_marks(),
    ]  # fmt: skip
    text: dict[str, Any] = {"scale": 1.35 if alone else 1, "spread": True}
    if alone:
        regions = [
            *(replace(mark, name="") for mark in regions),
            Labels(**_at("band_label"), text="weights that fit", color=TUBE, anchor="end",
                   dx=-12, dy=-48, **text),
            Labels(x=x.low, y=y.high, text="negative", color=MUTED, anchor="start", dx=6, dy=-14),
        ]  # fmt: skip
    printed = _at("w_printed", color=RED, when="misprinted", outcome=True)
    moved = _at("w_after", color=WEIGHT, when="case=1|2", outcome=True)
    beside: dict[str, Any] = {"anchor": "end", "dy": -30} if shortcuts else {"dx": 45, "dy": 32}
    marks: list[Mark] = [
        *regions,
        *(_shortcuts() if shortcuts else ()),
        Points(**printed, symbol="x", size=15),
        Labels(**printed, text="as printed", dy=22, spread=True),
        Points(**moved, size=26 if alone else 16),
        Labels(**moved, text="new w = («w_after[0]», «w_after[1]»)", **beside, **text),
        Labels(**_at("x"), text="x = («x[0]», «x[1]»)", dy=30, color=GOLD, **text),
        Labels(**_at("w"), text="w = («w[0]», «w[1]»)", dy=30, **text),
        Points(**_at("x"), symbol="star", size=24, color=GOLD, action="x", draggable=True,
               term="x"),
        Points(**_at("w"), size=26, hollow=True, action="w", draggable=True, term="w"),
    ]  # fmt: skip
    title = "Drag the weights w or the example x" if alone else "Drag w or x"
    return Sketch(title=title, x=x, y=y, equal=True, marks=marks, **panel)


def _shortcuts() -> list[Mark]:
    """Where the path bends, the two that fail: PA's straight step, and that step clipped at 0."""
    bent: dict[str, Any] = {"when": "pa_negative", "outcome": True}
    bent["color"] = learner_style(PA()).color
    straight, clipped = _at("pa", **bent), _at("approximate", **bent)
    return [
        Segments(**_at("w", **bent), x2="pa[0]", y2="pa[1]"),
        Points(**straight, symbol="diamond", size=15),
        Points(**clipped, symbol="square", size=17, hollow=True),
        Labels(**straight, text="straight step", anchor="start", dx=16, dy=-6, spread=True),
        Labels(**clipped, text="clipped at 0", anchor="end", dx=14, dy=22, spread=True),
    ]


def _at(column: str, **more: Any) -> dict[str, Any]:
    return {"x": f"{column}[0]", "y": f"{column}[1]", **more}
