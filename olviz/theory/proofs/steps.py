"""A step of a proof: quantities measured on a run, each claimed to be at most the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.theory.regret import Report

ROUNDING = 1e-10
"""A step may miss by this share of the numbers that were added up to make its sides."""
_EQUAL = 1e-4
"""Two ends that are within this share of the tolerance are called equal."""
_UNDERFLOW = 1e-300


@dataclass(frozen=True, eq=False)
class Term:
    """One quantity in a chain of inequalities."""

    symbols: str
    """LaTeX."""
    words: str
    values: Floats
    """One row a round. One column for each weight, or a single column."""
    equal: bool = False
    """Whether it is claimed to equal the term before it, and not only to be no smaller."""


@dataclass(frozen=True)
class Place:
    """A round, from 1, and a column, from 0."""

    round: int
    column: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """One link of a proof: terms that should each be at most the next, in every round."""

    key: str
    title: str
    source: str
    """Where the paper has it."""
    why: str
    purpose: str
    """Why it is true, and what it is for."""
    terms: Sequence[Term]
    size: Floats | float = 0.0
    """The size of any numbers that cancel inside a term. Rounding errors are proportional to it."""
    applies: Bools | bool = True
    """Where the step claims anything."""
    own: int = 0
    """Which term says what the learner did. The ends of the chain, if not this one, are bounds."""
    per_weight: bool = False

    @cached_property
    def sides(self) -> list[Floats]:
        """The terms' values in one shape, with NaN where nothing is claimed or one overflows."""
        values = np.broadcast_arrays(*(term.values for term in self.terms))
        usable = reduce(np.logical_and, map(np.isfinite, values)) & self.applies
        return [np.where(usable, side, np.nan) for side in values]

    @cached_property
    def checked(self) -> Bools:
        """Where the step claims something, and all its terms are finite."""
        return ~np.isnan(self.sides[0])

    @property
    def unchecked_rounds(self) -> int:
        """In how many rounds the step makes a claim that is beyond floating-point numbers."""
        return int((self.applies & ~self.checked).any(axis=1).sum())

    @property
    def is_identity(self) -> bool:
        return all(term.equal for term in self.terms[1:])

    @cached_property
    def _largest(self) -> Floats:
        return reduce(np.maximum, map(np.abs, self.sides))

    @cached_property
    def tolerance(self) -> Floats:
        tolerance: Floats = ROUNDING * np.fmax(self._largest, self.size) + _UNDERFLOW
        return tolerance

    @cached_property
    @np.errstate(over="ignore")
    def rooms(self) -> list[Floats]:
        """The room between each term and the next. It is negative where that link fails."""
        links = zip(pairwise(self.sides), self.terms[1:], strict=True)
        return [-np.abs(b - a) if term.equal else b - a for (a, b), term in links]

    @cached_property
    def weakest(self) -> Floats:
        """The least of the `rooms`."""
        return reduce(np.minimum, self.rooms)

    @cached_property
    def broken(self) -> Bools:
        """Where the step fails by more than rounding."""
        return self.weakest < -self.tolerance

    @property
    def holds(self) -> bool:
        return not self.broken.any()

    @cached_property
    @np.errstate(over="ignore")
    def slack(self) -> Floats:
        """The last term less the first, or where the step fails, the room at its weakest link."""
        return np.where(self.broken, self.weakest, self.sides[-1] - self.sides[0])

    @cached_property
    @np.errstate(all="ignore")
    def share(self) -> Floats:
        """The slack as a share of the largest term, with 0 where it is only rounding."""
        level = np.abs(self.slack) <= _EQUAL * self.tolerance
        return np.where(level, 0.0, np.clip(self.slack / self._largest, -2, 2))

    @cached_property
    def nontrivial(self) -> Bools:
        """Where the step is checked, and says more than 0 ≤ 0."""
        says: Bools = reduce(np.logical_or, (side != 0 for side in self.sides))
        return self.checked & says

    def tightest(self, column: int | None = None) -> Place | None:
        """The first failure, or else the least `share`: in the given column, if that has one.

        For an identity it is the largest difference. None means that no round could be checked.
        """
        among = next((at for at in (self.broken, self.nontrivial, self.checked) if at.any()), None)
        if among is None:
            return None
        if column is not None and self.per_weight and among[:, column].any():
            among = among & (np.arange(among.shape[1]) == column)
        if not self.holds:
            index = among.argmax()
        elif self.is_identity:
            index = np.where(among, self.weakest, np.inf).argmin()
        else:
            index = np.where(among, np.maximum(self.share, 0), np.inf).argmin()
        row, found = divmod(int(index), among.shape[1])
        return Place(row + 1, found)


@dataclass(frozen=True, eq=False)
class Proof:
    """A theorem's steps, each evaluated on one run. `proof[key]` is the step with that key."""

    report: Report
    steps: Sequence[Step]
    plan: str
    """The whole argument in three sentences."""
    quantities: Mapping[str, Floats]
    """What the steps were made from, for pictures of them. One row a round, or a single row."""

    def __getitem__(self, key: str) -> Step:
        return {step.key: step for step in self.steps}[key]

    @property
    def holds(self) -> bool:
        return all(step.holds for step in self.steps)
