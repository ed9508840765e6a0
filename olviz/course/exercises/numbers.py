"""The given numbers of a problem: taking them from a run, calculating with them, writing them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats, Ints
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.player.markup import number

Vector: TypeAlias = tuple[float, ...]

TINY = 1e-60
"""Given numbers lie between this and its inverse, so that their products are in range."""
MOST_FEATURES = 8
"""A problem that is taken from a wider stream keeps only so many."""


def check_round(trace: Trace, t: int) -> None:
    """Raise InputError unless the run has a round t, and has not diverged by then."""
    trace.check_rounds([t])
    if t > trace.finite_rounds:
        raise InputError(f"The run has diverged by round {t:,}. Choose an earlier round.")


def rounded(value: float, digits: int) -> float:
    """A number as the pages show it.

    >>> rounded(0.3125, 3), rounded(-1234.5, 3)
    (0.313, -1235.0)
    """
    if value and not TINY < abs(value) < 1 / TINY:
        raise InputError(
            f"This round has the number {number(value)}, which is too extreme to work with by "
            "hand. Choose another round, or rescale the features."
        )
    return float(number(float(value), digits).replace("−", "-").replace(",", ""))


def flushed(values: ArrayLike) -> Floats:
    """With 0 for each speck that a saturated logistic loss leaves in a slope or a weight."""
    return np.where(np.abs(values) > TINY, values, 0.0)


def all_rounded(values: Iterable[float], digits: int) -> Vector:
    return tuple(rounded(value, digits) for value in values)


def kept_features(w: Floats, x: Floats) -> Ints:
    """All features, or in a wide stream those that add most to the prediction. From 0."""
    return np.sort(np.lexsort((-np.abs(x), -np.abs(w * x)))[:MOST_FEATURES])


def features_note(features: tuple[int, ...]) -> str:
    """What a question adds if it keeps only some features of its stream."""
    if not features:
        return ""
    return (
        "\n\nThe stream is too wide to work by hand, so this is a smaller problem, made from its "
        f"features {', '.join(map(str, features))}. Here they are numbered from 1."
    )


def exact(value: float) -> Fraction:
    """The decimal that a float stands for, so that 0.1 + 0.2 equals 0.3."""
    return Fraction(repr(float(value)))


def dot(w: Iterable[float], x: Iterable[float]) -> float:
    return float(sum(exact(a) * exact(b) for a, b in zip(w, x, strict=True)))


def cancelled(result: ArrayLike, term: ArrayLike) -> Floats:
    """The result of a sum, with 0 where only the rounding error of this term is left."""
    return np.where(np.abs(result) < 1e-10 * np.abs(term), 0.0, result)


def is_short(values: ArrayLike, decimals: int = 2) -> bool:
    """Whether each number ends after so many decimals."""
    return all(abs(value - round(value, decimals)) < 1e-10 for value in np.ravel(values).tolist())


def latex(values: Any) -> str:
    r"""A number, or a vector in brackets, to six digits. A whole number keeps all of its own.

    >>> print(latex((0.5, -2.0)), latex(1.5e-7))
    (0.5, -2) 1.5 \times 10^{-7}
    """
    text = ", ".join(number(float(value), 6).replace(",", "") for value in np.ravel(values))
    text = re.sub(r"e(-?\d+)", r" \\times 10^{\1}", text.replace("−", "-"))
    return f"({text})" if np.ndim(values) else text


def term(value: float) -> str:
    """A number as part of a formula: in brackets, if it has a sign or a power of ten."""
    text = latex(value)
    return text if re.fullmatch(r"[\d.]+", text) else f"({text})"


def equals(values: Any) -> str:
    r"""The end of a calculation.

    >>> print(equals(0.25), equals(1 / 3))
    = 0.25 \approx 0.333333
    """
    whole = all(f"{v:.10g}" == f"{float(f'{v:.6g}'):.10g}" for v in np.ravel(values))
    return f"= {latex(values)}" if whole else rf"\approx {latex(values)}"


def products(w: Iterable[float], x: Iterable[float]) -> str:
    """A dot product, written out."""
    return " + ".join(rf"{term(a)} \times {term(b)}" for a, b in zip(w, x, strict=True)) or "0"
