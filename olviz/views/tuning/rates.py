"""Each learner's mean loss against its rate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import Learner
from olviz.experiments import sweeps
from olviz.experiments.sweeps import Tuning, ladder, mean_of, sampled_rounds
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.charts import chart, line
from olviz.kit.drawing.spread import level, log_axis, spread, symbol_at
from olviz.kit.drawing.style import INK, MUTED, learner_style
from olviz.kit.drawing.tunings import learning_curves, tuning_columns
from olviz.kit.fields import Lineup
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.own_learners import working
from olviz.kit.runs import LOSS, loss_choices, loss_for
from olviz.kit.view import Event, Go, Shown
from olviz.learners.ogd import OGD
from olviz.parameters import Number, parameter
from olviz.player.marks import Mark, Points, Segments
from olviz.player.scene import Chart, Frames, Row, Scene
from olviz.views.tuning import rates_words as words
from olviz.views.tuning import swept
from olviz.views.tuning.pin import pin_query
from olviz.views.tuning.seeds import UNIT, Seeded
from olviz.views.tuning.swept import References, Swept, tunings_of

_USUAL_RANGE = (1e-6, 1e3)
"""Of the rates to try. Unlike any other range, it widens if the data needs a rate outside it."""
_END = Number(label="", low=1e-100, high=1e100, usual=(1e-12, 1e9), log=True)


@dataclass(frozen=True, kw_only=True)
class Rates(Swept):
    """A valley for each learner with a rate, and a level line for each with none.

    A frame is one rate. After a rescaling, the valleys in the old units stay as faint lines.
    """

    restart_when = ("lowest", "highest")

    learners: tuple[Learner, ...] = parameter(
        (OGD(),), Lineup(label="learners", main=True, hides=sweeps.is_rate)
    )
    unit: float = parameter(1.0, replace(UNIT, main=True))
    lowest: float = parameter(_USUAL_RANGE[0], replace(_END, label="lowest rate"))
    highest: float = parameter(_USUAL_RANGE[1], replace(_END, label="highest rate"))
    loss: str = parameter("", LOSS)

    def streams(self, context: Context) -> Seeded:
        return replace(super().streams(context), unit=self.unit)

    def compute(self, context: Context) -> Shown:
        streams = self.streams(context)
        loss, notices = loss_for(streams.first, self.loss)
        learners = working(self.learners, streams.first, loss, notices)
        tunings, own = self._sweep(learners, streams, loss), streams.in_own_units()
        rescaled = own.first.digest != streams.first.digest
        before = self._sweep(learners, own, loss) if rescaled else []
        scene = _scene(tunings, before, self.references(streams, loss, notices), streams.order)
        download = swept.sweep_download(lambda: swept.tunings_table(tunings))
        return Shown(scene, notices, downloads=[download])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "hold":
            return super().act(event, context)
        streams = self.streams(context)
        loss = loss_for(streams.first, self.loss)[0]
        tunings = self._sweep(working(self.learners, streams.first, loss, []), streams, loss)
        at = swept.nearest(tunings[0].rates, event.frame - 1)
        leader = tunings[int(tuning_columns(tunings)["leader"][at])]
        learner = sweeps.tuned_to(leader.learner, leader.rates[at])
        return Go(replace(self, pin=pin_query(learner, streams, loss)) if learner else self)

    def choices(self, context: Context) -> Choices:
        return super().choices(context) | loss_choices(self.stream, context)

    @property
    def glossary(self) -> Glossary:
        return for_learners(filter(sweeps.has_rate, self.learners))

    def _sweep(self, learners: tuple[Learner, ...], streams: Seeded, loss: str) -> Sequence[Tuning]:
        low, high = sorted((self.lowest, self.highest))
        tunings = tunings_of(learners, ladder(low, high), streams, loss)
        if (low, high) != _USUAL_RANGE or not any(tuning.at_edge for tuning in tunings):
            return tunings
        least, most = sweeps.likely_rates(streams.first)
        return tunings_of(learners, ladder(min(low, least), max(high, most)), streams, loss)


def _scene(
    tunings: Sequence[Tuning], before: Sequence[Tuning], references: References, order: str
) -> Scene:
    """`before` is the sweep in the stream's own units, or empty if it was not rescaled."""
    rated = [tuning for tuning in tunings if tuning.has_rate]
    first, symbol = (rated or tunings)[0], words.symbols(tunings)
    runs = references.runs_panel(
        f"Learning at {symbol} = «value»" if rated else "Learning",
        "mean loss so far",
        [mean_of(tuning.curves, axis=1) for tuning in tunings],
        learning_curves(tunings, sampled_rounds(references.T)),
    )
    return Scene(
        headline=words.what_moved(tunings, before) or words.at_this_rate(tunings),
        question=f"At {symbol} = <b>«value»</b>, which learner has the least loss?",
        stage=Row([_valleys(tunings, before, references, order), runs]),
        buttons=references.pin_button,
        more=[words.table(tunings, before), words.NOTES],
        frames=Frames(
            name="rate", count=len(first.rates), start=first.best + 1, caption="«value»", knob=True
        ),
        data={"value": first.rates, **tuning_columns(tunings)},
    )


def _valleys(
    tunings: Sequence[Tuning], before: Sequence[Tuning], references: References, order: str
) -> Chart:
    rates = np.concatenate([tuning.rates for tuning in (*tunings, *before)])
    ends = [rates.min(), rates.max()]
    series = [level(references.idle[-1], ends, "no learning")]
    if references.pin:
        series.append(level(references.pin.loss, ends, "pinned", INK))
    marks: list[Mark] = []
    for n, tuning in enumerate(tunings):
        style, name = learner_style(tuning.learner), tuning.learner.label
        runs = tuning.curves[..., -1].T
        if not tuning.has_rate:
            marks += spread(ends, runs[:, [0, 0]], style, f"{name}: no rate")
            continue
        x, least = tuning.best_rate, tuning.least_loss
        marks += [
            *spread(tuning.rates, runs, style, name),
            Points(x=x, y=least, hollow=True, size=20, name="best rate", outcome=True),
            symbol_at("value", f"loss_{tuning.learner.key}", style),
        ]
        if before and not words.is_unchanged(tuning, before[n]):
            old = before[n]
            series.append(line(old.losses, style, x=old.rates, width=2, opacity=0.35))
            if words.has_moved(tuning, old):
                move = Segments(x=old.best_rate, y=old.least_loss, x2=x, y2=least, arrow=True)
                marks.append(replace(move, color=MUTED, name="its move", outcome=True))
    title = f"Mean loss {order}" + (" (faint: before rescaling)" if before else "")
    labels = (t.learner.specs()[str(t.learner.tuned)].label for t in tunings if t.has_rate)
    x_axis = log_axis(", or ".join(dict.fromkeys(labels)) or "rate (these have none)", ends)
    losses = np.concatenate([tuning.losses for tuning in (*tunings, *before)])
    y_axis = references.axis("mean loss", losses, references.idle[-1], 3.0)
    return chart(title, series, x_axis, y_axis, marks=marks, cursor="value", size=1.6, name="sweep")
