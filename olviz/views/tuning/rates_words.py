"""The sentences and the table that go with the loss against the rate."""

from collections.abc import Sequence

import numpy as np

from olviz.experiments.sweeps import Tuning, rate_symbol
from olviz.kit.drawing.names import named
from olviz.kit.drawing.tunings import best_without_rate, leader, results_table
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.wording import listed

NOTES = Text(
    m.paragraph(
        "Lines are means over the seeds, and bands reach from the least run to the greatest. An "
        "arrow at the edge is a loss off the scale, and “no learning” always predicts 0. Pin a run "
        "to keep it in sight while you change anything else. The best rate is found with "
        f"hindsight, on the very rounds that score it. {m.link('Compare', '/compare')} does not."
    ),
    "How to read this",
)


def symbols(tunings: Sequence[Tuning]) -> str:
    """Markup: what these learners call their rates, such as "η or C"."""
    names = [rate_symbol(tuning.learner) for tuning in tunings if tuning.has_rate] or ["η"]
    return m.escape(listed(list(dict.fromkeys(names)), "or"))


def at_this_rate(tunings: Sequence[Tuning]) -> str:
    """The best learner at the frame's rate, and the best of those that have no rate."""
    rated = [tuning for tuning in tunings if tuning.has_rate]
    sentences = []
    if rated:
        scores = "has a mean loss of" if len(rated) == 1 else "leads with a loss of"
        sentences.append(
            f"At {symbols(tunings)} = <b>«value»</b>, "
            + m.when("finite", f"{leader(tunings)} {scores} <b>«least»</b>.")
            + m.when("!finite", "no run stays finite.")
        )
    if best := best_without_rate(tunings):
        loss = best.least_loss
        gets = f"gets <b>{m.number(loss)}</b>" if np.isfinite(loss) else "diverges"
        sentences.append(f"With no rate, {named(best.learner)} {gets}.")
    return " ".join(sentences)


def is_unchanged(new: Tuning, old: Tuning) -> bool:
    """Whether a learner is scale-invariant, and has the same losses at the rates tried in both."""
    shared, here, there = np.intersect1d(new.rates, old.rates, return_indices=True)
    same = np.allclose(new.losses[here], old.losses[there], rtol=1e-6, atol=0, equal_nan=True)
    return new.learner.scale_invariant and bool(shared.size) and same


def has_moved(new: Tuning, old: Tuning) -> bool:
    """Whether the best rate differs by a step of the coarser sweep, or more."""
    finite = np.isfinite([new.least_loss, old.least_loss]).all()
    if not (new.has_rate and finite) or is_unchanged(new, old):
        return False
    step = max(np.diff(np.log(t.rates)).min(initial=np.inf) for t in (new, old))
    return bool(abs(np.log(new.best_rate) - np.log(old.best_rate)) > 0.999 * step)


def what_moved(tunings: Sequence[Tuning], before: Sequence[Tuning]) -> str:
    """The first best rate that a rescaling moved, and whom it left alone. Empty if none moved."""
    pairs = list(zip(tunings, before, strict=False))
    moved = [(new, old) for new, old in pairs if has_moved(new, old)]
    if not moved:
        return ""
    new, old = moved[0]
    sentence = (
        f"Rescaling moved {named(new.learner)}'s best rate from <b>{_best_rate(old)}</b> to "
        f"<b>{_best_rate(new)}</b>."
    )
    unchanged = [named(new.learner) for new, old in pairs if is_unchanged(new, old)]
    return f"{sentence} {listed(unchanged)} did not change." if unchanged else sentence


def _best_rate(tuning: Tuning) -> str:
    """At an end of the range, the best rate may lie beyond it."""
    beyond = " or more" if tuning.best else " or less"
    return m.number(tuning.best_rate) + (beyond if tuning.at_edge else "")


def table(tunings: Sequence[Tuning], before: Sequence[Tuning]) -> Text:
    """The losses at the frame's rate and at the best."""
    rows = [["at its best", *map(_at_its_best, tunings)]]
    if before:
        rows.append(["at its best before rescaling", *map(_at_its_best, before)])
    return results_table(tunings, rows)


def _at_its_best(tuning: Tuning) -> str:
    if not np.isfinite(tuning.least_loss):
        return "no finite run"
    rate = f"at {_best_rate(tuning)}" if tuning.has_rate else "with no rate"
    return f"{m.number(tuning.least_loss)} {rate}"
