"""Do the published results reproduce?"""

from olviz.kit.page import Page, Tab
from olviz.views.experiments.view import ExperimentsView

page = Page(
    menu="The paper's results",
    section="ScInOL",
    about=(
        "The toy experiment of the ScInOL paper, run afresh: learners with no learning rate "
        "against rivals with nine to choose from. Rings mark the authors' own figures."
    ),
    explained_in="scinol",
    precomputed=True,
    tab_key="experiment",
    tabs=[Tab("Toy", ExperimentsView(), "toy")],
)
