"""Each learner's mean loss at every position of a slider."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.experiments.sweeps import idle_curve
from olviz.kit.drawing.charts import Axis, chart, padded
from olviz.kit.drawing.spread import level, symbol_at
from olviz.kit.drawing.style import MUTED, learner_style
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark
from olviz.player.scene import Chart, Columns, Frames
from olviz.views.invariance.changes import POSITIONS, Change, Multiply

_MOST_IN_LARGE_TYPE = 3
_GUESSES = {"logistic": "tossing a coin", "softmax": "guessing"}


def amounts_frames(change: Change) -> Frames:
    """A change's slider. It opens at, or just past, the typical amount."""
    start = min(int(np.searchsorted(change.amounts, change.typical)) + 1, POSITIONS)
    return Frames(name=change.name, count=POSITIONS, start=start, caption=change.caption, knob=True)


def amounts_axis(change: Change) -> tuple[Axis, Floats]:
    """The x axis that a change's slider moves along, and each amount's place on it."""
    amounts, label = change.amounts, change.axis.format(change.subject) + change.rounds
    places = np.log10(amounts) if isinstance(change, Multiply) else amounts
    ticks = dict(zip(places[::10].tolist(), map(m.number, amounts[::10]), strict=True))
    return Axis(label, range=padded(places, share=0.04), ticks=ticks), places


def loss_chart(
    title: str, traces: Sequence[Trace], losses: Floats, x: Axis, places: Floats, log: bool
) -> tuple[Chart, Columns]:
    """The panel "loss" and its columns. `losses` is (positions, learners)."""
    loss = traces[0].loss
    idle = float(idle_curve(traces[0].stream, loss)[-1])
    y = _loss_axis(f"mean {loss} loss of a whole run", losses, idle, log)
    top = y.range[1] if y.range else 1.0
    data = {"place": places, "losses": losses, "label_y": np.minimum(losses, 0.97 * top)}
    data["below"] = (losses == losses.min(axis=1, keepdims=True)) | (losses > 0.9 * top)

    guess = _GUESSES.get(loss, "predicting 0")
    lines: list[Mark] = []
    labels = [
        Labels(x=places[0], y=idle, text=[guess], color=MUTED, anchor="start", dy=13, spread=True)
    ]
    for n, trace in enumerate(traces):
        style, column = learner_style(trace.learner), f"{trace.learner.key}_loss"
        data[column] = losses[:, n]
        heights = np.minimum(losses[:, n], 1e3 * top)
        lines.append(Curve(x=places, y=heights, color=style.color, width=5, outcome=True))
        lines.append(replace(symbol_at("place", column, style), size=22))
        name = trace.learner.label.replace("«", "")  # that sign would open a slot
        label = Labels(
            x="place",
            y=f"label_y[{n}]",
            text=f"{name} «{column}»",
            color=style.color,
            anchor="start",
            dx=8,
            scale=1.4 if len(traces) <= _MOST_IN_LARGE_TYPE else 1.0,
            spread=True,
            outcome=True,
        )
        labels.append(replace(label, dy=-27, when=f"below[{n}]"))
        labels.append(replace(label, dy=27, when=f"!below[{n}]"))
    series, marks = [level(idle, x.range or ())], [*lines, *labels]
    return chart(title, series, x, y, name="loss", marks=marks, cursor="place", size=2.3), data


def _loss_axis(label: str, losses: Floats, idle: float, log: bool) -> Axis:
    """It ends a little above `idle`, the loss of predicting 0. A larger loss is an arrow.

    It is logarithmic and holds every loss if asked, or if a whole line would be out of sight.
    """
    top = min(1.6 * idle, 1e290) or 1.0
    finite = losses[losses < np.inf]
    if log or (losses > top).all(axis=0).any():
        powers = np.log10(np.append(finite[finite > 0], [top / 2, top]))
        low, high = (10**end for end in padded(powers.clip(-250, 250)))
        return Axis(f"{label} (log scale)", log=True, range=(low, high))
    low, high = padded(np.minimum(losses, top), idle, idle / 2, share=0.25)
    return Axis(label, range=(max(low, 0.0) if finite.min() >= 0 else low, min(high, top)))
