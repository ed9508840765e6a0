"""Do the features' units really not matter?"""

from olviz.kit.page import Page, Tab
from olviz.views.invariance.view import InvarianceView

page = Page(
    menu="Scale invariance",
    about=(
        "Metres or millimetres: the data is the same, so a learner ought to predict the same. "
        "Drag the slider to change one feature's unit, and see whose loss moves."
    ),
    explained_in="scinol",
    precomputed=True,
    tab_key="mode",
    tabs=[
        Tab("Drag a unit", InvarianceView(mode="unit"), name="unit", panels="loss,model"),
        Tab(
            "Any factors",
            InvarianceView(mode="factors"),
            name="factors",
            panels="differences,verdicts",
        ),
        Tab("Why it holds", InvarianceView(mode="why"), name="why", panels="laws,table"),
        Tab(
            "Limits",
            InvarianceView(mode="shift"),
            name="shift",
            panels="loss,model",
            option="A shift",
        ),
        Tab(
            "Limits",
            InvarianceView(mode="rotation"),
            name="rotation",
            panels="loss,model",
            option="A rotation",
        ),
        Tab(
            "Limits",
            InvarianceView(mode="midstream"),
            name="midstream",
            panels="loss,model",
            option="A new unit mid-stream",
        ),
        Tab(
            "Limits",
            InvarianceView(mode="outlier"),
            name="outlier",
            panels="loss,model",
            option="One giant value",
        ),
        Tab(
            "Limits", InvarianceView(mode="nnpa"), name="nnpa", panels="loss,model", option="NN-PA"
        ),
        Tab(
            "Limits",
            InvarianceView(mode="standardise"),
            name="standardise",
            panels="loss,table",
            option="Just standardise?",
        ),
    ],
)
