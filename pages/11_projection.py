"""How is one update solved?"""

from olviz.kit.page import Page, Tab
from olviz.views.projection.cost import SolverCosts, costs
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
        Tab("The update", Update(), knobs="C,epsilon"),
        Tab("The search", Update(), "search", panels="breakpoints,f", knobs="solver"),
        Tab("The numbers", Update(), "numbers", "C", "space,update", option="The formulas"),
        Tab("The numbers", Update(), "kkt", "C", "space,conditions", option="The KKT conditions"),
        Tab("The numbers", Update(), "features", "C", "space,numbers", option="Each feature"),
        Tab("The numbers", Update(), "shortcuts", "C", "space,rules", option="Two shortcuts"),
        Tab("The cost", SolverCosts(), "cost"),
    ],
)
