"""Errors of completion against the passes, and the guesses that a method has to beat."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.completion.split import Split
from olviz.kit.drawing.charts import extent
from olviz.kit.drawing.style import DOTTED, INK, MUTED
from olviz.player.marks import Curve, Mark
from olviz.player.scene import Scale, Sketch
from olviz.views.completion.settings import Run


def by_pass(values: Floats, name: str, color: str) -> Curve:
    """A curve that grows with the passes."""
    passes = np.arange(1.0, len(values) + 1)
    return Curve(x=passes, y=values, name=name, color=color, width=4, until="at")


def passes_scale(passes: int) -> Scale:
    ticks = [(float(n), str(n)) for n in range(1, passes + 1)] if passes < 8 else None
    return Scale(0.5, passes + 0.5, "pass", ticks=ticks)


def errors_by_pass(split: Split, runs: Sequence[Run], size: float) -> Sketch:
    """The panel "error", with a curve for each run."""
    curves = [by_pass(run.errors, run.label, run.style.color) for run in runs]
    errors = np.array([run.errors for run in runs])
    return error_sketch(split, passes_scale(errors.shape[1]), curves, errors, size)


def error_sketch(
    split: Split, x: Scale, marks: Sequence[Mark], errors: Floats, size: float = 1
) -> Sketch:
    """Marks over the errors of guessing the mean, and each column's median.

    The axis holds these `errors` up to 1, which is the error of guessing 0.
    """
    top = max(split.mean_error, split.median_error, min(extent(errors)[1], 1))
    y, ends = Scale(0, 1.15 * top or 1.0, "error Σ|r − r̂| / Σ|r|"), np.array([x.low, x.high])
    marks = [
        Curve(x=ends, y=split.mean_error, dash=DOTTED, color=INK, name="the mean"),
        Curve(x=ends, y=split.median_error, dash=DOTTED, color=MUTED, width=2, name="col. median"),
        *marks,
    ]
    title = "Error on the hidden entries"
    return Sketch(name="error", title=title, x=x, y=y, marks=marks, size=size)
