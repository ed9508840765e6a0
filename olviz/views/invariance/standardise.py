"""The usual objection: why not just standardise the features first?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.experiments.sweeps import mean_loss
from olviz.experiments.verdicts import Verdict, compare
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, padded
from olviz.kit.drawing.names import named
from olviz.kit.runs import LOSS, cached_for_run
from olviz.kit.source import StreamSettings
from olviz.kit.view import Shown
from olviz.parameters import Flag, Number, parameter
from olviz.player import markup as m
from olviz.player.scene import Frames, Row, Scene, Text
from olviz.progress import Progress
from olviz.streams.blocks import blocks, table
from olviz.streams.stream import Stream
from olviz.views.invariance.changes import Rescale, with_features
from olviz.views.invariance.findings import again, by_frame, names
from olviz.views.invariance.loss_chart import loss_chart
from olviz.views.invariance.reruns import with_progress
from olviz.views.invariance.settings import LEARNERS, LOG, USUAL_LEARNERS, OneFeature
from olviz.wording import counted

_OPENING = 10
"""The picture opens on a sample of so many rounds."""
_ARGUMENTS = m.paragraph(
    "<b>For:</b> it removes the units for any learner, once each feature has been seen."
) + m.paragraph(
    "<b>Against:</b> round 1 must be predicted before there is a sample, a rare feature may be 0 "
    "throughout the sample, and a learning rate must still be chosen."
)


@dataclass(frozen=True)
class _Outcome:
    """One learner's run on the rescaled stream, standardised on one sample."""

    sizes: Floats
    """What each feature was divided by, or 0."""
    loss: float
    differs: bool
    """From its run on the original stream, standardised in the same way."""


