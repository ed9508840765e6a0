"""Drawing the ScInOL paper's experiments. A frame is a rate, and the last gives each its best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.experiments.rate_grid import RATES, Entry, RateGrid
from olviz.experiments.sweeps import mean_of, needs_tuning
from olviz.kit.drawing.charts import Axis, Series, chart
from olviz.kit.drawing.spread import (
    level,
    loss_axis,
    moving_spread,
    named,
    outcome_spread,
    point,
    spread_columns,
    wide_table,
)
from olviz.kit.drawing.style import learner_style
from olviz.kit.fields import Lineup
from olviz.kit.view import Download
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark
from olviz.player.scene import Chart, Columns, Frames, Panel, Row, Scene, Text
from olviz.streams.writing import table_csv

BEST = len(RATES)
"""The position of the frame in which each learner has its best rate."""

LEARNERS = Lineup(
    label="learners",
    main=True,
    offers=lambda kind: "binary" in kind.tasks and kind.key not in ("pa", "perceptron", "ftl"),
    hides=lambda learner, name: name == learner.tuned and needs_tuning(learner),
)
"""Those that learn classes under the logistic loss."""

METHOD = (
    "A rival's best rate is chosen on the test loss itself, which favours it. Lines are means, "
    "and bands reach from the least run to the greatest. An arrow at the edge is off the scale, "
    "and a run has diverged once its numbers pass about 1e308. Weights are scored as they stand: "
    "no test example changes ScInOL's or NAG's M."
)


def grid_scene(
    grid: RateGrid, claim: str, pictures: Sequence[Panel], more: Sequence[Panel], buttons: str
) -> Scene:
    """`claim` is the headline's first sentence, in place of the best loss with no rate."""
    rates = [f"η = {m.number(rate)}" for rate in RATES]
    return Scene(
        headline=f"{claim or _best_without_rate(grid)} {_best_rival(grid)}".strip(),
        question="«rate_at:settings», does any rival beat ScInOL, which has no rate?",
        stage=Row(pictures),
        buttons=buttons,
        more=[Text(_results_table(grid), name="table", wide=True), *more],
        frames=Frames(
            name="rivals' rate",
            count=BEST + 1,
            start=BEST + 1,
            caption="«rate_at:rates»",
            knob=True,
        ),
        data=_columns(grid),
        words={
            "rates": [*rates, "each one's best"],
            "settings": [*(f"At {rate}" for rate in rates), "Tuned with hindsight"],
        },
    )


def _shown_rates(entry: Entry) -> Ints:
    """The position of the rate that each frame shows."""
    return np.append(np.arange(len(RATES)), entry.best)


def _columns(grid: RateGrid) -> Columns:
    data: dict[str, Floats] = {"rate_at": np.arange(BEST + 1.0)}
    finals = []
    for entry in grid.entries:
        key, shown = entry.learner.key, _shown_rates(entry)
        data |= spread_columns(f"loss_{key}", entry.losses[shown])
        data |= spread_columns(f"accuracy_{key}", entry.accuracies[shown])
        data[f"rate_{key}"] = np.array(RATES)[shown]
        data[f"finite_{key}"] = np.isfinite(data[f"loss_{key}"]) * 1.0
        finals.append(data[f"loss_{key}"] if entry.tuned else np.full(BEST + 1, np.inf))
    untuned = min((entry.final[0] for entry in grid.entries if not entry.tuned), default=np.inf)
    least = np.min(finals, axis=0)
    return data | {"leader": np.argmin(finals, axis=0), "least": least, "wins": least < untuned}


def _best_without_rate(grid: RateGrid) -> str:
    free = [entry for entry in grid.entries if not entry.tuned and np.isfinite(entry.final[0])]
    if not free:
        return ""
    best = min(free, key=lambda entry: entry.final[0])
    return f"{named(best.learner)}'s test loss is <b>{m.number(best.final[0])}</b>."


def _best_rival(grid: RateGrid) -> str:
    """Whether, in this frame, a learner with a rate beats all of those with none."""
    if not any(entry.tuned for entry in grid.entries):
        return ""
    leader = "".join(m.when(f"leader={n}", named(e.learner)) for n, e in enumerate(grid.entries))
    wins, loses = f"{leader} does better, at <b>«least»</b>.", "no rival does better."
    if not _best_without_rate(grid):
        wins, loses = f"{leader} has the least test loss, <b>«least»</b>.", "every run diverges."
    return f"«rate_at:settings», {m.when('wins', wins)}{m.when('!wins', loses)}"


