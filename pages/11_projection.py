"""How is one update solved?"""

from olviz.kit.page import Page, Tab
from olviz.views.projection.view import ProjectionView, costs

page = Page(
    menu="One update",
    section="NN-PA",
    about=(
        "One update of <b>Non-Negative Passive-Aggressive</b> learning (NN-PA): the nearest "
        "weights that fit the example, with none below 0. Drag the weights $w$, the example $x$ "
        "or the target $y$."
    ),
    explained_in="nnpa",
    work="numbers",
    constants={"costs": costs},
    tabs=[
        Tab("One update", ProjectionView(), panels="space,f,update", knobs="C,epsilon"),
    ],
)
