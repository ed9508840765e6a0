"""What the pictures of one update share: their settings, their targets and their events."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.errors import InputError
from olviz.experiments.search import IN_L, checked_vector
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.drawing.style import RED
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.link import texts
from olviz.kit.update.blackboard import MOST_DIMENSIONS
from olviz.kit.update.columns import numbers_per_update, update_columns
from olviz.kit.update.updates import Updates
from olviz.kit.update.words import GLOSSARY, headline
from olviz.kit.view import Event, Go, Shown, View
from olviz.learners.nnpa import NNPA
from olviz.parameters import Integer, Numbers, Spec, Words, parameter, read_number, spell_number
from olviz.player.markup import button, tint, when
from olviz.player.scene import Columns, Frames, Panel, Scene
from olviz.views.projection.examples import EXAMPLES, example_after
from olviz.views.projection.solving import Problem

_MOST_TARGETS = 150
_MISPRINT = (
    f"{tint('As printed', RED)}, Algorithm 3 returns a rejected trial, «printed». "
    "The true θ is «theta»."
)


@dataclass(frozen=True, kw_only=True)
class _Target(Spec[float]):
    """The target y. In Settings it is typed, since the player's own slider moves it."""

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
class UpdateView(View):
    """One NN-PA update of any weights by any example. Its frames are the values of the target y."""

    w: tuple[float, ...] = parameter(
        (3.0, 1.0), _vector("weights w", "With commas between them. Two give weight space.")
    )
    x: tuple[float, ...] = parameter((1.0, 1.5), _vector("example x", "One for each weight."))
    y: float = parameter(1.0, _Target(label="target y", help="Or move its slider.", main=True))
    learner: NNPA = group(NNPA(variant="I", C=2.0, epsilon=0.25))
    pivots: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="first pivots",
            help="Features' numbers, in order. Picking rows in the search fills this in.",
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
        return GLOSSARY

    def problem(self) -> Problem:
        w, x = checked_vector(self.w, "w"), checked_vector(self.x, "x")
        if len(w) != len(x):
            raise Unsuitable(
                f"w has {len(w)} entries but x has {len(x)}. Give both the same length.",
                [("Fit x to w", {"w": texts(self)["w"], "x": _fitted(self.x, len(w))})],
            )
        pivots = []
        for k in self.pivots if self.learner.solver == "pivot" else ():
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

    def updates(self, context: Context) -> tuple[Updates, Ints]:
        """The updates for as many targets as a scene can hold, and their frames."""
        problem = self.problem()
        targets, start = self.targets()
        every = problem.solve(targets)
        numbers = numbers_per_update(every.d, every.search.count.mean()) + 5 * every.d + 32
        held = np.union1d(held_rounds(len(targets), context.frame, numbers), [start])
        return (every if len(held) == len(targets) else problem.solve(targets[held - 1])), held

    def shown(
        self,
        updates: Updates,
        held: Ints,
        sentence: str,
        stage: Panel,
        columns: Columns | None = None,
        more: Sequence[Panel] = (),
    ) -> Shown:
        """A scene of these panels, which need these `columns` besides the usual ones."""
        data, steps = update_columns(updates, same_axes=True)
        sentence = when("misprinted", _MISPRINT) + when("!misprinted", sentence)
        buttons = when("!step", self.another_problem())
        if self.pivots and self.learner.solver == "pivot":
            buttons += when("step", button("Forget my pivots", "pivots"))
        targets, start = self.targets()
        slider = Frames(name="target y", count=len(targets), caption="<b>«y:4»</b>", knob=True)
        scene = Scene(
            headline=headline(sentence, self.learner, updates.d),
            question="The weights predict «before» for a target of «y». Where will they land?",
            stage=stage,
            buttons=buttons,
            more=more,
            frames=replace(slider, held=held, start=start),
            data={**data, **self._pivot_columns(updates), **(columns or {})},
            steps=steps,
        )
        return Shown(scene, [self.origin] if self.origin else [])

    @np.errstate(all="ignore")
    def _pivot_columns(self, updates: Updates) -> Columns:
        """What became of the chosen pivots. The misprint is shown only to whoever chose some."""
        used = self.problem().pivots_used(updates.search)
        printed = updates.at_last_step(updates.search.theta)
        return {
            # The first chosen pivot that a search does not use, or 0.
            "unused": np.where(updates.search.count > 0, np.array([*self.pivots, 0])[used], 0),
            "printed": printed,
            "w_printed": np.maximum(updates.W - printed[:, None] * updates.X, 0),
            "misprinted": (used > 0) & ~np.isclose(printed, updates.theta, rtol=1e-9, atol=0),
        }

    def another_problem(self) -> str:
        """Markup: the button that leads to the next example."""
        key = example_after(texts(self))
        return button(f"Example: {key}", "example", key)

    def _with_target(self, frame: int) -> Self:
        """The view whose y is the one that the slider has been moved to."""
        targets = self.targets()[0]
        return replace(self, y=targets[min(frame, len(targets)) - 1]) if frame else self

    def go(self, step: int = 0) -> Go:
        """To this view, with the slider at its y."""
        return Go(self, self.targets()[1], step)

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
        here = self._with_target(event.frame)
        if event.name in ("w", "x"):
            size = max(*self.w, *self.x, event.x, event.y, 1e-100)
            snap = round_up(size / 100)
            point = (f"{round(max(value, 0) / snap) * snap:.4g}" for value in (event.x, event.y))
            return here.changed({event.name: ",".join(point)}).go()
        if event.name == "pivot":
            return here._with_pivot(event.index, max(event.step, 1))
        if event.name == "example" and event.value in EXAMPLES:
            return self.changed(EXAMPLES[event.value]).go()
        step = event.step if event.name == "set" else min(event.step, 1)
        return here.changed(event.changes).go(step)

    def _with_pivot(self, k: int, step: int) -> Go:
        """Keep the pivots before this step, whether they were chosen or drawn, and then take k."""
        search = self.problem().solve(np.array([self.y])).search
        if step > len(search.k) or k >= len(self.x) or search.membership[step - 1, k] > IN_L:
            raise InputError(f"Feature {k + 1} is not in U at this step. Pick a shaded row.")
        pivots = tuple(float(j + 1) for j in (*search.k[: step - 1], k))
        return replace(self, pivots=pivots).go(step)


def round_up(value: float, digits: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The first round number that is at least this positive value.

    >>> round_up(0.031), round_up(200)
    (0.05, 200.0)
    """
    power = math.floor(math.log10(value))
    candidates = (float(f"{digit}e{power}") for digit in digits)
    return next(number for number in candidates if number >= value * (1 - 1e-9))


def _fitted(values: tuple[float, ...], length: int) -> str:
    """Cut short, or filled up with ones."""
    return ",".join(map(spell_number, (*values, *[1.0] * length)[:length]))
