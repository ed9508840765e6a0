"""One feature's round of ScInOL₁ or ScInOL₂."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Self

import numpy as np

from olviz.course.exercises.answers import number
from olviz.course.exercises.numbers import (
    cancelled,
    check_round,
    equals,
    latex,
    rounded,
    term,
)
from olviz.course.exercises.problem import PrintedRound, Problem, Step
from olviz.course.exercises.slope import Target
from olviz.engine.trace import Trace
from olviz.errors import InputError

_SCALE = r"Set $M \gets \max(M, |x|)$. Then $r = \sqrt{S^2 + M^2}$ and $\theta = G/r$."
_PREDICT = r"Predict $\hat y$, the sum of $wx$ over all features, and find the loss's slope $g$."
_SUMS = r"Set $G \gets G - gx$ and $S^2 \gets S^2 + (gx)^2$."
_WHOLE_SCALES = ((2, 21), (3, 16), (4, 9), (2, 12), (3, 7), (4, 48), (5, 75), (6, 64), (8, 36))
"""Pairs of M and S² for which r is 4, 5, 8 or 10."""


@dataclass(frozen=True)
class ScInOLRound(Problem):
    """What the two algorithms share. M, G, S2 and `budget` are from before round t."""

    article = "scinol"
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
    feature: int = 1
    """Which feature of its stream this is, from 1."""

    @classmethod
    def draw(cls, random: Random) -> Self:
        M, S2 = random.choice(_WHOLE_SCALES)
        smaller = random.randint(1, min(M - 1, math.isqrt(S2)))
        old_M, size = (M, smaller) if M * M <= S2 and random.random() < 0.6 else (smaller, M)
        fewest = -(-S2 // old_M**2)  # rounds that it takes to gather S², since |gx| ≤ M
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

    @classmethod
    def from_round(
        cls, trace: Trace, t: int, feature: int = 1, label: int = 1, digits: int = 3
    ) -> Self:
        """One feature in round t of a run, with its numbers rounded to so many digits.

        `feature` counts from 1. So does `label`, the weight's class if there are several.
        """
        stream, epsilon = trace.stream, getattr(trace.learner, "epsilon", 1.0)
        if trace.learner.key != cls.key:
            raise InputError(f"This exercise needs a run of {cls.learner}.")
        check_round(trace, t)
        both = trace.inspect([max(t - 1, 1), t])
        before, now = (
            {name: both[name][n].reshape(stream.d, -1) for name in both} for n in range(2)
        )
        i, k, x = feature - 1, label - 1, stream.X[t - 1]
        # β changes before the prediction, as M does, and η after it.
        budget = (before if cls.variable == "beta" else now)[cls.variable][i, k]
        shares = np.delete(now["w"][:, k] * x, i)
        return cls(
            rounded(before["M"][i, 0] if t > 1 else 0.0, digits),
            rounded(float(cancelled(now["G"][i, k], now["S"][i, k])), digits),
            rounded(rounded(now["S"][i, k], 15) ** 2, digits),
            rounded(budget if t > 1 else epsilon, digits),
            rounded(x[i], digits),
            Target.from_round(trace, t, label, digits),
            t,
            rounded(epsilon, digits),
            rounded(float(cancelled(shares.sum(), np.abs(shares).sum())), digits),
            feature,
        )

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

    def _played(self, g: float) -> PrintedRound:
        state = {"M": [self.M], "G": [self.G], "S2": [self.S2], self.variable: [self.budget]}
        played = PrintedRound(self.key, state, [self.x], g=g, t=self.t, epsilon=self.epsilon)
        for values in (played.right, *played.wrong.values()):
            values["prediction"] = cancelled(values["prediction"] + self.others, self.others)
            values["G"] = cancelled(values["G"], self.G)
            values["eta"] = cancelled(values.get("eta", 0.0), self.budget)
        return played

    def solve(self) -> list[Step]:
        prediction = float(self._played(0.0).right["prediction"])  # it does not depend on g
        g = self.target.slope(prediction)
        played = self._played(g)
        values = {name: float(np.ravel(value)[0]) for name, value in played.right.items()}

        def step(name: str, prompt: str, hint: str, formula: str) -> Step:
            answer = number(values[name], played.slips(name))
            return Step(name, prompt, answer, hint, f"${formula} {equals(values[name])}$.")

        gx = rf"{term(g)} \times {term(self.x)}"
        own, wealth = self._own_steps(values, gx)
        r = values["r"]
        texts = [
            (
                "M",
                "What is the new $M$?",
                "It is the largest $|x|$ so far, including this round's.",
                rf"M = \max({latex(self.M)}, {latex(abs(self.x))})",
            ),
            (
                "r",
                "What is the scale $r$?",
                r"$r = \sqrt{S^2 + M^2}$, with the new $M$. You are given $S^2$, not $S$.",
                rf"r = \sqrt{{{latex(self.S2)} + {term(values['M'])}^2}}",
            ),
            (
                "theta",
                r"What is the evidence $\theta$?",
                r"$\theta = G/r$, with $G$ from before this round. It is 0 while $r$ is 0.",
                rf"\theta = {term(self.G)}/{term(r)}" if r else r"\theta",
            ),
            *own,
            (
                "prediction",
                r"What is the prediction $\hat y$?",
                "Add this feature's $wx$ to what the other features add.",
                rf"\hat y = {term(values['w'])} \times {term(self.x)} + {term(self.others)}",
            ),
        ]
        updates = [
            ("G", "What is the new $G$?", r"$G \gets G - gx$.", f"G = {latex(self.G)} - {gx}"),
            (
                "S2",
                "What is the new $S^2$?",
                r"$S^2 \gets S^2 + (gx)^2$.",
                f"S^2 = {latex(self.S2)} + ({gx})^2",
            ),
            *wealth,
        ]
        return [
            *(step(*text) for text in texts),
            *self.target.steps(prediction),
            *(step(*text) for text in updates),
        ]

    @abstractmethod
    def _own_steps(self, values: dict[str, float], gx: str) -> tuple[list[Any], list[Any]]:
        """This algorithm's steps before and after the prediction: name, prompt, hint, formula."""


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

    def _own_steps(self, values: dict[str, float], gx: str) -> tuple[list[Any], list[Any]]:
        r, theta = values["r"], values["theta"]
        limit = rf"{term(self.epsilon)} \times {term(r)}^2/({term(self.x)}^2 \times {self.t})"
        beta = rf"\beta = \min({latex(self.budget)}, {limit})" if self.x else r"\beta"
        growth = f"(e^{{{latex(abs(theta) / 2)}}} - 1)"
        sign = "-" if theta < 0 else ""
        w = rf"w = {sign}{term(values['beta'])} \times {growth}/(2 \times {term(r)})" if r else "w"
        return [
            ("beta", r"What is the new budget $\beta$?", self.rules[1], beta),
            ("w", "What is the weight $w$?", self.rules[2], w),
        ], []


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

    def _own_steps(self, values: dict[str, float], gx: str) -> tuple[list[Any], list[Any]]:
        r, share = values["r"], min(max(values["theta"], -1), 1)
        w = rf"w = {term(share)} \times {term(self.budget)}/(2 \times {term(r)})" if r else "w"
        eta = rf"\eta = {latex(self.budget)} - {gx} \times {term(values['w'])}"
        return [("w", "What is the weight $w$?", self.rules[1], w)], [
            ("eta", r"What is the new wealth $\eta$?", r"$\eta \gets \eta - gxw$.", eta)
        ]
