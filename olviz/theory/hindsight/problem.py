"""The search for the best weights, posed in units that do not depend on the stream's own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.domains import Ball, Domain
from olviz.losses import Loss
from olviz.progress import stop_if_abandoned
from olviz.streams.stream import Stream
from olviz.theory.hindsight.precision import RANK_TOLERANCE, usual_sizes


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise Σ ℓ(z·v, y), where z = x / units. v is (d, K), also when K = 1."""

    X: Floats
    units: Floats
    """A column. X is divided by it block by block, so that a long stream is never copied."""
    y: Floats
    K: int
    loss: Loss
    tube: float
    domain: Domain
    target_unit: float
    """What the stream's targets and tube were divided by."""
    ridge: Floats
    """A column with Σ ridge · v² = Σ (u_i · rms_i)², where rms is a feature's root mean square."""
    size: Floats
    """A column with which Σ size · v² measures v on a usual round, whatever a few outliers do."""
    basis: Floats | None = None
    """If the features were made orthogonal: the matrix that takes v back to a weight for each."""

    @property
    def scales(self) -> Floats:
        """The column that turns v into the stream's weights u, if there is no basis."""
        return self.target_unit / self.units

    def blocks(self) -> Iterator[slice]:
        """All the rounds, in stretches that fit the processor's cache."""
        length = max(2**17 // (len(self.units) + 8 * self.K), 256)
        for start in range(0, len(self.y), length):
            stop_if_abandoned()
            yield slice(start, start + length)

    def scores(self, v: Floats, rows: slice) -> Floats:
        """z·v in these rounds, in the shape that a loss takes."""
        scores: Floats = self.X[rows] @ (v / self.units)
        return scores if self.K > 1 else scores[:, 0]

    def weighted_sum(self, weights: Floats, rows: slice) -> Floats:
        """Σ weight · z over these rounds, in the shape of v."""
        total: Floats = self.X[rows].T @ weights.reshape(-1, self.K) / self.units
        return total

    def total_loss(self, v: Floats) -> float:
        losses = (self.loss.value(self.scores(v, r), self.y[r], self.tube) for r in self.blocks())
        return float(sum(block.sum() for block in losses))

    def sample(self, count: int) -> "Problem":
        """The same problem on `count` rounds, drawn with a fixed seed."""
        rows = np.sort(np.random.default_rng(0).choice(len(self.y), count, replace=False))
        return replace(self, X=self.X[rows], y=self.y[rows])


def pose(stream: Stream, loss: Loss, tube: float, domain: Domain) -> Problem:
    """Divide each feature by its root mean square, and the targets by their largest size."""
    target_unit = float(np.abs(stream.y).max() or 1.0) if stream.task == "regression" else 1.0
    rms = _root_mean_squares(stream)
    units = np.where(rms > 0, rms, 1.0)
    if domain.bounded:  # a feature too small to move a prediction is measured by the domain
        units = np.maximum(rms, target_unit / (domain.radius if isinstance(domain, Ball) else 1.0))
    return Problem(
        X=stream.X,
        units=units[:, None],
        y=stream.y / target_unit,
        K=stream.K,
        loss=loss,
        tube=tube / target_unit,
        domain=domain,
        target_unit=target_unit,
        ridge=np.ones((stream.d, 1)),
        size=np.minimum(usual_sizes(stream) / units, 1.0)[:, None] ** 2,
    )


def orthogonalised(problem: Problem) -> Problem:
    """The same problem with orthogonal features, which stays accurate if some are nearly equal.

    Directions that no round can tell apart are left out, so copies of a feature share its weight.
    """
    Z = problem.X / problem.units.T
    singular, directions = _singular_values(Z)
    kept = singular > RANK_TOLERANCE * singular[0]
    basis = directions[kept].T * (np.sqrt(len(Z)) / singular[kept])
    size = np.ones(basis.shape[1])
    if problem.loss.name == "hinge":  # turn to the axes of the rounds with their outliers shrunk
        excess = np.sqrt((Z**2 / problem.size.T).mean(axis=1, keepdims=True))
        singular, directions = _singular_values(Z @ basis / np.maximum(excess, 1.0))
        basis, size = basis @ directions.T, singular**2 / len(Z)
    return replace(
        problem,
        X=Z @ basis,
        units=np.ones((basis.shape[1], 1)),
        ridge=(basis**2).sum(axis=0)[:, None],
        size=size[:, None],
        basis=basis,
    )


def _singular_values(Z: Floats) -> tuple[Floats, Floats]:
    """Z's singular values, and its right singular vectors as rows."""
    _, singular, directions = np.linalg.svd(np.linalg.qr(Z, mode="r"), full_matrices=False)
    return singular, directions


def _root_mean_squares(stream: Stream) -> Floats:
    """Each feature's, summed in units of its largest value so that no square overflows."""
    largest = np.where(stream.magnitudes > 0, stream.magnitudes, 1.0)
    squares, length = np.zeros(stream.d), 1 + 100_000 // stream.d
    for start in range(0, stream.T, length):
        stop_if_abandoned()
        block = stream.X[start : start + length] / largest
        squares += np.einsum("ti,ti->i", block, block)
    rms: Floats = largest * np.sqrt(squares / stream.T)
    return rms
