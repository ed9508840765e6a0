"""The numbers and the panels of a game of coin betting."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.kit.drawing.style import BOUND_DASH, DOTTED, FAINT, GREEN, INK, MUTED, RED
from olviz.learners.kt import KT
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Points, Segments
from olviz.player.scene import Columns, Scale, Sketch, Text
from olviz.player.typeset import equation, pseudocode
from olviz.views.betting.coins import KT_COLOR

_SHARES = np.linspace(-1, 1, 81)
_FINE_TICKS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)


@np.errstate(all="ignore")
def history(coins: Floats, shares: Sequence[float], kt_run: Trace | None) -> Columns:
    """Columns with a row for the start of the game, and then one for each toss."""
    t, heads = np.arange(len(coins) + 1.0), np.cumsum([0.0, *(coins > 0)])
    best = np.nan_to_num(2 * heads / t - 1)
    peak = (1 + best) ** heads * (1 - best) ** (t - heads)
    floor = peak / (2 * np.sqrt(np.maximum(t, 1)))
    data: dict[str, Any] = {"t": t, "heads": heads, "coin": np.append(0, coins), "best": best}
    data |= {"peak": peak, "floor": floor, "low": floor / 20, "high": 3 * peak}
    data["curve"] = (1 + _SHARES) ** heads[:, None] * (1 - _SHARES) ** (t - heads)[:, None]

    after = kt_run.inspect(t[1:], ["wealth_after"])["wealth_after"] if kt_run else np.empty(0)
    data["kt"], data["you"] = (
        np.append(1.0, after),
        np.cumprod([1.0, *(1 + np.array(shares) * coins)]),
    )
    data["kt_bet"] = np.append(0.0, kt_run.predictions if kt_run else [])
    data["kt_share"] = data["kt_bet"] / np.append(1.0, data["kt"][:-1])
    data["you_share"] = np.array([0.0, *shares])
    level = np.isclose(data["you"], data["kt"], rtol=0.01, atol=0)
    data["lead"] = np.where(level, 1, 1 + np.sign(data["you"] - data["kt"]))
    for player in ("you", "kt"):
        share = data[f"{player}_share"]
        gain = share * data["coin"]
        data[f"{player}_side"], data[f"{player}_result"] = 1 + np.sign(share), 1 + np.sign(gain)
        data[f"{player}_stake"], data[f"{player}_after"] = np.abs(share), 1 + gain
        data[f"{player}_kept"] = np.minimum(1 + gain, 1)
    return data


def bets(history: Columns) -> Sketch:
    """KT's bet on each toss as a bar. As a learner, KT has this bet as its weight."""
    t, bet, coin = (np.asarray(history[name])[1:] for name in ("t", "kt_bet", "coin"))
    bar: Any = {"x": t - 0.4, "x2": t + 0.4, "y": 0, "first": "at"}
    marks = [
        Boxes(**bar, y2=bet * (coin > 0), color=KT_COLOR, name="heads: it wins the bet"),
        Boxes(**bar, y2=bet * (coin < 0), color=FAINT, name="tails: it loses it"),
        Labels(x=0, y=bet.max(), text="weight = bet = «kt_bet»", color=KT_COLOR, anchor="start",
               dx=16, scale=1.7),
    ]  # fmt: skip
    x, y = Scale(0, t[-1] + 1, "toss"), Scale(0, 1.1 * bet.max(), "weight w")
    return Sketch(title="KT learns by betting on a coin", x=x, y=y, marks=marks, size=3.6)


