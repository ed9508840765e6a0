"""Your learner and the reference on the smallest failing stream, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.checking.reference import Reference
from olviz.checking.result import Result, Round, Variable
from olviz.checking.rounds import record
from olviz.checking.variables import SideBySide
from olviz.engine.learner import Arrays, Learner
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Panel, Row, Text
from olviz.streams.stream import Stream
from olviz.views.write import words
from olviz.views.write.assignment import AssignmentView
from olviz.views.write.attempt import Attempt
from olviz.views.write.sketches import landing, parting
from olviz.views.write.table import round_table

EXAMPLE = Stream([[1.0], [0.5], [0.8], [0.2], [1.0], [0.6]], [0.45, 0.23, 0.37, 0.11, 0.13, 0.27])
"""To step through after a pass. It suits all the assignments."""
_MOST_ROUNDS = 100


@dataclass(frozen=True, kw_only=True)
class BothRuns(AssignmentView):
    """The variable that first differs as two lines, and a table of every variable of both.

    A result with no run to show, such as a syntax error, shows its report.
    """

    def findings(self, attempt: Attempt) -> tuple[Panel, Frames | None]:
        result, mine, report = attempt.result, attempt.rule, words.report(attempt.result)
        correct, yours = result.expected, result.got
        if result.problem and correct is not None and yours is not None and np.isfinite(yours):
            return landing(result.problem, float(correct), float(yours)), None
        if not isinstance(mine, Learner) or not (rounds := self._rounds(mine, result)):
            return Text(report), None

        sides = {"yours": learner_style(mine)}
        sides |= {"correct": learner_style(self.reference)} if self.reference else {}
        tables = "".join(m.when(f"at={one.t}", round_table(one, sides)) for one in rounds)
        lines = [] if result.code_line else [parting(rounds, result, sides)]
        runs: Panel = Row([*lines, Text(tables, size=1.3)])
        if result.passed:
            runs = Column([Text(f'<div class="ol-small">{report}</div>', size=0), runs])
        start = min(result.round or len(rounds), len(rounds))
        return runs, Frames(name="round", count=len(rounds), start=start, speed=1)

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
