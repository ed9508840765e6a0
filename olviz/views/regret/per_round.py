"""Regret divided by the number of rounds."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import regret_chart, regret_scale
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.theory.regret import Report
from olviz.theory.verdict import NO_BOUND
from olviz.views.regret.comparison import ComparisonView
from olviz.views.regret.growth import without_runaways
from olviz.views.regret.panels import against, around, while_running


@dataclass(frozen=True, kw_only=True)
class RegretPerRound(ComparisonView):
    """Regret and bound, each divided by the rounds so far. A good learner's tend to 0."""

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, others = comparison.focus, [_per_round(other) for other in comparison.others]
        title = f"Regret per round {against(comparison)}"
        picture = regret_chart(title, _per_round(focus), "average_", others=others)

        # Everything starts high and falls, so the first twentieth may leave the picture.
        skipped = focus.trace.finite_rounds // 20
        held = without_runaways(comparison.reports, focus)
        y = regret_scale([_per_round(report, skipped) for report in held])
        y = replace(y, label=y.label.replace("regret", "regret ÷ rounds so far"))

        told = f"By round «at:int», {named(focus)} has regret <b>«average_regret»</b> per round"
        told += m.when(f"!verdict={NO_BOUND}", ", and its bound allows «average_bound»") + "."
        return around(replace(picture, y=y), while_running(focus, told), comparison, context)


def _per_round(report: Report, skipped: int = 0) -> Report:
    t = np.arange(1, len(report.regret) + 1)
    bound = None if report.bound is None else (report.bound / t)[skipped:]
    return replace(report, regret=(report.regret / t)[skipped:], bound=bound)
