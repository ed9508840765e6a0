"""What does NN-PA do, round by round?"""

from olviz.kit.page import Page, Tab
from olviz.views.nnpa.view import NNPAView

page = Page(
    menu="Round by round",
    section="NN-PA",
    about=(
        "<b>Non-Negative Passive-Aggressive</b> learning (NN-PA) changes its weights as little as"
        " it can to fit each example, and keeps them at 0 or above. Step through the rounds, or "
        "into the search for the step's length."
    ),
    explained_in="nnpa",
    tabs=[
        Tab("The three cases", NNPAView(), panels="cases,weights,update", knobs="C,epsilon"),
    ],
)
