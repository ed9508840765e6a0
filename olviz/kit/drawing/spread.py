"""Means over seeds with a band from the least to the greatest, fixed or changing with the frame.

Arrays of runs are (seeds, points), with frames as a further axis in front.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.experiments.sweeps import mean_of
from olviz.kit.drawing.charts import Axis, Series, line
from olviz.kit.drawing.style import DOTTED, MUTED, Style
from olviz.player import markup as m
from olviz.player.marks import Curve, Mark, Points, Value


def wide_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table that scrolls sideways where it does not fit."""
    return f'<div class="ol-wide" tabindex="0">{m.table(header, rows)}</div>'


def _outline(runs: Floats) -> Floats:
    """Along the least values, and back along the greatest."""
    return np.concatenate([runs.min(axis=-2), runs.max(axis=-2)[..., ::-1]], axis=-1)


def _there_and_back(places: Floats) -> Floats:
    return np.concatenate([places, places[::-1]])


def _curves(
    mean: tuple[Value, Value], band: tuple[Value, Value], style: Style, name: str
) -> list[Mark]:
    return [
        Curve(x=band[0], y=band[1], color=style.color, filled=True, opacity=0.13, outcome=True),
        Curve(x=mean[0], y=mean[1], color=style.color, width=4, name=name, outcome=True),
    ]


def spread(x: ArrayLike, runs: Floats, style: Style, name: str = "") -> list[Mark]:
    """A mean and its band that are the same in every frame."""
    places, finite = np.asarray(x, dtype=np.float64), np.isfinite(runs).all(axis=0)
    band = _there_and_back(places[finite]), _outline(runs[:, finite])
    return _curves((places, mean_of(runs)), band, style, name)


def spread_columns(key: str, runs: Floats) -> dict[str, Floats]:
    """For `moving_spread`: the mean curve and its band, and the last point's mean and range."""
    mean, last = mean_of(runs, axis=1), runs[..., -1]
    return {
        f"{key}_curve": mean,
        f"{key}_band": _outline(runs),
        key: mean[:, -1],
        f"{key}_least": last.min(axis=1),
        f"{key}_most": last.max(axis=1),
    }


def moving_spread(key: str, x: ArrayLike, style: Style, name: str = "") -> list[Mark]:
    """The frame's curve. If it ends off the scale, an arrow at the edge says so."""
    places = np.asarray(x, dtype=np.float64)
    mean, band = (places, f"{key}_curve"), (_there_and_back(places), f"{key}_band")
    return [*_curves(mean, band, style, name), symbol_at(places[-1], key, style)]


def symbol_at(x: Value, y: Value, style: Style) -> Points:
    """A learner's symbol, or an arrow at the edge if it is off the scale."""
    return Points(x=x, y=y, color=style.color, symbol=style.symbol, pinned=True, outcome=True)


def level(y: float, ends: ArrayLike, name: str = "", color: str = MUTED) -> Series:
    """A horizontal line to compare with."""
    return line([y, y], Style(color, DOTTED), name, x=ends, width=2)


def loss_axis(label: str, losses: ArrayLike, idle: float, above: float = 3.0) -> Axis:
    """From just under the least loss to a few times that of not learning. Worse runs leave it."""
    values = np.append(losses, idle)
    values = values[(values > 1e-290) & (values < 1e290)]
    if not values.size:
        return Axis(label, range=(-0.05, 1.0))
    high = above * max(values.min(), min(idle, 1e290))
    low = max(0.85 * values.min(), 1e-6 * high)
    if high > 2_000 * low:
        return Axis(label, log=True, range=(low, high))
    decades = 10 ** (np.floor(np.log10(low)) + np.arange(5))
    ticks = np.outer(decades, [1, 3] if high > 50 * low else [1, 2, 3, 5, 7]).ravel().tolist()
    return Axis(label, log=True, range=(low, high), ticks={at: m.number(at) for at in ticks})


def log_axis(label: str, values: ArrayLike) -> Axis:
    """With a little room for the symbols at each end."""
    low, high = float(np.min(values)), float(np.max(values))
    room = 10 ** max((np.log10(high) - np.log10(low)) / 50, 0.05)
    return Axis(label, log=True, range=(low / room, high * room))
