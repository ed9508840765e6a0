"""A base class for a learner of your own, in plain NumPy. See examples/own_learner.py."""

import inspect
import traceback
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.engine.learner import Arrays, Learner, Player
from olviz.engine.loop import loop
from olviz.engine.theorem import Theorem
from olviz.errors import InputError
from olviz.losses import Loss
from olviz.progress import stop_if_abandoned

USED = "the weights in use"
"""The entry that olviz adds to the state. No attribute can have this name."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class CustomLearner(Learner):
    """The base class for a learner of your own, in plain NumPy. Subclass it and write `update`.

    In each round olviz calls `weights`, predicts with them, and calls `update`. By default the
    state is just the weights, `state.w`, which start at 0. Write `start` to remember more,
    `weights` to derive them from the state, and `bound` to have a regret bound drawn and checked.
    Keep all that the rule remembers in the state, and seed any randomness with t.

    Declare each parameter with a type and `olviz.parameter`. Do not add `@dataclass`.

    Attributes:
        title: Its name on screen. By default the class's name.
        key: Its name in links. By default the class's name in small letters.
        tasks: Those that it learns. With "multiclass", the weights can be (d, K).
        tuned: The parameter that a sweep varies.
        domain: Where its weights stay: `Ball(radius)`, `Simplex()` or `NonNegative()`.
        scale_invariant: The claim that a fixed factor on a feature changes no prediction.
        pseudocode: Its lines, as text to show.
        formula: Its bound, as text to show.

    >>> import olviz
    >>> class Nudge(olviz.CustomLearner):
    ...     eta: float = olviz.parameter(1.0, olviz.Number(label="rate", low=0, high=10))
    ...
    ...     def update(self, state, x, y, g, t):
    ...         state.w -= self.eta * g * x / t
    >>> olviz.run(Nudge(eta=2), olviz.Stream([[1], [1], [1]], [5, 5, 5])).predictions.tolist()
    [0.0, 2.0, 3.0]
    """

    tasks = ("regression", "binary")
    classes_first = False
    compiled = False
    formula: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)
        defaults = {"key": cls.__name__.lower(), "title": cls.__name__}
        for name in defaults.keys() - vars(cls).keys():
            setattr(cls, name, defaults[name])
        cls.stores_weights = cls.weights is CustomLearner.weights

    def start(self, shape: tuple[int, ...]) -> dict[str, ArrayLike]:
        """All that the rule remembers, as named numbers and arrays. `shape` is (d,) or (d, K)."""
        return {"w": np.zeros(shape)}

    def weights(self, state: Any, x: Floats, t: int) -> ArrayLike:
        """The weights to predict x with in round t. This may change the state."""
        w: Floats = state.w
        return w

    @abstractmethod
    def update(self, state: Any, x: Floats, y: float, g: Any, t: int) -> None:
        """Change the state in place, and return nothing.

        Args:
            state: Has an attribute for each entry that `start` returned.
            x: This round's d features.
            y: Its target.
            g: The loss's slope ∂ℓ/∂ŷ, so the gradient is g·x. K numbers if multiclass.
            t: The round, from 1.
        """

    def bound(self, u: Floats, X: Floats, g: Floats) -> ArrayLike | None:
        """Your bound on the regret against u, with one value for each row of X, if you have one."""
        return None

    @property
    def theorem(self) -> type[Theorem] | None:
        if type(self).bound is CustomLearner.bound:
            return None
        declared = {"names": (f"{self.title}'s own bound",), "formula": self.formula}
        return type("OwnBound", (OwnBound,), declared)

    def initial_state(self, d: int, K: int) -> Arrays:
        shape = (d,) if K == 1 else (d, K)
        with _naming_the_line(self, "start", "before round 1"):
            state = {name: np.array(value, float) for name, value in self.start(shape).items()}
        return state | {USED: np.zeros(shape)}

    def player(self, state: Arrays, d: int, loss: Loss) -> Player:
        play = loop(self._predict, loss, self._update)
        return lambda tape, copies, log: play((state, copies.blank), tape, copies)

    def describe(self, during: Arrays, after: Arrays) -> Arrays:
        values = super().describe(during, after)
        weights = {"w": values.pop(USED), "w_after": values.pop(f"{USED}_after")}
        return values | weights

    def _predict(self, held: tuple[Arrays, Floats], x: Floats, t: int, scores: Floats) -> float:
        state, blank = held
        stop_if_abandoned()
        with (
            _naming_the_line(self, "weights", f"in round {t}"),
            _copy_of(state, keep=x is not blank) as own,
        ):
            _store(state[USED], self.weights(own, x, t), "the weights")
        scores[:] = x @ state[USED]
        return float(np.max(np.abs(x) @ np.abs(state[USED])))

    def _update(
        self, held: tuple[Arrays, Floats], x: Floats, y: float, g: Floats, t: int, row: int
    ) -> None:
        with _naming_the_line(self, "update", f"in round {t}"), _copy_of(held[0], keep=True) as own:
            slope = g[0] if len(g) == 1 else g.copy()
            if self.update(own, x, y, slope, t) is not None:
                raise TypeError("update must change the state, and return nothing")


class OwnBound(Theorem):
    """The bound that a `CustomLearner` claims. Nothing has proved it."""

    typeset = False

    def bound(self, u: ArrayLike) -> Floats:
        trace, weights = self.trace, self._checked(u)
        assert isinstance(trace.learner, CustomLearner)
        stop_if_abandoned()
        bound, T = np.full(trace.stream.T, np.nan), trace.finite_rounds
        with _naming_the_line(trace.learner, "bound", "after the run"), np.errstate(all="ignore"):
            claimed = trace.learner.bound(weights, trace.stream.X[:T], trace.gradients[:T])
            _store(bound[:T], claimed, "the bound (one value a round)")
        return bound

    def final(self, u: ArrayLike) -> Floats:
        weights, shape = self._checked(u, many=True), self.trace.stream.weight_shape
        last = [self.bound(w)[self.trace.finite_rounds - 1] for w in weights.reshape(-1, *shape)]
        return np.reshape(last, weights.shape[: -len(shape)])


@contextmanager
def _copy_of(state: Arrays, *, keep: bool) -> Iterator[SimpleNamespace]:
    """Hand out a copy of the state, and check and store what comes back."""
    own = SimpleNamespace(**{name: a.copy()[()] for name, a in state.items() if name != USED})
    yield own
    for name, value in vars(own).items() if keep else ():
        if name not in state:
            raise AttributeError(f"state.{name} is new. Give it a first value in start")
        _store(state[name], value, f"state.{name}")


def _store(target: Floats, value: Any, name: str) -> None:
    if value is None or np.shape(value) != target.shape:
        found = "None" if value is None else f"shape {np.shape(value)}"
        raise ValueError(f"{name} must have shape {target.shape}, not {found}")
    np.copyto(target, value)


@contextmanager
def _naming_the_line(learner: CustomLearner, method: str, when: str) -> Iterator[None]:
    """Turn an error in the user's method into an InputError that points at their line."""
    try:
        yield
    except Exception as error:
        for name in (method, "update"):  # a method that they did not write is not to blame
            code = inspect.unwrap(getattr(type(learner), name)).__code__
            if code.co_filename != __file__:
                break
        place = locate(error, code.co_filename, code.co_firstlineno)
        raise InputError(f"{learner.title} failed {when}, at {place}") from error


def locate(error: Exception, file: str, line: int) -> str:
    """Word an error with the last line of `file` that it passed through, or else `line`."""
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == file:
            line = frame.lineno or line
    return f"{Path(file).name}, line {line}: {type(error).__name__}: {error}"
