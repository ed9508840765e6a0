"""The scene of one update, with a frame for each target y."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.engine.recorder import ROUND
from olviz.kit.context import Context
from olviz.kit.drawing.style import CASES, RED
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.update.breakpoints import breakpoints
from olviz.kit.update.columns import numbers_per_update, update_columns
from olviz.kit.update.f_graph import f_graph
from olviz.kit.update.number_line import number_line
from olviz.kit.update.omitted import omitted
from olviz.kit.update.search_words import search_panel
from olviz.kit.update.weights import plane_columns, weight_bars
from olviz.kit.update.words import CASE_NAME, headline, problem, round_numbers
from olviz.learners.nnpa import NNPA, TOO_HIGH, TOO_LOW
from olviz.player.marks import Labels, Points
from olviz.player.markup import paragraph, tint, when
from olviz.player.scene import Column, Frames, Omitted, Panel, Row, Scene, Sketch, Steps, Text
from olviz.player.typeset import equation
from olviz.views.projection import evidence
from olviz.views.projection.cost import cost_panel
from olviz.views.projection.kkt import certify
from olviz.views.projection.plane import axes, band_label_columns, plane
from olviz.views.projection.updates import Updates, solve, unconstrained

_AS_PRINTED = tint("As printed", RED)
_MISPRINT = (
    f"{_AS_PRINTED}, Algorithm 3 returns a rejected trial, «printed». The true θ is «theta»."
)
_NEAREST = (
    f"{CASE_NAME}: ŷ = «before:@move_digits», so w moves to the <b>nearest weights that fit</b>, "
    "with none below 0."
)


def update_scene(sweep: Updates, start: int, pivots: Sequence[float], context: Context) -> Scene:
    """`sweep` has every target's update, and `pivots` are the features that the visitor chose."""
    learner, w, x = sweep.problem.learner, sweep.problem.w, sweep.problem.x
    numbers = numbers_per_update(len(x), sweep.search.count.mean()) + 5 * len(x) + 32
    held = np.union1d(held_rounds(len(sweep.y), context.frame, numbers), [start])
    updates = sweep if len(held) == len(sweep.y) else solve(sweep.problem, sweep.y[held - 1])
    data, steps = _columns(updates, pivots)
    certificate = certify(updates)
    data |= evidence.kkt_columns(certificate)

    if len(x) == 2:
        # A figure of the plane by itself, or beside the table of rules, is about the shortcuts.
        shortcuts = context.asks_for("rules") or set(context.panels) == {"space"}
        across, up = axes(w, x, np.vstack([data["exact"], *[data["pa"]] * shortcuts]))
        tops = np.full(len(held), across.high)
        data |= band_label_columns(x, updates.y, cast(float, up.high))
        data |= plane_columns(
            data["w"], updates.weights, data["x"], updates.y, learner.epsilon, tops
        )
        space = plane(across, up, alone=not context.panels, shortcuts=shortcuts)
        stage, hidden = _in_a_plane(learner, space)
    else:
        stage, hidden = _as_bars(learner, len(x))
    solvers: Panel = Omitted(name="solvers")
    if context.asks_for("solvers"):
        data |= evidence.solver_columns(updates)
        solvers = evidence.solvers_panel()

    told = headline(learner, len(x), of_search=bool({"ratios", "breakpoints"} & {*context.panels}))
    if len(x) == 2 and not context.panels:
        data["nearest"] = _reaches_the_band(updates, data)
        in_plane = when("nearest", _NEAREST) + when("!nearest", told)
        told = when("!step", in_plane) + when("step", told)
    # A knob has no buttons for the steps. The page has its own, but a link's figure has not.
    knob = "ratios" not in context.panels
    more = [
        Row(hidden, height=340),
        Row([*_texts(learner), evidence.kkt_panel(certificate, learner)]),
        Row([evidence.rules_panel(), solvers]),
        evidence.coordinates_panel(len(x)),
        Text(problem(learner), "The problem", name="problem"),
        cost_panel(context) if context.asks_for("cost") else Omitted(name="cost"),
    ]
    cases = sweep.record["case"]
    return Scene(
        headline=when("tell_misprint", _MISPRINT) + when("!tell_misprint", told),
        question="The weights predict «before» for a target of «y». Where will they land?",
        stage=Row(stage),
        more=more if context.panels else omitted(more),
        frames=Frames(
            name="target y",
            count=len(sweep.y),
            held=held,
            start=start,
            caption="<b>«y:4»</b>" if knob else "target y = <b>«y:4»</b>",
            speed=30,
            knob=knob,
            events={name: _middle(cases == case) for case, name in enumerate(CASES)},
        ),
        data=data,
        steps=steps,
    )


def _reaches_the_band(updates: Updates, data: dict[str, Any]) -> Bools:
    """Which updates move the weights, and solve the plain problem exactly."""
    learner = updates.problem.learner
    exact = learner.variant != "II" and learner.solver in ("pivot", "sort")
    stopped = np.logical_or(data["at_cap"], data["blank"])
    return np.asarray(np.isin(data["case"], (TOO_LOW, TOO_HIGH)) & ~stopped & exact)


