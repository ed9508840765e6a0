"""A sketch's lines and x axis, where there is a value for each round, pass or toss."""

from dataclasses import replace

from olviz.arrays import Floats
from olviz.kit.drawing.charts import rounds_axis
from olviz.kit.drawing.style import Style
from olviz.kit.drawing.thinning import peaks
from olviz.player.marks import Curve
from olviz.player.scene import Scale


def rounds_scale(T: int, label: str = "round") -> Scale:
    """The x axis for the rounds 1 to T."""
    ticks = rounds_axis(T).ticks
    return Scale(0.5, T + 0.5, label, ticks=list(ticks.items()) if ticks else None)


def rounds_curve(values: Floats, style: Style, name: str) -> Curve:
    """A line with a value for each round. A long one is thinned, and keeps its peaks."""
    kept = peaks(values)
    x, y = (kept + 1).astype(float), values[kept]
    return Curve(x=x, y=y, color=style.color, dash=style.dash, name=name)


def growing_curve(
    values: Floats, style: Style, name: str, *, width: float = 4, value: str = "", term: str = ""
) -> Curve:
    """Such a line that grows with the frames. `value` and `term` are those of `Curve`."""
    line = rounds_curve(values, style, name)
    return replace(line, until="at", width=width, value=value, term=term)
