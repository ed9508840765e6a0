"""Which learning rate is safest."""

from dataclasses import dataclass

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.scene import Frames, Row, Scene
from olviz.views.descent.panels import other_panels, planes_of, round_columns
from olviz.views.descent.planes import COLOR
from olviz.views.descent.settings import DescentView
from olviz.views.descent.trade import trade


@dataclass(frozen=True, kw_only=True)
class RateView(DescentView):
    """The worst-case bound and the real regret at every rate, beside the weights' path at one."""

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        report, notices = self.report(context)
        planes = planes_of(report, self.drawn(report.trace.stream.d), context)
        by_rate, columns = trade(report, planes.rounds, context, name="trade", size=1.5)
        if not report.trace.stream.X.any():
            no_least = "Every x is 0, so no rate moves the weights."
        elif not (self.decay or report.comparator.any()):
            no_least = "With u = 0, a smaller rate always has a smaller bound."
        else:
            no_least = "The bound is beyond the range of floats."
        T = report.trace.finite_rounds
        scene = Scene(
            headline=m.when(
                "balanced", "The safest rate is <b>«safest»</b>, with a bound of «least»."
            )
            + m.when("!balanced", no_least)
            + f" At your rate of «eta», the regret is {m.tint('«regret»', COLOR)}.",
            stage=Row([by_rate, planes.whole_path(name="path")]),
            buttons=self.buttons,
            more=[
                regret_chart("Regret under its bound", report, height=340),
                *other_panels(planes),
            ],
            frames=Frames(name="round", count=T, held=planes.rounds, start=T, speed=5),
            data={**round_columns(planes), **columns},
        )
        return Shown(scene, notices, [report])
