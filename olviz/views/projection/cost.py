"""The work that each solver does, counted on random problems of growing dimension."""

from functools import cache

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.search import solve_rows
from olviz.kit.context import Context
from olviz.kit.drawing.style import BLUE, GOLD, PIVOT
from olviz.learners.nnpa import NNPA
from olviz.player.marks import Curve
from olviz.player.scene import Scale, Sketch

DIMENSIONS = (30, 100, 300, 1_000, 3_000, 10_000)
_TRIALS = {"pivot": 60, "sort": 3, "bisection": 6}
"""Problems at each dimension. Only the pivot solver's work varies much."""
_COLORS = {"pivot": PIVOT, "sort": BLUE, "bisection": GOLD}


def cost_sketch(context: Context) -> Sketch:
    counts = context.computed("costs") or costs()
    marks = [Curve(x=DIMENSIONS, y=counts[s], color=_COLORS[s], width=4, name=s) for s in counts]
    x = Scale(DIMENSIONS[0], DIMENSIONS[-1], "number of weights m", log=True)
    y = Scale(0, 1.1 * np.max([*counts.values()]), "operations per weight")
    return Sketch(
        name="cost",
        title="What a search costs. A level line is O(m)",
        x=x,
        y=y,
        marks=marks,
        height=300,
    )


@cache
def costs() -> dict[str, Floats]:
    """Each solver's mean operations over m, at each m of DIMENSIONS.

    w and x are drawn uniformly from [0, 1], and the target is half of w·x.
    """
    random = np.random.default_rng(0)
    counts = {solver: np.empty(len(DIMENSIONS)) for solver in _TRIALS}
    for place, m in enumerate(DIMENSIONS):
        W, X = random.random((2, max(_TRIALS.values()), m))
        y = (W * X).sum(axis=1) / 2
        for solver, n in _TRIALS.items():
            learner = NNPA(variant="plain", epsilon=0, solver=solver)
            solved = solve_rows(learner, W[:n], X[:n], y[:n], np.arange(n), seed=0)
            counts[solver][place] = solved.operations / (n * m)
    return counts
