"""The arithmetic that rules share."""

from math import sqrt

from olviz.arrays import Floats
from olviz.engine.compiled import helper, summing


@summing
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@summing
def absolute_dot(a: Floats, b: Floats) -> float:
    """Σ|a_i b_i|, to which the rounding error of a·b is proportional."""
    total = 0.0
    for i in range(len(a)):
        total += abs(a[i] * b[i])
    return total


@helper
def norm(a: Floats) -> float:
    """‖a‖, without overflow."""
    length = 0.0
    for i in range(len(a)):
        length = hypot(length, a[i])
    return length


@helper
def add(w: Floats, step: float, x: Floats) -> None:
    """w ← w + step·x."""
    for i in range(len(x)):
        w[i] += step * x[i]


@helper
def hypot(a: float, b: float) -> float:
    """√(a² + b²) without overflow."""
    small, large = min(abs(a), abs(b)), max(abs(a), abs(b))
    ratio = divide(small, large)
    return large * sqrt(1.0 + ratio * ratio)


@helper
def divide(a: float, b: float) -> float:
    """a/b, where 0/0 is 0."""
    return a / b if a != 0.0 else 0.0


@helper
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
