"""Choosing a learner's rate on rows that will not score it."""

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.experiments.sweeps import ladder, likely_rates, needs_tuning, sweep, tuned_to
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
        signs: Floats = np.sign(scores) - (scores == 0)
        return signs
    return np.where(np.isnan(scores).any(axis=1), np.nan, scores.argmax(axis=1))


def with_best_rate(learner: Learner, stream: Stream, progress: Progress = silent) -> Learner:
    """The learner at the rate with the least error on this stream, or as it is if it has no rate.

    The rates tried suit the stream's units. Its own is among them.
    """
    if not needs_tuning(learner):
        return learner
    low, high = likely_rates(stream)
    # A scale-invariant learner's rate is in the units of the target, whatever the features' are.
    target = float(np.clip(np.abs(stream.y).max() or 1.0, 1e-290, 1e290))
    rates = ladder(min(low, target / 1e4), max(high, target * 100))
    tried = [learner, *filter(None, (tuned_to(learner, rate) for rate in rates))]
    errors, losses = sweep(tried, [stream], summary=_error_and_loss, progress=progress)[:, 0].T
    return tried[int(np.lexsort([losses, errors])[0])]


def _error_and_loss(trace: Trace) -> Floats:
    """The loss settles ties, which are common among counts of mistakes."""
    stream = trace.stream
    if trace.diverged_at:
        return np.array([np.inf, np.inf])
    with np.errstate(over="ignore"):
        misses = np.abs(guesses(trace.predictions, stream.task) - stream.y)
        errors = misses if stream.task == "regression" else misses > 0
        return np.array([errors.mean(), trace.losses.mean()])
