"""The graph of f(θ) = max(w − θx, 0)·x − z, which bends at each breakpoint. θ is its root."""

from dataclasses import replace
from math import inf

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.kit.drawing.style import DOTTED, MUTED, PIVOT, THETA, TUBE
from olviz.kit.update.number_line import CASE_COLORS
from olviz.kit.update.updates import Updates
from olviz.learners.nnpa import NNPA, PASSIVE, TOO_HIGH, TOO_LOW
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch


def f_columns(updates: Updates, reach: float | None) -> tuple[Columns, Columns]:
    """The columns for each update, and those for each step of its search.

    The axis of θ lies around each update's own θ or, with a `reach`, runs out to there in all.
    """
    learner, W, X, z = updates.learner, updates.W, updates.X, updates.z
    left, right = _around_theta(updates)
    if reach is not None:
        right = np.full(len(z), 1.15 * reach if (W * X).any() else right.max())
        left = np.minimum(1.15 * updates.theta.min(), -0.12 * right)

    # The graph is straight between breakpoints, and Eq. 27's sums give its height at each.
    order = np.argsort(np.where(X > 0, -updates.search.ratios, inf), axis=1)
    kinks, w, x = (np.take_along_axis(a, order, axis=1) for a in (updates.search.ratios, W, X))
    heights = np.cumsum(w * x, axis=1) - kinks * np.cumsum(x * x, axis=1) - z[:, None]
    # A feature with x = 0 has no breakpoint, and repeats the point at θ = 0.
    heights = np.where(x > 0, heights, updates.f(np.zeros(len(z)))[:, None])
    far_left = 1.1 * np.fmin(left, -right)
    far_right = 2 * np.fmax(np.fmax.reduce(kinks, axis=1), right)
    slack = np.column_stack([far_left, np.zeros((len(z), 2)), far_right])
    columns = {
        "f_x": np.column_stack([far_right, np.nan_to_num(kinks, posinf=inf), far_left]),
        "f_y": np.column_stack([-z, heights, updates.f(far_left)]),
        "signed_theta": updates.theta,
        "f_there": updates.f(updates.theta),
        # Variant II stops θ/2C above the tube, or κ/2C below it.
        "slack_x": slack,
        "slack_y": slack / (2 * learner.C) - 2 * learner.epsilon * np.array([1, 1, 0, 0]),
        **_window(updates, np.arange(len(z)), left, right),
    }
    return columns, _step_columns(updates, left[updates.of_step], right[updates.of_step])


def _around_theta(updates: Updates) -> tuple[Floats, Floats]:
    """The ends of an axis for each update. It holds θ, and the step that would cross the tube."""
    theta, X = updates.theta, updates.X
    across = np.abs(updates.f(np.zeros(len(theta)))) + 2 * updates.learner.epsilon
    reach = np.maximum(np.abs(theta), across / (X * X).sum(axis=1) / 2)
    reach = np.where((reach > 0) & (reach < inf), reach, 1.0)
    return np.where(theta > 0, -0.2, -1.6) * reach, np.where(theta > 0, 2.5, 0.9) * reach


def _step_columns(updates: Updates, left: Floats, right: Floats) -> Columns:
    search, rows = updates.search, updates.of_step
    halving = search.solver == "bisection"
    tested = search.theta if halving else search.ratios[rows, search.k]
    # A step looks as far right as what it tests, and left to its trial θ unless that is far away.
    left = np.where(search.theta > -right / 1.15, np.fmin(left, 1.15 * search.theta), left)
    right = np.fmax(right, 1.15 * (search.high if halving else tested))
    line = np.column_stack([left, right])
    s, sigma = search.s + search.delta_s, search.sigma + search.delta_sigma
    return {
        "tested": tested,
        "f_tested": updates.f(tested, rows),
        "trial_height": search.theta * updates.learner.slack.softness,
        "line_x": line,
        "line_y": (s - updates.z[rows])[:, None] - sigma[:, None] * line,
        **_window(updates, rows, left, right),
    }


