"""Learners compared on rows that none of them learns from."""

from dataclasses import dataclass

from olviz.experiments.compare.running import held_out
from olviz.experiments.compare.table import Comparison
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.rolling_errors import rolling_chart
from olviz.parameters import Integer, parameter
from olviz.player.scene import Chart
from olviz.streams.stream import Stream
from olviz.views.compare.common import CompareView

EPOCHS = Integer(label="passes of training", low=1, high=100, main=True)
_held_out = cached(held_out)


@dataclass(frozen=True, kw_only=True)
class HeldOut(CompareView):
    """The final weights' errors on a random third of the rows. The stream's seed draws it."""

    epochs: int = parameter(10, EPOCHS)

    def compare(self, stream: Stream, context: Context) -> Comparison:
        seed, progress = self.stream.seed, context.progress
        return _held_out(self.learners, stream, self.tune, self.epochs, seed, progress=progress)

    def chart(self, comparison: Comparison) -> Chart:
        learnt = "Weights and rates" if self.tune else "Weights"
        return rolling_chart(comparison, f"A random third held out. {learnt} come from the rest")
