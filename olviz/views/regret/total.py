"""Regret under its bound, round by round."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import regret_chart, regret_scale
from olviz.kit.drawing.style import DOTTED, MUTED
from olviz.kit.view import Shown
from olviz.learners.ogd import AppendixA
from olviz.learners.pa import Theorem1
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels, Mark
from olviz.theory.regret import Report
from olviz.theory.verdict import AHEAD, BROKEN, EMPTY, NO_BOUND, WITHIN
from olviz.views.regret.comparison import USUAL, ComparedLearners
from olviz.views.regret.growth import growth
from olviz.views.regret.scene import scene_around, while_running

_VERDICTS = {
    WITHIN: ", which is <b>«share:%»</b> of its bound.",
    AHEAD: ": it has lost less than u.",
    BROKEN: ", which <b>breaks</b> its bound of «bound».",
    EMPTY: ", and its bound is 0, up to rounding.",
    NO_BOUND: ", and no bound applies to it.",
}


@dataclass(frozen=True, kw_only=True)
class TotalRegret(ComparedLearners):
    """A learner's regret under its bound, with the gap shaded. Buttons add other learners."""

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, title = comparison.focus, f"Regret {comparison.against}"
        picture = regret_chart(title, focus, others=comparison.others, gap="the gap")
        marks = [*_square_root(focus), *picture.marks]
        picture = replace(picture, y=regret_scale(comparison.on_scale), marks=marks)

        told = f"By round «at:int», {named(focus)} has regret <b>«regret»</b>"
        told += "".join(m.when(f"verdict={kind}", words) for kind, words in _VERDICTS.items())
        headline = while_running(focus, told)
        return scene_around(picture, headline, comparison, context, buttons=self._buttons(focus))

    def _buttons(self, focus: Report) -> str:
        """At most two: to add one of the usual learners, or to go back to a single one."""
        keys, own = [learner.key for learner in self.learners], focus.trace.learner
        buttons = [
            m.button(f"Add {learner.title}", "learners", ",".join([*keys, learner.key]))
            for learner in USUAL
            if learner.key not in keys and not learner.refusal(focus.trace.stream)
        ]
        if len(keys) > 1:
            buttons.append(m.button(f"Only {m.escape(own.title)}", "learners", own.key))
        return "".join(buttons[-2:])


def _square_root(report: Report) -> list[Mark]:
    """A multiple of √t that ends where the bound does, if the bound grows like that.

    With a fixed C or η, a bound is a constant plus a multiple of t, whatever it seems to do.
    """
    if report.bound is None or isinstance(report.theorem, Theorem1 | AppendixA):
        return []
    if not 0.35 <= (growth(report.bound) or 0) <= 0.75:
        return []
    T, last = len(report.bound), float(report.bound[-1])
    t = np.geomspace(1, T, 80)
    return [
        Curve(x=t, y=last * np.sqrt(t / T), color=MUTED, dash=DOTTED, width=2.5),
        Labels(
            x=0.3 * T, y=last * 0.3**0.5, text="a multiple of √t", color=MUTED, anchor="end", dy=20
        ),
    ]
