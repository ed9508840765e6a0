"""Gradient descent round by round."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.view import Shown
from olviz.player.markup import button, tint, toolbar, when
from olviz.player.scene import Frames, Omitted, Panel, Row, Scene, Steps
from olviz.views.descent.panels import shared_panels
from olviz.views.descent.planes import COLOR
from olviz.views.descent.proof import inequality
from olviz.views.descent.settings import DescentView
from olviz.views.descent.trade import trade

_ROUND = (
    f"Round «at:int»: {tint('OGD', COLOR)} "
    + when("sloped&!projected", "steps against the gradient")
    + when("projected", "steps, and returns to the ball")
    + when("!sloped", "stays, as the loss is flat")
    + ". Its regret is <b>«regret»</b>"
    + when("bound", ", under a bound of «bound»")
    + "."
)
_TO_THE_PROOF = toolbar(button("Check the whole proof on this run", "proof"))
_DISTANCE = "In this step the squared distance to u goes from «was» to <b>«now»</b>."


@dataclass(frozen=True, kw_only=True)
class RoundByRound(DescentView):
    """A step in the plane of the weights, beside regret under its bound.

    A step into a round shows its inequality, from which the bound follows.
    """

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        planes, notices = self.planes(context)
        report, rounds = planes.report, planes.rounds
        more, data = shared_panels(planes)
        by_rate: Panel = Omitted(name="trade")
        if context.asks_for("trade"):
            by_rate, columns = trade(planes, context)
            by_rate, data = replace(by_rate, height=400), {**data, **columns}
        # In a step other panels take the places, and so the names, of the stage's two.
        proof = inequality()
        stage = [
            replace(planes.step(), size=1.3, when="!step"),
            regret_chart("Regret under its bound", report, when="!step"),
            replace(planes.distances(), name="weights", size=1.3, when="step"),
            replace(proof, html=proof.html + _TO_THE_PROOF, name="regret", when="step"),
        ]
        early = np.nan_to_num(np.hypot(*(data["w_after"] - data["w"]).T))[rounds <= 12]
        longest_early_step, T = int(rounds[early.argmax()]), report.trace.finite_rounds
        scene = Scene(
            headline=when("!step", _ROUND) + when("step", _DISTANCE),
            question="It predicts «guess», and the target is «y». Which way will the weights step?",
            stage=Row(stage),
            buttons=self.buttons,
            more=[*more, by_rate],
            frames=Frames(name="round", count=T, held=rounds, start=longest_early_step, speed=5),
            data=data,
            steps=Steps(name="the proof", counts=np.ones(len(rounds), int), data={}),
        )
        return Shown(scene, notices, [report])
