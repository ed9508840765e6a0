"""Two features or weights as a plane: points in it, and lines on which w·x is constant."""

from dataclasses import replace
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.style import GOLD, PURPLE
from olviz.player.marks import Labels, Points, Segments
from olviz.streams.stream import Stream

MOST_POINTS = 600


def two_axes(across: int, up: int, size: int) -> list[int]:
    """Which of so many coordinates to draw, from 0: two different ones, if there are two.

    >>> two_axes(3, 1, size=5), two_axes(9, 9, size=5), two_axes(1, 2, size=1)
    ([2, 0], [4, 0], [0])
    """
    if size == 1:
        return [0]
    first, second = min(across, size) - 1, min(up, size) - 1
    return [first, second if second != first else (first + 1) % size]


def point(column: str, **look: Any) -> Points:
    """The point whose two coordinates are in this column. `look` goes to the mark."""
    return Points(x=f"{column}[0]", y=f"{column}[1]", **look)


def label(column: str, text: str, **look: Any) -> Labels:
    """Words at such a point, which stay clear of the other labels."""
    return Labels(x=f"{column}[0]", y=f"{column}[1]", text=text, spread=True, **look)


def between(start: str, end: str, **look: Any) -> Segments:
    """The line from one such point to another."""
    return Segments(x=f"{start}[0]", y=f"{start}[1]", x2=f"{end}[0]", y2=f"{end}[1]", **look)


def boundary(weights: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """The xs and ys of two points on w·x = 0, for each row of two weights. NaN where w = 0.

    The points lie outside a picture whose axes end at ±`reach`.
    """
    normal = weights * reach
    along = normal[..., ::-1] * [1, -1] / np.hypot(normal[..., :1], normal[..., 1:]) * 2 * reach
    return along[..., :1] * [-1, 1], along[..., 1:] * [-1, 1]


def offset_boundary(weights: Floats, offsets: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """The same for w·x + c = 0, with an offset c for each row."""
    normal = weights * reach
    length = np.hypot(normal[..., :1], normal[..., 1:])
    nearest = -offsets[..., None] / length * (normal / length) * reach
    x, y = boundary(weights, reach)
    return x + nearest[..., :1], y + nearest[..., 1:]


def band(weights: Floats, low: Floats, high: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """The same for the four corners of the band low ≤ w·x ≤ high."""
    (x, y), (x2, y2) = offset_boundary(weights, -low, reach), offset_boundary(weights, -high, reach)
    return np.hstack([x, x2[..., ::-1]]), np.hstack([y, y2[..., ::-1]])


def class_points(stream: Stream, first: str = "", opacity: float = 0.7) -> list[Points]:
    """The first examples of a binary stream with two features."""
    X, y = stream.X[:MOST_POINTS], stream.y[:MOST_POINTS]
    points = Points(x=0, y=X[:, 1], size=10 if stream.T <= 200 else 7, opacity=opacity, first=first)
    negative, positive = (np.where(y == label, X[:, 0], np.nan) for label in (-1, 1))
    return [
        replace(points, x=negative, color=PURPLE, name="y = −1"),
        replace(points, x=positive, color=GOLD, symbol="triangle-up", name="y = 1"),
    ]
