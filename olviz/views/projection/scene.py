"""The stage: weight space or the ratios, the number line, the graph of f, and the search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.engine.recorder import ROUND
from olviz.kit.drawing.style import CASES, RED
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.update import pictures, search, search_words, words
from olviz.kit.update.columns import update_columns
from olviz.learners.nnpa import NNPA
from olviz.learners.solvers import SOLVERS
from olviz.player.marks import Labels, Points
from olviz.player.markup import (
    button,
    outcome,
    paragraph,
    table,
    tint,
    toolbar,
    when,
)
from olviz.player.scene import Column, Frames, Omitted, Panel, Row, Scene, Sketch, Steps, Text
from olviz.player.typeset import equation
from olviz.views.projection import evidence
from olviz.views.projection.cost import Cost
from olviz.views.projection.kkt import certify
from olviz.views.projection.plane import extent, plane, plane_columns
from olviz.views.projection.updates import Problem, Updates, solve, unconstrained

_MISPRINT = when(
    "misprinted",
    f" {tint('As printed', RED)}, Algorithm 3 would return its last trial θ = «printed», from a "
    "rejected pivot, and predict «after_printed».",
)


def projection_scene(
    sweep: Updates, start: int, wanted: int, examples: str, costs: Sequence[Cost]
) -> Scene:
    """`sweep` has every frame's update. `examples` is markup for the buttons above the stage."""
    problem, learner, d = sweep.problem, sweep.problem.learner, len(sweep.problem.x)
    numbers = int(12 * d + 80 + sweep.search.count.mean() * (d / 4 + 24))
    held = np.union1d(held_rounds(len(sweep.y), wanted, numbers), [start])
    updates = sweep if len(held) == len(sweep.y) else solve(problem, sweep.y[held - 1])
    by_solver = {
        solver: updates
        if solver == learner.solver
        else solve(problem.with_solver(solver), updates.y)
        for solver in SOLVERS
    }
    data, steps = _columns(updates, by_solver)
    certificate = certify(updates)

    action = "pivot" if learner.solver == "pivot" else ""
    solved: Panel = Column(
        [
            search.solved_ratio_bars(d, action=action, size=1.15, name="space ratios"),
            pictures.weight_bars(d),
        ],
        when="!step",
    )
    if d == 2:
        ends = extent(problem.w, problem.x, np.vstack([data["exact"], data["pa"]]))
        data |= plane_columns(updates, data["w"], data["x"], ends[1])
        solved = plane(ends, bool(problem.pivots), when="!step", size=1.25, name="space")
    beside = [
        pictures.number_line(when="!step"),
        Row([_f_graph(learner), *_texts(learner)], size=3.3),
    ]
    bars = search.ratio_bars(
        d, learner.solver, action=action, when="step", size=0.8, name="space ratios"
    )
    stage = [
        Text(examples, size=0, when="!step", name="buttons", wide=True),
        Text(_solver_tabs(problem), size=0, when="step", name="buttons", wide=True),
        Row([solved, bars, Column(beside, size=1.5)]),
    ]
    tables = [_rules_panel(), evidence.solvers_panel(), evidence.coordinates_panel(d)]
    cases = sweep.record["case"]
    return Scene(
        headline=when("!step", words.round_sentence(learner) + _MISPRINT)
        + when("step", search_words.step_sentence(learner.solver)),
        question="The weights predict «before», and the target is «y». Which of the three cases "
        "is this, and where will the weights land?",
        stage=Column(stage),
        more=[
            *[
                Row([evidence.kkt_panel(certificate, learner), Column(tables)]),
                *(evidence.cost_panels(costs) if costs else [Omitted(name="cost")]),
            ],
            *[Text(words.problem(learner), "The problem", name="problem")],
        ],
        frames=Frames(
            name="target",
            count=len(sweep.y),
            held=held,
            start=start,
            caption="target y = «y:4»",
            speed=30,
            events={name: _middle(cases == case) for case, name in enumerate(CASES)},
        ),
        data={**data, **evidence.evidence_columns(certificate, by_solver)},
        steps=steps,
    )


