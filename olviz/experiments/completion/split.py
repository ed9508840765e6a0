"""Hiding some known entries, to measure a completion by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from olviz.arrays import Floats
from olviz.engine.loop import Entries
from olviz.streams.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Split:
    """A matrix's known entries, divided into those to learn from and those to measure on."""

    matrix: Matrix
    observed: Entries
    """What a learner sees, in the random order that every pass follows."""
    hidden: Entries
    seed: int

    @property
    def digest(self) -> str:
        return f"{self.matrix.digest} {len(self.hidden.y)} {self.seed}"

    @property
    def mean_error(self) -> float:
        """The held-out error of guessing the mean of the observed entries everywhere."""
        return relative_error(np.full(len(self.hidden.y), self.observed.y.mean()), self.hidden.y)

    @cached_property
    def median_error(self) -> float:
        """The held-out error of guessing each column's median."""
        order = np.lexsort((self.observed.y, self.observed.other))
        counts = np.bincount(self.observed.other, minlength=self.matrix.shape[1])
        start, size = (np.cumsum(counts) - counts)[self.hidden.other], counts[self.hidden.other]
        middles = (self.observed.y[order[start + place]] for place in ((size - 1) // 2, size // 2))
        return relative_error(np.mean(list(middles), axis=0), self.hidden.y)


def hide(matrix: Matrix, share: float, seed: int) -> Split:
    """Hide this share of the entries at random, but never the last of a row or of a column."""
    order = np.random.default_rng([seed, 0]).permutation(len(matrix.values))
    entries = Entries(matrix.rows, matrix.columns, matrix.values).part(order)
    return hide_last(matrix, entries, share, seed)


def hide_last(matrix: Matrix, entries: Entries, share: float, seed: int) -> Split:
    """Hide the last of these entries that a row and a column can spare, up to this share."""
    count = len(entries.y)
    spare = np.ones(count + 1, bool)
    for places, size in zip(entries[:2], matrix.shape, strict=True):
        kept = np.full(size, count)
        np.minimum.at(kept, places, np.arange(count))
        spare[kept] = False
    candidates = np.flatnonzero(spare[:count])
    wanted = min(int(np.ceil(share * count)), len(candidates))
    hidden = np.zeros(count, bool)
    hidden[candidates[len(candidates) - wanted :]] = True
    return Split(matrix, entries.part(~hidden), entries.part(hidden), seed)


def relative_error(predictions: Floats, values: Floats) -> float:
    """The paper's Σ|r − r̂| / Σ|r|, which is NaN if no r is above 0."""
    total = float(values.sum())
    return float(np.abs(predictions - values).sum()) / total if total else np.nan
