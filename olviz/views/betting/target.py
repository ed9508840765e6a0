"""Coin betting as learning: the bet is a weight."""

from dataclasses import dataclass, replace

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
class BetAsWeight(View):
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
        t = np.arange(1.0, _ROUNDS + 1)
        paths = [replace(_line(one.learner, t, one.predictions), until="at") for one in (kt, ogd)]
        approach = Sketch(
            name="approach",
            title="The weight on its way to the target. KT's weight is its bet",
            x=Scale(0, _ROUNDS, "round"),
            y=Scale(*padded(0, kt.predictions, 1.3 * self.distance), "weight w"),
            marks=[target, *paths],
            size=1.7,
        )
        arrival = Sketch(
            name="arrival",
            title="How long each target takes",
            x=Scale(0.8, 12_000, "target y (log scale)", log=True),
            y=Scale(0, _ROUNDS, "round of arrival"),
            marks=[*self._times(kt.learner), *self._times(ogd.learner)],
        )
        coins, bets = -kt.gradients, kt.predictions
        scene = Scene(
            headline=f"The gambler {self._sentence(kt.learner)} {self._sentence(ogd.learner)}",
            stage=Row([approach, arrival]),
            more=[Text(_TRANSLATION, size=0, name="dictionary", wide=True)],
            frames=Frames(name="round", count=_ROUNDS, start=_ROUNDS, speed=5),
            data={"coin": coins, "bet": bets, "wealth": 1 + np.cumsum(coins * bets)},
        )
        return Shown(scene, runs=[kt, ogd])

    def _arrival(self, learner: Learner) -> float:
        """The round in which it first reaches this target, or ∞."""
        return float(np.nan_to_num(_arrivals(learner, np.array([self.distance]))[0], nan=np.inf))

    def _times(self, learner: Learner) -> list[Mark]:
        """How many rounds each target takes, with a point at this one."""
        line = _line(learner, _DISTANCES, _arrivals(learner, _DISTANCES))
        own = self._arrival(learner)
        return [line, Points(x=self.distance, y=own, color=line.color, pinned=True, size=16)]

    def _sentence(self, learner: Learner) -> str:
        name, t = m.tint(learner.title, learner_style(learner).color), self._arrival(learner)
        if t > _ROUNDS:
            return f"{name} needs more than {_ROUNDS} rounds."
        return f"{name} first reaches the target in round <b>{t:.0f}</b>."


def _line(learner: Learner, x: Floats, y: Floats) -> Curve:
    return Curve(x=x, y=y, color=learner_style(learner).color, name=learner.title, width=3.5)


def _towards(learner: Learner, distance: float) -> Trace:
    stream = Stream(np.ones((_ROUNDS, 1)), np.full(_ROUNDS, distance))
    return cached_run(learner, stream, 0, "absolute")


def _arrivals(learner: Learner, distances: Floats) -> Floats:
    """The first round whose prediction reaches each target. Until then, all runs are the same."""
    reached = _towards(learner, 1e300).predictions >= distances[:, None] * (1 - 1e-12)
    return np.where(reached.any(axis=1), reached.argmax(axis=1) + 1.0, np.nan)
