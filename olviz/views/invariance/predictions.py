"""A few rounds' predictions after a change, drawn over those before it."""

from collections.abc import Sequence

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import scores
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.style import INK, learner_style
from olviz.player import markup as m
from olviz.player.marks import Points, Value
from olviz.player.scene import Column, Columns, Row, Scale, Sketch
from olviz.views.invariance.findings import named

_MOST_ACROSS = 4


def predictions(
    original: Trace, x: Scale, rounds: Value, before: Value, after: Floats
) -> tuple[Sketch, Columns]:
    """Rings at the original predictions, and dots at those `after`, which has a row a frame.

    The title reads the column "<key>_finding".
    """
    key, color = original.learner.key, learner_style(original.learner).color
    low, high = padded(0, scores(original), share=0.08)
    column, inside = f"{key}_scores", f"{key}_scores_inside"
    marks = [
        Points(x=rounds, y=before, color=INK, hollow=True, size=19, name="before"),
        Points(x=rounds, y=column, color=color, size=12, when=inside, outcome=True, name="after"),
        Points(x=rounds, y=column, color=color, size=16, when=f"!{inside}", pinned=True,
               outcome=True),
    ]  # fmt: skip
    y = Scale(low, high, "true class's score" if original.stream.K > 1 else "prediction")
    title = f"{named(original)}: {m.outcome(f'«{key}_finding:findings»')}"
    data = {column: after, inside: (low <= after) & (after <= high)}
    return Sketch(title=title, x=x, y=y, marks=marks), data


def grid(sketches: Sequence[Sketch]) -> Column:
    """The panel "predictions": all learners' pictures, in two rows or more."""
    across = min(-(-len(sketches) // 2), _MOST_ACROSS)
    rows = [Row(sketches[n : n + across]) for n in range(0, len(sketches), across)]
    return Column(rows, size=1.5, name="predictions")
