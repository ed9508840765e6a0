"""Appendix A of the ScInOL paper: OGD with the rates that only hindsight gives.

OGD's bound Σ uᵢ²/2ηᵢ + ηᵢSᵢ²/2 is least at ηᵢ = |uᵢ|/Sᵢ, where it is Σ|uᵢ|Sᵢ and free of units.
But u is known only at the end, and so is Sᵢ² = Σ(gxᵢ)².
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import run
from olviz.errors import InputError
from olviz.experiments.sweeps import check_work, learning_curve, part_of, work
from olviz.learners.ogd import OGD
from olviz.learners.scinol2 import ScInOL2
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.streams.stream import Stream
from olviz.streams.transforms import column_norms
from olviz.theory.comparators import best_comparator
from olviz.theory.regret import regret

_REFINEMENTS = 5
_COST = 200
"""Very roughly, the runs that finding u and the bounds costs as much as."""


def hindsight_ogd(stream: Stream, u: Floats, loss: str | None = None) -> OGD:
    """OGD with ηᵢ = |uᵢ|/Sᵢ. With several classes, both are norms over the classes.

    S depends on the run, and so on the rates. Starting from |g| = 1, each of a few runs takes its
    rates from the S of the one before.

    >>> hindsight_ogd(Stream([[3], [4]], [30, 40]), np.array([10.0])).rates
    (2.0,)
    """
    size = np.hypot.reduce(np.abs(u).reshape(stream.d, -1), axis=1)
    learner = _with_rates(size, column_norms(stream))
    for _ in range(_REFINEMENTS):
        stop_if_abandoned()
        g = np.linalg.norm(run(learner, stream, loss=loss).gradients.reshape(stream.T, -1), axis=1)
        S = column_norms(Stream(np.nan_to_num(g)[:, None] * stream.X, stream.y))
        learner, before = _with_rates(size, S), learner
        if np.allclose(learner.rates, before.rates, rtol=1e-3, atol=0):
            break
    return learner


def _with_rates(size: Floats, S: Floats) -> OGD:
    try:
        with np.errstate(over="raise", under="raise"):
            rates = np.divide(size, S, out=np.zeros_like(S), where=S > 0)
    except FloatingPointError as error:
        raise InputError(
            "A rate goes as 1/x², so for features of this size it is outside the range of "
            "floating-point numbers. Bring the features between about 1e-150 and 1e150."
        ) from error
    return OGD(eta=1.0, rates=tuple(rates))


@dataclass(frozen=True)
class HindsightRuns:
    """OGD with hindsight's rates, and ScInOL₂, on each of a few streams."""

    rates: Floats
    """(streams, d)"""
    curves: Floats
    """The mean loss so far: (2 learners, streams, sampled rounds)."""
    regrets: Floats
    """After the last round, against the best u of that stream: (2 learners, streams)."""
    bounds: Floats
    """The same shape. NaN where no bound applies."""
    note: str
    """What a reader should know about u."""


def hindsight_runs(
    streams: Sequence[Stream], loss: str, *, progress: Progress = silent
) -> HindsightRuns:
    """On each stream, find the best u and its rates, and run both learners."""
    check_work(work([OGD()], streams[0]) * _COST * len(streams))
    rates, curves, regrets, bounds = [], [], [], []
    for n, stream in enumerate(streams):
        progress(n / len(streams), f"Seed {n + 1} of {len(streams)}: finding the best weights")
        u = best_comparator(stream, loss, progress=part_of(progress, n, len(streams)))
        ogd = hindsight_ogd(stream, u.weights, loss)
        reports = [regret(run(learner, stream, loss=loss), u) for learner in (ogd, ScInOL2())]
        rates.append(ogd.rates)
        curves.append([learning_curve(report.trace) for report in reports])
        regrets.append([report.regret[-1] for report in reports])
        bounds.append([np.nan if report.bound is None else report.bound[-1] for report in reports])
    return HindsightRuns(
        np.array(rates), np.swapaxes(curves, 0, 1), np.array(regrets).T, np.array(bounds).T, u.note
    )
