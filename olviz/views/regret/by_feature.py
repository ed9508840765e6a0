"""What each feature adds to a bound."""

from dataclasses import dataclass

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.names import named, shortened
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.marks import Labels
from olviz.player.scene import Scale, Sketch, Text
from olviz.views.regret.comparison import ComparisonView
from olviz.views.regret.panels import around, split_bound, while_running
from olviz.views.regret.theorem import stacked_bars


@dataclass(frozen=True, kw_only=True)
class ByFeature(ComparisonView):
    """A bar for each feature, with its two terms of the bound end to end."""

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, parts = comparison.focus, split_bound(comparison, context)[1]
        if parts is None:
            why = focus.no_bound_reason or "This bound is not a sum over the features."
            headline = f"{named(focus)} has no bound to split by feature."
            return around(Text(m.paragraph(m.escape(why))), headline, comparison, context)

        stream = focus.trace.stream
        names = [shortened(stream.feature_names[i]) for i in parts.features]
        if stream.d > len(names):
            names.append(f"the other {stream.d - len(names):,}")
        y = -np.arange(len(names), dtype=float)
        numbers = Labels(x="features", y=y, text="«features»", anchor="start", dx=5, outcome=True)
        picture = Sketch(
            title="What each feature adds to the bound",
            x=Scale("least", "most", "its part of the bound, in units of loss"),
            y=Scale(min(y[-1], -3) - 0.6, 0.6, ticks=list(zip(y, names, strict=True))),
            marks=[*stacked_bars(focus, parts, "firsts", "features", y), numbers],
        )
        told = (
            f"By round «at:int», {m.escape(names[0])} adds <b>«features[0]»</b> to "
            f"{named(focus)}'s bound of «bound»."
        )
        return around(picture, while_running(focus, told), comparison, context)
