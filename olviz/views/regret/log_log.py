"""Regret on logarithmic axes, where a power of t is a straight line."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.charts import extent
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import curves, regret_chart
from olviz.kit.drawing.style import DOTTED, MUTED
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.marks import Labels, Mark, Segments
from olviz.player.scene import Scale
from olviz.theory.regret import Report
from olviz.views.regret.comparison import ComparedLearners
from olviz.views.regret.growth import growth
from olviz.views.regret.scene import scene_around, while_running


@dataclass(frozen=True, kw_only=True)
class LogLog(ComparedLearners):
    """Regret and bound where they are positive, beside lines that grow like √t and like t."""

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, others = comparison.focus, [_positive(other) for other in comparison.others]
        picture = regret_chart(f"Regret {comparison.against}", _positive(focus), others=others)

        held = [_positive(report) for report in comparison.on_scale]
        powers = [np.log10(curve) for one in held for curve in curves(one)]
        low, high = np.clip(extent(*powers), -290, 290).tolist()
        bottom, top, T = 10 ** (low - 0.7), 10 ** (high + 0.2), max(len(focus.regret), 2)
        picture = replace(
            picture,
            x=Scale(1, T, "round (log scale)", log=True),
            y=Scale(bottom, top, "regret, where positive (log scale)", log=True),
            marks=[*_powers_of_t(T, 2 * bottom, top), *picture.marks],
        )
        return scene_around(picture, while_running(focus, _headline(focus)), comparison, context)


def _positive(report: Report) -> Report:
    bound = None if report.bound is None else np.where(report.bound > 0, report.bound, np.nan)
    return replace(report, regret=np.where(report.regret > 0, report.regret, np.nan), bound=bound)


@np.errstate(over="ignore")
def _powers_of_t(T: int, start: float, top: float) -> list[Mark]:
    """Lines that grow like √t and like t, each named before it leaves the picture."""
    p, names = np.array([0.5, 1.0]), ["like √t", "like t"]
    at = np.minimum(T**0.85, (top / start / 2) ** (1 / p))
    return [
        Segments(x=1, y=start, x2=T, y2=start * T**p, color=MUTED, dash=DOTTED),
        Labels(x=at, y=start * at**p, text=names, color=MUTED, anchor="start", dy=-14),
    ]


def _headline(report: Report) -> str:
    def like(power: float) -> str:
        return f'like <b>t<sup style="line-height:0">{m.number(round(power, 2))}</sup></b>'

    if (power := growth(report.regret)) is None:
        return f"No power of t fits {named(report)}: that needs many rounds of positive regret."
    told = f"Late in the stream, the regret of {named(report)} goes {like(power)}"
    bound = None if report.bound is None else growth(report.bound)
    return f"{told}." if bound is None else f"{told}, and its bound {like(bound)}."
