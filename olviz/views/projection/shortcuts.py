"""Two shortcuts that fail where a weight reaches 0: PA's straight step, and that step clipped."""

from dataclasses import replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.loop import Entries
from olviz.engine.recorder import recorder
from olviz.engine.rows import update_rows
from olviz.kit.drawing.style import learner_style
from olviz.learners.pa import PA
from olviz.player.marks import Labels, Mark, Points, Segments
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
    ends["pa"], rows = np.tile(w, (len(y), 1)), np.arange(len(y))
    pa, entries = (
        PA(variant=rule.variant, C=rule.C, epsilon=rule.epsilon),
        Entries(rows, 0 * rows, y),
    )
    update_rows(pa, ends["pa"], x[None], entries, rows, recorder(0, 0))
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
    straight = Labels(x="pa[0]", y="pa[1]", text="straight step", spread=True)
    clipped = Labels(x="approximate[0]", y="approximate[1]", text="clipped at 0", spread=True)
    marks = [
        Segments(x="w[0]", y="w[1]", x2=straight.x, y2=straight.y),
        Points(x=straight.x, y=straight.y, symbol="diamond", size=15),
        Points(x=clipped.x, y=clipped.y, symbol="square", size=17, hollow=True),
        replace(straight, anchor="start", dx=16, dy=-6),
        replace(clipped, anchor="end", dx=14, dy=22),
    ]
    color = learner_style(PA()).color
    return [replace(mark, color=color, when="pa_negative", outcome=True) for mark in marks]
