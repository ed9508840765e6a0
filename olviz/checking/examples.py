"""The small streams and solver's problems that a check tries. They are the same every time.

Their numbers are small whole numbers and quarters, so that plain floats work and a failure can be
followed by hand. `tests/checking/test_coverage.py` shows that they reach each branch of each rule.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.checking.result import Problem
from olviz.engine.learner import Learner
from olviz.learners.kt import KT
from olviz.learners.ogd import OGD
from olviz.learners.pa import PassiveAggressive
from olviz.streams.stream import Stream, Task

SIZES = 8 * [(3, 1)] + 10 * [(4, 2)] + 6 * [(6, 3)] + 6 * [(15, 6)] + 2 * [(40, 3)] + [(150, 2)]
"""The rounds and features of the streams of one task. The shortest come first."""
CLASSES = ("0", "1", "2")


def small_streams(learner: Learner, tasks: Sequence[Task]) -> list[Stream]:
    """Streams of these tasks, with numbers of the size that suits the learner's parameters."""
    random, (x_unit, y_unit) = np.random.default_rng(0), _units(learner)
    rates = learner.rates if isinstance(learner, OGD) else ()
    streams = []
    for n, (T, d) in enumerate(SIZES * (2 if len(tasks) == 1 else 1)):
        for task in tasks:
            X = _features(random, T, len(rates) or d, learner.signed)
            # Half of the streams have a trend to learn, which takes θ and the weights far from 0.
            trend, noise = X @ random.integers(-2, 3, X.shape[1]), random.integers(-4, 5, T)
            y = trend + noise if n % 2 else noise.astype(float)
            X = X / 4 if isinstance(learner, KT) or n % 3 == 2 else X
            if task == "binary":
                streams.append(Stream(X * x_unit, np.where(y > 0, 1, -1), task))
            elif task == "multiclass":
                streams.append(Stream(X * x_unit, y % 3, task, class_names=CLASSES))
            else:
                y = (y if learner.signed else np.abs(y)) * y_unit
                _repeat_rows(random, X, y, learner.tube or 0.0)
                streams.append(Stream(X * x_unit, y))
    return sorted(streams, key=lambda stream: stream.X.size)


def _features(random: np.random.Generator, T: int, d: int, signed: bool) -> Floats:
    X = random.integers(1, 5, (T, d)) * (random.random((T, d)) > 0.2)
    return np.array(X * random.choice([-1, 1], (T, d)) if signed else X, dtype=float)


def _repeat_rows(random: np.random.Generator, X: Floats, y: Floats, tube: float) -> None:
    """Repeat some rounds with nearly the same target, so that predictions land in the tube."""
    for t in np.flatnonzero(random.random(len(y) - 1) < (0.3 if tube else 0)) + 1:
        X[t], y[t] = X[t - 1], abs(round(y[t - 1] + random.choice([-0.5, 0.5]) * tube, 12))


def _units(learner: Learner) -> tuple[float, float]:
    """Units for x and y in which the cap C, or the ball, binds in some rounds and not in others."""
    x, y = 1.0, 1.0
    if isinstance(learner, PassiveAggressive):
        y = max(_rounded(learner.epsilon * 2), 1.0) if learner.epsilon else 1.0
        x = 1.0 if learner.variant == "plain" else _rounded(np.sqrt(y / learner.C / 10))
    elif isinstance(learner, OGD) and learner.radius:
        x = _rounded(learner.radius / learner.eta / 10)
    return x, y


def _rounded(size: float) -> float:
    """To one significant digit."""
    return float(f"{size:.0e}")


def solver_problems() -> Iterator[Problem]:
    """Problems with w·x > z, with tied ratios, zero weights, zero features and, last, z = 0."""
    random = np.random.default_rng(0)
    sizes = [*np.repeat([1, 2, 3, 4, 6, 12], [5, 30, 40, 40, 40, 20])]
    for n, d in enumerate([*sizes, 1, 2, 2, 3, 3, 4, 4, 6]):
        w, x = np.zeros((2, d))
        while w @ x <= 1:
            w, x = random.integers(0, [[7], [4]], (2, d)).astype(float)
        z = float(random.integers(1, w @ x)) if n < len(sizes) else 0.0
        yield Problem(w, x / 4, z / 4) if n % 4 == 3 else Problem(w, x, z)
