"""The KKT conditions of NN-PA's update (the supplement's Eq. 17 to 19, and Eq. 21 for slack).

The problem is convex, so weights that meet them all are its solution, however they were found.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.kit.context import Context
from olviz.kit.drawing.style import GREEN, RED
from olviz.kit.update.updates import Updates
from olviz.kit.view import Shown
from olviz.losses import LOSSES
from olviz.player.markup import aside, number, outcome, paragraph, table, tint, when
from olviz.player.scene import Columns, Row, Text
from olviz.player.typeset import tex
from olviz.views.projection.plane import space
from olviz.views.projection.settings import UpdateView

_TOLERANCE = 1e-9
_HOLDS, _FAILS = tint("✓", GREEN), tint("✗", RED)
_VERDICT = (
    when("optimal", "All the KKT conditions hold, so the new weights are the exact solution.")
    + when("!optimal&!infeasible", "A KKT condition fails, so this is not the exact solution.")
    + when("infeasible", "With x = 0 no weights fit the example, so there is no solution.")
)


@dataclass(frozen=True, kw_only=True)
class Conditions(UpdateView):
    """Where the weights land, beside the conditions that show it to be the solution."""

    def compute(self, context: Context) -> Shown:
        updates, held = self.updates(context)
        pictures, of_space = space(updates)
        conditions, columns = kkt_panel(updates)
        stage = Row([*pictures, conditions])
        return self.shown(updates, held, _VERDICT, stage, {**of_space, **columns})


class _Condition(NamedTuple):
    formula: str
    residual: Floats
    size: Floats
    """That of the numbers which the residual was computed from."""


@np.errstate(all="ignore")
def kkt_panel(updates: Updates) -> tuple[Text, Columns]:
    """The panel "conditions", with a row for each."""
    conditions, multipliers = _conditions(updates)
    residuals = np.column_stack([condition.residual for condition in conditions.values()])
    sizes = np.column_stack([condition.size for condition in conditions.values()])
    holds = np.abs(residuals) <= _TOLERANCE * sizes
    rows = []
    for n, (name, condition) in enumerate(conditions.items()):
        verdict = when(f"holds[{n}]", _HOLDS) + when(f"!holds[{n}]", _FAILS)
        rows.append([name, tex(condition.formula), f"{verdict}&nbsp;«residual[{n}]:2»"])
    meanings = (
        "θ = <b>«theta:6»</b> pushes the prediction down and κ = <b>«kappa:6»</b> pushes it up. "
        + when("mu", "A multiplier μⱼ &gt; 0 holds weight j at 0, for j in <b>«mu:set»</b>.")
        + ("" if updates.learner.variant == "plain" else " The slack is ξ = <b>«xi»</b>.")
    )
    note = f"w′ is w after the update. A residual under {number(_TOLERANCE)} of its terms is 0."
    words = paragraph(meanings) + table(["", "condition", "residual"], rows) + aside(note)
    panel = Text(outcome(words), "Is it the solution? The KKT conditions", name="conditions")
    optimal = np.asarray(holds.all(axis=1))
    return panel, {**multipliers, "residual": residuals, "holds": holds, "optimal": optimal}


def _conditions(updates: Updates) -> tuple[dict[str, _Condition], Columns]:
    """The conditions by name, and the multipliers μ of w′ ≥ 0 and the slack ξ that they hold."""
    variant, epsilon, C = updates.learner.variant, updates.learner.epsilon, updates.learner.C
    w, x, y, new = updates.W[0], updates.X[0], updates.y, updates.W_after
    theta, kappa = updates.record["theta"], updates.record["kappa"]
    step, after = (theta - kappa)[:, None] * x, new @ x
    outside = LOSSES["absolute"].value(after, y, epsilon)
    level, length = w @ x + y + epsilon, np.maximum(np.abs(step), w).max(axis=1)
    mu = np.maximum(step - w, 0)
    xi = {
        "plain": np.zeros(len(y)),
        "I": np.where(outside > _TOLERANCE / 10 * level, outside, 0.0),
        "II": (theta + kappa) / (2 * C),
    }[variant]
    less = r"- \epsilon" if variant == "plain" else r"- \epsilon - \xi"
    moved = np.abs(new - w + step - mu).max(axis=1)
    violation = np.maximum(np.maximum(outside - xi, 0), -new.min(axis=1))
    above, below = after - y - epsilon - xi, y - after - epsilon - xi
    conditions = {
        "stationarity": _Condition(r"w'_j = w_j - (\theta - \kappa) x_j + \mu_j", moved, length),
        "feasibility": _Condition(rf"w' \ge 0, \; |w' \cdot x - y| {less} \le 0", violation, level),
        "Eq. 17": _Condition(r"w'_j \mu_j = 0", (new * mu).max(axis=1), length * length),
        "Eq. 18": _Condition(rf"\theta (w' \cdot x - y {less}) = 0", theta * above, theta * level),
        "Eq. 19": _Condition(rf"\kappa (y - w' \cdot x {less}) = 0", kappa * below, kappa * level),
    }
    if variant == "I":
        unspent = C - theta - kappa
        conditions["slack"] = _Condition(r"\xi (C - \theta - \kappa) = 0", xi * unspent, xi * C)
    return conditions, {"mu": mu, "xi": xi}
