"""Your learner and the reference on the smallest failing stream, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.checking.reference import Reference
from olviz.checking.result import Problem, Result, Round, Variable
from olviz.checking.rounds import record
from olviz.checking.variables import SideBySide
from olviz.engine.learner import Arrays, Learner
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.player.scene import Frames
from olviz.printed.pivots import pivot_search
from olviz.streams.stream import Stream
from olviz.views.write.attempt import Attempt
from olviz.views.write.report import Findings, Report
from olviz.views.write.sketches import landing, parting, to_predict
from olviz.views.write.table import round_table

EXAMPLE = Stream([[1.0], [0.5], [0.8], [0.2], [1.0], [0.6]], [0.45, 0.23, 0.37, 0.11, 0.13, 0.27])
"""To step through before there is any code, and after a pass. It suits all the assignments."""
SEARCH = Problem(np.array([8.0, 2, 6, 3]), np.array([1.0, 2, 1, 1]), 6.0)
_MOST_ROUNDS = 100


@dataclass(frozen=True, kw_only=True)
class BothRuns(Report):
    """The variable that first differs as two lines, and a table of every variable of both.

    Before there is any code, the correct run is alone. A result with no whole run, such as an
    error in the code, shows its report.
    """

    def findings(self, attempt: Attempt | None) -> Findings:
        if not attempt or (attempt.result.passed and self.assignment == "pivots"):
            return self._what_to_give()
        result, mine = attempt.result, attempt.rule
        correct, yours = result.expected, result.got
        if result.problem and correct is not None and yours is not None and np.isfinite(yours):
            return Findings(landing(result.problem, float(correct), float(yours)))
        if result.code_line or not isinstance(mine, Learner):
            return super().findings(attempt)
        if not (rounds := self._rounds(mine, result)):
            return super().findings(attempt)

        sides = {"yours": learner_style(mine)}
        if self.reference:
            sides["correct"] = learner_style(self.reference)
        tables = "".join(m.when(f"at={one.t}", round_table(one, sides)) for one in rounds)
        # Many variables or features must leave room for the picture.
        tables = f'<div style="max-height:40vh;overflow:auto" tabindex="0">{tables}</div>'
        start = min(result.round or len(rounds), len(rounds))
        frames = Frames(name="round", count=len(rounds), start=start, speed=1)
        return Findings(parting(rounds, result, sides), frames, tables)

    def _what_to_give(self) -> Findings:
        if self.assignment == "pivots":
            return Findings(landing(SEARCH, pivot_search(*SEARCH)))
        if not self.reference:
            return super().findings(None)
        correct = Reference(self.reference).predict(EXAMPLE)[:, 0]
        frames = Frames(name="round", count=EXAMPLE.T, start=EXAMPLE.T, speed=1)
        return Findings(to_predict(EXAMPLE, correct, learner_style(self.reference)), frames)

    def _rounds(self, mine: Learner, result: Result) -> Sequence[Round]:
        """Those of the failing stream, or after a pass those of the example."""
        stream = EXAMPLE if result.passed else result.stream
        if result.rounds or not stream or stream.T > _MOST_ROUNDS or mine.refusal(stream):
            return result.rounds
        if self.reference:
            # The check has passed, so a variable that differs is only kept in another way.
            rounds = SideBySide(mine, Reference(self.reference), stream).rounds
            return [r._replace(during=_agreed(r.during), after=_agreed(r.after)) for r in rounds]
        played, _ = record(mine, stream, result.loss or mine.choose_loss(stream.task))
        return [
            Round(n + 1, stream.X[n], float(stream.y[n]), _alone(during), _alone(after))
            for n, (during, after) in enumerate(played)
        ]


def _agreed(variables: Sequence[Variable]) -> tuple[Variable, ...]:
    return tuple(variable._replace(differs=False) for variable in variables)


def _alone(values: Arrays) -> tuple[Variable, ...]:
    return tuple(Variable(name, value, None, False) for name, value in values.items())
