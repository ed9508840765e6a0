"""The figure of each exercise. It shows what is given, and gains the answer of each step done."""

import math
from collections.abc import Callable
from typing import Any

from olviz.course.exercises.betting import KTBet
from olviz.course.exercises.bounds import NNPABound, OGDBound, ScInOLBound
from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.lemma1 import NNPAUpdate
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.exercises.regret import ShortGame
from olviz.course.exercises.scinol import ScInOL1Round, ScInOL2Round
from olviz.course.exercises.units import ChangeOfUnit
from olviz.kit.drawing.style import BLUE, GREEN, INK, MUTED, PURPLE
from olviz.player.marks import Mark, Points, Segments
from olviz.player.markup import number
from olviz.player.scene import Scale, Sketch
from olviz.views.practice.attempt import Attempt
from olviz.views.practice.bars import Bar, bars, found
from olviz.views.practice.breakpoints import search_figure
from olviz.views.practice.descent import descent_figure
from olviz.views.practice.plane import ball, move, plane, point
from olviz.views.practice.scinol import round_figure
from olviz.views.practice.tube import update_figure


def figure(attempt: Attempt) -> Sketch:
    return _FIGURES[type(attempt.problem)](attempt.problem, attempt)


def _game(problem: ShortGame, attempt: Attempt) -> Sketch:
    if attempt.knows("total_of_u"):
        totals = (("the learner", "total"), ("u", "total_of_u"), ("regret", "regret"))
        return bars(attempt, "Total losses", [found(attempt, *total) for total in totals])
    rounds, y, of_u = range(1, len(problem.y) + 1), problem.y, attempt.vector("predictions_of_u")
    lefts, rights = ([t + side for t in rounds] for side in (-0.3, 0.3))
    own, others = ([t + side for t in rounds] for side in (-0.12, 0.12))
    marks = [
        Segments(x=lefts, y=y, x2=rights, y2=y, color=GREEN, width=4, name="target y"),
        Points(x=own, y=problem.predictions, color=BLUE, size=16, name="the learner's ŷ"),
        *attempt.after("total", Segments(x=own, y=problem.predictions, x2=own, y2=y, color=BLUE)),
        *attempt.after(
            "predictions_of_u",
            Points(x=others, y=of_u, color=PURPLE, size=16, symbol="diamond", name="u·x"),
        ),
    ]
    values = (*y, *problem.predictions, *of_u)
    return Sketch(
        title="Predictions",
        x=Scale(0.5, len(y) + 0.5, ticks=[(t, f"round {t}") for t in rounds]),
        y=Scale(min(values) - 1, max(values) + 1),
        marks=marks,
    )


def _bet(problem: KTBet, attempt: Attempt) -> Sketch:
    rows = [
        Bar("wealth", problem.wealth),
        found(attempt, "bet w", "w"),
        found(attempt, "new wealth", "wealth"),
    ]
    return bars(attempt, "The bet, as a share of the wealth", rows)


def _change_of_unit(problem: ChangeOfUnit, attempt: Attempt) -> Sketch:
    def factor(label: str, value: float, step: str = "") -> Bar:
        return Bar(label, math.log10(value), step, text=f"× {number(value)}")

    labels = ("M", "G", "θ", "w", "ŷ", "OGD's step")
    rows = [factor("x", problem.factor)]
    for label, step in zip(labels, problem.steps, strict=True):
        old = getattr(problem, step.name)
        rows.append(factor(label, step.answer.number / old if old else 1, step.name))
    return bars(attempt, "The factor on each number, on a log scale", rows)


def _terms(attempt: Attempt) -> list[Bar]:
    terms = (("first term", "first"), ("second term", "second"), ("bound", "bound"))
    return [found(attempt, *term) for term in terms]


def _bound(problem: OGDBound | NNPABound, attempt: Attempt) -> Sketch:
    """The examples and u, except while the terms are being added up."""
    if attempt.knows("first") and attempt.step:
        return bars(attempt, "The bound and its two terms", _terms(attempt))
    radius = problem.radius if isinstance(problem, OGDBound) else 0.0
    longest = max(problem.X, key=lambda x: math.hypot(*x))
    across, up = zip(*problem.X, strict=True)
    marks: list[Mark] = [
        *([ball(radius)] if radius else []),
        Segments(x=0, y=0, x2=across, y2=up, color=MUTED, arrow=True, name="examples x"),
        *point(problem.u, "u", INK),
        *attempt.after("rho", move((0, 0), longest, BLUE), *point(longest, "longest", BLUE)),
    ]
    reach = 1.15 * max(radius, *map(abs, (*across, *up, *problem.u)), 4.0)
    return plane("The examples and u", -reach, reach, marks)


def _scinol_bound(problem: ScInOLBound, attempt: Attempt) -> Sketch:
    if attempt.knows("first"):
        return bars(attempt, "The bound and its two terms", _terms(attempt))
    given = [Bar("M", problem.M), Bar("S = √S²", math.sqrt(problem.S2))]
    return bars(attempt, "The feature's scale", [*given, found(attempt, "Ŝ", "scale")])


_FIGURES: dict[type, Callable[[Any, Attempt], Sketch]] = {
    OGDStep: descent_figure,
    ShortGame: _game,
    KTBet: _bet,
    NNPAUpdate: update_figure,
    PivotSearch: search_figure,
    ScInOL1Round: round_figure,
    ScInOL2Round: round_figure,
    ChangeOfUnit: _change_of_unit,
    OGDBound: _bound,
    NNPABound: _bound,
    ScInOLBound: _scinol_bound,
}
