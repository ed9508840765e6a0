"""Evaluating each learner's bound, and deciding whether its assumptions hold."""

import math
from dataclasses import dataclass
from random import Random
from typing import Self

from olviz.course.exercises.answers import Slips, choice, number
from olviz.course.exercises.numbers import Vector, dot, equals, latex, products, term
from olviz.course.exercises.problem import Problem, Step

_SLOPE = "every slope $g$ lay from −1 to 1"


@dataclass(frozen=True)
class Slopes:
    """What a question says about the loss."""

    loss: str
    steepest: float = 1.0
    """For the squared loss, the largest error |ŷ − y|, which is the largest |g|."""

    @classmethod
    def draw(cls, random: Random) -> Self:
        if random.random() < 0.5:
            return cls("squared", random.choice([0.5, 2.0, 3.0, 4.0]))
        return cls(random.choice(["absolute", "logistic"]))

    @property
    def sentence(self) -> str:
        error = rf", and the largest $|\hat y - y|$ was ${latex(self.steepest)}$"
        return f"The loss was the {self.loss} loss{error if self.loss == 'squared' else ''}."

    @property
    def fault(self) -> str:
        """The assumption that fails, if any."""
        return "The squared loss has g = ŷ − y, so |g| was over 1." if self.steepest > 1 else ""


def _term(name: str, formula: str, numbers: str, value: float, hint: str, slips: Slips) -> Step:
    worked = f"${formula} = {numbers} {equals(value)}$."
    return Step(name, f"What is ${formula}$?", number(value, slips), hint, worked)


def _concluded(steps: list[Step], assumptions: str, *faults: str) -> list[Step]:
    """These steps, which end with a bound's two terms, and then its value and its assumptions.

    `faults` has a sentence for each assumption that fails, and "" for each that holds.
    """
    first, second = (step.answer.number for step in steps[-2:])
    fault = " ".join(filter(None, faults))
    overlooked = [(f"That overlooks an assumption. {one}", "yes") for one in faults if one]
    worked = f"**No.** {fault} So the bound promises nothing." if fault else "**Yes.**"
    return [
        *steps,
        Step(
            "bound",
            "What is the value of the bound?",
            number(first + second),
            "Add its two terms.",
            f"${latex(first)} + {term(second)} {equals(first + second)}$.",
        ),
        Step(
            "holds",
            "Do all the assumptions of the bound hold: yes or no?",
            choice("no" if fault else "yes", ("yes", "no"), overlooked),
            assumptions,
            f"{worked} {assumptions}",
        ),
    ]


def _two_terms(u: Vector, X: tuple[Vector, ...], T: int, rate: float, letter: str) -> list[Step]:
    """ρ, ‖u‖²/2η and ηTρ/2, which Theorem 1 shares with OGD, with C in the place of η."""
    longest = max(X, key=lambda x: dot(x, x))
    rho, size = dot(longest, longest), dot(u, u)
    wrong_rho = [
        ("That is the largest length ‖x‖, and ρ is its square.", math.sqrt(rho)),
        ("That is the sum of all ‖x‖², and ρ is the largest.", sum(dot(x, x) for x in X)),
    ]
    no_half = "That leaves out the division by 2."
    return [
        Step(
            "rho",
            r"What is $\rho$?",
            number(rho, wrong_rho),
            r"It is the largest $\|x\|^2$ of any round.",
            rf"The longest $x$ is ${latex(longest)}$, so $\rho = {products(longest, longest)} "
            f"{equals(rho)}$.",
        ),
        _term(
            "first",
            rf"\|u\|^2/(2{letter})",
            rf"{latex(size)}/(2 \times {latex(rate)})",
            size / (2 * rate),
            r"$\|u\|^2$ is the sum of the squares of the entries of $u$.",
            [
                ("That uses ‖u‖, and not ‖u‖².", math.sqrt(size) / (2 * rate)),
                (no_half, size / rate),
            ],
        ),
        _term(
            "second",
            rf"{letter} T \rho/2",
            rf"{latex(rate)} \times {T} \times {latex(rho)}/2",
            rate * T * rho / 2,
            "$T$ is the number of rounds.",
            [
                ("That leaves out the number of rounds T.", rate * rho / 2),
                (no_half, rate * T * rho),
            ],
        ),
    ]


