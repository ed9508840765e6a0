"""How do ScInOL's weights move, and why?"""

from olviz.kit.page import Page, Tab
from olviz.kit.source import StreamSettings
from olviz.views.scinol.bet import Bet
from olviz.views.scinol.weights import Weights

stream = StreamSettings(stream="binary", rounds=1_000, features=2, noise=1.0)

page = Page(
    menu="Weights",
    section="ScInOL",
    about=(
        "<b>Scale-Invariant Online Learning</b> (ScInOL) needs no learning rate, and ignores the "
        "features' units. Each feature has some wealth, and its weight is a bet of a share of it."
    ),
    explained_in="scinol",
    your_turn=["scinol2", "scinol1"],
    same_frames=True,
    tabs=[
        Tab("Weights", Weights(stream=stream), name="weights", knobs="version,epsilon"),
        Tab("One feature's bet", Bet(stream=stream), name="bet", knobs="version,factor"),
    ],
)
