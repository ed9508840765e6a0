"""Two shortcuts that fail where a weight reaches 0: PA's straight step, and that step clipped."""

from dataclasses import replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.loop import Entries
from olviz.engine.recorder import recorder
from olviz.engine.rows import update_rows
from olviz.kit.drawing.plane import between, label, point
from olviz.kit.drawing.style import learner_style
from olviz.learners.pa import PA
from olviz.player.marks import Mark
from olviz.player.markup import outcome, table
from olviz.player.scene import Columns, Text
from olviz.views.projection.solving import Problem

_RULES = {
    "exact": "exact (pivots, sorting or bisection)",
    "approximate": "clipped at 0 (approximate)",
    "pa": "straight step (PA)",
}


@np.errstate(all="ignore")
def landings(problem: Problem, y: Floats) -> Columns:
    """Where the exact update and each shortcut take the weights, for each target."""
    rule, w, x = problem.learner, problem.w, problem.x
    ends = {
        name: Problem(replace(rule, solver=solver), w, x).solve(y).W_after
        for name, solver in (("exact", "sort"), ("approximate", "approximate"))
    }
    pa, rows = PA(variant=rule.variant, C=rule.C, epsilon=rule.epsilon), np.arange(len(y))
    ends["pa"] = np.tile(w, (len(y), 1))
    update_rows(pa, ends["pa"], x[None], Entries(rows, 0 * rows, y), rows, recorder(0, 0))
    data = dict(ends)
    for name, weights in ends.items():
        cancelled = np.abs(weights @ x) < 1e-14 * (np.abs(weights) @ x)  # 0, but for rounding
        data[f"{name}_after"] = np.where(cancelled, 0, weights @ x)
        data[f"{name}_moved"] = np.hypot.reduce(weights - w, axis=1, initial=0)
        data[f"{name}_negative"] = (weights < 0).sum(axis=1)
    return data


def shortcut_table() -> Text:
    rows = [
        [name, f"«{rule}_after»", f"«{rule}_moved»", f"«{rule}_negative»"]
        for rule, name in _RULES.items()
    ]
    compared = table(["update", "predicts", "moves w by", "negative weights"], rows)
    return Text(outcome(compared), "Three ways to update", name="rules solvers")


def shortcut_marks() -> list[Mark]:
    """The shortcuts in the plane of two weights, for those targets at which they fail."""
    marks = [
        between("w", "pa"),
        point("pa", symbol="diamond", size=15),
        point("approximate", symbol="square", size=17, hollow=True),
        label("pa", "straight step", anchor="start", dx=16, dy=-6),
        label("approximate", "clipped at 0", anchor="end", dx=14, dy=22),
    ]
    color = learner_style(PA()).color
    return [replace(mark, color=color, when="pa_negative", outcome=True) for mark in marks]
