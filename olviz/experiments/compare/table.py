"""The result of a comparison: an error for each learner and each baseline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import Learner
from olviz.experiments.compare.rates import errors_of
from olviz.experiments.compare.verdict import spelled_errors, verdict
from olviz.streams.stream import Stream

if TYPE_CHECKING:
    from pandas import DataFrame

_BLOCKS, _WINDOWS = 400, 10


@dataclass(frozen=True, eq=False)
class Entry:
    """A learner or a baseline, with its predictions and its error."""

    name: str
    learner: Learner | None
    """None for a baseline."""
    error: float = np.nan
    """The mean absolute error, or the share of mistakes. Infinite after a divergence, and NaN if
    the learner could not run."""
    note: str = ""
    """Why the error is not finite."""
    predictions: Floats | None = field(default=None, repr=False)
    """One for each of the comparison's `rows`: a number, or a class as the stream's y writes it."""
    rolling: Floats | None = field(default=None, repr=False)
    """The error over each of the comparison's windows."""
    batches: Floats | None = field(default=None, repr=False)
    """The error in each of √n consecutive batches of the n scored rows."""


@dataclass(frozen=True, eq=False)
class Scoring:
    """Which rows of a stream are predicted, and which of those count."""

    stream: Stream
    rows: Ints
    """Indices from 0, ascending."""
    unscored: int = 0
    """So many of them, at the start, served to choose rates. No error counts them."""

    @property
    def window(self) -> int:
        """How many rows a rolling error covers: about a tenth of all."""
        return self._block * max(len(self.rows) // self._block // _WINDOWS, 1)

    @property
    def window_ends(self) -> Ints:
        """The row, from 1, at which each window ends."""
        return self.rows[self.window - 1 :: self._block] + 1

    @property
    def _block(self) -> int:
        """The rows from one window's end to the next."""
        return math.ceil(len(self.rows) / _BLOCKS)

    def entry(self, name: str, learner: Learner | None, predictions: Floats) -> Entry:
        """Score a prediction for each of the rows. A NaN stands for a learner that has diverged."""
        errors = errors_of(predictions, self.stream.y[self.rows], self.stream.task)
        scored = errors[self.unscored :]
        edges = np.linspace(0, len(scored), math.isqrt(len(scored)) + 1).astype(int)
        whole_blocks = errors[: len(errors) - len(errors) % self._block].reshape(-1, self._block)
        count = self.window // self._block
        with np.errstate(all="ignore"):
            error = float(scored.mean())
            batches = np.add.reduceat(scored, edges[:-1]) / np.diff(edges)
            rolling = np.convolve(whole_blocks.mean(axis=1), np.full(count, 1 / count), "valid")
        if np.isfinite(error):
            return Entry(name, learner, error, "", predictions, rolling, batches)
        note = "It diverged: its numbers grew past about 1e308."
        return Entry(name, learner, np.inf, note, predictions, rolling, batches)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `olviz.compare` returns. Print it, call `to_frame()`, or give it to `olviz.plot`."""

    scoring: Scoring
    entries: Sequence[Entry]
    """The learners in the order given, and then the baselines."""
    giveaways: tuple[str, ...] = ()
    """Features that together give the target away."""

    @property
    def measure(self) -> str:
        """What `error` is."""
        regression = self.scoring.stream.task == "regression"
        return "mean absolute error" if regression else "share of mistakes"

    @property
    def ranking(self) -> list[Entry]:
        """Those that ran, from the least error. On a tie, a baseline comes first."""
        ran = [entry for entry in self.entries if not np.isnan(entry.error)]
        return sorted(ran, key=lambda entry: (entry.error, entry.learner is not None))

    @property
    def answer(self) -> str:
        """One sentence: which learner is best, unless a baseline is or noise could explain it."""
        return verdict(self)

    def to_frame(self) -> "DataFrame":
        """A row for each learner and baseline: its `error`, and a `note` if that is not finite."""
        import pandas as pd

        names = pd.Index([entry.name for entry in self.entries], name="learner")
        rows = [(entry.error, entry.note) for entry in self.entries]
        return pd.DataFrame(rows, columns=["error", "note"], index=names)

    @property
    def predictions(self) -> dict[str, Floats]:
        """By name, the prediction for each row: a number, or a class as the stream's y has it."""
        return {e.name: e.predictions for e in self.entries if e.predictions is not None}

    def __repr__(self) -> str:
        width, errors = max(len(entry.name) for entry in self.entries), spelled_errors(self)
        lines = [f"{entry.name:{width}}  {errors[entry.name]}" for entry in self.ranking]
        lines += [f"{e.name:{width}}  {e.note}" for e in self.entries if np.isnan(e.error)]
        if self.giveaways:
            lines.append(f"The target follows from {' and '.join(self.giveaways)} alone.")
        return "\n".join([self.answer, f"{'':{width}}  {self.measure}", *lines])