def _examples(random: Random, lowest: int) -> tuple[Vector, ...]:
    """Three different examples."""
    points = [(float(a), float(b)) for a in range(lowest, 4) for b in range(4) if a or b]
    return tuple(random.sample(points, 3))


def _stream(X: tuple[Vector, ...], T: int) -> str:
    return f"$T = {T}$ rounds. The examples that it met were ${'$, $'.join(map(latex, X))}$"


@dataclass(frozen=True)
class OGDBound(Problem):
    """Evaluate OGD's bound. X holds each different example of the T rounds."""

    key = "ogd-bound"
    title = "The bound of gradient descent"
    article, section = "regret", "Why the regret stays small"
    rules = (
        r"OGD's regret is at most $\|u\|^2/(2\eta) + \eta T \rho/2$, where $\rho$ is the largest "
        r"$\|x\|^2$.",
        f"The bound assumes that {_SLOPE}, and that $u$ lies in the ball.",
    )

    u: Vector
    X: tuple[Vector, ...]
    T: int
    eta: float
    radius: float
    slopes: Slopes

    @classmethod
    def draw(cls, random: Random) -> Self:
        u = (random.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0]), float(random.randint(1, 3)))
        T, eta = random.choice([10, 20, 40, 100]), random.choice([0.1, 0.25, 0.5])
        radius = random.choice([2.0, 3.0, 5.0, 5.0, 6.0])
        return cls(u, _examples(random, -3), T, eta, radius, Slopes.draw(random))

    @property
    def question(self) -> str:
        return (
            rf"OGD had the rate $\eta = {latex(self.eta)}$ and a ball of radius "
            f"$R = {latex(self.radius)}$, and played {_stream(self.X, self.T)}. "
            f"{self.slopes.sentence} Evaluate its bound for $u = {latex(self.u)}$."
        )

    def solve(self) -> list[Step]:
        steps, length = _two_terms(self.u, self.X, self.T, self.eta, r"\eta"), math.hypot(*self.u)
        outside = "The length of u is more than R." if length > self.radius else ""
        return _concluded(steps, self.rules[1], self.slopes.fault, outside)


@dataclass(frozen=True)
class NNPABound(Problem):
    """Evaluate Theorem 1 of the NN-PA paper. X holds each different example of the T rounds."""

    key = "nnpa-bound"
    title = "The bound of NN-PA"
    article, section = "nnpa", "The guarantee"
    rules = (
        r"Theorem 1 bounds the regret by $\|u\|^2/(2C) + CT\rho/2$, where $\rho$ is the largest "
        r"$\|x\|^2$.",
        "The bound assumes variant I, and that no feature, target or entry of $u$ is negative.",
    )

    u: Vector
    X: tuple[Vector, ...]
    T: int
    C: float
    variant: str = "I"

    @classmethod
    def draw(cls, random: Random) -> Self:
        u = (random.choice([-2.0, -1.0, 1.0, 1.0, 2.0, 2.0, 3.0, 4.0]), float(random.randint(0, 3)))
        T, C = random.choice([10, 20, 40, 100]), random.choice([0.1, 0.25, 0.5, 2.0])
        return cls(u, _examples(random, 0), T, C, random.choice(["I", "I", "I", "II"]))

    @property
    def question(self) -> str:
        return (
            f"Variant {self.variant} of NN-PA had $C = {latex(self.C)}$, and played "
            f"{_stream(self.X, self.T)}. No target was negative. Evaluate the bound of Theorem 1 "
            f"for $u = {latex(self.u)}$."
        )

    def solve(self) -> list[Step]:
        steps = _two_terms(self.u, self.X, self.T, self.C, "C")
        variant = "" if self.variant == "I" else f"The run was of variant {self.variant}."
        negative = "An entry of u is negative." if min(self.u) < 0 else ""
        return _concluded(steps, self.rules[1], variant, negative)


