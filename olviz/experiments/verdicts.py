"""Did a change to the stream change a learner's predictions? A verdict on two runs.

>>> from olviz import OGD, ScInOL2, generate, run
>>> stream = generate("binary")
>>> for learner, a in ((ScInOL2(), 8), (ScInOL2(), 100), (OGD(), 100)):
...     print(compare(run(learner, stream), run(learner, stream.rescaled(a))).verdict.name)
IDENTICAL
ROUNDING
DIFFERENT
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace, run
from olviz.losses import LOSSES
from olviz.streams.blocks import blocks
from olviz.streams.stream import Stream
from olviz.streams.transforms import random_factors

TOLERANCE = 1e-9
"""Runs are equal to rounding if no relative difference is larger."""
_ROUNDING_GAP, _SMALL_GAP = 1e-13, 1e-5
"""A gap that starts below the first, and is below the second as it passes TOLERANCE, is rounding
that has grown."""


class Verdict(IntEnum):
    """How closely two runs' predictions agree."""

    IDENTICAL = 0
    ROUNDING = 1
    DIFFERENT = 2


class Cause(IntEnum):
    """Why two runs differ."""

    NONE = 0
    RULE = 1
    """The rule itself is not invariant to the change."""
    KINK = 2
    """Predictions that were equal to rounding fell on different sides of the loss's kink."""
    GROWTH = 3
    """A difference at rounding level grew from round to round."""
    DIVERGENCE = 4
    """One run left the floating-point range while the two still agreed."""


@dataclass(frozen=True)
class Comparison:
    """The verdict on two runs of one learner."""

    verdict: Verdict
    gap: float
    """The largest of `relative_gaps`."""
    cause: Cause = Cause.NONE
    parted: int = 0
    """The round of the kink, or else the first that differs by more than TOLERANCE. 0 if none."""

    @property
    def parting(self) -> str:
        """The words that follow "the runs differ".

        >>> Comparison(Verdict.DIFFERENT, 0.1, Cause.GROWTH, 1200).parting
        'from round 1,200, as rounding errors grew'
        """
        why = {
            Cause.KINK: ", by a rounding error at the loss's kink",
            Cause.GROWTH: ", as rounding errors grew",
            Cause.DIVERGENCE: ", where one run diverged",
        }
        return f"from round {self.parted:,}{why.get(self.cause, '')}"


@np.errstate(all="ignore")
def relative_gaps(original: Trace, changed: Trace) -> Floats:
    """|ŷ′ − ŷ| in each round, over |ŷ| or, if that is smaller, the run's median |ŷ|.

    A prediction near 0 is a difference of larger terms, and carries their rounding. Of K scores
    the largest counts. The gap is infinite where just one run has diverged, and 0 where both have.
    """
    T = original.stream.T
    one, other = original.predictions.reshape(T, -1), changed.predictions.reshape(T, -1)
    sizes, differences = np.empty(T), np.empty(T)
    for rows in blocks(*one.shape):
        sizes[rows] = np.abs(one[rows]).max(axis=1)
        differences[rows] = np.abs(other[rows] - one[rows]).max(axis=1)
    known = np.sort(sizes[sizes > 0])
    floor = known[len(known) // 2] if len(known) else 1.0
    gaps: Floats = differences / np.maximum(sizes, floor)
    first, last = sorted((original.finite_rounds, changed.finite_rounds))
    gaps[first:last], gaps[last:] = np.inf, 0.0
    return gaps


def compare(original: Trace, changed: Trace) -> Comparison:
    """Whether two runs predict the same and, if not, from when and why."""
    gaps = relative_gaps(original, changed)
    gap = float(gaps.max())
    if gap <= TOLERANCE:
        same = np.array_equal(original.predictions, changed.predictions, equal_nan=True)
        return Comparison(Verdict.IDENTICAL if same else Verdict.ROUNDING, gap)
    agreed = int((gaps > TOLERANCE).argmax())
    cause, parted = Cause.RULE, agreed + 1
    flips = original.gradients[:agreed] != changed.gradients[:agreed]
    if LOSSES[original.loss].kinked and flips.any():
        cause, parted = Cause.KINK, int(flips.argmax()) + 1
    elif parted in (original.diverged_at, changed.diverged_at):
        cause = Cause.DIVERGENCE
    elif gaps[(gaps > 0).argmax()] < _ROUNDING_GAP and gaps[agreed] < _SMALL_GAP:
        cause = Cause.GROWTH
    return Comparison(Verdict.DIFFERENT, gap, cause, parted)


@dataclass(frozen=True, eq=False, repr=False)
class Invariance:
    """A learner's runs on a stream in two sets of units."""

    original: Trace
    rescaled: Trace
    factors: Floats
    comparison: Comparison

    @property
    def invariant(self) -> bool:
        """Whether every prediction is the same, to rounding."""
        return self.comparison.verdict != Verdict.DIFFERENT

    @property
    def largest_difference(self) -> float:
        """Between two predictions, relative to their size (see `relative_gaps`)."""
        return self.comparison.gap

    def __repr__(self) -> str:
        verdict = "invariant" if self.invariant else f"differs {self.comparison.parting}"
        return (
            f"<Invariance: {self.original.learner.label} {verdict}, "
            f"largest difference {self.largest_difference:.2g}>"
        )


def check_invariance(
    learner: Learner,
    stream: Stream,
    factors: ArrayLike | None = None,
    *,
    seed: int = 0,
    loss: str | None = None,
) -> Invariance:
    """Run a learner before and after rescaling the features, by default at random.

    Args:
        learner: Any learner, such as `olviz.ScInOL2()`.
        stream: The stream in its original units.
        factors: One factor for all features, or one for each. None may be 0. By default each is
            drawn from 0.001 to 1,000.
        seed: It draws those factors, and NN-PA's pivots.
        loss: As for `olviz.run`.

    Returns:
        An `Invariance`. Its `invariant` says whether all predictions agree to a relative 1e-9, and
        `largest_difference` is the largest such difference. `original` and `rescaled` are the two
        traces, and `factors` the factors used.

    A wrong rule can be invariant too. `olviz.check` compares a rule with the built-in one.

    >>> from olviz import OGD, ScInOL2, generate
    >>> [check_invariance(rule, generate("binary")).invariant for rule in (ScInOL2(), OGD())]
    [True, False]
    """
    original = run(learner, stream, seed, loss)
    given = picked_factors("random", stream.d, seed) if factors is None else factors
    rescaled = run(learner, stream.rescaled(given), seed, loss)
    each = np.broadcast_to(np.asarray(given, dtype=np.float64), stream.d)
    return Invariance(original, rescaled, each, compare(original, rescaled))


def picked_factors(pick: str, d: int, seed: int) -> Floats:
    """A factor for each feature: "random", "twos" (± powers of two) or "extreme" (1e±250)."""
    if pick == "extreme":
        return np.resize([1e250, 1e-250], d)
    factors = random_factors(d, 3, seed)
    if pick == "twos":
        twos: Floats = np.ldexp(np.resize([-1.0, 1.0], d), np.frexp(factors)[1])
        return twos
    return np.array([float(f"{factor:.2g}") for factor in factors])
