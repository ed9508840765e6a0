"""What every step of a proof gets: its sides over the run, their slack, and their last values."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Bools, Floats, Ints
from olviz.kit.drawing.charts import Axis, Series, chart, dots, line, padded, rounds_axis
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.style import (
    BOUND_DASH,
    BROWN,
    DOTTED,
    GOLD,
    INK,
    MUTED,
    PURPLE,
    RED,
    Style,
    learner_style,
)
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Chart
from olviz.theory.proofs.steps import Place, Proof, Step

_LOGARITHMIC = ("leak", "floor", "wealth")
"""The steps whose sides are positive, and span many powers of ten."""
_JUMPING = ("cap", "leak", "lemma_c3")
"""Those in which the learner's side jumps about from round to round."""
_PAIRED = ("convexity", "mitigate", "gain", "identity", "lemma_c2", "lemma_d2", "lemma_d3")
"""Those in which both sides do, so that two curves would not show which is the larger."""
_BETWEEN = (
    Style(PURPLE, DOTTED, "diamond"),
    Style(GOLD, "6px,2px,2px,2px", "cross"),
    Style(BROWN, "2px,2px", "star"),
)
S = TypeVar("S", bound=np.generic)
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
        count, own = len(self.step.terms), self.step.own % len(self.step.terms)
        styles = [Style(MUTED, BOUND_DASH), *_BETWEEN[: count - 2], Style(INK, BOUND_DASH)]
        if own == count - 1:
            styles[0] = styles[-1]
        styles[own] = self.style
        if self.step.is_identity:
            styles[-1] = Style(INK, DOTTED)
        return styles

    @property
    def weight(self) -> str:
        """The name of the weight on show, as markup, or nothing for a step about all of them."""
        name = weight_name(self.proof.report.trace.stream, self.place.column)
        return m.escape(name) if self.step.per_weight else ""

    def curve(self, values: NDArray[S]) -> NDArray[S]:
        return values[:, self.place.column]

    def value(self, values: Floats | Bools) -> float:
        return float(values[self.place.round - 1, self.place.column])

    def quantity(self, name: str) -> Floats:
        return self.curve(self.proof.quantities[name])


