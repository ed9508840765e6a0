"""Drawing learners across their rates, in a scene whose frames are those rates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.experiments.sweeps import Tuning
from olviz.kit.drawing.names import named
from olviz.kit.drawing.spread import moving_spread, spread_columns, wide_table
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.player.marks import Mark
from olviz.player.scene import Text

_MOST_BANDS = 3


def tuning_columns(tunings: Sequence[Tuning]) -> dict[str, Floats]:
    """The columns that the other functions here read.

    Of the learners with a rate, "leader" is the best in each frame, and "least" is its loss.
    """
    data: dict[str, Floats] = {}
    for tuning in tunings:
        key = tuning.learner.key
        data |= spread_columns(f"loss_{key}", tuning.curves)
        data[f"rate_{key}"] = tuning.rates
        data[f"state_{key}"] = np.select([np.isinf(tuning.losses), np.isnan(tuning.losses)], [1, 2])
    losses = np.array([tuning.losses for tuning in tunings])
    losses[np.isnan(losses)] = np.inf
    losses[[not tuning.has_rate for tuning in tunings]] = np.inf
    least = losses.min(axis=0)
    return data | {"leader": losses.argmin(axis=0), "least": least, "finite": np.isfinite(least)}


def learning_curves(tunings: Sequence[Tuning], times: ArrayLike, of: str = "loss") -> list[Mark]:
    """Each learner's curve at the frame's rate, with its band unless there are too many."""
    marks = []
    for learner in (tuning.learner for tuning in tunings):
        key, style = f"{of}_{learner.key}", learner_style(learner)
        band, *curve = moving_spread(key, times, style, learner.label)
        marks += [band, *curve] if len(tunings) <= _MOST_BANDS else curve
    return marks


def leader(tunings: Sequence[Tuning]) -> str:
    """Markup: the name of the frame's best learner with a rate."""
    return "".join(m.when(f"leader={n}", named(each.learner)) for n, each in enumerate(tunings))


def best_without_rate(tunings: Sequence[Tuning]) -> Tuning | None:
    """Of the learners that have no rate, the one with the least loss."""
    free = [tuning for tuning in tunings if not tuning.has_rate]
    return min(free, key=lambda tuning: tuning.least_loss, default=None)


def results_table(tunings: Sequence[Tuning], more: Sequence[Sequence[str]]) -> Text:
    """The panel "table": each learner's loss at the frame's rate, and then `more` rows."""
    rates, losses, ranges = ["rate"], ["mean loss"], ["least run to greatest"]
    for tuning in tunings:
        key = tuning.learner.key
        rates.append(f"«rate_{key}»" if tuning.has_rate else "none")
        states = (f"<b>«loss_{key}»</b>", "diverged", "not allowed")
        losses.append("".join(m.when(f"state_{key}={n}", text) for n, text in enumerate(states)))
        ranges.append(m.when(f"state_{key}=0|1", f"«loss_{key}_least» to «loss_{key}_most»"))
    rows = [[name, *map(m.outcome, cells)] for name, *cells in (rates, losses, ranges, *more)]
    header = ["", *(named(tuning.learner) for tuning in tunings)]
    return Text(wide_table(header, rows), name="table", wide=True)
