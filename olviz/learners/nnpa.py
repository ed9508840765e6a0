"""NN-PA: passive-aggressive regression with non-negative weights.

M. Blondel, Y. Kubo, N. Ueda. Online Passive-Aggressive Algorithms for Non-Negative Matrix
Factorization and Completion. AISTATS 2014.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from olviz.arrays import Floats
from olviz.domains import NonNegative
from olviz.engine.compiled import helper
from olviz.engine.recorder import Recorder, now, recorder
from olviz.engine.sums import add, dot
from olviz.engine.theorem import Assumption
from olviz.learners.pa import PassiveAggressive, Slack, Theorem1, step_size
from olviz.learners.solvers import (
    APPROXIMATE,
    SOLVERS,
    Solver,
    clipped_dot,
    find_root,
)
from olviz.losses import side
from olviz.parameters import Choice, Number, parameter
from olviz.streams.stream import Stream

PASSIVE, TOO_LOW, TOO_HIGH = range(3)
RESIDUE = 4 * float(np.finfo(float).eps)
"""What rounding can leave of a weight, relative to itself, when θ is exactly its ratio."""


class Rule(NamedTuple):
    w: Floats
    slack: Slack
    epsilon: float
    solver: Solver
    log: Recorder

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)  # 1

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        prediction, note = dot(s.w, x), now(s.log)
        loss = abs(prediction - y) - s.epsilon  # 2
        case = side(prediction, y, s.epsilon, prediction)  # Lemma 1
        if case == 0:  # 3
            return
        if case < 0:  # 4
            kappa = step_size(loss, x, s.slack)  # Eq. 5
            add(s.w, kappa, x)
            note["case"], note["kappa"] = TOO_LOW, kappa
            note["infeasible"] = kappa == 0 and dot(x, x) == 0
            return
        z, C = y + s.epsilon, s.slack.cap  # 5
        level = clipped_dot(s.w, x, C) if np.inf > C else -np.inf  # f(C) + z
        emptied = z == 0 and level == 0  # f is 0 from θ_u on, so θ = θ_u ≤ C
        theta = step_size(loss, x, s.slack)  # the approximate solver goes no further
        if level >= z and not emptied:  # 6, Lemma 3
            theta, note["skipped"] = C, True
        elif (s.solver.kind != APPROXIMATE or emptied) and not np.isnan(theta):
            theta = min(find_root(s.w, x, z, s.slack.softness, s.solver, s.log), C)  # 7
        note["case"], note["theta"] = TOO_HIGH, theta
        note["clipped"] = step_down(s.w, theta, x)  # 8


@helper
def step_down(w: Floats, theta: float, x: Floats) -> int:
    """w ← max(w − θx, 0). It returns how many weights that took to 0."""
    clipped = 0
    for j in range(len(x)):
        rest = w[j] - theta * x[j]
        gone = rest <= RESIDUE * w[j]
        clipped += gone & (w[j] > 0)
        w[j] = 0.0 if gone else rest
    return clipped


class NonNegativeTheorem1(Theorem1):
    def conditions(self, u: Floats) -> tuple[Assumption, ...]:
        stream, learner = self.trace.stream, cast(NNPA, self.learner)
        found = [
            Assumption(f"{name} is never negative", bool(low >= 0), f"the smallest {name}", low)
            for name, low in (("x", stream.lowest.min()), ("y", stream.y.min()))
        ]
        if learner.solver == "bisection":  # a loose one can stop at a θ that gains too little
            tau = learner.tolerance
            found.append(Assumption("bisection finds θ to rounding", tau <= 1e-9, "τ", tau))
        return (*found, *super().conditions(u))


@dataclass(frozen=True, kw_only=True)
class NNPA(PassiveAggressive):
    """Non-negative passive-aggressive regression, for features and targets that are not negative.

    It moves to the nearest non-negative weights that predict within ε of the target (Eq. 3).
    A run's `record` has each round's case of Lemma 1, its step and its number of pivots.

    Args:
        variant: "plain" always reaches the tube. "I" caps each step at C, and has a regret
            bound. "II" shortens each step, the more so the smaller C is.
        C: The aggressiveness, above 0. A small C resists noise.
        epsilon: The half-width ε ≥ 0 of the tube around the target, in which nothing changes.
        solver: How θ is found when the prediction is too high: "pivot" (Algorithm 3), "sort",
            "bisection" or "approximate".
        tolerance: Bisection stops once |f(θ)| ≤ tolerance × (y + ε).

    >>> from olviz import run
    >>> stream = Stream([[3, 1], [1, 1]], [10, 1])
    >>> trace = run(NNPA(variant="plain", epsilon=0), stream)
    >>> trace.weights_at(2).tolist(), trace.final_weights.tolist(), trace.record["theta"].tolist()
    ([3.0, 1.0], [1.0, 0.0], [0.0, 2.0])
    """

    key = "nnpa"
    title = "NN-PA"
    tasks = ("regression",)
    signed = False
    takes_notes = True
    pseudocode = (
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$; $\ell = \max(|\hat y - y| - \epsilon, 0)$",
        r"if $\ell = 0$: keep $w$",
        r"if $\hat y$ is too low: $w \gets w + \kappa x$",
        r"otherwise: $f(\theta) = \max(w - \theta x, 0) \cdot x - z$",
        r"    variant I, if $f(C) \ge 0$: $\theta = C$",
        r"    else $\theta$ is the root of $f$ (II: $f - \theta/2C$)",
        r"    $w \gets \max(w - \theta x, 0)$",
    )

    solver: str = parameter(
        "pivot",
        Choice(label="solver", help="How θ is found when ŷ is too high.", options=SOLVERS),
    )
    tolerance: float = parameter(
        1e-12,
        Number(
            label="bisection tolerance τ",
            help="Bisection stops once |f(θ)| ≤ τ(y + ε).",
            low=1e-16,
            high=0.1,
            log=True,
            when=lambda learner: learner.solver == "bisection",
        ),
    )

    @property
    def theorem(self) -> type[Theorem1] | None:
        return NonNegativeTheorem1 if self.variant == "I" else None

    @property
    def domain(self) -> NonNegative:
        return NonNegative()

    def refusal(self, stream: Stream) -> str | None:
        if reason := super().refusal(stream):
            return reason
        if stream.lowest.min() < 0:
            column = int(stream.lowest.argmin())
            name, values = f"the feature {stream.feature_names[column]!r}", stream.X[:, column]
        elif stream.y.min() < 0:
            name, values = f"the target {stream.target_name!r}", stream.y
        else:
            return None
        return (
            f"NN-PA needs data that is never negative, but {name} is {values.min():g} in round "
            f"{values.argmin() + 1:,}. Shift it to start at 0, or use PA, which takes any sign."
        )

    def rule(self, d: int) -> Rule:
        kind = list(SOLVERS).index(self.solver)
        solver = Solver(kind, self.tolerance, np.empty(d), np.empty(d, int))
        return Rule(np.zeros(d), self.slack, self.epsilon, solver, recorder(0, 0))
