"""The numbers and the panels of a game of coin betting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olviz.arrays import Floats
from olviz.kit.drawing.style import BOUND_DASH, DOTTED, FAINT, GREEN, INK, MUTED, RED
from olviz.learners.kt import KT
from olviz.player import markup as m
from olviz.player.marks import Boxes, Curve, Labels, Mark, Segments
from olviz.player.scene import Columns, Scale, Sketch, Text
from olviz.player.typeset import equation, pseudocode
from olviz.views.betting.coins import KT_COLOR

WORDS = {
    "faces": ["Tails", "Heads"],
    "sides": ["on tails", "no stake", "on heads"],
    "leads": ["less than", "about the same as", "more than"],
}
"""What the columns "face", "you_side" and "kt_side", and "lead" pick from."""
_FINE_TICKS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)


def history(coins: Floats, your_shares: Sequence[float], kt_bets: Floats) -> Columns:
    """Columns with a row for the start of the game, and then one for each toss."""
    coin, bet = np.append(0.0, coins), np.append(0.0, kt_bets)
    t, heads = np.arange(len(coin)), np.cumsum(coin > 0)
    best_share = np.cumsum(coin) / np.maximum(t, 1)
    peak = (1 + best_share) ** heads * (1 - best_share) ** (t - heads)
    guarantee = peak / (2 * np.sqrt(np.maximum(t, 1)))
    data = {"t": t, "heads": heads, "face": coin > 0, "peak": peak, "guarantee": guarantee}

    your_share = np.append(0.0, your_shares)
    you, kt = np.cumprod(1 + your_share * coin), 1 + np.cumsum(bet * coin)
    kt_share = bet / np.append(1.0, kt[:-1])
    level = np.isclose(you, kt, rtol=0.01, atol=0)
    data |= {"you": you, "kt": kt, "lead": np.where(level, 1, 1 + np.sign(you - kt))}
    data |= {"kt_bet": bet, "kt_share": kt_share}
    for player, share in (("you", your_share), ("kt", kt_share)):
        gain = share * coin
        own = {"side": 1 + np.sign(share), "stake": np.abs(share), "won": gain > 0}
        own |= {"lost": gain < 0, "after": 1 + gain, "kept": np.minimum(1 + gain, 1)}
        data |= {f"{player}_{name}": column for name, column in own.items()}
    return data


def bets(history: Columns) -> Sketch:
    """KT's bet on each toss as a bar. As a learner, KT has this bet as its weight."""
    t, bet, heads = (history[name][1:] for name in ("t", "kt_bet", "face"))
    bars = Boxes(x=t - 0.4, x2=t + 0.4, y=0, y2=bet, first="at")
    weight = "weight = bet = «kt_bet»"
    marks = [
        replace(bars, y2=np.where(heads, bet, 0), color=KT_COLOR, name="heads: it wins its bet"),
        replace(bars, y2=np.where(heads, 0, bet), color=FAINT, name="tails: it loses it"),
        Labels(x=0, y=bet.max(), text=weight, color=KT_COLOR, anchor="start", dx=16, scale=1.7),
    ]
    x, y = Scale(0, t[-1] + 1, "coin toss"), Scale(0, 1.1 * bet.max(), "bet on heads")
    return Sketch(title="A gambler's bets on a biased coin", x=x, y=y, marks=marks, size=3.6)


def gambler_alone(history: Columns) -> Sketch:
    """KT's wealth, before the visitor has joined in."""
    line = Curve(x=history["t"], y=history["kt"], color=KT_COLOR, width=4, name="has", value="kt")
    return _over_time("Its wealth. Toss to play against it", history, [line])


def both_players(title: str, history: Columns) -> Sketch:
    """Both players' wealth, between that of the best fixed share and KT's guarantee."""
    t, you, kt, peak, least = (history[name] for name in ("t", "you", "kt", "peak", "guarantee"))
    lines = [
        Curve(x=t, y=peak, color=MUTED, dash=DOTTED, name="best fixed share", term="hindsight"),
        Curve(x=t, y=least, color=KT_COLOR, dash=BOUND_DASH, width=2, name="KT's guarantee"),
        Curve(x=t, y=kt, color=KT_COLOR, width=4, name="KT", value="kt", term="KT"),
        Curve(x=t, y=you, color=INK, width=4, name="you", value="you"),
    ]
    return _over_time(title, history, lines)


def _over_time(title: str, history: Columns, lines: Sequence[Curve]) -> Sketch:
    values = np.array([line.y for line in lines]).clip(min=1e-100)
    low, high = values.min(initial=0.2) / 1.5, values.max(initial=5) * 2
    ticks = [(tick, m.number(tick)) for tick in _FINE_TICKS if low <= tick <= high]
    y = Scale(low, high, "wealth (log scale)", log=True, ticks=ticks if high < 300 * low else None)
    x = Scale(0, max(10, history["t"][-1]), "coin toss")
    start = Segments(x=-np.inf, y=1, x2=np.inf, y2=1, color=FAINT, width=1)
    marks = [start, *(replace(line, until="t") for line in lines)]
    return Sketch(title=title, x=x, y=y, marks=marks, size=2.2)


def stakes() -> Sketch:
    """Each player's wealth before the toss as a bar, which gains the stake or loses it."""
    face = Labels(x=0.5, y=2.3, text="«face:faces»", scale=2, when="t")
    players = Scale(-0.6, 1.6, ticks=[(0, "you"), (1, "KT")])
    percents = [(share, m.percent(share)) for share in (0, 1, 2)]
    y = Scale(-0.2, 2.5, "of the wealth before the toss", ticks=percents)
    bars = [*_stake(0, "you", INK), *_stake(1, "kt", KT_COLOR)]
    return Sketch(title="This toss", x=players, y=y, marks=[face, *bars])


def _stake(x: float, player: str, color: str) -> list[Mark]:
    after, kept, won, lost = (f"{player}_{name}" for name in ("after", "kept", "won", "lost"))
    left, right, stake = x - 0.3, x + 0.3, f"«{player}_stake:%»"
    change = Boxes(x=left, x2=right, y=1, y2=after, moves_from=(left, 1, right, 1), outcome=True)
    return [
        Boxes(x=left, x2=right, y=0, y2=kept, moves_from=(left, 0, right, 1), color=color),
        replace(change, color=GREEN, when=won),
        replace(change, color=RED, opacity=0.35, when=lost),
        Labels(x=x, y=after, dy=16, text=f"won {stake}", color=GREEN, when=won, outcome=True),
        Labels(x=x, y=1, dy=16, text=f"lost {stake}", color=RED, when=lost, outcome=True),
        Labels(x=x, y=0, dy=-16, text=f"«{player}_side:sides»", color=color, when="t"),
    ]


def rule() -> Text:
    """KT's rule, this toss's numbers, and the guarantee."""
    numbers = ["«t:int»", "«kt_share»", "«kt_bet»", "«kt»"]
    words = (
        pseudocode((line, "") for line in KT.pseudocode)
        + m.table(["toss t", "share G/t", "bet w", "new wealth"], [numbers])
        + equation(r"\text{KT's wealth} \ge \frac{\text{the best fixed share's}}{2\sqrt t}")
    )
    return Text(words, "KT's rule: here x = 1 and g = −y", name="rule guarantee")
