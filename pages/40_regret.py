"""How far is regret from its bound?"""

from olviz.kit.page import Page, Tab
from olviz.views.regret.view import RegretView

page = Page(
    menu="Under its bound",
    section="Regret",
    about=(
        "<b>Regret</b> is how much more a learner has paid than one fixed set of weights. Each "
        "solid curve is a learner's regret, and the dashed one of its colour is the most that its"
        " theorem allows."
    ),
    explained_in="regret",
    tab_key="picture",
    tabs=[
        Tab(
            "Regret",
            RegretView(picture="regret"),
            name="regret",
            panels="picture,theorem",
            knobs="nnpa.C,ogd.eta",
        ),
        Tab(
            "Per round",
            RegretView(picture="average"),
            name="average",
            panels="picture,theorem",
            knobs="nnpa.C,ogd.eta",
        ),
        Tab(
            "Log-log",
            RegretView(picture="loglog"),
            name="loglog",
            panels="picture,theorem",
            knobs="nnpa.C,ogd.eta",
        ),
        Tab(
            "By feature",
            RegretView(picture="features"),
            name="features",
            panels="picture,theorem",
            knobs="nnpa.C,ogd.eta",
        ),
        Tab(
            "Map of u",
            RegretView(picture="map"),
            name="map",
            panels="picture,theorem",
            knobs="nnpa.C,ogd.eta",
        ),
    ],
)
