"""Plotly charts in the one style, and when to use one.

A `Chart` shows data that is the same in every frame and is read by pointing at it: the curves of
a whole run, a cloud of points, a colour map. Make it with `chart`, from `line` and `dots`. Its axes
are fixed. Marks can move over it, and `cursor="at", reveal=True` fades the rounds still to come.

A `Sketch` shows what changes with the frame: a number line, bars, a plane, axes that follow the
numbers. It is only marks (`player/marks.py`), so it needs no Plotly and has no tooltips.

In both, there is one way to do each of these:

- To name a line, give it a `name`. The player writes it at the line's end, clear of the others.
  Named points, bars and bands go into a key. Write any other words with `Labels`.
- To colour something, take its meaning from `style.py`. A learner is solid and a bound is dashed.
- To show regret under its bound, call `regret.regret_chart`.
- Set no font size and no margin. Labels are 18 px and ticks 16, and the player makes room.

Figures are plain dictionaries. `plotly.graph_objects` would check every attribute on every rerun,
which takes longer than the run itself, so only the tests pass them through it.
"""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.kit.drawing.style import FAINT, GRID, INK, MUTED, PAPER, Style
from olviz.kit.drawing.thinning import peaks
from olviz.player.markup import number
from olviz.player.scene import Chart

Series: TypeAlias = dict[str, Any]
"""A Plotly trace. Here a trace is the record of a run, so these go by another name."""

_TICK_SIZE = 16
_LARGEST = 1e300
"""Plotly's own arithmetic overflows on axes longer than this."""


@dataclass(frozen=True)
class Axis:
    """An axis of a chart. Without a `range` it fits the data, and without `ticks` it picks some."""

    label: str
    """Plain text: words, and not only a symbol."""
    log: bool = False
    signed_log: bool = False
    """For the y axis: linear near 0 and logarithmic beyond, in both directions."""
    range: tuple[float, float] | None = None
    ticks: Mapping[float, str] | None = None
    slanted: bool = False
    """For the x axis: turn its ticks' names, if they would not fit side by side."""
    shared: Sequence[Floats] = ()
    """For the y axis: the curves of several charts, which then all get the same scale."""


def rounds_axis(T: int) -> Axis:
    """The x axis for the rounds 1 to T."""
    ticks = {float(t): str(t) for t in range(1, T + 1)} if T < 8 else None
    return Axis("round", range=(0.5, T + 0.5), ticks=ticks)


def plain(text: str) -> str:
    """Plotly reads tags in its text. Pass anything that may come from a user through this."""
    return html.escape(text, quote=False)


def line(
    y: ArrayLike,
    style: Style,
    name: str = "",
    *,
    x: ArrayLike | None = None,
    width: float = 3,
    markers: bool = False,
    **more: Any,
) -> Series:
    """A curve, by default over the rounds 1, 2, …. A long one is thinned, and keeps its peaks."""
    values = np.asarray(y, dtype=np.float64)
    places = np.arange(1, len(values) + 1) if x is None else np.asarray(x)
    kept = peaks(values)
    return {
        "type": "scatter",
        "mode": "lines+markers" if markers or len(kept) == 1 else "lines",
        "x": places[kept],
        "y": np.where(np.abs(values[kept]) <= _LARGEST, values[kept], np.nan),
        "name": plain(name),
        "line": {"color": style.color, "dash": style.dash, "width": width},
        "marker": {"color": style.color, "symbol": style.symbol, "size": 8},
        "hovertemplate": "%{x:,.7~g}: %{y:.4~g}",
        **more,
    }


def dots(
    x: ArrayLike, y: ArrayLike, style: Style, name: str = "", *, size: float = 8, **more: Any
) -> Series:
    """Points that no line joins. `more` goes into the Plotly trace."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": plain(name),
        "marker": {"color": style.color, "symbol": style.symbol, "size": size},
        "hovertemplate": "%{x:,.7~g}: %{y:.4~g}",
        **more,
    }


def chart(
    title: str,
    series: Sequence[Series],
    x: Axis,
    y: Axis,
    *,
    layout: Mapping[str, Any] | None = None,
    **panel: Any,
) -> Chart:
    """A chart panel. `layout` overrides parts of Plotly's, and `panel` goes to `Chart`."""
    bend = 0.0
    if y.signed_log:
        series, y, bend = _signed_log(series, y)
    elif y.shared:
        y = replace(y, range=padded(*y.shared))
    x, y = (
        _with_decades(axis, [s[key] for s in series if key in s])
        for axis, key in ((x, "x"), (y, "y"))
    )
    widest = max([5, *map(len, (y.ticks or {}).values())])
    figure = {
        "data": list(series),
        "layout": {
            "font": {"size": _TICK_SIZE, "color": MUTED},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 8 * widest + (36 if y.label else 12), "r": 20, "t": 11, "b": 50},
            "showlegend": False,
            "dragmode": False,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "bordercolor": FAINT, "font": {"color": INK}},
            "xaxis": _axis(x),
            "yaxis": _axis(y),
            **(layout or {}),
        },
    }
    return Chart(title=title, figure=figure, signed_log=bend, **panel)


