"""Regret divided by the number of rounds."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import regret_chart, regret_columns, regret_scale
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.theory.regret import Report
from olviz.theory.verdict import NO_BOUND
from olviz.views.regret.comparison import ComparedLearners
from olviz.views.regret.scene import scene_around, split_bound, while_running


@dataclass(frozen=True, kw_only=True)
class RegretPerRound(ComparedLearners):
    """Regret and bound, each divided by the rounds so far. A good learner's tend to 0."""

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, title = _per_round(comparison.focus), f"Regret per round {comparison.against}"
        others = [_per_round(other) for other in comparison.others]
        picture = regret_chart(title, focus, "average_", others=others)

        # Everything starts high and falls, so the first twentieth may leave the picture.
        skipped = focus.trace.finite_rounds // 20
        y = regret_scale([_per_round(report, skipped) for report in comparison.on_scale])
        y = replace(y, label=y.label.replace("regret", "regret ÷ rounds so far"))

        told = f"By round «at:int», {named(focus)} has regret <b>«average_regret»</b> per round"
        told += m.when(f"!verdict={NO_BOUND}", ", and its bound allows «average_bound»") + "."
        headline = while_running(focus, told)
        rounds = split_bound(comparison, context)[0]
        columns = regret_columns(focus, rounds, "average_")
        for other in others:
            columns |= regret_columns(other, rounds, f"{other.trace.learner.key}_average_")
        return scene_around(replace(picture, y=y), headline, comparison, context, columns=columns)


def _per_round(report: Report, skipped: int = 0) -> Report:
    t = np.arange(1, len(report.regret) + 1)
    bound = None if report.bound is None else (report.bound / t)[skipped:]
    return replace(report, regret=(report.regret / t)[skipped:], bound=bound)
