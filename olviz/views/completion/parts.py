"""The parts that NN-PA learns."""

from dataclasses import dataclass
from typing import Any

from olviz.kit.context import Context
from olviz.kit.drawing.style import BLUE, GREEN
from olviz.player import markup as m
from olviz.player.scene import Row, Scale, Scene, Sketch
from olviz.views.completion.corner import Corner
from olviz.views.completion.errors import by_pass, how_it_works, passes_scale
from olviz.views.completion.settings import CompletionView, Run

FACTOR_COLORS = {"P": GREEN, "Q": BLUE}


@dataclass(frozen=True, kw_only=True)
class PartsView(CompletionView):
    """The rows of Q, beside the share of each factor that is exactly 0."""

    def scene(self, run: Run, context: Context) -> Scene:
        split = self.split(context)
        parts, pixels = Corner.of(split, self.source).parts(run.history, name="parts", size=1.3)
        return Scene(
            headline="Each row of PQ is a weighted sum of "
            f"{m.counted(self.rank, 'part')}. No number is negative, and "
            f"{m.tint('«zeros_Q:%»', BLUE)} of Q is exactly 0.",
            stage=Row([parts, sparsity(run)]),
            more=[how_it_works(split)],
            frames=self.frames,
            data={**pixels, "zeros_Q": run.history.zeros[:, 1]},
        )


def sparsity(run: Run, **panel: Any) -> Sketch:
    """The share of each factor that is exactly 0, pass by pass."""
    marks = [
        by_pass(100 * zeros, factor, color)
        for zeros, (factor, color) in zip(run.history.zeros.T, FACTOR_COLORS.items(), strict=True)
    ]
    x, y = passes_scale(len(run.errors)), Scale(-3, 100, "% exactly 0")
    return Sketch(name="sparsity", title="Zeros in the factors", x=x, y=y, marks=marks, **panel)
