"""The given numbers of `olviz homework --seed`. A seed's numbers must never change."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.numbers import Vector
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.exercises.slope import Target
from olviz.engine.trace import Trace, run
from olviz.experiments.search import project
from olviz.learners.nnpa import NNPA
from olviz.learners.scinol2 import ScInOL2
from olviz.streams.stream import Stream

_RIGHT_ANGLED = ((3, 4), (6, 8), (15, 20), (30, 40), (7, 24))
"""Two values of a feature for which r = √(S² + M²) is whole, and 1/r a short decimal."""
_TRIANGLES = ((3, 4), (4, 3), (6, 8), (8, 6))
"""Steps whose length is whole."""


class Draws(NamedTuple):
    nnpa: Trace
    u: Vector
    search: PivotSearch
    scinol: Trace
    descent: OGDStep
    tosses: str


def draws(seed: int) -> Draws:
    random, first = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    nnpa, u = _nnpa(random), tuple(random.integers(1, 3, 2).tolist())
    return Draws(nnpa, u, _search(random), _scinol(random), _descent(first), _tosses(first))


def _in_quarters(values: ArrayLike) -> bool:
    return bool((np.asarray(values) * 4 % 1 == 0).all())


def _nnpa(random: np.random.Generator) -> Trace:
    """Four rounds with all three cases and a clipped weight, and none on the tube's edge."""
    learner = NNPA(variant="I", C=2.0, epsilon=0.5)
    while True:
        X, y = random.integers(0, 3, (4, 2)), random.integers(0, 7, 4)
        if not X.any(axis=1).all():
            continue
        trace = run(learner, Stream(X, y))
        record = trace.record
        varied = len(set(record["case"])) == 3 and record["clipped"].any()
        clear = (np.abs(trace.predictions - y) != learner.epsilon).all()
        if varied and clear and _in_quarters([record["kappa"], record["theta"]]):
            return trace


def _search(random: np.random.Generator) -> PivotSearch:
    """Five weights with whole ratios, and three pivots or more, not all with the same outcome."""
    while True:
        x = random.integers(1, 3, 5).astype(np.float64)
        w, z = x * (1 + random.permutation(7)[:5]), float(random.integers(2, 16))
        steps = project(w, x, z, seed=int(random.integers(10**6))).steps
        mixed = len(steps) >= 3 and len({step.accepted for step in steps}) == 2
        clear = all(step.theta != w[step.k] / x[step.k] for step in steps)
        if mixed and clear and _in_quarters([step.theta for step in steps]):
            pivots = tuple(step.k + 1 for step in steps)
            return PivotSearch(tuple(w.tolist()), tuple(x.tolist()), z, pivots)


def _scinol(random: np.random.Generator) -> Trace:
    sizes = np.array(_RIGHT_ANGLED)[random.permutation(len(_RIGHT_ANGLED))[:2]].T
    X = sizes * random.choice([-1, 1], (2, 2))
    y = random.choice([-9, -8, -7, -6, -5, 5, 6, 7, 8, 9], 2)
    return run(ScInOL2(epsilon=float(random.choice([5, 10]))), Stream(X, y))


def _descent(random: np.random.Generator) -> OGDStep:
    x = np.array(_TRIANGLES[random.integers(4)]) * random.choice([-1, 1], 2)
    y, eta, radius = random.choice([-9, -5, 5, 9]), random.choice([0.5, 1.0]), random.choice([1, 2])
    return OGDStep((0.0, 0.0), tuple(map(float, x)), Target(float(y)), float(eta), float(radius))


def _tosses(random: np.random.Generator) -> str:
    """Four tosses of KT have wealths in eighths."""
    coins = random.permutation([1.0, 1.0, -1.0, random.choice([-1.0, 1.0])])
    return "".join("H" if coin > 0 else "T" for coin in coins)
