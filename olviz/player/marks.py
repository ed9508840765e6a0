"""Marks: the shapes that move from frame to frame, drawn over a chart or in a sketch.

A coordinate is a number, a list of numbers, or the name of a column of the scene's data ("w", or
"w[0]" for one entry). Lists broadcast against numbers, so one mark can draw many shapes. A shape
with a NaN coordinate is left out, and ±inf reaches the edge of the picture.

On a step, the player moves each shape from where it was. Text changes at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from olviz.arrays import Floats

Value: TypeAlias = float | str | Sequence[float] | Floats
Symbol: TypeAlias = Literal[
    "circle", "square", "diamond", "triangle-up", "triangle-down", "x", "cross", "star"
]


@dataclass(frozen=True, kw_only=True)
class Mark:
    x: Value
    y: Value
    color: str = "var(--ol-ink)"
    opacity: float = 1.0
    name: str = ""
    """Plain text. A line has it at its end, and any other mark in the key above the picture."""
    term: str = ""
    """The symbols that it stands for, with spaces between. Pointing at one lights it."""
    when: str = ""
    """A condition (see `markup.when`). On a column of lists, it picks among the shapes."""
    first: str = ""
    """A column that says how many of the shapes to draw: "at" adds one in each frame."""
    outcome: bool = False
    """Whether it gives the frame's outcome away, so that guess-first mode must hide it."""
    action: str = ""
    """A click on a shape sends the page an event of this name, with the shape's index."""
    moves_from: Sequence[Value] = ()
    """Where a step forward starts its movement, if not where the last frame left it: (x, y), or
    (x, y, x2, y2). With x="after" and moves_from=("before", 0), a point acts out the update."""


@dataclass(frozen=True, kw_only=True)
class Points(Mark):
    symbol: Symbol = "circle"
    size: float = 11
    hollow: bool = False
    pinned: bool = False
    """Show a point that is above or below the axis as an arrow at the edge."""
    draggable: bool = False
    """Send `action` with the point's new x and y after a drag, and not on a click."""


@dataclass(frozen=True, kw_only=True)
class Segments(Mark):
    x2: Value
    y2: Value
    width: float = 2
    dash: str = "solid"
    arrow: bool = False


@dataclass(frozen=True, kw_only=True)
class Boxes(Mark):
    """Bars and bands, from the corner (x, y) to the corner (x2, y2)."""

    x2: Value
    y2: Value
    hollow: bool = False


@dataclass(frozen=True, kw_only=True)
class Curve(Mark):
    """One line through the points, broken at each NaN, or the polygon that they enclose."""

    width: float = 3
    dash: str = "solid"
    filled: bool = False
    until: str = ""
    """A column, usually "at": the curve has grown up to this x, and is faint beyond it. Its name
    moves with that end, and a click on the sketch goes to the frame under the pointer."""
    value: str = ""
    """A column whose number follows the name."""


@dataclass(frozen=True, kw_only=True)
class Labels(Mark):
    """Plain text at each point. A slot on a column of lists gives each label its own entry."""

    text: str | Sequence[str]
    """One text with «slots», or one literal text for each point (safe for users' text)."""
    anchor: Literal["start", "middle", "end"] = "middle"
    dx: float = 0
    dy: float = 0
    """Pixels to the right and upwards."""
    spread: bool = False
    """Move up or down to stay clear of the picture's other such labels, and its lines' names."""
    scale: float = 1
    """A multiple of the usual 18 px, for a number or a verdict that the back row must read."""


@dataclass(frozen=True, kw_only=True)
class Pixels(Mark):
    """A picture, row by row from the top left (x, y) to the bottom right (x2, y2)."""

    x2: Value
    y2: Value
    values: Value
    """From 0 (the background) to 254 (`color`). 255 is a gap, drawn in `gap_color`."""
    columns: int
    gap_color: str = "var(--ol-gap)"
