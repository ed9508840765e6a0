"""NN-PA beside other ways to complete a matrix."""

from dataclasses import dataclass

import numpy as np

from olviz.experiments.completion.sweeps import ProjectedSGD
from olviz.kit.context import Context
from olviz.learners.pa import PA
from olviz.parameters import parameter
from olviz.player.markup import aside, number, table, tint, when
from olviz.player.scene import Row, Scene, Text
from olviz.views.completion.errors import by_pass, error_sketch, how_it_works
from olviz.views.completion.settings import PENALTY, CompletionView, Run


@dataclass(frozen=True, kw_only=True)
class MethodsView(CompletionView):
    """The errors of NN-PA-I, PA-I and projected SGD, beside what their factors are like."""

    penalty: float = parameter(0.03, PENALTY)

    def scene(self, run: Run, context: Context) -> Scene:
        split, C = self.split(context), self.C_in_use(context)
        runs = [run, *self.runs([PA(C=C, epsilon=0), ProjectedSGD(self.penalty)], context)]
        guesses = {"the mean": split.mean_error, "the column median": split.median_error}
        errors = np.column_stack(
            [*(one.errors for one in runs), *(np.full(self.passes, e) for e in guesses.values())]
        )
        rows = [
            [
                tint(one.label, one.style.color),
                f"«errors[{n}]»",
                f"«zeros[{n}]:%»",
                f"«negatives[{n}]:%»",
            ]
            for n, one in enumerate(runs)
        ]
        rows += [[name, number(error), "", ""] for name, error in guesses.items()]
        words = table(["method", "error", "0s in Q", "negative"], rows) + aside(
            f"NN-PA-I and PA-I have C = {number(C)}, and SGD has λ = {number(self.penalty)}. "
            "PA-I may use negative numbers, so its factors are not parts. NN-PA-I's solver makes "
            "«operations» operations in an average update. Settings has the other solvers."
        )
        curves = [by_pass(one.errors, one.label, one.style.color) for one in runs]
        return Scene(
            headline="After pass «at:int» the lowest error is <b>«lowest»</b>, by "
            "<b>«best:methods»</b>." + when("best", " NN-PA-I has «errors[0]»."),
            stage=Row(
                [
                    error_sketch(split, curves, size=2.2),
                    Text(words, "After pass «at:int»", name="numbers"),
                ]
            ),
            more=[how_it_works(split)],
            frames=self.frames,
            data={
                "errors": errors,
                "lowest": errors.min(axis=1),
                "best": errors.argmin(axis=1),
                "zeros": np.column_stack([one.history.zeros[:, 1] for one in runs]),
                "negatives": np.column_stack([one.history.negatives for one in runs]),
                "operations": run.history.operations,
            },
            words={"methods": [*(one.label for one in runs), *guesses]},
        )
