"""Running a learner again on a changed stream, and keeping only the few numbers that are drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace, run
from olviz.experiments.verdicts import Comparison, compare, mean_loss, scores
from olviz.kit.runs import cached_for_run
from olviz.progress import Progress, stop_if_abandoned
from olviz.streams.blocks import table
from olviz.streams.stream import Stream
from olviz.views.invariance.changes import Change, with_features

WINDOW = 20
"""So many rounds' predictions are drawn at a time."""
NEGLIGIBLE = 1e-6
"""A learner ignores features if setting them to 0 changes no prediction by more than this share."""


@dataclass(frozen=True)
class Rerun:
    """One learner's run on a changed stream."""

    comparison: Comparison
    same_stream: bool
    """Whether the change left every number as it was, as a factor of 1 does."""
    loss: float
    diverged_at: int
    """0 if it did not."""
    scores: Floats
    """Its last WINDOW predictions."""
    weights: Floats
    """Its final weights (for the first class of K), back in the original units."""
    offset: float


def reruns(original: Trace, change: Change, progress: Progress) -> list[Rerun]:
    """The run again under every amount of the change.

    Each learner's are cached apart, so a new rate for one does not run the others again.
    """
    stream = original.stream

    @np.errstate(all="ignore")
    def rerun(amount: float) -> Rerun:
        trace = again(original, change.apply(stream, amount))
        w = first_class(trace.final_weights) * (np.nan if trace.diverged_at else 1.0)
        return Rerun(
            compare(original, trace),
            np.array_equal(trace.stream.X, stream.X),
            mean_loss(trace),
            trace.diverged_at or 0,
            scores(trace)[-WINDOW:].copy(),
            *change.undo(w, stream, amount),
        )

    amounts = with_progress(change.amounts, f"Running {original.learner.label} again", progress)
    return cached_for_run(original, (reruns, change), lambda: list(map(rerun, amounts)))


def ignores(original: Trace, features: Sequence[int], within: float = NEGLIGIBLE) -> bool:
    """Whether the run would be all but the same if these features were always 0.

    Rescaling such features changes nothing either, which says nothing about invariance.
    """
    stream, kept = original.stream, np.ones(original.stream.d)
    kept[list(features)] = 0

    def gap() -> float:
        X = table(stream.T, stream.d, lambda rows: stream.X[rows] * kept)
        return compare(original, again(original, with_features(stream, X))).gap

    return bool(features) and cached_for_run(original, (ignores, *features), gap) <= within


def again(original: Trace, stream: Stream) -> Trace:
    """The same learner, seed and loss on another stream."""
    return run(original.learner, stream, original.seed, original.loss)


def with_progress(amounts: Floats | Ints, words: str, progress: Progress) -> Iterator[float]:
    """The amounts one by one, reporting how many are done."""
    for n, amount in enumerate(amounts):
        stop_if_abandoned()
        progress(n / len(amounts), words)
        yield float(amount)


def first_class(values: Floats) -> Floats:
    """(d,) from (d,) or (d, K)."""
    return values[:, 0] if values.ndim == 2 else values
