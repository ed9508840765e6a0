"""How much each method's error depends on its one setting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.completion.sweeps import ProjectedSGD
from olviz.kit.context import Context
from olviz.kit.drawing.style import MUTED, Style
from olviz.learners.pa import PA
from olviz.parameters import parameter
from olviz.player.marks import Curve, Mark, Points, Segments
from olviz.player.markup import tint
from olviz.player.scene import Row, Scale, Scene, Sketch
from olviz.views.completion.errors import baselines, error_scale, how_it_works
from olviz.views.completion.parts import FACTOR_COLORS
from olviz.views.completion.settings import GRID, PENALTY, CompletionView, Run


@dataclass(frozen=True, kw_only=True)
class TuningView(CompletionView):
    """The errors of NN-PA-I and PA-I against C, beside that of projected SGD against λ."""

    penalty: float = parameter(0.03, PENALTY)

    def scene(self, run: Run, context: Context) -> Scene:
        split, learner = self.split(context), self.learner(context)
        Cs, penalties = sorted({*GRID, learner.C}), sorted({*GRID, self.penalty})
        sweeps = {
            "nnpa": (Cs, self.runs([replace(learner, C=C) for C in Cs], context)),
            "pa": (Cs, self.runs([PA(C=C, epsilon=0) for C in Cs], context)),
            "sgd": (penalties, self.runs([*map(ProjectedSGD, penalties)], context)),
        }
        data: dict[str, Floats] = {}
        lines = {}
        for key, (grid, runs) in sweeps.items():
            errors = np.column_stack([one.errors for one in runs])
            best = np.array(grid)[errors.argmin(axis=1)]
            data |= {key: errors, f"{key}_lowest": errors.min(axis=1), f"{key}_best": best}
            ring = Points(x=f"{key}_best", y=f"{key}_lowest", size=22, hollow=True)
            ring = replace(ring, name="lowest") if key != "pa" else ring
            lines[key] = [*_line(grid, key, runs[0].style, runs[0].label), ring]
        zeros: list[Mark] = []
        for n, (factor, color) in enumerate(FACTOR_COLORS.items()):
            shares = [100 * one.history.zeros[:, n] for one in sweeps["nnpa"][1]]
            data[f"zeros_{factor}"] = np.column_stack(shares)
            zeros += _line(Cs, f"zeros_{factor}", Style(color), factor)

        y = error_scale(split, data["nnpa"])
        of_C, of_penalty = _scale(Cs, "aggressiveness C"), _scale(penalties, "penalty λ")
        by_C = [_in_use(learner.C), *baselines(split, of_C), *lines["pa"], *lines["nnpa"]]
        by_penalty = [_in_use(self.penalty), *baselines(split, of_penalty), *lines["sgd"]]
        sketches = [
            Sketch(title="Error against C", x=of_C, y=y, marks=by_C, size=1.2),
            Sketch(title="Error against λ", x=of_penalty, y=y, marks=by_penalty),
        ]
        percent, name = Scale(0, 100, "% exactly 0"), tint(run.label, run.style.color)
        return Scene(
            headline=f"After pass «at:int», the best C tried for {name} is <b>«nnpa_best»</b>, "
            "with an error of «nnpa_lowest».",
            stage=Row(sketches, name="error"),
            more=[
                Sketch(
                    name="zeros",
                    title="NN-PA-I's zeros",
                    x=of_C,
                    y=percent,
                    marks=zeros,
                    height=340,
                ),
                how_it_works(split),
            ],
            frames=self.frames,
            data=data,
        )


def _scale(grid: Sequence[float], label: str) -> Scale:
    return Scale(grid[0] / 1.6, grid[-1] * 1.6, f"{label} (log scale)", log=True)


def _line(grid: Sequence[float], column: str, style: Style, name: str) -> list[Mark]:
    look: Any = {"x": grid, "y": column, "color": style.color}
    return [Curve(**look, name=name), Points(**look, symbol=style.symbol, size=10, pinned=True)]


def _in_use(value: float) -> Mark:
    return Segments(x=value, y=-np.inf, x2=value, y2=np.inf, color=MUTED, width=1.5, name="in use")
