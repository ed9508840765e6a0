"""Errors of completion against the passes, and the guesses that a method has to beat."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.completion.split import Split
from olviz.kit.drawing.charts import extent
from olviz.kit.drawing.rounds import growing_curve, rounds_scale
from olviz.kit.drawing.style import DOTTED, INK, MUTED
from olviz.player.marks import Curve, Mark
from olviz.player.scene import Scale, Sketch
from olviz.views.completion.settings import Run


def errors_by_pass(split: Split, runs: Sequence[Run], size: float) -> Sketch:
    """The panel "error", with a curve for each run."""
    curves = [growing_curve(run.errors, run.style, run.label) for run in runs]
    errors = np.array([run.errors for run in runs])
    return error_sketch(split, rounds_scale(errors.shape[1], "pass"), curves, errors, size)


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
