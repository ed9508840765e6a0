"""A few rounds' predictions after a change, drawn over those before it."""

import math
from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.names import named
from olviz.kit.drawing.style import INK, learner_style
from olviz.player import markup as m
from olviz.player.marks import Points
from olviz.player.scene import Column, Columns, Row, Scale, Sketch
from olviz.views.invariance.findings import Finding, by_frame

WINDOW = 20
"""So many rounds' predictions are drawn at a time."""
_MOST_ACROSS = 4


def scores(trace: Trace) -> Floats:
    """One prediction a round to draw: ŷ, or of K scores that of the true class."""
    if trace.predictions.ndim == 1:
        return trace.predictions
    return np.asarray(trace.predictions[np.arange(trace.stream.T), trace.stream.y.astype(int)])


def windows(ends: Ints, T: int) -> Ints:
    """For each frame, the rounds to draw: those up to its end, or else the first."""
    width = min(WINDOW, T)
    return np.maximum(ends, width)[:, None] + np.arange(1 - width, 1)


def predictions(
    originals: Sequence[Trace],
    findings: Sequence[Sequence[Finding]],
    rounds: Ints,
    afters: Sequence[Floats],
) -> tuple[Column, Columns]:
    """The panel "predictions" and its columns: rings before the change, and dots after it.

    `rounds` is from `windows`, and `afters` has each learner's new predictions in those rounds.
    """
    places = rounds.astype(float)
    data = {"rounds": places, "left": places[:, 0] - 0.7, "right": places[:, -1] + 0.7}
    label = "true class's score" if originals[0].stream.K > 1 else "prediction"
    sketches = []
    for original, own, after in zip(originals, findings, afters, strict=True):
        key, color = original.learner.key, learner_style(original.learner).color
        before, now = f"{key}_before", f"{key}_scores"
        data |= {before: scores(original)[rounds - 1], now: after}
        marks = [
            Points(x="rounds", y=before, color=INK, hollow=True, size=19, name="before"),
            Points(x="rounds", y=now, color=color, pinned=True, outcome=True, name="after"),
        ]
        title = f"{named(original.learner)}: {m.outcome(by_frame([f.verdict for f in own]))}"
        x, y = Scale("left", "right", "round"), Scale(*padded(0, scores(original)), label)
        sketches.append(Sketch(title=title, x=x, y=y, marks=marks))
    across = min(math.ceil(len(sketches) / 2), _MOST_ACROSS)
    rows = [Row(sketches[n : n + across]) for n in range(0, len(sketches), across)]
    return Column(rows, size=1.5, name="predictions"), data
