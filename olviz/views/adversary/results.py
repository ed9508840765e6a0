"""How the game stands: the score, and the regret under the bound."""

from dataclasses import replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import Learner
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.drawing.style import BOUND_DASH, DOTTED, GOLD, GRID, MUTED, learner_style
from olviz.learners.kt import KT
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Panel, Scale, Sketch, Text
from olviz.theory.verdict import AHEAD, BROKEN, EMPTY, NO_BOUND, WITHIN
from olviz.views.adversary.score import Score
from olviz.views.adversary.words import rules

_FULL = 1.15
"""The share of the bound at which the score's bar ends."""


@np.errstate(all="ignore")
def score_columns(score: Score | None, rounds: Ints) -> dict[str, Floats]:
    """The score and its parts in these rounds. A new game has a single frame."""
    if not score:
        nothing: dict[str, float] = {"share": 0, "filled": 0, "verdict": EMPTY}
        nothing |= dict.fromkeys(("u", "regret", "bound", "average", "best"), np.nan)
        return {name: np.array([value]) for name, value in nothing.items()}
    rows, names = rounds - 1, ("u", "regret", "bound", "share", "verdict")
    data = {name: getattr(score, name)[rows] for name in names}
    data["best"] = np.fmax.accumulate(score.share)[rows].clip(0, _FULL)
    data["filled"] = data["share"].clip(0, _FULL)
    data["average"] = data["regret"] / rounds
    data["running"] = np.isfinite(data["regret"])
    if isinstance(score.trace.learner, KT):
        data["bankrupt"] = score.trace.inspect(rounds, ["wealth_after"])["wealth_after"][:, 0] < 0
    return data


def score_bar(learner: Learner, score: Score | None) -> Panel:
    """Regret as a share of the bound."""
    if not learner.theorem:
        told = m.paragraph("A good learner's regret per round goes to 0.")
        return Text(told, size=0, name="score", wide=True)
    marks: list[Mark] = [
        Boxes(x=0, x2=1, y=0, y2=1, color=GRID),
        Boxes(x=0, x2="filled", y=0, y2=1, color=learner_style(learner).color),
        Segments(x=1, x2=1, y=-0.3, y2=1.3, dash=BOUND_DASH, width=3),
        Labels(x=1, y=0.5, text=["bound"], anchor="start", dx=6),
        Points(x="best", y=0.5, color=GOLD, symbol="star", size=18, name="your best so far"),
    ]
    unmet = f": the bound assumes that {score.failed.words}" if score and score.failed else ""
    title = m.when(f"verdict={WITHIN}|{BROKEN}", "Score: «share:%» of the bound")
    title += m.when(f"verdict={AHEAD}", "Score: below 0")
    title += m.when(f"verdict={EMPTY}", "No score yet")
    title += m.when(f"verdict={NO_BOUND}", f"No score{unmet}")
    x = Scale(0, _FULL, ticks=[(share / 100, f"{share}%") for share in range(0, 101, 25)])
    y = Scale(-0.3, 1.3, ticks=[])
    return Sketch(title=title, x=x, y=y, marks=marks, size=0.35, name="score", wide=True)


def regret_so_far(learner: Learner, score: Score | None) -> Panel:
    """Each round's regret and bound, against that round's own u. Before round 1, the rules."""
    if not (score and score.last_report):
        return Text(rules(learner), name="regret")
    bound = score.bound if np.isfinite(score.bound).any() else None
    report = replace(score.last_report, regret=score.regret, bound=bound)
    title = f"Regret against the {'hardest' if learner.theorem else 'best'} u found so far"
    if not score.failed:
        return regret_chart(title, report)
    # The scale must suit the rounds before the assumption failed too, and there the bound ends.
    before = replace(report, regret=score.regret[: score.covered + 1])
    sketch = regret_chart(title, report, beside=[before])
    marks = [
        replace(mark, value="") if isinstance(mark, Curve) and mark.term == "bound" else mark
        for mark in sketch.marks
    ]
    t, name = score.covered + 1, "assumption broken"
    broken = Segments(x=t, x2=t, y=-np.inf, y2=np.inf, color=MUTED, dash=DOTTED, name=name)
    return replace(sketch, marks=[broken, *marks])
