"""One feature's round of ScInOL₁ or ScInOL₂."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Self

import numpy as np

from olviz.course.exercises.answers import number
from olviz.course.exercises.numbers import (
    cancelled,
    equals,
    latex,
    term,
)
from olviz.course.exercises.problem import PrintedRound, Problem, Step
from olviz.course.exercises.slope import Target
from olviz.printed.steps import play_round

_SCALE = r"Set $M \gets \max(M, |x|)$. Then $r = \sqrt{S^2 + M^2}$ and $\theta = G/r$."
_PREDICT = r"Predict $\hat y$, the sum of $wx$ over all features, and find the loss's slope $g$."
_SUMS = r"Set $G \gets G - gx$ and $S^2 \gets S^2 + (gx)^2$."
_WHOLE_SCALES = ((2, 21), (3, 16), (4, 9), (2, 12), (3, 7), (4, 48), (5, 75), (6, 64), (8, 36))
"""Pairs of M and S² for which r is 4, 5, 8 or 10."""


@dataclass(frozen=True)
class ScInOLRound(Problem):
    """What the two algorithms share. M, G, S2 and `budget` are from before round t."""

    article, section = "scinol", "The two algorithms"
    learner: ClassVar[str]
    variable: ClassVar[str]
    """The name of `budget` in the rule: "beta" or "eta"."""

    M: float
    G: float
    S2: float
    budget: float
    x: float
    target: Target
    t: int
    epsilon: float = 1.0
    others: float = 0.0
    """What the other features add to the prediction."""

    @classmethod
    def draw(cls, random: Random) -> Self:
        M, S2 = random.choice(_WHOLE_SCALES)
        smaller = random.randint(1, min(M - 1, math.isqrt(S2)))
        old_M, size = (M, smaller) if M * M <= S2 and random.random() < 0.6 else (smaller, M)
        fewest = math.ceil(S2 / old_M**2)  # rounds that it takes to gather S², since |gx| ≤ M
        t = random.choice([t for t in (4, 5, 8, 10, 16, 20, 25, 40, 50, 80, 100) if t > fewest][:3])
        most = min(12, math.isqrt(S2 * (t - 1)))  # G² ≤ (t − 1)S², by Cauchy–Schwarz
        G = random.randint(1, most) * random.choice([-1, 1])
        if random.random() < 0.3:
            target = Target(random.choice([-1.0, 1.0]), "logistic")
        else:
            target = Target(random.choice([-9.0, -7.0, -6.0, 6.0, 8.0, 9.0]))
        budget = random.choice([0.25, 0.5, 1.0] if cls.variable == "beta" else [0.5, 2.0, 3.0, 4.0])
        x, others = size * random.choice([-1.0, 1.0]), random.choice([0.0, 0.0, 0.5, -0.5, 1.0])
        return cls(float(old_M), float(G), float(S2), budget, x, target, t, others=others)

    @property
    def question(self) -> str:
        others = f"add ${latex(self.others)}$" if self.others else "add nothing"
        return (
            rf"{self.learner} began with $\epsilon = {latex(self.epsilon)}$. Before round "
            f"$t = {self.t}$, one feature has $M = {latex(self.M)}$, $G = {latex(self.G)}$, "
            rf"$S^2 = {latex(self.S2)}$ and $\{self.variable} = {latex(self.budget)}$. Now it "
            f"sees $x = {latex(self.x)}$. The other features {others} to the prediction. "
            f"{self.target.sentence}"
        )

    @cached_property
    def _round(self) -> PrintedRound:
        state = {"M": [self.M], "G": [self.G], "S2": [self.S2], self.variable: [self.budget]}
        given: dict[str, Any] = {"t": self.t, "epsilon": self.epsilon}
        own = play_round(self.key, state, [self.x], **given)["prediction"]  # which needs no g
        g = self.target.slope(float(cancelled(own + self.others, self.others)))
        played = PrintedRound(self.key, state, [self.x], g=g, **given)
        for values in (played.right, *played.wrong.values()):
            values["prediction"] = cancelled(values["prediction"] + self.others, self.others)
            values["G"] = cancelled(values["G"], self.G)
            values["eta"] = cancelled(values.get("eta", 0.0), self.budget)
        return played

    def _value(self, name: str) -> float:
        return float(np.ravel(self._round.right[name])[0])

    def _step(self, name: str, asked: str, hint: str, formula: str) -> Step:
        answer = number(self._value(name), self._round.slips(name))
        worked = f"${formula} {equals(self._value(name))}$."
        return Step(name, f"What is the {asked}?", answer, hint, worked)

    @property
    def _gx(self) -> str:
        return rf"{term(self._value('g'))} \times {term(self.x)}"

    def solve(self) -> list[Step]:
        M, r, w = (self._value(name) for name in ("M", "r", "w"))
        G, S2 = latex(self.G), latex(self.S2)
        return [
            self._step(
                "M",
                "new $M$",
                "It is the largest $|x|$ so far, including this round's.",
                rf"M = \max({latex(self.M)}, {latex(abs(self.x))})",
            ),
            self._step(
                "r",
                "scale $r$",
                r"$r = \sqrt{S^2 + M^2}$, with the new $M$. You are given $S^2$, not $S$.",
                rf"r = \sqrt{{{S2} + {term(M)}^2}}",
            ),
            self._step(
                "theta",
                r"evidence $\theta$",
                r"$\theta = G/r$, with $G$ from before this round. It is 0 while $r$ is 0.",
                rf"\theta = {term(self.G)}/{term(r)}" if r else r"\theta",
            ),
            *self._weight_steps(r, self._value("theta")),
            self._step(
                "prediction",
                r"prediction $\hat y$",
                "Add this feature's $wx$ to what the other features add.",
                rf"\hat y = {term(w)} \times {term(self.x)} + {term(self.others)}",
            ),
            *self.target.steps(self._value("prediction")),
            self._step("G", "new $G$", r"$G \gets G - gx$.", f"G = {G} - {self._gx}"),
            self._step("S2", "new $S^2$", r"Add $(gx)^2$ to it.", f"S^2 = {S2} + ({self._gx})^2"),
        ]

    @abstractmethod
    def _weight_steps(self, r: float, theta: float) -> list[Step]:
        """This algorithm's steps from θ to the weight."""


