"""Why a learner takes small steps, and does not jump to what has been best."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit import glossary
from olviz.kit.context import Context
from olviz.kit.drawing.rounds import growing_curve
from olviz.kit.drawing.style import GREEN, bound_style, learner_style
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_regret, cached_run
from olviz.kit.view import Shown, View
from olviz.learners.ftl import FTL
from olviz.learners.ogd import OGD
from olviz.player.marks import Points
from olviz.player.markup import tint
from olviz.player.scene import Frames, Row, Scale, Scene, Sketch
from olviz.streams.stream import Stream

_ROUNDS = 100
_LEADER, _DESCENT = FTL(radius=1), OGD(eta=np.sqrt(2), decay=True, radius=1)


@dataclass(frozen=True, kw_only=True)
class Leader(View):
    """Follow the leader and gradient descent, on a target that changes its sign in every round."""

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.DESCENT

    def compute(self, context: Context) -> Shown:
        y = np.append(0.5, np.resize([-1.0, 1.0], _ROUNDS - 1))
        stream = Stream(np.ones((_ROUNDS, 1)), y, feature_names=["x"])
        leader, descent = (
            cached_regret(cached_run(learner, stream, 0, "linear"), context)
            for learner in (_LEADER, _DESCENT)
        )
        assert descent.bound is not None
        t = np.arange(1.0, _ROUNDS + 1)
        ftl, ogd = learner_style(_LEADER), learner_style(_DESCENT)
        jumps, steps = leader.trace.predictions, descent.trace.predictions  # x = 1, so ŷ = w
        weights = Sketch(
            name="weights",
            title="The weight, when the loss is −yw",
            x=Scale(0, "last", "round"),
            y=Scale(-1.1, 1.1, "weight w", ticks=[(-1, "−1"), (0, "0"), (1, "1")]),
            marks=[
                replace(growing_curve(jumps, ftl, "the leader", width=2), opacity=0.7),
                growing_curve(steps, ogd, "OGD", width=3),
                Points(x=t, y=y, color=GREEN, size=9, first="at", name="target y", term="y"),
            ],
            size=1.5,
        )
        curves = [
            growing_curve(descent.bound, bound_style(_DESCENT), "OGD's bound", width=2),
            growing_curve(leader.regret, ftl, "the leader", term="regret"),
            growing_curve(descent.regret, ogd, "OGD", term="regret"),
        ]
        across, up = Scale(0, _ROUNDS, "round"), Scale(-2, _ROUNDS + 2, "regret")
        regrets = Sketch(name="regret", title="Regret", x=across, y=up, marks=curves)
        last = np.select([t <= 8, t <= 30], [8, 30], _ROUNDS)  # the axis grows in jumps
        data = {"y": y, "last": last, "ftl": leader.regret, "ogd": descent.regret, "ftl_w": jumps}
        scene = Scene(
            headline=f"Jumping to the best weight so far has regret {tint('«ftl:4»', ftl.color)}. "
            f"Taking small steps has {tint('«ogd:4»', ogd.color)}.",
            stage=Row([weights, regrets]),
            frames=Frames(name="round", count=_ROUNDS, start=_ROUNDS, speed=5),
            data=data,
        )
        return Shown(scene, runs=[leader, descent])
