"""What does NN-PA do, round by round?"""

from olviz.kit.page import Page, Tab
from olviz.views.nnpa.cases import Cases
from olviz.views.nnpa.rule import Rule
from olviz.views.nnpa.search import Search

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
        Tab("The three cases", Cases(), "cases", knobs="C,epsilon"),
        Tab("The search", Search(), "search", knobs="C"),
        Tab("The rule", Rule(), "rule", knobs="C"),
    ],
)
