"""A slider changes one feature, and each learner runs again. Whose predictions change?

The picture is the same for a change of unit and for each of the changes that mark its limits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import mean_loss, scores
from olviz.kit import glossary
from olviz.kit.context import Context
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import LOSS, require
from olviz.kit.view import Shown
from olviz.learners.nnpa import NNPA
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Columns, Frames, Row, Scale, Scene, Text
from olviz.views.invariance import findings
from olviz.views.invariance.changes import (
    POSITIONS,
    Change,
    Midstream,
    Outlier,
    Rescale,
    Rotate,
    Shift,
)
from olviz.views.invariance.loss_chart import amounts_axis, learner_words, loss_chart
from olviz.views.invariance.models import Reruns, model
from olviz.views.invariance.predictions import grid, predictions
from olviz.views.invariance.reruns import WINDOW, ignores, reruns
from olviz.views.invariance.settings import (
    DECADES,
    LEARNERS,
    LOG,
    USUAL_LEARNERS,
    OneFeatureView,
)

_SLIGHT = 0.01
"""A relative change in the predictions that is too small to see in a line of losses."""


@dataclass(frozen=True, kw_only=True)
class _SliderView(OneFeatureView):
    log: bool = parameter(False, LOG)

    kind: ClassVar[type[Change]]

    def change(self, feature: int) -> Change:
        return self.kind(feature)

    def show_runs(self, learners: Sequence[Learner], loss: str, context: Context) -> Shown:
        notices: list[str] = []
        stream = self.affordable(self.stream.load(context), learners, notices)
        change = self.change(self.feature_in(stream, notices))
        ends = [change.apply(stream, amount) for amount in change.amounts[[0, -1]]]
        originals = self.original_runs(learners, [stream, *ends], loss, context, notices)
        again = [reruns(trace, change, context.progress) for trace in originals]
        return Shown(
            _scene(originals, again, change, self.log),
            notices,
            originals,
            edit=lambda frame: change.code(stream, change.amounts[frame - 1]),
        )


@dataclass(frozen=True, kw_only=True)
class _AnyLearners(_SliderView):
    learners: tuple[Learner, ...] = parameter(USUAL_LEARNERS, LEARNERS)
    loss: str = parameter("", LOSS)

    def compute(self, context: Context) -> Shown:
        return self.show_runs(self.learners, self.loss, context)


@dataclass(frozen=True, kw_only=True)
class OneUnit(_AnyLearners):
    """One feature is multiplied by a factor in every round."""

    decades: int = parameter(3, DECADES)

    kind: ClassVar[type[Change]] = Rescale

    def change(self, feature: int) -> Change:
        return self.kind(feature, self.decades)


class NewUnitMidstream(OneUnit):
    """The factor sets in halfway through the stream."""

    kind = Midstream


class OneGiantValue(OneUnit):
    """The factor applies in a single round."""

    kind = Outlier


class Shifted(_AnyLearners):
    """A constant is added to one feature."""

    kind = Shift


class Rotated(_AnyLearners):
    """Two features are mixed by a rotation."""

    kind = Rotate


class _RescaleForNNPA(Rescale):
    title = "NN-PA moves to the nearest weights, and distance depends on units"
    explanation = (
        "NN-PA moves to the nearest weights that fit, and distance depends on the units: a "
        "feature in large numbers takes nearly all of each step."
    )


@dataclass(frozen=True, kw_only=True)
class NNPAUnit(_SliderView):
    """One feature's unit, for NN-PA beside ScInOL₂."""

    decades: int = parameter(3, DECADES)
    nnpa: NNPA = group(NNPA(variant="I", C=0.1, epsilon=0.0))

    def change(self, feature: int) -> Change:
        return _RescaleForNNPA(feature, self.decades)

    @property
    def glossary(self) -> Glossary:
        return glossary.for_learners([self.nnpa, ScInOL2()])

    def compute(self, context: Context) -> Shown:
        require(self.nnpa, self.stream.load(context))
        return self.show_runs((self.nnpa, ScInOL2()), "", context)


