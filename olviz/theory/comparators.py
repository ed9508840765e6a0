"""The best fixed weights in hindsight: the comparator u that regret is measured against.

docs/streams.md describes the method, which is in `hindsight/`.
"""

from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats, read_only
from olviz.domains import Domain, NonNegative, Simplex
from olviz.errors import InputError
from olviz.losses import LOSSES, Loss, losses_for
from olviz.parameters import Choice, Number
from olviz.progress import Progress, silent
from olviz.streams.stream import Stream
from olviz.theory.hindsight.newton import step_work
from olviz.theory.hindsight.precision import needs_more_digits, outlying_rounds
from olviz.theory.hindsight.problem import Problem, orthogonalised, pose
from olviz.theory.hindsight.search import Fit, Search
from olviz.theory.hindsight.threads import one_blas_thread

_LOSS = Choice(label="loss function", options={name: name for name in LOSSES})
_EPSILON = Number(label="half-width of the tube", low=0.0, high=np.finfo(float).max)

EXACT_WORK = 5e7
"""A stream is solved exactly if one Newton step is no more work than this (see `step_work`)."""
BUDGET = 1.5e9
"""The work that a larger stream gets. One with many weights gets up to five times as much."""

_BEST = "the best u in hindsight"
_TOO_LARGE = (
    "The stream is too large to solve exactly in a moment, so the comparator is approximate. It "
    "comes from a limited search on all the rounds."
)
_STOPPED = "Rounding stopped the search, so these weights may fall short of the best."
_OUTLIERS = (
    "Some values are over a hundred million times the usual size of their feature, so these "
    "weights may fall short of the best."
)
_LAST_DIGITS = (
    "Some features differ from a combination of the others only in their last digits, so these "
    "weights may fall short of the best. Subtract any large offset, such as a time stamp's start."
)
_OUT_OF_RANGE = (
    "Some of the best weights lie outside the range of floating-point numbers, and are set to 0. "
    "Rescale the features to be nearer in size to the targets."
)
_NO_HINGE_LOSS = (
    "The classes are separable, so many weights have no hinge loss at all. The comparator is one "
    "with small predictions."
)
_SEPARABLE = (
    "The classes are separable: some weights get every round right, and scaling them up lowers "
    "the loss for ever, so none are best."
)
_PARTLY_SEPARABLE = (
    "The classes are partly separable: some rounds, such as those with a rare feature, can be "
    "fitted ever better at no cost to the rest, so no weights are best."
)


class NoBest(InputError):
    """No weights are best, because the total loss falls without limit."""


@dataclass(frozen=True, eq=False)
class Comparator:
    """Fixed weights to measure regret against."""

    weights: Floats
    """Of the stream's `weight_shape`, in the stream's own units."""
    exact: bool
    """Whether their loss is within 1e-6 × (1 + optimum) of the optimum."""
    note: str = ""
    """Whatever a reader should know about them, in plain words."""
    separable: bool = False
    """Whether the classes are separable, so that no weights are best and a ridge chose these."""
    name: str = "the given u"
    """What a sentence should call them. Only exact weights are called the best."""


def best_comparator(
    stream: Stream,
    loss: str,
    *,
    epsilon: float = 0.0,
    nonnegative: bool = False,
    domain: Domain | None = None,
    progress: Progress | None = None,
) -> Comparator:
    """Find the fixed weights u with the least total loss over the whole stream.

    Args:
        stream: The examples. Every round counts.
        loss: The name of any loss that `run` takes.
        epsilon: With ε > 0, the absolute loss becomes max(|ŷ − y| − ε, 0).
        nonnegative: Short for `domain=NonNegative()`.
        domain: Where u must lie: a `Ball`, `Simplex` or `NonNegative`. By default, anywhere.
        progress: Called now and then with the share that is done and a few words.

    Returns:
        A `Comparator`, whose `weights` are u. If they are not `exact`, its `note` says why. They
        are never worse than u = 0, or in the simplex than equal weights or any one expert.

    >>> best_comparator(Stream([[1], [1], [1]], [1, 2, 9]), "absolute").weights.round(6)
    array([2.])
    """
    epsilon = _EPSILON.check("epsilon", epsilon)
    domain = domain or (NonNegative() if nonnegative else Domain())
    _check(stream, _LOSS.check("loss", loss), epsilon)
    if loss == "linear":
        return _furthest(stream, domain)
    progress = progress or silent
    with one_blas_thread(), np.errstate(all="ignore"):
        found = _best(stream, LOSSES[loss], epsilon, domain, progress)
    progress(1.0, "Found the comparator")
    name = "a u fitted with a ridge" if found.separable else "an approximate u"
    return replace(found, weights=read_only(found.weights), name=_BEST if found.exact else name)


def _check(stream: Stream, loss: str, epsilon: float) -> None:
    if loss not in losses_for(stream.task):
        suited = " or ".join(map(repr, losses_for(stream.task)))
        raise InputError(f"The {loss} loss does not suit a {stream.task} stream. Use {suited}.")
    if epsilon and loss != "absolute":
        raise InputError(f"Only the absolute loss has a tube. Use epsilon=0 with {loss} loss.")


