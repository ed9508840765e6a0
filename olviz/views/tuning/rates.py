"""Each learner's mean loss against its rate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.sweeps import (
    Tuning,
    ladder,
    likely_rates,
    mean_of,
    needs_tuning,
    sampled_rounds,
    tuned_to,
)
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.charts import Axis, chart, line
from olviz.kit.drawing.spread import log_axis, moving_spread, outcome_spread, point, spread_columns
from olviz.kit.drawing.style import MUTED, learner_style
from olviz.kit.fields import Lineup
from olviz.kit.own_learners import working
from olviz.kit.runs import LOSS, loss_choices, loss_for
from olviz.kit.view import Event, Go, Shown
from olviz.learners.ogd import OGD
from olviz.parameters import Number, parameter
from olviz.player.marks import Mark, Points, Segments
from olviz.player.scene import Chart, Columns, Frames, Row, Scene, Text
from olviz.views.tuning import rates_words as words
from olviz.views.tuning.common import (
    References,
    SweepView,
    nearest,
    sweep_download,
    tunings_of,
    tunings_table,
)
from olviz.views.tuning.pin import pin_query
from olviz.views.tuning.seeds import UNIT, Seeded

_USUAL_RANGE = (1e-6, 1e3)
"""Of the rates to try. Unlike any other range, it widens if the data needs a rate outside it."""
_END = Number(label="", low=1e-100, high=1e100, usual=(1e-12, 1e9), log=True)


@dataclass(frozen=True, kw_only=True)
class Rates(SweepView):
    """A valley for each learner with a rate, and a level line for each with none.

    A frame is one rate. After a rescaling, the valleys in the old units stay as faint lines.
    """

    restart_when = ("lowest", "highest")

    learners: tuple[Learner, ...] = parameter(
        (OGD(),),
        Lineup(
            label="learners",
            main=True,
            hides=lambda learner, name: name == learner.tuned and needs_tuning(learner),
        ),
    )
    unit: float = parameter(1.0, replace(UNIT, main=True))
    lowest: float = parameter(_USUAL_RANGE[0], replace(_END, label="lowest rate"))
    highest: float = parameter(_USUAL_RANGE[1], replace(_END, label="highest rate"))
    loss: str = parameter("", LOSS)

    def compute(self, context: Context) -> Shown:
        streams = Seeded(self.stream, context, self.seeds, self.unit)
        loss, notices = loss_for(streams.first, self.loss)
        learners = working(self.learners, streams.first, loss, notices)
        tunings, own = self._sweep(learners, streams, loss), streams.in_own_units()
        rescaled = own.first.digest != streams.first.digest
        before = self._sweep(learners, own, loss) if rescaled else []
        scene = _scene(tunings, before, self.references(streams, loss, notices), streams.order)
        return Shown(scene, notices, downloads=[sweep_download(lambda: tunings_table(tunings))])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "hold":
            return super().act(event, context)
        streams = Seeded(self.stream, context, self.seeds, self.unit)
        loss = loss_for(streams.first, self.loss)[0]
        for tuning in self._sweep(working(self.learners, streams.first, loss, []), streams, loss):
            rate = tuning.values[nearest(tuning.values, event.frame - 1)]
            if tuning.learner.key == event.value and (learner := tuned_to(tuning.learner, rate)):
                return Go(replace(self, pin=pin_query(learner, streams, loss)))
        raise InputError("That learner has no run at this rate. Pin another.")

    def choices(self, context: Context) -> Choices:
        return super().choices(context) | loss_choices(self.stream, context)

    @property
    def glossary(self) -> glossary.Glossary:
        return glossary.for_learners(filter(needs_tuning, self.learners))

    def _sweep(self, learners: tuple[Learner, ...], streams: Seeded, loss: str) -> Sequence[Tuning]:
        low, high = sorted((self.lowest, self.highest))
        tunings = tunings_of(learners, ladder(low, high), streams, loss)
        if (low, high) != _USUAL_RANGE or not any(tuning.at_edge for tuning in tunings):
            return tunings
        least, most = likely_rates(streams.first)
        return tunings_of(learners, ladder(min(low, least), max(high, most)), streams, loss)


def _scene(
    tunings: Sequence[Tuning], before: Sequence[Tuning], references: References, order: str
) -> Scene:
    """`before` is the sweep in the stream's own units, or empty if it was not rescaled."""
    rated = [tuning for tuning in tunings if tuning.has_rate]
    first, symbol = (rated or tunings)[0], words.symbols(tunings)
    y = references.axis("mean loss", np.concatenate([t.losses for t in (*tunings, *before)]))
    curves: list[Mark] = []
    for tuning in tunings:
        learner, rounds = tuning.learner, sampled_rounds(references.T)
        key = f"loss_{learner.key}"
        curves += moving_spread(key, rounds, learner_style(learner), learner.label)
    title = f"Learning at {symbol} = «value»" if rated else "Learning"
    best_runs = np.array([mean_of(tuning.curves[tuning.best], axis=0) for tuning in tunings])
    runs = references.runs_panel(title, references.axis("mean loss so far", best_runs), curves)
    return Scene(
        headline=words.what_moved(tunings, before) if before else words.at_this_rate(tunings),
        question=f"At {symbol} = <b>«value»</b>, which learner has the least loss?",
        stage=Row([_valleys(tunings, before, references, y, order), runs]),
        buttons=references.pin_button(first.learner),
        more=[
            Text(words.table(tunings, before), name="table", wide=True),
            Text(words.NOTES, "How to read this"),
        ],
        frames=Frames(
            name="rate",
            count=len(first.values),
            start=first.best + 1,
            caption="«value»",
            knob=True,
        ),
        data=_columns(tunings),
    )


