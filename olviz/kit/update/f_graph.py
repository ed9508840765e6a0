"""The graph of f(θ) = max(w − θx, 0)·x − z, which bends at each breakpoint. θ is its root."""

from math import inf
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.search import Searches
from olviz.kit.drawing.style import DOTTED, MUTED, PIVOT, THETA, TUBE
from olviz.kit.update.number_line import CASE_COLORS
from olviz.learners.nnpa import NNPA, PASSIVE, TOO_HIGH, TOO_LOW
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch


def f_at(W: Floats, X: Floats, z: Floats, theta: Floats) -> Floats:
    """f(θ), for one θ in each row."""
    values: Floats = (np.maximum(W - theta[:, None] * X, 0) * X).sum(axis=1) - z
    return values


def theta_range(W: Floats, X: Floats, z: Floats, theta: Floats, epsilon: float) -> list[Floats]:
    """The ends of an axis around each update's θ, which is −κ where ŷ was too low."""
    excess = (W * X).sum(axis=1) - z
    reach = np.maximum(np.abs(theta), (np.abs(excess) + 2 * epsilon) / (X * X).sum(axis=1) / 2)
    reach = np.where((reach > 0) & (reach < inf), reach, 1.0)
    return [np.where(theta > 0, -0.2, -1.6) * reach, np.where(theta > 0, 2.5, 0.9) * reach]


def f_columns(
    learner: NNPA, W: Floats, X: Floats, z: Floats, search: Searches, ends: list[Floats]
) -> tuple[Columns, Columns]:
    """The columns for each update, between these `ends`, and those for each step of its search."""
    # The graph is straight between breakpoints, and Eq. 27's sums give its height at each.
    order = np.argsort(np.where(X > 0, -search.ratios, inf), axis=1)
    kinks, w, x = (np.take_along_axis(a, order, axis=1) for a in (search.ratios, W, X))
    heights = np.cumsum(w * x, axis=1) - kinks * np.cumsum(x * x, axis=1) - z[:, None]
    left, right = ends
    beyond = 2 * np.fmax(np.fmax.reduce(kinks, axis=1), right)
    far = 1.1 * np.fmin(left, -right)
    slack = np.column_stack([far, np.zeros((len(W), 2)), beyond])
    columns = {
        # From the right, where f is flat. Features with x = 0 have no breakpoint, and repeat θ = 0.
        "f_x": np.column_stack([beyond, np.nan_to_num(kinks, posinf=inf), far]),
        "f_y": np.column_stack(
            [-z, np.where(x > 0, heights, f_at(W, X, z, 0 * z)[:, None]), f_at(W, X, z, far)]
        ),
        # Variant II stops θ/2C above the tube, or κ/2C below it.
        "slack_x": slack,
        "slack_y": slack / (2 * learner.C) - 2 * learner.epsilon * np.array([1, 1, 0, 0]),
        **_window(W, X, z, left, right, learner.epsilon),
    }

    update = np.repeat(np.arange(len(W)), search.count)
    W, X, z, left, right = (values[update] for values in (W, X, z, left, right))
    halving = search.solver == "bisection"
    tested = search.theta if halving else search.ratios[update, search.k]
    # A step looks as far right as what it tests, and left to its trial θ unless that is far away.
    left = np.where(search.theta > -right / 1.15, np.fmin(left, 1.15 * search.theta), left)
    right = np.fmax(right, 1.15 * (search.high if halving else tested))
    line = np.column_stack([left, right])
    s, sigma = search.s + search.delta_s, search.sigma + search.delta_sigma
    steps = {
        "tested": tested,
        "f_tested": f_at(W, X, z, tested),
        "trial_height": search.theta * learner.slack.softness,
        "line_x": line,
        "line_y": (s - z)[:, None] - sigma[:, None] * line,
        **_window(W, X, z, left, right, learner.epsilon),
    }
    return columns, steps


def _window(W: Floats, X: Floats, z: Floats, left: Floats, right: Floats, tube: float) -> Columns:
    top = np.maximum(f_at(W, X, z, left), 0)
    bottom = np.minimum(f_at(W, X, z, right), -np.minimum(2 * tube, z))
    room = 0.12 * (top - bottom)
    return {"left": left, "right": right, "top": top + room, "bottom": bottom - room}


def f_graph(learner: NNPA, *more: Mark, **panel: Any) -> Sketch:
    """The picture, with the update's θ or a step's trial, and `more` marks on top."""
    marks: list[Mark] = [
        Boxes(x=-inf, y=0, x2=inf, y2=-2 * learner.epsilon, color=TUBE, opacity=0.2, term="ε tube"),
        Labels(x="left", y=-learner.epsilon, text="tube" if learner.epsilon else "", dx=4,
               anchor="start", color=TUBE),
        Segments(x=[-inf, 0], y=[0, -inf], x2=[inf, 0], y2=[0, inf], color=MUTED, width=1),
        Curve(x="f_x", y="f_y", term="f"),
        Points(x="f_x", y="f_y", size=7, color=MUTED, name="breakpoint"),
        *_limit_marks(learner),
        *_step_marks(learner.solver),
    ]  # fmt: skip
    answer: dict[str, Any] = {"x": "signed_theta", "y": "f_there", "outcome": True}
    marks.append(Points(**answer, size=14, color=CASE_COLORS[PASSIVE], when=f"case={PASSIVE}"))
    for condition, color, text in (
        (f"case={TOO_LOW}", CASE_COLORS[TOO_LOW], "κ = «kappa»"),
        (f"case={TOO_HIGH}&!step", THETA, "θ = «theta»"),
        ("last", THETA, "θ = «theta»"),
    ):
        look: dict[str, Any] = {**answer, "color": color, "when": condition, "term": text[0]}
        marks += [
            Points(**look, size=14),
            Labels(**look, text=text, anchor="start", dx=8, dy=16, spread=True),
        ]
    return Sketch(
        title="How far above the tube a step leaves ŷ",
        x=Scale("left", "right", "step θ against x"),
        y=Scale("bottom", "top", "f(θ)"),
        marks=[*marks, *more],
        **panel,
    )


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
    tested: dict[str, Any] = {"x": "tested", "y": "f_tested"}
    trial: dict[str, Any] = {"x": "trial", "y": "trial_height", "color": THETA}
    marks: list[Mark] = [
        Points(**trial, symbol="diamond", size=13),
        Labels(**trial, text="trial θ", anchor="end", dx=-8, dy=-18, spread=True),
        Points(**tested, size=18, hollow=True, color=PIVOT, term="k"),
    ]
    if solver == "bisection":
        return [Boxes(x="low", y=-inf, x2="high", y2=inf, color=THETA, opacity=0.12), *marks]
    return [
        Curve(x="line_x", y="line_y", color=THETA, width=2, when="step"),
        Labels(**tested, text="pivot", anchor="start", dx=4, dy=22, color=PIVOT, spread=True),
        *marks,
    ]
