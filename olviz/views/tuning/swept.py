"""What the pictures of /tuning share: seeds, a pinned run, and the chart of this frame's runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.sweeps import Tuning, idle_curve, sampled_rounds, tune
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, line
from olviz.kit.drawing.spread import log_axis, loss_axis, spread
from olviz.kit.drawing.style import DOTTED, INK, MUTED, Style
from olviz.kit.runs import require
from olviz.kit.view import Download, StreamView
from olviz.parameters import Words, parameter
from olviz.player import markup as m
from olviz.player.marks import Mark
from olviz.player.scene import Column, Panel, Text
from olviz.streams.writing import table_csv
from olviz.views.tuning.pin import PinnedRun, pinned_run
from olviz.views.tuning.seeds import SEEDS, Seeded, is_random

_tune = cached(tune)


@dataclass(frozen=True)
class References:
    """What the runs are compared with: no learning at all, and the pinned run if there is one."""

    T: int
    idle: Floats
    """The mean loss so far of always predicting 0, in the sampled rounds."""
    pin: PinnedRun | None

    def axis(self, label: str, losses: ArrayLike, idle: float, above: float) -> Axis:
        """`loss_axis`, with room for the pinned run."""
        if self.pin and np.isfinite(self.pin.loss):
            losses, idle = np.append(losses, self.pin.loss), max(idle, self.pin.loss)
        return loss_axis(label, losses, idle, above)

    @property
    def pin_button(self) -> str:
        return m.button("Unpin", "pin") if self.pin else m.button("Pin", "hold")

    def runs_panel(self, title: str, label: str, curves: ArrayLike, marks: Sequence[Mark]) -> Panel:
        """The mean loss so far against the round. Its axis reaches down to all the `curves`."""
        pin, rounds = self.pin, sampled_rounds(self.T)
        x = log_axis("round", [1, self.T, pin.T if pin else 1])
        y = self.axis(label, np.append(curves, self.idle), self.idle.max(), 1.6)
        idle = [line(self.idle, Style(MUTED, DOTTED), "no learning", x=rounds, width=2)]
        if not pin:
            return chart(title, idle, x, y, marks=marks, name="runs")
        pinned = spread(sampled_rounds(pin.T), pin.curves, Style(INK), "pinned")
        runs = chart(title, idle, x, y, marks=[*pinned, *marks])
        words = f"Pinned: {m.escape(pin.words)}. Mean {pin.measure} <b>{m.number(pin.loss)}</b>."
        return Column([runs, Text(m.aside(words), size=0)], name="runs")


@dataclass(frozen=True, kw_only=True)
class Swept(StreamView):
    """A picture of many runs. Its event "hold" pins the run on show."""

    seeds: int = parameter(1, replace(SEEDS, main=True, when=lambda view: is_random(view.stream)))
    pin: str = parameter("", Words(label="pinned run", control=False, most=20_000))

    def streams(self, context: Context) -> Seeded:
        return Seeded(self.stream, context, self.seeds)

    def references(self, streams: Seeded, loss: str, notices: list[str]) -> References:
        """A pinned run that cannot be repeated adds to the notices."""
        pin = None
        try:
            pin = pinned_run(self.pin, streams.context) if self.pin else None
        except InputError as error:
            notices.append(f"The pinned run is not shown. {error}")
        return References(streams.first.T, idle_curve(streams.first, loss), pin)


def tunings_of(
    learners: tuple[Learner, ...], rates: Sequence[float], streams: Seeded, loss: str
) -> Sequence[Tuning]:
    """`tune`, cached. Raises `Unsuitable` if a learner cannot run on the streams."""
    for learner in learners:
        require(learner, streams.first)
    return _tune(learners, tuple(rates), streams, loss, progress=streams.context.progress)


def nearest(values: Floats, position: float) -> int:
    """The index of `values` that is nearest to a position."""
    return round(min(max(position, 0), len(values) - 1))


def sweep_download(table: Callable[[], Mapping[str, ArrayLike]]) -> Download:
    return Download("Every run of the sweep", "sweep.csv", lambda: table_csv(table()))


def tunings_table(tunings: Sequence[Tuning]) -> Mapping[str, ArrayLike]:
    """A row for each rate and seed."""
    rate, seed = np.indices(tunings[0].curves.shape[:2]).reshape(2, -1)
    losses = {f"{t.learner.label} mean loss": t.curves[..., -1].ravel() for t in tunings}
    return {"rate": tunings[0].rates[rate], "run": seed + 1, **losses}
