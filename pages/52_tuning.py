"""How much do hyperparameters matter?"""

from olviz.kit.page import Page, Tab
from olviz.views.tuning.view import TuningView

page = Page(
    menu="Tuning",
    section="Your data",
    about=(
        "Most learners have a setting that must suit the data. Each curve is one learner's mean "
        "loss as its setting varies, so a narrow valley means that it is hard to tune."
    ),
    explained_in="scinol",
    precomputed=True,
    tab_key="study",
    tabs=[
        Tab("Loss against the rate", TuningView(study="rates"), name="rates", panels="sweep,runs"),
        Tab(
            "Rates from hindsight",
            TuningView(study="hindsight"),
            name="hindsight",
            panels="rates,runs",
        ),
        Tab("NN-PA over C and ε", TuningView(study="nnpa"), name="nnpa", panels="map,runs"),
    ],
)
