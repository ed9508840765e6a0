"""Coin betting as learning: the bet is a weight."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import LEARNING_RATE, Learner
from olviz.engine.trace import Trace
from olviz.kit import glossary
from olviz.kit.context import Context
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.style import GREEN, learner_style
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_run
from olviz.kit.view import Shown, View
from olviz.learners.kt import KT
from olviz.learners.ogd import OGD
from olviz.parameters import Number, parameter
from olviz.player import markup as m
from olviz.player.marks import Curve, Mark, Points
from olviz.player.scene import Frames, Row, Scale, Scene, Sketch, Text
from olviz.streams.stream import Stream
from olviz.views.betting.coins import GLOSSARY

_ROUNDS = 100
_DISTANCES = np.geomspace(1, 10_000, 81)
_TRANSLATION = m.paragraph(
    "The <b>coin</b> is 1 while the weight is below the target, and −1 above it. KT's <b>bet</b> "
    "is its weight. In this round the coin is «coin», the bet «bet», and the new wealth «wealth»."
)


@dataclass(frozen=True, kw_only=True)
class TargetView(View):
    """KT and gradient descent on their way to one number, beside the time that each takes."""

    distance: float = parameter(
        100.0, Number(label="target y", low=1, high=10_000, log=True, main=True)
    )
    eta: float = parameter(1.0, replace(LEARNING_RATE, label="OGD's rate η", usual=(0.01, 1e3)))

    @property
    def glossary(self) -> Glossary:
        return GLOSSARY | {"η": glossary.DESCENT["η"]}

    def compute(self, context: Context) -> Shown:
        kt, ogd = (_towards(learner, self.distance) for learner in (KT(), OGD(eta=self.eta)))
        target = Curve(x=[0, _ROUNDS], y=self.distance, color=GREEN, name="target", term="y")
        paths: list[Mark] = [target]
        times: list[Mark] = []
        sentences = []
        for trace in (kt, ogd):
            name, color = trace.learner.title, learner_style(trace.learner).color
            look: Any = {"color": color, "name": name, "width": 3.5}
            arrivals = _arrivals(trace.learner, np.append(_DISTANCES, self.distance))
            t = np.nan_to_num(arrivals[-1], nan=np.inf)
            paths.append(
                Curve(x=np.arange(1.0, _ROUNDS + 1), y=trace.predictions, until="at", **look)
            )
            times.append(Curve(x=_DISTANCES, y=arrivals[:-1], **look))
            times.append(Points(x=self.distance, y=t, color=color, pinned=True, size=16))
            late = f"needs more than {_ROUNDS} rounds"
            early = f"first reaches the target in round <b>{t:.0f}</b>"
            sentences.append(f"{m.tint(name, color)} {late if np.isinf(t) else early}.")

        approach = Sketch(
            name="approach",
            title="The weight on its way to the target. KT's weight is its bet",
            x=Scale(0, _ROUNDS, "round"),
            y=Scale(*padded(0, kt.predictions, 1.3 * self.distance), "weight w"),
            marks=paths,
            size=1.7,
        )
        arrival = Sketch(
            name="arrival",
            title="How long each target takes",
            x=Scale(0.8, 12_000, "target y (log scale)", log=True),
            y=Scale(0, _ROUNDS, "round of arrival"),
            marks=times,
        )
        coins, bets = -kt.gradients, kt.predictions
        scene = Scene(
            headline=" ".join(sentences),
            stage=Row([approach, arrival]),
            more=[Text(_TRANSLATION, size=0, name="dictionary", wide=True)],
            frames=Frames(name="round", count=_ROUNDS, start=_ROUNDS, speed=5),
            data={"coin": coins, "bet": bets, "wealth": 1 + np.cumsum(coins * bets)},
        )
        return Shown(scene, runs=[kt, ogd])


def _towards(learner: Learner, distance: float) -> Trace:
    return cached_run(
        learner, Stream(np.ones((_ROUNDS, 1)), np.full(_ROUNDS, distance)), 0, "absolute"
    )


def _arrivals(learner: Learner, distances: Floats) -> Floats:
    """The first round whose prediction reaches each target. Until then, all runs are the same."""
    reached = _towards(learner, 1e300).predictions >= distances[:, None] * (1 - 1e-12)
    return np.where(reached.any(axis=1), reached.argmax(axis=1) + 1.0, np.nan)
