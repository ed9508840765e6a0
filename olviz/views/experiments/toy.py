"""The ScInOL paper's toy experiment: 21 Gaussian features, each twice the size of the last."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import Learner
from olviz.experiments.parallel import parallel_map
from olviz.experiments.rate_grid import (
    LINEUP,
    RateGrid,
    at_all_rates,
    entries,
    machine_for,
    score,
    weights_after,
)
from olviz.experiments.sweeps import check_work, part_of, work
from olviz.learners.adagrad import AdaGrad
from olviz.learners.adam import Adam
from olviz.learners.nag import NAG
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.progress import Progress, silent
from olviz.streams.generators import TOY_SCALES, generate, toy_test_examples
from olviz.streams.stream import Stream
from olviz.theory.hindsight.threads import one_blas_thread

ROUNDS, TEST_EXAMPLES = 5_000, 100_000
TIMES = np.array([50, 100, 250, *range(500, ROUNDS + 1, 250)])
SAMPLED_TIMES = np.array([500, 1_000, 2_500, ROUNDS])
"""Scoring on a sample is slow, so it is done only where the authors' figures stand."""

CREDIT = (
    "Kempka, Kotłowski and Warmuth (ICML 2019), from artificial_new.csv in their repository, "
    "mihahauke/scinol_icml2019"
)
PUBLISHED: dict[Learner, dict[int, float]] = {
    ScInOL1(): {500: 0.6827, 1_000: 0.6786, 2_500: 0.6586, 5_000: 0.5970},
    ScInOL2(): {500: 0.4663, 1_000: 0.4024, 2_500: 0.3205, 5_000: 0.2909},
    OGD(eta=0.001, decay=True): {5_000: 3.08},
    AdaGrad(eta=0.01): {5_000: 0.542},
    Adam(eta=0.001): {5_000: 0.794},
    NAG(eta=0.5): {5_000: 0.272},
}
"""The authors' mean test losses after so many rounds. Each baseline is at their best rate."""
AGREEMENT = 0.015
"""A mean this close to a published one counts as reproducing it."""

# Gauss–Legendre nodes and weights on [0, 1].
_NODES, _WEIGHTS = (np.array(np.polynomial.legendre.leggauss(48)) + np.array([[1], [0]])) / 2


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
    z = reach * _NODES
    return z, reach * _WEIGHTS * np.sqrt(2 / np.pi) * np.exp(-z * z / 2)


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
) -> RateGrid:
    """One run a seed. `sampled` scores on 100,000 fresh examples, and not by their expectation."""
    learners, scores = at_all_rates(lineup), []
    times = SAMPLED_TIMES if sampled else TIMES
    for n, seed in enumerate(seeds):
        stream = toy_stream(seed)
        check_work(work(learners, stream) * len(seeds))
        test = toy_test_examples(rounds=TEST_EXAMPLES, seed=seed) if sampled else None
        words, report = f"Run {n + 1} of {len(seeds)}, learners", part_of(progress, n, len(seeds))
        with one_blas_thread():
            one = partial(_scores, stream, test, times)
            scores.append(parallel_map(one, learners, progress=report, words=words))
    return RateGrid(times, entries(lineup, np.array(scores)), float(np.log(2)))


def _scores(stream: Stream, test: Stream | None, times: Ints, learner: Learner) -> Floats:
    weights = weights_after(machine_for(learner, stream), stream.X, stream.y, 1, times)
    if test is not None:
        return np.array([score(w, test.X, test.y) for w in weights])
    assert stream.true_weights is not None
    return expected_scores(weights, stream.true_weights)
