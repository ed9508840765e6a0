"""The columns that both pictures of gradient descent have, and the panels that a link can pick."""

from dataclasses import replace

import numpy as np

from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.regret import comparator_notes, regret_columns, statement
from olviz.kit.drawing.style import GREEN
from olviz.kit.drawing.thinning import peaks
from olviz.player.marks import Curve, Mark, Segments
from olviz.player.markup import outcome, table
from olviz.player.scene import Columns, Panel, Row, Scale, Sketch, Text
from olviz.player.typeset import pseudocode
from olviz.theory.regret import Report
from olviz.views.descent.planes import COLOR, Planes
from olviz.views.descent.proof import distances_by_round, inequality, inequality_columns


def round_columns(planes: Planes) -> Columns:
    report, trace, rows = planes.report, planes.trace, planes.rounds - 1
    return {
        "guess": trace.predictions[rows],
        "y": trace.stream.y[rows],
        "loss": trace.losses[rows],
        "g": trace.gradients[rows],
        "total": np.cumsum(trace.losses)[rows],
        "of_u": np.cumsum(report.comparator_losses)[rows],
        **regret_columns(report, planes.rounds),
        **planes.columns(),
        **inequality_columns(planes),
    }


def other_panels(planes: Planes) -> list[Panel]:
    report = planes.report
    return [
        Row([planes.turning_line(), _rule(report)], height=400),
        Row([planes.line_of_u(), _totals(report)], height=400),
        Row([planes.distances(), inequality()], height=400),
        replace(distances_by_round(report), name="telescope", height=340),
    ]


def _rule(report: Report) -> Text:
    """The rule, this round's numbers, and the bound."""
    words = pseudocode((line, "") for line in report.trace.learner.pseudocode)
    numbers = ["«at:int»", "«guess»", "«y»", "«g»", "(«free»)", "«length»", "(«w_after»)"]
    if report.trace.stream.d <= 2:
        words += outcome(table(["round", "ŷ", "y", "g", "v", "‖v‖", "new w"], [numbers]))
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
    marks.append(
        Segments(x="at", y="of_u", x2="at", y2="total", width=6, name="regret", term="regret")
    )
    x, y = Scale(0, len(ours), "round"), Scale(*padded(0, ours, theirs), "total loss so far")
    title = "Total loss. The gap is " + outcome("«regret»")
    return Sketch(name="totals", title=title, x=x, y=y, marks=marks)
