"""What the pictures of coin betting share: tosses as a setting, and the meanings of their words."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.kit import glossary
from olviz.kit.drawing.style import learner_style
from olviz.learners.kt import KT
from olviz.parameters import Spec

MOST_TOSSES = 300
EXAMPLE = "HHHTHHTHHHHTHHHTHHHH"
GLOSSARY = glossary.COMMON | glossary.BETTING | glossary.COINS
KT_COLOR = learner_style(KT()).color


@dataclass(frozen=True, kw_only=True)
class Tosses(Spec[str]):
    """The letters H and T, in either case, with or without anything between them."""

    @property
    def expected(self) -> str:
        return f"at most {MOST_TOSSES} of the letters H and T, such as HHT"

    def convert(self, value: Any) -> str:
        tosses = re.sub(r"[\s,;]", "", value).upper()
        if len(tosses) > MOST_TOSSES or set(tosses) - {"H", "T"}:
            raise ValueError(value)
        return tosses


TOSSES = Tosses(label="tosses, as H and T", main=True)


def coins_of(tosses: str) -> Floats:
    """1 for heads, and −1 for tails.

    >>> coins_of("HT").tolist()
    [1.0, -1.0]
    """
    return np.array([1.0 if toss == "H" else -1.0 for toss in tosses])
