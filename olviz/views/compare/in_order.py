"""Learners compared row by row."""

from dataclasses import dataclass

import numpy as np

from olviz.experiments.compare.running import in_order
from olviz.experiments.compare.table import Comparison
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.rolling_errors import rolling_chart
from olviz.kit.drawing.style import MUTED
from olviz.player.marks import Boxes, Mark
from olviz.player.markup import counted
from olviz.player.scene import Chart
from olviz.streams.stream import Stream
from olviz.views.compare.common import CompareView

_in_order = cached(in_order)


@dataclass(frozen=True, kw_only=True)
class InOrder(CompareView):
    """Each row is predicted, and then learnt. Rows that served to choose rates are shaded."""

    def compare(self, stream: Stream, context: Context) -> Comparison:
        return _in_order(self.learners, stream, self.tune, progress=context.progress)

    def chart(self, comparison: Comparison) -> Chart:
        marks: list[Mark] = []
        if first := comparison.scoring.unscored:
            name = f"rates chosen on the first {counted(first, 'row')}, not scored"
            marks = [
                Boxes(x=0, x2=first, y=-np.inf, y2=np.inf, color=MUTED, opacity=0.2, name=name)
            ]
        order = "the file's order" if self.stream.is_file else "order"
        order = "a random order" if self.stream.shuffle else order
        return rolling_chart(
            comparison, f"Each row predicted before it is learnt, in {order}", marks=marks
        )
