"""Each learner's mean loss at every position of a slider."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import zero_prediction_loss
from olviz.kit.drawing.charts import Axis, chart, line, padded
from olviz.kit.drawing.style import DOTTED, MUTED, Style, learner_style
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark, Points
from olviz.player.scene import Chart, Columns
from olviz.streams.stream import Stream
from olviz.views.invariance.changes import Change

_MOST_IN_LARGE_TYPE = 3


def amounts_axis(change: Change, stream: Stream) -> tuple[Axis, Floats]:
    """The x axis that a change's slider moves along, and each amount's place on it."""
    amounts = change.amounts
    places = np.log10(amounts) if change.multiplies else amounts
    ticks = dict(zip(places[::10].tolist(), map(m.number, amounts[::10]), strict=True))
    return Axis(change.axis(stream), range=padded(places, share=0.04), ticks=ticks), places


def loss_chart(
    title: str, traces: Sequence[Trace], losses: Floats, x: Axis, places: Floats, log: bool
) -> tuple[Chart, Columns]:
    """The panel "loss" and its columns. `losses` is (positions, learners)."""
    idle = zero_prediction_loss(traces[0])
    y = _loss_axis(f"mean {traces[0].loss} loss of a whole run", losses, idle, log)
    top = y.range[1] if y.range else 1.0
    guess = {"logistic": "tossing a coin", "softmax": "guessing"}.get(
        traces[0].loss, "predicting 0"
    )
    level = line([idle, idle], Style(MUTED, DOTTED), x=x.range, width=2, hoverinfo="skip",
                 hovertemplate=None)  # fmt: skip
    data = {"place": places, "losses": losses}
    data["who"] = np.tile(np.arange(len(traces)), (len(places), 1))
    data["label_y"] = np.minimum(losses, 0.97 * top)
    data["below"] = (losses == losses.min(axis=1, keepdims=True)) | (losses > 0.9 * top)

    lines: list[Mark] = []
    labels = [
        Labels(x=float(places[0]), y=idle, text=[guess], color=MUTED, anchor="start", dy=13,
               spread=True)
    ]  # fmt: skip
    scale = 1.4 if len(traces) <= _MOST_IN_LARGE_TYPE else 1.0
    for n, trace in enumerate(traces):
        style, column = learner_style(trace.learner), f"{trace.learner.key}_loss"
        data[column] = losses[:, n]
        heights = np.minimum(losses[:, n], 1e3 * top)
        lines += [
            Curve(x=places, y=heights, color=style.color, width=5, outcome=True),
            Points(x="place", y=column, color=style.color, symbol=style.symbol, size=22,
                   pinned=True, outcome=True),
        ]  # fmt: skip
        labels += [
            Labels(x="place", y=f"label_y[{n}]", text=f"«who[{n}]:learners» «{column}»", when=when,
                   color=style.color, anchor="start", dx=8, dy=dy, scale=scale, spread=True,
                   outcome=True)
            for when, dy in ((f"below[{n}]", -27), (f"!below[{n}]", 27))
        ]  # fmt: skip
    marks = [*lines, *labels]
    return chart(title, [level], x, y, name="loss", marks=marks, cursor="place", size=2.3), data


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


def learner_words(traces: Sequence[Trace]) -> dict[str, Sequence[str]]:
    """For `Scene.words`: the names in the chart's labels."""
    return {"learners": [trace.learner.label for trace in traces]}
