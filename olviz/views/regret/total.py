"""Regret under its bound, round by round."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import regret_chart, regret_scale
from olviz.kit.drawing.style import DOTTED, MUTED
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark
from olviz.theory.regret import Report
from olviz.theory.verdict import AHEAD, BROKEN, EMPTY, NO_BOUND, WITHIN
from olviz.views.regret.comparison import USUAL, Comparison, ComparisonView
from olviz.views.regret.growth import grows_like_a_root, without_runaways
from olviz.views.regret.panels import against, around, while_running

_VERDICTS = {
    WITHIN: ", which is <b>«share:%»</b> of its bound.",
    AHEAD: ": it has lost less than u.",
    BROKEN: ", which <b>breaks</b> its bound of «bound».",
    EMPTY: ", and its bound is 0, up to rounding.",
    NO_BOUND: ", and no bound applies to it.",
}


@dataclass(frozen=True, kw_only=True)
class TotalRegret(ComparisonView):
    """A learner's regret under its bound, with the gap shaded. Buttons add other learners."""

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus = comparison.focus
        picture = regret_chart(f"Regret {against(comparison)}", focus, others=comparison.others)
        y = regret_scale(without_runaways(comparison.reports, focus))
        marks = [
            replace(mark, name="the gap") if isinstance(mark, Curve) and mark.filled else mark
            for mark in picture.marks
        ]
        picture = replace(picture, y=y, marks=[*_square_root(focus), *marks])
        told = f"By round «at:int», {named(focus)} has regret <b>«regret»</b>"
        told += "".join(m.when(f"verdict={kind}", words) for kind, words in _VERDICTS.items())
        headline = while_running(focus, told)
        return around(picture, headline, comparison, context, buttons=self._buttons(comparison))

    def _buttons(self, comparison: Comparison) -> str:
        """Add one of the usual learners, or go back to a single one."""
        keys, own = [learner.key for learner in self.learners], comparison.focus.trace
        buttons = [
            m.button(f"Add {learner.title}", "learners", ",".join([*keys, learner.key]))
            for learner in USUAL
            if learner.key not in keys and not learner.refusal(own.stream)
        ]
        if len(keys) > 1:
            title = m.escape(own.learner.title)
            buttons.append(m.button(f"Only {title}", "learners", own.learner.key))
        return "".join(buttons[-2:])


def _square_root(report: Report) -> list[Mark]:
    """A multiple of √t that ends where the bound does, if the bound grows like that."""
    if report.bound is None or not grows_like_a_root(report):
        return []
    T, last = len(report.bound), float(report.bound[-1])
    t = np.geomspace(1, T, 80)
    name = Labels(x=0.3 * T, y=last * 0.3**0.5, text=["a multiple of √t"], anchor="end", dy=20)
    root = Curve(x=t, y=last * np.sqrt(t / T), color=MUTED, dash=DOTTED, width=2.5)
    return [root, replace(name, color=MUTED)]
