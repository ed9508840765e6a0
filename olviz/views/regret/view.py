"""/regret: any learners' regret against their bounds, for a comparator of your choice."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Domain
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.names import weight_name
from olviz.kit.fields import Lineup, group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import (
    LOSS,
    NO_BEST,
    divergences,
    loss_choices,
    loss_for,
    remembered,
    reported,
    traced,
)
from olviz.kit.source import StreamSettings, numbered
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol2 import ScInOL2
from olviz.limits import Limit
from olviz.parameters import Choice, Integer, Numbers, Words, parameter
from olviz.streams.stream import Stream
from olviz.theory.comparators import Comparator
from olviz.theory.parts import bound_parts
from olviz.theory.regret import Report
from olviz.theory.slack import SlackMap, slack_map
from olviz.views.regret.runs import best_for_all, hardest, on_one_loss, shared_domain, survivors
from olviz.views.regret.scene import PICTURES, Lab, lab_rounds, lab_scene

OWN_ROUNDS = Limit("OLVIZ_MAX_OWN_ROUNDS", 100_000, "rounds")
COMPARATORS = {
    "best": "Best in hindsight",
    "hardest": "Hardest found",
    "true": "The true weights",
    "zero": "Zero",
    "typed": "Typed in",
}


def _map_axis(label: str) -> Integer:
    return Integer(label=label, low=1, high=10**7, main=True, when=lambda v: v.picture == "map")


@dataclass(frozen=True, kw_only=True)
class RegretView(StreamView):
    stream: StreamSettings = group(StreamSettings(rounds=1_000, features=8, noise=0.1))
    learners: tuple[Learner, ...] = parameter(
        (NNPA(variant="I", C=0.03, epsilon=0.1), ScInOL2(), OGD(eta=0.01)),
        Lineup(label="learners", main=True),
    )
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
    picture: str = parameter("regret", Choice(label="picture", options=PICTURES, control=False))
    focus: str = parameter("", Words(label="learner whose theorem is on show", control=False))
    across: int = parameter(1, _map_axis("weight across the map"))
    up: int = parameter(2, _map_axis("weight up the map"))
    loss: str = parameter("", LOSS)

    @property
    def glossary(self) -> Glossary:
        return glossary.for_learners(self.learners)

    def compute(self, context: Context) -> Shown:
        traces, remarks, notices = self._runs(context)
        u, words, unmet = self._comparator(traces, context)

        def report(trace: Trace) -> Report:
            context.progress(
                traces.index(trace) / len(traces), f"The bound of {trace.learner.label}"
            )
            return reported(trace, context, u)

        reports, failed = survivors(report, traces)
        focus = next((r for r in reports if r.trace is self._focus(traces)), reports[0])
        rounds = lab_rounds(focus.trace.stream.T, len(reports), context.frame)
        what = ("parts", u.weights.tobytes(), rounds.tobytes())
        grid, landmarks = self._map(focus, traces, context)
        lab = Lab(
            reports=reports,
            focus=focus,
            comparator=words,
            remarks=remarks,
            rounds=rounds,
            parts=remembered(focus.trace, what, lambda: bound_parts(focus, rounds)),
            picture=self.picture,
            simple=True,
            grid=grid,
            landmarks=landmarks,
        )
        return Shown(lab_scene(lab), [*notices, *unmet, *failed, *divergences(traces)], reports)

    def _runs(self, context: Context) -> tuple[list[Trace], list[str], list[str]]:
        """The runs, remarks on how they were made comparable, and notices."""
        stream = self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)
        suited = [learner for learner in self.learners if not learner.refusal(stream)]
        learners, remarks = on_one_loss(suited) if suited else ([], [])
        learners += [learner for learner in self.learners if learner not in suited]

        def play(learner: Learner) -> Trace:
            if not learner.compiled:
                OWN_ROUNDS.check(stream.T, f"For {learner.title}, in plain Python, the stream")
            context.progress(learners.index(learner) / len(learners), f"Running {learner.label}")
            return traced(learner, stream, self.stream.seed, loss, context.progress)

        traces, left_out = survivors(play, learners)
        return traces, remarks, notices + left_out

    def _focus(self, traces: Sequence[Trace]) -> Trace:
        return next((trace for trace in traces if trace.learner.key == self.focus), traces[0])

    def _comparator(
        self, traces: Sequence[Trace], context: Context
    ) -> tuple[Comparator, str, list[str]]:
        """u, plain words for it, and a notice if it is not the one that was asked for."""
        focus, notices = self._focus(traces), []
        stream, size = focus.stream, focus.stream.d * focus.stream.K
        if self.comparator == "zero":
            return Comparator(np.zeros(stream.weight_shape), False), "zero", []
        if self.comparator == "true":
            if stream.true_weights is not None:
                return Comparator(stream.true_weights, False), "the generator's true weights", []
            notices.append("This stream has no known true weights.")
        if self.comparator == "typed":
            if len(self.u) == size:
                return Comparator(np.reshape(self.u, stream.weight_shape), False), "your own", []
            notices.append(f"Type u's weights: this stream needs {size:,}, not {len(self.u):,}.")
        if self.comparator == "hardest":
            if focus.learner.theorem:
                found = hardest(focus, context)
                return found, f"the hardest found for {focus.learner.label}" + _caveat(found), []
            notices.append(f"{focus.learner.label} has no bound, so no u is hardest for it.")
        found, domain = best_for_all(traces, context), shared_domain(traces)
        words = "the best in hindsight" + ("" if domain == Domain() else f" where {domain.words}")
        words = "the best of length 1" if found.note == NO_BEST else words + _caveat(found)
        return found, words, [f"{notice} Using the best in hindsight." for notice in notices]

    def _mapped(self, stream: Stream) -> tuple[int, ...]:
        """The weights on the map's axes, from 0: two different ones, if there are two."""
        size = stream.d * stream.K
        across, up = (min(chosen, size) - 1 for chosen in (self.across, self.up))
        return (across,) if size == 1 else (across, up if up != across else (across + 1) % size)

    def _map(
        self, focus: Report, traces: Sequence[Trace], context: Context
    ) -> tuple[SlackMap | None, dict[str, Floats]]:
        trace, u = focus.trace, focus.comparator
        if self.picture != "map" or not context.asks_for("picture") or focus.theorem is None:
            return None, {}
        found = {"hardest": hardest(trace, context).weights}
        if not all(assumption.holds for assumption in focus.theorem.assumptions(found["hardest"])):
            return None, {}
        found["best"] = best_for_all(traces, context).weights
        if trace.stream.true_weights is not None:
            found["true"] = trace.stream.true_weights
        indices, places = self._mapped(trace.stream), np.array([w.ravel() for w in found.values()])
        what = ("map", u.tobytes(), indices, places.tobytes())
        return remembered(
            trace, what, lambda: slack_map(trace, u, indices, places, context.progress)
        ), found

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "u":
            return super().act(event, context)
        traces = self._runs(context)[0]
        u = self._comparator(traces, context)[0].weights.flatten()
        for index, place in zip(self._mapped(traces[0].stream), (event.x, event.y), strict=False):
            u[index] = float(f"{place:.4g}")
        return Go(replace(self, comparator="typed", u=tuple(u.tolist())))

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context) | loss_choices(self.stream, context)
        with suppress(InputError):
            stream = self.stream.in_own_units(context)
            names = tuple(weight_name(stream, n) for n in range(stream.d * stream.K))
            choices["across"] = choices["up"] = numbered(names) if len(names) > 2 else {}
            if stream.true_weights is None:
                choices["comparator"] = {
                    k: words for k, words in COMPARATORS.items() if k != "true"
                }
        # Only the first tube has any effect, and none has beside a gradient learner.
        tubed = [learner for learner in self.learners if learner.tube is not None]
        idle = tubed[1:] if len(tubed) == len(self.learners) else tubed
        return choices | {f"{learner.key}.epsilon": {} for learner in idle}


def _caveat(found: Comparator) -> str:
    """A word on the stage for what the comparator's note explains below it."""
    if "separable:" in found.note:
        return " (with a ridge, as the classes are separable)"
    return " (approximate)" if found.note and not found.exact else ""
