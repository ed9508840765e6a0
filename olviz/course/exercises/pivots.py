"""A whole pivot search: Algorithm 3 of the NN-PA paper."""

import math
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Self

import numpy as np

from olviz.course.exercises.answers import choice, indices, number, vector
from olviz.course.exercises.numbers import (
    Vector,
    cancelled,
    dot,
    equals,
    exact,
    is_short,
    latex,
    products,
    set_of,
    term,
)
from olviz.course.exercises.problem import Problem, Step
from olviz.printed.slips import SLIPS, Slip
from olviz.printed.steps import search_steps

OUTCOMES = ACCEPTED, REJECTED = ("accepted", "rejected")
_WRONG_OUTCOME = {
    ACCEPTED: ("That rejects a pivot whose weight stays above 0.", REJECTED),
    REJECTED: (SLIPS["pivots"]["test_reversed"].sentence, ACCEPTED),
}


class Iteration(NamedTuple):
    """The test of one pivot. Features count from 1, and s and σ include G."""

    k: int
    U: tuple[int, ...]
    G: tuple[int, ...]
    L: tuple[int, ...]
    kept: tuple[int, ...]
    """The features that were accepted before."""
    s: float
    sigma: float
    theta: float
    outcome: str


@dataclass(frozen=True)
class PivotSearch(Problem):
    """For each pivot, find G, L, the sums, the trial θ and the outcome. Then the answer."""

    key = "pivots"
    title = "A pivot search"
    article, section = "nnpa", "Sorting, and then not sorting"
    rules = (
        "$U$ holds the undecided features, at first all with $x_j > 0$. For the pivot $k$, $G$ is "
        r"those in $U$ with $w_j/x_j \ge w_k/x_k$, and $L$ is the rest of $U$.",
        r"Sum $s = \sum w_j x_j$ and $\sigma = \sum x_j^2$ over $G$ and all that was accepted "
        r"before. Try $\theta = (s - z)/\sigma$.",
        r"If $\theta < w_k/x_k$, all of $G$ is **accepted**, and $U$ becomes $L$. If not, $k$ is "
        "**rejected**, and $U$ becomes $G$ without $k$ and its ties.",
        r"At the end, $\theta = (s - z)/\sigma$ over the accepted features alone.",
    )

    w: Vector
    x: Vector
    z: float
    pivots: tuple[int, ...]
    """From 1. Each pivot is the first of these that is undecided, or else the first that is."""

    @classmethod
    def draw(cls, random: Random) -> Self:
        """Always three pivots, so that every student's sheet has the same questions."""
        while True:
            x = tuple(float(random.randint(1, 2)) for _ in range(5))
            ratios = random.sample(range(1, 9), 5)
            w = tuple(size * ratio for size, ratio in zip(x, ratios, strict=True))
            z, order = float(random.randint(2, 20)), tuple(random.sample(range(1, 6), 5))
            tests = cls(w, x, z, order).iterations
            mixed = len(tests) == 3 and len({test.outcome for test in tests}) == 2
            clear = all(test.theta != ratios[test.k - 1] for test in tests)
            if mixed and clear and dot(w, x) > z and is_short([test.theta for test in tests]):
                return cls(w, x, z, tuple(test.k for test in tests))

    @property
    def question(self) -> str:
        return (
            f"Let $w = {latex(self.w)}$, $x = {latex(self.x)}$ and $z = {latex(self.z)}$. Search "
            r"for the $\theta$ at which $\max(w - \theta x, 0) \cdot x = z$. The features are "
            f"numbered from 1 to {len(self.w)}."
        )

    @property
    def ratios(self) -> Vector:
        """Each w_j/x_j, and NaN where x_j = 0."""
        pairs = zip(self.w, self.x, strict=True)
        return tuple(float(exact(w) / exact(x)) if x else math.nan for w, x in pairs)

    @cached_property
    def iterations(self) -> tuple[Iteration, ...]:
        return self._search(None)[0]

    def _search(self, slip: Slip | None) -> tuple[tuple[Iteration, ...], float]:
        """The printed search's iterations and its answer."""
        # The right search runs on whole numbers, since 0.3/0.1 and 0.9/0.3 would not tie as floats.
        # A slip's cannot, since it may mix powers of the unit.
        given = (*self.w, *self.x, self.z)
        unit = 1 if slip else math.lcm(*(exact(value).denominator for value in given))
        w, x = ([float(exact(value) * unit) for value in values] for values in (self.w, self.x))
        z = float(exact(self.z) * unit**2)
        steps, answer = search_steps(w, x, z, [k - 1 for k in self.pivots], slip)
        found, s, sigma = [], 0.0, 0.0
        kept: tuple[int, ...] = ()
        for step in steps:
            G, L = (tuple(j + 1 for j in step[name]) for name in "GL")
            sums = (s + step["delta_s"]) / unit**2, (sigma + step["delta_sigma"]) / unit**2
            outcome = ACCEPTED if step["accepted"] else REJECTED
            U = tuple(sorted(G + L))
            found.append(Iteration(step["k"] + 1, U, G, L, kept, *sums, step["theta"], outcome))
            s, sigma = step["s"], step["sigma"]
            kept = tuple(sorted(kept + G)) if step["accepted"] else kept
        return tuple(found), answer

    def solve(self) -> list[Step]:
        wrong = {slip: self._search(slip) for slip in SLIPS["pivots"].values()}
        steps = []
        for n, test in enumerate(self.iterations):
            # A slip is named for as long as it leaves the same pivot and features to test.
            others = {
                slip: tests[n]
                for slip, (tests, _) in wrong.items()
                if len(tests) > n and (tests[n].k, tests[n].U) == (test.k, test.U)
            }
            steps += self._test(n + 1, test, others)
        last, theta = self.iterations[-1], self._search(None)[1]
        alive = tuple(sorted(last.kept + last.G)) if last.outcome == ACCEPTED else last.kept
        w, x = self._among(alive)
        slips = [(slip.sentence, wrong[slip][1]) for slip in wrong if slip.variable == "answer"]
        unclipped = cancelled(np.array(self.w) - theta * np.array(self.x), self.w)
        new = np.maximum(unclipped, 0)
        return [
            *steps,
            Step(
                "theta",
                r"The search is over. What is $\theta$?",
                number(theta, slips),
                self.rules[-1],
                rf"The accepted features are {set_of(alive)}, so $\theta = ({latex(dot(w, x))} - "
                f"{term(self.z)})/{term(dot(x, x))} {equals(theta)}$.",
            ),
            Step(
                "w",
                "What are the new weights $w'$?",
                vector(new, [(SLIPS["nnpa"]["no_clipping"].sentence, unclipped)]),
                r"Take $w - \theta x$, and set each negative entry to 0.",
                rf"$w' = \max({latex(self.w)} - {term(theta)} \times {latex(self.x)}, 0) "
                f"{equals(new)}$.",
            ),
        ]

    def _among(self, members: tuple[int, ...]) -> tuple[list[float], list[float]]:
        return [self.w[j - 1] for j in members], [self.x[j - 1] for j in members]

    def _test(self, n: int, test: Iteration, others: dict[Slip, Iteration]) -> list[Step]:
        """The steps for pivot number n. `others` holds what each slip makes of it."""

        def slips(name: str, variable: str) -> list[tuple[str, Any]]:
            own = (slip for slip in others if slip.variable == variable)
            return [(slip.sentence, getattr(others[slip], name)) for slip in own]

        summed, ratio = tuple(sorted(test.kept + test.G)), self.ratios[test.k - 1]
        (w, x), (w_in_G, x_in_G) = self._among(summed), self._among(test.G)
        forgot = SLIPS["pivots"]["no_earlier_sums"].sentence
        no_pivot = ("That leaves out the pivot, which belongs to G.", set(test.G) - {test.k})
        settled = {j + 1 for j, other in enumerate(self.ratios) if other < ratio}
        U, ratios = set_of(test.U), latex([self.ratios[j - 1] for j in test.U])
        over = f"Sum over $G$ and all that was accepted before, which makes {set_of(summed)}."
        comparison = "<" if test.outcome == ACCEPTED else r"\ge"
        return [
            Step(
                f"G{n}",
                f"Pivot {n} is feature $k = {test.k}$. Which features are in $G$?",
                indices(test.G, [*slips("G", "G"), no_pivot]),
                f"$U$ is {U}. Keep those whose ratio $w_j/x_j$ is at least the pivot's.",
                f"$U$ is {U}, with the ratios ${ratios}$. The pivot's is "
                f"${latex(ratio)}$, so $G$ is {set_of(test.G)}.",
            ),
            Step(
                f"L{n}",
                "Which are in $L$?",
                indices(test.L, [("That includes features that have left U.", settled)]),
                f"$L$ is the rest of $U$, which is {U}.",
                f"Without $G$, what is left of $U$ is {set_of(test.L)}.",
            ),
            Step(
                f"s{n}",
                "What is $s$, over $G$ and all that was accepted before?",
                number(test.s, [(forgot, dot(w_in_G, x_in_G)), *slips("s", "delta_s")]),
                f"{over} Each adds $w_j x_j$.",
                f"$s = {products(w, x)} {equals(test.s)}$.",
            ),
            Step(
                f"sigma{n}",
                r"What is $\sigma$, over the same features?",
                number(test.sigma, [(forgot, dot(x_in_G, x_in_G)), *slips("sigma", "delta_sigma")]),
                f"{over} Each adds $x_j^2$.",
                rf"$\sigma = {products(x, x)} {equals(test.sigma)}$.",
            ),
            Step(
                f"trial{n}",
                r"What is the trial $\theta$?",
                number(test.theta, slips("theta", "theta")),
                r"It is $(s - z)/\sigma$, and may be negative.",
                rf"$\theta = ({latex(test.s)} - {term(self.z)})/{term(test.sigma)} "
                f"{equals(test.theta)}$.",
            ),
            Step(
                f"outcome{n}",
                "Is the pivot accepted or rejected?",
                choice(test.outcome, OUTCOMES, [_WRONG_OUTCOME[test.outcome]]),
                r"It is accepted if its weight survives the trial: $\theta < w_k/x_k$.",
                f"${latex(test.theta)} {comparison} {latex(ratio)}$, so it is **{test.outcome}**.",
            ),
        ]
