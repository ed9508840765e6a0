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

    stream: Stream
    feature: int
    """Counted from 0."""
    decades: int = 3
    """If the amounts are factors, they run from 10^−decades to 10^decades."""

    title: ClassVar[str]
    """What the change does to learners, in a few words."""
    explanation: ClassVar[str]
    caption: ClassVar[str]
    """Markup for the slider's value."""
    name: ClassVar[str]
    """What an amount is called."""
    axis: ClassVar[str]
    """The label of an axis of amounts, with {} for the features."""
    typical: ClassVar[float]
    """The amount that a picture opens on."""

    @property
    @abstractmethod
    def amounts(self) -> Floats:
        """Ascending, and rounded to read well. The middle one changes nothing."""

    @abstractmethod
    def edit(self, X: Floats, amount: float) -> None:
        """Change X, a copy of the stream's features."""

    @abstractmethod
    def code(self, amount: float) -> str:
        """`edit` as a line of Python, for a script to take away."""

    def undo(self, w: Floats, amount: float) -> tuple[Floats, float]:
        """Weights v and an offset c in the original units: w·x′ = v·x + c in the rounds to come."""
        return w, 0.0

    @property
    def features(self) -> list[int]:
        """Those that it changes."""
        return [self.feature]

    @property
    def subject(self) -> str:
        """Plain text: their names."""
        return " and ".join(shortened(self.stream.feature_names[i], 20) for i in self.features)

    @property
    def rounds(self) -> str:
        """Plain text, with a space before it: the rounds that it changes, if not all."""
        return ""

    def apply(self, amount: float) -> Stream:
        """The changed stream."""
        X = table(self.stream.T, self.stream.d, lambda rows: self.stream.X[rows])
        with np.errstate(all="ignore"):
            self.edit(X, amount)
        return with_features(self.stream, X)


class Multiply(Change):
    """x ↦ ax in the stream's `rows`."""

    caption = "× «amount»"
    name = "factor"
    axis = "factor on {}"
    typical = 100.0

    @property
    def rows(self) -> slice:
        return slice(None)

    @property
    def amounts(self) -> Floats:
        powers = np.linspace(-self.decades, self.decades, POSITIONS)
        if 2 * self.decades >= POSITIONS - 1:
            powers = powers.round()
        return np.array([float(f"{10.0**power:.1e}") for power in powers])

    def edit(self, X: Floats, amount: float) -> None:
        X[self.rows, self.feature] *= amount

    def code(self, amount: float) -> str:
        return f"X[{self.rows.start or ''}:{self.rows.stop or ''}, {self.feature}] *= {amount}"

    def undo(self, w: Floats, amount: float) -> tuple[Floats, float]:
        v = w.copy()
        if self.rows.stop is None:
            v[self.feature] *= amount
        return v, 0.0


class Rescale(Multiply):
    """x ↦ ax in every round."""

    title = "A level line means that the unit does not matter"
    explanation = (
        "The slider measures one feature in another unit, as from metres to centimetres. Each of "
        "its positions is a whole new run, with the same learning rates."
    )

    def apply(self, amount: float) -> Stream:
        """Unlike the others, it refuses a factor under which the feature would lose digits."""
        return self.stream.rescaled(np.where(np.arange(self.stream.d) == self.feature, amount, 1.0))


class RescaleForNNPA(Rescale):
    """The same change, explained for NN-PA."""

    title = "NN-PA moves to the nearest weights, and distance depends on units"
    explanation = f"{title}: a feature in large numbers takes nearly all of each step."


class Midstream(Multiply):
    """x ↦ ax in the second half of the stream."""

    title = "ScInOL is invariant only to a factor that is there from round 1"
    explanation = (
        "Invariance needs one factor for the whole stream. ScInOL's M, the largest |x| so far, "
        "rises at once to meet larger values, but never comes down to smaller ones."
    )

    @property
    def rows(self) -> slice:
        return slice(self.stream.T // 2, None)

    @property
    def rounds(self) -> str:
        return f" from round {self.rows.start + 1:,}"


class Outlier(Multiply):
    """x ↦ ax in one round: the first, after a tenth of the stream, in which x is not 0."""

    title = "One giant value makes ScInOL's weight for that feature tiny"
    explanation = (
        "One giant value raises ScInOL's M for good. That keeps the feature's weight near 0, for "
        "longer the larger the value, while the others go on learning. A tiny value does not."
    )
    typical = 1000.0

    @property
    def rows(self) -> slice:
        tenth = self.stream.T // 10
        row = tenth + int((self.stream.X[tenth:, self.feature] != 0).argmax())
        return slice(row, row + 1)

    @property
    def rounds(self) -> str:
        return f" in round {self.rows.stop:,}"


class Shift(Change):
    """x ↦ x + b, with b counted in the feature's typical sizes."""

    title = "ScInOL is not invariant to a shift, as from °C to °F"
    explanation = (
        "From °C to °F is a shift as well as a factor. A shift moves the origin, through which "
        "w·x = 0 must pass. It is measured in the feature's root mean square."
    )
    caption = "shifted by «amount»"
    name = "amount"
    axis = "shift of {}, in multiples of its typical size"
    typical = 2.0

    @property
    def amounts(self) -> Floats:
        return np.linspace(-3, 3, POSITIONS).round(1)

    def edit(self, X: Floats, amount: float) -> None:
        X[:, self.feature] += amount * typical_sizes(self.stream)[self.feature]

    def code(self, amount: float) -> str:
        return f"X[:, {self.feature}] += {amount} * {typical_sizes(self.stream)[self.feature]}"

    def undo(self, w: Floats, amount: float) -> tuple[Floats, float]:
        return w, float(w[self.feature] * amount * typical_sizes(self.stream)[self.feature])


class Rotate(Change):
    """Turn the plane of this feature and its neighbour by an angle in degrees."""

    title = "OGD is invariant to a rotation, and ScInOL is not"
    explanation = (
        "ScInOL keeps separate sums for each feature, and a rotation mixes the features. OGD with "
        "one rate is the opposite: it is invariant to a rotation, but not to a change of unit."
    )
    caption = "rotated «amount»°"
    name = "angle"
    axis = "rotation of {}, in degrees"
    typical = 45.0

    @property
    def amounts(self) -> Floats:
        return np.linspace(-90, 90, POSITIONS)

    @property
    def features(self) -> list[int]:
        if self.stream.d < 2:
            raise InputError("A rotation mixes two features. Choose a stream with at least two.")
        first = max(self.feature - 1, 0)
        return [first, first + 1]

    def edit(self, X: Floats, amount: float) -> None:
        X[:, self.features] = X[:, self.features] @ _rotation(amount).T

    def code(self, amount: float) -> str:
        return f"X[:, {self.features}] = X[:, {self.features}] @ {_rotation(amount).T.tolist()}"

    def undo(self, w: Floats, amount: float) -> tuple[Floats, float]:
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
    """The stream with other features. X becomes its own, and is not copied."""
    if not np.isfinite(X).all():
        raise InputError(
            "This change takes a feature past the largest floating-point number (about 1e308). "
            "Use a narrower range, or rescale the stream first."
        )
    return stream.replace(X=handed_over(X), true_weights=None)
