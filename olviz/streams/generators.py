"""Seeded synthetic streams.

The features, the zeros and the noise each have their own source of random numbers, read row by
row. So a longer stream starts with the same rows, and changing the noise leaves X alone.

>>> generate("binary", rounds=500, features=2).true_weights.tolist()
[2.0, -2.0]
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from olviz import limits
from olviz.arrays import Floats, handed_over
from olviz.parameters import Choice, Declared, Integer, Number, parameter
from olviz.streams.blocks import blocks, table
from olviz.streams.stream import MOST_CLASSES, Stream, Task

SEED = Integer(label="seed", low=0, high=2**53)
TOY_SCALES = 2.0 ** np.arange(-10, 11)
"""σ_i = 2^(i − 11) for i = 1, …, 21, as in the ScInOL paper."""
DRIFT_PERIOD = 500

# A source's number is part of its seed: changing one would change the stream behind every link.
_FEATURES, _ZEROS, _NOISE, _OUTLIERS, _SIGNS, _TEST_FEATURES, _TEST_NOISE = range(7)


@dataclass(frozen=True, kw_only=True)
class _Settings(Declared):
    """The checked arguments of `generate`."""

    rounds: int = parameter(1, Integer(label="length of the stream", low=1, high=10**12))
    features: int = parameter(1, Integer(label="number of features", low=1, high=10**12))
    noise: float = parameter(0.0, Number(label="noise level", low=0.0, high=1e6))
    sparsity: float = parameter(0.0, Number(label="share of zeros", low=0.0, high=1.0))
    seed: int = parameter(0, SEED)
    classes: int = parameter(3, Integer(label="number of classes", low=2, high=MOST_CLASSES))

    def source(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([purpose, self.seed])

    def draw(self, *, signed: bool) -> Floats:
        """X from N(0, 1) or U[0, 1], with a share of its values set to zero."""
        limits.check_size(self.rounds, self.features)
        source, zeros = self.source(_FEATURES), self.source(_ZEROS)

        def block(rows: slice) -> Floats:
            shape = (rows.stop - rows.start, self.features)
            X = source.standard_normal(shape) if signed else source.random(shape)
            if self.sparsity:
                X[zeros.random(shape, dtype=np.float32) < self.sparsity] = 0.0
            return X

        return table(self.rounds, self.features, block)

    def weights(self, *leading: float) -> Floats:
        """The given weights, cut or padded with zeros to one per feature."""
        return np.pad(leading, (0, self.features))[: self.features]

    def gaussian_noise(self) -> Floats:
        return self.noise * self.source(_NOISE).standard_normal(self.rounds)


def _logistic_labels(scores: Floats, temperature: float, source: np.random.Generator) -> Floats:
    """±1 with P(y = 1) = sigmoid(score / temperature)."""
    return np.where(scores + temperature * source.logistic(size=len(scores)) >= 0, 1.0, -1.0)


def _nonnegative(settings: _Settings, outliers: float = 0.0) -> Stream:
    X, u = settings.draw(signed=False), settings.weights(1.0, 0.6, 0.3)
    y = np.maximum(X @ u + settings.gaussian_noise(), 0.0)
    y += 10.0 * (settings.source(_OUTLIERS).random(settings.rounds) < outliers)
    return Stream(handed_over(X), y, true_weights=u)


def _signed(settings: _Settings) -> Stream:
    X, u = settings.draw(signed=True), settings.weights(1.0, -0.6, 0.3)
    return Stream(handed_over(X), X @ u + settings.gaussian_noise(), true_weights=u)


def _drift(settings: _Settings) -> Stream:
    X = settings.draw(signed=False)
    near, far = settings.weights(1.0, 0.6, 0.3), settings.weights(0.0, 1.2, 0.0, 0.7)
    share = np.sin(np.pi * np.arange(settings.rounds) / DRIFT_PERIOD) ** 2
    y = (1 - share) * (X @ near) + share * (X @ far) + settings.gaussian_noise()
    return Stream(handed_over(X), np.maximum(y, 0.0))


def _binary(settings: _Settings) -> Stream:
    X = settings.draw(signed=True)
    # ‖u‖² = 8 for every d, so that adding features does not make the labels cleaner.
    u = np.resize([1.0, -1.0], settings.features) * np.sqrt(8 / settings.features)
    y = _logistic_labels(X @ u, settings.noise, settings.source(_NOISE))
    return Stream(handed_over(X), y, "binary", true_weights=u)


def _multiclass(settings: _Settings) -> Stream:
    d, K = settings.features, settings.classes
    limits.CELLS.check(settings.rounds * K, "The table of class scores")
    X = settings.draw(signed=True)
    # In each pair of features the classes point in evenly spaced directions.
    i, k = np.ogrid[:d, :K]
    angle = 2 * np.pi * (1 + i // 2 % (K - 1)) * (k + 0.1) / K
    u = np.cos(angle - i % 2 * np.pi / 2) * np.sqrt(8 / d)
    # Adding Gumbel noise and taking the largest score draws from softmax(score / noise).
    noise, y = settings.source(_NOISE), np.empty(settings.rounds)
    for rows in blocks(settings.rounds, max(d, K)):
        scores = X[rows] @ u
        y[rows] = (scores + noise.gumbel(scale=settings.noise, size=scores.shape)).argmax(axis=1)
    names = [str(label) for label in range(K)]
    return Stream(handed_over(X), y, "multiclass", class_names=names, true_weights=u)


def _toy(settings: _Settings, features: int = _FEATURES, noise: int = _NOISE) -> Stream:
    T, d, source = settings.rounds, len(TOY_SCALES), settings.source(features)
    limits.check_size(T, d)
    X = table(T, d, lambda rows: source.standard_normal((rows.stop - rows.start, d)) * TOY_SCALES)
    u = settings.source(_SIGNS).choice([-1.0, 1.0], d) / TOY_SCALES
    y = _logistic_labels(X @ u, 1.0, settings.source(noise))
    return Stream(handed_over(X), y, "binary", true_weights=u)


@dataclass(frozen=True)
class Generator:
    """A family of synthetic streams."""

    title: str
    description: str
    task: Task
    make: Callable[[_Settings], Stream]
    controls: tuple[str, ...] = ("rounds", "features", "noise", "sparsity", "seed")
    """The arguments of `generate` that have an effect."""


GENERATORS: dict[str, Generator] = {
    "nonnegative": Generator(
        "Non-negative regression",
        "Features between 0 and 1, of which the first three set the target, plus noise.",
        "regression",
        _nonnegative,
    ),
    "signed": Generator(
        "Signed regression",
        "Gaussian features and weights of both signs, with Gaussian noise on the target.",
        "regression",
        _signed,
    ),
    "binary": Generator(
        "Two classes",
        "Gaussian features with labels from a logistic model; no noise makes them separable.",
        "binary",
        _binary,
    ),
    "multiclass": Generator(
        "Several classes",
        "Gaussian features with labels from a softmax model; no noise makes them separable.",
        "multiclass",
        _multiclass,
        ("rounds", "features", "noise", "sparsity", "seed", "classes"),
    ),
    "toy": Generator(
        "The ScInOL paper's 21 scales",
        "Two classes and 21 equally useful features, each twice the size of the one before.",
        "binary",
        _toy,
        ("rounds", "seed"),
    ),
    "drift": Generator(
        "Drifting target",
        f"Non-negative regression whose weights swing away and back every {DRIFT_PERIOD} rounds.",
        "regression",
        _drift,
    ),
    "outliers": Generator(
        "Outliers",
        "Non-negative regression with 10 added to one target in twenty, at random.",
        "regression",
        lambda settings: _nonnegative(settings, outliers=0.05),
    ),
}


def generate(
    name: str,
    *,
    rounds: int = 1_000,
    features: int = 2,
    noise: float = 1.0,
    sparsity: float = 0.0,
    seed: int = 0,
    classes: int = 3,
) -> Stream:
    """Draw a synthetic stream. The same arguments always give the same stream.

    Args:
        name: For regression "nonnegative", "signed", "drift" or "outliers". For classes "binary",
            "multiclass" or "toy", which has the ScInOL paper's 21 scales and takes only `rounds`
            and `seed`.
        rounds: The number of examples, T.
        features: The number of features, d.
        noise: The standard deviation of a target's noise, or the temperature of a label.
        sparsity: The expected share of feature values that are zero, from 0 to 1.
        seed: A whole number that picks the random values.
        classes: The number of classes of "multiclass".

    Returns:
        A `Stream`. Its `true_weights` generated the targets, except in "drift".

    >>> generate("signed", rounds=200, features=3)
    <Stream: 200 rounds, 3 features, regression>
    """
    names = Choice(label="generator", options={key: g.title for key, g in GENERATORS.items()})
    settings = _Settings(
        rounds=rounds, features=features, noise=noise, sparsity=sparsity, seed=seed, classes=classes
    )
    return GENERATORS[names.check("name", name)].make(settings)


def toy_test_examples(*, rounds: int, seed: int) -> Stream:
    """Fresh examples from the same u as the "toy" stream with this seed."""
    return _toy(_Settings(rounds=rounds, seed=seed), _TEST_FEATURES, _TEST_NOISE)