def sample(where: Bools) -> Ints:
    """The indices at which something holds, or of very many, an even sample."""
    indices = np.flatnonzero(where)
    return indices[:: 1 + len(indices) // _MOST_DOTS]


def tightest_mark(shown: DrawnStep, x: float, y: float) -> Points:
    holding = "largest difference" if shown.step.is_identity else "tightest"
    name = holding if shown.step.holds else "first failure"
    return Points(x=x, y=y, color=INK, size=16, hollow=True, name=name, outcome=True)


def failures(x: Floats, y: Floats, where: Bools) -> list[Series]:
    at = sample(where)
    return [dots(x[at], y[at], Style(RED, symbol="x"), "fails", size=7)] if len(at) else []


def _failing_rounds(shown: DrawnStep) -> list[Mark]:
    """A band over each stretch of rounds in which the step fails."""
    edges = np.flatnonzero(np.diff(shown.curve(shown.step.broken), prepend=False, append=False))
    starts, stops = (edges + 0.5).astype(np.float64).reshape(-1, 2).T
    bands = Boxes(
        x=starts,
        y=-np.inf,
        x2=stops,
        y2=np.inf,
        color=RED,
        opacity=0.16,
        name="fails",
        outcome=True,
    )
    return [bands] if len(edges) else []


def _over_rounds(values: Floats, style: Style, name: str, *, jumps: bool = False) -> Series:
    """A line, or dots for values that would draw a scribble or stand alone between gaps."""
    series = line(values, style, name, width=3 if style.dash == "solid" else 2.5)
    if jumps or np.isfinite(values).sum() == 1:
        return series | {"mode": "markers", "marker": series["marker"] | {"size": 5}}
    return series


def sides_chart(shown: DrawnStep) -> Chart:
    """A step's terms over the rounds, with the tightest round or the failures marked."""
    step, at = shown.step, shown.place.round
    if step.key in _PAIRED:
        return _side_against_side(shown)
    sides = [shown.curve(side) for side in step.sides]
    log = step.key in _LOGARITHMIC and not any((side < 0).any() for side in sides)
    if log:
        sides = [np.where(side > 0, side, np.nan) for side in sides]
    own = sides[step.own]
    series = [
        _over_rounds(side, style, term.words, jumps=side is own and step.key in _JUMPING)
        for side, style, term in zip(sides, shown.styles, step.terms, strict=True)
    ]
    marks: list[Mark] = [
        *_failing_rounds(shown),
        Segments(x=at, y=-np.inf, x2=at, y2=np.inf, color=MUTED, width=1, outcome=True),
        tightest_mark(shown, at, own[at - 1]),
    ]
    title = ("Both sides" if len(sides) == 2 else "All the terms") + " on this run" + _of(shown)
    y = Axis("value (log scale)" if log else "value", log=log)
    return chart(title, series, rounds_axis(len(own)), y, marks=marks)


def _side_against_side(shown: DrawnStep) -> Chart:
    """Each round as a dot, which must not cross the diagonal. The learner's side runs upwards."""
    step, n = shown.step, shown.place.round - 1
    up, across = (step.own, -1 - step.own)
    x, y = shown.curve(step.sides[across]), shown.curve(step.sides[up])
    at = sample(shown.curve(step.checked))
    series = [dots(x[at], y[at], shown.style, "one round", size=9)]
    series += failures(x, y, shown.curve(step.broken))
    (left, right), (low, high) = padded(x), padded(x, y)
    marks: list[Mark] = [
        Segments(x=left, y=left, x2=right, y2=right, dash=BOUND_DASH, name="equal")
    ]
    if not step.is_identity:
        edge = np.inf if step.own == 0 else -np.inf
        corners: Any = {"x": [left, right, right, left], "y": [left, right, edge, edge]}
        corner: Any = {"x": left, "y": high, "anchor": "start", "dx": 16, "dy": -30}
        if step.own:
            corner = {"x": right, "y": low, "anchor": "end", "dx": -16, "dy": 30}
        marks += [
            Curve(**corners, filled=True, color=RED, opacity=0.13),
            Labels(**corner, text="a dot here would fail", color=RED, scale=1.4),
        ]
    marks.append(tightest_mark(shown, x[n], y[n]))
    axes = (
        Axis(step.terms[across].words, range=(left, right)),
        Axis(step.terms[up].words, range=(low, high)),
    )
    return chart("Both sides on this run" + _of(shown), series, *axes, marks=marks)


def slack_chart(shown: DrawnStep) -> Chart:
    """How far apart the two ends are, in each round."""
    step, at = shown.step, shown.place.round
    slack = shown.curve(step.slack if step.is_identity else 100 * step.share)
    slack = np.where(
        shown.curve(step.nontrivial) | (not shown.value(step.nontrivial)), slack, np.nan
    )
    series = [_over_rounds(slack, shown.style, "", jumps=step.key in _JUMPING + _PAIRED)]
    marks: list[Mark] = [
        *_failing_rounds(shown),
        Segments(x=-np.inf, y=0, x2=np.inf, y2=0, color=INK, width=1.5),
        tightest_mark(shown, at, slack[at - 1]),
    ]
    title = "The difference between them" if step.is_identity else "Room to spare"
    ends = padded(0, slack)
    y = Axis("slack, % of the largest term", range=ends)
    if step.is_identity:
        size = float(np.abs(ends).max()) / 1.25
        ticks = {
            tick: m.number(tick, 2) for tick in (-float(f"{size:.0e}"), 0, float(f"{size:.0e}"))
        }
        y = Axis("difference", range=(-1.7 * size, 1.7 * size), ticks=ticks)
    return chart(title + _of(shown), series, rounds_axis(len(slack)), y, marks=marks)


def _of(shown: DrawnStep) -> str:
    return f", for {shown.weight}" if shown.weight else ""


def term_bars(shown: DrawnStep) -> Chart:
    """The terms in the last round as bars, which shows the step that gives the most away."""
    last = int(np.flatnonzero(shown.curve(shown.step.checked))[-1])
    values = np.array([shown.curve(side)[last] for side in shown.step.sides])
    rows = -np.arange(len(values))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": rows,
        "width": 0.34,
        "marker": {"color": [style.color for style in shown.styles]},
        "hovertemplate": "%{x:.4~g}<extra></extra>",
    }
    text = [f"{t.words}: {m.number(v, 4)}" for t, v in zip(shown.step.terms, values, strict=True)]
    labels = Labels(x=0, y=(rows + 0.17).tolist(), text=text, anchor="start", dx=3, dy=14)
    x = Axis("value", range=padded(0, values, share=0.03))
    layout = {
        "yaxis": {"visible": False, "range": [rows[-1] - 0.25, 0.85]},
        "margin": {"l": 8, "r": 14, "t": 0, "b": 41},
    }
    return chart(f"After round {last + 1:,}", [bars], x, Axis(""), layout=layout, marks=[labels])
