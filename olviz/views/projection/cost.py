"""The work that each solver does, counted on random problems of growing dimension."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.loop import Entries
from olviz.engine.recorder import OPERATIONS, recorder
from olviz.engine.rows import update_rows
from olviz.kit.context import Context
from olviz.kit.drawing.style import BLUE, GOLD, PIVOT, Style
from olviz.kit.view import Shown, View
from olviz.learners.nnpa import NNPA
from olviz.player.marks import Curve, Mark, Points
from olviz.player.markup import aside, number
from olviz.player.scene import Column, Row, Scale, Scene, Sketch, Text

DIMENSIONS = (30, 100, 300, 1_000, 3_000, 10_000)
TRIALS = {"pivot": 60, "sort": 3, "bisection": 6}
"""Problems at each dimension. Only the pivot solver's work varies much."""
_STYLES = {
    "pivot": Style(PIVOT, symbol="square"),
    "sort": Style(BLUE, symbol="triangle-up"),
    "bisection": Style(GOLD, symbol="diamond"),
}


@dataclass(frozen=True, eq=False)
class Cost:
    zeros: float
    """The share of the weights that are 0."""
    per_coordinate: dict[str, Floats]
    """For each solver, its mean operations over m, at each m of DIMENSIONS."""


def cost(zeros: float) -> Cost:
    """Draw w and x uniformly from [0, 1], and ask for half of w·x."""
    random = np.random.default_rng(0)
    counts = {solver: np.empty(len(DIMENSIONS)) for solver in TRIALS}
    for place, m in enumerate(DIMENSIONS):
        W, X = random.random((2, max(TRIALS.values()), m))
        W[:, : round(zeros * m)] = 0
        guess = np.einsum("ti,ti->t", W, X)
        for solver, n in TRIALS.items():
            learner = NNPA(variant="plain", epsilon=0, solver=solver)
            rows, log = np.arange(n), recorder(n, 0)
            update_rows(learner, W[:n].copy(), X, Entries(rows, rows, guess[:n] / 2), rows, log)
            counts[solver][place] = log.counts[OPERATIONS] / (n * m)
    return Cost(zeros, counts)


@cache
def costs() -> list[Cost]:
    """With no weight at 0, and with most of them."""
    return [cost(zeros=0.0), cost(zeros=0.9)]


@dataclass(frozen=True, kw_only=True)
class SolverCosts(View):
    """Each solver's work per weight, as the number of weights grows."""

    def compute(self, context: Context) -> Shown:
        dense = _costs(context)[0].per_coordinate
        pivot, sort = (number(dense[solver][-1], 2) for solver in ("pivot", "sort"))
        headline = (
            f"With {DIMENSIONS[-1]:,} weights, pivots take <b>{pivot}</b> operations per weight, "
            f"and sorting takes <b>{sort}</b>."
        )
        return Shown(Scene(headline=headline, stage=cost_panel(context)))


def cost_panel(context: Context) -> Column:
    """Both counts side by side, over how they were made. The first is the panel "cost"."""
    dense, sparse = found = _costs(context)
    top = 1.1 * max(counts.max() for each in found for counts in each.per_coordinate.values())
    pictures = [
        _sketch(dense, top, title="What a search costs", name="cost", size=1.5),
        _sketch(sparse, top, title=f"With {sparse.zeros:.0%} of the weights at 0"),
    ]
    method = aside(
        "A level line is O(m), and a rising one O(m log m). An operation is one coordinate "
        "visited, or one comparison in the sort. Each point is the mean of "
        f"{min(TRIALS.values())} to {max(TRIALS.values())} random problems with z = w·x/2. A "
        "rejected pivot takes its ties with it, so weights at 0 do not slow the search."
    )
    return Column([Row(pictures, height=300), Text(method, size=0)])


def _costs(context: Context) -> list[Cost]:
    return context.computed("costs") or costs()


def _sketch(counted: Cost, top: float, **panel: Any) -> Sketch:
    marks: list[Mark] = []
    for solver, counts in counted.per_coordinate.items():
        look: dict[str, Any] = {"x": DIMENSIONS, "y": counts, "color": _STYLES[solver].color}
        marks += [Curve(**look, name=solver), Points(**look, symbol=_STYLES[solver].symbol, size=9)]
    x = Scale(DIMENSIONS[0] / 1.2, DIMENSIONS[-1] * 1.05, "number of weights m", log=True)
    return Sketch(x=x, y=Scale(0, top, "operations per weight"), marks=marks, **panel)
