"""The protocol of online learning: see x, predict, see y, update. Every learner runs in it.

A loop is put together from a rule and a loss, and compiled once for each such pair.
"""

from functools import cache
from operator import getitem
from typing import Any, NamedTuple

from olviz.arrays import Floats, Ints
from olviz.engine.compiled import Function, accelerated, entry, helper
from olviz.engine.recorder import begin
from olviz.engine.sums import absolute_dot
from olviz.losses import Loss


class Tape(NamedTuple):
    """Some consecutive rounds to play, and the arrays that receive what happens."""

    X: Floats
    y: Floats
    first: int
    """The round of X's first row, from 1."""
    tube: float
    predictions: Floats
    gradients: Floats


class Copies(NamedTuple):
    """The rounds in which to copy the rule's memory, and where to."""

    memory: Floats
    wanted: Ints
    """Increasing, and ended by a 0."""
    during: Floats
    """As it made the prediction."""
    after: Floats
    """After the update, unless this has no rows."""
    blank: Floats
    """The example x = 0. Predicting it brings the weights up to date, and does nothing else."""
    spare: Floats


def loop(predict: Function, loss: Loss, update: Function) -> Function:
    """`predict` writes the K scores, and returns the size that `losses.side` asks for."""
    slopes = _slopes(loss)

    def play(state: Any, tape: Tape, copies: Copies) -> None:
        X, targets, first, tube, predictions, gradients = tape
        made, next_copy = 0, int(copies.wanted[0])
        for n in range(len(targets)):
            t, x, y, scores, g = first + n, X[n], targets[n], predictions[n], gradients[n]

            size = predict(state, x, t, scores)
            if t == next_copy:
                _copy(copies.memory, copies.during[made])
            slopes(scores, y, tube, size, g)
            update(state, x, y, g, t, n)
            if t == next_copy:
                if len(copies.after):
                    predict(state, copies.blank, t + 1, copies.spare)
                    _copy(copies.memory, copies.after[made])
                made += 1
                next_copy = int(copies.wanted[made])

    return play


@cache
def compiled_loop(rule: Any, remembered: tuple[str, ...], loss: Loss) -> Function:
    """The loop for a built-in rule, whose `remembered` arrays have a row for each class."""
    fields = (f"s.{name}[k]" if name in remembered else f"s.{name}" for name in rule._fields)
    # Numba can make a named tuple only from arguments that are written out.
    of_class = helper(eval(f"lambda s, k: Rule({', '.join(fields)})", {"Rule": rule}))
    if accelerated():
        return _compiled(_loop_over_classes(rule, loss, of_class), rule, loss.name)

    # Plain Python would spend a third of its time in `of_class`, so it calls it once a class.
    play = _loop_over_classes(rule, loss, getitem)
    return lambda state, tape, copies: play(
        [of_class(state, k) for k in range(len(copies.spare))], tape, copies
    )


def _loop_over_classes(rule: Any, loss: Loss, of_class: Function) -> Function:
    predict, rounding, start, update = _methods(rule)
    kinked = loss.kinked

    @helper
    def predict_all(state: Any, x: Floats, t: int, scores: Floats) -> Any:
        for k in range(len(scores)):
            scores[k] = predict(of_class(state, k), x, t)
        return rounding(of_class(state, 0), x) if kinked else 0.0

    @helper
    def update_all(state: Any, x: Floats, y: float, g: Floats, t: int, n: int) -> None:
        start(of_class(state, 0), n, t)
        for k in range(len(g)):
            update(of_class(state, k), x, y, g[k], t)

    return loop(predict_all, loss, update_all)


class Entries(NamedTuple):
    """Rounds of separate regressions: each has w = W[own], x = X[other] and a target y."""

    own: Ints
    other: Ints
    y: Floats

    def part(self, which: Any) -> "Entries":
        return Entries(self.own[which], self.other[which], self.y[which])

    @property
    def transposed(self) -> "Entries":
        return Entries(self.other, self.own, self.y)


@cache
def loop_over_rows(rule: Any) -> Function:
    """The same for a rule that remembers only w, its first field, and has no use for g."""
    predict, _, start, update = _methods(rule)

    def play(state: Any, W: Floats, X: Floats, entries: Entries, t: Ints, out: Floats) -> None:
        for n in range(len(out)):
            s, x = rule(W[entries.own[n]], *state[1:]), X[entries.other[n]]
            out[n] = predict(s, x, t[n])
            start(s, n, t[n])
            update(s, x, entries.y[n], 0.0, t[n])

    return _compiled(play, rule, "rows")


def _methods(rule: Any) -> tuple[Function, ...]:
    rounding = getattr(rule, "rounding", lambda s, x: absolute_dot(s.w, x))
    start = (lambda s, n, t: begin(s.log, n, t)) if "log" in rule._fields else lambda s, n, t: None
    return tuple(map(helper, (rule.predict, rounding, start, rule.update)))


@cache
def _slopes(loss: Loss) -> Function:
    if hasattr(loss, "slopes"):
        return helper(loss.slopes)  # type: ignore[no-any-return]
    slope = helper(loss.slope)

    def slopes(scores: Floats, y: float, tube: float, size: float, g: Floats) -> None:
        g[0] = slope(scores[0], y, tube, size)

    return helper(slopes)


def _compiled(play: Function, rule: type, what: str) -> Function:
    play.__qualname__ = f"{rule.__module__}.{rule.__name__}.{what}"
    return entry(play)


@helper
def _copy(source: Floats, target: Floats) -> None:
    for i in range(len(source)):
        target[i] = source[i]
