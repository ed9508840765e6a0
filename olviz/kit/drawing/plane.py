"""Two features as a plane: the examples, and the line that a classifier draws between them."""

from dataclasses import replace

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.style import GOLD, PURPLE
from olviz.player.marks import Mark, Points
from olviz.streams.stream import Stream

_MOST_POINTS = 600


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


def class_points(stream: Stream, first: str = "", opacity: float = 0.7) -> list[Mark]:
    """The first examples of a binary stream with two features."""
    X, y = stream.X[:_MOST_POINTS], stream.y[:_MOST_POINTS]
    points = Points(x=0, y=X[:, 1], size=10 if stream.T <= 200 else 7, opacity=opacity, first=first)
    negative, positive = (np.where(y == label, X[:, 0], np.nan) for label in (-1, 1))
    return [
        replace(points, x=negative, color=PURPLE, name="y = −1"),
        replace(points, x=positive, color=GOLD, symbol="triangle-up", name="y = 1"),
    ]
