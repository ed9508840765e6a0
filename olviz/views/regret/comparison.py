"""Several learners on one stream, with one loss and one comparator u."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from olviz.domains import Domain
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.regret import largest_regret
from olviz.kit.fields import Lineup, group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import (
    LOSS,
    NO_BEST,
    cached_comparator,
    cached_for_run,
    cached_regret,
    cached_run,
    divergences,
    loss_choices,
    loss_for,
)
from olviz.kit.source import StreamSettings
from olviz.kit.view import StreamView
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.pa import PassiveAggressive
from olviz.learners.scinol2 import ScInOL2
from olviz.limits import Limit
from olviz.parameters import Choice, Numbers, Words, parameter
from olviz.player.markup import escape
from olviz.streams.stream import Stream
from olviz.theory.comparators import Comparator
from olviz.theory.hardest import hardest_comparator
from olviz.theory.regret import Report

A = TypeVar("A")
R = TypeVar("R")

OWN_ROUNDS = Limit("OLVIZ_MAX_OWN_ROUNDS", 100_000, "rounds")
USUAL = (NNPA(variant="I", C=0.03, epsilon=0.1), ScInOL2(), OGD(eta=0.01))
"""The learners that have a button, with parameters that suit the page's own stream."""
COMPARATORS = {
    "best": "Best in hindsight",
    "hardest": "Hardest found",
    "true": "The true weights",
    "zero": "Zero",
    "typed": "Typed in",
}
_RUNAWAY = 1e12
"""A regret this many times another's is on its way to diverging, and may leave the picture."""


@dataclass(frozen=True, kw_only=True)
class UsualLineup(Lineup):
    """A learner that is added starts with its parameters in `USUAL`, if it is among those."""

    def read(self, text: str) -> object:
        usual: dict[str, Learner] = {learner.key: learner for learner in USUAL}
        return [usual.get(learner.key, learner) for learner in self.convert(super().read(text))]


@dataclass(frozen=True)
class Comparison:
    """The learners' regrets against one u."""

    reports: Sequence[Report]
    focus: Report
    """The one whose bound is shaded, and whose theorem is written out."""
    u: Comparator
    notices: Sequence[str]

    @property
    def others(self) -> list[Report]:
        return [report for report in self.reports if report is not self.focus]

    @property
    def on_scale(self) -> list[Report]:
        """The runs that an axis should hold: the focus, and any that would not flatten the rest."""
        smallest = min(filter(None, map(largest_regret, self.reports)), default=0.0)
        tame = [other for other in self.others if largest_regret(other) / _RUNAWAY <= smallest]
        return [self.focus, *tame]

    @property
    def against(self) -> str:
        """Markup for a title: which u it is, and that the tube is 0 if a learner has one of 0."""
        words = f"against {escape(self.u.name)}"
        if any(report.trace.learner.tube == 0 for report in self.reports):
            words += ", with tube ε = 0"
        return words


