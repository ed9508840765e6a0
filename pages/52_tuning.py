"""How much does the rate matter?"""

from olviz import OGD, ScInOL2
from olviz.kit.page import Page, Tab
from olviz.kit.source import StreamSettings
from olviz.views.tuning.hindsight import Hindsight
from olviz.views.tuning.nnpa import NNPAMap
from olviz.views.tuning.rates import Rates

stream = StreamSettings(stream="nonnegative", rounds=1_000, features=8, noise=0.1)

page = Page(
    menu="Tuning",
    section="Your data",
    about=(
        "Most learners have a rate that must suit the data. A curve is one learner's mean loss as "
        "its rate varies, so a narrow valley means that it is hard to tune."
    ),
    explained_in="scinol",
    precomputed=True,
    tab_key="study",
    tabs=[
        Tab("One rate", Rates(stream=stream, learners=(OGD(), ScInOL2())), "rates", knobs="unit"),
        Tab("A rate per feature", Hindsight(stream=stream), "hindsight", knobs="stretch"),
        Tab("NN-PA's C and ε", NNPAMap(stream=stream), "nnpa", knobs="measure"),
    ],
)
