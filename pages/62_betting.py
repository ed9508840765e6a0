"""How can a learner do without a rate?"""

from olviz.kit.page import Page, Tab
from olviz.views.betting.game import CoinGame
from olviz.views.betting.scale import LargerX
from olviz.views.betting.target import BetAsWeight

page = Page(
    menu="Coin betting",
    section="Learn",
    about=(
        "A gambler who bets a share of their wealth needs no step size: winnings compound by "
        "themselves. Play against <b>KT</b>, the Krichevsky–Trofimov bettor, and then see its bet "
        "become a weight."
    ),
    explained_in="scinol",
    work="game",
    tab_key="topic",
    tabs=[
        Tab("Play", CoinGame(), name="play", knobs="share"),
        Tab("The bet is a weight", BetAsWeight(), name="target", knobs="distance,eta"),
        Tab("When x exceeds 1", LargerX(), name="scale", knobs="size"),
    ],
)
