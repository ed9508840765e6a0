"""How can a learner do without a rate?"""

from olviz.kit.page import Page, Tab
from olviz.views.betting.view import BettingView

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
        Tab(
            "Play",
            BettingView(topic="play"),
            name="play",
            panels="coin,wealth,guarantee",
            knobs="share",
        ),
        Tab(
            "The bet is a weight",
            BettingView(topic="target"),
            name="target",
            panels="approach,arrival",
            knobs="distance,eta",
        ),
        Tab(
            "Take the limit away",
            BettingView(topic="scale"),
            name="scale",
            panels="wealth,stakes",
            knobs="size",
        ),
    ],
)
