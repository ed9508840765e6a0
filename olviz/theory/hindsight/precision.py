"""The streams whose best weights floating point cannot find, and how to recognise them."""

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.streams.stream import Stream

RANK_TOLERANCE = 1e-13
"""A direction whose singular value is below this share of the largest counts as rounding."""
_EPS = float(np.finfo(float).eps)


def usual_sizes(stream: Stream) -> Floats:
    """Each feature's median non-zero |x| on a random sample, or else its largest, or else 1."""
    rows = np.random.default_rng(0).choice(stream.T, min(stream.T, 1_000), replace=False)
    sizes = np.sort(np.abs(stream.X[rows]), axis=0)
    zeros = (sizes == 0).sum(axis=0)
    medians = sizes[(zeros + len(sizes) - 1) // 2, np.arange(stream.d)]
    return np.where(medians > 0, medians, np.where(stream.magnitudes > 0, stream.magnitudes, 1.0))


def outlying_rounds(stream: Stream) -> Bools:
    """The rounds with a value over 1e8 times its feature's usual size, which hides the others."""
    outlying, limits = np.zeros(stream.T, dtype=bool), 1e8 * usual_sizes(stream)
    for i in np.flatnonzero(stream.magnitudes > limits):
        outlying |= np.abs(stream.X[:, i]) > limits[i]
    return outlying


def needs_more_digits(Z: Floats, basis: Floats, v: Floats) -> bool:
    """Whether features differ only in their last digits, as a time stamp and a constant do.

    Then either the weights `basis @ v` are so large that rounding spoils their predictions, or
    the basis has left out a direction that holds more than rounding would put there.
    """
    weights = basis @ v
    if (_EPS * (np.abs(Z) @ np.abs(weights)) > 1e-6 * (1 + np.abs(Z @ weights))).any():
        return True
    if basis.shape[1] == min(Z.shape):
        return False
    directions = np.linalg.qr(basis, mode="complete").Q[:, basis.shape[1] :]
    kept, left_out = np.linalg.qr(Z @ basis).Q, Z @ directions
    left_out -= kept @ (kept.T @ left_out)  # the directions themselves are rounded
    rounding = _EPS * (np.abs(Z) @ np.abs(directions))
    return bool((np.linalg.norm(left_out, axis=0) > np.linalg.norm(rounding, axis=0) + _EPS).any())
