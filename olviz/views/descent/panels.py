"""The panels that a link can pick on both tabs of gradient descent, and the numbers of a round."""

from dataclasses import replace
from typing import Any

from olviz.kit.drawing.regret import comparator_notes, regret_columns, statement, total_losses
from olviz.player.markup import outcome, table
from olviz.player.scene import Panel, Row, Text
from olviz.player.typeset import pseudocode
from olviz.theory.regret import Report
from olviz.views.descent.planes import Planes
from olviz.views.descent.proof import distances_by_round, inequality, inequality_columns


def shared_panels(planes: Planes) -> tuple[list[Panel], dict[str, Any]]:
    """The panels, and the columns for them and for the planes."""
    report, trace, rows = planes.report, planes.trace, planes.rounds - 1
    totals, of_totals = total_losses(report, planes.rounds)
    panels = [
        Row([planes.turning_line(), _rule(report)], height=400),
        Row([planes.line_of_u(), totals], height=400),
        Row([planes.distances(), inequality()], height=400),
        replace(distances_by_round(report), name="telescope", height=340),
    ]
    return panels, {
        "guess": trace.predictions[rows],
        "y": trace.stream.y[rows],
        "loss": trace.losses[rows],  # for lessons' goals
        "g": trace.gradients[rows],
        **of_totals,
        **regret_columns(report, planes.rounds),
        **planes.columns(),
        **inequality_columns(planes),
    }


def _rule(report: Report) -> Text:
    """The rule, this round's numbers, and the bound."""
    words = pseudocode((line, "") for line in report.trace.learner.pseudocode)
    d = report.trace.stream.d
    if d <= 2:
        v, new = ("(«free»)", "(«w_after»)") if d == 2 else ("«free[0]»", "«w_after[0]»")
        numbers = ["«at:int»", "«guess»", "«y»", "«g»", v, "«length»", new]
        words += outcome(table(["round", "ŷ", "y", "g", "v", "‖v‖", "new w"], [numbers]))
    words += statement(report.theorem) if report.theorem else ""
    return Text(words + comparator_notes([report]), "The rule", name="rule")
