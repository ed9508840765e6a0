"""The sentences and the table that go with the loss against the rate."""

from collections.abc import Sequence

import numpy as np

from olviz.experiments.sweeps import Tuning
from olviz.kit.drawing.spread import listed, named, wide_table
from olviz.player import markup as m

_NEAR = 1.25
"""A rate is good enough if its loss is within this factor of the learner's least."""
_SYMBOLS = {"eta": "η", "epsilon": "ε"}

NOTES = m.paragraph(
    "Drag across the first chart to choose a rate. Lines are means over the seeds, and bands reach "
    "from the least run to the greatest. An arrow at the edge is a loss off the scale, and “no "
    "learning” always predicts 0. A run has diverged once its numbers pass about 1e308. Pin a run "
    "to keep it in sight while you change anything else."
) + m.paragraph(
    "The best rate is found with hindsight, on the very rounds that score it. "
    f"{m.link('Compare', '/compare')} chooses rates on a first part, and scores on the rest."
)


def symbols(tunings: Sequence[Tuning]) -> str:
    """Markup: what these learners call their rates, such as "η or C"."""
    names = [str(tuning.learner.tuned) for tuning in tunings if tuning.has_rate] or ["eta"]
    return m.escape(listed([_SYMBOLS.get(name, name) for name in dict.fromkeys(names)], "or"))


def at_this_rate(tunings: Sequence[Tuning]) -> str:
    """The best learner at the frame's rate, and the best of those that have no rate."""
    rated = [tuning for tuning in tunings if tuning.has_rate]
    sentences = []
    if rated:
        leader = "".join(m.when(f"leader={n}", named(t.learner)) for n, t in enumerate(tunings))
        scores = "has a mean loss of" if len(rated) == 1 else "leads with a loss of"
        sentences.append(
            f"At {symbols(tunings)} = <b>«value»</b>, "
            + m.when("finite", f"{leader} {scores} <b>«least»</b>.")
            + m.when("!finite", "no run stays finite.")
        )
    if free := [tuning for tuning in tunings if not tuning.has_rate]:
        best = min(free, key=lambda tuning: tuning.least_loss)
        loss = best.least_loss
        gets = f"gets <b>{m.number(loss)}</b>" if np.isfinite(loss) else "diverges"
        sentences.append(f"With no rate, {named(best.learner)} {gets}.")
    return " ".join(sentences)


def is_unchanged(new: Tuning, old: Tuning) -> bool:
    """Whether a learner is scale-invariant, and has the same losses at the rates tried in both."""
    shared, here, there = np.intersect1d(new.values, old.values, return_indices=True)
    same = np.allclose(new.losses[here], old.losses[there], rtol=1e-6, atol=0, equal_nan=True)
    return new.learner.scale_invariant and bool(shared.size) and same


def has_moved(new: Tuning, old: Tuning) -> bool:
    """Whether the best rate differs by a step of the coarser sweep, or more."""
    finite = np.isfinite([new.least_loss, old.least_loss]).all()
    if not (new.has_rate and finite) or is_unchanged(new, old):
        return False
    step = max(np.diff(np.log(t.values)).min(initial=np.inf) for t in (new, old))
    return bool(abs(np.log(new.best_value) - np.log(old.best_value)) > 0.999 * step)


def what_moved(tunings: Sequence[Tuning], before: Sequence[Tuning]) -> str:
    """What a rescaling did to the first best rate that it moved, and whom it left alone."""
    pairs = list(zip(tunings, before, strict=True))
    moved = [(new, old) for new, old in pairs if has_moved(new, old)]
    if not moved:
        return at_this_rate(tunings)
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
    return m.number(tuning.best_value) + (beyond if tuning.at_edge else "")


def table(tunings: Sequence[Tuning], before: Sequence[Tuning]) -> str:
    rows = [
        ["mean loss at «value»", *map(_loss_now, tunings)],
        ["least run to greatest", *map(_spread_now, tunings)],
        ["at its best", *(m.outcome(_at_its_best(tuning)) for tuning in tunings)],
        [f"within {_NEAR - 1:.0%} of that", *(m.outcome(_good_rates(t)) for t in tunings)],
    ]
    if before:
        rows.append(["at its best before rescaling", *map(_at_its_best, before)])
    header = [f"{named(t.learner)} {m.button('pin', 'hold', t.learner.key)}" for t in tunings]
    return wide_table(["", *header], rows)


def _loss_now(tuning: Tuning) -> str:
    key = tuning.learner.key
    states = (f"«loss_{key}»", "diverged", "not allowed")
    return m.outcome("".join(m.when(f"state_{key}={n}", text) for n, text in enumerate(states)))


def _spread_now(tuning: Tuning) -> str:
    key = tuning.learner.key
    return m.when(f"state_{key}=0|1", m.outcome(f"«loss_{key}_least» to «loss_{key}_most»"))


def _at_its_best(tuning: Tuning) -> str:
    if not np.isfinite(tuning.least_loss):
        return "no finite run"
    rate = f"at {_best_rate(tuning)}" if tuning.has_rate else "with no rate"
    return f"{m.number(tuning.least_loss)} {rate}"


def _good_rates(tuning: Tuning) -> str:
    limit = tuning.least_loss + (_NEAR - 1) * abs(tuning.least_loss)
    good = tuning.values[np.isfinite(tuning.losses) & (tuning.losses <= limit)]
    return f"{m.number(good[0])} to {m.number(good[-1])}" if good.size and tuning.has_rate else ""
