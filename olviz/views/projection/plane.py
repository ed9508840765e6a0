"""Weight space in two dimensions, where w and x can be dragged."""

from dataclasses import replace
from math import inf

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.plane import label, point
from olviz.kit.drawing.style import FAINT, GOLD, INK, MUTED, RED
from olviz.kit.update.updates import Updates
from olviz.kit.update.weights import WEIGHT, plane_columns, plane_marks
from olviz.player.marks import Boxes, Labels, Mark, Segments
from olviz.player.scene import Columns, Panel, Scale, Sketch
from olviz.views.projection.search import pivot_picker
from olviz.views.projection.settings import round_up
from olviz.views.projection.shortcuts import shortcut_marks

_ROUND_ENDS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


def space(updates: Updates, straight_steps: Floats | None = None) -> tuple[list[Panel], Columns]:
    """The panel "space": a plane for two weights, and for more, or in a step, the breakpoints.

    With `straight_steps`, which are where PA lands, the plane shows the shortcuts too.
    """
    bars = replace(pivot_picker(updates.learner, updates.d), name="space", size=1.3)
    if updates.d != 2:
        return [replace(bars, name="space ratios", height=330)], {}
    points, marks = [updates.W, updates.X, updates.W_after], _marks()
    if straight_steps is not None:
        points.append(straight_steps)
        marks = [*shortcut_marks(), *marks]
    left, right, bottom, top = _window(np.vstack(points))
    regions = [
        Boxes(x=-inf, y=-inf, x2=[0, inf], y2=[inf, 0], color=FAINT, opacity=0.25),
        Labels(x=left, y=top, text="negative", color=MUTED, anchor="start", dx=6, dy=-14),
        *plane_marks(),
    ]
    plane = Sketch(
        name="space",
        title="Drag w or x",
        x=Scale(left, right, "first weight"),
        y=Scale(bottom, top, "second weight"),
        equal=True,
        marks=[*regions, *marks],
        size=1.3,
        when="!step",
    )
    data = plane_columns(updates, np.full(len(updates.y), right))
    return [plane, replace(bars, when="step")], data


def _window(points: Floats) -> tuple[float, float, float, float]:
    """The ends of axes that hold these points. They are round, so most drags leave them alone."""
    needed = 1.05 * points.max(axis=0)
    right = round_up(needed.max() or 1.0, _ROUND_ENDS)
    top = round_up(max(needed[1], 0.6 * right), _ROUND_ENDS)
    below = np.ceil(np.maximum(0.04 - points.min(axis=0) / right, [0.3, 0.15]) * 10) / 10
    left, bottom = (-right * below).tolist()
    return left, right, bottom, top


def _marks() -> list[Mark]:
    """The points w, x and new w, and the names of all."""

    def name(column: str, text: str, color: str = INK) -> Labels:
        return label(column, text, color=color, dy=30, scale=1.2)

    old = name("w", "w = («w[0]», «w[1]»)")
    new = replace(name("w_after", "new w = («w_after[0]», «w_after[1]»)", WEIGHT), outcome=True)
    printed = [point("w_printed", symbol="x", size=15), name("w_printed", "as printed")]
    return [
        Segments(x=0, y=0, x2="x[0]", y2="x[1]", color=GOLD),
        *(replace(mark, color=RED, when="misprinted", outcome=True) for mark in printed),
        point("w_after", size=24, color=WEIGHT, when="case=1|2", outcome=True),
        # The higher of the two weights has its name above it, and the lower one below it.
        replace(new, when="case=1"),
        replace(new, when="case=2", anchor="end", dx=10, dy=-30),
        replace(old, when="case=1", dy=-30),
        replace(old, when="!case=1"),
        name("x", "x = («x[0]», «x[1]»)", GOLD),
        point("x", size=24, symbol="star", color=GOLD, action="x", draggable=True, term="x"),
        point("w", size=24, hollow=True, action="w", draggable=True, term="w"),
    ]
