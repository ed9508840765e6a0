"""What does NN-PA do, round by round?"""

from olviz.kit.page import Page, Tab
from olviz.kit.source import StreamSettings
from olviz.learners.nnpa import NNPA
from olviz.views.nnpa.rounds import Rounds

rounds = Rounds(
    stream=StreamSettings(rounds=200, features=8, noise=0.3, seed=0),
    learner=NNPA(variant="I", C=0.2, epsilon=0.1),
)

page = Page(
    menu="Round by round",
    section="NN-PA",
    about=(
        "<b>Non-Negative Passive-Aggressive</b> learning (NN-PA) changes its weights as little as"
        " it can to fit each example, and keeps them at 0 or above. Step through the rounds, or "
        "into the search for the step's length."
    ),
    explained_in="nnpa",
    your_turn=["nnpa"],
    same_frames=True,
    tabs=[
        Tab("The three cases", rounds, knobs="C,epsilon"),
        Tab("The search", rounds, "search", panels="ratios,f", knobs="C"),
        Tab("The rule", rounds, "rule", panels="update,weights", knobs="C"),
    ],
)
