"""Ordinary Plotly figures, in the app's light style."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.experiments.compare.table import Comparison
from olviz.kit.drawing.charts import Axis, chart, line, plain, rounds_axis
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.rolling_errors import rolling_chart
from olviz.kit.drawing.style import FAINT, HUES, PAPER, Style, bound_style, learner_style
from olviz.kit.drawing.thinning import weight_peaks
from olviz.player.assets import WEB
from olviz.player.scene import Chart
from olviz.theory.regret import Report

_DRAWN = 60
"""Of more weights, those that end up mattering most are drawn."""


def figure(runs: Sequence[object]) -> go.Figure:
    reports = [run for run in runs if isinstance(run, Report)]
    if len(runs) == 1 and isinstance(runs[0], Trace):
        made = _weights(runs[0])
    elif len(runs) == 1 and isinstance(runs[0], Comparison):
        made = rolling_chart(runs[0], runs[0].answer)
    elif runs and len(reports) == len(runs):
        made = _regrets(reports)
    else:
        given = ", ".join(type(run).__name__ for run in runs) or "nothing"
        raise InputError(
            "plot takes one trace from olviz.run, one table from olviz.compare, or one or more "
            f"reports from olviz.regret, each as an argument of its own. It was given {given}."
        )
    title = {"text": plain(made.title), "x": 0.02}
    page = {"title": title, "showlegend": True, "paper_bgcolor": PAPER, "dragmode": "zoom"}
    # The first palette in the style sheet is the light one.
    colors = dict(reversed(re.findall(r"(--ol-\w+): (#\w+)", (WEB / "palette.css").read_text())))
    drawn = go.Figure(_colored({**made.figure, "layout": made.figure["layout"] | page}, colors))
    drawn.update_layout(template="none", margin={"t": 50, "l": 70, "b": 55}, height=400)
    return drawn.update_xaxes(fixedrange=False).update_yaxes(fixedrange=False)


def _weights(trace: Trace) -> Chart:
    stream = trace.stream
    with np.errstate(all="ignore"):
        pulls = np.abs(trace.final_weights.reshape(stream.d, -1) * stream.magnitudes[:, None])
    drawn = np.argsort(-pulls.ravel(), kind="stable")[:_DRAWN].tolist()
    paths = {k: weight_peaks(trace, k) for k in {n % stream.K for n in drawn}}
    named, series = sorted(drawn[: len(HUES)]), []
    for n in sorted(drawn):
        i, k = divmod(n, stream.K)
        style = Style(HUES[named.index(n)] if n in named else FAINT)
        x, y, name = paths[k].rounds[:, i], paths[k].weights[:, i], weight_name(stream, n)
        series.append(line(y, style, name, x=x, width=2, showlegend=n in named))
    some = f" ({len(drawn)} of {pulls.size:,})" if len(drawn) < pulls.size else ""
    title = f"{trace.learner.label}'s weights{some}"
    return chart(title, series, rounds_axis(stream.T), Axis("weight"))


def _regrets(reports: Sequence[Report]) -> Chart:
    series, labels = [], [report.trace.learner.label for report in reports]
    for n, (report, label) in enumerate(zip(reports, labels, strict=True)):
        style, bound = learner_style(report.trace.learner), bound_style(report.trace.learner)
        if labels.count(label) > 1:
            label, style = f"{label} ({n + 1})", Style(HUES[n % len(HUES)])
        series.append(line(report.regret, Style(style.color), label))
        if report.bound is not None:
            dashed = Style(style.color, bound.dash)
            series.append(line(report.bound, dashed, f"{label}: bound", width=2))
    T = max(report.trace.stream.T for report in reports)
    return chart("Regret under its bound", series, rounds_axis(T), Axis("regret"))


def _colored(value: Any, colors: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {k: v if k == "name" else _colored(v, colors) for k, v in value.items()}
    if isinstance(value, list):
        return [_colored(item, colors) for item in value]
    return colors.get(value[4:-1], value) if isinstance(value, str) else value
