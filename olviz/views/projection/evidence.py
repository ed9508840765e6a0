"""Why an update is the solution: its KKT conditions, and what other solvers and rules give."""

import numpy as np

from olviz.kit.drawing.style import GREEN, RED
from olviz.learners.nnpa import NNPA
from olviz.learners.solvers import SOLVERS
from olviz.player.markup import aside, number, outcome, paragraph, table, tint, when
from olviz.player.scene import Columns, Text
from olviz.player.typeset import tex
from olviz.views.projection.kkt import TOLERANCE, Certificate
from olviz.views.projection.updates import Updates, solve


def kkt_columns(certificate: Certificate) -> Columns:
    conditions = certificate.conditions
    return {
        "mu": certificate.mu,
        "xi": certificate.xi,
        "optimal": certificate.optimal,
        "residual": np.column_stack([condition.residual for condition in conditions]),
        "holds": np.column_stack([condition.holds for condition in conditions]),
    }


def solver_columns(updates: Updates) -> Columns:
    """The same updates by each solver."""
    solved = [solve(updates.problem.with_solver(solver), updates.y) for solver in SOLVERS]
    return {
        "theta_by_solver": np.column_stack([each.record["theta"] for each in solved]),
        "steps_by_solver": np.column_stack([each.search.count for each in solved]),
    }


def kkt_panel(certificate: Certificate, learner: NNPA) -> Text:
    rows = [
        [
            condition.name,
            tex(condition.formula),
            f"«residual[{n}]:2»",
            when(f"holds[{n}]", tint("✓&nbsp;holds", GREEN))
            + when(f"!holds[{n}]", tint("✗&nbsp;fails", RED)),
        ]
        for n, condition in enumerate(certificate.conditions)
    ]
    multipliers = (
        "θ = <b>«theta:6»</b> pushes the prediction down and κ = <b>«kappa:6»</b> pushes it up. "
        + when("mu", "A multiplier μⱼ &gt; 0 holds weight j at 0, for j in <b>«mu:set»</b>.")
        + ("" if learner.variant == "plain" else " The slack is ξ = <b>«xi»</b>.")
    )
    verdict = when("optimal", "All hold, and the problem is convex, so w′ is its solution.")
    verdict += when("!optimal&!infeasible", "Not all hold, so this w′ is not the exact solution.")
    verdict += when("infeasible", "With x = 0 no weights are feasible.")
    html = (
        paragraph(multipliers)
        + table(["", "condition", "residual", ""], rows)
        + paragraph(f"<b>{verdict}</b>")
        + aside(
            f"w′ is w after the update. A residual under {number(TOLERANCE)} of its terms is 0."
        )
    )
    return Text(
        outcome(html), title="Is it the solution? The KKT conditions", size=1.2, name="conditions"
    )


def solvers_panel() -> Text:
    rows = [
        [name, f"«theta_by_solver[{n}]:12»", f"«steps_by_solver[{n}]:int»"]
        for n, name in enumerate(SOLVERS.values())
    ]
    html = table(["solver", "step θ", "iterations"], rows)
    html += aside("Only a prediction that is too high needs a search. Otherwise θ = 0.")
    return Text(outcome(html), title="Every solver on this problem", name="solvers")


def coordinates_panel(d: int) -> Text:
    def row(name: str, column: str) -> list[str]:
        cells = [f"«{column}[{j}]:4»" for j in range(d)]
        if column == "ratios":
            cells = [when(f"x[{j}]", cell) for j, cell in enumerate(cells)]
        return [name, *(map(outcome, cells) if column in ("w_after", "mu") else cells)]

    names = {
        "w": "weight w",
        "x": "example x",
        "ratios": "ratio w/x",
        "w_after": "new weight w′",
        "mu": "multiplier μ",
    }
    header = ["feature j", *map(str, range(1, d + 1))]
    html = table(header, [row(name, column) for column, name in names.items()])
    return Text(f'<div class="ol-wide">{html}</div>', title="Feature by feature", name="numbers")


def rules_panel() -> Text:
    rules = {
        "exact": "exact",
        "approximate": "clipped at 0 (approximate)",
        "pa": "straight step (PA)",
    }
    rows = [
        [name, f"«{rule}_after»", f"«{rule}_moved»", f"«{rule}_negative»"]
        for rule, name in rules.items()
    ]
    compared = table(["update", "predicts", "moves w by", "negative weights"], rows)
    return Text(outcome(compared), "Three ways to update", name="rules")
