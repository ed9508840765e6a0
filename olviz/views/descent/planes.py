"""A run of gradient descent in two planes: that of the examples, and that of the weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.plane import (
    MOST_POINTS,
    between,
    class_points,
    label,
    offset_boundary,
    point,
)
from olviz.kit.drawing.style import BLUE, DOTTED, GREEN, MUTED, learner_style
from olviz.learners.ogd import OGD
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.markup import number
from olviz.player.scene import Columns, Scale, Sketch
from olviz.streams.stream import Stream
from olviz.theory.regret import Report

COLOR = learner_style(OGD()).color
_CONTOURS, _LONGEST_PATH = 14, 1_500


class Planes:
    """A run, seen in two of its coordinates. A stream with one feature gets a second that is 0."""

    def __init__(self, report: Report, drawn: list[int], rounds: Ints) -> None:
        self.report, self.trace, self.drawn, self.rounds = report, report.trace, drawn, rounds
        stream, learner = self.trace.stream, cast(OGD, self.trace.learner)
        self.learner, self.R = learner, learner.radius or 1.0
        self.W, self.W_after = self.trace.inspect(rounds, ["w", "w_after"]).values()
        self.X = stream.X[rounds - 1]
        self.GX = self.trace.gradients[rounds - 1, None] * self.X
        self.eta = learner.eta / (np.sqrt(rounds) if learner.decay else np.ones(len(rounds)))
        self.u = self._in_plane(report.comparator)
        self.names = [*(shortened(stream.feature_names[i], 36) for i in drawn), "none"][:2]
        self.level = 0.0 if stream.task == "binary" else float(np.median(stream.y))
        sizes = self._in_plane(stream.magnitudes)
        self.reach = 1.05 * np.where(sizes > 0, sizes, 1.0)
        first = np.arange(1, min(self.trace.finite_rounds, _LONGEST_PATH) + 1)
        self.path = self._in_plane(self.trace.inspect(first, ["w"])["w"])

    def _in_plane(self, values: Floats) -> Floats:
        picked = values[..., self.drawn]
        return picked if len(self.drawn) == 2 else np.concatenate([picked, 0 * picked], axis=-1)

    def columns(self) -> Columns:
        """What the planes' marks refer to. "free" is v, the step's end before any projection."""
        V = self.W - self.eta[:, None] * self.GX
        vectors = {"w": self.W, "w_after": self.W_after, "free": V, "x": self.X}
        data: dict[str, Any] = {name: self._in_plane(rows) for name, rows in vectors.items()}
        data["uphill"] = self._in_plane(self.W + self.GX)
        data["length"] = np.linalg.norm(V, axis=1)
        data["sloped"] = self.GX.any(axis=1)
        data["projected"] = data["sloped"] & (data["length"] > self.R)
        offsets = np.full(len(V), -self.level)
        for name, weights in (("old", data["w"]), ("new", data["w_after"])):
            data[f"{name}_x"], data[f"{name}_y"] = offset_boundary(weights, offsets, self.reach)
        return {**data, **self._contours()}

    def _contours(self) -> Columns:
        """The loss depends on w only through w·x, so its contours cross x at right angles.

        It is sampled at places along x, and a contour is where it passes one of some even levels.
        """
        x = self._in_plane(self.X)
        length = np.hypot(x[:, :1], x[:, 1:])
        normal, places = x / length, np.linspace(-2 * self.R, 2 * self.R, 161)
        rest = ((self.W * self.X).sum(axis=1) - (self._in_plane(self.W) * x).sum(axis=1))[:, None]
        y = self.trace.stream.y[self.rounds - 1, None]
        losses = self.trace.losses_of(rest + places * length, y)
        levels = np.floor((_CONTOURS - 2) * losses / np.ptp(losses, axis=1, keepdims=True) - 1e-9)
        crossed = np.diff(levels, axis=1) != 0
        first = np.argsort(~crossed, axis=1, kind="stable")[:, :_CONTOURS]
        at = np.where(np.take_along_axis(crossed, first, axis=1), places[first], np.nan)
        xs, ys = offset_boundary(normal[:, None], -at, np.array(1.5 * self.R))
        ends = {"x": xs[..., 0], "y": ys[..., 0], "x2": xs[..., 1], "y2": ys[..., 1]}
        return {f"contour_{name}": values for name, values in ends.items()}

    def turning_line(self) -> Sketch:
        """The examples so far, and the learner's line before and after this round's step."""
        marks = [
            Curve(x="old_x", y="old_y", color=MUTED, dash=DOTTED, name="before"),
            replace(_NEW_LINE, name="after", moves_from=("old_x", "old_y")),
            point("x", size=24, hollow=True, name="this round's x", term="x"),
        ]
        return self._examples("data", "The examples, and OGD's line", marks)

    def line_of_u(self) -> Sketch:
        """The examples so far, and the learner's line beside that of the fixed weights."""
        x, y = offset_boundary(self.u, np.array(-self.level), self.reach)
        of_u = Curve(x=x, y=y, color=GREEN, width=4, name="u", term="u")
        return self._examples("rival", "OGD's line, and that of u", [of_u, _NEW_LINE])

    def _examples(self, name: str, title: str, marks: Sequence[Mark]) -> Sketch:
        stream = self.trace.stream
        X, above = self._in_plane(stream.X[:MOST_POINTS]), stream.y[:MOST_POINTS] > self.level
        points = class_points(Stream(X, np.where(above, 1, -1), "binary"), first="at")
        if stream.task == "regression":
            names = (f"y {sign} {number(self.level)}" for sign in "≤>")
            points = [replace(mark, name=text) for mark, text in zip(points, names, strict=True)]
        x, y = (Scale(-r, r, f"feature {n}") for r, n in zip(self.reach, self.names, strict=True))
        return Sketch(name=name, title=title, x=x, y=y, marks=[*points, *marks])

    def step(self) -> Sketch:
        """This round's loss, its gradient, and the step against it."""
        contours = Segments(x="contour_x", y="contour_y", x2="contour_x2", y2="contour_y2")
        marks = [
            replace(contours, color=BLUE, width=1.5, opacity=0.3, name="equal loss", term="ℓ"),
            self._path(opacity=0.45),
            between("w", "uphill", color=BLUE, width=3, arrow=True, term="g"),
            label("uphill", "gradient", color=BLUE, dy=20, when="sloped"),
            *_STEP,
        ]
        return self._weights("weights", "One step of the weights", marks)

    def distances(self) -> Sketch:
        """The distance from u before the step, and after it."""
        before = Segments(x="w[0]", y="w[1]", x2=self.u[0], y2=self.u[1], width=3, color=MUTED)
        after = replace(before, x="w_after[0]", y="w_after[1]", color=GREEN, name="after")
        marks = [replace(before, name="before"), after, *_STEP]
        return self._weights("triangle", "The distance from u", marks)

    def whole_path(self) -> Sketch:
        """Where the weights have been."""
        now = point("w", size=14, color=COLOR, term="w")
        marks = [self._path(opacity=0.8), now, label("w", "w", color=COLOR, dy=20)]
        return self._weights("path", "The weights at your rate", marks, width=1.15)

    def _path(self, opacity: float) -> Segments:
        """A leg for each round, which ends at that round's w. The first has no length."""
        x, y = np.vstack([self.path[:1], self.path[:-1]]).T
        x2, y2 = self.path.T
        legs = Segments(x=x, y=y, x2=x2, y2=y2, color=COLOR, width=2.5, opacity=opacity)
        return replace(legs, first="at", name="path so far")

    def _weights(self, name: str, title: str, marks: Sequence[Mark], width: float = 1.4) -> Sketch:
        """The ball and u around these marks. The x axis ends at `width` times the radius."""
        R, turn, d = self.R, np.linspace(0, 2 * np.pi, 97), self.trace.stream.d
        star = Points(x=self.u[0], y=self.u[1], color=GREEN, symbol="star", size=22, term="u")
        name_of_u = [self.report.comparator_name]
        around = [
            Curve(x=R * np.cos(turn), y=R * np.sin(turn), color=MUTED, width=1.5, term="R"),
            Labels(x=0, y=R, text=f"the ball ‖w‖ ≤ {number(R)}", dy=13, color=MUTED, spread=True),
            *marks,
            replace(star, action="drag", draggable=True),
            Labels(x=star.x, y=star.y, color=GREEN, text=name_of_u, dy=-28, spread=True),
        ]
        x = Scale(-width * R, width * R, f"weight of {self.names[0]}")
        y = Scale(-1.15 * R, 1.15 * R, f"weight of {self.names[1]}")
        title += f" (2 of {d:,} drawn)" if d > 2 else ""
        return Sketch(name=name, title=title, x=x, y=y, equal=True, marks=around)


_NEW_LINE = Curve(x="new_x", y="new_y", color=COLOR, width=4, name="OGD", outcome=True)
_W = ("w[0]", "w[1]")
_ARROW = between("w", "free", color=COLOR, width=5, arrow=True, name="step", term="η")
_STEP = [
    replace(_ARROW, outcome=True, moves_from=(*_W, *_W)),
    between("free", "w_after", color=COLOR, dash=DOTTED, when="projected", outcome=True),
    point("w", size=13, hollow=True, term="w"),
    point("w_after", size=13, color=COLOR, outcome=True, moves_from=_W),
    label("w", "w", dy=20),
    label("w_after", "w′", color=COLOR, dy=20, outcome=True),
]
