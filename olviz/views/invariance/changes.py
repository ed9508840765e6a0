"""Changes to one feature of a stream, each by the amounts along a slider.

ScInOL is invariant under `Rescale` alone. The others mark the limits of that claim.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from olviz.arrays import Floats, handed_over
from olviz.errors import InputError
from olviz.kit.drawing.names import shortened
from olviz.streams.blocks import table
from olviz.streams.stream import Stream
from olviz.streams.transforms import column_norms

POSITIONS = 61
"""How many amounts a slider has."""


@dataclass(frozen=True)
class Change(ABC):
    """A way to change a stream's features by some amount, and the words for it."""

    feature: int
    """Counted from 0."""
    decades: int = 3
    """Factors run from 10^−decades to 10^decades."""

    title: ClassVar[str]
    """What the change does to learners, in a few words."""
    explanation: ClassVar[str]
    caption: ClassVar[str] = "× «amount»"
    """Markup for the slider's value."""
    name: ClassVar[str] = "factor"
    """What an amount is called."""
    multiplies: ClassVar[bool] = True
    """Whether an amount is a factor."""
    typical: ClassVar[float] = 100.0
    """The amount that a picture opens on."""

    @property
    def amounts(self) -> Floats:
        """Ascending, and rounded to read well. The middle one changes nothing."""
        powers = np.linspace(-self.decades, self.decades, POSITIONS)
        if 2 * self.decades >= POSITIONS - 1:
            powers = powers.round()
        return np.array([float(f"{10.0**power:.1e}") for power in powers])

    @property
    def opening(self) -> int:
        """The slider's position, from 1, at or just past the typical amount."""
        return min(int(np.searchsorted(self.amounts, self.typical)) + 1, POSITIONS)

    @property
    def features(self) -> list[int]:
        """Those that it changes."""
        return [self.feature]

    def subject(self, stream: Stream) -> str:
        """Plain text: the names of those features."""
        return " and ".join(shortened(stream.feature_names[i], 20) for i in self.features)

    def axis(self, stream: Stream) -> str:
        """Plain text for an axis of amounts."""
        return f"factor on {self.subject(stream)}{self.rounds(stream)}"

    def rounds(self, stream: Stream) -> str:
        """Plain text, with a space before it: the rounds that it changes, if not all."""
        return ""

    def apply(self, stream: Stream, amount: float) -> Stream:
        """The changed stream."""
        X = table(stream.T, stream.d, lambda rows: stream.X[rows])
        with np.errstate(all="ignore"):
            self.edit(X, stream, amount)
        return with_features(stream, X)

    @abstractmethod
    def edit(self, X: Floats, stream: Stream, amount: float) -> None:
        """Change X, a copy of the stream's features."""

    @abstractmethod
    def code(self, stream: Stream, amount: float) -> str:
        """`edit` as a line of Python, for a script to take away."""

    def undo(self, w: Floats, stream: Stream, amount: float) -> tuple[Floats, float]:
        """Weights v and an offset c in the original units: w·x′ = v·x + c in the rounds to come."""
        v = w.copy()
        v[self.feature] *= amount
        return v, 0.0


class Rescale(Change):
    """x ↦ ax in every round."""

    title = "A level line means that the unit does not matter"
    explanation = (
        "The slider measures one feature in another unit, as from metres to centimetres. Each of "
        "its positions is a whole new run, with the same learning rates."
    )

    def apply(self, stream: Stream, amount: float) -> Stream:
        factors = np.ones((1, stream.d))
        self.edit(factors, stream, amount)
        return stream.rescaled(factors[0])

    def edit(self, X: Floats, stream: Stream, amount: float) -> None:
        X[:, self.feature] *= amount

    def code(self, stream: Stream, amount: float) -> str:
        return f"X[:, {self.feature}] *= {amount}"


class Midstream(Change):
    """x ↦ ax in the second half of the stream."""

    title = "ScInOL is invariant only to a factor that is there from round 1"
    explanation = (
        "Invariance needs one factor for the whole stream. ScInOL's M, the largest |x| so far, "
        "rises at once to meet larger values, but never comes down to smaller ones."
    )

    def rounds(self, stream: Stream) -> str:
        return f" from round {self.first_round(stream):,}"

    def first_round(self, stream: Stream) -> int:
        return stream.T // 2 + 1

    def edit(self, X: Floats, stream: Stream, amount: float) -> None:
        X[self.first_round(stream) - 1 :, self.feature] *= amount

    def code(self, stream: Stream, amount: float) -> str:
        return f"X[{self.first_round(stream) - 1}:, {self.feature}] *= {amount}"


