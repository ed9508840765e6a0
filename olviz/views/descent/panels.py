"""The columns that both pictures of gradient descent have, and the panels that a link can pick."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.regret import comparator_notes, regret_columns, statement
from olviz.kit.drawing.style import GREEN
from olviz.kit.drawing.thinning import held_rounds, peaks
from olviz.learners.ogd import OGD
from olviz.player import markup as m
from olviz.player.marks import Curve, Mark, Segments
from olviz.player.scene import Columns, Panel, Row, Scale, Sketch, Text
from olviz.player.typeset import pseudocode
from olviz.theory.regret import Report
from olviz.views.descent.planes import COLOR, Planes
from olviz.views.descent.proof import distances_by_round, inequality, inequality_columns

_NUMBERS_A_ROUND = 230


def planes_of(report: Report, drawn: list[int], context: Context) -> Planes:
    """The run in the rounds that a scene can hold, around the wanted one."""
    numbers = _NUMBERS_A_ROUND + report.trace.stream.d
    return Planes(report, drawn, held_rounds(report.trace.finite_rounds, context.frame, numbers))


def round_columns(planes: Planes) -> Columns:
    report, trace, rows = planes.report, planes.trace, planes.rounds - 1
    data: dict[str, Any] = {"guess": trace.predictions[rows], "y": trace.stream.y[rows]}
    data |= {"loss": trace.losses[rows], "g": trace.gradients[rows]}
    data["total"] = np.cumsum(trace.losses)[rows]
    data["of_u"] = np.cumsum(report.comparator_losses)[rows]
    data["eta"] = np.full(len(rows), cast(OGD, trace.learner).eta)
    regrets = regret_columns(report, planes.rounds)
    return {**data, **regrets, **planes.columns(), **inequality_columns(planes)}


def other_panels(planes: Planes) -> list[Panel]:
    report = planes.report
    return [
        Row([planes.turning_line(name="data"), _rule(report)], height=400),
        Row([planes.line_of_u(name="rival"), _totals(report)], height=400),
        Row([planes.distances(name="triangle"), inequality("inequality")], height=400),
        replace(distances_by_round(report), name="telescope", height=340),
    ]


def _rule(report: Report) -> Text:
    """The rule, this round's numbers, and the bound."""
    words = pseudocode((line, "") for line in report.trace.learner.pseudocode)
    numbers = ["«at:int»", "«guess»", "«y»", "«g»", "(«free»)", "«length»", "(«w_after»)"]
    if report.trace.stream.d <= 2:
        words += m.outcome(m.table(["round", "ŷ", "y", "g", "v", "‖v‖", "new w"], [numbers]))
    words += statement(report.theorem) if report.theorem else ""
    return Text(words + comparator_notes([report]), "The rule", name="rule")


def _totals(report: Report) -> Sketch:
    """The learner's total loss and that of u. The gap between them is the regret."""
    ours, theirs = np.cumsum(report.trace.losses), np.cumsum(report.comparator_losses)
    t = np.arange(1, len(ours) + 1, dtype=np.float64)
    marks: list[Mark] = [
        Curve(x=t[peaks(y)], y=y[peaks(y)], color=color, width=4, name=name, until="at")
        for y, color, name in ((theirs, GREEN, "fixed u"), (ours, COLOR, "OGD"))
    ]
    gap: Any = {"x": "at", "y": "of_u", "x2": "at", "y2": "total"}
    marks.append(Segments(**gap, width=6, name="regret", term="regret"))
    x, y = Scale(0, len(ours), "round"), Scale(*padded(0, ours, theirs), "total loss so far")
    title = "Total loss. The gap is " + m.outcome("«regret»")
    return Sketch(name="totals", title=title, x=x, y=y, marks=marks)