def _middle(happens: Bools) -> Ints:
    """One frame to jump to, in the middle of a case's stretch of targets."""
    frames = np.flatnonzero(happens) + 1
    return frames[len(frames) // 2 :][:1]


@np.errstate(all="ignore")
def _columns(updates: Updates, by_solver: dict[str, Updates]) -> tuple[dict[str, Any], Steps]:
    problem, y, found = updates.problem, updates.y, updates.search
    learner, w, x = problem.learner, problem.w, problem.x
    W, X = np.tile(w, (len(y), 1)), np.tile(x, (len(y), 1))
    record = {name: updates.record[name] for name in ROUND.names or ()}
    data, steps = update_columns(learner, W, updates.weights, X, y, record, found, steady=True)
    for axis in ("line_high", "w_top"):  # these stay still while y slides
        data[axis] = np.full(len(y), data[axis].max())
    data["line_low"] = -0.03 * data["line_high"]

    landings: dict[str, Floats] = {
        "exact": by_solver["sort"].weights,
        "approximate": by_solver["approximate"].weights,
        "pa": unconstrained(problem, y),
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
    w_printed = np.maximum(W - printed[:, None] * X, 0)
    data |= {
        "printed": printed,
        "w_printed": w_printed,
        "after_printed": w_printed @ x,
        "f_printed": w_printed @ x - data["z"],
        # Outside the search, the misprint is shown only to whoever has chosen the pivots.
        "misprinted": wrong & (updates.chosen > 0),
    }
    update = np.repeat(np.arange(len(y)), found.count)
    inside = {
        "misprinted": wrong[update] & steps.data["last"],
        "chosen": np.arange(len(update)) - found.start[update] < updates.chosen[update],
    }
    return data, replace(steps, data={**steps.data, **inside})


def _f_graph(learner: NNPA) -> Sketch:
    graph = search.f_graph(learner)
    printed: dict[str, Any] = {"x": "printed", "y": "f_printed", "color": RED, "outcome": True}
    answer: dict[str, Any] = {"x": "theta", "y": "f_there", "color": RED, "when": "last"}
    marks = [
        Points(**printed, symbol="x", size=13, when="misprinted"),
        Labels(**printed, text="as printed", anchor="end", dx=-10, dy=-4, when="misprinted&!step"),
        Points(**answer),
        Labels(**answer, text="θ = «theta»", anchor="start", dx=8, dy=12),
    ]
    return replace(graph, marks=[*graph.marks, *marks])


def _rules_panel() -> Text:
    rules = {"exact": "exact", "approximate": "approximate", "pa": "PA, any sign"}
    rows = [
        [name, f"«{rule}_after»", f"«{rule}_moved»", f"«{rule}_negative»"]
        for rule, name in rules.items()
    ]
    compared = table(["update", "predicts", "moves w by", "negative weights"], rows)
    return Text(outcome(compared), "Three ways to update", name="rules")


def _texts(learner: NNPA) -> list[Panel]:
    misprint = when("misprinted", paragraph(f"{tint('As printed', RED)}, it returns «printed»."))
    given = equation(r"\hat y = w \cdot x = «before»,", r"\quad z = y + \epsilon = «z»")
    return [
        Text(
            words.problem(learner) + given + words.round_numbers(learner),
            title=f"{learner.label} in numbers",
            name="update",
            when="!step",
            size=1.05,
        ),
        search_words.search_panel(learner, misprint, size=1.1, name="update"),
    ]


def _solver_tabs(problem: Problem) -> str:
    solver = problem.learner.solver
    items = [
        button(name.capitalize(), "solver", name, pressed=name == solver)
        for name in ("pivot", "sort", "bisection")
    ]
    if solver == "pivot":
        if problem.pivots:
            items.append(button("Forget my pivots", "pivots"))
        items.append(
            "<span>"
            + when("chosen", "You chose this pivot.")
            + when("!chosen", "This pivot was drawn at random.")
            + " Click a shaded bar to make it the pivot of this step.</span>"
        )
    return toolbar(*items)
