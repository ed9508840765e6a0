"""What the pictures of matrix completion share: their settings, and the runs that those give."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.experiments.completion.fitting import Completion, History, choose_C, fit
from olviz.experiments.completion.split import Split, hide
from olviz.experiments.completion.sweeps import Method, ProjectedSGD
from olviz.experiments.sweeps import part_of
from olviz.kit import glossary
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Choices, Context
from olviz.kit.drawing.style import Style, learner_style
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.update.blackboard import MOST_DIMENSIONS
from olviz.kit.view import Shown, View
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.parameters import Integer, Number, OptionalNumber, parameter, spell_number
from olviz.player.markup import number
from olviz.player.scene import Frames, Scene
from olviz.views.completion.source import MOST_CELLS, MatrixSettings, matrix_downloads

GRID = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
"""The values of C, and of λ, that are tried."""
_RANK, _RANK_OF_RATINGS = 30, 6
"""The first is that of `olviz.complete`. The generated ratings have only four genres."""
_hide, _choose_C, _fit = cached(hide), cached(choose_C), cached(fit)


@dataclass(frozen=True, eq=False)
class Run:
    """One method's completion, and its factors after each pass."""

    result: Completion
    history: History

    @property
    def label(self) -> str:
        return self.result.learner.label

    @property
    def style(self) -> Style:
        method = self.result.learner
        return learner_style(OGD() if isinstance(method, ProjectedSGD) else method)

    @property
    def errors(self) -> Floats:
        """On the hidden entries. They are infinite once the run has diverged."""
        return np.where(np.isnan(self.result.held_out_errors), np.inf, self.result.held_out_errors)


@dataclass(frozen=True, kw_only=True)
class CompletionView(View):
    """NN-PA-I on a matrix with some entries hidden. A subclass draws the run in `scene`."""

    restart_when = ("source", "passes")

    source: MatrixSettings = group(MatrixSettings())
    hidden: float = parameter(
        0.2,
        Number(label="share of entries hidden", low=0.01, high=0.99, usual=(0.1, 0.9), main=True),
    )
    rank: int = parameter(
        _RANK, Integer(label="rank: the number of parts", low=1, high=MOST_DIMENSIONS, main=True)
    )
    C: float | None = parameter(
        None,
        OptionalNumber(
            label="aggressiveness C",
            help="How far one entry may move a factor. Unless you pick one, a trial run on the "
            "observed entries chooses it.",
            number=Number(label="", low=1e-9, high=1e6),
            main=True,
        ),
    )
    passes: int = parameter(20, Integer(label="passes", low=1, high=100))
    solver: str = parameter("pivot", NNPA.specs()["solver"])
    seed: int = parameter(
        0, Integer(label="seed", help="For everything random on the page.", low=0, high=10**9)
    )

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.PASSIVE_AGGRESSIVE | glossary.COMPLETION

    @property
    def frames(self) -> Frames:
        return Frames(name="pass", count=self.passes, start=self.passes, speed=5)

    def split(self, context: Context) -> Split:
        split = _hide(self.source.load(context, self.seed), self.hidden, self.seed)
        if not split.hidden.y.any():
            raise InputError(
                "No entry above 0 could be hidden, so there is nothing to measure an error on. "
                "Each row and column keeps one entry. Hide a larger share, or use a fuller matrix."
            )
        return split

    @property
    def name_of_C(self) -> str:
        """The name under which a site ships the chosen C for these settings."""
        return f"C for {self.source.matrix} {self.hidden} {self.rank} {self.passes} {self.seed}"

    def C_in_use(self, context: Context) -> float:
        """The link's C, or else the one that `olviz.complete` would choose."""
        known = self.C or context.computed(self.name_of_C)
        if known:
            return float(known)
        return _choose_C(self.split(context), self.rank, self.passes, progress=context.progress)

    def learner(self, context: Context) -> NNPA:
        return NNPA(variant="I", C=self.C_in_use(context), epsilon=0, solver=self.solver)

    def runs(self, methods: Sequence[Method], context: Context) -> list[Run]:
        split, runs = self.split(context), []
        for n, method in enumerate(methods):
            progress = part_of(context.progress, n, len(methods))
            runs.append(Run(*_fit(split, method, self.rank, self.passes, progress=progress)))
        return runs

    def scene(self, run: Run, context: Context) -> Scene:
        raise NotImplementedError

    def compute(self, context: Context) -> Shown:
        split = self.split(context)
        (run,) = self.runs([self.learner(context)], context)
        scene, matrix = self.scene(run, context), split.matrix
        notices, known = list(matrix.notes), len(matrix.values)
        if len(split.hidden.y) < self.hidden * known - 1:
            notices.append(
                f"Only {len(split.hidden.y) / known:.0%} is hidden, so that each row and each "
                "column keeps an entry."
            )
        if matrix.shape[0] * matrix.shape[1] > MOST_CELLS:
            notices.append("The completed matrix is too large to download. Take its factors.")
        if any(np.isinf(column).any() for column in scene.data.values()):
            notices.append("A run's numbers grew past the largest float. Its error is shown as ∞.")
        on_show = min(context.frame, self.passes)
        return Shown(scene, notices, downloads=matrix_downloads(matrix, run.result, on_show))

    def choices(self, context: Context) -> Choices:
        """C is picked from a list, whose first entry says which C was chosen."""
        chosen = "chosen for you"
        if self.C is None:
            with suppress(InputError):
                chosen = f"{number(self.C_in_use(context))} (chosen)"
        values = sorted({1e-4, 3e-4, *GRID, 3.0, 10.0, self.C or 1.0})
        Cs = {"": chosen} | {spell_number(C): number(C, 6) for C in values}
        return super().choices(context) | {"C": Cs}

    def changed(self, changes: Changes) -> Self:
        """Another matrix starts with a rank that suits it, and with C to be chosen."""
        new = super().changed(changes)
        if new.source.identity == self.source.identity:
            return new
        rank = _RANK_OF_RATINGS if new.source.matrix == "ratings" else _RANK
        return super().changed({"rank": str(rank), "C": "", **changes})