def _axis(axis: Axis) -> dict[str, Any]:
    made: dict[str, Any] = {
        "title": {"text": plain(axis.label), "font": {"size": _TICK_SIZE}, "standoff": 6},
        "type": "log" if axis.log else "linear",
        "gridcolor": GRID,
        "zerolinecolor": FAINT,
        "exponentformat": "power",
        "minexponent": 4,
        "separatethousands": True,
        "fixedrange": True,
        "tickangle": 0,
        "ticklabelstandoff": 3,
    }
    if axis.range:
        made["range"] = [float(np.log10(end) if axis.log else end) for end in axis.range]
    if axis.ticks is not None:
        if axis.slanted and max(map(len, axis.ticks.values())) * len(axis.ticks) > 40:
            made |= {"tickangle": -40, "automargin": True}
        made |= {"tickvals": list(axis.ticks), "ticktext": list(map(plain, axis.ticks.values()))}
    return made


def _with_decades(axis: Axis, values: Sequence[ArrayLike]) -> Axis:
    """Label a logarithmic axis with powers of ten, written as all other numbers are."""
    if not axis.log or axis.ticks is not None:
        return axis
    with np.errstate(all="ignore"):
        low, high = padded(*map(np.log10, [axis.range] if axis.range else values), share=0.03)
    first, last = max(int(np.floor(low)), -307), min(int(np.ceil(high)), 307)
    stride = 1 + (last - first) // 8
    digits = (1, 2, 5) if high - low < 2 else (1,)
    places = [m * 10.0**k for k in range(first, last + 1) if k % stride == 0 for m in digits]
    return replace(axis, ticks={place: number(place) for place in places})


def signed_log_bend(curves: Sequence[Floats]) -> float:
    """The c of an axis that shows asinh(y / c): half a power of ten under the smallest curve.

    >>> signed_log_bend([np.array([0.0, 4.0]), np.array([-900.0, np.inf])])
    0.5
    """
    sizes = [size for v in curves if (size := extent(np.abs(v))[1]) > 1e-290] or [1.0]
    return float(10.0 ** np.floor(np.log10(max(min(sizes), max(sizes) * 1e-290)) - 0.5) / 2)


def _signed_log(series: Sequence[Series], axis: Axis) -> tuple[list[Series], Axis, float]:
    """Plot asinh(y / c), and label powers of ten."""
    curves = axis.shared or [s["y"] for s in series]
    finite = [np.append(curve[np.isfinite(curve)], 0.0) for curve in curves]
    low, high = min(v.min() for v in finite), max(v.max() for v in finite)
    bend, largest = signed_log_bend(finite), max(high, -low, 1e-290)
    first, last = round(np.log10(2 * bend)), int(np.ceil(np.log10(max(largest, 2 * bend))))
    stride = 1 + ((last - first) * (2 if low < -largest / 100 else 1)) // 7
    powers = [10.0**k for k in range(first, min(last, 300) + 1, stride)]
    values = [0.0, *powers, *(-power for power in powers)]
    ticks = {float(np.arcsinh(value / bend)): number(value) for value in values}
    ends = padded(np.arcsinh(np.array(axis.range or (low, high)) / bend))
    crowded = 0.07 * (ends[1] - ends[0])  # any nearer to 0, and the labels would touch
    ticks = {place: text for place, text in ticks.items() if not 0 < abs(place) < crowded}
    squeezed = [
        s
        | {
            "y": np.arcsinh(s["y"] / bend),
            "customdata": s["y"],
            "hovertemplate": "%{x:,.7~g}: %{customdata:.4~g}",
        }
        for s in series
    ]
    return squeezed, Axis(axis.label, range=ends, ticks=ticks), bend


def padded(*values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    """A range that holds all the finite values, with a little room at each end."""
    flat: Floats = np.concatenate([np.ravel(np.asarray(v, dtype=np.float64)) for v in values])
    flat = flat[np.abs(flat) <= _LARGEST]
    low, high = (float(flat.min()), float(flat.max())) if flat.size else (0.0, 0.0)
    room = share * (high - low) if high > low else abs(high) * share or 1.0
    return low - room, high + room


def extent(*values: Floats) -> tuple[float, float]:
    """The least and the greatest of the finite values, or zeros if there are none."""
    flat = np.concatenate([v.ravel() for v in values])
    flat = flat[np.isfinite(flat)]
    return (float(flat.min()), float(flat.max())) if flat.size else (0.0, 0.0)
