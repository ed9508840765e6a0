"""The slack, bound minus regret, over the comparators: a map of two weights, or a curve of one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.engine.trace import Trace
from olviz.kit.drawing.charts import Axis, Series, chart, dots, extent, line, padded
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.style import FAINT, INK, PAPER, RED, Style, bound_style, learner_style
from olviz.player import markup as m
from olviz.player.marks import Mark, Points, Symbol
from olviz.player.scene import Chart
from olviz.theory.regret import Report
from olviz.theory.slack import SlackMap

_SYMBOLS: tuple[Symbol, ...] = ("star", "square", "triangle-up")


def map_chart(report: Report, grid: SlackMap, landmarks: Mapping[str, Floats]) -> Chart:
    """Bound less regret at each u. A click sends the event "u", with its place as x and y."""
    trace, u = report.trace, report.comparator.ravel()
    axes = [
        Axis(f"u's weight on {weight_name(trace.stream, i)}", range=(values[0], values[-1]))
        for i, values in zip(grid.indices, grid.axes, strict=True)
    ]
    flat = len(grid.indices) == 1
    places = {"this u": u} | {name: weights.ravel() for name, weights in landmarks.items()}
    marks: list[Mark] = [
        Points(x=float(at[grid.indices[0]]), y=0.0 if flat else float(at[grid.indices[1]]),
               name=name, symbol=symbol, hollow=at is u, size=22 if at is u else 12)
        for (name, at), symbol in zip(places.items(), ("circle", *_SYMBOLS), strict=False)
    ]  # fmt: skip
    if flat:
        return profile_chart("Click to move u", trace, grid, axes[0], marks=marks, action="u")
    title = "Bound − regret: click to move u"
    layout = {"margin": {"l": 62, "r": 70, "t": 6, "b": 50}}
    return chart(
        title, _contours(trace, grid), axes[0], axes[1], layout=layout, marks=marks, action="u"
    )


def broken(grid: SlackMap) -> Bools:
    """Where the regret is over the bound by more than rounding."""
    over: Bools = grid.regret - grid.bound > 1e-6 * (1 + np.abs(grid.bound))
    return over


def profile_chart(title: str, trace: Trace, grid: SlackMap, x: Axis, **panel: Any) -> Chart:
    """Regret and bound against one weight of u."""
    (u,), learner = grid.axes, trace.learner
    series = [line(grid.regret, learner_style(learner), "regret", x=u)]
    series += [line(grid.bound, bound_style(learner), "bound", x=u, width=2)]
    return chart(
        title, series, x, Axis("regret", range=padded(0, grid.regret, grid.bound)), **panel
    )


def _contours(trace: Trace, grid: SlackMap) -> list[Series]:
    """Levels rise by equal factors, so that the valley shows however steep its sides are."""
    slack = grid.bound - grid.regret
    high = float(slack[np.isfinite(slack)].max(initial=1e-300))
    levels = np.log10(np.where(np.isfinite(slack), np.maximum(slack, high * 1e-4), np.nan))
    low, top = extent(levels)
    ticks = np.linspace(low, top, 5)
    series: list[Series] = [
        {
            "type": "contour",
            "x": grid.axes[0],
            "y": grid.axes[1],
            "z": levels,
            "hoverinfo": "skip",
            "opacity": 0.7,
            "colorscale": [[0, learner_style(trace.learner).color], [1, PAPER]],
            "contours": {
                "start": low + (top - low) / 24,
                "end": top,
                "size": (top - low) / 12 or 1,
            },
            "line": {"color": FAINT, "width": 1},
            "colorbar": {
                "thickness": 12,
                "outlinewidth": 0,
                "tickvals": ticks,
                "ticktext": [m.number(10.0**tick, 2) for tick in ticks],
                "tickfont": {"color": INK},
            },
        }
    ]
    rows, columns = np.nonzero(broken(grid))
    if len(rows):
        x, y = grid.axes[0][columns], grid.axes[1][rows]
        series.append(dots(x, y, Style(RED, symbol="x"), "bound broken", size=5))
    return series