_THEOREM_31 = (r"2|u|\hat S \ln(1 + 2|u|\hat S T/\epsilon)", r"\epsilon (1 + \ln T)")
_THEOREM_32 = (r"2|u|\hat S (\ln(3|u|\hat S^3/(\epsilon x_\tau^2)) - 1)", r"\epsilon")


@dataclass(frozen=True)
class ScInOLBound(Problem):
    """Evaluate Theorems 3.1 and 3.2 of the ScInOL paper, for a stream with one feature."""

    key = "scinol-bound"
    title = "The bounds of ScInOL"
    article, section = "scinol", "The guarantee"
    rules = (
        r"Let $\hat S = \sqrt{S^2 + M^2}$, and let $x_\tau$ be the first $x$ other than 0.",
        f"ScInOL₁'s bound is ${' + '.join(_THEOREM_31)}$.",
        f"ScInOL₂'s bound is ${' + '.join(_THEOREM_32)}$.",
        f"Each bound assumes that {_SLOPE}. It asks nothing of the size of $x$, or of $u$.",
    )

    version: int
    """1 or 2."""
    u: float
    M: float
    S2: float
    first_x: float
    T: int
    epsilon: float
    slopes: Slopes

    @classmethod
    def draw(cls, random: Random) -> Self:
        M, S2 = random.choice([(3.0, 16.0), (2.0, 21.0), (6.0, 64.0), (5.0, 144.0), (8.0, 225.0)])
        u = random.choice([-2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 3.0])
        first_x, T = random.choice([-2.0, 0.5, 1.0, 2.0]), random.choice([25, 50, 100])
        epsilon = random.choice([1.0, 1.0, 2.0])
        return cls(random.choice([1, 2]), u, M, S2, first_x, T, epsilon, Slopes.draw(random))

    @property
    def question(self) -> str:
        return (
            rf"ScInOL{'₁₂'[self.version - 1]} began with $\epsilon = {latex(self.epsilon)}$, and "
            f"played $T = {self.T}$ rounds with one feature, whose first value was "
            f"${latex(self.first_x)}$. It ended with $M = {latex(self.M)}$ and "
            f"$S^2 = {latex(self.S2)}$. {self.slopes.sentence} Evaluate its bound for "
            f"$u = {latex(self.u)}$."
        )

    def solve(self) -> list[Step]:
        u, T, epsilon, S = abs(self.u), self.T, self.epsilon, math.sqrt(self.S2 + self.M**2)
        front = 2 * u * S
        if self.version == 1:
            formulas, less = _THEOREM_31, 0
            inside = 1 + front * T / epsilon
            numbers = rf"{latex(front)} \ln({latex(inside)})"
        else:
            formulas, less = _THEOREM_32, 1
            inside = 3 * u * S**3 / (epsilon * self.first_x**2)
            numbers = rf"{latex(front)} (\ln({latex(inside)}) - 1)"
        base_10 = "That uses the logarithm to base 10, and ln is the natural one."
        first = front * (math.log(inside) - less)
        slips = [
            (base_10, front * (math.log10(inside) - less)),
            ("That does not subtract 1 from the logarithm.", front * math.log(inside)),
            ("That uses u, and not |u|.", math.copysign(first, self.u)),
        ]
        second = epsilon * (1 + math.log(T)) if self.version == 1 else epsilon
        other_term = Step(
            "second",
            "What is the other term of its bound?",
            number(second, [(base_10, epsilon * (1 + math.log10(T)))] if self.version == 1 else []),
            self.rules[self.version],
            f"It is ${formulas[1]} {equals(second)}$.",
        )
        steps = [
            _term(
                "scale",
                r"\hat S",
                rf"\sqrt{{{latex(self.S2)} + {latex(self.M)}^2}}",
                S,
                self.rules[0],
                [("That is √S², without M².", math.sqrt(self.S2))],
            ),
            _term("first", formulas[0], numbers, first, "Work out the logarithm first.", slips),
            other_term,
        ]
        return _concluded(steps, self.rules[-1], self.slopes.fault)