class ScInOL1Round(ScInOLRound):
    """Find M, r, θ, the budget β, the weight, the prediction, the slope, and the new G and S²."""

    key, learner, variable = "scinol1", "ScInOL₁", "beta"
    title = "A round of ScInOL₁"
    rules = (
        _SCALE,
        r"Unless $x = 0$, set $\beta \gets \min(\beta, \epsilon r^2/(x^2 t))$.",
        r"The weight is $w = \beta \operatorname{sgn}(\theta) (e^{|\theta|/2} - 1)/(2r)$.",
        _PREDICT,
        _SUMS,
    )

    def _weight_steps(self, r: float, theta: float) -> list[Step]:
        limit = rf"{term(self.epsilon)} \times {term(r)}^2/({term(self.x)}^2 \times {self.t})"
        beta = rf"\beta = \min({latex(self.budget)}, {limit})" if self.x else r"\beta"
        growth = f"(e^{{{latex(abs(theta) / 2)}}} - 1)"
        sign = "-" if theta < 0 else ""
        w = rf"w = {sign}{term(self._value('beta'))} \times {growth}/(2 \times {term(r)})"
        return [
            self._step("beta", r"new budget $\beta$", self.rules[1], beta),
            self._step("w", "weight $w$", self.rules[2], w if r else "w"),
        ]


class ScInOL2Round(ScInOLRound):
    """Find M, r, θ, the weight, the prediction, the slope, and the new G, S² and wealth η."""

    key, learner, variable = "scinol2", "ScInOL₂", "eta"
    title = "A round of ScInOL₂"
    rules = (
        _SCALE,
        r"The weight is $w = \theta \eta/(2r)$, with $\theta$ first clipped to lie from −1 to 1.",
        _PREDICT,
        rf"{_SUMS} Set $\eta \gets \eta - gxw$.",
    )

    def _weight_steps(self, r: float, theta: float) -> list[Step]:
        clipped = min(max(theta, -1), 1)
        w = rf"w = {term(clipped)} \times {term(self.budget)}/(2 \times {term(r)})"
        return [self._step("w", "weight $w$", self.rules[1], w if r else "w")]

    def solve(self) -> list[Step]:
        formula = rf"\eta = {latex(self.budget)} - {self._gx} \times {term(self._value('w'))}"
        wealth = self._step("eta", r"new wealth $\eta$", r"$\eta \gets \eta - gxw$.", formula)
        return [*super().solve(), wealth]
