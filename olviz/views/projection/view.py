"""/projection: one NN-PA update, for the blackboard."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.experiments.search import IN_L, checked_vector
from olviz.kit import glossary
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.link import texts
from olviz.kit.update.blackboard import MOST_DIMENSIONS
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.nnpa import NNPA
from olviz.parameters import Integer, Numbers, Spec, Words, parameter, read_number, spell_number
from olviz.player.forms import box, form, submit
from olviz.player.markup import button, toolbar
from olviz.views.projection.cost import Cost, cost
from olviz.views.projection.examples import EXAMPLES, random_example
from olviz.views.projection.plane import round_up
from olviz.views.projection.scene import projection_scene
from olviz.views.projection.updates import Problem, solve

_DIMENSIONS = Integer(label="of size", low=1, high=MOST_DIMENSIONS)
_MOST_TARGETS = 150


@cache
def costs() -> list[Cost]:
    return [cost(zeros=0.0), cost(zeros=0.9)]


@dataclass(frozen=True, kw_only=True)
class _Target(Spec[float]):
    """It is typed, since the player's own slider is the one that moves it."""

    column: str = "y"

    @property
    def expected(self) -> str:
        return "0, or a number from 1e-300 to 1e300"

    def convert(self, value: Any) -> float:
        if not (float(value) == 0 or 1e-300 <= float(value) <= 1e300):
            raise ValueError(value)
        return abs(float(value))

    def read(self, text: str) -> object:
        return read_number(text)

    def spell(self, value: float) -> str:
        return spell_number(value)


def _vector(label: str, help: str) -> Numbers:
    return Numbers(label=label, help=help, low=0, high=1e150, most=MOST_DIMENSIONS, main=True)


