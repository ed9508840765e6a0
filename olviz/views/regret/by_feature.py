"""What each feature adds to a bound."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.names import named, shortened
from olviz.kit.drawing.style import learner_style
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.marks import Boxes, Labels
from olviz.player.scene import Scale, Sketch, Text
from olviz.theory.parts import Parts
from olviz.views.regret.comparison import ComparedLearners
from olviz.views.regret.scene import scene_around, split_bound, while_running


@dataclass(frozen=True, kw_only=True)
class ByFeature(ComparedLearners):
    """A bar for each feature, with its two terms of the bound end to end."""

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, parts = comparison.focus, split_bound(comparison, context)[1]
        if parts is None:
            why = focus.no_bound_reason or "This bound is not a sum over the features."
            headline = f"{named(focus)} has no bound to split by feature."
            return scene_around(Text(m.paragraph(m.escape(why))), headline, comparison, context)

        stream = focus.trace.stream
        names = [shortened(stream.feature_names[i]) for i in parts.features]
        if stream.d > len(names):
            names.append(f"the other {stream.d - len(names):,}")
        picture = _bars(parts, names, learner_style(focus.trace.learner).color)

        first, second = parts.terms.values()
        ends = np.hstack([first, first + second])
        least, most = ends.min(axis=1, initial=0), ends.max(axis=1, initial=0)
        most += 0.2 * (most - least)  # room for the longest bar's number
        columns = {"firsts": first, "features": first + second, "least": least, "most": most}
        told = (
            f"By round «at:int», {m.escape(names[0])} adds <b>«features[0]»</b> to "
            f"{named(focus)}'s bound of «bound»."
        )
        headline = while_running(focus, told)
        return scene_around(picture, headline, comparison, context, columns=columns)


def _bars(parts: Parts, names: list[str], color: str) -> Sketch:
    y = -np.arange(len(names), dtype=float)
    first, second = (name.partition(":")[0] + " term" for name in parts.terms)
    bar = Boxes(x=0, x2="firsts", y=y - 0.32, y2=y + 0.32, color=color, outcome=True)
    return Sketch(
        title="What each feature adds to the bound",
        x=Scale("least", "most", "its part of the bound, in units of loss"),
        y=Scale(min(y[-1], -3) - 0.6, 0.6, ticks=list(zip(y, names, strict=True))),
        marks=[
            replace(bar, opacity=0.3, name=first),
            replace(bar, x="firsts", x2="features", hollow=True, name=second),
            Labels(x="features", y=y, text="«features»", anchor="start", dx=5, outcome=True),
        ],
    )
