"""NN-PA over a grid of its aggressiveness C and its tube's half-width ε."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.experiments import sweeps
from olviz.experiments.sweeps import ladder, learning_curve, mean_of, part_of
from olviz.learners.nnpa import NNPA
from olviz.progress import Progress, silent
from olviz.streams.stream import Stream
from olviz.theory.comparators import best_comparator

MEASURES = ("loss", "passive", "low", "high", "zeros", "error")
"""The mean ε-insensitive loss, the share of rounds in each of Lemma 1's cases, the share of final
weights that are exactly 0, and the mean of |ŷ − y|."""
_COLUMNS, _ROWS = 13, 8
_LARGEST = 1e100
"""The largest C and ε that NN-PA allows. The least C is its inverse."""


@dataclass(frozen=True)
class Grid:
    """The runs of NN-PA at each ε and each C."""

    learner: NNPA
    Cs: Floats
    epsilons: Floats
    measures: dict[str, Floats]
    """Each is (epsilons, Cs, seeds)."""
    curves: Floats
    """The mean of |ŷ − y| so far: (epsilons, Cs, seeds, sampled rounds)."""
    theorem_Cs: Floats
    """For each ε, the C that minimises Theorem 1's bound on the first stream. NaN if none does."""

    def first(self, measure: str) -> Floats:
        """On the first stream: (epsilons, Cs)."""
        return self.measures[measure][..., 0]

    def learner_at(self, row: int, column: int) -> NNPA:
        return replace(self.learner, C=self.Cs[column], epsilon=self.epsilons[row])


def theorem_C(stream: Stream, epsilon: float, progress: Progress = silent) -> float:
    """‖u‖/√(Tρ), which minimises ‖u‖²/2C + TCρ/2, for the best u ≥ 0. NaN if u or ρ is 0."""
    u = best_comparator(stream, "absolute", epsilon=epsilon, nonnegative=True, progress=progress)
    with np.errstate(all="ignore"):
        longest = np.sqrt(np.einsum("ti,ti->t", stream.X, stream.X).max())
        C = float(np.hypot.reduce(u.weights) / longest / np.sqrt(stream.T))
    return C if 0 < C < np.inf else np.nan


def nnpa_grid(learner: NNPA, streams: Sequence[Stream], *, progress: Progress = silent) -> Grid:
    """The grid suits the data: C lies around Theorem 1's, and ε reaches the targets' spread."""
    first = streams[0]
    sweeps.check_work(sweeps.work([learner], first) * _COLUMNS * _ROWS * len(streams))
    spread = float(mean_of(np.abs(first.y - np.quantile(first.y, 0.5, method="lower"))))
    widest = float(np.clip(2 * spread or 1.0, 1e-297, _LARGEST))
    epsilons = [0.0, *ladder(widest / 1e3, widest)[1 - _ROWS :]]
    marked = [
        theorem_C(first, epsilon, part_of(progress, n, 2 * len(epsilons)))
        for n, epsilon in enumerate(epsilons)
    ]
    central_C = np.clip(np.nan_to_num(marked[0], nan=1.0), 1e3 / _LARGEST, _LARGEST / 1e3)
    middle = round(np.log10(central_C))
    Cs = ladder(float(f"1e{middle - 3}"), float(f"1e{middle + 3}"), _COLUMNS)

    learners = [replace(learner, C=C, epsilon=epsilon) for epsilon in epsilons for C in Cs]
    found = sweeps.sweep(learners, streams, summary=_summary, progress=part_of(progress, 1, 2))
    found = found.reshape(len(epsilons), len(Cs), len(streams), -1)
    curves = found[..., len(MEASURES) :]
    measures = {name: found[..., n] for n, name in enumerate(MEASURES)}
    return Grid(learner, np.array(Cs), np.array(epsilons), measures, curves, np.array(marked))


def measures_of(trace: Trace) -> dict[str, float]:
    """The MEASURES of one run."""
    if trace.diverged_at:
        return dict.fromkeys(MEASURES, np.nan) | {"loss": np.inf, "error": np.inf}
    cases = np.bincount(trace.record["case"], minlength=3) / trace.stream.T
    zeros = (trace.final_weights == 0).mean()
    values = (sweeps.mean_loss(trace), *cases, zeros, learning_curve(trace)[-1])
    return dict(zip(MEASURES, map(float, values), strict=True))


def _summary(trace: Trace) -> Floats:
    """The measures, and then the learning curve."""
    return np.concatenate([list(measures_of(trace).values()), learning_curve(trace)])
