"""The figures of a round of ScInOL: the feature's sums, and its weight against the evidence."""

import math

import numpy as np

from olviz.arrays import Floats
from olviz.course.exercises.scinol import ScInOL2Round, ScInOLRound
from olviz.kit.drawing.style import BLUE, FAINT, MUTED, THETA
from olviz.player.marks import Curve, Labels, Points, Segments
from olviz.player.markup import number
from olviz.player.scene import Scale, Sketch
from olviz.views.practice.attempt import Attempt
from olviz.views.practice.bars import Bar, bars, found


def round_figure(problem: ScInOLRound, attempt: Attempt) -> Sketch:
    if attempt.knows("theta") and not (attempt.is_at("G") or attempt.knows("G")):
        return _weight(problem, attempt)
    rows = [
        Bar("|x|", abs(problem.x)),
        found(attempt, "M", "M", problem.M),
        Bar("S = √S²", math.sqrt(attempt.number("S2")), "S2", math.sqrt(problem.S2)),
        found(attempt, "r", "r"),
        found(attempt, "G", "G", problem.G),
    ]
    return bars(attempt, "The numbers that have the unit of x", rows)


def _weight(problem: ScInOLRound, attempt: Attempt) -> Sketch:
    """Only the rule's shape is drawn, from −1 to 1, since a scale would give w away."""
    theta = attempt.number("theta")
    reach = max(2.0, 1.4 * abs(theta))

    def shape(thetas: Floats) -> Floats:
        if isinstance(problem, ScInOL2Round):
            return np.clip(thetas, -1, 1)
        # e^(|θ|/2) − 1, divided by e^(reach/2) so that it cannot overflow.
        growth = np.exp((np.abs(thetas) - reach) / 2) - math.exp(-reach / 2)
        return np.copysign(growth / -math.expm1(-reach / 2), thetas)

    thetas, height = np.linspace(-reach, reach, 161), float(shape(np.array(theta)))
    evidence, w = f"θ = {number(theta, 4)}", f"w = {number(attempt.number('w'), 4)}"
    marks = [
        Segments(x=[-reach, 0], y=[0, -2], x2=[reach, 0], y2=[0, 2], color=FAINT, width=1.5),
        Curve(x=thetas, y=shape(thetas), color=MUTED),
        *attempt.after(
            "theta",
            Segments(x=theta, y=-1.6, x2=theta, y2=height, color=THETA),
            Labels(x=theta, y=-1.3, text=[evidence], color=THETA, anchor="end", dx=-6, dy=16),
        ),
        *attempt.after(
            "w",
            Points(x=theta, y=height, color=BLUE, size=16),
            Labels(x=theta, y=height, text=[w], color=BLUE, anchor="end", dx=-4, dy=26),
        ),
    ]
    return Sketch(
        title="The weight follows the evidence",
        x=Scale(-reach, reach, "evidence θ"),
        y=Scale(-1.6, 1.4, "weight w", ticks=[(0, "0")]),
        marks=marks,
    )
