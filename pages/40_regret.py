"""How far is regret from its bound?"""

from olviz.kit.page import Page, Tab
from olviz.views.regret.by_feature import ByFeature
from olviz.views.regret.comparison import ComparedLearners
from olviz.views.regret.log_log import LogLog
from olviz.views.regret.map_of_u import MapOfU
from olviz.views.regret.per_round import RegretPerRound
from olviz.views.regret.total import TotalRegret

knobs = ComparedLearners.knobs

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
    same_frames=True,
    tabs=[
        Tab("Regret", TotalRegret(), name="regret", knobs=knobs),
        Tab("Growth", RegretPerRound(), name="average", knobs=knobs, option="Regret per round"),
        Tab("Growth", LogLog(), name="loglog", knobs=knobs, option="Powers of t (log-log)"),
        Tab("By feature", ByFeature(), name="features", knobs=knobs),
        Tab("Map of u", MapOfU(), name="map", knobs=knobs),
    ],
)
