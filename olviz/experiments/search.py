"""NN-PA's update taken apart: `project` for one problem, and `searches` for the rounds of a run.

Both call the compiled update that NN-PA itself runs, with the solver's log switched on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from olviz.arrays import Bools, Floats, Ints, finite_array
from olviz.engine.loop import Entries
from olviz.engine.recorder import OPERATIONS, STEP, STEPS, recorder
from olviz.engine.rows import update_rows
from olviz.engine.session import SEED
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.learners.nnpa import NNPA
from olviz.parameters import Integer, Number

IN_G, IN_L, KEPT, DROPPED, ABSENT = range(5)
"""Where an index stands in a step. KEPT and DROPPED were settled earlier; ABSENT has x_j = 0."""
LARGEST = 1e150
TARGET = Number(label="the level to project onto", low=0.0, high=1e300)


@dataclass(frozen=True)
class Step:
    """One iteration of a solver. Indices count from 0, and s and σ are from before it.

    Sorting tests one index at a time, so its G is k alone. Bisection has no k (it is −1), sums
    or sets: it tests the midpoint θ of [low, high].
    """

    k: int
    s: float
    sigma: float
    delta_s: float
    delta_sigma: float
    theta: float
    """The trial θ."""
    accepted: bool
    """Whether the root lies below the point tested: the pivot's ratio, or the midpoint."""
    low: float
    high: float
    """The root was known to lie from `low` to `high`, which are infinite before they are found."""
    f: float
    """f at the point tested, less θ/2C there for variant II."""
    U: tuple[int, ...]
    G: tuple[int, ...]
    L: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Searches:
    """The iterations of many updates, end to end. Each array but `count` has a row per `Step`."""

    solver: str
    count: Ints
    """The number of steps in each update."""
    ratios: Floats
    """w_j/x_j for each update, and NaN where x_j = 0."""
    k: Ints
    s: Floats
    sigma: Floats
    delta_s: Floats
    delta_sigma: Floats
    theta: Floats
    accepted: Bools
    low: Floats
    high: Floats
    f: Floats

    @property
    def start(self) -> Ints:
        """The row of each update's first step."""
        return np.cumsum(self.count) - self.count

    @cached_property
    def membership(self) -> NDArray[np.int8]:
        """(steps, d): IN_G, IN_L, KEPT, DROPPED or ABSENT. Bisection's pivot is its midpoint."""
        ratios, steps = np.repeat(self.ratios, self.count, axis=0), np.arange(len(self.k))
        pivot = self.theta if self.solver == "bisection" else ratios[steps, self.k]
        kept, in_G = ratios >= self.high[:, None], ratios >= pivot[:, None]
        if self.solver == "sort":  # one index at a time, even among ties
            update = np.repeat(np.arange(len(self.count)), self.count)
            turn = np.full(self.ratios.shape, len(steps))
            turn[update, self.k] = steps
            kept, in_G = turn[update] < steps[:, None], turn[update] == steps[:, None]
        tests = [np.isnan(ratios), kept, ratios <= self.low[:, None], in_G]
        return np.select(tests, [ABSENT, KEPT, DROPPED, IN_G], IN_L).astype(np.int8)

    def step(self, row: int) -> Step:
        """One iteration, with its sets written out."""
        place = self.membership[row]
        masks = (place <= IN_L, place == IN_G, place == IN_L)
        U, G, L = (tuple(np.flatnonzero(m).tolist()) if self.k[row] >= 0 else () for m in masks)
        return Step(**{name: getattr(self, name)[row].item() for name in STEP}, U=U, G=G, L=L)


@dataclass(frozen=True, eq=False)
class Projection:
    """The solution max(w − θx, 0), and how it was found."""

    theta: float
    weights: Floats
    operations: int
    """Coordinates that the solver visited, and n log₂ n comparisons for a sort."""
    skipped: bool
    """Whether Lemma 3 gave θ = C without a search."""
    search: Searches

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The iterations. Algorithm 3 as printed would return the last one's trial θ."""
        return tuple(map(self.search.step, range(len(self.search.k))))


