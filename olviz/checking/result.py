"""What a check found, as a report to read and as values for a page or a marking script."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from olviz.arrays import Floats
from olviz.checking.text import WIDTH
from olviz.printed.slips import Slip
from olviz.streams.stream import Stream


class Variable(NamedTuple):
    """One variable of the two learners at one moment. A side that lacks it has None."""

    name: str
    """The student's name for it, or else the reference's."""
    got: Floats | None
    expected: Floats | None
    differs: bool


class Round(NamedTuple):
    """Both learners in one round of the failing stream."""

    t: int
    x: Floats
    y: float
    during: tuple[Variable, ...]
    """As the prediction was made. The last two are "prediction" and the slope "g"."""
    after: tuple[Variable, ...]
    """After the update."""


class Problem(NamedTuple):
    """The arguments of a solver, which must find the θ with max(w − θx, 0)·x = z."""

    w: Floats
    x: Floats
    z: float


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The result of `olviz.check`. What does not apply to it is None or empty."""

    passed: bool
    summary: str
    """The verdict in a sentence or two."""
    paragraphs: tuple[str, ...] = ()
    """The rest of the report, as plain text. Tables and code are on indented lines."""
    stream: Stream | None = None
    """The smallest stream found on which it fails. `olviz.run` with `loss` plays it again."""
    loss: str | None = None
    round: int | None = None
    """Where it first goes wrong, from 1. A prediction may show that only in a later round."""
    variable: str | None = None
    """What first differs: a name in the state, "w" or "prediction". For a broken claim, "bound",
    "scale_invariant" or "domain"."""
    expected: Floats | float | None = None
    got: Floats | float | None = None
    lines: tuple[int, ...] = ()
    """The lines of the reference's pseudocode that compute it, from 1."""
    code_line: int | None = None
    """The line of the student's code at which it stopped with an error."""
    slips: tuple[Slip, ...] = ()
    """The common slips that give exactly these wrong results. There is seldom more than one."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """If only parameters differ: the values with which the reference would agree."""
    rounds: tuple[Round, ...] = ()
    """Both learners' variables in each round of `stream`."""
    comparator: Floats | None = None
    """The u against which a bound is broken."""
    factors: Floats | None = None
    """The features' factors that change a prediction."""
    problem: Problem | None = None
    """The smallest problem found on which a solver fails."""

    @property
    def slip(self) -> Slip | None:
        """The first of `slips`."""
        return self.slips[0] if self.slips else None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """One line, since pytest shows no more of it in a failed assert."""
        return f"<{self._verdict}>"

    def __str__(self) -> str:
        lines = "\n\n".join([self._verdict, *self.paragraphs]).splitlines()
        return "\n".join(
            line if line.startswith(" ") else textwrap.fill(line, WIDTH) for line in lines
        )

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook shows the whole report."""
        printer.text(str(self))

    @property
    def _verdict(self) -> str:
        return f"{'Passed' if self.passed else 'Failed'}: {self.summary}"
