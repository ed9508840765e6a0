"""Check a learner against a reference: find a stream on which they differ, and explain it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.checking import text
from olviz.checking.diagnosis import (
    declared_otherwise,
    find_parameters,
    find_slips,
    numeric_parameters,
    with_parameters,
)
from olviz.checking.examples import small_streams
from olviz.checking.reference import Reference
from olviz.checking.reports import Mismatch, crash_report, mismatch_report
from olviz.checking.result import Result
from olviz.checking.rounds import TOLERANCE, attempt
from olviz.checking.shrinking import shrink_stream
from olviz.checking.student_code import CodeError
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.printed.slips import Slip
from olviz.streams.stream import Stream

VISIBLE = 1e-2
"""Shrinking keeps a relative difference at least this large, if it started so."""


def check_learner(mine: Learner, against: Learner) -> Result:
    comparison = Comparison(mine, Reference(against))
    if (failure := comparison.failure()) is not None:
        return failure
    streams = comparison.streams
    losses = dict.fromkeys(comparison.reference.loss(stream) for stream in streams)
    tried = [
        f"Tried: {len(streams)} streams with {sum(stream.T for stream in streams):,} rounds in "
        f"all, under the {text.listed(losses)} loss. Every prediction agrees to six digits."
    ]
    values = _other_values(mine, against)
    others = with_parameters(mine, values), with_parameters(against, values)
    if values and others[0] and others[1]:
        if (failure := Comparison(others[0], Reference(others[1])).failure()) is not None:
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


@dataclass(frozen=True)
class Comparison:
    """A student's learner and a reference, on the small streams that suit both."""

    mine: Learner
    reference: Reference

    @cached_property
    def streams(self) -> list[Stream]:
        against = self.reference.learner
        if tasks := [task for task in against.tasks if task in self.mine.tasks]:
            return small_streams(against, tasks)
        raise InputError(
            f"{against.title} learns {' or '.join(against.tasks)} tasks, and {self.mine.title} has "
            f"tasks = {self.mine.tasks!r}. Give it one of those, or choose another reference."
        )

    @cached_property
    def typical(self) -> float:
        return self.reference.typical_prediction(self.streams[:30])

    def attempt(self, stream: Stream) -> Floats | CodeError:
        return attempt(self.mine, stream, self.reference.loss(stream))

    def failure(self) -> Result | None:
        for stream in self.streams:
            got = self.attempt(stream)
            if isinstance(got, CodeError):
                loss = self.reference.loss(stream)
                return crash_report(self.mine, stream, loss, got, self.reference)
            if len(gaps := self.reference.differences(got, stream, self.typical)):
                return mismatch_report(self._explained(*self._shrunk(stream, got, gaps)))
        return None

    def _shrunk(self, stream: Stream, got: Floats, gaps: Floats) -> tuple[Stream, Floats]:
        """The smallest stream whose last prediction, and no other, is wrong in the same way."""
        gap, got = gaps[-1], got[: len(gaps)]

        def fails(simpler: Stream) -> bool:
            nonlocal got
            found = None if self.reference.learner.refusal(simpler) else self.attempt(simpler)
            if found is None or isinstance(found, CodeError):
                return False
            gaps = self.reference.differences(found, simpler, self.typical)
            alike = len(gaps) and np.isinf(gaps[-1]) == np.isinf(gap)
            if not (alike and gaps[-1] >= (VISIBLE if gap >= VISIBLE else TOLERANCE)):
                return False
            got = found[: len(gaps)]
            return True

        small = shrink_stream(stream.replace(X=stream.X[: len(got)], y=stream.y[: len(got)]), fails)
        return small.replace(X=small.X[: len(got)], y=small.y[: len(got)]), got

    def _explained(self, stream: Stream, got: Floats) -> Mismatch:
        against, expected = self.reference.learner, self.reference.predict(stream)
        attempts = {stream: got}

        def agrees(other: Reference) -> bool:
            for one in (stream, *(one for one in self.streams if one.K == 1)):
                found = attempts[one] if one in attempts else self.attempt(one)
                if isinstance(found, CodeError) or other.learner.refusal(one):
                    return False
                attempts[one] = found
                if len(other.differences(found, one, self.typical)):
                    return False
            return True

        declared = declared_otherwise(self.mine, against)
        as_declared = with_parameters(against, declared) or against
        slips: list[Slip] = []
        parameters: dict[str, Any] = {}
        if declared and agrees(Reference(as_declared)):
            parameters = declared
        else:
            slips = find_slips(self.mine, as_declared, stream, agrees)
            with np.errstate(all="ignore"):
                ratio = float(got[-1, 0] / expected[-1, 0])
            if guess := find_parameters(self.mine, as_declared, ratio, agrees):
                parameters = declared | guess
        again = self.attempt(stream)
        repeats = not isinstance(again, CodeError) and np.allclose(again, got, equal_nan=True)
        return Mismatch(
            self.mine, self.reference, stream, got, expected, slips, parameters, declared, repeats
        )
