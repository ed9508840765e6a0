"""What each learner has learnt at every position of a slider, back in the original units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olviz.engine.trace import Trace
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.plane import class_points, offset_boundary
from olviz.kit.drawing.spread import symbol_at
from olviz.kit.drawing.style import FAINT, INK, learner_style
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Mark, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch
from olviz.views.invariance.changes import POSITIONS, Change, typical_sizes
from olviz.views.invariance.reruns import Rerun

Reruns = Sequence[Sequence[Rerun]]
"""For each learner, its run at every position."""
_MOST_WEIGHTS = 4


def model(originals: Sequence[Trace], reruns: Reruns, change: Change) -> tuple[Sketch, Columns]:
    """The panel "model" and its columns: boundaries if the stream is a plane, and else weights."""
    stream = originals[0].stream
    intercept = stream.d == 3 and stream.lowest[2] == stream.highest[2]
    if stream.task == "binary" and (stream.d == 2 or intercept):
        return _boundaries(originals, reruns)
    return _weights(originals, reruns, change)


def _boundaries(originals: Sequence[Trace], reruns: Reruns) -> tuple[Sketch, Columns]:
    stream = originals[0].stream
    reach = 1.05 * np.where(stream.magnitudes > 0, stream.magnitudes, 1.0)[:2]
    names = [
        f"class {'−1' if name == '-1' else shortened(name, 12)}" for name in stream.class_names
    ]
    classes = zip(class_points(stream, opacity=0.6), names, strict=True)
    marks: list[Mark] = [replace(points, name=name) for points, name in classes]
    data = {}
    widths = np.linspace(4, 8, len(originals))[::-1]  # so that no line hides an earlier one
    for trace, runs, width in zip(originals, reruns, widths.tolist(), strict=True):
        key, color = trace.learner.key, learner_style(trace.learner).color
        w = np.array([run.weights for run in runs])
        offsets = np.array([run.offset for run in runs]) + w[:, 2:] @ stream.X[0, 2:]
        data[f"{key}_x"], data[f"{key}_y"] = offset_boundary(w[:, :2], offsets, reach)
        boundary = Curve(x=f"{key}_x", y=f"{key}_y", color=color, width=width, outcome=True)
        marks.append(replace(boundary, name=trace.learner.label))
    x, y = (
        Scale(-end, end, f"{shortened(name)}, in its original unit")
        for name, end in zip(stream.feature_names, reach, strict=False)
    )
    return Sketch(title="The boundary learnt", x=x, y=y, marks=marks, name="model"), data


def _weights(originals: Sequence[Trace], reruns: Reruns, change: Change) -> tuple[Sketch, Columns]:
    """The changed feature's weight and the largest others, each times its feature's typical size.

    Every learner is measured against its own largest, so that a wild one does not flatten the rest.
    """
    stream = change.stream
    w = np.array([[run.weights for run in runs] for runs in reruns]) * typical_sizes(stream)
    largest = np.abs(w[:, POSITIONS // 2]).max(axis=1)
    w /= np.where(largest > 0, largest, 1.0)[:, None, None]
    by_size = np.argsort(-np.nan_to_num(np.abs(w[0, POSITIONS // 2])), kind="stable").tolist()
    shown = sorted(list(dict.fromkeys([change.feature, *by_size]))[:_MOST_WEIGHTS])
    w, at = w[..., shown], shown.index(change.feature)
    before = w[:, POSITIONS // 2]

    band = Boxes(x=at - 0.5, y=-np.inf, x2=at + 0.5, y2=np.inf, color=FAINT, opacity=0.25)
    zero = Segments(x=-np.inf, y=0, x2=np.inf, y2=0, color=FAINT, width=1)
    marks: list[Mark] = [replace(band, name="changed"), zero]
    data = {}
    for n, trace in enumerate(originals):
        style, column = learner_style(trace.learner), f"{trace.learner.key}_weights"
        x = [place + 0.7 * ((n + 0.5) / len(originals) - 0.5) for place in range(len(shown))]
        data[column] = w[n]
        marks += [
            Segments(x=x, y=0, x2=x, y2=column, color=style.color, width=3, outcome=True),
            Points(x=x, y=before[n], color=INK, hollow=True, size=18, name="before"),
            replace(symbol_at(x, column, style), name=trace.learner.label),
        ]
    ticks = [(float(n), shortened(stream.feature_names[i], 8)) for n, i in enumerate(shown)]
    label = "feature" if len(shown) == stream.d else f"{len(shown)} of {stream.d:,} features"
    of_class = f" for “{m.escape(shortened(stream.class_names[0], 14))}”" if stream.K > 1 else ""
    return Sketch(
        title=f"The weights learnt{of_class}",
        x=Scale(-0.5, len(shown) - 0.5, label, ticks=ticks),
        y=Scale(*padded(0, before, share=0.3), "weight × typical size, as a share of the largest"),
        marks=marks,
        name="model",
    ), data
