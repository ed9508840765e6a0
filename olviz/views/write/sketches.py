"""What a learner must predict, where it parts from its reference, and where a solver's θ lands."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.checking.result import Problem, Result, Round
from olviz.kit.drawing.style import DOTTED, GREEN, INK, MUTED, RED, Style
from olviz.player.marks import Curve, Labels, Mark, Points
from olviz.player.markup import number
from olviz.player.scene import Scale, Sketch
from olviz.streams.stream import Stream
from olviz.views.write.table import on_screen

_MOST_TICKS = 7


def to_predict(stream: Stream, correct: Floats, style: Style) -> Sketch:
    t = np.arange(1.0, stream.T + 1)
    targets = Points(x=t, y=stream.y, color=MUTED, hollow=True, name="target y")
    marks = [targets, *_line(t, correct, style, "correct ŷ", 3)]
    title = f"What your code must predict, for x = {', '.join(map(number, stream.X[:, 0]))}"
    y_axis = Scale(*_ends([*correct, *stream.y]))
    return Sketch(title=title, x=_rounds_axis(t), y=y_axis, marks=marks)


def parting(rounds: Sequence[Round], result: Result, sides: dict[str, Style]) -> Sketch:
    """The variable that first differs, or else the prediction, with a line for each side."""
    name, updated, entry, title = "prediction", False, 0, "ŷ"
    if result.rounds and result.variable and result.round:
        name, title = result.variable, on_screen(result.variable)
        wrong_early = [v.name for v in rounds[result.round - 1].during if v.differs]
        updated = name not in (*wrong_early, "prediction")
        with np.errstate(all="ignore"):
            gaps = np.abs(np.asarray(result.got) - np.asarray(result.expected)).ravel()
        entry = int(gaps.argmax())  # the one that differs most, or that is NaN
        if gaps.size > 1:
            title += f" of feature {entry + 1}"

    if updated:  # it is drawn from its starting value, at 0
        first, moments = 0, [rounds[0].during, *(one.after for one in rounds)]
    else:
        first, moments = 1, [one.during for one in rounds]
    t = np.arange(first, len(rounds) + 1.0)
    found = [next((v for v in moment if v.name == name), None) for moment in moments]
    yours = np.array([_entry(v.got if v else None, entry) for v in found])
    correct = np.array([_entry(v.expected if v else None, entry) for v in found])
    # The correct line is thicker, so that both show where they agree.
    marks = _line(t, correct, sides["correct"], "correct", 7) if "correct" in sides else []
    marks += _line(t, yours, sides["yours"], "yours", 3)
    title += " after each round" if updated else " in each round"
    y_axis = Scale(*_ends([*yours, *correct]))
    return Sketch(title=title, x=_rounds_axis(t), y=y_axis, marks=marks)


def _line(t: Floats, values: Floats, style: Style, name: str, width: float) -> list[Mark]:
    return [
        Curve(x=t, y=values, color=style.color, width=width, name=name, until="at"),
        Points(x=t, y=values, color=style.color, symbol=style.symbol),
    ]


def _rounds_axis(t: Floats) -> Scale:
    ticks = [(float(n), f"{n:.0f}" if n else "start") for n in t[:: len(t) // _MOST_TICKS + 1]]
    return Scale(float(t[0] - 0.3), float(t[-1] + 0.3), "round", ticks=ticks)


def landing(problem: Problem, correct: float, yours: float | None = None) -> Sketch:
    """The prediction after a step of θ. The correct θ brings it down to z."""
    w, x, z = problem
    low, high = _ends([2 * correct, yours or 0.0])
    theta = np.linspace(low, high, 200)

    def prediction(step: Floats | float) -> Floats:
        values: Floats = np.maximum(w - np.multiply.outer(step, x), 0) @ x
        return values

    marks: list[Mark] = [
        Curve(x=theta[[0, -1]], y=z, color=MUTED, dash=DOTTED, name="z"),
        Curve(x=theta, y=prediction(theta), color=INK),
    ]
    for side, step, color, dy in (("correct", correct, GREEN, -22), ("yours", yours, RED, 22)):
        if step is None:
            continue
        y = float(prediction(step))
        marks += [
            Points(x=step, y=y, color=color, size=14),
            Labels(x=step, y=y, text=[side], color=color, dy=dy),
        ]
    title, y_axis = "The prediction after a step of θ", Scale(*_ends(prediction(theta)))
    return Sketch(title=title, x=Scale(low, high, "θ"), y=y_axis, marks=marks)


def _ends(values: Floats | list[float]) -> tuple[float, float]:
    """Those of an axis that holds 0 and these values, with a margin."""
    low, high = float(np.nanmin(values, initial=0)), float(np.nanmax(values, initial=0))
    margin = 0.1 * (high - low) or 1.0
    return low - margin, high + margin


def _entry(values: Floats | None, index: int) -> float:
    """One number of an array, or NaN where there is no finite one to draw."""
    value = np.nan if values is None else float(np.ravel(values)[min(index, np.size(values) - 1)])
    return value if np.isfinite(value) else np.nan
