"""The telescoping sum at the heart of gradient descent's bound."""

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.charts import Axis, chart, line, padded
from olviz.kit.drawing.style import BOUND_DASH, INK, MUTED, PURPLE, Style
from olviz.player.marks import Mark, Segments
from olviz.player.scene import Chart
from olviz.wording import counted


def telescope(levels: Floats, color: str, label: str) -> Chart:
    """Each round's progress as an arrow, which starts where the one before it ended."""
    start = float(levels[0])
    t, closer = np.arange(1.0, len(levels)), np.diff(levels) <= 0
    marks: list[Mark] = [
        Segments(x=t - 1, y=levels[:-1], x2=t, y2=levels[:-1], color=MUTED, width=1)
    ]
    for where, hue, name in ((closer, color, "towards u"), (~closer, MUTED, "away")):
        x = np.where(where, t, np.nan)
        marks.append(
            Segments(
                x=x, y=levels[:-1], x2=x, y2=levels[1:], color=hue, width=3, arrow=True, name=name
            )
        )
    end = len(t) + 1.5
    marks += [
        Segments(x=t[-1], y=levels[-1], x2=end, y2=levels[-1], color=MUTED, width=1),
        Segments(
            x=end,
            y=start,
            x2=end,
            y2=levels[-1],
            color=PURPLE,
            width=5,
            arrow=True,
            name="their sum",
        ),
    ]
    series = [line([start, start], Style(INK, BOUND_DASH), "at the start", x=[0, end])]
    y = Axis(label, range=padded(0, levels))
    title = f"The first {counted(len(t), 'round')}"
    return chart(title, series, Axis("round", range=(0, end + 1)), y, marks=marks)
