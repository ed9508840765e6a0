"""Can I break the bound?"""

from olviz.kit.page import Page, Tab
from olviz.views.adversary.play import Adversary

page = Page(
    menu="Adversary",
    section="Regret",
    about=(
        "A bound must hold for every stream, even one chosen to do harm. Here you choose the "
        "stream, round by round, and try to push the learner's regret over its bound."
    ),
    explained_in="regret",
    work="game",
    tabs=[Tab("Play", Adversary(), knobs="learner")],
)
