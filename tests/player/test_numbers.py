"""Python and the player write a number in the same way."""

import numpy as np
import pytest

from olviz.player.markup import number
from tests.player.node import numbers as in_the_player

BY_HAND = {
    0.3125: "0.313",
    0.1235: "0.124",
    1.005: "1.01",
    -2.125: "−2.13",
    100.5: "101",
    1234.5: "1,235",
    999.5: "1,000",
    9.995e-5: "0.0001",
    1.125e-9: "1.13e−9",
    9_996_000.0: "1e7",
    1.7976931348623157e308: "1.8e308",
    5e-324: "5e−324",
    -0.0: "0",
}


def test_a_tie_goes_away_from_zero():
    assert list(map(number, BY_HAND)) == list(BY_HAND.values())
    assert in_the_player(list(BY_HAND), 3) == list(BY_HAND.values())


@pytest.mark.parametrize("digits", [1, 2, 3, 4, 6, 7])
def test_both_agree_on_ties_and_on_any_other_number(digits):
    random = np.random.default_rng(digits)
    starts = random.integers(10 ** (digits - 1), 10**digits, 1_000)
    ties = [float(f"{start}5e{random.integers(-14, 6)}") for start in starts]
    others = random.normal(size=1_000) * 10.0 ** random.integers(-9, 12, 1_000)
    values = [*ties, *others.tolist(), *(np.arange(-512, 512) / 64).tolist()]
    assert in_the_player(values, digits) == [number(value, digits) for value in values]


def test_a_tie_survives_single_precision():
    ties = [float(f"0.{start}5") for start in range(100, 1_000)]
    assert in_the_player(np.float32(ties).tolist(), 3) == list(map(number, ties))
