"""A slider changes one feature, and each learner runs again. Whose predictions change?

The picture is the same for a change of unit and for each of the changes that mark its limits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.runs import LOSS, require
from olviz.kit.view import Shown
from olviz.learners.nnpa import NNPA
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import parameter
from olviz.player import markup as m
from olviz.player.scene import Row, Scene, Text
from olviz.views.invariance.changes import POSITIONS, Change, Multiply, Rescale, RescaleForNNPA
from olviz.views.invariance.findings import by_frame, conclusion, ignores, names, verdicts
from olviz.views.invariance.loss_chart import amounts_axis, amounts_frames, loss_chart
from olviz.views.invariance.models import Reruns, model
from olviz.views.invariance.predictions import predictions, windows
from olviz.views.invariance.reruns import reruns
from olviz.views.invariance.settings import DECADES, LEARNERS, LOG, USUAL_LEARNERS, OneFeature

_SLIGHT = 0.01
"""A relative change that is too small to see in a line of losses."""


@dataclass(frozen=True, kw_only=True)
class _Slider(OneFeature):
    change: type[Change] = Rescale
    """The tab chooses it. It is no setting."""
    decades: int = parameter(3, replace(DECADES, when=lambda v: issubclass(v.change, Multiply)))
    log: bool = parameter(False, LOG)

    def show_runs(self, learners: Sequence[Learner], loss: str, context: Context) -> Shown:
        notices: list[str] = []
        stream = self.affordable(self.stream.load(context), learners, notices)
        change = self.change(stream, self.feature_in(stream, notices), self.decades)
        ends = [change.apply(amount) for amount in change.amounts[[0, -1]]]
        originals = self.original_runs(learners, [stream, *ends], loss, context, notices)
        again = [reruns(trace, change, context.progress) for trace in originals]
        scene = _scene(originals, again, change, self.log)
        return Shown(scene, notices, originals, edit=lambda at: change.code(change.amounts[at - 1]))


@dataclass(frozen=True, kw_only=True)
class Slider(_Slider):
    """Any learners, under each amount of a change."""

    learners: tuple[Learner, ...] = parameter(USUAL_LEARNERS, LEARNERS)
    loss: str = parameter("", LOSS)

    def compute(self, context: Context) -> Shown:
        return self.show_runs(self.learners, self.loss, context)


@dataclass(frozen=True, kw_only=True)
class NNPAUnit(_Slider):
    """One feature's unit, for NN-PA beside ScInOL₂."""

    change: type[Change] = RescaleForNNPA
    nnpa: NNPA = group(NNPA(variant="I", C=0.1, epsilon=0.0))

    @property
    def glossary(self) -> Glossary:
        return for_learners([self.nnpa, ScInOL2()])

    def compute(self, context: Context) -> Shown:
        require(self.nnpa, self.stream.load(context))
        return self.show_runs((self.nnpa, ScInOL2()), "", context)


@np.errstate(all="ignore")
def _scene(originals: Sequence[Trace], again: Reruns, change: Change, log: bool) -> Scene:
    T, subject = change.stream.T, m.escape(change.subject)
    findings = [[run.finding for run in runs] for runs in again]
    losses = np.array([[found.loss for found in own] for own in findings]).T
    level = np.ptp(losses, axis=0) <= _SLIGHT * np.abs(losses[0])
    title = change.title
    if unused := [t for t in compress(originals, level) if ignores(t, change.features, _SLIGHT)]:
        title = f"{names(unused)}: {subject} is hardly used, so a level line proves nothing"
    loss, loss_columns = loss_chart(title, originals, losses, *amounts_axis(change), log)
    learnt, model_columns = model(originals, again, change)
    afters = [np.array([run.scores for run in runs]) for runs in again]
    last, last_columns = predictions(originals, findings, windows(np.full(POSITIONS, T), T), afters)

    data = {"amount": change.amounts, **loss_columns, **model_columns, **last_columns}
    for trace, own in zip(originals, findings, strict=True):  # for lessons' goals
        data[f"{trace.learner.key}_verdict"] = np.array([f.comparison.verdict for f in own])
    conclusions = [conclusion(originals, row, subject) for row in zip(*findings, strict=True)]
    done = f"With {subject} <b>{change.caption}</b>{change.rounds}"
    explanation = Text(m.aside(m.outcome(change.explanation)), size=0, name="moral", wide=True)
    return Scene(
        headline=f"{done}, {by_frame(conclusions)}.",
        question=f"{done}, whose predictions will change?",
        stage=Row([replace(loss, size=1.6), learnt]),
        more=[explanation, last, verdicts(originals, findings)],
        frames=amounts_frames(change),
        data=data,
    )
