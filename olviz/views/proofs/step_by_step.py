"""/proofs: why each bound holds, step by step on the current run."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.cache import cached
from olviz.kit.context import Choices, Context, Unsuitable
from olviz.kit.drawing.style import RED
from olviz.kit.fields import Lineup, group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import (
    LOSS,
    cached_regret,
    cached_run,
    divergences,
    loss_choices,
    loss_for,
    require,
)
from olviz.kit.source import StreamSettings, numbered
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Choice, Integer, Numbers, parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Panel, Picture, Row, Scene, Text
from olviz.streams.stream import Stream
from olviz.theory.comparators import Comparator
from olviz.theory.proofs import PROOFS, prove
from olviz.theory.proofs.faults import FAULTS
from olviz.theory.proofs.steps import Proof
from olviz.theory.regret import Report
from olviz.views.proofs import words
from olviz.views.proofs.sides import DrawnStep, sides_chart
from olviz.wording import counted

MOST_ROUNDS, MOST_CELLS, MOST_WEIGHTS = 20_000, 400_000, 40_000
"""A proof is checked on a prefix within these limits. A cell is one weight in one round."""
_NAMES = {
    NNPA.key: "NN-PA-I (Theorem 1)",
    OGD.key: "Gradient descent",
    ScInOL1.key: "ScInOL₁ (Theorem 3.1)",
    ScInOL2.key: "ScInOL₂ (Theorem 3.2)",
}
_FAULTS = {"": "None", "bold": "Steps too large", "timid": "Steps too small"}


def _by_weight(view: "StepByStep") -> bool:
    """NN-PA's proof treats the weights together, and has its own loss."""
    return view.learner[0].key != NNPA.key


@dataclass(frozen=True, kw_only=True)
class StepByStep(StreamView):
    """A proof whose steps are the frames. Each has a chart of this run, beside what it claims."""

    stream: StreamSettings = group(StreamSettings(rounds=200, features=8, noise=0.3))
    learner: tuple[Learner, ...] = parameter(
        (NNPA(C=0.2),),
        Lineup(
            label="proof",
            single=True,
            main=True,
            offers=lambda kind: kind.key in PROOFS,
            hides=lambda learner, name: name == "variant",
        ),
    )
    feature: int = parameter(
        1,
        Integer(
            label="feature to draw",
            help="Every feature is checked. A step that fails is drawn for one that it fails on.",
            low=0,
            high=10**6,
            main=True,
            when=_by_weight,
        ),
    )
    label: int = parameter(1, Integer(label="class to draw", low=1, high=10**6, when=_by_weight))
    fault: str = parameter(
        "",
        Choice(
            label="plant a fault",
            help="Run a rule that is wrong on purpose, and see which step of the proof notices.",
            options=_FAULTS,
        ),
    )
    loss: str = parameter("", replace(LOSS, when=_by_weight))
    u: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="weights of u",
            help="One for each feature, or blank for the best in hindsight. With several classes, "
            "all of feature 1's come first.",
            most=MOST_WEIGHTS,
        ),
    )

    @property
    def glossary(self) -> Glossary:
        extra = {NNPA.key: glossary.THEOREM_1, OGD.key: {}}
        own = extra.get(self.learner[0].key, glossary.SCINOL_PROOFS)
        return glossary.for_learners(self.learner) | own

    def compute(self, context: Context) -> Shown:
        report, notices = self._run(context)
        stream = report.trace.stream
        if report.bound is None:
            notices.append(f"{report.no_bound_reason} Its steps are checked all the same.")
        feature, label = min(self.feature, stream.d), min(self.label, stream.K)
        if feature < self.feature and _by_weight(self):
            notices.append(f"The stream has no feature {self.feature}. Drawing the last one.")
        column = (feature - 1) * stream.K + label - 1 if feature else None
        context.progress(0.5, "Checking the proof")
        scene = self._scene(prove(_claimed(report)), column, context)
        return Shown(scene, notices + divergences([report.trace]), [report])

    def _run(self, context: Context) -> tuple[Report, list[str]]:
        """The learner, with any fault, on as much of the stream as is checked; and notices."""
        whole, learner = self.stream.load(context), self.learner[0]
        stream = _prefix(whole)
        _require_proof(learner, stream)
        loss, notices = loss_for(stream, self.loss if _by_weight(self) else "")
        if stream.T < whole.T:
            notices.append(f"The proof is checked on the first {stream.T:,} of {whole.T:,} rounds.")
        if self.fault:
            learner = FAULTS[learner.key][self.fault].planted_in(learner)
        trace = cached_run(learner, stream, self.stream.seed, loss, context.progress)
        u, size = None, stream.d * stream.K
        if len(self.u) == size:
            u = Comparator(np.reshape(self.u, stream.weight_shape), False)
        elif self.u:
            notices.append(
                f"u has {counted(len(self.u), 'weight')}, and this stream needs {size:,}. "
                "Using the best in hindsight."
            )
        return cached_regret(trace, context, u), notices

    def picture(self, shown: DrawnStep) -> Picture:
        return sides_chart(shown)

    def explanation(self, shown: DrawnStep) -> str:
        """Markup, to stand beside the step's picture."""
        return words.claim(shown)

    @np.errstate(all="ignore")
    def _scene(self, proof: Proof, column: int | None, context: Context) -> Scene:
        """`column` is the weight to draw, or None for the tightest at each step."""
        fault = FAULTS[self.learner[0].key].get(self.fault)
        planted = m.paragraph(m.tint(f"Fault: the learner {fault.words}.", RED)) if fault else ""
        headline = question = ""
        pictures: list[Panel] = []
        texts: list[Panel] = []
        for n, step in enumerate(proof.steps, 1):
            context.progress(0.5 + 0.5 * n / len(proof.steps), "Checking the proof")
            now, claim = f"at={n}", f"<b>Step {n}.</b> {words.CLAIMS[step.key]}"
            headline += m.when(now, f"{claim} {words.verdict(step)}")
            question += m.when(now, f"{claim} Does it hold on this run, and where is it tightest?")
            if place := step.tightest(column):
                shown = DrawnStep(proof, step, place)
                pictures.append(replace(self.picture(shown), when=now, height=260))
                texts.append(Text(planted + self.explanation(shown), when=now))

        outline = Text(words.outline(proof), name="outline", size=0)
        beside = Column([outline, Column(texts, name="step")])
        failing = np.flatnonzero([not step.holds for step in proof.steps]) + 1
        events = {"a step that fails": failing} if len(failing) else {}
        return Scene(
            headline=headline,
            question=question,
            stage=Row([Column(pictures, name="step slack", size=2.2), beside]),
            buttons=m.button("Use the best u instead of yours", "u") if self.u else "",
            more=[Text(words.theorem(proof), name="theorem")],
            frames=Frames(name="step", count=len(proof.steps), speed=1, events=events),
        )

    def act(self, event: Event, context: Context) -> Go | str:
        """Another proof starts at step 1, and a new fault at the first step that it breaks."""
        view = self.changed(event.changes)
        if view.fault and view.fault != self.fault:
            steps = prove(_claimed(view._run(context)[0])).steps
            return Go(view, next((n for n, step in enumerate(steps, 1) if not step.holds), 0))
        return Go(view, 0 if view.learner[0].key == self.learner[0].key else 1)

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context) | loss_choices(self.stream, context)
        choices["learner"] = _NAMES
        with suppress(InputError):
            stream = self.stream.in_own_units(context)
            choices["feature"] = {"0": "The tightest at each step"} | numbered(stream.feature_names)
            choices["label"] = numbered(stream.class_names) if stream.K > 1 else {}
        return choices


