"""How much each method's error depends on its one setting."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from olviz.experiments.completion.sweeps import Method, ProjectedSGD
from olviz.kit.context import Context
from olviz.kit.drawing.style import MUTED
from olviz.learners.pa import PA
from olviz.player.marks import Curve, Mark, Points, Segments
from olviz.player.markup import tint
from olviz.player.scene import Scale, Scene
from olviz.views.completion.errors import error_sketch
from olviz.views.completion.settings import GRID, CompletionView, Run


@dataclass(frozen=True, kw_only=True)
class Tuning(CompletionView):
    """The errors of NN-PA-I and PA-I against C, and that of projected SGD against λ."""

    def scene(self, run: Run, context: Context) -> Scene:
        learner = self.learner(context)
        Cs = sorted({*GRID, learner.C})
        sweeps: dict[str, dict[float, Method]] = {
            "sgd": {penalty: ProjectedSGD(penalty) for penalty in GRID},
            "pa": {C: PA(C=C, epsilon=0) for C in GRID},
            "nnpa": {C: replace(learner, C=C) for C in Cs},
        }
        in_use = Segments(x=learner.C, y=-inf, x2=learner.C, y2=inf, color=MUTED, name="C in use")
        marks: list[Mark] = [in_use]
        data = {}
        for key, methods in sweeps.items():
            runs = self.runs([*methods.values()], context)
            data[key], style = np.column_stack([one.errors for one in runs]), runs[0].style
            marks += [
                Curve(x=[*methods], y=key, color=style.color, name=runs[0].label),
                Points(x=[*methods], y=key, color=style.color, symbol=style.symbol, pinned=True),
            ]
        data["best"] = np.array(Cs)[data["nnpa"].argmin(axis=1)]
        data["lowest"] = data["nnpa"].min(axis=1)
        marks.append(Points(x="best", y="lowest", size=22, hollow=True, name="the best C"))
        x = Scale(Cs[0] / 1.6, Cs[-1] * 1.6, "C, or SGD's penalty λ (log scale)", log=True)
        return Scene(
            headline=f"After pass «at:int», the best C tried for {tint(run.label, run.style.color)}"
            " is <b>«best»</b>, with an error of «lowest».",
            stage=error_sketch(self.split(context), x, marks, data["nnpa"]),
            frames=self.frames,
            data=data,
        )
