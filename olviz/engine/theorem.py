"""A regret bound, applied to one run. Each learner's file states its own."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats, finite_array
from olviz.domains import Domain
from olviz.engine.compiled import accelerated, entry
from olviz.engine.sums import hypot
from olviz.errors import InputError
from olviz.progress import stop_if_abandoned

if TYPE_CHECKING:
    from olviz.engine.trace import Trace

L = TypeVar("L")
Statistics: TypeAlias = dict[str, Floats]
CHUNK_CELLS = 2**15
"""Prefixes are worked through in chunks that stay in the processor's cache."""


@dataclass(frozen=True)
class Assumption:
    """One condition of a theorem, checked on a run."""

    words: str
    holds: bool
    measure: str = ""
    """What was measured to check it, such as "the largest |g|"."""
    value: float = math.nan

    def __str__(self) -> str:
        return f"{self.words} ({self.measure} is {self.value:.6g})" if self.measure else self.words


class Theorem(ABC):
    """A bound on the regret against any fixed u. A run that diverged counts up to that round."""

    names: ClassVar[tuple[str, ...]]
    """Its name, followed by that of its multiclass form if that differs."""
    formula: ClassVar[str]
    typeset: ClassVar[bool] = True
    """Whether the formula is LaTeX. A student's is plain text."""
    convex: ClassVar[bool] = True
    """Whether the bound is convex in u. If not, it must be within each orthant."""

    def __init__(self, trace: "Trace") -> None:
        self.trace = trace
        self.name = self.names[-1 if trace.stream.task == "multiclass" else 0]

    def assumptions(self, u: ArrayLike) -> tuple[Assumption, ...]:
        """What the theorem asks of this run and of u. The bound is proved only if all hold."""
        weights, domain = self._checked(u).ravel(), self.trace.learner.domain
        if domain == Domain():
            return self.conditions(weights)
        miss = 0.0 if domain.contains(weights) else math.dist(weights, domain.project(weights))
        inside = Assumption(domain.words, not miss, "its distance from there" if miss else "", miss)
        return (inside, *self.conditions(weights))

    def conditions(self, u: Floats) -> tuple[Assumption, ...]:
        """The assumptions besides that u, which is flat here, lies in the learner's domain."""
        return ()

    @abstractmethod
    def bound(self, u: ArrayLike) -> Floats:
        """The bound after each round: (T,)."""

    @abstractmethod
    def final(self, u: ArrayLike) -> Floats:
        """The bound after the last round, for many u at once: (…, *weight_shape) to (…)."""

    def terms(self, u: ArrayLike) -> dict[str, Floats]:
        """The last round's bound in named parts, each shaped like u. They add up to `final`."""
        return {}

    def chunks(self) -> Iterator[tuple[slice, Floats]]:
        """Consecutive rows of the stream, with their round numbers."""
        stream, T = self.trace.stream, self.trace.finite_rounds
        step = max(CHUNK_CELLS // (stream.d * stream.K), 1)
        for start in range(0, T, step):
            stop_if_abandoned()
            stop = min(start + step, T)
            yield slice(start, stop), np.arange(start + 1.0, stop + 1.0)[:, None, None]

    def _checked(self, u: ArrayLike, *, many: bool = False) -> Floats:
        weights, shape = finite_array(u, "The comparator"), self.trace.stream.weight_shape
        if (weights.shape[-len(shape) :] if many else weights.shape) != shape:
            raise InputError(f"The comparator must have shape {shape}, not {weights.shape}.")
        return weights


class SumOverFeatures(Theorem, Generic[L]):
    """A bound that sums, over features and classes, a function of u and running statistics.

    Inside it, u is K rows of d, and a statistic is (rounds, K, d) or broadcasts to that.
    """

    def __init__(self, trace: "Trace") -> None:
        super().__init__(trace)
        self.learner: L = trace.learner  # type: ignore[assignment]

    @abstractmethod
    def summands(self, u: Floats, seen: Statistics) -> dict[str, Floats]:
        """The formula, term by term."""

    def statistics(self) -> Iterator[Statistics]:
        """Chunk by chunk: the round t, S = √Σ(gx)², and Ŝ = √(S² + M²) with M = max |x|."""
        stream = self.trace.stream
        M, S = np.zeros(stream.d), np.zeros((stream.K, stream.d))
        accumulate = _accumulate if accelerated() else _accumulate_in_numpy
        for rows, t in self.chunks():
            S_t, S_hat_t = np.empty((2, len(t), *S.shape))
            g = self.trace.gradients[rows].reshape(len(t), -1)
            accumulate(stream.X[rows], g, M, S, S_t, S_hat_t)
            yield {"t": t, "S": S_t, "Ŝ": S_hat_t}

    def with_weight_ranges(self, statistics: Iterator[Statistics]) -> Iterator[Statistics]:
        """Add each weight's lowest and highest value so far."""
        lowest = highest = np.zeros((1, 1, 1))
        for seen in statistics:
            w = self._by_class(self.trace.inspect(seen["t"].ravel(), ["w"])["w"])
            lowest = np.minimum(np.minimum.accumulate(w), lowest[-1])
            highest = np.maximum(np.maximum.accumulate(w), highest[-1])
            yield seen | {"lowest": lowest, "highest": highest}

    def bound(self, u: ArrayLike) -> Floats:
        weights = self._by_class(self._checked(u))
        bound, start = np.full(self.trace.stream.T, np.nan), 0
        with np.errstate(all="ignore"):
            for seen in self.statistics():
                stop = start + len(seen["t"])
                bound[start:stop] = _total(self.summands(weights, seen), weights)
                start = stop
        return bound

    def final(self, u: ArrayLike) -> Floats:
        weights = self._by_class(self._checked(u, many=True))
        with np.errstate(all="ignore"):
            return _total(self.summands(weights, self._last), weights)

    def terms(self, u: ArrayLike) -> dict[str, Floats]:
        weights = self._by_class(self._checked(u))
        with np.errstate(all="ignore"):
            terms = self.summands(weights, self._last)
        return {
            name: np.broadcast_to(term, weights.shape).T.reshape(self.trace.stream.weight_shape)
            for name, term in terms.items()
        }

    @cached_property
    def _last(self) -> dict[str, Floats]:
        with np.errstate(all="ignore"):
            (seen,) = deque(self.statistics(), maxlen=1)
        return {name: values[-1] for name, values in seen.items()}

    def _by_class(self, u: Floats) -> Floats:
        return u[..., None, :] if self.trace.stream.K == 1 else u.swapaxes(-1, -2)


def _total(terms: dict[str, Floats], u: Floats) -> Floats:
    """Add the terms up over classes and features, without spelling out one that is constant."""
    total = np.zeros(())
    for term in terms.values():
        copies = u.shape[-2] * u.shape[-1] / (term.shape[-2] * term.shape[-1])
        total = total + copies * np.einsum("...ki->...", term)
    return total


@entry
def _accumulate(X: Floats, g: Floats, M: Floats, S: Floats, S_t: Floats, S_hat_t: Floats) -> None:
    """Bring M and S up to date over these rounds, and write each round's S and Ŝ."""
    for n in range(len(X)):
        for i in range(len(M)):
            M[i] = max(M[i], abs(X[n, i]))
        for k in range(len(S)):
            for i in range(len(M)):
                S[k, i] = S_t[n, k, i] = hypot(S[k, i], g[n, k] * X[n, i])
            for i in range(len(M)):
                S_hat_t[n, k, i] = hypot(S[k, i], M[i])


def _accumulate_in_numpy(
    X: Floats, g: Floats, M: Floats, S: Floats, S_t: Floats, S_hat_t: Floats
) -> None:
    """The same where nothing is compiled, and loops would be slow."""
    M_t = np.maximum(M, np.maximum.accumulate(np.abs(X)))
    S_t[:] = np.hypot(S, np.hypot.accumulate(g[:, :, None] * X[:, None]))
    S_hat_t[:] = np.hypot(S_t, M_t[:, None])
    M[:], S[:] = M_t[-1], S_t[-1]