def _results_table(grid: RateGrid) -> str:
    def cells(text: str) -> Iterator[str]:
        for key in (entry.learner.key for entry in grid.entries):
            finite = m.when(f"finite_{key}", text.format(key))
            yield m.outcome(finite + m.when(f"!finite_{key}", "diverged"))

    rates = (m.outcome(f"«rate_{e.learner.key}»") if e.tuned else "none" for e in grid.entries)
    rows = [
        ["learning rate", *rates],
        ["test loss", *cells("<b>«loss_{}»</b>")],
        ["accuracy", *cells("«accuracy_{}:%»")],
    ]
    return wide_table(["", *(named(entry.learner) for entry in grid.entries)], rows)


def grid_loss_axis(grid: RateGrid, above: float, *more: float) -> Axis:
    """It reaches `above` times the loss of no learning, and down to `more` too."""
    means = [mean_of(entry.losses, axis=1).min() for entry in grid.entries]
    return loss_axis("mean cross-entropy", [*means, *more], grid.idle, above)


def _weighted(marks: Sequence[Mark], entry: Entry) -> list[Mark]:
    """A learner with no rate gets a thick line and its band. A rival gets a thin line alone."""
    band, mean, *points = marks
    assert isinstance(mean, Curve)
    lines = [replace(mean, width=2)] if entry.tuned else [band, replace(mean, width=5)]
    return [*lines, *points]


def training_chart(
    grid: RateGrid,
    measure: str,
    x: Axis,
    y: Axis,
    levels: Sequence[Series],
    extra: Sequence[Mark] = (),
) -> Chart:
    """The test "loss" or "accuracy" as training goes on, at the frame's rate."""
    marks: list[Mark] = []
    for entry in grid.entries:
        key, style = f"{measure}_{entry.learner.key}", learner_style(entry.learner)
        marks += _weighted(moving_spread(key, grid.times, style, entry.learner.title), entry)
        marks += _name_off_the_scale(entry, grid, y) if measure == "loss" else []
    title = f"Test {measure} as training goes on"
    return chart(title, levels, x, y, marks=[*marks, *extra], name=measure, size=1.7)


def _name_off_the_scale(entry: Entry, grid: RateGrid, y: Axis) -> list[Mark]:
    """Beside its arrow, in the frames where all of a learner's curve lies above the chart."""
    top = y.range[1] if y.range else np.inf
    curves = mean_of(entry.losses[_shown_rates(entry)], axis=1)
    frames = np.flatnonzero((curves > top).all(axis=1) & np.isfinite(curves[:, -1]))
    label = Labels(
        x=float(grid.times[-1]),
        y=top,
        text=[entry.learner.title],
        color=learner_style(entry.learner).color,
        anchor="start",
        dx=9,
        spread=True,
        outcome=True,
        when=f"rate_at={'|'.join(map(str, frames))}",
    )
    return [label] if frames.size else []


def rates_chart(grid: RateGrid, y: Axis, extra: Sequence[Mark] = ()) -> Chart:
    """The final test loss against the rate."""
    marks: list[Mark] = []
    for entry in grid.entries:
        style, finals = learner_style(entry.learner), entry.losses[..., -1].T
        marks += _weighted(outcome_spread(np.arange(BEST), finals, style), entry)
        marks.append(point("rate_at", f"loss_{entry.learner.key}", style))
    ticks = {float(n): m.number(RATES[n]) for n in range(0, BEST - 1, 2)}
    x = Axis("learning rate η", range=(-0.4, BEST + 0.5), ticks=ticks | {BEST: "best"})
    series, marks = [level(grid.idle, x.range or ())], [*marks, *extra]
    return chart("Final loss by rate", series, x, y, marks=marks, cursor="rate_at", name="rates")


def scores_download(grid: RateGrid) -> Download:
    def content() -> bytes:
        shape = grid.entries[0].losses.shape
        rates, runs, times = np.indices(shape).reshape(3, -1)
        columns = {"rate": np.array(RATES)[rates], "run": runs + 1, "after": grid.times[times]}
        for entry in grid.entries:
            for name, scores in (("loss", entry.losses), ("accuracy", entry.accuracies)):
                column = np.full(shape, np.nan)  # an own learner may have made fewer runs
                column[:, : scores.shape[1]] = scores
                columns[f"{entry.learner.label} {name}"] = column.ravel()
        return table_csv(columns)

    return Download("Every run's scores", "scores.csv", content)
