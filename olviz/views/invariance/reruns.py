"""Running a learner again on a changed stream, and keeping only the few numbers that are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.kit.runs import cached_for_run
from olviz.progress import Progress
from olviz.views.invariance.changes import Change
from olviz.views.invariance.findings import Finding, again, finding
from olviz.views.invariance.predictions import WINDOW, scores


@dataclass(frozen=True)
class Rerun:
    """One learner's run on a changed stream."""

    finding: Finding
    scores: Floats
    """Its last WINDOW predictions."""
    weights: Floats
    """Its final weights (for the first class of K), back in the original units."""
    offset: float


def reruns(original: Trace, change: Change, progress: Progress) -> list[Rerun]:
    """The run again under every amount of the change.

    Each learner's are cached apart, so a new rate for one does not run the others again.
    """

    @np.errstate(all="ignore")
    def rerun(amount: float) -> Rerun:
        trace = again(original, change.apply(amount))
        w = first_class(trace.final_weights) * (np.nan if trace.diverged_at else 1.0)
        found = finding(original, trace, change.features)
        return Rerun(found, scores(trace)[-WINDOW:].copy(), *change.undo(w, amount))

    amounts = with_progress(change.amounts, f"Running {original.learner.label} again", progress)
    key = (reruns, type(change), change.feature, change.decades)
    return cached_for_run(original, key, lambda: list(map(rerun, amounts)))


def with_progress(amounts: Floats | Ints, words: str, progress: Progress) -> Iterator[float]:
    """The amounts one by one, reporting how many are done."""
    for n, amount in enumerate(amounts):
        progress(n / len(amounts), words)
        yield float(amount)


def first_class(values: Floats) -> Floats:
    """(d,) from (d,) or (d, K)."""
    return values[:, 0] if values.ndim == 2 else values
