"""What is NN-PA for? Filling in a matrix"""

from olviz.kit.page import Page, Tab
from olviz.views.completion.view import CompletionView

page = Page(
    menu="Matrix completion",
    section="NN-PA",
    about=(
        "NN-PA was invented to fill in a matrix from a few of its entries. It rebuilds each row "
        "as a sum of parts, and since no weight is negative, the parts can be looked at."
    ),
    explained_in="nnpa",
    work="matrix",
    precomputed=True,
    tab_key="topic",
    tabs=[
        Tab(
            "Watch it fill in",
            CompletionView(topic="filling"),
            name="filling",
            panels="matrix,error",
            knobs="C",
        ),
        Tab("Against other methods", CompletionView(topic="methods"), name="methods", knobs="C"),
        Tab("Error against C and λ", CompletionView(topic="tuning"), name="tuning", knobs="C"),
        Tab("Corollary 1's bound", CompletionView(topic="bound"), name="bound", knobs="C"),
    ],
)
