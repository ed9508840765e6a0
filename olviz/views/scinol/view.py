"""/scinol: how ScInOL's weights move."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import BUDGET
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.experiments.parallel import parallel_map
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.thinning import WeightPeaks, weight_peaks
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import (
    LOSS,
    best,
    divergences,
    loss_choices,
    loss_for,
    remembered,
    reported,
    traced,
)
from olviz.kit.source import TWO_CLASSES, StreamSettings, numbered
from olviz.kit.view import Shown, StreamView
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Choice, Flag, Integer, parameter
from olviz.theory.regret import Report
from olviz.views.scinol.scene import scinol_scene
from olviz.views.scinol.weights import Focus


@dataclass(frozen=True, kw_only=True)
class ScInOLView(StreamView):
    stream: StreamSettings = group(TWO_CLASSES)
    epsilon: float = parameter(1.0, BUDGET)
    feature: int = parameter(0, Integer(label="feature to follow", low=0, high=10**6, main=True))
    label: int = parameter(1, Integer(label="class to follow", low=1, high=10**6, main=True))
    units: str = parameter(
        "free",
        Choice(
            label="weights in",
            help="Scale-free units multiply each weight by its feature's root mean square.",
            options={"free": "Scale-free units", "raw": "Raw units"},
            main=True,
        ),
    )
    overlay: bool = parameter(
        False,
        Flag(
            label="overlay the rescaled run",
            help="It uses the factors under Stream options, or random ones if there are none.",
            main=True,
        ),
    )
    bets: bool = parameter(False, Flag(label="show the bets, in place of regret"))
    loss: str = parameter("", LOSS)

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.BETTING

    def compute(self, context: Context) -> Shown:
        stream = self.stream.in_own_units(context) if self.overlay else self.stream.load(context)
        loss, notices = loss_for(stream, self.loss)
        learners = (ScInOL1(epsilon=self.epsilon), ScInOL2(epsilon=self.epsilon))
        feature, label = min(self.feature, stream.d), min(self.label, stream.K)
        traces = [traced(learner, stream, 0, loss, context.progress) for learner in learners]
        u = best(traces[0], context)

        def study(trace: Trace) -> tuple[Report, WeightPeaks]:
            peaks = remembered(trace, ("peaks", label), lambda: weight_peaks(trace, label - 1))
            return reported(trace, context, u), peaks

        studied = parallel_map(study, traces, progress=context.progress, words="Bounds and weights")
        reports, peaks = zip(*studied, strict=True)
        twins, edit = [], None
        if self.overlay:
            unchanged = not (self.stream.rescale or self.stream.scatter)
            other = replace(self.stream, scatter=3.0) if unchanged else self.stream
            twins = [traced(learner, other.load(context), 0, loss) for learner in learners]
            edit = f"X *= {other.factors(stream.d).tolist()}"
        if feature < self.feature:
            notices.append(f"The stream has no feature {self.feature}. Following the last one.")
        followed = feature - 1 if feature else _worth_following(reports[0], label - 1)
        focus = Focus(followed, label - 1, self.units == "free")
        scene = scinol_scene(reports, peaks, twins, focus, self.bets, context.frame, True)
        return Shown(
            scene,
            notices + divergences(traces),
            reports,
            edit=(lambda frame: edit) if edit else None,
        )

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context) | loss_choices(self.stream, context)
        with suppress(InputError):
            stream = self.stream.in_own_units(context)
            choices["feature"] = {"0": "One that matters"} | numbered(stream.feature_names)
            choices["label"] = numbered(stream.class_names) if stream.K > 1 else {}
        return choices


def _worth_following(report: Report, label: int) -> int:
    """The first feature, unless it is always 0. Then the one with the most say in hindsight."""
    stream = report.trace.stream
    pulls = np.abs(report.comparator.reshape(stream.d, -1)[:, label]) * stream.magnitudes
    busy = np.count_nonzero(stream.X[:1_000], axis=0)
    return 0 if stream.magnitudes[0] else int((pulls * busy).argmax())