def _columns(tunings: Sequence[Tuning]) -> Columns:
    """Of the learners with a rate, "leader" is the best in each frame, and "least" its loss."""
    rated = np.array([np.where(t.has_rate, t.losses, np.inf) for t in tunings])
    rated[np.isnan(rated)] = np.inf
    least = rated.min(axis=0)
    data = {"value": tunings[0].values, "leader": rated.argmin(axis=0), "least": least}
    data["finite"] = np.isfinite(least)
    for tuning in tunings:
        data |= spread_columns(f"loss_{tuning.learner.key}", tuning.curves)
        data[f"state_{tuning.learner.key}"] = np.isinf(tuning.losses) + 2 * np.isnan(tuning.losses)
    return data


def _valleys(
    tunings: Sequence[Tuning], before: Sequence[Tuning], references: References, y: Axis, order: str
) -> Chart:
    values = np.concatenate([tuning.values for tuning in (tunings[0], *before[:1])])
    ends = np.array([values.min(), values.max()])
    series, marks = references.levels(ends), list[Mark]()
    for n, tuning in enumerate(tunings):
        style, name = learner_style(tuning.learner), tuning.learner.label
        runs = tuning.curves[..., -1].T
        if not tuning.has_rate:
            marks += outcome_spread(ends, runs[:, [0, 0]], style, f"{name}: no rate")
            continue
        x, least = tuning.best_value, tuning.least_loss
        marks += outcome_spread(tuning.values, runs, style, name)
        marks += [
            Points(x=x, y=least, hollow=True, size=20, name="best rate", outcome=True),
            point("value", f"loss_{tuning.learner.key}", style),
        ]
        if before and not words.is_unchanged(tuning, before[n]):
            old = before[n]
            series.append(line(old.losses, style, x=old.values, width=2, opacity=0.35))
            if words.has_moved(tuning, old):
                move = Segments(x=old.best_value, y=old.least_loss, x2=x, y2=least, arrow=True)
                marks.append(replace(move, color=MUTED, name="its move", outcome=True))
    title = f"Mean loss {order}" + (" (faint: before rescaling)" if before else "")
    labels = (t.learner.specs()[str(t.learner.tuned)].label for t in tunings if t.has_rate)
    x_axis = log_axis(", or ".join(dict.fromkeys(labels)) or "rate (these have none)", ends)
    return chart(title, series, x_axis, y, marks=marks, cursor="value", size=1.6, name="sweep")
