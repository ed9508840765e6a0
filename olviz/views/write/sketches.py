"""Where a learner parts from its reference, and where a solver's θ lands."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.checking.result import Problem, Result, Round
from olviz.kit.drawing.style import DOTTED, GREEN, INK, MUTED, RED, Style
from olviz.player.marks import Curve, Labels, Mark, Points
from olviz.player.scene import Scale, Sketch
from olviz.views.write.table import on_screen

_MOST_TICKS = 5


def parting(rounds: Sequence[Round], result: Result, sides: dict[str, Style]) -> Sketch:
    """The variable that first differs, or else the prediction, with a line for each side."""
    name, updated, entry, title = "prediction", False, 0, "ŷ"
    if result.rounds and result.variable and result.round:
        name, title = result.variable, on_screen(result.variable)
        updated = not any(v.name == name and v.differs for v in rounds[result.round - 1].during)
        updated &= name != "prediction"
        with np.errstate(all="ignore"):
            gaps = np.abs(np.asarray(result.got) - np.asarray(result.expected)).ravel()
        entry = int(gaps.argmax())  # the one that differs most, or that is NaN
        title += f" of feature {entry + 1}" * (gaps.size > 1)

    # A variable that the update sets is drawn from its starting value, at 0.
    moments = [rounds[0].during] * updated + [r.after if updated else r.during for r in rounds]
    found = [next((v for v in moment if v.name == name), None) for moment in moments]
    t = np.arange(0 if updated else 1, len(rounds) + 1, dtype=float)
    lines = [
        np.array([_entry(v.got if v else None, entry) for v in found]),
        np.array([_entry(v.expected if v else None, entry) for v in found]),
    ][: len(sides)]

    marks: list[Mark] = []
    for (side, style), values in reversed(list(zip(sides.items(), lines, strict=True))):
        width = 3 if side == "yours" else 7  # so that both show where they agree
        marks += [
            Curve(x=t, y=values, color=style.color, width=width, name=side, until="at"),
            Points(x=t, y=values, color=style.color, symbol=style.symbol),
        ]
    ticks = [(float(n), f"{n:.0f}" if n else "start") for n in t[:: len(t) // _MOST_TICKS + 1]]
    return Sketch(
        title=f"{title} {'after' if updated else 'in'} each round",
        x=Scale(float(t[0] - 0.3), float(t[-1] + 0.3), ticks=ticks),
        y=_around(np.concatenate(lines)),
        marks=marks,
    )


def landing(problem: Problem, correct: float, yours: float) -> Sketch:
    """The prediction after a step of θ. The correct θ brings it down to z."""
    w, x, z = problem
    ends = _around(np.array([correct, yours, 2 * correct]))
    assert isinstance(ends.low, float)
    assert isinstance(ends.high, float)
    theta = np.linspace(ends.low, ends.high, 200)

    def prediction(step: Floats | float) -> Floats:
        values: Floats = np.maximum(w - np.multiply.outer(step, x), 0) @ x
        return values

    marks: list[Mark] = [
        Curve(x=theta[[0, -1]], y=z, color=MUTED, dash=DOTTED, name="z"),
        Curve(x=theta, y=prediction(theta), color=INK),
    ]
    for side, step, color, dy in (("correct", correct, GREEN, -22), ("yours", yours, RED, 22)):
        y = float(prediction(step))
        marks += [
            Points(x=step, y=y, color=color, size=14),
            Labels(x=step, y=y, text=[side], color=color, dy=dy),
        ]
    return Sketch(
        title="The prediction after a step of θ",
        x=Scale(ends.low, ends.high, label="θ"),
        y=_around(prediction(theta)),
        marks=marks,
    )


def _around(values: Floats) -> Scale:
    """An axis that holds 0 and these values, with a margin."""
    low, high = float(np.nanmin(values, initial=0)), float(np.nanmax(values, initial=0))
    margin = 0.1 * (high - low) or 1.0
    return Scale(low - margin, high + margin)


def _entry(values: Floats | None, index: int) -> float:
    """One number of an array, or NaN where there is no finite one to draw."""
    value = np.nan if values is None else float(np.ravel(values)[min(index, np.size(values) - 1)])
    return value if np.isfinite(value) else np.nan
