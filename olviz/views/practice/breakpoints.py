"""The figure of a pivot search: each feature's breakpoint wⱼ/xⱼ as a bar, to sort into G and L."""

import math

from olviz.course.exercises.pivots import Iteration, PivotSearch
from olviz.course.exercises.typed import read_indices
from olviz.kit.drawing.style import DOTTED, FAINT, GREEN, INK, PIVOT, SET_G, SET_L, SET_U, THETA
from olviz.player.marks import Boxes, Labels, Mark, Segments
from olviz.player.markup import number
from olviz.player.scene import Scale, Sketch
from olviz.views.practice.attempt import Attempt

FEATURE = "feature"
"""The event of a click on a bar, which puts its feature into the answer or takes it out."""
_COLORS = {"U": SET_U, "G": SET_G, "L": SET_L, "kept": GREEN, "out": FAINT}


def search_figure(problem: PivotSearch, attempt: Attempt) -> Sketch:
    tests, d = problem.iterations, len(problem.w)
    settled = sum(attempt.knows(f"outcome{n}") for n in range(1, len(tests) + 1))
    heights = [0.0 if math.isnan(ratio) else ratio for ratio in problem.ratios]
    top, features = 1.25 * max(heights) or 1.0, range(1, d + 1)
    sets, sorting = _sets(problem, attempt, settled), _being_sorted(attempt)

    marks: list[Mark] = []
    for j, height in zip(features, heights, strict=True):
        color = _COLORS[sets[j]]
        text = "x = 0" if math.isnan(problem.ratios[j - 1]) else number(height)
        marks += [
            Boxes(x=j - 0.32, y=0, x2=j + 0.32, y2=height, color=color, opacity=0.8),
            Labels(x=j, y=height, text=[text], dy=14),
            Labels(x=j, y=-0.07 * top, text=[sets[j]], color=SET_U if color == FAINT else color),
        ]
    if settled < len(tests):
        marks += _test(attempt, settled + 1, tests[settled], heights[tests[settled].k - 1], top)
    marks += attempt.after("theta", *_level("θ", attempt.number("theta"), d, top))
    if sorting:
        lefts, rights = ([j + side for j in features] for side in (-0.46, 0.46))
        marks.append(
            Boxes(x=lefts, y=0, x2=rights, y2=top, color=INK, opacity=0.05, action=FEATURE)
        )
    return Sketch(
        title=f"Click the bars of {sorting}, or type" if sorting else "Where each weight reaches 0",
        x=Scale(0.4, d + 0.6, "feature j", ticks=[(j, str(j)) for j in features]),
        y=Scale(-0.14 * top, top, "ratio wⱼ/xⱼ", ticks=[]),
        marks=marks,
    )


def _being_sorted(attempt: Attempt) -> str:
    """The set that the present step asks for, "G" or "L", if it asks for one."""
    step = attempt.step
    return step.name[0] if step and step.answer.kind == "indices" else ""


def _sets(problem: PivotSearch, attempt: Attempt, settled: int) -> dict[int, str]:
    """Where each feature stands after so many pivots, with the student's own picks."""
    sets = dict.fromkeys(range(1, len(problem.w) + 1), "out")
    for test in problem.iterations[:settled]:
        sets |= dict.fromkeys(test.G if test.outcome == "accepted" else (), "kept")
    if settled < len(problem.iterations):
        test = problem.iterations[settled]
        for name, members in (("G", test.G), ("L", test.L)):
            sets |= dict.fromkeys(members, name if attempt.knows(f"{name}{settled + 1}") else "U")
    if sorting := _being_sorted(attempt):
        sets |= {j: sorting for j in read_indices(attempt.entry) or () if j in sets}
    return sets


def _test(attempt: Attempt, n: int, test: Iteration, ratio: float, top: float) -> list[Mark]:
    """Pivot number n, its ratio as a line across the others, and its trial θ."""
    assert isinstance(attempt.problem, PivotSearch)
    d = len(attempt.problem.w)
    line = Segments(x=0.4, y=ratio, x2=d + 0.6, y2=ratio, color=PIVOT, dash=DOTTED)
    return [
        Labels(x=test.k, y=ratio, text=["pivot"], color=PIVOT, dy=36),
        *attempt.after(f"G{n}", line),
        *attempt.after(f"trial{n}", *_level("trial θ", test.theta, d, top)),
    ]


def _level(name: str, theta: float, d: int, top: float) -> list[Mark]:
    """A level that is off the scale has its number in the key, and no line."""
    y, words = theta if 0 <= theta <= top else math.nan, f"{name} = {number(theta, 4)}"
    return [Segments(x=0.4, y=y, x2=d + 0.6, y2=y, color=THETA, width=3, name=words)]
