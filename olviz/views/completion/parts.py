"""The parts that NN-PA learns."""

from dataclasses import dataclass, replace

from olviz.experiments.completion.fitting import History
from olviz.kit.context import Context
from olviz.kit.drawing.rounds import growing_curve, rounds_scale
from olviz.kit.drawing.style import BLUE, GREEN, GRID, Style
from olviz.player.markup import tint
from olviz.player.scene import Columns, Row, Scale, Scene, Sketch
from olviz.views.completion.corner import GAP, Corner, pixels, shades
from olviz.views.completion.settings import CompletionView, Run
from olviz.wording import counted


@dataclass(frozen=True, kw_only=True)
class Parts(CompletionView):
    """The rows of Q, beside the share of each factor that is exactly 0."""

    def scene(self, run: Run, context: Context) -> Scene:
        parts, columns = rows_of_Q(Corner.of(self.split(context), self.source), run.history)
        return Scene(
            headline=f"Each row of PQ is a weighted sum of {counted(self.rank, 'part')}. No number "
            f"is negative, and {tint('«zeros_Q:%»', BLUE)} of Q is exactly 0.",
            stage=Row([replace(parts, name="parts", size=1.3), sparsity(run.history)]),
            frames=self.frames,
            data={**columns, "zeros_Q": run.history.zeros_Q},
        )


def rows_of_Q(corner: Corner, history: History) -> tuple[Sketch, Columns]:
    """Each is shaded up to its own largest entry."""
    Q = history.Q[:, corner.columns].swapaxes(1, 2)
    sheets = corner.laid_out(shades(Q, Q.max(axis=2, keepdims=True)), between=GAP)
    passes, height, width = sheets.shape
    x, y = corner.axes(height, width)
    if not corner.images:
        y = Scale(height, 0, "part", ticks=[(k + 0.5, str(k + 1)) for k in range(height)])
    marks = [pixels(height, width, "parts", color=BLUE, gap_color=GRID)]
    sketch = Sketch(title="The learnt parts: Q's rows", x=x, y=y, equal=corner.images, marks=marks)
    return sketch, {"parts": sheets.reshape(passes, -1)}


def sparsity(history: History) -> Sketch:
    """The share of each factor that is exactly 0, pass by pass."""
    marks = [
        growing_curve(100 * history.zeros_P, Style(GREEN), "P"),
        growing_curve(100 * history.zeros_Q, Style(BLUE), "Q"),
    ]
    x, y = rounds_scale(len(history.P), "pass"), Scale(-3, 100, "% exactly 0")
    return Sketch(name="sparsity", title="Zeros in the factors", x=x, y=y, marks=marks)
