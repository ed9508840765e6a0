"""A run's regret against a fixed comparator, beside the bound that its theorem promises."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats, finite_array, read_only
from olviz.engine.theorem import Theorem
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.losses import LOSSES
from olviz.theory.comparators import Comparator, best_comparator

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A run's regret against fixed weights u, and its bound: the result of `regret`.

    Each curve has one value a round, and is NaN from any round at which the run diverged.
    """

    trace: Trace
    comparator: Floats
    """The fixed weights u."""
    comparator_note: str
    """What a reader should know about u, such as that it is approximate. It can be empty."""
    comparator_losses: Floats
    """The loss of u in each round."""
    regret: Floats
    """Σ ℓ(ŷ) − ℓ(u·x) over the rounds so far. It can be negative."""
    linearised: Floats | None
    """Σ g(ŷ − u·x), which is at least the regret. None for PA and NN-PA, whose proofs avoid it."""
    bound: Floats | None
    """The most regret against u that the learner's theorem allows."""
    no_bound_reason: str | None
    """Why `bound` is None, if it is."""
    theorem: Theorem | None
    """The learner's theorem on this run, even where its assumptions fail."""
    comparator_name: str = Comparator.name
    """What a sentence should call u, such as "the best u in hindsight"."""

    def __repr__(self) -> str:
        last = max(self.trace.finite_rounds, 1) - 1
        bound = "no bound" if self.bound is None else f"bound {self.bound[last]:.4g}"
        name = self.trace.learner.label
        return (
            f"<Report: {name}, regret {self.regret[last]:.4g} after {last + 1:,} rounds, {bound}>"
        )

    def to_frame(self) -> "DataFrame":
        """The trace's frame, with each of this report's curves that exists."""
        names = ("regret", "linearised", "bound", "mistakes", "mistake_bound")
        curves = {name: curve for name in names if (curve := getattr(self, name)) is not None}
        return self.trace.to_frame().assign(comparator_loss=self.comparator_losses, **curves)

    @property
    def mistakes(self) -> Floats | None:
        """How many rounds so far had yŷ ≤ 0, or no clear lead for the true class."""
        stream, scores = self.trace.stream, self.trace.predictions
        if stream.task == "regression":
            return None
        if stream.task == "binary":
            wrong = stream.y * scores <= 0
        else:
            true = scores[np.arange(stream.T), stream.y.astype(np.intp)]
            wrong = (scores >= true[:, None]).sum(axis=1) > 1
        counts: Floats = np.cumsum(np.where(np.isnan(self.trace.losses), np.nan, wrong))
        return counts

    @property
    def mistake_bound(self) -> Floats | None:
        """The most mistakes that the learner's guarantee allows, given how well u does."""
        stream, u = self.trace.stream, self.comparator
        if stream.task != "binary":
            return None
        with np.errstate(all="ignore"):
            rho = np.maximum.accumulate(np.einsum("ti,ti->t", stream.X, stream.X))
            hinges = np.cumsum(LOSSES["hinge"].value(stream.X @ u, stream.y))
            bound = self.trace.learner.mistake_bound(rho, float(u @ u), hinges)
        return bound if bound is not None and np.isfinite(bound).all() else None


def regret(trace: Trace, comparator: Comparator | ArrayLike | None = None) -> Report:
    """Compare a run with fixed weights: by default the best in hindsight, in the learner's domain.

    Args:
        trace: The result of `run`.
        comparator: The weights u, one for each feature. For K classes their shape is (d, K).

    Returns:
        A `Report`. After each round, its `regret` is the sum so far of ℓ(ŷ) − ℓ(u·x), and its
        `bound` is what the learner's theorem allows. If that is None, `no_bound_reason` says why.
        `comparator` is u, and `comparator_note` says if it falls short of the best.

    Raises:
        InputError: If u has the wrong shape, or if none is given and none is best, as under the
            linear loss with unbounded weights.

    >>> from olviz import OGD, Stream, run
    >>> report = regret(run(OGD(eta=1), Stream([[1], [1]], [9, 9])), comparator=[2])
    >>> report.regret.tolist(), report.bound.round(9).tolist()
    ([2.0, 3.0], [2.5, 3.0])
    """
    if not isinstance(trace, Trace):
        raise InputError(f"regret takes the result of olviz.run, not {type(trace).__name__}.")
    stream, learner = trace.stream, trace.learner
    if comparator is None:
        comparator = best_comparator(stream, trace.loss, epsilon=trace.tube, domain=learner.domain)
    note, name = "The weights that were given.", Comparator.name
    if isinstance(comparator, Comparator):
        note, name = comparator.note, comparator.name
        comparator = comparator.weights
    u = read_only(finite_array(comparator, "The comparator"))
    if u.shape != stream.weight_shape:
        raise InputError(f"The comparator must have shape {stream.weight_shape}, not {u.shape}.")

    with np.errstate(all="ignore"):
        scores = stream.X @ u
        losses = trace.losses_of(scores)
        curve = np.cumsum(trace.losses - losses)
        gaps = (trace.gradients * (trace.predictions - scores)).reshape(stream.T, -1)
        linearised = np.cumsum(gaps.sum(axis=1)) if learner.tube is None else None
    if not (np.isfinite(scores).all() and np.isfinite(losses).all()):
        raise InputError("The comparator's predictions overflow. Use smaller weights.")
    theorem = learner.theorem(trace) if learner.theorem and trace.finite_rounds else None
    bound, reason = _bound(trace, theorem, u)
    return Report(trace, u, note, losses, curve, linearised, bound, reason, theorem, name)


def _bound(trace: Trace, theorem: Theorem | None, u: Floats) -> tuple[Floats | None, str | None]:
    if not trace.finite_rounds:
        return None, "The run diverged in its first round."
    if theorem is None:
        return None, f"olviz has no regret bound for {trace.learner.label}."
    if failed := [str(assumption) for assumption in theorem.assumptions(u) if not assumption.holds]:
        return None, f"{theorem.name} does not apply: it assumes that {' and '.join(failed)}."
    bound = theorem.bound(u)
    if not np.isfinite(bound[: trace.finite_rounds]).all():
        return None, f"{theorem.name} gives no finite number here: floats end near 1e308."
    return bound, None
