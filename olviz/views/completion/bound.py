"""Corollary 1: with Q fixed, learning P is online regression, and Theorem 1 bounds its regret."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from olviz.kit.cache import CACHE
from olviz.kit.context import Context
from olviz.kit.drawing.charts import padded
from olviz.kit.drawing.style import BOUND_DASH
from olviz.kit.drawing.sums import rounded_sum
from olviz.player.marks import Curve
from olviz.player.markup import aside, number, paragraph, table, when
from olviz.player.scene import Row, Scale, Scene, Sketch, Text
from olviz.player.typeset import equation
from olviz.views.completion.errors import how_it_works
from olviz.views.completion.inside import Corollary, corollary
from olviz.views.completion.settings import CompletionView, Run, reporter


@dataclass(frozen=True, kw_only=True)
class BoundView(CompletionView):
    """The regret of learning P again with Q fixed, under its bound, beside the terms of both."""

    def scene(self, run: Run, context: Context) -> Scene:
        split, learner = self.split(context), self.learner(context)
        progress = reporter(context, "Learning P with Q fixed")
        key = (corollary, split.digest, learner, self.rank, self.passes)
        found = CACHE.get(key, lambda: corollary(split, learner, run.result, progress))
        at, ends = found.t / len(split.observed.y), found.t % len(split.observed.y) == 0

        look: Any = {"color": run.style.color, "until": "at"}
        around = np.append(at, at[::-1]), np.append(found.bound, found.regret[::-1])
        marks = [
            Curve(x=around[0], y=around[1], filled=True, opacity=0.2, **look),
            Curve(x=at, y=found.bound, dash=BOUND_DASH, name="bound", value="bound", **look),
            Curve(x=at, y=found.regret, width=4, name=run.label, value="regret", **look),
        ]
        x = Scale(0, self.passes, "pass")
        y = Scale(*padded(0, found.regret, found.bound), "regret, in the units of R")
        picture = Sketch(
            name="regret", title="Regret with Q fixed", x=x, y=y, marks=marks, size=2.2
        )

        steps = (found.t * found.C * found.rho / 2)[ends]
        data: dict[str, Any] = {"updates": found.t[ends].astype(int), "stepping": steps}
        data |= {"loss": found.loss[ends], "comparator_loss": found.comparator_loss[ends]}
        data |= {"regret": found.regret[ends], "bound": found.bound[ends]}
        data |= {"used": data["regret"] / data["bound"], "holds": data["regret"] <= data["bound"]}
        difference = rounded_sum(data["loss"], -data["comparator_loss"])
        total = rounded_sum(np.full(self.passes, found.distance), steps)
        data["difference"] = np.column_stack([*np.abs(difference.terms), difference.total])
        data["total"] = np.column_stack([*total.terms, total.total])
        return Scene(
            headline="With Q fixed, the regret after pass «at:int» is <b>«regret»</b>, "
            + when("holds", "under")
            + when("!holds", "over")
            + " Corollary 1's bound of «bound».",
            stage=Row([picture, _terms(found)]),
            more=[how_it_works(split)],
            frames=self.frames,
            data=data,
        )


def _terms(found: Corollary) -> Text:
    rows = [
        ["updates T", "«updates:int»"],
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
            f"ρ = {number(found.rho)} is the largest squared length of a column of Q, and C = "
            f"{number(found.C)}. The fixed P is the learnt one, refined with ever smaller steps. "
            "When Q learns too, the problem is not convex, and there is no bound."
        )
    )
    return Text(words, title="Corollary 1", name="numbers")
