"""Appendix A of the ScInOL paper: one rate for all features, a rate for each, and no rate."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.experiments.sweeps import Tuning, ladder, mean_of, sampled_rounds
from olviz.kit.cache import cached
from olviz.kit.context import Choices, Context, Unsuitable
from olviz.kit.drawing.charts import Axis, chart, dots, plain
from olviz.kit.drawing.names import named, shortened
from olviz.kit.drawing.spread import log_axis, moving_spread, spread, spread_columns
from olviz.kit.drawing.style import BLUE, Style, learner_style
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.runs import LOSS, loss_choices, loss_for
from olviz.kit.view import Event, Go, Shown
from olviz.learners.ogd import OGD, AppendixA
from olviz.learners.scinol2 import ScInOL2
from olviz.losses import LOSSES
from olviz.parameters import parameter
from olviz.player import markup as m
from olviz.player.marks import Curve, Mark, Points
from olviz.player.scene import Chart, Frames, Row, Scene, Text
from olviz.player.typeset import equation
from olviz.views.tuning import swept
from olviz.views.tuning.hindsight_rates import HindsightRuns, hindsight_runs
from olviz.views.tuning.pin import pin_query
from olviz.views.tuning.seeds import STRETCH, Seeded
from olviz.views.tuning.swept import References, Swept

_EACH = Style(BLUE)
"""The look of a rate for each feature."""
_MOST_NAMED = 12
_hindsight_runs = cached(hindsight_runs)


@dataclass(frozen=True, kw_only=True)
class Hindsight(Swept):
    """The rate that hindsight gives each feature, against one for all. A frame is that rate."""

    restart_when = ("stretch",)

    stretch: float = parameter(100.0, replace(STRETCH, main=True))
    loss: str = parameter("", LOSS)

    def streams(self, context: Context) -> Seeded:
        return replace(super().streams(context), stretch=self.stretch)

    def compute(self, context: Context) -> Shown:
        streams = self.streams(context)
        loss, notices = loss_for(streams.first, self.loss)
        each, single = _runs(streams, loss)
        scene = _scene(each, single, streams, self.references(streams, loss, notices))
        download = swept.sweep_download(lambda: swept.tunings_table([single]))
        return Shown(scene, notices, downloads=[download])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "hold":
            return super().act(event, context)
        streams = self.streams(context)
        loss = loss_for(streams.first, self.loss)[0]
        rates = _runs(streams, loss)[1].rates
        learner = OGD(eta=rates[swept.nearest(rates, event.frame - 1)])
        return Go(replace(self, pin=pin_query(learner, streams, loss)))

    def choices(self, context: Context) -> Choices:
        return super().choices(context) | loss_choices(self.stream, context)

    @property
    def glossary(self) -> Glossary:
        return for_learners([OGD()])


def _runs(streams: Seeded, loss: str) -> tuple[HindsightRuns, Tuning]:
    """The runs with a rate for each feature or with none, and OGD's at each single rate."""
    if LOSSES[loss].signed:
        raise Unsuitable(
            f"Under the {loss} loss no weights are best, so hindsight gives no rates.",
            [("Use the usual loss", {"loss": ""})],
        )
    each = _hindsight_runs(streams, loss, progress=streams.context.progress)
    used = each.rates[each.rates > 0].clip(1e-290, 1e290) if each.rates.any() else np.ones(1)
    around = ladder(used.min() / 10, used.max() * 10)
    return each, swept.tunings_of((OGD(),), around, streams, loss)[0]


def _scene(each: HindsightRuns, single: Tuning, streams: Seeded, references: References) -> Scene:
    rounds, scinol = sampled_rounds(references.T), ScInOL2()
    finals = mean_of(each.curves[..., -1], axis=1)
    runs = references.runs_panel(
        "Learning at η = «value»",
        "mean loss so far",
        mean_of(np.concatenate([each.curves, single.curves]), axis=1),
        [
            *spread(rounds, each.curves[0], _EACH, "own rates"),
            *spread(rounds, each.curves[1], learner_style(scinol), scinol.label),
            *moving_spread("loss_ogd", rounds, learner_style(single.learner), "one rate"),
        ],
    )
    argument = _ARGUMENT + _table(each) + m.aside(m.escape(each.note))
    return Scene(
        headline=(
            f"With one rate, {named(single.learner)}'s mean loss is <b>«loss_ogd»</b>. With "
            f"{m.tint('each feature’s own', _EACH.color)}, it is <b>{m.number(finals[0])}</b>."
        ),
        question="Can one rate, η = <b>«value»</b>, suit all of these features?",
        stage=Row([_rates_chart(each, single, streams), runs]),
        buttons=references.pin_button,
        more=[Text(argument, "From OGD to ScInOL", name="argument table")],
        frames=Frames(
            name="one rate",
            count=len(single.rates),
            start=single.best + 1,
            caption="«value»",
            knob=True,
        ),
        data={
            "value": single.rates,
            "level": single.rates[:, None].repeat(2, axis=1),
            **spread_columns("loss_ogd", single.curves),
        },
    )


def _rates_chart(each: HindsightRuns, single: Tuning, streams: Seeded) -> Chart:
    seeds, d = each.rates.shape
    places, features = np.arange(1.0, d + 1), streams.first.feature_names
    rates = np.where(each.rates > 0, each.rates, np.nan)
    series = dots(np.tile(places, seeds), rates.ravel(), _EACH, "own rate, |u|/S", size=14) | {
        "text": list(map(plain, features)) * seeds,
        "hovertemplate": "%{text}: %{y:.3~g}<extra></extra>",
    }
    color = learner_style(single.learner).color
    marks: list[Mark] = [Curve(x=[0.5, d + 0.5], y="level", color=color, width=4, name="one rate")]
    if (unused := places[np.isnan(rates).all(axis=0)]).size:
        marks.append(Points(x=unused, y=0.0, color=_EACH.color, pinned=True))
    ticks = {float(i): shortened(name, 12) for i, name in enumerate(features, 1)}
    x = Axis(
        "feature", range=(0.5, d + 0.5), ticks=ticks if d <= _MOST_NAMED else None, slanted=True
    )
    y = log_axis("learning rate η", single.rates)
    title = f"Each feature's rate from hindsight, {streams.order}"
    return chart(title, [series], x, y, marks=marks, size=1.4, name="rates")


def _table(each: HindsightRuns) -> str:
    header = ["", m.tint("OGD, own rates", _EACH.color), named(ScInOL2())]
    rows = [
        ["mean loss", *map(m.number, mean_of(each.curves[..., -1], axis=1))],
        ["regret against u", *map(m.number, mean_of(each.regrets, axis=1))],
        ["its bound", *map(m.number, mean_of(each.bounds, axis=1))],
    ]
    return m.table(header, rows)


_ARGUMENT = (
    m.paragraph("With a rate ηᵢ for each feature, OGD's regret against any weights u is at most")
    + equation(AppendixA.formula)
    + m.paragraph(
        "where Sᵢ² is the sum of feature i's squared gradients. The rate ηᵢ = |uᵢ|/Sᵢ makes that "
        "least: Σᵢ |uᵢ|Sᵢ, which is free of units. But a feature ten times larger needs a rate a "
        "hundred times smaller, and neither u nor S is known until the stream has ended. ScInOL "
        "gets the same bound, up to logarithms, knowing neither. Those logarithms are the gap "
        "between the bounds in the table. Hindsight's rates minimise the bound and not the loss, "
        "so another learner can beat them."
    )
)
