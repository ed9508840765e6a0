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


@dataclass(frozen=True, kw_only=True)
class ComparisonView(StreamView):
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
        traces, notices = self._run(context)
        focus = next((trace for trace in traces if trace.learner.key == self.focus), traces[0])
        u, unmet = self._comparator(focus, traces, context)

        def measure(trace: Trace) -> Report:
            words = f"The bound of {trace.learner.label}"
            context.progress(traces.index(trace) / len(traces), words)
            return cached_regret(trace, context, u)

        reports, failed = _for_each(measure, traces)
        shown = next((r for r in reports if r.trace.learner == focus.learner), reports[0])
        return Comparison(reports, shown, u, [*notices, *unmet, *failed, *divergences(traces)])

    def _run(self, context: Context) -> tuple[list[Trace], list[str]]:
        stream = self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)
        suited = [learner for learner in self.learners if not learner.refusal(stream)]
        learners = _with_one_tube(suited) + [one for one in self.learners if one not in suited]

        def play(learner: Learner) -> Trace:
            if not learner.compiled:
                OWN_ROUNDS.check(stream.T, f"For {learner.title}, in plain Python, the stream")
            context.progress(learners.index(learner) / len(learners), f"Running {learner.label}")
            return cached_run(learner, stream, self.stream.seed, loss, context.progress)

        traces, left_out = _for_each(play, learners)
        return traces, notices + left_out

    def _comparator(
        self, focus: Trace, traces: Sequence[Trace], context: Context
    ) -> tuple[Comparator, list[str]]:
        """u, and a notice if it is not the one that was asked for."""
        stream, size = focus.stream, focus.stream.d * focus.stream.K
        match self.comparator:
            case "zero":
                return Comparator(np.zeros(stream.weight_shape), False, name="u = 0"), []
            case "true" if stream.true_weights is not None:
                return Comparator(stream.true_weights, False, name="the true weights"), []
            case "typed" if len(self.u) == size:
                return Comparator(np.reshape(self.u, stream.weight_shape), False, name="your u"), []
            case "hardest" if focus.learner.theorem:
                found = hardest(focus, context)
                return replace(found, name=f"the hardest u found for {focus.learner.label}"), []
        unmet = {
            "true": "This stream has no known true weights.",
            "typed": f"Type u's weights: this stream needs {size:,}, not {len(self.u):,}.",
            "hardest": f"{focus.learner.label} has no bound, so no u is hardest for it.",
        }.get(self.comparator)
        notices = [f"{unmet} Using the best in hindsight."] if unmet else []
        return best_for_all(traces, context), notices

    def choices(self, context: Context) -> Choices:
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


def hardest(trace: Trace, context: Context) -> Comparator:
    """The u with the largest regret minus bound, as far as a search finds it."""

    def search() -> Comparator:
        return hardest_comparator(
            trace, [cached_comparator(trace, context).weights], context.progress
        )

    if not trace.finite_rounds:
        return Comparator(np.zeros(trace.stream.weight_shape), False)
    return cached_for_run(trace, ("hardest",), search)


def _with_one_tube(learners: Sequence[Learner]) -> list[Learner]:
    """So that all pay one loss, PA and NN-PA get the first tube, or none beside other learners."""
    tubes = [learner.tube for learner in learners]
    tube = 0.0 if None in tubes or not tubes else tubes[0] or 0.0
    return [
        replace(one, epsilon=tube) if isinstance(one, PassiveAggressive) else one
        for one in learners
    ]


def _for_each(work: Callable[[A], R], items: Sequence[A]) -> tuple[list[R], list[str]]:
    """Do the work for each item that allows it, with a notice for each other. Raise if all fail."""
    done, errors = [], []
    for item in items:
        try:
            done.append(work(item))
        except InputError as error:
            errors.append(error)
    if not done:
        raise errors[0]
    return done, [f"Left out: {error}" for error in errors]
