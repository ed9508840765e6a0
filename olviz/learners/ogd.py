"""Online gradient descent, with the bound of the ScInOL paper's Appendix A.

M. Zinkevich. Online Convex Programming and Generalized Infinitesimal Gradient Ascent. ICML 2003.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats, Ints, read_only
from olviz.domains import RADIUS, Ball, Domain
from olviz.engine.learner import LEARNING_RATE, Arrays, Learner
from olviz.engine.sums import dot, norm
from olviz.engine.theorem import Assumption, SumOverFeatures, Theorem
from olviz.errors import InputError
from olviz.parameters import Flag, Numbers, OptionalNumber, parameter
from olviz.streams.stream import Stream, Task


class Rule(NamedTuple):
    w: Floats
    eta: Floats
    """One rate for each feature."""
    decay: bool
    R: float
    """Infinite where there is no ball."""

    def predict(s, x: Floats, t: int) -> float:
        return dot(s.w, x)  # 1

    def update(s, x: Floats, y: float, g: float, t: int) -> None:
        slope = g / sqrt(t) if s.decay else g  # 2
        for i in range(len(x)):
            s.w[i] -= s.eta[i] * (slope * x[i])  # 3
        length = norm(s.w) if np.inf > s.R else 0.0
        if length > s.R:  # 4
            for i in range(len(x)):
                s.w[i] /= length / s.R


class PerFeature(SumOverFeatures["OGD"]):
    def conditions(self, u: Floats) -> tuple[Assumption, ...]:
        eta = self.learner.feature_rates(self.trace.stream.d)
        stuck = float(np.abs(u.reshape(len(eta), -1)[eta == 0]).max(initial=0.0))
        words = "every feature that u uses has a learning rate above 0"
        rated = Assumption(words, stuck == 0, "the largest |u| with a rate of 0", stuck)
        return (rated,) if self.learner.rates else ()


class AppendixA(PerFeature):
    names = ("OGD's bound",)
    formula = r"\sum_i \left[ \frac{u_i^2}{2\eta_i} + \frac{\eta_i S_i^2}{2} \right]"

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        eta, S = self.learner.feature_rates(self.trace.stream.d), seen["S"]
        return {
            "distance: u²/2η": np.where(u == 0, 0.0, u / eta * u / 2),
            "steps: ηS²/2": eta / 2 * S * S,
        }


class Decaying(Theorem):
    """D is the furthest that the weights have been from u."""

    names = ("Decaying OGD's bound",)
    formula = r"\frac{D^2 \sqrt t}{2\eta} + \frac\eta2 \sum_s \frac{\|g_s x_s\|^2}{\sqrt s}"

    def bound(self, u: ArrayLike) -> Floats:
        bound, T = np.full(self.trace.stream.T, np.nan), self.trace.finite_rounds
        distances = np.concatenate(list(self._distances(self._checked(u).reshape(1, -1))))
        bound[:T] = self._bound(np.maximum.accumulate(distances[:, 0]), np.arange(1, T + 1))
        return bound

    def final(self, u: ArrayLike) -> Floats:
        weights, stream = self._checked(u, many=True), self.trace.stream
        parts = self._distances(weights.reshape(-1, stream.d * stream.K))
        D = np.max([part.max(axis=0) for part in parts], axis=0)
        bounds = self._bound(D, np.array(self.trace.finite_rounds))
        return bounds.reshape(weights.shape[: -len(stream.weight_shape)])

    @np.errstate(all="ignore")
    def _bound(self, D: Floats, t: Ints) -> Floats:
        eta = cast("OGD", self.trace.learner).eta
        bound: Floats = D / (2 * eta) * D * np.sqrt(t) + eta / 2 * self._steps[t - 1]
        return bound

    @cached_property
    def _steps(self) -> Floats:
        X, g = self.trace.stream.X, self.trace.gradients.reshape(self.trace.stream.T, -1)
        squares = np.einsum("ti,ti->t", X, X) * np.einsum("tk,tk->t", g, g)
        return np.cumsum(squares / np.sqrt(np.arange(1, len(X) + 1)))

    def _distances(self, U: Floats) -> Iterator[Floats]:
        """‖w − u‖ for some rounds and every u, chunk by chunk."""
        for W in self._kept or self._weights():
            with np.errstate(all="ignore"):
                yield np.column_stack([np.linalg.norm(W - u, axis=1) for u in U])

    def _weights(self) -> Iterator[Floats]:
        for _, t in self.chunks():
            yield self.trace.inspect(t.ravel(), ["w"])["w"].reshape(len(t), -1)

    @cached_property
    def _kept(self) -> list[Floats]:
        """Those of a short run, which a search asks for again and again."""
        stream = self.trace.stream
        return list(self._weights()) if stream.X.size * stream.K <= 10**6 else []


class DecayingPerFeature(PerFeature):
    names = Decaying.names
    formula = (
        r"\sum_i \left[ \frac{D_i^2 \sqrt t}{2\eta_i}"
        r" + \frac{\eta_i}{2} \sum_s \frac{(g_s x_{s,i})^2}{\sqrt s} \right]"
    )

    def statistics(self) -> Iterator[Arrays]:
        def squares() -> Iterator[Arrays]:
            sums = np.zeros((1, 1, 1))
            for rows, t in self.chunks():
                g, x = self.trace.gradients[rows].reshape(len(t), -1, 1), self.trace.stream.X[rows]
                sums = sums[-1] + np.cumsum((g * x[:, None]) ** 2 / np.sqrt(t), axis=0)
                yield {"t": t, "squares": sums}

        return self.with_weight_ranges(squares())

    def summands(self, u: Floats, seen: Arrays) -> Arrays:
        eta = self.learner.feature_rates(self.trace.stream.d)
        D = np.maximum(seen["highest"] - u, u - seen["lowest"])
        return {
            "distance: D²√t/2η": np.where(D == 0, 0.0, D / eta * D / 2) * np.sqrt(seen["t"]),
            "steps: (η/2) Σ (gx)²/√s": eta / 2 * seen["squares"],
        }


@dataclass(frozen=True, kw_only=True)
class OGD(Learner):
    """Online gradient descent: w ← w − ηgx. It learns any task, and has a regret bound.

    Args:
        eta: The learning rate η > 0, or a sequence with one rate for each feature.
        decay: Whether round t uses the rate η/√t.
        rates: A factor on η for each feature. Empty gives them all the same rate.
        radius: If given, the weights are projected into the ball of this radius after each
            step. That needs one rate for all features, and at most two classes.

    >>> from olviz import run
    >>> run(OGD(eta=[0.5, 0.01]), Stream([[1, 100]], [3])).final_weights.tolist()
    [0.5, 1.0]
    >>> run(OGD(eta=1, radius=1), Stream([[3, 4]], [9])).final_weights.tolist()
    [0.6, 0.8]
    """

    key = "ogd"
    title = "OGD"
    family = "Gradient descent"
    tuned = "eta"
    pseudocode = (
        r"receive $x$; predict $\hat y = w \cdot x$",
        r"receive $y$ and the slope $g$; to decay, divide $\eta$ by $\sqrt t$",
        r"$w \gets w - \eta g x$",
        r"if $\|w\| > R$: $w \gets Rw/\|w\|$",
    )

    eta: float = parameter(0.1, LEARNING_RATE)
    decay: bool = parameter(False, Flag(label="decay the rate as 1/√t"))
    rates: tuple[float, ...] = parameter(
        (),
        Numbers(
            label="rate of each feature, times η",
            help="One number for each feature, or none to give them all the same rate.",
            low=0.0,
        ),
    )
    radius: float | None = parameter(
        None,
        OptionalNumber(label=RADIUS.label, help=f"{RADIUS.help} Blank for no ball.", number=RADIUS),
    )

    def __post_init__(self) -> None:
        given: object = self.eta
        if isinstance(given, list | tuple | np.ndarray) and np.size(given) and not len(self.rates):
            object.__setattr__(self, "rates", given)
            object.__setattr__(self, "eta", 1.0)
        super().__post_init__()
        if self.rates and self.radius:
            raise InputError("OGD in a ball has one rate for all features. Give rates or a radius.")

    @property
    def label(self) -> str:
        kinds = {"per feature": self.rates, "decaying": self.decay, "in a ball": self.radius}
        return ", ".join([self.title, *(words for words, chosen in kinds.items() if chosen)])

    @property
    def domain(self) -> Domain:
        return Ball(self.radius) if self.radius else Domain()

    @property
    def theorem(self) -> type[Theorem]:
        if not self.decay:
            return AppendixA
        return DecayingPerFeature if self.rates else Decaying

    def feature_rates(self, d: int) -> Floats:
        return np.array([self.eta * rate for rate in self.rates or (1.0,) * d])

    def learns(self, task: Task) -> bool:
        return not (self.radius and task == "multiclass")

    def refusal(self, stream: Stream) -> str | None:
        if len(self.rates) not in (0, stream.d):
            return (
                f"OGD has {len(self.rates)} learning rates, and the stream has {stream.d} "
                "features. Give one rate, or one for each feature."
            )
        if not self.learns(stream.task):
            return "OGD in a ball learns numbers or two classes. Leave the radius out."
        return super().refusal(stream)

    def rule(self, d: int) -> Rule:
        rates = read_only(self.feature_rates(d))
        return Rule(w=np.zeros(d), eta=rates, decay=self.decay, R=self.radius or np.inf)
