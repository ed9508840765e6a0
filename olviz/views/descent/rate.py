"""Which learning rate is safest."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.view import Shown
from olviz.player.markup import number, tint, when
from olviz.player.scene import Frames, Row, Scene
from olviz.views.descent.panels import shared_panels
from olviz.views.descent.planes import COLOR
from olviz.views.descent.settings import DescentView
from olviz.views.descent.trade import trade


@dataclass(frozen=True, kw_only=True)
class Rate(DescentView):
    """The worst-case bound and the real regret at every rate, beside the weights' path at one."""

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        planes, notices = self.planes(context)
        report, T = planes.report, planes.trace.finite_rounds
        by_rate, of_trade = trade(planes, context)
        more, data = shared_panels(planes)
        if not report.trace.stream.X.any():
            no_least = "Every x is 0, so no rate moves the weights."
        elif not (self.decay or report.comparator.any()):
            no_least = "With u = 0, a smaller rate always has a smaller bound."
        else:
            no_least = "The bound is beyond the range of floats."
        regret = regret_chart("Regret under its bound", report, height=340)
        safest = "The safest rate is <b>«safest»</b>, with a bound of «least»."
        yours = f" At your rate of {number(self.eta)}, the regret is {tint('«regret»', COLOR)}."
        scene = Scene(
            headline=when("has_least", safest) + when("!has_least", no_least) + yours,
            stage=Row([replace(by_rate, size=1.5), planes.whole_path()]),
            buttons=self.buttons,
            more=[regret, *more],
            frames=Frames(name="round", count=T, held=planes.rounds, start=T, speed=5),
            data={**data, **of_trade},
        )
        return Shown(scene, notices, [report])
