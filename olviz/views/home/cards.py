"""The ways from the front page into the others."""

from olviz.kit.drawing.style import BLUE, BOUND_DASH, GOLD, INK, MUTED, RED, TUBE
from olviz.player import markup as m
from olviz.player.scene import Text


def _stroke(path: str, color: str, width: float = 4, dash: str = "none") -> str:
    return f'<path d="{path}" stroke="{color}" stroke-width="{width}" stroke-dasharray="{dash}"/>'


_AXES = _stroke("M6 6v68h68", MUTED, 2)
_STEP = _stroke("M12 60L52 12", TUBE, 12) + _stroke("M72 68L43 40m0 0l3 14m-3-14l14 3", INK)
_WEIGHTS = (
    _AXES + _stroke("M8 44Q26 44 34 26T74 14", RED) + _stroke("M8 44Q28 44 38 56T74 62", GOLD)
)
_UNITS = _stroke("M8 34h24M8 34v-12M20 34v-7M32 34v-12", INK, 3) + _stroke(
    "M8 66h64M8 66v-14M40 66v-9M72 66v-14", BLUE
)
_REGRET = (
    _AXES + _stroke("M9 62Q18 22 74 10", INK, 3, BOUND_DASH) + _stroke("M9 72Q22 52 74 48", INK)
)
_THIS_RUN = (
    "Here «regret», under a bound of «bound». Such bounds grow about like √t. Some streams reach "
    "90% of theirs."
)
_OTHERS = (
    f"{m.link('Read the articles', '/read?article=regret')}, "
    f"{m.link('teach a lesson', '/read')} or {m.link('use your data', '/data')}."
)


def _card(drawing: str, title: str, target: str, words: str) -> str:
    icon = f'<svg viewBox="0 0 80 80" aria-hidden="true" style="width:3.2em">{drawing}</svg>'
    return m.link(f"{icon}<span><b>{title}</b>{words}</span>", target)


def ways_in(*, bounded: bool) -> Text:
    """A card for each of the four subjects. With a bound, Regret's has this round's numbers."""
    regret = _THIS_RUN if bounded else "Each learner under its proven bound."
    cards = [
        _card(
            _STEP,
            "NN-PA",
            "/nnpa",
            "Non-Negative Passive-Aggressive: weights that never go below 0.",
        ),
        _card(
            _WEIGHTS,
            "ScInOL",
            "/scinol",
            "Scale-Invariant Online Learning: weights with no learning rate.",
        ),
        _card(_UNITS, "Scale invariance", "/invariance", "Change a feature's unit."),
        _card(_REGRET, "Regret", "/regret", regret),
    ]
    return Text(f'<div class="ol-cards">{"".join(cards)}</div>{m.paragraph(_OTHERS)}', name="ways")
