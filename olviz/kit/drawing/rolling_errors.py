"""The rolling error of each learner and baseline of a comparison."""

from dataclasses import replace
from typing import Any

import numpy as np

from olviz.experiments.compare.table import Comparison, Entry
from olviz.kit.drawing.charts import Axis, chart, extent, line, padded, rounds_axis
from olviz.kit.drawing.style import DOTTED, HUES, INK, MUTED, Style, learner_style
from olviz.player.marks import Boxes
from olviz.player.scene import Chart
from olviz.wording import counted

_BOLD = 2
"""So many of the best learners get thick lines."""


def entry_style(entry: Entry, comparison: Comparison) -> Style:
    """A baseline is grey and dotted. A second learner of one kind takes another colour."""
    if entry.learner is None:
        return Style(INK if entry.name == "last value" else MUTED, DOTTED)
    alike = [other for other in comparison.entries if type(other.learner) is type(entry.learner)]
    place = alike.index(entry)
    return Style(HUES[(place - 1) % len(HUES)]) if place else learner_style(entry.learner)


def rolling_chart(comparison: Comparison, title: str, **panel: Any) -> Chart:
    """The axis fits the baselines and the best learner, so a far worse one leaves at the top."""
    scoring, ranking = comparison.scoring, comparison.ranking
    learners = [entry for entry in ranking if entry.learner]
    regression = scoring.stream.task == "regression"
    series, in_sight, others = [], [], []
    for entry in comparison.entries:
        if entry.rolling is None:
            continue
        curve = entry.rolling * (1 if regression else 100)
        width = 3.0
        if entry.learner:
            width = 4 if entry in learners[:_BOLD] else 1.5
        style = entry_style(entry, comparison)
        series.append(line(curve, style, entry.name, x=scoring.window_ends, width=width))
        if entry.learner is None or entry is learners[0]:
            in_sight.append(curve)
        else:
            others.append(curve)
    top = extent(*in_sight)[1]
    in_sight += [curve[curve <= top] for curve in others]
    what = "error" if regression else "% mistakes"
    y = Axis(f"{what} in the last {counted(scoring.window, 'row')}", range=padded(*in_sight))
    x = replace(rounds_axis(scoring.stream.T), label="row")
    marks = []
    if first := scoring.unscored:
        name = f"rates chosen on the first {counted(first, 'row')}, not scored"
        marks = [Boxes(x=0, x2=first, y=-np.inf, y2=np.inf, color=MUTED, opacity=0.2, name=name)]
    return chart(title, series, x, y, marks=marks, **panel)
