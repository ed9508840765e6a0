"""The settings that several pictures of /invariance share, and the runs that they start from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Choices, Context
from olviz.kit.fields import Lineup
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.own_learners import own, working
from olviz.kit.runs import cached_run, divergences, loss_choices, loss_for, require
from olviz.kit.source import numbered
from olviz.kit.view import Event, Go, StreamView
from olviz.learners.ogd import OGD
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Flag, Integer, Numbers, parameter
from olviz.streams.generators import GENERATORS
from olviz.streams.stream import Stream
from olviz.streams.transforms import first_rounds

USUAL_LEARNERS: tuple[Learner, ...] = (ScInOL2(), OGD(eta=0.1))
LEARNERS = Lineup(label="learners", main=True)
DECADES = Integer(label="decades either way", low=1, high=250, main=True)
LOG = Flag(label="loss on a log axis", main=True)

_CLEAR_FACTORS = {"pick", "stream", "file", "sheet", "features", "rescale", "scatter"}
_WORK, _ROUND_WORK = 600_000, 20
"""The weight updates that one run may take, and how many of them a round's own work is worth."""
_FEWEST_ROUNDS, _PYTHON_ROUNDS = 100, 2_000
_CORRELATED_ROWS = 2_000

head = cached(first_rounds)


@dataclass(frozen=True, kw_only=True)
class BeforeAndAfter(StreamView):
    """A picture of runs on a stream, before and after a change to its features."""

    factors: tuple[float, ...] = parameter((), Numbers(label="your own factors", control=False))
    """Only `AnyFactors` uses them. All carry them, so that they follow their columns in any tab."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 in self.factors:
            raise InputError("A factor of 0 erases its feature. Use non-zero factors.")

    def changed(self, changes: Changes) -> Self:
        cleared = {"factors": ""} if _CLEAR_FACTORS & set(changes) else {}
        return super().changed({**cleared, **changes})

    def act(self, event: Event, context: Context) -> Go:
        """A typed factor stays with its column, though a new target renumbers the features."""
        view = self.changed(event.changes)
        if view.factors and "factors" not in event.changes:
            with suppress(InputError):
                old, new = (v.stream.in_own_units(context).feature_names for v in (self, view))
                if old != new:
                    by_name = dict(zip(old, self.factors, strict=False))
                    view = replace(view, factors=tuple(by_name.get(name, 1.0) for name in new))
        return Go(view)

    def choices(self, context: Context) -> Choices:
        return super().choices(context) | loss_choices(self.stream, context)

    @property
    def glossary(self) -> Glossary:
        return for_learners([*getattr(self, "learners", ()), ScInOL2()])

    def original_runs(
        self,
        learners: Sequence[Learner],
        streams: Sequence[Stream],
        loss: str,
        context: Context,
        notices: list[str],
    ) -> list[Trace]:
        """Runs on the first stream, of those learners that all the streams suit."""
        loss, replaced = loss_for(streams[0], loss)
        learners, traces = working(learners, streams[0], loss, notices), []
        for n, learner in enumerate(learners):
            context.progress(n / len(learners), f"Running {learner.label}")
            if reason := next(filter(None, map(learner.refusal, streams)), None):
                notices.append(f"{learner.label} is left out. {reason}")
            else:
                traces.append(cached_run(learner, streams[0], self.stream.seed, loss))
        if not traces:
            for stream in streams:
                require(learners[0], stream)
        notices += [*replaced, *divergences(traces)]
        notices += [
            f"{trace.learner.label}'s loss forgives errors up to its ε = {trace.tube:g}, so it is "
            "lower than the plain absolute loss."
            for trace in traces
            if trace.tube
        ]
        return traces


@dataclass(frozen=True, kw_only=True)
class OneFeature(BeforeAndAfter):
    """A picture that changes one feature, and makes a whole run for each position of a slider."""

    feature: int = parameter(
        0, Integer(label="feature", help="The one to change.", low=0, high=10**6, main=True)
    )
    whole: bool = parameter(
        False,
        Flag(
            label="use every round of a long stream",
            help="Each position of the slider is a whole run, so this can be slow.",
        ),
    )

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context)
        with suppress(InputError):
            names = self.stream.in_own_units(context).feature_names
            choices["feature"] = {"0": "One that matters"} | numbered(names)
        return choices

    def feature_in(self, stream: Stream, notices: list[str]) -> int:
        """The feature to change, counted from 0. If none is named, it is one that matters."""
        if not self.feature:
            generated = self.stream.stream in GENERATORS
            return min(1, stream.d - 1) if generated else _most_correlated(stream)
        if self.feature > stream.d:
            notices.append(f"The stream has no feature {self.feature}. Changing the last one.")
        return min(self.feature, stream.d) - 1

    def affordable(self, stream: Stream, learners: Sequence[Learner], notices: list[str]) -> Stream:
        """The stream or, unless the whole is wanted, as many rounds as are quick to run often."""
        most = max(_WORK // (stream.d * stream.K + _ROUND_WORK), _FEWEST_ROUNDS)
        if own(learners):
            most = min(most, _PYTHON_ROUNDS)
        if self.whole or most >= stream.T:
            return stream
        notices.append(
            f"Each position of the slider is a whole run, so this shows the first {most:,} of "
            f"{stream.T:,} rounds. Settings has a switch to use them all."
        )
        return head(stream, most)


@np.errstate(all="ignore")
def _most_correlated(stream: Stream) -> int:
    """The feature whose correlation with the target is strongest, in the first rows."""
    X = stream.X[:_CORRELATED_ROWS] / stream.magnitudes  # so that no square overflows
    y = stream.y[:_CORRELATED_ROWS] / np.abs(stream.y).max()
    strengths = np.abs((y - y.mean()) @ X) / X.std(axis=0)
    return int(np.where(np.ptp(X, axis=0) > 0, strengths, 0.0).argmax())