@dataclass(frozen=True, kw_only=True)
class Standardise(OneFeature):
    """One feature is rescaled, and then all are standardised on more and more first rounds."""

    learners: tuple[Learner, ...] = parameter(USUAL_LEARNERS, LEARNERS)
    factor: float = parameter(
        100.0,
        Number(label="its factor", low=1e-250, high=1e250, usual=(1e-3, 1e3), log=True, main=True),
    )
    centre: bool = parameter(
        False,
        Flag(
            label="subtract the mean too",
            help="A learner then needs an intercept to predict a target whose mean is not 0.",
            main=True,
        ),
    )
    loss: str = parameter("", LOSS)
    log: bool = parameter(False, LOG)

    restart_when = ("stream",)

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        stream = self.affordable(self.stream.load(context), self.learners, notices)
        change = Rescale(stream, self.feature_in(stream, notices))
        rescaled = change.apply(self.factor)
        raw = self.original_runs(self.learners, [rescaled], self.loss, context, notices)
        usual = np.outer(10 ** np.arange(7), [1, 2, 3, 4, 5, 7]).ravel()
        samples = np.append(usual[usual < stream.T], stream.T)
        outcomes = [self._outcomes(trace, stream, samples, context.progress) for trace in raw]

        def edit(frame: int) -> str:
            sizes = outcomes[0][frame - 1].sizes
            mean = f"X -= X[:{samples[frame - 1]}].mean(axis=0)\n" if self.centre else ""
            return f"{mean}X /= {np.where(sizes > 0, sizes, 1.0).tolist()}"

        return Shown(self._scene(raw, change, samples, outcomes), notices, raw, edit=edit)

    def _outcomes(
        self, raw: Trace, original: Stream, samples: Ints, progress: Progress
    ) -> list[_Outcome]:
        def outcome(sample: float) -> _Outcome:
            stream, sizes = standardised(raw.stream, int(sample), self.centre)
            trace = again(raw, stream)
            reference = again(raw, standardised(original, int(sample), self.centre)[0])
            differs = compare(reference, trace).verdict == Verdict.DIFFERENT
            return _Outcome(sizes, mean_loss(trace), differs)

        each = with_progress(samples, "Standardising on more and more rounds", progress)
        key = (standardised, original.digest, self.centre)
        return cached_for_run(raw, key, lambda: list(map(outcome, each)))

    @np.errstate(all="ignore")
    def _scene(
        self,
        raw: Sequence[Trace],
        change: Rescale,
        samples: Ints,
        outcomes: Sequence[Sequence[_Outcome]],
    ) -> Scene:
        T, places, subject = change.stream.T, np.log10(samples), m.escape(change.subject)
        ticks = {float(k): m.number(10.0**k) for k in range(7) if 2 * 10**k <= T}
        ticks[float(places[-1])] = "all"
        x = Axis("first rounds used to standardise", range=padded(places), ticks=ticks)
        losses = np.array([[outcome.loss for outcome in each] for each in outcomes]).T
        title = "The loss after standardising on the first rounds"
        loss, data = loss_chart(title, raw, losses, x, places, self.log)

        conclusions, start = [], min(int(np.searchsorted(samples, _OPENING)) + 1, len(samples))
        for at, row in enumerate(zip(*outcomes, strict=True), 1):
            seen = row[0].sizes[change.feature] > 0
            differing = [trace for trace, outcome in zip(raw, row, strict=True) if outcome.differs]
            conclusions.append(_conclusion(subject, seen, differing))
            if differing and not seen:  # the case that a rare feature makes, so open on it
                start = at
        sample = by_frame([*(counted(n, "round") for n in samples[:-1]), "all rounds"])
        done = f"Standardised on <b>{sample}</b>"
        return Scene(
            headline=f"{done}, {by_frame(conclusions)}.",
            question=f"{done}, does the unit of {subject} still matter?",
            stage=Row([loss, self._table(raw, subject)]),
            buttons=self._rare_button(),
            frames=Frames(name="sample", count=len(places), start=start, caption=sample, knob=True),
            data=data,
        )

    def _table(self, raw: Sequence[Trace], subject: str) -> Text:
        rows = []
        for trace in raw:
            after = m.outcome(f"<b>«{trace.learner.key}_loss»</b>")
            rows.append([named(trace.learner), m.number(mean_loss(trace)), after])
        method = m.aside(
            f"Each feature is {'centred, and ' if self.centre else ''}divided by its root mean "
            "square in the sample. The sample's rounds are played in the new units too."
        )
        html = m.table(["", "raw", "standardised"], rows) + _ARGUMENTS + method
        return Text(html, f"Mean loss, with {subject} × {m.number(self.factor)}", name="table")

    def _rare_button(self) -> str:
        """Only a generated stream can be made sparse."""
        offered, rare = StreamSettings.specs()["sparsity"].when, self.stream.sparsity > 0
        if not (offered and offered(self.stream)):
            return ""
        return m.button("Rare features", "sparsity", "0" if rare else "0.95", pressed=rare)


def _conclusion(subject: str, seen: bool, differing: Sequence[Trace]) -> str:
    """A feature that the sample has seen loses its unit, so then only rounding can part runs."""
    if seen and differing:
        return f"{subject} has no unit, but rounding errors change {names(differing)}"
    if seen:
        return f"the unit of {subject} <b>no longer matters</b> to any learner"
    if differing:
        return f"{subject} is unseen, so its unit <b>still matters</b> to {names(differing)}"
    return f"{subject} is unseen, so it <b>keeps its unit</b>"


@np.errstate(all="ignore")
def standardised(stream: Stream, rounds: int, centre: bool) -> tuple[Stream, Floats]:
    """Divide each feature by its root mean square in the first rounds. Also return those sizes.

    With `centre`, subtract the mean of those rounds first, unless the feature is constant in them.
    A feature that is 0 in all of them has size 0, and is left as it is.
    """
    lowest, highest = stream.X[:rounds].min(axis=0), stream.X[:rounds].max(axis=0)
    magnitudes = np.maximum(-lowest, highest)
    unit = np.where(magnitudes > 0, magnitudes, 1.0)  # so that no square overflows
    X = table(stream.T, stream.d, lambda rows: stream.X[rows] / unit)
    head = X[:rounds]
    if centre:
        X -= np.where(lowest < highest, head.mean(axis=0), 0.0)
    size = np.sqrt(sum((head[rows] ** 2).sum(axis=0) for rows in blocks(*head.shape)) / len(head))
    X /= np.where(size > 0, size, 1.0)
    return with_features(stream, X), size * unit
