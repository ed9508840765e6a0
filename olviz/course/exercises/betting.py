"""One bet of the Krichevsky–Trofimov rule."""

from dataclasses import dataclass
from random import Random
from typing import Self

from olviz.course.exercises.answers import number
from olviz.course.exercises.numbers import equals, is_short, latex, term
from olviz.course.exercises.problem import PrintedRound, Problem, Step


@dataclass(frozen=True)
class KTBet(Problem):
    """From the earlier tosses and the wealth, find KT's share, its bet and its new wealth."""

    key = "kt"
    title = "A bet on a coin"
    article, section = "scinol", "Bet instead"
    rules = (
        "On toss $t$, KT's share is $G/t$, where $G$ is heads minus tails in the earlier tosses.",
        "Its bet $w$ is that share of its wealth, which gains $w$ on heads and loses $w$ on tails.",
    )

    earlier: str
    """The tosses so far, as letters H and T."""
    wealth: float
    toss: str

    @classmethod
    def draw(cls, random: Random) -> Self:
        earlier = ""
        while earlier.count("H") == earlier.count("T"):
            earlier = "".join(random.choices("HT", k=random.choice([3, 4, 5, 7, 9])))
        wealths = [wealth for wealth in range(2, 25) if is_short(wealth / (len(earlier) + 1))]
        return cls(earlier, float(random.choice(wealths)), random.choice("HT"))

    @property
    def question(self) -> str:
        past = f"the tosses {' '.join(self.earlier)}" if self.earlier else "no tosses yet"
        return (
            f"KT has seen {past} (H is heads, and T is tails). Its wealth is now "
            f"${latex(self.wealth)}$. It bets, and the next toss is {self._side}."
        )

    @property
    def G(self) -> int:
        return self.earlier.count("H") - self.earlier.count("T")

    @property
    def coin(self) -> int:
        return 1 if self.toss == "H" else -1

    @property
    def _side(self) -> str:
        return "heads" if self.toss == "H" else "tails"

    def solve(self) -> list[Step]:
        heads, tails = self.earlier.count("H"), self.earlier.count("T")
        G, t, coin = self.G, heads + tails + 1, self.coin
        played = PrintedRound("kt", {"G": [G], "wealth": [self.wealth]}, [1], g=-coin, t=t)
        share, w, wealth = (played.right[name][0] for name in ("share", "w", "wealth"))
        too_soon = ("That counts the new toss in G, but KT bets before it.", (G + coin) / t)
        return [
            Step(
                "share",
                "What share of its wealth does it bet on heads? A bet on tails is negative.",
                number(share, [*played.slips("share"), too_soon]),
                self.rules[0],
                f"This is toss {t}, so the share is $({heads} - {tails})/{t} {equals(share)}$.",
            ),
            Step(
                "w",
                "What is its bet $w$?",
                number(w, played.slips("w")),
                "Multiply the share by the wealth, and keep the sign.",
                rf"$w = ({G}/{t}) \times {latex(self.wealth)} {equals(w)}$.",
            ),
            Step(
                "wealth",
                "What is its wealth after the toss?",
                number(wealth, played.slips("wealth")),
                "Add $w$ on heads, and subtract it on tails.",
                f"On {self._side} it has ${latex(self.wealth)} {'+' if coin > 0 else '-'} "
                f"{term(w)} {equals(wealth)}$.",
            ),
        ]
