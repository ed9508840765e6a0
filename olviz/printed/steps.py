"""Run a printed rule from a given state, with or without a slip, and read all its variables."""

import sys
from collections.abc import Callable, Mapping, Sequence
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olviz.printed.slips import Slip, rule_with

Values = dict[str, Any]


def play_round(
    rule: str,
    state: Mapping[str, ArrayLike],
    x: ArrayLike,
    *,
    y: float = 0.0,
    g: float = 0.0,
    t: int = 1,
    slip: Slip | None = None,
    **parameters: float,
) -> Values:
    """Play one round of a printed learner.

    Args:
        rule: "ogd", "kt", "nnpa", "scinol1" or "scinol2".
        state: The state before the round. What is left out has its starting value.
        x, y, g, t: The features, target, slope and round. NN-PA reads y, and the others g.
        slip: One of `SLIPS[rule]`, or None for the right answer.
        parameters: The learner's, such as `C` or `epsilon`.

    Returns:
        "prediction", the local variables that the solution set, and its state after the round.

    >>> values = play_round("scinol2", {"G": [3], "S2": [9], "M": [3]}, [4], g=-1, epsilon=10)
    >>> [values[name].tolist() for name in ("M", "r", "theta", "w", "eta")], values["prediction"]
    ([[4.0], [5.0], [0.6], [0.6], [12.4]], 2.4)
    """
    learner, features = rule_with(rule, slip)(**parameters), np.array(x, dtype=float)
    before = learner.start(features.shape) | dict(state)
    own = SimpleNamespace(**{name: np.array(value, dtype=float) for name, value in before.items()})
    w, predicting = _call(learner.weights, own, features, t)
    _, updating = _call(learner.update, own, features, y, g, t)
    with np.errstate(all="ignore"):  # a slip may have divided by 0
        values = predicting | updating | vars(own) | {"prediction": w @ features}
    return _plain(values, without=("self", "state"))


def search_steps(
    w: ArrayLike, x: ArrayLike, z: float, pivots: Sequence[int] = (), slip: Slip | None = None
) -> tuple[list[Values], float]:
    """Run the printed pivot search.

    Args:
        w, x, z: The problem, with w·x > z.
        pivots: Indices from 0. Each pivot is the first of them that is in U, or else U's first.
        slip: One of `SLIPS["pivots"]`, or None for the right answer.

    Returns:
        The variables at the end of each iteration (k, G, L, delta_s, delta_sigma, theta, accepted,
        and the new s, sigma and U), and the answer. A slip can make that infinite or NaN.

    >>> steps, answer = search_steps([3, 1], [1, 1], 1, pivots=[0, 1])
    >>> [(step["G"], step["theta"], step["accepted"]) for step in steps], answer
    ([([0], 2.0, True), ([1], 1.5, False)], 2.0)
    """
    before_each_pivot = []

    def pick(U: list[int]) -> int:
        before_each_pivot.append(dict(sys._getframe(1).f_locals))
        return next(k for k in (*pivots, *U) if k in U)

    problem = np.array(w, dtype=float), np.array(x, dtype=float), np.float64(z)
    answer, last = _call(rule_with("pivots", slip), *problem, pick)
    steps = [*before_each_pivot, last][1:]
    return [_plain(step, without=("pick",)) for step in steps], float(answer)


def _call(function: Callable[..., Any], *arguments: Any) -> tuple[Any, Values]:
    """A function's result, and its local variables as it returned, read as a debugger would."""
    variables: Values = {}

    def note(frame: FrameType, event: str, result: object) -> None:
        if event == "return" and frame.f_code is function.__code__:
            variables.update(frame.f_locals)

    profiler = sys.getprofile()
    with np.errstate(all="ignore"):
        sys.setprofile(note)
        try:
            return function(*arguments), variables
        finally:
            sys.setprofile(profiler)


def _plain(values: Values, without: tuple[str, ...]) -> Values:
    """NumPy's single numbers become Python's."""
    return {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in values.items()
        if name not in without
    }
