"""Drawing the ScInOL paper's experiments. A frame is a rate, and the last gives each its best."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Ints
from olviz.experiments.rate_grid import RATES, Scores
from olviz.experiments.sweeps import is_rate, mean_of
from olviz.kit.drawing.charts import Axis, Series, chart
from olviz.kit.drawing.names import named
from olviz.kit.drawing.spread import loss_axis, spread, spread_columns, symbol_at
from olviz.kit.drawing.style import learner_style
from olviz.kit.drawing.tunings import (
    best_without_rate,
    leader,
    learning_curves,
    results_table,
    tuning_columns,
)
from olviz.kit.fields import Lineup
from olviz.kit.view import Download
from olviz.player import markup as m
from olviz.player.marks import Labels, Mark
from olviz.player.scene import Chart, Frames, Panel, Row, Scene
from olviz.streams.writing import table_csv

BEST = len(RATES)
"""The position of the frame in which each learner has its best rate."""

LEARNERS = Lineup(label="learners", main=True, hides=is_rate)

METHOD = (
    "A rival's best rate is chosen on the test loss itself, which favours it. Lines are means, "
    "and bands reach from the least run to the greatest. An arrow at the edge is off the scale, "
    "and a run has diverged once its numbers pass about 1e308. Weights are scored as they stand: "
    "no test example changes ScInOL's or NAG's M."
)


def grid_scene(
    results: Sequence[Scores],
    pictures: Sequence[Panel],
    more: Sequence[Panel],
    buttons: str,
    claim: str = "",
) -> Scene:
    """The scene around some pictures. A `claim` replaces the headline's first sentence."""
    frames = [_by_frame(result) for result in results]
    data = {"rate_at": np.arange(BEST + 1.0), **tuning_columns(frames)}
    accuracies = ["accuracy"]
    for result in frames:
        key = result.learner.key
        data |= spread_columns(f"accuracy_{key}", result.accuracies)
        accuracies.append(m.when(f"state_{key}=0", f"«accuracy_{key}:%»"))

    free = best_without_rate(results)
    to_beat = free.least_loss if free else np.inf
    data["wins"] = data["least"] < to_beat
    wins, loses = f"{leader(results)} has the least test loss, <b>«least»</b>.", "all runs diverge."
    if free and np.isfinite(to_beat):
        claim = claim or f"{named(free.learner)}'s test loss is <b>{m.number(to_beat)}</b>."
        wins, loses = f"{leader(results)} does better, at <b>«least»</b>.", "no rival does better."
    if any(result.has_rate for result in results):
        claim += f" «rate_at:settings», {m.when('wins', wins)}{m.when('!wins', loses)}"

    rates = [f"η = {m.number(rate)}" for rate in RATES]
    return Scene(
        headline=claim.strip() or "All runs diverge.",
        question="«rate_at:settings», does any rival beat ScInOL, which has no rate?",
        stage=Row(pictures),
        buttons=buttons,
        more=[results_table(results, [accuracies]), *more],
        frames=Frames(
            name="rivals' rate",
            count=BEST + 1,
            start=BEST + 1,
            caption="«rate_at:rates»",
            knob=True,
        ),
        data=data,
        words={
            "rates": [*rates, "each one's best"],
            "settings": [*(f"At {rate}" for rate in rates), "Tuned with hindsight"],
        },
    )


def _by_frame(result: Scores) -> Scores:
    """The result at each rate, and then at its best once more."""
    at = [*range(BEST), result.best]
    return Scores(result.learner, result.rates[at], result.curves[at], result.accuracies[at])


def cross_entropy_axis(results: Sequence[Scores], idle: float, above: float, *more: float) -> Axis:
    """It reaches `above` times the loss of no learning, and down to `more` too."""
    lowest = [np.nanmin(mean_of(result.curves, axis=1)) for result in results]
    return loss_axis("mean cross-entropy", [*lowest, *more], idle, above)


def training_chart(
    results: Sequence[Scores],
    times: Ints,
    x: Axis,
    y: Axis,
    levels: Sequence[Series],
    extra: Sequence[Mark] = (),
) -> Chart:
    """The test loss as training goes on, at the frame's rate."""
    marks = [*learning_curves(results, times), *extra]
    top = y.range[1] if y.range else np.inf
    for result in results:
        # A curve that lies wholly above the chart would lose its name, so its arrow gets that.
        curves = mean_of(_by_frame(result).curves, axis=1)
        above = np.flatnonzero((curves > top).all(axis=1) & np.isfinite(curves[:, -1]))
        name = Labels(
            x=float(times[-1]),
            y=top,
            text=[result.learner.label],
            color=learner_style(result.learner).color,
            anchor="start",
            dx=9,
            spread=True,
            outcome=True,
            when=f"rate_at={'|'.join(map(str, above))}",
        )
        if above.size:
            marks.append(name)
    return chart("Test loss as training goes on", levels, x, y, marks=marks, name="loss", size=1.7)


def rates_chart(results: Sequence[Scores], y: Axis, extra: Sequence[Mark] = ()) -> Chart:
    """The final test loss against the rate."""
    marks = list(extra)
    for result in results:
        style = learner_style(result.learner)
        marks += spread(np.arange(BEST), result.curves[..., -1].T, style)
        marks.append(symbol_at("rate_at", f"loss_{result.learner.key}", style))
    ticks = {float(n): m.number(RATES[n]) for n in range(0, BEST - 1, 2)}
    x = Axis("learning rate η", range=(-0.4, BEST + 0.5), ticks=ticks | {BEST: "best"})
    return chart("Final loss by rate", [], x, y, marks=marks, cursor="rate_at", name="rates")


def scores_download(results: Sequence[Scores], times: Ints) -> Download:
    """A table with a row for each rate, run and time."""

    def content() -> bytes:
        shape = results[0].curves.shape
        rate, run, time = np.indices(shape).reshape(3, -1)
        columns = {"rate": np.array(RATES)[rate], "run": run + 1, "after": times[time]}
        for result in results:
            for name, scores in (("loss", result.curves), ("accuracy", result.accuracies)):
                column = np.full(shape, np.nan)  # an own learner may have made fewer runs
                column[:, : scores.shape[1]] = scores
                columns[f"{result.learner.label} {name}"] = column.ravel()
        return table_csv(columns)

    return Download("Every run's scores", "scores.csv", content)
