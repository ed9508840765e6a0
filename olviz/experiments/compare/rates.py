"""Choosing a learner's rate on rows that will not score it."""

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.experiments import sweeps
from olviz.progress import Progress, silent
from olviz.streams.stream import Stream

MOST_ROWS = 20_000
"""More rows than this would cost much, and change the choice little."""


def guesses(scores: Floats, task: str) -> Floats:
    """Scores as predictions of y: themselves, or a class. A tie goes to the first class.

    >>> guesses(np.array([0.3, 0.0, np.nan]), "binary").tolist()
    [1.0, -1.0, nan]
    """
    if task == "regression":
        return scores
    if task == "binary":
        return np.where(scores == 0, -1.0, np.sign(scores))
    return np.where(np.isnan(scores).any(axis=1), np.nan, scores.argmax(axis=1))


@np.errstate(all="ignore")
def errors_of(predictions: Floats, y: Floats, task: str) -> Floats:
    """Each prediction's absolute error or, for classes, 1 if it is a mistake."""
    misses: Floats = np.abs(predictions - y)
    return misses if task == "regression" else np.sign(misses)


def with_best_rate(learner: Learner, stream: Stream, progress: Progress = silent) -> Learner:
    """The learner at the rate with the least error on this stream, or as it is if it has no rate.

    The rates tried suit the stream's units. Its own is among them.
    """
    if not sweeps.has_rate(learner):
        return learner
    low, high = sweeps.likely_rates(stream)
    # A scale-invariant learner's rate is in the units of the target, whatever the features' are.
    target = float(np.clip(np.abs(stream.y).max() or 1.0, 1e-290, 1e290))
    rates = sweeps.ladder(min(low, target / 1e4), max(high, target * 100))
    tried = [learner, *filter(None, (sweeps.tuned_to(learner, rate) for rate in rates))]
    found = sweeps.sweep(tried, [stream], summary=_error_and_loss, progress=progress)
    errors, losses = found[:, 0].T
    return tried[int(np.lexsort([losses, errors])[0])]


def _error_and_loss(trace: Trace) -> Floats:
    """The loss settles ties, which are common among counts of mistakes."""
    if trace.diverged_at:
        return np.array([np.inf, np.inf])
    y, task = trace.stream.y, trace.stream.task
    errors = errors_of(guesses(trace.predictions, task), y, task)
    return np.array([sweeps.mean_of(errors), sweeps.mean_loss(trace)])