def over_time(history: Columns, title: str, *, bounds: bool) -> Sketch:
    """Both players' wealth. The `bounds` are the best fixed share's, and KT's guarantee."""
    t, you, kt, peak, floor = (history[name] for name in ("t", "you", "kt", "peak", "floor"))
    so_far: Any = {"x": t, "until": "t"}
    around = [
        Curve(
            **so_far, y=peak, color=MUTED, dash=DOTTED, name="best fixed share", term="hindsight"
        ),
        Curve(**so_far, y=floor, color=KT_COLOR, dash=BOUND_DASH, width=2, name="KT's guarantee"),
    ]
    marks = [
        Segments(x=-np.inf, y=1, x2=np.inf, y2=1, color=FAINT, width=1),
        *(around if bounds else ()),
        Curve(**so_far, y=kt, color=KT_COLOR, width=4, name="KT", value="kt", term="KT"),
        Curve(**so_far, y=you, color=INK, width=4, name="you", value="you"),
    ]
    all_values = np.concatenate([you, kt, *([peak, floor] if bounds else []), [0.2, 5]]).clip(
        1e-100
    )
    low, high = all_values.min() / 1.5, all_values.max() * 2
    ticks = [(tick, m.number(tick)) for tick in _FINE_TICKS if low <= tick <= high]
    y = Scale(low, high, "wealth (log scale)", log=True, ticks=ticks if high < 300 * low else None)
    x = Scale(0, max(10, t[-1]), "toss")
    return Sketch(title=title, x=x, y=y, marks=marks, size=2.2)


def stakes() -> Sketch:
    """Each player's wealth before the toss as a bar, to which the stake is added, or not."""
    big: Any = {"x": 0.5, "y": 2.3, "scale": 2}
    marks: list[Mark] = [
        Labels(**big, text="Heads", when="coin=1"),
        Labels(**big, text="Tails", when="t&!coin=1"),
    ]
    for x, player, color in ((0, "you", INK), (1, "kt", KT_COLOR)):
        left, right, after, stake = x - 0.3, x + 0.3, f"{player}_after", f"«{player}_stake:%»"
        won, idle, lost = (f"{player}_result={n}" for n in (2, 1, 0))
        bar: Any = {"x": left, "x2": right}
        growing: Any = {"y2": after, "moves_from": (left, 1, right, 1), "outcome": True}
        shrinking: Any = {"y2": f"{player}_kept", "moves_from": (left, 0, right, 1)}
        above: Any = {"x": x, "dy": 16, "outcome": True}
        below: Any = {"x": x, "y": 0, "dy": -16, "color": color}
        marks += [
            Boxes(**bar, y=0, **shrinking, color=color),
            Boxes(**bar, y=1, **growing, color=GREEN, when=won),
            Boxes(**bar, y=1, **growing, color=RED, opacity=0.35, when=lost),
            Labels(**above, y=after, text=f"won {stake}", color=GREEN, when=won),
            Labels(**above, y=1, text=f"lost {stake}", color=RED, when=lost),
            Labels(**below, text="on heads", when=f"{player}_side=2"),
            Labels(**below, text="on tails", when=f"{player}_side=0"),
            Labels(**below, text="no stake", when=f"t&{idle}"),
        ]
    players = Scale(-0.6, 1.6, ticks=[(0, "you"), (1, "KT")])
    percents = [(share, m.percent(share)) for share in (0, 1, 2)]
    y = Scale(-0.2, 2.5, "of the wealth before the toss", ticks=percents)
    return Sketch(title="This toss", x=players, y=y, marks=marks)


def guarantee() -> Sketch:
    """What each fixed share would have now. KT has at least the most of that, over 2√t."""
    level: Any = {"x": -1, "x2": 1, "color": KT_COLOR}
    marks = [
        Curve(x=_SHARES, y="curve", color=MUTED, name="a fixed share", term="share"),
        Segments(**level, y="kt", y2="kt", width=4, name="KT", term="KT"),
        Segments(**level, y="floor", y2="floor", dash=BOUND_DASH, name="peak ÷ 2√t", term="bound"),
        Points(x="best", y="peak", symbol="star", size=16, when="t"),
        Labels(x="best", y="peak", text="peak «peak», at share «best:2»", dy=20, when="t"),
    ]
    x = Scale(-1, 1, "share on heads, bet every time")
    y = Scale("low", "high", "wealth now", log=True)
    return Sketch(name="guarantee", title="KT's guarantee", x=x, y=y, marks=marks)


def rule() -> Text:
    """KT's rule, this toss's numbers, and the guarantee."""
    numbers = ["«t:int»", "«kt_share»", "«kt_bet»", "«kt»"]
    words = (
        pseudocode((line, "") for line in KT.pseudocode)
        + m.table(["toss t", "share G/t", "bet w", "new wealth"], [numbers])
        + equation(r"\text{KT's wealth} \ge \frac{\text{the best fixed share's}}{2\sqrt t}")
    )
    return Text(words, "KT's rule: here x = 1 and g = −y", name="rule")
