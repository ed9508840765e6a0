"""Do the published results reproduce?"""

from olviz.experiments.rate_grid import LINEUP
from olviz.kit.page import Page, Tab
from olviz.views.experiments.toy import Toy

page = Page(
    menu="The paper's results",
    section="ScInOL",
    about=(
        "The toy experiment of the ScInOL paper, run afresh: learners with no learning rate "
        "against rivals with nine to choose from. Rings mark the authors' own figures."
    ),
    explained_in="scinol",
    precomputed=True,
    same_frames=True,
    tab_key="experiment",
    tabs=[
        Tab("Against its best rival", Toy(), "toy"),
        Tab("All six learners", Toy(learners=LINEUP), "all"),
    ],
)
