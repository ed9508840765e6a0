"""Every feature gets a factor of its own: each learner's run after that, over its run before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import TOLERANCE, picked_factors, relative_gaps
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, rounds_axis
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.spread import level
from olviz.kit.drawing.style import learner_style
from olviz.kit.drawing.thinning import held_rounds, peaks
from olviz.kit.runs import LOSS, cached_run, divergences
from olviz.kit.view import Shown
from olviz.parameters import Choice, Numbers, parameter
from olviz.player import markup as m
from olviz.player.marks import Labels, Mark, Points
from olviz.player.scene import Chart, Frames, Row, Scene
from olviz.streams.stream import Stream
from olviz.views.invariance.findings import conclusion, finding, verdicts
from olviz.views.invariance.predictions import WINDOW, predictions, scores, windows
from olviz.views.invariance.settings import LEARNERS, USUAL_LEARNERS, BeforeAndAfter
from olviz.wording import counted

_FLOOR, _CEILING = -20, 4
"""The powers of ten at which a difference of 0, and any very large one, are drawn."""
_MOST_LISTED = 2

_rescaled = cached(Stream.rescaled)


@dataclass(frozen=True, kw_only=True)
class AnyFactors(BeforeAndAfter):
    """Predictions before and after all features are rescaled, and how far they are apart."""

    learners: tuple[Learner, ...] = parameter(USUAL_LEARNERS, LEARNERS)
    pick: str = parameter(
        "random",
        Choice(
            label="factors",
            help="If the stream has been rescaled, its factors take the place of random ones.",
            options={"random": "Random", "twos": "± powers of two", "extreme": "1e250 and 1e−250"},
            main=True,
        ),
    )
    factors: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="or type them",
            help="One for each feature, in order. Any that you leave out are 1.",
        ),
    )
    loss: str = parameter("", LOSS)

    def compute(self, context: Context) -> Shown:
        notices: list[str] = []
        stream = self.stream.in_own_units(context)
        factors = self._factors(stream.d, notices)
        other = _rescaled(stream, tuple(factors))
        originals = self.original_runs(self.learners, [stream, other], self.loss, context, notices)
        rescaled = [
            cached_run(t.learner, other, t.seed, t.loss, context.progress) for t in originals
        ]
        return Shown(
            _scene(originals, rescaled, factors, context.frame),
            list(dict.fromkeys(notices + divergences(rescaled))),
            originals,
            edit=lambda frame: f"X *= {factors.tolist()}",
        )

    def _factors(self, d: int, notices: list[str]) -> Floats:
        if len(self.factors) > d:
            notices.append(f"The stream has {counted(d, 'feature')}. Later factors are not used.")
        if self.factors:
            return np.pad(self.factors, (0, d), constant_values=1.0)[:d]
        if self.pick == "random" and (self.stream.rescale or self.stream.scatter):
            return self.stream.factors(d)
        return picked_factors(self.pick, d, self.stream.seed)


@np.errstate(all="ignore")
def _scene(
    originals: Sequence[Trace], rescaled: Sequence[Trace], factors: Floats, wanted: int
) -> Scene:
    stream = originals[0].stream
    # A sign alone is no change of size, so it cannot make a feature matter.
    resized = np.flatnonzero(np.abs(factors) != 1).tolist()
    found = [finding(*pair, resized) for pair in zip(originals, rescaled, strict=True)]
    findings = [[each] for each in found]

    held = held_rounds(stream.T, wanted, WINDOW * (1 + 2 * len(originals)))
    rounds = windows(held, stream.T)
    afters = [scores(trace)[rounds - 1] for trace in rescaled]
    panel, data = predictions(originals, findings, rounds, afters)
    done, subject = _in_words(stream, factors)
    return Scene(
        headline=f"{done}, {conclusion(originals, found, subject)}.",
        question=f"{done}, whose predictions will change?",
        stage=Row([panel, _differences(originals, rescaled)]),
        more=[verdicts(originals, findings)],
        frames=Frames(name="round", count=stream.T, held=held, start=stream.T, speed=10),
        data=data,
    )


def _in_words(stream: Stream, factors: Floats) -> tuple[str, str]:
    """Markup: what was done, and to which features. The second is empty if to none."""
    changed = np.flatnonzero(factors != 1).tolist()
    if not changed:
        return "With every factor 1", ""
    if len(changed) > _MOST_LISTED:
        return f"With <b>{len(changed):,} features</b> rescaled", "them"
    names = {i: m.escape(shortened(stream.feature_names[i], 20)) for i in changed}
    done = ", ".join(f"{name} <b>× {m.number(factors[i], 4)}</b>" for i, name in names.items())
    resized = [name for i, name in names.items() if factors[i] != -1]
    return f"With {done}", " and ".join(resized or names.values())


def _differences(originals: Sequence[Trace], rescaled: Sequence[Trace]) -> Chart:
    T, limit = originals[0].stream.T, float(np.log10(TOLERANCE))
    marks: list[Mark] = [
        Labels(x=1, y=limit, text=["↑ different"], anchor="start", dx=4, dy=15),
        Labels(x=1, y=limit, text=["↓ equal to rounding"], anchor="start", dx=4, dy=-15),
    ]
    for original, other in zip(originals, rescaled, strict=True):
        gaps = relative_gaps(original, other)[: max(original.finite_rounds, 1)]
        kept, style = peaks(gaps, 120), learner_style(original.learner)
        powers = np.where(gaps[kept] == 0, _FLOOR, np.log10(gaps[kept]).clip(_FLOOR + 1, _CEILING))
        rounds = (kept + 1).astype(float)
        dots = Points(x=rounds, y=powers, color=style.color, symbol=style.symbol, size=6)
        marks.append(replace(dots, name=original.learner.label, outcome=True))
    ticks = {float(power): m.number(10.0**power) for power in range(_FLOOR, _CEILING, 4)}
    ticks |= {_FLOOR: "0", _CEILING: "≥ 1e4"}
    y = Axis("relative difference (log scale)", range=(_FLOOR - 1, _CEILING + 1), ticks=ticks)
    title, series = "The change in each round", [level(limit, [0, T + 1])]
    return chart(title, series, rounds_axis(T), y, marks=marks, cursor="at", name="differences")
