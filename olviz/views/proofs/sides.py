"""A step of a proof on this run: its two sides, with the tightest round or the failures marked."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Bools, Floats, Ints
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.rounds import rounds_curve, rounds_scale
from olviz.kit.drawing.style import (
    BOUND_DASH,
    BROWN,
    DOTTED,
    GOLD,
    INK,
    PURPLE,
    RED,
    Style,
    learner_style,
)
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Scale, Sketch
from olviz.theory.proofs.steps import Place, Proof, Step

S = TypeVar("S", bound=np.generic)

BOUND = Style(INK, BOUND_DASH)
_BETWEEN = (Style(PURPLE, DOTTED), Style(GOLD, "6px,2px,2px,2px"), Style(BROWN, "2px,2px"))
_LOGARITHMIC = ("leak", "floor", "wealth")
"""The steps whose sides are positive, and span many powers of ten."""
_JUMPING = ("cap", "leak", "lemma_c3")
"""Those in which the learner's side jumps about from round to round."""
_PAIRED = ("convexity", "mitigate", "gain", "identity", "lemma_c2", "lemma_d2", "lemma_d3")
"""Those in which both sides do, so that two curves would not show which is the larger."""
_MOST_DOTS = 600


@dataclass(frozen=True)
class DrawnStep:
    """A step, and the round and weight at which it is shown."""

    proof: Proof
    step: Step
    place: Place

    @property
    def style(self) -> Style:
        return learner_style(self.proof.report.trace.learner)

    @property
    def styles(self) -> list[Style]:
        """One for each term: the learner's own, dashes for a bound, and others in between."""
        last = Style(INK, DOTTED) if self.step.is_identity else BOUND
        styles = [BOUND, *_BETWEEN[: len(self.step.terms) - 2], last]
        styles[self.step.own] = self.style
        return styles

    @property
    def title(self) -> str:
        """Markup. Of a step about each weight, it names the one on show."""
        name = weight_name(self.proof.report.trace.stream, self.place.column)
        return f"On this run, for {m.escape(name)}" if self.step.per_weight else "On this run"

    def curve(self, values: NDArray[S]) -> NDArray[S]:
        """The column of the weight on show."""
        return values[:, self.place.column]

    def value(self, values: Floats | Bools) -> float:
        """The entry of the round and weight on show."""
        return float(values[self.place.round - 1, self.place.column])

    def quantity(self, name: str) -> Floats:
        return self.curve(self.proof.quantities[name])

    def ring(self, x: Floats, y: Floats) -> Points:
        """A mark around the round on show, of rounds that are drawn at these places."""
        name = "largest difference" if self.step.is_identity else "tightest"
        if not self.step.holds:
            name = "first failure"
        n = self.place.round - 1
        return Points(x=x[n], y=y[n], size=16, hollow=True, name=name, outcome=True)


def sample(where: Bools) -> Ints:
    """The indices at which something holds, or of very many, an even sample."""
    indices = np.flatnonzero(where)
    return indices[:: 1 + len(indices) // _MOST_DOTS]


def sides_chart(shown: DrawnStep) -> Sketch:
    return _side_against_side(shown) if shown.step.key in _PAIRED else _over_the_rounds(shown)


def _dots(x: Floats, y: Floats, where: Bools, style: Style, name: str) -> Points:
    at = sample(where)
    return Points(x=x[at], y=y[at], color=style.color, symbol=style.symbol, size=8, name=name)


def _over_the_rounds(shown: DrawnStep) -> Sketch:
    """Each term as a curve, with a band over each stretch of rounds in which the step fails."""
    step = shown.step
    sides = [shown.curve(side) for side in step.sides]
    y = Scale(*padded(*sides), "value")
    if step.key in _LOGARITHMIC and np.nanmin(sides) > 0:
        low, high = 10 ** np.clip(padded(np.log10(sides)), -300, 300)
        y = Scale(low, high, "value (log scale)", log=True)
    own, t = sides[step.own], np.arange(1.0, len(sides[0]) + 1)

    marks: list[Mark] = []
    if not step.holds:
        edges = np.diff(shown.curve(step.broken), prepend=False, append=False)
        starts, stops = np.arange(0.5, len(edges))[edges].reshape(-1, 2).T
        band = Boxes(x=starts, x2=stops, y=-np.inf, y2=np.inf, name="fails", outcome=True)
        marks.append(replace(band, color=RED, opacity=0.16))
    for side, style, term in zip(sides, shown.styles, step.terms, strict=True):
        if side is own and step.key in _JUMPING:
            marks.append(_dots(t, side, np.isfinite(side), style, term.words))
        else:
            marks.append(rounds_curve(side, style, term.words))
    marks.append(shown.ring(t, own))
    return Sketch(title=shown.title, x=rounds_scale(len(t)), y=y, marks=marks)


def _side_against_side(shown: DrawnStep) -> Sketch:
    """Each round as a dot, which must not cross the diagonal. The learner's side runs upwards."""
    step = shown.step
    up, across = (0, -1) if step.own == 0 else (-1, 0)
    x, y = shown.curve(step.sides[across]), shown.curve(step.sides[up])
    (left, right), (low, high) = padded(x), padded(x, y)

    diagonal = Segments(x=left, y=left, x2=right, y2=right, dash=BOUND_DASH, name="equal")
    marks: list[Mark] = [diagonal]
    if not step.is_identity:
        warning = Labels(x=left, y=high, text="a dot here would fail", color=RED, scale=1.4)
        if step.own == 0:  # the learner's side must be the smaller one
            edge, warning = np.inf, replace(warning, anchor="start", dx=16, dy=-30)
        else:
            edge, warning = -np.inf, replace(warning, x=right, y=low, anchor="end", dx=-16, dy=30)
        xs, ys = [left, right, right, left], [left, right, edge, edge]
        marks += [Curve(x=xs, y=ys, filled=True, color=RED, opacity=0.13), warning]
    marks.append(_dots(x, y, shown.curve(step.checked), shown.style, "one round"))
    if not step.holds:
        marks.append(_dots(x, y, shown.curve(step.broken), Style(RED, symbol="x"), "fails"))
    return Sketch(
        title=shown.title,
        x=Scale(left, right, step.terms[across].words),
        y=Scale(low, high, step.terms[up].words),
        marks=[*marks, shown.ring(x, y)],
    )
