"""What a change did to each learner's predictions, in words."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from olviz.arrays import Ints
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import TOLERANCE, Cause, Comparison, Verdict, mean_loss
from olviz.kit.drawing.partings import CAUSES
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.player.scene import Columns
from olviz.views.invariance.reruns import NEGLIGIBLE


class Finding(IntEnum):
    """A `Verdict`, with the cases set apart that would mislead. Sentences take this order."""

    IDENTICAL = 0
    ROUNDING = 1
    IGNORED = 2
    """The runs agree, but only because the learner makes no use of the changed features."""
    PARTED = 3
    """The runs differ, but only because of rounding errors."""
    DIFFERENT = 4
    DIVERGED = 5


WORDS = {
    "findings": (
        "bit-identical",
        "equal to rounding",
        "no test: it ignores the changed data",
        "different",
        "different",
        "diverged",
    )
}
"""For `Scene.words`: each `Finding`, said of a learner's predictions."""
METHOD = m.aside(
    "A verdict compares the predictions of every round. Their relative difference is |ŷ′ − ŷ| "
    "over |ŷ|, or over the run's median |ŷ| if that is larger. <b>Bit-identical</b>: it is always "
    f"0. <b>Equal to rounding</b>: it never passes {m.number(TOLERANCE)}. A learner <b>ignores</b> "
    f"a feature if erasing it makes a difference under {m.number(NEGLIGIBLE)}, as when its values "
    "are tiny beside the others. Its runs then agree whether or not it is invariant."
)
_MOST_NAMED = 3


def finding(comparison: Comparison, *, ignored: bool, diverged: bool) -> Finding:
    """`ignored` is what `reruns.ignores` says of the changed features."""
    if diverged:
        return Finding.DIVERGED
    if comparison.verdict != Verdict.DIFFERENT:
        return Finding.IGNORED if ignored else Finding(comparison.verdict)
    return Finding.PARTED if comparison.cause in (Cause.KINK, Cause.GROWTH) else Finding.DIFFERENT


def conclusion(
    originals: Sequence[Trace], findings: Sequence[Finding], losses: Sequence[float], changed: str
) -> str:
    """Markup: who predicts the same after a change, and who does not.

    `losses` are the mean losses after it, and `changed` is markup that names the features.
    """
    groups: dict[Finding, list[int]] = {}
    for n, found in enumerate(findings):
        groups.setdefault(max(found, Finding.ROUNDING), []).append(n)
    clauses = []
    for found, members in sorted(groups.items()):
        who, s = listed([originals[n] for n in members]), "s" * (len(members) == 1)
        clause = {
            Finding.ROUNDING: f"{who} predict{s} <b>the same</b>",
            Finding.IGNORED: f"{who} <b>ignore{s}</b> {changed} before and after",
            Finding.PARTED: f"{who} differ{s} <b>through rounding errors</b>",
            Finding.DIFFERENT: f"{who} predict{s} <b>differently</b>",
            Finding.DIVERGED: f"{who} <b>diverge{s}</b>",
        }[found]
        before, after = m.number(mean_loss(originals[members[0]])), m.number(losses[members[0]])
        if found == Finding.DIFFERENT and len(members) == 1 and before != after:
            clause = f"{who}'s loss goes from {before} to <b>{after}</b>"
        clauses.append(clause)
    contrast = len(groups) == 2 and Finding.ROUNDING in groups and Finding.IGNORED not in groups
    return (", but " if contrast else "; ").join(clauses)


def named(trace: Trace) -> str:
    """Markup: the learner's name in its colour."""
    return m.tint(m.escape(trace.learner.label), learner_style(trace.learner).color)


def listed(traces: Sequence[Trace]) -> str:
    """Markup: the learners' names or, of many, their number."""
    if len(traces) > _MOST_NAMED:
        return f"{len(traces)} learners"
    *others, last = map(named, traces)
    return f"{', '.join(others)} and {last}" if others else last


def by_frame(sentences: Sequence[str]) -> tuple[str, Ints]:
    """Markup that shows each frame's own sentence, and the column "sentence" that it needs.

    >>> by_frame(["up", "down", "up"])[1].tolist()
    [0, 1, 0]
    """
    distinct = list(dict.fromkeys(sentences))
    markup = "".join(m.when(f"sentence={n}", sentence) for n, sentence in enumerate(distinct))
    return markup, np.array([distinct.index(sentence) for sentence in sentences])


def comparison_columns(key: str, comparisons: Sequence[Comparison]) -> Columns:
    """The columns "<key>_verdict", "_gap", "_cause" and "_parted", from one comparison a frame."""
    return {
        f"{key}_{name}": np.array([getattr(comparison, name) for comparison in comparisons])
        for name in ("verdict", "gap", "cause", "parted")
    }


def finding_slot(key: str) -> str:
    """Markup: the column "<key>_finding" in words, and when and why the runs parted."""
    why = (
        m.when(f"{key}_cause={cause.value}", words.format(f"«{key}_parted:int»"))
        for cause, words in CAUSES.items()
    )
    parted = m.when(f"!{key}_finding={Finding.DIVERGED.value}", "".join(why))
    return m.outcome(f"<b>«{key}_finding:findings»</b> {parted}")
