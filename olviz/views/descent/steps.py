"""Gradient descent round by round."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.scene import Frames, Omitted, Panel, Row, Scene, Steps
from olviz.views.descent.panels import other_panels, planes_of, round_columns
from olviz.views.descent.planes import COLOR
from olviz.views.descent.proof import distances_by_round, inequality, summed_inequality
from olviz.views.descent.settings import DescentView
from olviz.views.descent.trade import trade

_ROUND = (
    f"Round «at:int»: {m.tint('OGD', COLOR)} "
    + m.when("g&!projected", "steps against the gradient")
    + m.when("g&projected", "steps, and returns to the ball")
    + m.when("!g", "stays, as the loss is flat")
    + ". Its regret is <b>«regret»</b>"
    + m.when("bound", ", under a bound of «bound»")
    + "."
)
_DISTANCE = (
    m.when("trend=0", "This step reduces the squared distance from u, from «was» to <b>«now»</b>.")
    + m.when("trend=1", "This step leaves the squared distance from u at about <b>«now»</b>.")
    + m.when("trend=2", "This step raises the squared distance from u, from «was» to <b>«now»</b>.")
)
_SUM = "When the rounds' changes are added, every distance cancels but the first and the last."


@dataclass(frozen=True, kw_only=True)
class StepsView(DescentView):
    """A step in the plane of the weights, beside regret under its bound.

    Inside a round are the proof's two steps: that round's inequality, and the sum over rounds.
    """

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        report, notices = self.report(context)
        planes = planes_of(report, self.drawn(report.trace.stream.d), context)
        rounds, data = planes.rounds, round_columns(planes)
        by_rate: Panel = Omitted(name="trade")
        if context.asks_for("trade"):
            by_rate, columns = trade(report, rounds, context, name="trade", height=400)
            data = {**data, **columns}
        stage = [
            planes.step(name="weights", size=1.3, when="!step"),
            planes.distances(name="weights", size=1.3, when="step=1"),
            replace(distances_by_round(report), name="weights", size=1.3, when="step=2"),
            regret_chart("Regret under its bound", report, when="!step"),
            inequality("regret", when="step=1", onward=True),
            summed_inequality(report, "regret", when="step=2"),
        ]
        early = np.nan_to_num(np.hypot(*(data["w_after"] - data["w"]).T))[rounds <= 12]
        longest_early_step, T = int(rounds[early.argmax()]), report.trace.finite_rounds
        scene = Scene(
            headline=m.when("!step", _ROUND) + m.when("step=1", _DISTANCE) + m.when("step=2", _SUM),
            question="It predicts «guess», and the target is «y». Which way will the weights step?",
            stage=Row(stage),
            buttons=self.buttons,
            more=[*other_panels(planes), by_rate],
            frames=Frames(name="round", count=T, held=rounds, start=longest_early_step, speed=5),
            data=data,
            steps=Steps(name="the proof", counts=np.full(len(rounds), 2), data={}),
        )
        return Shown(scene, notices, [report])
