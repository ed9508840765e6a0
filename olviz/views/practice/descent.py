"""The figure of a step of gradient descent: from w to v, and back into the ball."""

import math

from olviz.course.exercises.descent import OGDStep
from olviz.kit.drawing.style import BLUE, PURPLE
from olviz.player.marks import Segments
from olviz.player.markup import number
from olviz.player.scene import Sketch
from olviz.views.practice.attempt import Attempt
from olviz.views.practice.bars import Bar, bars
from olviz.views.practice.plane import along_x, answer_plane, ball, move, point


def descent_figure(problem: OGDStep, attempt: Attempt) -> Sketch:
    w, v, radius = problem.w, attempt.vector("v"), problem.radius
    if len(w) != 2:
        step = "w" if attempt.knows("w") else "v"
        pairs = enumerate(zip(w, attempt.vector(step), strict=True), 1)
        rows = [Bar(f"feature {j}", new, step, old) for j, (old, new) in pairs]
        return bars(attempt, "From w to w′" if step == "w" else "From w to v", rows)

    reach = max(map(abs, (*w, *v))) or 1.0
    # A ball that is far larger than the weights would leave no room for the step.
    reach = 1.25 * (max(reach, radius) if radius and radius < 6 * reach else reach)
    marks = [ball(min(radius, 2 * reach))] if radius else []
    marks += [*along_x(w, problem.x, reach), *point(w, "w")]
    marks += attempt.after("v", move(w, v, BLUE), *point(v, "v", BLUE))
    if radius:
        new, length = attempt.vector("w"), f"‖v‖ = {number(math.hypot(*v))}"
        marks += attempt.after("length", Segments(x=0, y=0, x2=v[0], y2=v[1], width=1, name=length))
        marks += attempt.after("w", move(v, new, PURPLE), *point(new, "w′", PURPLE))
    start = v if attempt.knows("v") else w
    return answer_plane(attempt, "The weights", -reach, reach, marks, start)
