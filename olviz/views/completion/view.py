"""/completion: what NN-PA was invented for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from olviz.errors import InputError
from olviz.experiments.completion.fitting import Factors, fit
from olviz.experiments.completion.split import Split, hide
from olviz.experiments.completion.sweeps import Method, ProjectedSGD
from olviz.kit import glossary
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Context
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.update.blackboard import MOST_DIMENSIONS, to_blackboard
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.nnpa import NNPA
from olviz.learners.pa import PA
from olviz.learners.solvers import SOLVERS
from olviz.parameters import Choice, Integer, Number, parameter
from olviz.player.markup import button, toolbar
from olviz.player.scene import Scene, Text
from olviz.views.completion.bound import bound_scene
from olviz.views.completion.common import Run
from olviz.views.completion.comparing import methods_scene, tuning_scene
from olviz.views.completion.filling import filling_scene
from olviz.views.completion.inside import Corollary, corollary, followed
from olviz.views.completion.pictures import Corner
from olviz.views.completion.source import MOST_CELLS, MatrixSettings, matrix_downloads

TOPICS = {
    "filling": "Watch it fill in",
    "methods": "Against other methods",
    "tuning": "Error against C and λ",
    "bound": "Corollary 1's bound",
}
CS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
PENALTIES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
_RANKS = {"digits": "30", "ratings": "6"}
_STEP = Number(label="", low=1e-9, high=1e6, usual=(1e-4, 10), log=True)


@dataclass(frozen=True, kw_only=True)
class CompletionView(View):
    restart_when = ("source", "passes")

    source: MatrixSettings = group(MatrixSettings())
    topic: str = parameter("filling", Choice(label="topic", options=TOPICS, control=False))
    hidden: float = parameter(
        0.2,
        Number(label="share of entries hidden", low=0.01, high=0.99, usual=(0.1, 0.9), main=True),
    )
    rank: int = parameter(
        30, Integer(label="rank: the number of parts", low=1, high=MOST_DIMENSIONS, main=True)
    )
    C: float = parameter(
        0.01,
        replace(
            _STEP,
            label="aggressiveness C",
            help="How far one entry may move a factor. It does not depend on the matrix's units.",
            main=True,
        ),
    )
    penalty: float = parameter(
        0.03,
        replace(
            _STEP,
            label="SGD's penalty λ",
            help="Its rate is 1/λt.",
            main=True,
            when=lambda view: view.topic in ("methods", "tuning"),
        ),
    )
    passes: int = parameter(20, Integer(label="passes", low=1, high=100))
    solver: str = parameter("pivot", NNPA.specs()["solver"])
    seed: int = parameter(
        0, Integer(label="seed", help="For everything random on the page.", low=0, high=10**9)
    )

    @property
    def learner(self) -> NNPA:
        return NNPA(variant="I", C=self.C, epsilon=0, solver=self.solver)

    def split(self, context: Context) -> Split:
        return _hide(self.source.load(context, self.seed), self.hidden, self.seed)

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.PASSIVE_AGGRESSIVE | glossary.COMPLETION

    def compute(self, context: Context) -> Shown:
        split = self.split(context)
        if not split.hidden.y.any():
            raise InputError(
                "No entry above 0 could be hidden, so there is nothing to measure an error on. "
                "Each row and column keeps one entry. Hide a larger share, or use a fuller matrix."
            )
        (run,) = self._runs(split, [self.learner], context)
        notices = list(split.matrix.notes)
        known = len(split.matrix.values)
        if len(split.hidden.y) < self.hidden * known - 1:
            notices.append(
                f"Only {len(split.hidden.y) / known:.0%} is hidden, so that each row and each "
                "column keeps an entry."
            )
        if split.matrix.shape[0] * split.matrix.shape[1] > MOST_CELLS:
            notices.append("The completed matrix is too large to download. Take its factors.")
        scene = self._scene(split, run, context)
        if any(np.isinf(column).any() for column in scene.data.values()):
            notices.append("A run's numbers grew past the largest float. Its error is shown as ∞.")
        return Shown(scene, notices, downloads=matrix_downloads(split.matrix, run.result))

    def _scene(self, split: Split, run: Run, context: Context) -> Scene:
        buttons = (button(n, "topic", key, pressed=key == self.topic) for key, n in TOPICS.items())
        tabs, learner = Text(toolbar(*buttons), size=0, name="buttons", wide=True), self.learner
        if self.topic == "methods":
            methods: list[Method] = [replace(learner, solver=solver) for solver in SOLVERS]
            methods += [PA(C=self.C, epsilon=0), ProjectedSGD(self.penalty)]
            return methods_scene(split, self._runs(split, methods, context), tabs)
        if self.topic == "tuning":
            Cs, penalties = sorted({*CS, self.C}), sorted({*PENALTIES, self.penalty})
            methods = [replace(learner, C=C) for C in Cs] + [PA(C=C, epsilon=0) for C in Cs]
            runs = self._runs(split, [*methods, *map(ProjectedSGD, penalties)], context)
            n = len(Cs)
            sweeps = {"nnpa": runs[:n], "pa": runs[n : 2 * n], "sgd": runs[2 * n :]}
            return tuning_scene(split, sweeps, self.C, self.penalty, tabs)
        if self.topic == "bound":
            report = _reporter(context, "Learning P with Q fixed")
            found = _corollary(split, learner, self.rank, self.passes, progress=report)
            return bound_scene(split, learner, found, tabs)
        return filling_scene(split, run, self._corner(split), tabs)

    def _corner(self, split: Split) -> Corner:
        return Corner.of(split, images=self.source.matrix == "digits")

    def _runs(self, split: Split, methods: Sequence[Method], context: Context) -> list[Run]:
        runs = []
        for n, method in enumerate(methods):
            report = _reporter(context, f"Running {method.label}", n, len(methods))
            runs.append(Run(method, *_fit(split, method, self.rank, self.passes, progress=report)))
        return runs

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name not in ("follow", "clips"):
            return super().act(event, context)
        split, entry = self.split(context), None
        if event.name == "follow":
            entry = self._corner(split).nearest(split.observed, event.x, event.y)
        factors, in_pass = Factors(split, self.learner, self.rank), min(event.frame, self.passes)
        update = followed(factors, in_pass, entry, _reporter(context, "Replaying the run"))
        row, column = split.matrix.names(0)[update.a], split.matrix.names(1)[update.b]
        whose = "digit {}, pixel {}" if self.source.matrix == "digits" else "user {}, item {}"
        origin = (
            f"From the matrix: {whose.format(row[:40], column[:40])}, in pass {in_pass}. "
            "w is that row of P, and x that column of Q."
        )
        return to_blackboard(
            self.learner, update.w, update.x, update.y, self.seed, update.t, origin
        )

    def changed(self, changes: Changes) -> Self:
        """Each built-in matrix comes with a rank that suits it."""
        rank = {"rank": _RANKS[name]} if (name := changes.get("matrix")) in _RANKS else {}
        return super().changed({**rank, **changes})


def _reporter(context: Context, words: str, done: int = 0, of: int = 1) -> Callable[[float], None]:
    return lambda share: context.progress((done + share) / of, words)


_hide, _fit = cached(hide), cached(fit)


@cached
def _corollary(
    split: Split, learner: NNPA, rank: int, passes: int, progress: Callable[[float], None]
) -> Corollary:
    learnt = _fit(split, learner, rank, passes, progress=progress)[0]
    return corollary(split, learner, learnt, progress)
