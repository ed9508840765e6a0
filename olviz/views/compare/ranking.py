"""A comparison's errors as bars from the best to the worst, and as files."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from olviz.arrays import Floats, Ints
from olviz.experiments.compare.table import Comparison, Entry
from olviz.experiments.compare.verdict import spelled_errors
from olviz.experiments.sweeps import has_rate, rate_symbol
from olviz.kit.drawing.rolling_errors import entry_style
from olviz.kit.view import Download
from olviz.player import markup as m
from olviz.player.marks import Boxes, Labels, Mark
from olviz.player.scene import Scale, Sketch
from olviz.streams.stream import Stream
from olviz.streams.writing import table_csv
from olviz.wording import counted

_FEWEST_PLACES = 5
_LONGEST = 2.0
"""A bar is cut off at so many times the worse baseline's."""


def _rate(entry: Entry) -> float:
    learner = entry.learner
    return getattr(learner, str(learner.tuned)) if learner and has_rate(learner) else np.nan


def ranking_bars(comparison: Comparison, tuned: bool) -> Sketch:
    """Each bar has its name and its error on it. A rate that was chosen follows the name."""
    ranking, texts = comparison.ranking, spelled_errors(comparison)
    finite = [entry for entry in ranking if np.isfinite(entry.error)]
    worse = max((entry.error for entry in finite if not entry.learner), default=0.0)
    full = min(max((entry.error for entry in finite), default=0.0), _LONGEST * worse) or 1.0
    marks: list[Mark] = []
    for place, entry in enumerate(ranking):
        color, length = entry_style(entry, comparison).color, min(entry.error / full, 1.0)
        name = entry.name
        if tuned and entry.learner and has_rate(entry.learner):
            name += f", {rate_symbol(entry.learner)} = {m.number(_rate(entry))}"
        opacity = 0.45 if entry.learner else 0.2
        marks += [
            Boxes(x=0, x2=length, y=-place - 0.42, y2=-place + 0.42, color=color, opacity=opacity),
            Labels(x=0, y=-place, text=[name], anchor="start", dx=8),
            Labels(x=1, y=-place, text=[texts[entry.name]], anchor="end", dx=-8),
        ]
    scoring = comparison.scoring
    rows = counted(len(scoring.rows) - scoring.unscored, "row")
    return Sketch(
        title=f"{comparison.measure.capitalize()} on {rows}",
        x=Scale(0, 1, ticks=[]),
        y=Scale(0.5 - max(len(ranking), _FEWEST_PLACES), 0.5, ticks=[]),
        marks=marks,
        name="ranking",
    )


def downloads(comparison: Comparison) -> list[Download]:
    """The errors and the predictions as CSV files."""
    return [
        Download("The table of errors", "errors.csv", lambda: table_csv(_errors(comparison))),
        Download("Each row's predictions", "predictions.csv", lambda: table_csv(_rows(comparison))),
    ]


def _errors(comparison: Comparison) -> Mapping[str, ArrayLike]:
    entries = comparison.entries
    return {
        "learner": [entry.name for entry in entries],
        "error": [entry.error for entry in entries],
        "rate": [_rate(entry) for entry in entries],
        "note": [entry.note for entry in entries],
    }


def _rows(comparison: Comparison) -> Mapping[str, ArrayLike]:
    scoring, stream = comparison.scoring, comparison.scoring.stream
    columns: dict[str, ArrayLike] = {"row": scoring.rows + 1}
    if scoring.unscored:
        columns["scored"] = (np.arange(len(scoring.rows)) >= scoring.unscored).astype(int)
    columns["target"] = _as_written(stream.y[scoring.rows], stream)
    for name, predictions in comparison.predictions.items():
        columns[f"{name} prediction"] = _as_written(predictions, stream)
    return columns


def _as_written(values: Floats, stream: Stream) -> NDArray[Any]:
    """Classes by their labels in the file. A NaN, after a divergence, is left blank."""
    if stream.task == "regression":
        return values
    labels = np.array([*stream.class_names, None], dtype=object)
    codes: Ints = np.nan_to_num(np.maximum(values, 0), nan=len(labels) - 1).astype(int)
    return labels[codes]
