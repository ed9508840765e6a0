"""/tuning: what a hyperparameter is worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.nnpa_grid import Grid
from olviz.experiments.sweeps import Tuning, idle_loss, ladder, likely_rates, tuned_to
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.fields import Lineup, group
from olviz.kit.glossary import Glossary
from olviz.kit.location import link_to
from olviz.kit.own_learners import working
from olviz.kit.runs import LOSS, loss_choices, loss_for, require
from olviz.kit.source import StreamSettings
from olviz.kit.view import Download, Event, Go, Shown, StreamView
from olviz.learners.adagrad import AdaGrad
from olviz.learners.adam import Adam
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Choice, Number, Words, parameter
from olviz.streams.writing import table_csv
from olviz.views.tuning import runs
from olviz.views.tuning.curves import Setting
from olviz.views.tuning.hindsight import hindsight_scene
from olviz.views.tuning.hindsight_rates import Bridge
from olviz.views.tuning.nnpa import MAPS, nnpa_scene
from olviz.views.tuning.rates import rates_scene
from olviz.views.tuning.runs import Pinned, Seeded

STUDIES = {
    "rates": "Loss against the rate",
    "hindsight": "Rates from hindsight",
    "nnpa": "NN-PA over C and ε",
}
_USUAL_RANGE = (1e-6, 1e3)
"""Of the values to try. Unlike any other, it widens if the data wants a rate outside it."""


def _in(*studies: str) -> dict[str, Any]:
    """The arguments of a setting that only some studies have."""
    return {"when": lambda view: view.study in studies}


def _end(label: str) -> Number:
    return Number(label=label, low=1e-100, high=1e100, usual=(1e-12, 1e9), log=True, **_in("rates"))


@dataclass(frozen=True, kw_only=True)
class TuningView(StreamView):
    restart_when = ("lowest", "highest", "stretch")

    stream: StreamSettings = group(StreamSettings(rounds=1_000, features=8, noise=0.1))
    study: str = parameter("rates", Choice(label="study", options=STUDIES, main=True))
    learners: tuple[Learner, ...] = parameter(
        (OGD(), AdaGrad(), Adam(), ScInOL1(), ScInOL2()),
        Lineup(
            label="learners",
            main=True,
            hides=lambda learner, name: name == learner.tuned,
            **_in("rates"),
        ),
    )
    unit: float = parameter(1.0, replace(runs.UNIT, main=True, **_in("rates")))
    stretch: float = parameter(100.0, replace(runs.STRETCH, main=True, **_in("hindsight")))
    variant: str = parameter("I", replace(NNPA.specs()["variant"], **_in("nnpa")))
    solver: str = parameter("pivot", replace(NNPA.specs()["solver"], **_in("nnpa")))
    measure: str = parameter(
        "loss",
        Choice(
            label="heat map",
            options={key: title for key, (_, title, _) in MAPS.items()},
            control=False,
            **_in("nnpa"),
        ),
    )
    tube: float = parameter(
        0.1, replace(NNPA.specs()["epsilon"], main=False, control=False, **_in("nnpa"))
    )
    seeds: int = parameter(5, replace(runs.SEEDS, main=True))
    lowest: float = parameter(_USUAL_RANGE[0], _end("lowest value"))
    highest: float = parameter(_USUAL_RANGE[1], _end("highest value"))
    loss: str = parameter("", replace(LOSS, **_in("rates", "hindsight")))
    pin: str = parameter("", Words(label="pinned run", control=False, most=20_000))

    @property
    def glossary(self) -> Glossary:
        learners = {"rates": self.learners, "hindsight": (OGD(),), "nnpa": (NNPA(),)}[self.study]
        return glossary.for_learners([*learners, ScInOL1()] if self.study == "rates" else learners)

    def compute(self, context: Context) -> Shown:
        streams = self._streams(context)
        loss, notices = loss_for(streams.first, "" if self.study == "nnpa" else self.loss)
        pin = None
        try:
            pin = runs.pinned_run(self.pin, context) if self.pin else None
        except InputError as error:
            notices.append(f"The pinned run is not shown. {error}")
        word = "seed" if streams.generated else "row order"
        setting = Setting(streams.first.T, self.seeds, word, idle_loss(streams.first, loss), pin)

        if self.study == "nnpa":
            grid = self._grid(context)
            scene = nnpa_scene(grid, self.measure, self._row(grid), setting)
            return Shown(scene, notices, downloads=[_download(lambda: _grid_table(grid))])
        tunings = self._tunings(streams, loss, notices)
        if self.study == "hindsight":
            names = streams.first.feature_names
            scene = hindsight_scene(
                _bridge(streams, loss), tunings[0], names, setting, self.stretch
            )
        else:
            own = streams.in_own_units()
            rescaled = own.first.digest != streams.first.digest
            learners = tuple(tuning.learner for tuning in tunings)
            before = _tune(learners, tunings[0].values, own, loss) if rescaled else []
            scene = rates_scene(tunings, before, setting, self.unit)
        return Shown(scene, notices, downloads=[_download(lambda: _tunings_table(tunings))])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "hold":
            return Go(replace(self, pin=self._pinned(event, context).query))
        if event.name in ("open", "step") and self.study == "nnpa":
            grid = self._grid(context)
            row, column = (event.y, event.x) if event.name == "open" else self._cell(grid, event)
            learner = grid.learner_at(_nearest(grid.epsilons, row), _nearest(grid.Cs, column))
            return link_to(
                "nnpa", frame=1, stream=self._streams(context).settings_of(0), learner=learner
            )
        return super().act(event, context)

    def choices(self, context: Context) -> Choices:
        return super().choices(context) | loss_choices(self.stream, context)

    def _streams(self, context: Context) -> Seeded:
        unit = self.unit if self.study == "rates" else 1.0
        stretch = self.stretch if self.study == "hindsight" else 1.0
        return Seeded(self.stream, context, self.seeds, unit, stretch)

    def _tunings(self, streams: Seeded, loss: str, notices: list[str]) -> Sequence[Tuning]:
        if self.study == "hindsight":
            return _tune((OGD(),), _around(_bridge(streams, loss).rates), streams, loss)
        low, high = sorted((self.lowest, self.highest))
        learners = working(self.learners, streams.first, loss, notices)
        tunings = _tune(learners, ladder(low, high), streams, loss)
        if (low, high) != _USUAL_RANGE or not any(t.at_edge for t in tunings if t.has_rate):
            return tunings
        least, most = likely_rates(streams.first)
        return _tune(learners, ladder(min(low, least), max(high, most)), streams, loss)

    def _grid(self, context: Context) -> Grid:
        streams, learner = self._streams(context), NNPA(variant=self.variant, solver=self.solver)
        require(learner, streams.first)
        return runs.cached_grid(learner, streams, progress=context.progress)

    def _row(self, grid: Grid) -> int:
        return int(np.abs(grid.epsilons - self.tube).argmin())

    def _cell(self, grid: Grid, event: Event) -> tuple[int, int]:
        return self._row(grid), _nearest(grid.Cs, event.frame - 1)

    def _pinned(self, event: Event, context: Context) -> Pinned:
        """The run of one learner in the frame on show."""
        streams = self._streams(context)
        if self.study == "nnpa":
            grid = self._grid(context)
            cell = grid.learner_at(*self._cell(grid, event))
            return Pinned(stream=streams.settings_of(0), learner=(cell,))
        loss = loss_for(streams.first, self.loss)[0]
        found = (
            tuned_to(tuning.learner, tuning.values[_nearest(tuning.values, event.frame - 1)])
            for tuning in self._tunings(streams, loss, [])
            if tuning.learner.key == event.value
        )
        if not (learner := tuple(filter(None, found))):
            raise InputError("That learner has no run at this value. Pin another.")
        units = {"unit": streams.unit, "stretch": streams.stretch}
        return Pinned(stream=self.stream, learner=learner, loss=loss, seeds=self.seeds, **units)


def _nearest(values: Floats, position: float) -> int:
    return round(min(max(position, 0), len(values) - 1))


def _tune(
    learners: tuple[Learner, ...], values: Iterable[float], streams: Seeded, loss: str
) -> Sequence[Tuning]:
    for learner in learners:
        require(learner, streams.first)
    tried, progress = tuple(map(float, values)), streams.context.progress
    return runs.cached_tune(learners, tried, streams, loss, progress=progress)


def _bridge(streams: Seeded, loss: str) -> Bridge:
    others = (ScInOL1(), ScInOL2())
    return runs.cached_bridge(others, streams, loss, progress=streams.context.progress)


def _around(rates: Floats) -> list[float]:
    """Single rates to try: from below the least of hindsight's to above the greatest."""
    used = rates[rates > 0].clip(1e-290, 1e290) if rates.any() else np.ones(1)
    return ladder(used.min() / 10, used.max() * 10)


def _download(table: Callable[[], Mapping[str, ArrayLike]]) -> Download:
    return Download("Every run of the sweep", "sweep.csv", lambda: table_csv(table()))


def _tunings_table(tunings: Sequence[Tuning]) -> Mapping[str, ArrayLike]:
    values, seeds = np.indices(tunings[0].curves.shape[:2]).reshape(2, -1)
    losses = {f"{t.learner.label} mean loss": t.curves[..., -1].ravel() for t in tunings}
    return {"value": tunings[0].values[values], "run": seeds + 1, **losses}


def _grid_table(grid: Grid) -> Mapping[str, ArrayLike]:
    rows, columns, seeds = np.indices(grid.curves.shape[:3]).reshape(3, -1)
    measures = {name: values.ravel() for name, values in grid.measures.items()}
    return {"C": grid.Cs[columns], "epsilon": grid.epsilons[rows], "run": seeds + 1, **measures}
