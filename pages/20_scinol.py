"""How do ScInOL's weights move, and why?"""

from olviz.kit.page import Page, Tab
from olviz.views.scinol.view import ScInOLView

page = Page(
    menu="Weights",
    section="ScInOL",
    about=(
        "<b>Scale-Invariant Online Learning</b> (ScInOL) needs no learning rate, and ignores the "
        "features' units. Its two versions send their weights towards the best ones in hindsight,"
        " at very different speeds."
    ),
    explained_in="scinol",
    tabs=[
        Tab("Weights", ScInOLView(), panels="weights", knobs="epsilon"),
    ],
)
