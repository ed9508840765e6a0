"""Every feature gets a factor of its own: each learner's run after that, over its run before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import (
    TOLERANCE,
    compare,
    mean_loss,
    picked_factors,
    relative_gaps,
    scores,
)
from olviz.kit.cache import cached
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, line, rounds_axis
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.style import DOTTED, MUTED, Style, learner_style
from olviz.kit.drawing.thinning import held_rounds, peaks
from olviz.kit.runs import LOSS, cached_run, divergences
from olviz.kit.view import Shown
from olviz.parameters import Choice, Numbers, parameter
from olviz.player import markup as m
from olviz.player.marks import Labels, Mark, Points
from olviz.player.scene import Chart, Frames, Row, Scale, Scene, Text
from olviz.streams.stream import Stream
from olviz.views.invariance import findings
from olviz.views.invariance.predictions import grid, predictions
from olviz.views.invariance.reruns import WINDOW, ignores
from olviz.views.invariance.settings import LEARNERS, USUAL_LEARNERS, InvarianceView

Pairs = Sequence[tuple[Trace, Trace]]
"""For each learner, its runs before and after rescaling."""
_FLOOR, _CEILING = -20, 4
"""The powers of ten at which a difference of 0, and any very large one, are drawn."""
_MOST_LISTED = 2

_rescaled = cached(Stream.rescaled)


@dataclass(frozen=True, kw_only=True)
class AnyFactors(InvarianceView):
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
            _scene(list(zip(originals, rescaled, strict=True)), factors, context.frame),
            list(dict.fromkeys(notices + divergences(rescaled))),
            originals,
            edit=lambda frame: f"X *= {factors.tolist()}",
        )

    def _factors(self, d: int, notices: list[str]) -> Floats:
        if len(self.factors) > d:
            notices.append(f"The stream has {m.counted(d, 'feature')}. Later factors are not used.")
        if self.factors:
            return np.pad(self.factors, (0, d), constant_values=1.0)[:d]
        if self.pick == "random" and (self.stream.rescale or self.stream.scatter):
            return self.stream.factors(d)
        return picked_factors(self.pick, d, self.stream.seed)


@np.errstate(all="ignore")
def _scene(pairs: Pairs, factors: Floats, wanted: int) -> Scene:
    originals = [original for original, _ in pairs]
    stream = originals[0].stream
    rounds = held_rounds(stream.T, wanted, WINDOW * (1 + 3 * len(pairs)))
    width = min(WINDOW, stream.T)
    windows = np.maximum(rounds, width)[:, None] + np.arange(1 - width, 1)
    data: dict[str, NDArray[Any]] = {"rounds": windows}
    data |= {"left": windows[:, 0] - 0.7, "right": windows[:, -1] + 0.7}

    # A sign alone is no change of size, so it cannot make a feature matter.
    resized = np.flatnonzero(np.abs(factors) != 1).tolist()
    x, sketches, found, partings = Scale("left", "right", "round"), [], [], set()
    for original, rescaled in pairs:
        key, comparison = original.learner.key, compare(original, rescaled)
        ignored, diverged = ignores(original, resized), bool(rescaled.diverged_at)
        found.append(findings.finding(comparison, ignored=ignored, diverged=diverged))
        partings |= {comparison.parted} - {0}
        after = scores(rescaled)[windows - 1]
        sketch, columns = predictions(original, x, "rounds", f"{key}_before", after)
        sketches.append(sketch)
        data |= {**columns, **findings.comparison_columns(key, [comparison] * len(rounds))}
        data[f"{key}_before"] = scores(original)[windows - 1]
        data[f"{key}_finding"] = np.full(len(rounds), found[-1])

    done, subject = _in_words(stream, factors)
    losses = [mean_loss(rescaled) for _, rescaled in pairs]
    conclusion = findings.conclusion(originals, found, losses, subject)
    return Scene(
        headline=f"{done}, {conclusion if subject else 'the stream is <b>as it was</b>'}.",
        question=f"{done}, whose predictions will change?",
        stage=Row([grid(sketches), _differences(pairs)]),
        more=[_verdicts(pairs)],
        frames=Frames(
            name="round",
            count=stream.T,
            held=rounds,
            start=stream.T,
            speed=10,
            events={"Two runs part": np.array(sorted(partings))} if partings else {},
        ),
        data=data,
        words=findings.WORDS,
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


def _differences(pairs: Pairs) -> Chart:
    marks: list[Mark] = []
    for original, rescaled in pairs:
        gaps = relative_gaps(original, rescaled)[: max(original.finite_rounds, 1)]
        kept, style = peaks(gaps, 120), learner_style(original.learner)
        powers = np.log10(gaps[kept]).clip(_FLOOR + 1, _CEILING) - (gaps[kept] == 0)
        marks.append(
            Points(x=(kept + 1).tolist(), y=powers, color=style.color, symbol=style.symbol, size=6,
                   name=original.learner.label, outcome=True)
        )  # fmt: skip
    T, limit = pairs[0][0].stream.T, float(np.log10(TOLERANCE))
    level = line([limit, limit], Style(MUTED, DOTTED), x=[0, T + 1], width=2, hoverinfo="skip",
                 hovertemplate=None)  # fmt: skip
    marks += [
        Labels(x=1, y=limit, text=["↑ different"], anchor="start", dx=4, dy=15),
        Labels(x=1, y=limit, text=["↓ equal to rounding"], anchor="start", dx=4, dy=-15),
    ]
    ticks = {float(power): m.number(10.0**power) for power in range(_FLOOR, _CEILING, 4)}
    ticks |= {_FLOOR: "0", _CEILING: "≥ 1e4"}
    y = Axis("relative difference (log scale)", range=(_FLOOR - 1, _CEILING + 1), ticks=ticks)
    title = "The change in each round"
    return chart(title, [level], rounds_axis(T), y, marks=marks, cursor="at", name="differences")


def _verdicts(pairs: Pairs) -> Text:
    rows = [
        [
            findings.named(original),
            m.outcome(f"{m.number(mean_loss(original))} → {m.number(mean_loss(rescaled))}"),
            m.outcome(f"«{original.learner.key}_gap:2»"),
            findings.finding_slot(original.learner.key),
        ]
        for original, rescaled in pairs
    ]
    header = ["", "mean loss", "largest difference", "predictions"]
    return Text(m.table(header, rows) + findings.METHOD, name="verdicts")