def _window(updates: Updates, rows: Ints, left: Floats, right: Floats) -> Columns:
    """The ends of both axes. They hold the graph from `left` to `right`, and the tube."""
    top = np.maximum(updates.f(left, rows), 0)
    tube = np.minimum(2 * updates.learner.epsilon, updates.z[rows])
    bottom = np.minimum(updates.f(right, rows), -tube)
    room = 0.12 * (top - bottom)
    return {"left": left, "right": right, "top": top + room, "bottom": bottom - room}


def f_graph(learner: NNPA) -> Sketch:
    """The picture, with the update's θ or a step's trial."""
    epsilon = learner.epsilon
    marks = [
        Boxes(x=-inf, y=0, x2=inf, y2=-2 * epsilon, color=TUBE, opacity=0.2, term="ε tube"),
        Labels(x="left", y=-epsilon, text="tube" if epsilon else "", anchor="start", color=TUBE),
        Segments(x=[-inf, 0], y=[0, -inf], x2=[inf, 0], y2=[0, inf], color=MUTED, width=1),
        Curve(x="f_x", y="f_y", term="f"),
        Points(x="f_x", y="f_y", size=7, color=MUTED, name="breakpoint"),
        *_limit_marks(learner),
        *_step_marks(learner.solver),
        *_answer_marks(),
    ]
    x, y = Scale("left", "right", "step θ against x"), Scale("bottom", "top", "f(θ)")
    return Sketch(name="f", title="How far above the tube a step leaves ŷ", x=x, y=y, marks=marks)


def _limit_marks(learner: NNPA) -> list[Mark]:
    """What stops a step short of the tube: variant I's cap, or variant II's line."""
    if learner.variant == "II":
        return [Curve(x="slack_x", y="slack_y", color=MUTED, dash=DOTTED, name="θ/2C", term="C")]
    if learner.variant == "plain":
        return []
    caps = [-learner.C, learner.C]
    return [
        Segments(x=caps, y=-inf, x2=caps, y2=inf, color=MUTED, dash=DOTTED, term="C"),
        Labels(x=caps, y="top", text=["−C", "cap C"], anchor="start", dx=5, dy=-8, color=MUTED),
    ]


def _step_marks(solver: str) -> list[Mark]:
    trial = Labels(x="trial", y="trial_height", text="trial θ", color=THETA, spread=True)
    marks: list[Mark] = [
        Points(x="trial", y="trial_height", color=THETA, symbol="diamond", size=13),
        replace(trial, anchor="end", dx=-8, dy=-18),
        Points(x="tested", y="f_tested", size=18, hollow=True, color=PIVOT, term="k"),
    ]
    if solver == "bisection":
        return [Boxes(x="low", y=-inf, x2="high", y2=inf, color=THETA, opacity=0.12), *marks]
    return [
        Curve(x="line_x", y="line_y", color=THETA, width=2, when="step"),
        Labels(x="tested", y="f_tested", text="pivot", anchor="start", dx=4, dy=22, spread=True),
        *marks,
    ]


def _answer_marks() -> list[Mark]:
    """Where the update ends. In a search, only the last step shows it."""
    dot = Points(x="signed_theta", y="f_there", size=14, outcome=True)
    label = Labels(
        x=dot.x, y=dot.y, text="", anchor="start", dx=8, dy=16, spread=True, outcome=True
    )
    marks: list[Mark] = [replace(dot, color=CASE_COLORS[PASSIVE], when=f"case={PASSIVE}")]
    for when, color, symbol, column in (
        (f"case={TOO_LOW}", CASE_COLORS[TOO_LOW], "κ", "kappa"),
        (f"case={TOO_HIGH}&!step", THETA, "θ", "theta"),
        ("last", THETA, "θ", "theta"),
    ):
        marks.append(replace(dot, when=when, color=color, term=symbol))
        marks.append(replace(label, when=when, color=color, text=f"{symbol} = «{column}»"))
    return marks
