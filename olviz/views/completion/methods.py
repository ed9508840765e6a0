"""NN-PA beside other ways to complete a matrix."""

from dataclasses import dataclass

import numpy as np

from olviz.experiments.completion.sweeps import ProjectedSGD
from olviz.kit.context import Context
from olviz.learners.pa import PA
from olviz.parameters import Number, parameter
from olviz.player.markup import aside, number, table, tint, when
from olviz.player.scene import Row, Scene, Text
from olviz.views.completion.errors import errors_by_pass
from olviz.views.completion.settings import CompletionView, Run

_PENALTY = Number(
    label="SGD's penalty λ",
    help="Its rate is 1/λt.",
    low=1e-9,
    high=1e6,
    usual=(1e-4, 10),
    log=True,
    main=True,
)


@dataclass(frozen=True, kw_only=True)
class Methods(CompletionView):
    """The errors of NN-PA-I, PA-I and projected SGD, beside what their factors are like."""

    penalty: float = parameter(0.03, _PENALTY)

    def scene(self, run: Run, context: Context) -> Scene:
        split, C = self.split(context), self.C_in_use(context)
        runs = [run, *self.runs([PA(C=C, epsilon=0), ProjectedSGD(self.penalty)], context)]
        guesses = {"the mean": split.mean_error, "the column median": split.median_error}
        constant = [np.full(self.passes, error) for error in guesses.values()]
        errors = np.column_stack([*(one.errors for one in runs), *constant])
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
        words = table(["method", "error", "0s in Q", "below 0"], rows) + aside(
            f"NN-PA-I and PA-I have C = {number(C)}, and SGD has λ = {number(self.penalty)}. "
            "PA-I may use negative numbers, so its factors are not parts."
        )
        numbers = Text(words, "After pass «at:int»", name="numbers")
        return Scene(
            headline="After pass «at:int» the lowest error is <b>«lowest»</b>, by "
            "<b>«best:methods»</b>." + when("best", " NN-PA-I has «errors[0]»."),
            stage=Row([errors_by_pass(split, runs, 2.2), numbers]),
            frames=self.frames,
            data={
                "errors": errors,
                "lowest": errors.min(axis=1),
                "best": errors.argmin(axis=1),
                "zeros": np.column_stack([one.history.zeros_Q for one in runs]),
                "negatives": np.column_stack([one.history.negatives_Q for one in runs]),
            },
            words={"methods": [*(one.label for one in runs), *guesses]},
        )
