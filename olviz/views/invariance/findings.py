"""What a change did to each learner's predictions, in words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from olviz.engine.trace import Trace, run
from olviz.experiments.sweeps import mean_loss
from olviz.experiments.verdicts import TOLERANCE, Cause, Comparison, Verdict, compare
from olviz.kit.drawing.names import named
from olviz.kit.runs import cached_for_run
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.streams.blocks import table
from olviz.streams.stream import Stream
from olviz.views.invariance.changes import with_features
from olviz.wording import listed

_NEGLIGIBLE = 1e-6
"""A learner ignores features if setting them to 0 changes no prediction by more than this share."""
_MOST_NAMED = 3
_METHOD = (
    "A verdict compares the predictions of every round. Their relative difference is |ŷ′ − ŷ| "
    "over |ŷ|, or over the run's median |ŷ| if that is larger. <b>Bit-identical</b>: it is always "
    f"0. <b>Equal to rounding</b>: it never passes {m.number(TOLERANCE)}. A learner <b>ignores</b> "
    f"a feature if erasing it makes a difference under {m.number(_NEGLIGIBLE)}, as when its values "
    "are tiny beside the others. Its runs then agree whether or not it is invariant."
)


class Effect(IntEnum):
    """What a change did to a run. Sentences take this order."""

    NONE = 0
    """The change left every number of the stream as it was, as a factor of 1 does."""
    SAME = 1
    IGNORED = 2
    """The runs agree, but only because the learner makes no use of the changed features."""
    PARTED = 3
    """The runs differ, but only because of rounding errors."""
    DIFFERENT = 4
    DIVERGED = 5


@dataclass(frozen=True)
class Finding:
    """One learner's run after a change, against its run before."""

    effect: Effect
    comparison: Comparison
    loss: float
    """The mean loss after the change."""
    verdict: str
    """Two or three words, said of its predictions."""
    since: str = ""
    """From when they differ, and why."""


def finding(original: Trace, changed: Trace, features: Sequence[int]) -> Finding:
    """Compare two runs on streams that differ in these features."""
    comparison, loss = compare(original, changed), mean_loss(changed)
    if np.array_equal(original.stream.X, changed.stream.X):
        return Finding(Effect.NONE, comparison, loss, "bit-identical")
    if changed.diverged_at:
        since = f"in round {changed.diverged_at:,}"
        return Finding(Effect.DIVERGED, comparison, loss, "diverged", since)
    if comparison.verdict == Verdict.DIFFERENT:
        by_rounding = comparison.cause in (Cause.KINK, Cause.GROWTH)
        effect = Effect.PARTED if by_rounding else Effect.DIFFERENT
        return Finding(effect, comparison, loss, "different", comparison.parting)
    if ignores(original, features):
        return Finding(Effect.IGNORED, comparison, loss, "no test: it ignores the changed data")
    verdict = "bit-identical" if comparison.verdict == Verdict.IDENTICAL else "equal to rounding"
    return Finding(Effect.SAME, comparison, loss, verdict)


def again(original: Trace, stream: Stream) -> Trace:
    """The same learner, seed and loss on another stream."""
    return run(original.learner, stream, original.seed, original.loss)


def ignores(original: Trace, features: Sequence[int], within: float = _NEGLIGIBLE) -> bool:
    """Whether the run would be all but the same if these features were always 0.

    Rescaling such features changes nothing either, which says nothing about invariance.
    """
    stream = original.stream

    def gap() -> float:
        X = table(stream.T, stream.d, lambda rows: stream.X[rows])
        X[:, features] = 0
        return compare(original, again(original, with_features(stream, X))).gap

    return bool(features) and cached_for_run(original, (ignores, *features), gap) <= within


def conclusion(originals: Sequence[Trace], findings: Sequence[Finding], changed: str) -> str:
    """Markup: who predicts the same after a change, and who not. `changed` names the features."""
    groups: dict[Effect, list[Trace]] = defaultdict(list)
    for original, found in zip(originals, findings, strict=True):
        groups[found.effect].append(original)
    if Effect.NONE in groups:
        return "the stream is <b>as it was</b>"
    clauses = []
    for effect, members in sorted(groups.items()):
        who, s = names(members), "s" if len(members) == 1 else ""
        clause = {
            Effect.SAME: f"{who} predict{s} <b>the same</b>",
            Effect.IGNORED: f"{who} <b>ignore{s}</b> {changed} before and after",
            Effect.PARTED: f"{who} differ{s} <b>through rounding errors</b>",
            Effect.DIFFERENT: f"{who} predict{s} <b>differently</b> than before",
            Effect.DIVERGED: f"{who} <b>diverge{s}</b>",
        }[effect]
        if effect == Effect.DIFFERENT and len(members) == 1:
            before = m.number(mean_loss(members[0]))
            after = m.number(findings[originals.index(members[0])].loss)
            if before != after:
                clause = f"{who}'s loss goes from {before} to <b>{after}</b>"
        clauses.append(clause)
    contrast = len(groups) == 2 and Effect.SAME in groups and Effect.IGNORED not in groups
    return (", but " if contrast else "; ").join(clauses)


def names(traces: Sequence[Trace]) -> str:
    """Markup: the learners' names or, of many, their number."""
    if len(traces) > _MOST_NAMED:
        return f"{len(traces)} learners"
    return listed([named(trace.learner) for trace in traces])


def by_frame(texts: Sequence[str]) -> str:
    """Markup that shows each frame's own text. A single text serves all frames.

    >>> by_frame(["up", "down", "up"])
    '<span data-when="at=1|3">up</span><span data-when="at=2">down</span>'
    """
    frames = defaultdict(list)
    for at, text in enumerate(texts, 1):
        frames[text].append(str(at))
    if len(frames) == 1:
        return texts[0]
    return "".join(m.when(f"at={'|'.join(ats)}", text) for text, ats in frames.items())


def verdicts(originals: Sequence[Trace], findings: Sequence[Sequence[Finding]]) -> Text:
    """The panel "verdicts". Each learner has a finding for each frame, or one for all."""
    rows = []
    for original, own in zip(originals, findings, strict=True):
        cells = (
            [m.number(found.loss, 6) for found in own],
            [m.number(found.comparison.gap, 2) for found in own],
            [f"<b>{found.verdict}</b> {found.since}" for found in own],
        )
        before = [named(original.learner), m.number(mean_loss(original), 6)]
        rows.append([*before, *(m.outcome(by_frame(texts)) for texts in cells)])
    header = ["", "mean loss before", "after", "largest relative difference", "predictions"]
    return Text(m.table(header, rows) + m.aside(_METHOD), "The verdicts in full", name="verdicts")
