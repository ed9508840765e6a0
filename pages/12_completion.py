"""What is NN-PA for? Filling in a matrix"""

from olviz.kit.context import Context
from olviz.kit.page import Page, Tab
from olviz.views.completion.bound import BoundView
from olviz.views.completion.filling import FillingView
from olviz.views.completion.methods import MethodsView
from olviz.views.completion.parts import PartsView
from olviz.views.completion.tuning import TuningView

digits = FillingView()

page = Page(
    menu="Matrix completion",
    section="NN-PA",
    about=(
        "NN-PA was invented to fill in a matrix from a few of its entries. It rebuilds each row "
        "as a sum of parts, and since no weight is negative, the parts can be looked at."
    ),
    explained_in="nnpa",
    work="matrix",
    precomputed=True,
    constants={digits.name_of_C: lambda: digits.C_in_use(Context())},
    tab_key="topic",
    tabs=[
        Tab("Fill it in", digits, name="filling", knobs="C", option="the gaps"),
        Tab("Fill it in", PartsView(), name="parts", knobs="C", option="the parts"),
        Tab("Other methods", MethodsView(), name="methods", knobs="C,penalty"),
        Tab("Which C?", TuningView(), name="tuning", knobs="C"),
        Tab("The bound", BoundView(), name="bound", knobs="C"),
    ],
)
