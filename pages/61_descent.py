"""How far should a learner step?"""

from dataclasses import replace

from olviz.kit.page import Page, Tab
from olviz.kit.source import TWO_CLASSES
from olviz.views.descent.leader import Leader
from olviz.views.descent.mistakes import Mistakes
from olviz.views.descent.rate import Rate
from olviz.views.descent.steps import RoundByRound

stream = replace(TWO_CLASSES, rounds=100)

page = Page(
    menu="Gradient descent",
    section="Learn",
    about=(
        "<b>Online gradient descent</b> (OGD) predicts, sees its loss, and steps downhill. The "
        r"learning rate $\eta$ says how far. Drag it, or drag the star $u$ that OGD is "
        "compared with."
    ),
    explained_in="regret",
    your_turn=["ogd"],
    tab_key="topic",
    tabs=[
        Tab("Steps", RoundByRound(stream=stream), name="steps", knobs="eta"),
        Tab("Which rate?", Rate(stream=stream), name="rate", knobs="eta,decay"),
        Tab("The leader", Leader(), name="leader"),
        Tab("Perceptron", Mistakes(), name="mistakes", knobs="rule,margin"),
    ],
)
