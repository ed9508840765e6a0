"""What each colour and dash means. `player/web/palette.css` has the values, light and dark.

A learner has one colour on every page, and nothing else has that colour. Everything else takes
one of six hues, which things share only if they never meet on a screen. A learner's line is
solid, and a bound is dashed.
"""

import zlib
from dataclasses import dataclass

from olviz.engine.custom import CustomLearner
from olviz.engine.learner import Learner
from olviz.player.marks import Symbol
from olviz.registry import LEARNERS

PAPER, WASH, GRID, INK, MUTED, FAINT = (
    f"var(--ol-{name})" for name in ("paper", "wash", "grid", "ink", "muted", "faint")
)
RED, GOLD, BLUE, PURPLE, BROWN, GREEN = HUES = tuple(
    f"var(--ol-{name})" for name in ("red", "gold", "blue", "purple", "brown", "green")
)
"""The hues of whatever is not a learner, in the order in which features take them."""

# NN-PA's update and its search, which share a screen with Lemma 1's cases.
TUBE = GREEN
THETA = PURPLE
PIVOT = INK
SET_G, SET_L, SET_U = GOLD, BROWN, MUTED

BOUND_DASH = "9px,6px"
"""Bounds, and nothing else, are dashed like this."""
DOTTED = "2px,4px"
"""For lines to compare with, such as the comparator's weights."""


@dataclass(frozen=True)
class Style:
    """How a line and its points look."""

    color: str
    dash: str = "solid"
    symbol: Symbol = "circle"


CASES = ("passive", "too low", "too high")
CASE_STYLES = (
    Style(MUTED, symbol="circle"),
    Style(BLUE, symbol="triangle-up"),
    Style(RED, symbol="triangle-down"),
)
"""Lemma 1's three cases. The triangle points the way that the weights move."""

_SYMBOLS: dict[str, Symbol] = {
    "nnpa": "square",
    "scinol1": "diamond",
    "scinol2": "circle",
    "ogd": "triangle-up",
    "adagrad": "triangle-down",
    "adam": "cross",
    "nag": "star",
    "kt": "x",
    "pa": "triangle-down",
    "ftl": "diamond",
    "perceptron": "circle",
}
"""The learners that have a colour under their key in the palette, and the shape of their points."""
_STUDENT_STYLES = (
    Style("var(--ol-own1)", symbol="star"),
    Style("var(--ol-own2)", symbol="cross"),
    Style("var(--ol-own3)", symbol="x"),
)


def learner_style(learner: Learner) -> Style:
    """A learner's look on every page. Students' learners take theirs in the order of loading.

    >>> import olviz
    >>> learner_style(olviz.OGD())
    Style(color='var(--ol-ogd)', dash='solid', symbol='triangle-up')
    """
    key = learner.key
    if key in _SYMBOLS and not isinstance(learner, CustomLearner):
        return Style(f"var(--ol-{key})", symbol=_SYMBOLS[key])
    loaded = [name for name, kind in LEARNERS.items() if issubclass(kind, CustomLearner)]
    place = loaded.index(key) if key in loaded else zlib.crc32(key.encode())
    return _STUDENT_STYLES[place % len(_STUDENT_STYLES)]


def bound_style(learner: Learner) -> Style:
    """The look of a learner's bound: its colour, dashed."""
    return Style(learner_style(learner).color, BOUND_DASH)