def _in_a_plane(learner: NNPA, space: Sketch) -> tuple[list[Panel], list[Panel]]:
    """For two weights: the pictures on the stage, and the others."""
    bars, graph = _breakpoints(learner, 2), _f_graph(learner)
    stage: list[Panel] = [
        replace(space, name="space", size=1.3, when="!step"),
        replace(bars, name="space", size=1.3, when="step"),
        replace(graph, when="step"),
    ]
    others = [number_line(), weight_bars(2), replace(bars, name="ratios breakpoints")]
    return stage, [*others, replace(graph, when="!step")]


def _as_bars(learner: NNPA, d: int) -> tuple[list[Panel], list[Panel]]:
    """For any other number of weights."""
    line, weights, graph = number_line(), weight_bars(d), _f_graph(learner)
    stage: list[Panel] = [
        Column([line, weights], size=1.5, when="!step"),
        replace(_breakpoints(learner, d), name="space ratios breakpoints", size=1.3, height=330),
        replace(graph, when="step"),
    ]
    hidden = [replace(line, when="step"), replace(weights, when="step")]
    return stage, [*hidden, replace(graph, when="!step")]


def _breakpoints(learner: NNPA, d: int) -> Sketch:
    if learner.solver != "pivot":
        return breakpoints(d, learner.solver)
    note = when("steps&!unused", ". Click a pivot.") + when(
        "unused", ". At this y, your pivot «unused» is not used."
    )
    return breakpoints(d, "pivot", action="pivot", note=note)


def _f_graph(learner: NNPA) -> Sketch:
    printed: dict[str, Any] = {"x": "printed", "y": "f_printed", "color": RED, "outcome": True}
    return f_graph(
        learner,
        Points(**printed, symbol="x", size=13, when="misprinted"),
        Labels(**printed, text="as printed", anchor="end", dx=-10, when="misprinted", spread=True),
        name="f",
    )


def _texts(learner: NNPA) -> list[Panel]:
    given = equation("w = («w»),", r"\quad x = («x»)")
    given += equation(r"\hat y = w \cdot x = «before»,", r"\quad z = y + \epsilon = «z»")
    misprint = when("misprinted", paragraph(f"{_AS_PRINTED}, it returns «printed»."))
    numbers = problem(learner) + given + round_numbers(learner)
    return [
        Text(numbers, title=f"{learner.label} in numbers", name="update", when="!step"),
        search_panel(learner, misprint, name="update"),
    ]


def _middle(happens: Bools) -> Ints:
    """One frame to jump to, in the middle of a case's stretch of targets."""
    frames = np.flatnonzero(happens) + 1
    return frames[len(frames) // 2 :][:1]


@np.errstate(all="ignore")
def _columns(updates: Updates, pivots: Sequence[float]) -> tuple[dict[str, Any], Steps]:
    y, found = updates.y, updates.search
    learner, w, x = updates.problem.learner, updates.problem.w, updates.problem.x
    W, X = np.tile(w, (len(y), 1)), np.tile(x, (len(y), 1))
    record = {name: updates.record[name] for name in ROUND.names or ()}
    data, steps = update_columns(learner, W, updates.weights, X, y, record, found, same_axes=True)

    landings: dict[str, Floats] = {
        "exact": solve(updates.problem.with_solver("sort"), y).weights,
        "approximate": solve(updates.problem.with_solver("approximate"), y).weights,
        "pa": unconstrained(updates.problem, y),
    }
    for name, weights in landings.items():
        cancelled = np.abs(weights @ x) < 1e-14 * (np.abs(weights) @ x)  # 0, but for rounding
        data |= {
            name: weights,
            f"{name}_after": np.where(cancelled, 0, weights @ x),
            f"{name}_moved": np.hypot.reduce(weights - w, axis=1, initial=0),
            f"{name}_negative": (weights < 0).sum(axis=1),
        }

    printed = data["theta"].copy()
    if learner.solver == "pivot":
        printed[found.count > 0] = found.theta[steps.data["last"]]
    wrong = ~np.isclose(printed, data["theta"], rtol=1e-9, atol=0)
    # Outside the search, the misprint is shown only to whoever has chosen the pivots.
    misprinted = wrong & (updates.chosen > 0)
    w_printed = np.maximum(W - printed[:, None] * X, 0)
    data |= {
        "printed": printed,
        "w_printed": w_printed,
        "f_printed": w_printed @ x - data["z"],
        "misprinted": misprinted,
        "tell_misprint": misprinted,
        # The first chosen pivot that a search does not use, or 0.
        "unused": np.array([*pivots, 0])[updates.chosen] * (found.count > 0),
    }
    last_is_wrong = wrong.repeat(found.count) & steps.data["last"]
    inside = {"misprinted": last_is_wrong, "tell_misprint": np.zeros_like(last_is_wrong)}
    return data, replace(steps, data={**steps.data, **inside})