class Outlier(Change):
    """x ↦ ax in one round: the first, after a tenth of the stream, in which x is not 0."""

    title = "One giant value makes ScInOL's weight for that feature tiny"
    explanation = (
        "One giant value raises ScInOL's M for good. That keeps the feature's weight near 0, for "
        "longer the larger the value, while the others go on learning. A tiny value does not."
    )
    typical = 1000.0

    def rounds(self, stream: Stream) -> str:
        return f" in round {self.only_round(stream):,}"

    def only_round(self, stream: Stream) -> int:
        start = stream.T // 10
        return start + int((stream.X[start:, self.feature] != 0).argmax()) + 1

    def edit(self, X: Floats, stream: Stream, amount: float) -> None:
        X[self.only_round(stream) - 1, self.feature] *= amount

    def code(self, stream: Stream, amount: float) -> str:
        return f"X[{self.only_round(stream) - 1}, {self.feature}] *= {amount}"

    def undo(self, w: Floats, stream: Stream, amount: float) -> tuple[Floats, float]:
        return w, 0.0


class Shift(Change):
    """x ↦ x + b, with b counted in the feature's typical sizes."""

    title = "ScInOL is not invariant to a shift, as from °C to °F"
    explanation = (
        "From °C to °F is a shift as well as a factor. A shift moves the origin, through which "
        "w·x = 0 must pass. It is measured in the feature's root mean square."
    )
    caption = "shifted by «amount»"
    name = "amount"
    multiplies = False
    typical = 2.0

    def axis(self, stream: Stream) -> str:
        return f"shift of {self.subject(stream)}, in multiples of its typical size"

    @property
    def amounts(self) -> Floats:
        return np.linspace(-3, 3, POSITIONS).round(1)

    def edit(self, X: Floats, stream: Stream, amount: float) -> None:
        X[:, self.feature] += amount * typical_sizes(stream)[self.feature]

    def code(self, stream: Stream, amount: float) -> str:
        return f"X[:, {self.feature}] += {amount} * {typical_sizes(stream)[self.feature]}"

    def undo(self, w: Floats, stream: Stream, amount: float) -> tuple[Floats, float]:
        return w, float(w[self.feature] * amount * typical_sizes(stream)[self.feature])


class Rotate(Change):
    """Turn the plane of this feature and its neighbour by an angle in degrees."""

    title = "OGD is invariant to a rotation, and ScInOL is not"
    explanation = (
        "ScInOL keeps separate sums for each feature, and a rotation mixes the features. OGD with "
        "one rate is the opposite: it is invariant to a rotation, but not to a change of unit."
    )
    caption = "rotated «amount»°"
    name = "angle"
    multiplies = False
    typical = 45.0

    def axis(self, stream: Stream) -> str:
        return f"rotation of {self.subject(stream)}, in degrees"

    @property
    def amounts(self) -> Floats:
        return np.linspace(-90, 90, POSITIONS)

    @property
    def features(self) -> list[int]:
        first = max(self.feature - 1, 0)
        return [first, first + 1]

    def edit(self, X: Floats, stream: Stream, amount: float) -> None:
        if stream.d < 2:
            raise InputError("A rotation mixes two features. Choose a stream with at least two.")
        X[:, self.features] = X[:, self.features] @ _rotation(amount).T

    def code(self, stream: Stream, amount: float) -> str:
        return f"X[:, {self.features}] = X[:, {self.features}] @ {_rotation(amount).T.tolist()}"

    def undo(self, w: Floats, stream: Stream, amount: float) -> tuple[Floats, float]:
        v = w.copy()
        v[self.features] = _rotation(amount).T @ w[self.features]
        return v, 0.0


def _rotation(degrees: float) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def typical_sizes(stream: Stream) -> Floats:
    """Each feature's root mean square, or 1 if it is always 0."""
    sizes = column_norms(stream) / np.sqrt(stream.T)
    return np.where(sizes > 0, np.minimum(sizes, stream.magnitudes), 1.0)


def with_features(stream: Stream, X: Floats) -> Stream:
    """X becomes the new stream's own, and is not copied."""
    if not np.isfinite(X).all():
        raise InputError(
            "This change takes a feature past the largest floating-point number (about 1e308). "
            "Use a narrower range, or rescale the stream first."
        )
    return stream.replace(X=handed_over(X), true_weights=None)
