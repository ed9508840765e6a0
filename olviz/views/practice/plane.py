"""What the figures of two weights share: their marks, and the point that a student places."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from olviz.course.exercises.answers import Answer
from olviz.course.exercises.typed import read_vector
from olviz.kit.drawing.style import DOTTED, FAINT, GOLD, INK, MUTED
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Scale, Sketch
from olviz.views.practice.attempt import Attempt

PLACE = "place"
"""The event of a drag of the student's point, or of a click on the plane."""
_NEAR = 1 / 40
"""A placed point is right if it is this near to the answer, as a share of the picture's width."""


def plane(title: str, low: float, high: float, marks: Sequence[Mark], action: str = "") -> Sketch:
    axes = Segments(x=[low, 0], y=[0, low], x2=[high, 0], y2=[0, high], color=FAINT, width=1.5)
    x, y = (Scale(low, high, f"feature {j}") for j in (1, 2))
    return Sketch(title=title, x=x, y=y, equal=True, marks=[axes, *marks], action=action)


def answer_plane(
    attempt: Attempt, title: str, low: float, high: float, marks: list[Mark], start: Sequence[float]
) -> Sketch:
    """A plane on which a step's vector can be placed, by moving a point from `start`.

    A move that is too short to see must be typed.
    """
    step = attempt.step
    if not step or step.answer.kind != "vector":
        return plane(title, low, high, marks)
    if 0 < math.dist(start, attempt.vector(step.name)) < 2 * _NEAR * (high - low):
        return plane(title, low, high, marks)
    x, y = np.clip(read_vector(attempt.entry, 2) or start, low, high).tolist()
    own: dict[str, Any] = {"x": x, "y": y, "color": GOLD}
    handle = Points(**own, size=30, opacity=0.55, action=PLACE, draggable=True, name="your answer")
    return plane("Drag the point, or type", low, high, [*marks, handle], PLACE)


def point(at: Sequence[float], name: str, color: str = INK) -> list[Mark]:
    return [
        Points(x=at[0], y=at[1], color=color, size=13),
        Labels(x=at[0], y=at[1], text=[name], color=color, dy=24, spread=True),
    ]


def move(start: Sequence[float], end: Sequence[float], color: str) -> Mark:
    return Segments(x=start[0], y=start[1], x2=end[0], y2=end[1], color=color, width=3.5)


def along_x(w: Sequence[float], x: Sequence[float], reach: float) -> list[Mark]:
    """The line through w on which any step lies, until it meets a wall."""
    if not any(x):
        return []
    a, b = (np.add(w, side * reach * np.divide(x, math.hypot(*x))) for side in (-3, 3))
    name = "direction of x"
    return [Segments(x=a[0], y=a[1], x2=b[0], y2=b[1], color=MUTED, dash=DOTTED, name=name)]


def ball(radius: float) -> Mark:
    angles = np.linspace(0, 2 * np.pi, 91)
    x, y = radius * np.cos(angles), radius * np.sin(angles)
    return Curve(x=x, y=y, filled=True, color=MUTED, opacity=0.16, name="the ball")


def _width(sketch: Sketch) -> float:
    assert isinstance(sketch.x.low, float)
    assert isinstance(sketch.x.high, float)
    return sketch.x.high - sketch.x.low


def placed_text(sketch: Sketch, answer: Answer, x: float, y: float) -> str:
    """A place on the plane as the answer box shows it, with no more digits than a hand has."""
    decimals = -math.floor(math.log10(_width(sketch) / 40))
    return answer.spell((round(x, decimals), round(y, decimals)))


def meant(sketch: Sketch, answer: Answer, text: str) -> str:
    """The answer or the slip that a placed point is nearest to, if it is near to one."""
    if not (placed := read_vector(text, 2)):
        return text
    values = (answer.value, *(slip.value for slip in answer.slips))
    distances = {math.dist(placed, np.ravel(value)): value for value in reversed(values)}
    nearest = min(distances)
    return answer.spell(distances[nearest]) if nearest <= _NEAR * _width(sketch) else text
