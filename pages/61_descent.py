"""How far should a learner step?"""

from olviz.kit.page import Page, Tab
from olviz.views.descent.view import DescentView

page = Page(
    menu="Gradient descent",
    section="Learn",
    about=(
        "<b>Online gradient descent</b> (OGD) predicts, sees its loss, and steps downhill. The "
        r"learning rate $\eta$ says how far: drag it from crawling to thrashing."
    ),
    explained_in="regret",
    tab_key="topic",
    tabs=[
        Tab(
            "Step by step",
            DescentView(topic="steps"),
            name="steps",
            panels="data,weights,regret",
            knobs="eta,decay",
        ),
        Tab(
            "Which rate?",
            DescentView(topic="rate"),
            name="rate",
            panels="trade,regret",
            knobs="eta,decay",
        ),
        Tab(
            "Follow the leader?",
            DescentView(topic="leader"),
            name="leader",
            panels="weights,regret",
        ),
        Tab(
            "Perceptron and PA",
            DescentView(topic="mistakes"),
            name="mistakes",
            panels="data,rules,mistakes",
            knobs="margin,rule,paint",
        ),
    ],
)