@np.errstate(all="ignore")
def _scene(originals: Sequence[Trace], again: Reruns, change: Change, log: bool) -> Scene:
    stream = originals[0].stream
    losses = np.array([[run.loss for run in runs] for runs in again]).T
    loss, loss_columns = loss_chart(
        _title(originals, change), originals, losses, *amounts_axis(change, stream), log
    )
    learnt, model_columns = model(originals, again, change)
    last_rounds, prediction_columns = _last_predictions(originals, again)
    data: dict[str, NDArray[Any]] = {"amount": change.amounts, **loss_columns}
    data |= {**model_columns, **prediction_columns}

    found = []
    for trace, runs in zip(originals, again, strict=True):
        key, ignored = trace.learner.key, ignores(trace, change.features)
        found.append(
            [
                findings.finding(
                    run.comparison,
                    ignored=ignored and not run.same_stream,
                    diverged=bool(run.diverged_at),
                )
                for run in runs
            ]
        )
        data |= findings.comparison_columns(key, [run.comparison for run in runs])
        data[f"{key}_finding"] = np.array(found[-1])
        data[f"{key}_diverged"] = np.array([run.diverged_at for run in runs])

    subject = m.escape(change.subject(stream))
    conclusions = [
        "the stream is <b>as it was</b>"
        if run.same_stream
        else findings.conclusion(originals, [each[n] for each in found], losses[n], subject)
        for n, run in enumerate(again[0])
    ]
    conclusion, data["sentence"] = findings.by_frame(conclusions)
    done = f"With {subject} <b>{change.caption}</b>{change.rounds(stream)}"
    explanation = Text(m.aside(m.outcome(change.explanation)), size=0, name="moral", wide=True)
    return Scene(
        headline=f"{done}, {conclusion}.",
        question=f"{done}, whose predictions will change?",
        stage=Row([loss, learnt]),
        more=[explanation, last_rounds, _verdicts(originals)],
        frames=Frames(
            name=change.name,
            count=POSITIONS,
            start=change.opening,
            caption=change.caption,
            knob=True,
        ),
        data=data,
        words={**findings.WORDS, **learner_words(originals)},
    )


def _title(originals: Sequence[Trace], change: Change) -> str:
    """A learner that hardly uses the feature has a level line too, which must not mislead."""
    if unaffected := [t for t in originals if ignores(t, change.features, within=_SLIGHT)]:
        subject = m.escape(change.subject(originals[0].stream))
        who = findings.listed(unaffected)
        return f"{who}: {subject} is hardly used, so a level line proves nothing"
    return change.title


def _last_predictions(originals: Sequence[Trace], again: Reruns) -> tuple[Column, Columns]:
    rounds = np.arange(1.0, originals[0].stream.T + 1)[-WINDOW:]
    ends = [(float(t), m.number(t, 7)) for t in np.unique(rounds[[0, -1]])]
    x = Scale(rounds[0] - 1, rounds[-1] + 1, "round", ticks=ends)
    sketches, data = [], dict[str, NDArray[Any]]()
    for trace, runs in zip(originals, again, strict=True):
        after = np.array([run.scores for run in runs])
        sketch, columns = predictions(trace, x, rounds, scores(trace)[-WINDOW:], after)
        sketches.append(sketch)
        data |= columns
    return grid(sketches), data


def _verdicts(originals: Sequence[Trace]) -> Text:
    header = ["", "mean loss before", "after", "largest relative difference", "predictions"]
    rows = [
        [
            findings.named(trace),
            m.number(mean_loss(trace), 6),
            m.outcome(f"«{key}_loss:6»"),
            m.outcome(f"«{key}_gap:2»"),
            findings.finding_slot(key)
            + m.outcome(m.when(f"{key}_diverged", f"in round «{key}_diverged:int»")),
        ]
        for trace in originals
        for key in [trace.learner.key]
    ]
    return Text(m.table(header, rows) + findings.METHOD, "The verdicts in full", name="verdicts")
