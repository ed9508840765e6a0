"""NN-PA's heat map over its aggressiveness C and its tube's half-width ε."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.experiments.nnpa_grid import Grid, nnpa_grid
from olviz.experiments.sweeps import sampled_rounds
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart
from olviz.kit.drawing.spread import moving_spread, spread_columns
from olviz.kit.drawing.style import BLUE, GOLD, GREEN, INK, MUTED, PAPER, RED, learner_style
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.location import link_to
from olviz.kit.runs import require
from olviz.kit.view import Event, Go, Shown
from olviz.learners.nnpa import NNPA
from olviz.parameters import Choice, parameter
from olviz.player import markup as m
from olviz.player.marks import Boxes, Labels, Mark, Points
from olviz.player.scene import Chart, Columns, Frames, Row, Scene, Text
from olviz.views.tuning.pin import pin_query
from olviz.views.tuning.seeds import Seeded
from olviz.views.tuning.swept import References, Swept, nearest, sweep_download

_TITLES = {
    "error": "Mean error |ŷ − y|",
    "loss": "Mean loss outside the tube",
    "passive": "Passive rounds",
    "low": "Rounds too low",
    "high": "Rounds too high",
    "zeros": "Final weights at 0",
}
_COLORS = {"loss": GOLD, "error": GOLD, "passive": MUTED, "low": BLUE, "high": RED, "zeros": GREEN}
_LOSSES = ("loss", "error")
"""The other measures are shares."""
_grid = cached(nnpa_grid)

_NOTES = m.paragraph(
    "Each cell is one run, on the first seed. The loss counts only what lies outside the tube, so "
    "it is shaded against its own row's least. Theorem 1 bounds variant I's regret by "
    "‖u‖²/2C + TCρ/2, where ρ is the largest ‖x‖². That is least at C = ‖u‖/√(Tρ), marked for the "
    "best u ≥ 0 at each ε. It guards against the worst stream, so it need not be best on this one."
)


@dataclass(frozen=True, kw_only=True)
class NNPAMap(Swept):
    """One run of NN-PA in each cell. A frame is a column, and `tube` picks the row."""

    variant: str = parameter("I", NNPA.specs()["variant"])
    solver: str = parameter("pivot", NNPA.specs()["solver"])
    measure: str = parameter("error", Choice(label="show", options=_TITLES))
    tube: float = parameter(0.1, NNPA.specs()["epsilon"])

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        streams, grid = self.streams(context), self._grid(context)
        references = self.references(streams, "absolute", notices)
        order = replace(streams, seeds=1).order
        scene = _scene(grid, self.measure, self._row(grid), references, order)
        return Shown(scene, notices, downloads=[sweep_download(lambda: _table(grid))])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name not in ("cell", "step", "hold"):
            return super().act(event, context)
        grid = self._grid(context)
        if event.name == "cell":
            tube = grid.epsilons[nearest(grid.epsilons, event.y)]
            return Go(replace(self, tube=tube), frame=nearest(grid.Cs, event.x) + 1)
        learner = grid.learner_at(self._row(grid), nearest(grid.Cs, event.frame - 1))
        if event.name == "step":
            return link_to("nnpa", frame=1, stream=self.stream, learner=learner)
        return Go(replace(self, pin=pin_query(learner, Seeded(self.stream, context, 1))))

    @property
    def glossary(self) -> Glossary:
        return for_learners([NNPA()])

    def _grid(self, context: Context) -> Grid:
        streams = self.streams(context)
        learner = NNPA(variant=self.variant, solver=self.solver)
        require(learner, streams.first)
        return _grid(learner, streams, progress=context.progress)

    def _row(self, grid: Grid) -> int:
        return int(np.abs(grid.epsilons - self.tube).argmin())


def _scene(grid: Grid, measure: str, row: int, references: References, order: str) -> Scene:
    data = _columns(grid, measure, row)
    score = "loss" if measure == "loss" else "error"
    best = int(data[score].argmin())
    cell = f"At C = <b>«C»</b> and ε = {m.number(grid.epsilons[row])}"
    now = m.when("finite", f"the mean {score} is <b>«{score}»</b>.")
    now += m.when("!finite", "it diverges.")
    least = f"For this ε, it is least at C = {m.number(grid.Cs[best])}."
    if grid.learner.variant == "plain":
        least = "The plain variant has no C."
    elif not data["finite"].any():
        least = "So it does at every C."

    rounds, style = sampled_rounds(references.T), learner_style(grid.learner)
    curve = moving_spread("error", rounds, style, "NN-PA")
    runs = references.runs_panel("This cell's run", "mean error so far", grid.curves[row], curve)
    # The map stays in sight in guess-first mode, so the question is about something else.
    asked = "what is the mean error" if measure == "passive" else "how many rounds are passive"
    return Scene(
        headline=f"{cell}, {now} {least}",
        question=f"{cell}, {asked}?",
        stage=Row([_map(grid, measure, row, order), runs]),
        buttons=m.button("Step through it", "step") + references.pin_button,
        more=[Text(_NOTES, "How to read this")],
        frames=Frames(name="C", count=len(grid.Cs), start=best + 1, caption="«C»", knob=True),
        data=data,
    )


def _columns(grid: Grid, measure: str, row: int) -> Columns:
    """Each measure in the frame's cell, and the one on show down the cell's whole column."""
    data = {name: grid.first(name)[row] for name in _TITLES}
    column = np.arange(len(grid.Cs), dtype=np.float64)
    return data | {
        "C": grid.Cs,
        "column": column,
        "left": column - 0.5,
        "right": column + 0.5,
        "finite": np.isfinite(data["loss"]),
        "cells": grid.first(measure).T,
        "finite_cells": np.isfinite(grid.first("loss").T),
        "error_curve": grid.curves[row, :, 0],
        "error_band": spread_columns("error", grid.curves[row])["error_band"],
    }


def _shades(values: Floats, measure: str) -> Floats:
    """From 0 to 1, by a loss's logarithm. Each ε has its own loss, and so its own 0."""
    if measure not in _LOSSES:
        return values / (float(np.nan_to_num(values).max()) or 1.0)
    usable = values[np.isfinite(values) & (values > 0)]
    if not usable.size:
        return np.where(values == 0, 0.0, np.nan)
    logs = np.log(np.clip(values, usable.min(), usable.max()))
    logs -= logs.min(axis=1 if measure == "loss" else None, keepdims=True)
    shades: Floats = np.sqrt(logs / (np.median(logs.max(axis=1)) or 1.0)).clip(0, 1)
    return shades


