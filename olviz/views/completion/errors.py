"""Errors of completion against the passes, and the guesses that a method has to beat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.completion.split import Split
from olviz.kit.drawing.charts import extent
from olviz.kit.drawing.style import DOTTED, INK, MUTED
from olviz.player.marks import Curve, Mark
from olviz.player.markup import aside, number
from olviz.player.scene import Scale, Sketch, Text


def by_pass(values: Floats, name: str, color: str, **look: Any) -> Curve:
    """A curve that grows with the passes."""
    passes = np.arange(1.0, len(values) + 1)
    return Curve(x=passes, y=values, name=name, color=color, until="at", **{"width": 4, **look})


def passes_scale(passes: int) -> Scale:
    ticks = [(float(n), str(n)) for n in range(1, passes + 1)] if passes < 8 else None
    return Scale(0.5, passes + 0.5, "pass", ticks=ticks)


def baselines(split: Split, x: Scale) -> list[Mark]:
    """The errors of guessing the mean, and each column's median, as lines across an axis."""
    across: Any = {"x": [x.low, x.high], "dash": DOTTED}
    return [
        Curve(**across, y=split.mean_error, color=INK, name="the mean"),
        Curve(**across, y=split.median_error, color=MUTED, width=2, name="col. median"),
    ]


def error_scale(split: Split, errors: Floats) -> Scale:
    """It holds the baselines, and these errors up to 1, which is the error of guessing 0."""
    top = max(split.mean_error, split.median_error, min(extent(errors)[1], 1))
    return Scale(0, 1.15 * top or 1.0, "error Σ|r − r̂| / Σ|r|")


def error_sketch(split: Split, curves: Sequence[Curve], **panel: Any) -> Sketch:
    errors = np.array([curve.y for curve in curves])
    x, y = passes_scale(errors.shape[1]), error_scale(split, errors)
    marks, title = [*baselines(split, x), *curves], "Error on the hidden entries"
    return Sketch(name="error", title=title, x=x, y=y, marks=marks, **panel)


def how_it_works(split: Split) -> Text:
    height, width = split.matrix.shape
    seen, hidden = len(split.observed.y), len(split.hidden.y)
    words = aside(
        f"R has {height:,} rows, {width:,} columns and {seen + hidden:,} known entries. The "
        f"learner sees {seen:,}, and {hidden:,} are hidden to measure it by. Each row of P and "
        "each column of Q starts near √(m/rank), where m is that row's or column's mean. "
        "In a pass, each observed entry r at (a, b) first updates row a of P, as one round of "
        "regression with x = column b of Q and the target y = r. Then each updates Q in the same "
        "way. The error is the sum of |r − r̂| over the sum of r. Guessing 0 scores 1, the mean "
        f"{number(split.mean_error)}, and each column's median {number(split.median_error)}."
    )
    return Text(words, title="How it works", size=0, name="how")
