"""Weight space in two dimensions, where w and x can be dragged."""

from math import inf
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.style import FAINT, GOLD, RED, learner_style
from olviz.kit.update.weights import WEIGHT, plane_marks
from olviz.learners.pa import PA
from olviz.player.marks import Boxes, Labels, Mark, Points, Segments
from olviz.player.scene import Scale, Sketch


def round_up(value: float, digits: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The first round number that is at least this positive value.

    >>> round_up(0.031), round_up(200)
    (0.05, 200.0)
    """
    power = int(np.floor(np.log10(value)))
    return next(r for digit in digits if (r := float(f"{digit}e{power}")) >= value * (1 - 1e-9))


def extent(w: Floats, x: Floats, landings: Floats) -> tuple[float, float]:
    """Both axes' ends. They are round, so that most drags leave them where they are."""
    needed = 1.05 * max(w.max(), x.max(), landings.max())
    top = round_up(needed or 1.0, (1, 1.5, 2, 3, 4, 5, 6, 8, 10))
    return -top * float(np.ceil(max(-landings.min() / top + 0.04, 0.2) * 10)) / 10, top


def plane(ends: tuple[float, float], **panel: Any) -> Sketch:
    """The update's path and, where it bends, the two straight ways that fail."""
    pa = learner_style(PA()).color

    def at(column: str, **more: Any) -> dict[str, Any]:
        return {"x": f"{column}[0]", "y": f"{column}[1]", **more}

    bent: dict[str, Any] = {"when": "pa_negative", "outcome": True}
    printed = at("w_printed", color=RED, when="misprinted", outcome=True)
    marks: list[Mark] = [
        Boxes(x=-inf, y=-inf, x2=[0, inf], y2=[inf, 0], color=FAINT, opacity=0.25,
              name="a weight is negative"),
        Segments(**at("w", **bent), x2="pa[0]", y2="pa[1]", color=pa),
        Segments(x=0, y=0, x2="x[0]", y2="x[1]", color=GOLD, width=2.5),
        *plane_marks(),
        Points(**at("pa", **bent), symbol="diamond", size=15, color=pa),
        Points(**at("approximate", **bent), symbol="square", size=17, hollow=True, color=pa),
        Points(**printed, symbol="x", size=15),
        Labels(**at("pa", **bent), text="straight (PA)", anchor="start", dx=16, dy=-6, color=pa,
               spread=True),
        Labels(**at("approximate", **bent), text="PA, clipped", anchor="end", dx=14, dy=22,
               color=pa, spread=True),
        Labels(**printed, text="as printed", dy=22, spread=True),
        Labels(**at("w_after"), text="(«w_after[0]», «w_after[1]»)", anchor="end", dx=-8, dy=-20,
               color=WEIGHT, when="case=1|2", outcome=True, spread=True),
        Labels(**at("x"), text="x = («x[0]», «x[1]»)", dy=27, color=GOLD, spread=True),
        Labels(**at("w"), text="w = («w[0]», «w[1]»)", dy=26, spread=True),
        Points(**at("x"), symbol="star", size=24, color=GOLD, action="x", draggable=True, term="x"),
        Points(**at("w"), size=22, hollow=True, action="w", draggable=True, term="w"),
    ]  # fmt: skip
    x, y = (Scale(*ends, name) for name in ("first weight w₁", "second weight w₂"))
    return Sketch(title="Drag w or x", x=x, y=y, equal=True, marks=marks, **panel)
