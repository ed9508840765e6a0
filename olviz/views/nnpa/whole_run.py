"""A whole run of NN-PA at a glance: its cases and its errors. Each reads every round."""

import numpy as np

from olviz.engine.trace import Trace
from olviz.kit.drawing.charts import Axis, chart, line, rounds_axis
from olviz.kit.drawing.style import CASES, Style, learner_style
from olviz.kit.update.number_line import CASE_COLORS
from olviz.player.scene import Chart


def case_counts(trace: Trace) -> Chart:
    """How many rounds so far were of each case."""
    cases, x = trace.record["case"][: trace.finite_rounds], rounds_axis(trace.stream.T)
    series = [
        line(np.cumsum(cases == case), Style(CASE_COLORS[case]), name)
        for case, name in enumerate(CASES)
    ]
    y, name = Axis("rounds so far"), "timeline totals"
    return chart("The cases", series, x, y, name=name, cursor="at", reveal=True, height=240)


def errors(trace: Trace) -> Chart:
    """How far off the predictions are. Noise in the targets is left out, where that is known."""
    stream, clean, target = trace.stream, trace.stream.y, "target"
    if stream.true_weights is not None:
        clean, target = stream.X @ stream.true_weights, "noiseless target"
    series = [line(np.abs(trace.predictions - clean), learner_style(trace.learner), width=2)]
    title = f"How far each prediction is from the {target}"
    y = Axis("distance", range=(0, 3 * float(np.median(np.abs(clean))) or 1.0))
    return chart(title, series, rounds_axis(stream.T), y, name="error", height=300)
