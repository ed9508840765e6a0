"""Check a learner against a reference: find a stream on which they differ, and explain it."""

from dataclasses import fields, replace

import numpy as np

from olviz.arrays import Floats
from olviz.checking import text
from olviz.checking.diagnosis import diagnose, numeric_parameters, with_parameters
from olviz.checking.examples import small_streams
from olviz.checking.reference import Reference
from olviz.checking.reports import crash_report, mismatch_report
from olviz.checking.result import Result
from olviz.checking.rounds import TOLERANCE, attempt
from olviz.checking.shrinking import first_rounds, shrink_stream
from olviz.checking.student_code import CodeError
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.streams.stream import Stream
from olviz.wording import listed

VISIBLE = 1e-2
"""Shrinking keeps a relative difference at least this large, if it started so."""


def check_learner(mine: Learner, against: Learner) -> Result:
    comparison = Comparison(mine, against)
    if (failure := comparison.failure()) is not None:
        return failure
    streams = comparison.streams
    losses = dict.fromkeys(comparison.reference.loss(stream) for stream in streams)
    tried = [
        f"Tried: {len(streams)} streams with {sum(stream.T for stream in streams):,} rounds in "
        f"all, under the {listed(losses)} loss. Every prediction agrees to six digits."
    ]
    values = _other_values(mine, against)
    other_mine, other_against = with_parameters(mine, values), with_parameters(against, values)
    if values and other_mine and other_against:
        if (failure := Comparison(other_mine, other_against).failure()) is not None:
            summary = f"With {text.settings(values)} in both, {failure.summary}"
            why = "They agree with the parameters as given, so a line may leave a parameter out."
            return replace(failure, summary=summary, paragraphs=(why, *failure.paragraphs))
        tried.append(f"So it does with {text.settings(values)} in both.")
    tried.append("That is evidence, and no proof.")
    if mine.theorem:
        tried.append("Its bound is tested by a check without `against`.")
    return Result(True, f"{mine.title} predicts as {against.label} does.", (" ".join(tried),))


def _other_values(mine: Learner, against: Learner) -> dict[str, float]:
    """New values for the parameters that both declare. At ε = 1, a missing ε would not show."""
    declared = {field.name for field in fields(mine)}
    return {
        name: float(f"{value * factor:.3g}")
        for name, factor in zip(numeric_parameters(against), (3, 2), strict=False)
        if name in declared and (value := getattr(against, name)) and getattr(mine, name) == value
    }


class Comparison:
    """A student's learner and a reference, on the small streams that suit both."""

    def __init__(self, mine: Learner, against: Learner) -> None:
        if not (tasks := [task for task in against.tasks if task in mine.tasks]):
            raise InputError(
                f"{against.title} learns {' or '.join(against.tasks)} tasks, and {mine.title} has "
                f"tasks = {mine.tasks!r}. Give it one of those, or choose another reference."
            )
        self.mine, self.reference = mine, Reference(against)
        self.streams = small_streams(against, tasks)
        self._typical = self.reference.typical_prediction(self.streams[:30])
        self._attempts: dict[Stream, Floats | CodeError] = {}

    def failure(self) -> Result | None:
        """The report on the first stream on which the learner stops or differs, if there is one."""
        for stream in self.streams:
            if isinstance(got := self._attempt(stream), CodeError):
                return crash_report(self.mine, stream, got, self.reference.learner)
            if len(gaps := self.reference.differences(got, stream, self._typical)):
                return self._report(*self._shrunk(stream, got, gaps))
        return None

    def _attempt(self, stream: Stream) -> Floats | CodeError:
        if stream not in self._attempts:
            self._attempts[stream] = attempt(self.mine, stream, self.reference.loss(stream))
        return self._attempts[stream]

    def _shrunk(self, stream: Stream, got: Floats, gaps: Floats) -> tuple[Stream, Floats]:
        """The smallest stream whose last prediction, and no other, is wrong in the same way."""
        infinite, least = np.isinf(gaps[-1]), VISIBLE if gaps[-1] >= VISIBLE else TOLERANCE

        def test(simpler: Stream) -> tuple[Stream, Floats] | None:
            if isinstance(got := self._attempt(simpler), CodeError):
                return None
            gaps = self.reference.differences(got, simpler, self._typical)
            if len(gaps) and np.isinf(gaps[-1]) == infinite and gaps[-1] >= least:
                return first_rounds(simpler, len(gaps)), got[: len(gaps)]
            return None

        stream = first_rounds(stream, len(gaps))
        return shrink_stream(stream, (stream, got[: len(gaps)]), test, self.reference.learner)

    def _report(self, stream: Stream, got: Floats) -> Result:
        def agrees(other: Reference) -> bool:
            for one in (stream, *(one for one in self.streams if one.K == 1)):
                found = self._attempt(one)
                if isinstance(found, CodeError) or other.learner.refusal(one):
                    return False
                if len(other.differences(found, one, self._typical)):
                    return False
            return True

        diagnosis = diagnose(self.mine, self.reference.learner, stream, agrees)
        return mismatch_report(self.mine, self.reference, stream, got, diagnosis)