def _map(grid: Grid, measure: str, row: int, order: str) -> Chart:
    values = grid.first(measure)
    rows, columns = values.shape
    digits, slot = (".3~g", "«cells»") if measure in _LOSSES else (".0%", "«cells:%»")
    cells = {
        "type": "heatmap",
        "z": _shades(values, measure),
        "zmin": 0,
        "zmax": 1,
        "opacity": 0.7,
        "colorscale": [[0, PAPER], [1, _COLORS[measure]]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "customdata": np.where(np.isfinite(values), values, np.nan),
        "hovertemplate": f"%{{customdata:{digits}}}<extra></extra>",
    }
    marks: list[Mark] = [
        Boxes(x="left", x2="right", y=row - 0.5, y2=row + 0.5, hollow=True),
        Labels(x="column", y=np.arange(rows, dtype=np.float64), text=slot, when="finite_cells"),
    ]
    if grid.learner.theorem:
        marks.append(_theorem_marks(grid))
    x_ticks = {float(n): m.number(C) for n, C in enumerate(grid.Cs) if n % 2 == 0}
    y_ticks = {float(n): m.number(epsilon) for n, epsilon in enumerate(grid.epsilons)}
    x = Axis("aggressiveness C", range=(-0.5, columns - 0.5), ticks=x_ticks)
    y = Axis("tube half-width ε", range=(-0.5, rows - 0.5), ticks=y_ticks)
    title = f"{_TITLES[measure]} {order} (stronger shade: more)"
    made = chart(title, [cells], x, y, marks=marks, action="cell", size=1.8, name="map maps")
    for axis in ("xaxis", "yaxis"):
        made.figure["layout"][axis] |= {"showgrid": False, "zeroline": False, "ticks": ""}
    return made


def _theorem_marks(grid: Grid) -> Points:
    """In each row, below its numbers, the C that minimises Theorem 1's bound."""
    columns = np.arange(len(grid.Cs))
    x = np.interp(np.log(grid.theorem_Cs), np.log(grid.Cs), columns, left=np.nan, right=np.nan)
    y = np.arange(len(x), dtype=np.float64) - 0.36
    return Points(x=x, y=y, symbol="triangle-up", color=INK, name="least bound (Theorem 1)")


def _table(grid: Grid) -> Mapping[str, ArrayLike]:
    rows, columns, seeds = np.indices(grid.curves.shape[:3]).reshape(3, -1)
    measures = {name: values.ravel() for name, values in grid.measures.items()}
    return {"C": grid.Cs[columns], "epsilon": grid.epsilons[rows], "run": seeds + 1, **measures}