def project(
    w: ArrayLike,
    x: ArrayLike,
    z: float,
    solver: str = "pivot",
    seed: int = 0,
    pivots: Sequence[int] | None = None,
    *,
    variant: str = "plain",
    C: float = 1.0,
    tolerance: float = 1e-12,
    t: int = 1,
) -> Projection:
    """Find the non-negative weights nearest to w whose product with x is z (Eq. 6).

    They are max(w − θx, 0), where θ is the root of f(θ) = max(w − θx, 0)·x − z.

    Args:
        w: The weights, none of them negative.
        x: The features, as many, none of them negative.
        z: The prediction to reach, at least 0. In NN-PA it is y + ε.
        solver: "pivot" (Algorithm 3), "sort" (Lemma 5), "bisection" or "approximate".
        seed: It draws the pivots.
        pivots: The first pivots, as indices from 0. The rest are drawn.
        variant: "plain" reaches z exactly. "I" and "II" allow slack, at a cost C.
        C: The aggressiveness of variants "I" and "II".
        tolerance: Bisection stops once |f(θ)| ≤ tolerance × z.
        t: The pivots drawn are those of round t of a run with this seed.

    Returns:
        A `Projection`, with `theta`, the new `weights` and the solver's `steps`. If w·x < z there
        is nothing to search for, and θ is negative: it is −κ of Eq. 5.

    Raises:
        InputError: If an entry is negative, x is all zeros, or a given pivot is not in U.

    >>> result = project([3, 1], [1, 1], 1, pivots=[0, 1])
    >>> result.theta, result.weights.tolist()
    (2.0, [1.0, 0.0])
    >>> [(step.G, step.theta, step.accepted) for step in result.steps]
    [((0,), 2.0, True), ((1,), 1.5, False)]
    """
    learner = NNPA(variant=variant, C=C, epsilon=0.0, solver=solver, tolerance=tolerance)
    w, x, z = checked_vector(w, "w"), checked_vector(x, "x"), TARGET.check("z", z)
    if w.shape != x.shape:
        raise InputError(f"w has {len(w)} entries but x has {len(x)}. Give both the same length.")
    fixed = _fixed_pivots(pivots, x, solver)
    t, seed = SEED.check("t", t), SEED.check("seed", seed)
    solved = solve_rows(learner, w[None], x[None], np.array([z]), np.array([t]), seed, fixed)
    search, weights, (record,), operations = solved
    if record["infeasible"]:
        raise InputError(f"x is all zeros, so no weights give w·x = {z:g}. Make an entry positive.")
    if not np.isfinite(weights).all():
        raise InputError("The solution is outside the floating-point range. Rescale w, x and z.")
    for n, k in enumerate(fixed):
        if n >= len(search.k) or search.membership[n, k] > IN_L:
            U = list(search.step(n).U) if n < len(search.k) else []
            remedy = f"Choose one of {U}." if U else "The search has ended by then: leave it out."
            raise InputError(f"Index {k}, given as pivot number {n + 1}, is not in U. {remedy}")
    theta = float(record["theta"] - record["kappa"])
    return Projection(theta, weights[0], operations, bool(record["skipped"]), search)


def searches(trace: Trace, rounds: ArrayLike) -> Searches:
    """The solver's iterations in these rounds of an NN-PA run, exactly as they happened."""
    if not isinstance(trace.learner, NNPA):
        raise InputError(f"Only NN-PA searches for θ. This is a run of {trace.learner.label}.")
    t, stream = trace.check_rounds(rounds), trace.stream
    W = trace.inspect(t, ["w"])["w"]
    W[t > trace.finite_rounds] = np.nan  # a run that has diverged searches no more
    return solve_rows(trace.learner, W, stream.X[t - 1], stream.y[t - 1], t, trace.seed).search


class Solved(NamedTuple):
    """Many updates: their searches, new weights, one record each, and the operations in all."""

    search: Searches
    weights: Floats
    record: NDArray[Any]
    operations: int


def solve_rows(
    learner: NNPA, W: Floats, X: Floats, y: Floats, t: Ints, seed: int, fixed: tuple[int, ...] = ()
) -> Solved:
    """Update each row of W on its own."""
    rows, capacity = np.arange(len(W)), 12 * len(W)
    while True:  # a second time, if the searches were too long to note down
        weights, log = W.copy(), recorder(len(W), seed, capacity, fixed)
        update_rows(learner, weights, X, Entries(rows, rows, y), t, log)
        taken = int(log.counts[STEPS])
        if taken <= capacity:
            break
        capacity = taken
    with np.errstate(all="ignore"):
        ratios = np.where(X > 0, W / X, np.nan)
    steps: dict[str, Any] = dict(zip(STEP, log.steps[:taken].T, strict=True))
    steps |= {"k": steps["k"].astype(np.intp), "accepted": steps["accepted"].astype(bool)}
    search = Searches(learner.solver, log.rounds["pivots"].astype(np.intp), ratios, **steps)
    return Solved(search, weights, log.rounds, int(log.counts[OPERATIONS]))


def checked_vector(values: ArrayLike, name: str) -> Floats:
    """The values as a flat array that NN-PA can take, or an `InputError` that names them."""
    vector = finite_array(values, name)
    if vector.ndim != 1 or not len(vector):
        raise InputError(f"{name} must be a flat list of at least one number.")
    wrong = (vector < 0) | (vector > LARGEST) | ((vector > 0) & (vector < 1 / LARGEST))
    if wrong.any():
        raise InputError(
            f"Entry {wrong.argmax() + 1} of {name} is {vector[wrong][0]:g}. NN-PA takes nothing "
            f"negative: each entry must be 0, or from {1 / LARGEST:g} to {LARGEST:g}."
        )
    return vector


def _fixed_pivots(pivots: Sequence[int] | None, x: Floats, solver: str) -> tuple[int, ...]:
    given = finite_array(() if pivots is None else pivots, "pivots").ravel().tolist()
    if given and solver != "pivot":
        raise InputError(f"The {solver} solver has no pivots. Leave them out, or use 'pivot'.")
    index = Integer(label="an index of x, from 0", low=0, high=len(x) - 1)
    fixed = tuple(index.check("pivots", k) for k in given)
    if absent := [k for k in fixed if x[k] == 0]:
        raise InputError(f"Index {absent[0]} is not in U, since x is 0 there. Choose another.")
    return fixed