@cached
def _prefix(stream: Stream) -> Stream:
    weights = stream.d * stream.K
    if weights > MOST_WEIGHTS:
        raise InputError(
            f"This stream needs {weights:,} weights, one for each feature and class, and a proof "
            f"is checked for at most {MOST_WEIGHTS:,}. Use fewer features or classes."
        )
    T = min(MOST_ROUNDS, MOST_CELLS // weights)
    return stream if T >= stream.T else stream.replace(X=stream.X[:T], y=stream.y[:T])


def _claimed(report: Report) -> Report:
    """The report with its theorem's formula as the bound, even where an assumption fails.

    A loose bisection is such a case, and the proof then shows which step needed the assumption.
    """
    if report.bound is not None:
        return report
    formula = report.theorem.bound(report.comparator) if report.theorem else None
    if formula is None or not np.isfinite(formula[: report.trace.finite_rounds]).all():
        raise Unsuitable(
            f"There is no bound to prove. {report.no_bound_reason} Rescale the features, "
            "change the learner's parameters, or choose a scale-invariant learner.",
            [(f"Show {_NAMES[ScInOL2.key]}", {"learner": ScInOL2.key})],
        )
    return replace(report, bound=formula)


def _require_proof(learner: Learner, stream: Stream) -> None:
    """Raise `Unsuitable` unless the learner has a proof, and can run on the stream."""
    if not learner.theorem:
        remedy = (f"Show {_NAMES[NNPA.key]}", {"nnpa.variant": "I"})
        raise Unsuitable(f"olviz has no proof for {learner.label}.", [remedy])
    try:
        require(learner, stream)
    except Unsuitable as error:
        other = (f"Show {_NAMES[ScInOL2.key]}, which takes any stream", {"learner": ScInOL2.key})
        raise Unsuitable(str(error), [*error.choices, other]) from error