@dataclass(frozen=True, kw_only=True)
class ProjectionView(View):
    w: tuple[float, ...] = parameter(
        (3.0, 1.0), _vector("weights w", "With commas between them. Two give weight space.")
    )
    x: tuple[float, ...] = parameter((1.0, 1.5), _vector("example x", "One for each weight."))
    y: float = parameter(
        1.0,
        _Target(label="target y", help="The slider above the picture moves it.", main=True),
    )
    learner: NNPA = group(NNPA(variant="I", C=2.0, epsilon=0.25))
    pivots: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="first pivots",
            help="Features' numbers, in order. Clicking bars in the search fills this in.",
            low=1,
            high=MOST_DIMENSIONS,
            most=MOST_DIMENSIONS,
            when=lambda view: view.learner.solver == "pivot",
        ),
    )
    seed: int = parameter(0, Integer(label="seed", help="For the pivots.", low=0, high=10**9))
    round: int = parameter(
        1, Integer(label="round whose pivots are drawn", low=1, high=10**12, control=False)
    )
    origin: str = parameter("", Words(label="where w and x come from", most=300, control=False))

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.PASSIVE_AGGRESSIVE

    def compute(self, context: Context) -> Shown:
        problem, (targets, start) = self.problem(), self.targets()
        sweep = solve(problem, targets)
        notices, used = [self.origin] if self.origin else [], sweep.chosen[start - 1]
        if self.learner.solver == "pivot" and used < len(self.pivots):
            ended = used == sweep.search.count[start - 1]
            notices.append(
                f"Pivot number {used + 1}, feature {self.pivots[used]:g}, is not used at "
                f"y = {self.y:g}: " + ("no search is left by then." if ended else "it is not in U.")
            )
        found = (context.computed("costs") or costs()) if context.asks_for("cost") else []
        return Shown(projection_scene(sweep, start, context.frame, self._buttons(), found), notices)

    def problem(self) -> Problem:
        w, x = checked_vector(self.w, "w"), checked_vector(self.x, "x")
        if len(w) != len(x):
            raise Unsuitable(
                f"w has {len(w)} entries but x has {len(x)}. Give both the same length.",
                [("Fit x to w", {"w": texts(self)["w"], "x": _fitted(self.x, len(w))})],
            )
        pivots = []
        for k in self.pivots:
            if not (k.is_integer() and k <= len(x) and x[int(k) - 1] > 0):
                break
            pivots.append(int(k) - 1)
        return Problem(self.learner, w, x, self.seed, self.round, tuple(pivots))

    def targets(self) -> tuple[Floats, int]:
        """Round values of y through all three cases, and the frame that holds `y` itself."""
        prediction = sum(a * b for a, b in zip(self.w, self.x, strict=False))
        top = max(1.5 * (prediction + self.learner.epsilon), self.y)
        top = top if top >= 1e-300 else 1.0
        gap = round_up(top / _MOST_TARGETS)
        targets = np.array([float(f"{n * gap:.4g}") for n in range(math.ceil(top / gap) + 1)])
        start = int(np.abs(targets - self.y).argmin())
        targets[start] = self.y
        return targets, start + 1

    def at(self, frame: int) -> Self:
        targets = self.targets()[0]
        return replace(self, y=targets[min(frame, len(targets)) - 1]) if frame else self

    @property
    def frame(self) -> int:
        return self.targets()[1]

    def at_start(self, step: int = 0) -> Go:
        return Go(self, self.frame, step)

    def changed(self, changes: Changes) -> Self:
        """Pivots belong to one w and x. When one of those changes its length, the other follows."""
        if not {"w", "x"} & set(changes):
            return super().changed(changes)
        view = super().changed({"pivots": "", "origin": "", **changes})
        if not (view.w and view.x):
            raise InputError("w and x each need at least one number. Type some, such as 3, 1.")
        for given, other in (("w", "x"), ("x", "w")):
            if other not in changes:
                fitted = _fitted(getattr(view, other), len(getattr(view, given)))
                view = View.changed(view, {other: fitted})
        return view

    def act(self, event: Event, context: Context) -> Go | str:
        here = self.at(event.frame)
        if event.name in ("w", "x"):
            size = max(*self.w, *self.x, event.x, event.y, 1e-100)
            snap = round_up(size / 100)
            point = (f"{round(max(value, 0) / snap) * snap:.4g}" for value in (event.x, event.y))
            return here.changed({event.name: ",".join(point)}).at_start()
        if event.name == "pivot":
            return here._with_pivot(event.index, max(event.step, 1))
        if event.name == "example" and event.value in EXAMPLES:
            return self.changed(EXAMPLES[event.value].settings).at_start()
        if event.name == "random":
            d, seed = _DIMENSIONS.typed(event.fields.get("size", "")), (self.seed + 1) % 10**9
            return self.changed(random_example(d, seed)).at_start()
        return here.changed(event.changes).at_start(
            event.step if event.name == "set" else min(event.step, 1)
        )

    def _with_pivot(self, k: int, step: int) -> Go:
        """Keep the pivots before this step, whether they were chosen or drawn, and then take k."""
        search = solve(self.problem(), np.array([self.y])).search
        if step > len(search.k) or k >= len(self.x) or search.membership[step - 1, k] > IN_L:
            raise InputError(f"Feature {k + 1} is not in U at this step. Click a shaded bar.")
        pivots = tuple(float(j + 1) for j in (*search.k[: step - 1], k))
        return replace(self, pivots=pivots).at_start(step)

    def _buttons(self) -> str:
        now, d = texts(self).items(), len(self.w) if len(self.w) > 2 else 12
        buttons = [
            button(example.label, "example", key, pressed=example.settings.items() <= now)
            for key, example in EXAMPLES.items()
        ]
        return toolbar(*buttons, form("random", submit("Random"), box("of size", "size", str(d))))


def _fitted(values: tuple[float, ...], length: int) -> str:
    """Cut short, or filled up with ones."""
    return ",".join(map(spell_number, (*values, *[1.0] * length)[:length]))