@dataclass(frozen=True, kw_only=True)
class ComparedLearners(StreamView):
    """The settings that all pictures of /regret have."""

    stream: StreamSettings = group(StreamSettings(rounds=1_000, features=8, noise=0.1))
    learners: tuple[Learner, ...] = parameter(USUAL[:1], UsualLineup(label="learners", main=True))
    comparator: str = parameter(
        "best",
        Choice(
            label="comparator u",
            help="The fixed weights that regret is measured against. The hardest are those with "
            "the largest regret minus bound, for the learner whose theorem is on show.",
            options=COMPARATORS,
            main=True,
        ),
    )
    u: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="weights of u",
            help="One for each feature. With several classes, all of feature 1's come first.",
            most=20_000,
            main=True,
            when=lambda view: view.comparator == "typed",
        ),
    )
    focus: str = parameter("", Words(label="learner whose theorem is on show", control=False))
    loss: str = parameter("", LOSS)

    @property
    def glossary(self) -> Glossary:
        return glossary.for_learners(self.learners)

    def knobs(self) -> str:
        """The parameter to tune of at most two learners, starting with the one in focus."""
        ordered = sorted(self.learners, key=lambda learner: learner.key != self.focus)
        return ",".join([f"{one.key}.{one.tuned}" for one in ordered if one.tuned][:2])

    def compare(self, context: Context) -> Comparison:
        """Run the learners, and measure their regret. One that cannot run gets a notice."""
        stream = self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)

        def play(learner: Learner) -> Trace:
            if not learner.compiled:
                OWN_ROUNDS.check(stream.T, f"For {learner.title}, in plain Python, the stream")
            return cached_run(learner, stream, self.stream.seed, loss, context.progress)

        def measure(trace: Trace) -> Report:
            context.progress(0.0, f"The bound of {trace.learner.label}")
            return cached_regret(trace, context, u)

        traces = _for_each(play, _with_one_tube(self.learners, stream), notices)
        traces_by_key = {trace.learner.key: trace for trace in traces}
        u = self._comparator(traces_by_key.get(self.focus, traces[0]), traces, context, notices)
        reports = _for_each(measure, traces, notices)
        focus = next((one for one in reports if one.trace.learner.key == self.focus), reports[0])
        return Comparison(reports, focus, u, notices + divergences(traces))

    def _comparator(
        self, focus: Trace, traces: Sequence[Trace], context: Context, notices: list[str]
    ) -> Comparator:
        """The u that was asked for or, with a notice, the best in hindsight."""
        stream, size = focus.stream, focus.stream.d * focus.stream.K
        if self.comparator == "zero":
            return Comparator(np.zeros(stream.weight_shape), False, name="u = 0")
        if self.comparator == "true" and stream.true_weights is not None:
            return Comparator(stream.true_weights, False, name="the true weights")
        if self.comparator == "typed" and len(self.u) == size:
            return Comparator(np.reshape(self.u, stream.weight_shape), False, name="your u")
        if self.comparator == "hardest" and focus.learner.theorem:
            name = f"the hardest u found for {focus.learner.label}"
            return replace(_hardest(focus, context), name=name)
        reasons = {
            "true": "This stream has no known true weights.",
            "typed": f"Type u's weights: this stream needs {size:,}, not {len(self.u):,}.",
            "hardest": f"{focus.learner.label} has no bound, so no u is hardest for it.",
        }
        if self.comparator in reasons:
            notices.append(f"{reasons[self.comparator]} Using the best in hindsight.")
        return best_for_all(traces, context)

    def choices(self, context: Context) -> Choices:
        """A setting that has no effect is offered nothing, and so has no control."""
        choices = super().choices(context) | loss_choices(self.stream, context)
        running = list(self.learners)
        with suppress(InputError):
            stream = self.stream.load(context)
            if stream.true_weights is None:
                choices["comparator"] = {k: v for k, v in COMPARATORS.items() if k != "true"}
            running = [learner for learner in self.learners if not learner.refusal(stream)]
        # Only the first tube has any effect, and none has beside a gradient learner.
        tubed = [learner for learner in running if learner.tube is not None]
        idle = [f"{one.key}.epsilon" for one in (tubed[1:] if tubed == running else tubed)]
        idle += [f"{one.key}.{one.tuned}" for one in self.learners if one not in running]
        return choices | {key: {} for key in idle}


def best_for_all(traces: Sequence[Trace], context: Context) -> Comparator:
    """The best u that every learner's domain holds, with a name that says which domain that is."""
    domains = [trace.learner.domain for trace in traces if trace.learner.domain != Domain()]
    innermost = (one for one in domains if all(map(one.within, domains)))
    domain = next(innermost, domains[0] if domains else Domain())
    found = cached_comparator(traces[0], context, domain)
    if found.note == NO_BEST:
        return replace(found, name="the best u of length 1")
    return replace(found, name=f"{found.name} ({domain.words})") if domains else found


def _hardest(trace: Trace, context: Context) -> Comparator:
    """The u with the largest regret minus bound, as far as a search finds it."""
    if not trace.finite_rounds:
        return Comparator(np.zeros(trace.stream.weight_shape), False)
    starts = [cached_comparator(trace, context).weights]
    return cached_for_run(
        trace, ("hardest",), lambda: hardest_comparator(trace, starts, context.progress)
    )


def _with_one_tube(learners: Sequence[Learner], stream: Stream) -> list[Learner]:
    """So that all pay one loss, PA and NN-PA get the first tube, or none beside other learners."""
    tubes = [learner.tube for learner in learners if not learner.refusal(stream)]
    tube = tubes[0] if tubes and None not in tubes else None
    return [
        replace(one, epsilon=tube or 0.0) if isinstance(one, PassiveAggressive) else one
        for one in learners
    ]


def _for_each(work: Callable[[A], R], items: Sequence[A], notices: list[str]) -> list[R]:
    """Do the work for each item that allows it, with a notice for each other. Raise if all fail."""
    done, errors = [], []
    for item in items:
        try:
            done.append(work(item))
        except InputError as error:
            errors.append(error)
    if not done:
        raise errors[0]
    notices += [f"Left out: {error}" for error in errors]
    return done
