"""Passive-aggressive learning: PA, PA-I and PA-II.

K. Crammer, O. Dekel, J. Keshet, S. Shalev-Shwartz, Y. Singer. Online Passive-Aggressive
Algorithms. JMLR 7, 2006.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.engine.compiled import helper
from olviz.engine.learner import Arrays, Learner
from olviz.engine.sums import absolute_dot, add, dot
from olviz.engine.theorem import Assumption, SumOverFeatures
from olviz.losses import side
from olviz.parameters import Choice, Number, parameter
from olviz.streams.stream import Task

VARIANTS = {"plain": "plain: no slack", "I": "I: slack costs Cξ", "II": "II: slack costs Cξ²"}


class Slack(NamedTuple):
    """The three variants as two numbers: a step is min(cap, ℓ/(‖x‖² + softness))."""

    cap: float
    """C for variant I, and otherwise infinite."""
    softness: float
    """1/2C for variant II, and otherwise 0."""


@helper
def step_size(loss: float, x: Floats, slack: Slack) -> float:
    """The closed-form step. It is 0 for the plain variant at x = 0, where no step can help."""
    squared_norm = dot(x, x)
    if squared_norm == np.inf:
        return np.nan  # diverge in the open, and do not stall on a step of 0
    if squared_norm == 0 and slack.cap == np.inf and slack.softness == 0:
        for i in range(len(x)):
            if x[i] != 0:
                return np.nan  # ‖x‖² has underflowed
        return 0.0
    return min(slack.cap, loss / (squared_norm + slack.softness))


class Rule(NamedTuple):
    w: Floats
    slack: Slack
    epsilon: float

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)  # 1

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        prediction = dot(s.w, x)
        loss = abs(prediction - y) - s.epsilon  # 2
        direction = -side(prediction, y, s.epsilon, absolute_dot(s.w, x))
        if direction != 0:
            tau = step_size(loss, x, s.slack)  # 3
            add(s.w, direction * tau, x)  # 4


class RuleForClasses(NamedTuple):
    """The same with the hinge loss, which is at rest once the prediction is beyond its label."""

    w: Floats
    slack: Slack

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        prediction = dot(s.w, x)
        if side(prediction, y, 0.0, absolute_dot(s.w, x)) == -y:
            add(s.w, y * step_size(1 - y * prediction, x, s.slack), x)


class Theorem1(SumOverFeatures["PassiveAggressive"]):
    """Of the NN-PA paper. It holds for PA-I too, and then for u of any sign."""

    names = ("Theorem 1",)
    formula = r"\frac{\|u\|^2}{2C} + \frac{tC\rho}{2}"

    def conditions(self, u: Floats) -> tuple[Assumption, ...]:
        own = self.learner.usual_loss(self.trace.stream.task)
        if self.trace.loss == own:
            return ()
        return (Assumption(f"the loss is the {own} loss that it steps by", False),)

    def statistics(self) -> Iterator[Arrays]:
        """The longest x so far: its squares share ρ out among the features."""
        X = self.trace.stream.X
        squared_norms = np.einsum("ti,ti->t", X, X)
        is_longest = squared_norms == np.maximum.accumulate(squared_norms)
        longest = np.maximum.accumulate(np.arange(len(X)) * is_longest)
        for rows, t in self.chunks():
            yield {"t": t, "x": X[longest[rows], None]}

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        C = self.learner.C
        return {
            "distance: ‖u‖²/2C": u / (2 * C) * u,
            "steps: tCρ/2": seen["t"] * C / 2 * seen["x"] * seen["x"],
        }


@dataclass(frozen=True, kw_only=True)
class PassiveAggressive(Learner):
    """The declarations that PA and NN-PA have in common."""

    family = "Passive-aggressive"
    tuned = "C"

    variant: str = parameter(
        "I",
        Choice(
            label="variant",
            help="What it costs to leave the prediction a distance ξ outside the tube.",
            options=VARIANTS,
            main=True,
        ),
    )
    C: float = parameter(
        0.1,
        Number(
            label="aggressiveness C",
            help="How far one example may move the weights. A small C resists noise.",
            low=1e-100,
            high=1e100,
            usual=(1e-4, 100.0),
            log=True,
            main=True,
            when=lambda learner: learner.variant != "plain",
        ),
    )
    epsilon: float = parameter(
        0.1,
        Number(
            label="tube half-width ε",
            help="A prediction within ε of the target costs nothing and changes nothing.",
            low=0.0,
            high=1e100,
            usual=(0.0, 1.0),
            main=True,
        ),
    )

    @property
    def label(self) -> str:
        return self.title if self.variant == "plain" else f"{self.title}-{self.variant}"

    @property
    def tube(self) -> float:
        return self.epsilon

    @property
    def slack(self) -> Slack:
        cap = self.C if self.variant == "I" else np.inf
        return Slack(cap, 1 / (2 * self.C) if self.variant == "II" else 0.0)

    @property
    def theorem(self) -> type[Theorem1] | None:
        return Theorem1 if self.variant == "I" else None


@dataclass(frozen=True, kw_only=True)
class PA(PassiveAggressive):
    """Passive-aggressive learning: the least change that predicts within ε of the target.

    On two classes it is the least change that gives a margin of 1, and ε plays no part.

    Args:
        variant: "plain" always reaches the tube. "I" caps each step at C, and has a regret
            bound. "II" shortens each step, the more so the smaller C is.
        C: The aggressiveness, above 0. A small C resists noise.
        epsilon: The half-width ε ≥ 0 of the tube around the target, in which nothing changes.

    >>> from olviz import Stream, run
    >>> run(PA(variant="plain", epsilon=1), Stream([[1, -1]], [5])).final_weights.tolist()
    [2.0, -2.0]
    """

    key = "pa"
    title = "PA"
    tasks = ("regression", "binary")
    pseudocode = (
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$; $\ell = \max(|\hat y - y| - \epsilon, 0)$",
        r"$\tau = \ell/\|x\|^2$ (I: at most $C$; II: $\ell/(\|x\|^2 + 1/2C)$)",
        r"$w \gets w + \operatorname{sgn}(y - \hat y) \, \tau x$",
    )

    def usual_loss(self, task: Task) -> str:
        return "hinge" if task == "binary" else "absolute"

    def mistake_bound(self, rho: Floats, squared_length: float, hinges: Floats) -> Floats | None:
        """Theorem 4 of Crammer and others, for variant I."""
        bound: Floats = np.maximum(rho, 1 / self.C) * (squared_length + 2 * self.C * hinges)
        return bound if self.variant == "I" else None

    def on(self, task: Task) -> "PA":
        return _OnClasses(variant=self.variant, C=self.C, epsilon=0) if task == "binary" else self

    def rule(self, d: int) -> Rule | RuleForClasses:
        return Rule(np.zeros(d), self.slack, self.epsilon)


class _OnClasses(PA):
    def rule(self, d: int) -> RuleForClasses:
        return RuleForClasses(np.zeros(d), self.slack)
