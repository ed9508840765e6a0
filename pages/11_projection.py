"""How is one update solved?"""

from olviz.kit.page import Page, Tab
from olviz.views.projection.cost import costs
from olviz.views.projection.formulas import Formulas
from olviz.views.projection.kkt import Conditions
from olviz.views.projection.search import Search
from olviz.views.projection.update import Update

page = Page(
    menu="One update",
    section="NN-PA",
    about=(
        "One update of <b>Non-Negative Passive-Aggressive</b> learning (NN-PA): the nearest "
        "weights that fit the example, with none below 0. Move the target $y$, or type $w$ and $x$ "
        "in Settings. With two weights you can also drag them."
    ),
    explained_in="nnpa",
    your_turn=["nnpa"],
    work="numbers",
    constants={"costs": costs},
    same_frames=True,
    tabs=[
        Tab("Update", Update(), "update", knobs="C,epsilon"),
        Tab("Search", Search(), "search", knobs="solver"),
        Tab("Numbers", Formulas(), "numbers", knobs="C"),
        Tab("KKT", Conditions(), "kkt", knobs="C"),
    ],
)
