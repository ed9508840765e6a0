"""The ScInOL paper's toy experiment: 21 Gaussian features, each twice the size of the last."""

import math
from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.experiments.parallel import parallel_map
from olviz.experiments.rate_grid import LINEUP, RATES, Scores, grouped_scores, score
from olviz.experiments.sweeps import at_each_rate, part_of, sweep
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.streams.generators import TOY_SCALES, generate, toy_test_examples
from olviz.streams.stream import Stream
from olviz.theory.hindsight.threads import one_blas_thread

ROUNDS, TEST_EXAMPLES = 5_000, 100_000
TIMES = np.array([50, 100, 250, *range(500, ROUNDS + 1, 250)])
SAMPLED_TIMES = np.array([500, 1_000, 2_500, ROUNDS])
"""Scoring on a sample is slow, so it is done only where the authors' figures stand."""

# Gauss–Legendre nodes and weights on [−1, 1].
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)
_erf = np.vectorize(math.erf, otypes=[float])


def expected_scores(weights: Floats, u: Floats) -> Floats:
    """The loss and the accuracy that rows of weights get on endless fresh examples: (rows, 2).

    The score a = w·x and the true one b = u·x are jointly Gaussian, and P(y = 1) = σ(b). So
    - the loss is E max(a, 0) + E ln(1 + e^−|a|) − E aσ(b), where E aσ(b) = cov(a, b) E σ′(b);
    - the accuracy is ½ + 2E[(σ(b) − ½)(P(a > 0 | b) − ½)].

    >>> u = 1 / TOY_SCALES
    >>> expected_scores(np.array([0 * u, u]), u).round(3).tolist()
    [[0.693, 0.5], [0.26, 0.886]]
    """
    with np.errstate(all="ignore"):
        w, v = weights * TOY_SCALES, u * TOY_SCALES
        deviation, covariance = np.hypot.reduce(w, axis=1)[:, None], (w @ v)[:, None]
        z, mass = _half_normal(np.minimum(8.0, 36.0 / deviation))  # e^−36 is below rounding
        bend = (mass * np.log1p(np.exp(-deviation * z))).sum(axis=1)
        z, mass = _half_normal(np.array(8.0))
        p = 1 / (1 + np.exp(-np.linalg.norm(v) * z))
        loss = (deviation / np.sqrt(2 * np.pi) - covariance * (mass @ (p * (1 - p))))[:, 0] + bend
        rho = np.nan_to_num(covariance / deviation / np.linalg.norm(v)).clip(-1, 1)
        accuracy = 0.5 + _erf(z * rho / np.sqrt(2 - 2 * rho**2)) @ (mass * (p - 0.5))
    return np.where(np.isfinite(loss), [loss, accuracy], [[np.inf], [np.nan]]).T


def _half_normal(reach: Floats) -> tuple[Floats, Floats]:
    """Points and masses to integrate a function of |z|, for z ~ N(0, 1), from 0 to `reach`."""
    z = reach * (_NODES + 1) / 2
    return z, reach * _WEIGHTS / 2 * np.sqrt(2 / np.pi) * np.exp(-z * z / 2)


def best_possible() -> float:
    """The expected loss of the weights that make the labels."""
    return float(expected_scores(1 / TOY_SCALES[None], 1 / TOY_SCALES)[0, 0])


def toy_stream(seed: int) -> Stream:
    return generate("toy", rounds=ROUNDS, seed=seed)


def toy_experiment(
    lineup: Sequence[Learner] = LINEUP,
    seeds: Sequence[int] = range(10),
    *,
    sampled: bool = False,
    progress: Progress = silent,
) -> list[Scores]:
    """One run a seed. `sampled` scores on 100,000 fresh examples, and not by their expectation."""
    times, streams = SAMPLED_TIMES if sampled else TIMES, [toy_stream(seed) for seed in seeds]
    weights = sweep(
        at_each_rate(lineup, RATES),
        streams,
        summary=lambda trace: trace.inspect(times, ["w_after"])["w_after"],
        progress=part_of(progress, 0, 2),
    )

    def scores(n: int) -> Floats:
        """Of all learners' weights at all times in run n."""
        rows, u = np.concatenate(weights[:, n]), streams[n].true_weights
        assert u is not None
        found = _sampled_scores(rows, seeds[n]) if sampled else expected_scores(rows, u)
        return found.reshape(-1, len(times), 2)

    with one_blas_thread():
        runs = parallel_map(
            scores, range(len(seeds)), progress=part_of(progress, 1, 2), words="Scoring the runs"
        )
    return grouped_scores(lineup, np.stack(runs, axis=1))


def _sampled_scores(weights: Floats, seed: int) -> Floats:
    test, found = toy_test_examples(rounds=TEST_EXAMPLES, seed=seed), []
    for w in weights:
        stop_if_abandoned()
        found.append(score(w, test))
    return np.array(found)
