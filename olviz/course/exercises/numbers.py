"""The given numbers of a problem: calculating with them, and writing them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from olviz.arrays import Floats
from olviz.player.markup import number

Vector: TypeAlias = tuple[float, ...]

TINY = 1e-60
"""Given numbers lie between this and its inverse, so that their products are in range."""


def flushed(values: ArrayLike) -> Floats:
    """With 0 for each speck that a saturated logistic loss leaves in a slope or a weight."""
    return np.where(np.abs(values) > TINY, values, 0.0)


@lru_cache(maxsize=1_024)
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
    if isinstance(values, int | float):
        return _latex_number(values)
    return f"({', '.join(map(_latex_number, values))})"


@lru_cache(maxsize=1_024)
def _latex_number(value: float) -> str:
    text = number(value, 6).replace(",", "").replace("−", "-")
    return re.sub(r"e(-?\d+)", r" \\times 10^{\1}", text)


def set_of(members: Iterable[int]) -> str:
    """Some features' numbers, as Markdown."""
    listed = ", ".join(map(str, members))
    return rf"$\{{{listed}\}}$" if listed else "empty"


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