def _furthest(stream: Stream, domain: Domain) -> Comparator:
    """The total linear loss is −G·u, with G = Σ yx."""
    sizes = np.abs(stream.y).max() or 1.0, stream.magnitudes.max() or 1.0
    G = stream.y / sizes[0] / stream.T @ stream.X / sizes[1]
    if (u := domain.furthest(G)) is None:
        raise NoBest(
            "Under the linear loss no weights are best, since longer ones always do better. Give "
            "the learner a radius, or give a comparator u."
        )
    return Comparator(read_only(u), True, name=_BEST)


def _best(
    stream: Stream, loss: Loss, tube: float, domain: Domain, progress: Progress
) -> Comparator:
    """Solve, and hold a doubtful answer against simpler weights on the whole stream."""

    def total(u: Floats) -> float:
        value = loss.value(stream.X @ u, stream.y, tube).sum()
        return float(value) if np.isfinite(value) else np.inf

    size, shape = stream.d * stream.K, stream.weight_shape
    trivial = domain.project(np.zeros(size)).reshape(shape)
    no_loss = loss.name == "absolute" and not domain.bounded and np.abs(stream.y).max() <= tube
    if no_loss or not stream.magnitudes.any():
        return Comparator(trivial, True)

    found, rivals = _solve(stream, loss, tube, domain, progress), [trivial]
    if loss.name not in ("absolute", "squared") and (outlying := outlying_rounds(stream)).any():
        found = Comparator(found.weights, False, _OUTLIERS)
        if not outlying.all():
            rest = stream.replace(X=stream.X[~outlying], y=stream.y[~outlying])
            without = _solve(rest, loss, tube, domain, silent)
            cost = loss.value(stream.X[outlying] @ without.weights, stream.y[outlying]).sum()
            if cost < 1e-12 and not outlying_rounds(rest).any():
                return without  # the best for the other rounds, and the outliers cost it nothing
            rivals.append(without.weights)
    if isinstance(domain, Simplex) and not found.exact and stream.K == 1:
        expert = np.argmin([loss.value(x, stream.y, tube).sum() for x in stream.X.T])
        rivals.append(np.where(np.arange(size) == expert, 1.0, 0.0))
    return replace(found, weights=min(found.weights, *rivals, key=total))


def _solve(
    stream: Stream, loss: Loss, tube: float, domain: Domain, progress: Progress
) -> Comparator:
    """Go to scale-free units, search there, and come back."""
    problem = posed = pose(stream, loss, tube, domain)
    free = domain == Domain()
    rank = min(stream.d, stream.T) if free else stream.d
    small = step_work(stream.T, rank, stream.K) <= EXACT_WORK
    if small and free:
        problem = orthogonalised(posed)
    budget = np.inf if small else BUDGET * np.clip(stream.d * stream.K / 100, 1, 5)
    fit = Search(budget, progress).run(problem)
    v, exact, note = _tidied(problem, fit.v), fit.converged and small, ""
    if not exact:
        note = _STOPPED if small else _TOO_LARGE
    if fit.limit is not None:
        exact, note = False, f"{_ridge_note(problem, fit)} {note}".strip()
    elif loss.name == "hinge" and not domain.bounded and problem.total_loss(v) < 1e-9:
        exact, note = True, _NO_HINGE_LOSS
    if problem.basis is not None:
        if needs_more_digits(stream.X / posed.units.T, problem.basis, v):
            exact, note = False, _LAST_DIGITS
        v = problem.basis @ v

    # u = v · target_unit / units, with the exponents kept apart until the end.
    (top, high), (bottom, low) = np.frexp(posed.target_unit), np.frexp(posed.units)
    u = np.ldexp(v * top / bottom, high - low)
    lost = ~np.isfinite(u) | ((np.abs(u) < 1e-315) & (np.abs(v) > 1e-9))
    if lost.any():
        u[lost], exact, note = 0.0, False, _OUT_OF_RANGE
    if isinstance(domain, Simplex):
        u /= u.sum()  # `project` would shift a tiny weight by the rounding of a large one
    else:
        u[stream.magnitudes == 0] = 0.0
    return Comparator(u.reshape(stream.weight_shape), exact, note, fit.limit is not None)


def _tidied(problem: Problem, v: Floats) -> Floats:
    """Move v onto the edges that a barrier method only approaches, where that costs nothing."""
    if problem.domain.bounded:
        return v
    if not problem.domain.signed:
        zeroed = np.where(v < 1e-6 * v.max(initial=1.0), 0.0, v)
        v = zeroed if problem.total_loss(zeroed) <= problem.total_loss(v) * (1 + 1e-7) else v
    if problem.loss.name == "hinge":
        margin = float((problem.y * problem.scores(v, slice(None))).min())
        v = v / margin if margin > 1e-6 else v  # the classes are separated
    return v


def _ridge_note(problem: Problem, fit: Fit) -> str:
    return (
        f"{_PARTLY_SEPARABLE if fit.limit else _SEPARABLE} The comparator is fitted with a small "
        "penalty on large weights (a ridge, in scale-free units). Its total loss is "
        f"{problem.total_loss(fit.v):,.2f}, against a limit of {fit.limit:,.2f}."
    )
