"""Do the features' units really not matter?"""

from olviz.kit.page import Page, Tab
from olviz.kit.source import StreamSettings
from olviz.views.invariance.changes import Midstream, Outlier, Rotate, Shift
from olviz.views.invariance.factors import AnyFactors
from olviz.views.invariance.slider import NNPAUnit, Slider
from olviz.views.invariance.standardise import Standardise
from olviz.views.invariance.why import Why

# A slider has a whole run at each of its 61 positions, so the streams are short.
stream = StreamSettings(stream="binary", rounds=300, features=2, noise=1.0)
for_nnpa = StreamSettings(stream="nonnegative", rounds=300, features=2, noise=0.1)
midstream = Slider(stream=stream, change=Midstream)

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
        Tab("One unit", Slider(stream=stream), "unit", knobs="feature"),
        Tab("Any factors", AnyFactors(stream=stream), "factors", knobs="pick,factors"),
        Tab("Why", Why(stream=stream), "why", option="Why the unit cancels"),
        Tab("Why", Standardise(stream=stream), "standardise", option="Why not standardise?"),
        Tab("Limits", Slider(stream=stream, change=Shift), "shift", option="A shift"),
        Tab("Limits", Slider(stream=stream, change=Rotate), "rotation", option="A rotation"),
        Tab("Limits", midstream, "midstream", option="A new unit halfway"),
        Tab("Limits", Slider(stream=stream, change=Outlier), "outlier", option="One giant value"),
        Tab("Limits", NNPAUnit(stream=for_nnpa), "nnpa", option="A unit for NN-PA"),
    ],
)
