"""The figures of an update of NN-PA: the prediction beside the tube, and then the weights."""

import math

import numpy as np

from olviz.course.exercises.lemma1 import CASES, PASSIVE, TOO_LOW, NNPAUpdate
from olviz.course.exercises.numbers import dot
from olviz.kit.drawing.style import CASE_STYLES, INK, MUTED, TUBE
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.markup import number
from olviz.player.scene import Scale, Sketch
from olviz.views.practice.attempt import Attempt
from olviz.views.practice.plane import along_x, answer_plane, point

_COLORS = {case: style.color for case, style in zip(CASES, CASE_STYLES, strict=True)}


def update_figure(problem: NNPAUpdate, attempt: Attempt) -> Sketch:
    moves = problem.case != PASSIVE and any(problem.x)
    if attempt.knows("case") and moves and len(problem.w) == 2:
        return _weights(problem, attempt)
    return _predictions(problem, attempt)


def _predictions(problem: NNPAUpdate, attempt: Attempt) -> Sketch:
    """A click on one of the three regions sends an event that is named after its case."""
    y, before, color = problem.y, problem.prediction, _COLORS[problem.case]
    low, high = y - problem.epsilon, problem.z
    reach = max(1.4 * abs(before - y), 3 * problem.epsilon, 1e-6 * y) or 1.0
    marks: list[Mark] = [
        Boxes(x=low, y=0, x2=high, y2=1, color=TUBE, opacity=0.18, name="the tube"),
        Segments(x=y, y=0, x2=y, y2=0.1, color=TUBE),
        Labels(x=y, y=0.1, text=[f"y = {number(y, 4)}"], color=TUBE, dy=14),
    ]
    regions = ((low, high), (y - reach, low), (high, y + reach))
    for case, (left, right) in zip(CASES, regions, strict=True):
        name = Labels(x=(left + right) / 2, y=0.92, text=[case], color=_COLORS[case])
        if attempt.is_at("case"):
            box = Boxes(x=left, y=0, x2=right, y2=1, color=name.color, opacity=0.1, action=case)
            marks += [box, name]
        elif case == problem.case:
            marks += attempt.after("case", name)
    marks += attempt.after("prediction", *_prediction(before, 0.62, "ŷ", INK))
    marks += attempt.after(
        "loss",
        Segments(x=before, y=0.62, x2=min(max(before, low), high), y2=0.62, color=MUTED, width=3),
        Labels(x=before, y=0.62, text=[f"ℓ = {number(problem.loss, 4)}"], color=MUTED, dy=-24),
    )
    after = dot(attempt.vector("w"), problem.x)
    marks += attempt.after(
        "w",
        Segments(x=before, y=0.32, x2=after, y2=0.32, color=color, width=3.5),
        *_prediction(after, 0.32, "w′·x", color),
    )
    return Sketch(
        title="Click the region" if attempt.is_at("case") else "The prediction and the tube",
        x=Scale(y - reach, y + reach, "prediction"),
        y=Scale(0, 1, ticks=[]),
        marks=marks,
    )


def _prediction(value: float, height: float, name: str, color: str) -> list[Mark]:
    return [
        Points(x=value, y=height, color=color, size=16),
        Labels(x=value, y=height, text=[f"{name} = {number(value, 4)}"], color=color, dy=24),
    ]


def _weights(problem: NNPAUpdate, attempt: Attempt) -> Sketch:
    w, x, new = np.array(problem.w), np.array(problem.x), attempt.vector("w")
    color, length = _COLORS[problem.case], attempt.number("step")
    reach = 1.35 * max(*problem.w, *new) or 1.0
    low, high = (level * x / (x @ x) for level in (problem.y - problem.epsilon, problem.z))
    across = 3 * reach * np.array([-x[1], x[0]]) / math.hypot(*x)
    corners = np.array([low - across, low + across, high + across, high - across])
    name = "weights that predict inside the tube"
    tube = Curve(x=corners[:, 0], y=corners[:, 1], filled=True, color=TUBE, opacity=0.2, name=name)
    if problem.case == TOO_LOW:
        path = np.array([w, new])
    else:  # it bends where a weight reaches 0
        bends = sorted(ratio for ratio in w[x > 0] / x[x > 0] if ratio < length)
        path = np.maximum(w - np.outer([0, *bends, length], x), 0)
    marks = [tube, *along_x(problem.w, problem.x, reach), *point(problem.w, "w")]
    line = Curve(x=path[:, 0], y=path[:, 1], color=color, width=3.5)
    marks += attempt.after("w", line, *point(new, "w′", color))
    return answer_plane(attempt, "The weights", -0.2 * reach, reach, marks, problem.w)
