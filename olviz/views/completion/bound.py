"""Corollary 1: with Q fixed, learning P is online regression, and Theorem 1 bounds its regret."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.completion.fitting import Completion, Factors
from olviz.experiments.completion.split import Split
from olviz.experiments.completion.sweeps import predict
from olviz.kit.cache import CACHE
from olviz.kit.context import Context
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.style import BOUND_DASH
from olviz.kit.drawing.sums import rounded_sum
from olviz.learners.nnpa import NNPA
from olviz.player.marks import Curve
from olviz.player.markup import aside, number, paragraph, table, when
from olviz.player.scene import Row, Scale, Scene, Sketch, Text
from olviz.player.typeset import equation
from olviz.views.completion.settings import CompletionView, Run

_REFINEMENT = (1, 1, 0.3, 0.3, 0.3, 0.1, 0.1, 0.1, 0.03, 0.03, 0.01, 0.01)
"""Passes at these multiples of C bring P nearer to the best in hindsight."""


@dataclass(frozen=True, kw_only=True)
class Bound(CompletionView):
    """The regret of learning P again with Q fixed, under its bound, beside the terms of both."""

    def scene(self, run: Run, context: Context) -> Scene:
        split, learner = self.split(context), self.learner(context)
        key = (learn_P_again, split.digest, learner, self.rank, self.passes)
        context.progress(0, "Learning P with Q fixed")
        loss, P = CACHE.get(key, lambda: learn_P_again(split, learner, run.result))

        # These arrays start before the first pass, and the frames after it.
        Q, passes = run.result.Q.T, np.arange(self.passes + 1.0)
        T, rho = passes * len(split.observed.y), float((Q**2).sum(axis=1).max())
        loss_of_P = passes * _total_loss(predict(P, Q, split.observed), split)
        distance = np.full(len(T), (P**2).sum() / (2 * learner.C))
        steps = T * learner.C * rho / 2
        regret, bound = loss - loss_of_P, distance + steps
        difference, total = rounded_sum(loss, -loss_of_P), rounded_sum(distance, steps)
        data = {
            "T": T,
            "regret": regret,
            "bound": bound,
            "holds": regret <= bound,
            "difference": np.column_stack([*np.abs(difference.terms), difference.total]),
            "total": np.column_stack([*total.terms, total.total]),
        }
        verdict = when("holds", "under") + when("!holds", "over")
        return Scene(
            headline="With Q fixed, the regret after pass «at:int» is <b>«regret»</b>, "
            f"{verdict} Corollary 1's bound of «bound».",
            stage=Row([_curves(run, passes, regret, bound), _terms(learner.C, rho)]),
            frames=self.frames,
            data={name: column[1:] for name, column in data.items()},
        )


def learn_P_again(split: Split, learner: NNPA, learnt: Completion) -> tuple[Floats, Floats]:
    """Keep the learnt Q, and learn P from 0 in as many passes as before.

    It returns the total loss after 0, 1, 2, … passes, and a good fixed P to compare that with.
    """
    observed, factors = split.observed, Factors(split, learner, len(learnt.Q))
    factors.P, factors.Q = np.zeros_like(learnt.P), learnt.Q.T
    losses = [_total_loss(factors.update_P(observed), split) for _ in learnt.observed_errors]
    factors.P = learnt.P.copy()
    for share in _REFINEMENT:
        factors.method = replace(learner, C=learner.C * share)
        factors.update_P(observed)
    best = min(
        factors.P, learnt.P, key=lambda P: _total_loss(predict(P, factors.Q, observed), split)
    )
    return np.cumsum([0, *losses]), best


def _total_loss(predictions: Floats, split: Split) -> float:
    return float(np.abs(predictions - split.observed.y).sum())


def _curves(run: Run, passes: Floats, regret: Floats, bound: Floats) -> Sketch:
    line = Curve(x=passes, y=regret, color=run.style.color, until="at")
    around_x, around_y = np.append(passes, passes[::-1]), np.append(bound, regret[::-1])
    marks = [
        replace(line, x=around_x, y=around_y, filled=True, opacity=0.2),
        replace(line, y=bound, dash=BOUND_DASH, name="bound", value="bound"),
        replace(line, width=4, name=run.label, value="regret"),
    ]
    x = Scale(0, passes[-1], "pass")
    y = Scale(*padded(0, regret, bound), "regret, in the units of R")
    return Sketch(name="regret", title="Regret with Q fixed", x=x, y=y, marks=marks, size=2.2)


def _terms(C: float, rho: float) -> Text:
    rows = [
        ["updates T", "«T:int»"],
        ["NN-PA-I's total loss", "«difference[0]:6»"],
        ["the fixed P's total loss", "«difference[1]:6»"],
        ["<b>regret</b>, their difference", "<b>«difference[2]:6»</b>"],
        ["distance ‖P‖²/2C", "«total[0]:6»"],
        ["steps TCρ/2", "«total[1]:6»"],
        ["<b>bound</b>, their sum", "<b>«total[2]:6»</b>"],
    ]
    words = (
        paragraph("Q is kept as it was learnt, and P is learnt again from 0. For any fixed P ≥ 0:")
        + equation(r"\text{regret} \le \frac{\|P\|^2}{2C} + \frac{TC\rho}{2}")
        + table(["", "after pass «at:int»"], rows)
        + aside(
            f"ρ = {number(rho)} is the largest squared length of a column of Q, and C = "
            f"{number(C)}. The fixed P is the learnt one, refined with ever smaller steps. "
            "When Q learns too, the problem is not convex, and there is no bound."
        )
    )
    return Text(words, title="Corollary 1", name="numbers")
