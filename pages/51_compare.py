"""Which learner is best on my table?"""

from olviz import NNPA, ScInOL2
from olviz.kit.page import Page, Tab
from olviz.kit.source import StreamSettings
from olviz.views.compare.errors import HeldOut, InOrder
from olviz.views.compare.paper import PaperTest

stream = StreamSettings(stream="diabetes")
learners = (NNPA(), ScInOL2())

page = Page(
    menu="Compare",
    section="Your data",
    about=(
        "Each learner is scored on rows that it has not learnt yet. The dotted baselines use no "
        "features, so a learner must beat them to be of use. Drop a file on the page to try yours."
    ),
    chooses_stream=True,
    precomputed=True,
    tab_key="test",
    tabs=[
        Tab("Row by row", InOrder(stream=stream, learners=learners), "order", knobs="tune"),
        Tab("Held out", HeldOut(stream=stream, learners=learners), "holdout", knobs="tune,epochs"),
        Tab("As in the paper", PaperTest(stream=StreamSettings(stream="breast_cancer")), "paper"),
    ],
)
