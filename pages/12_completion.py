"""What is NN-PA for? Filling in a matrix"""

from olviz.kit.context import Context
from olviz.kit.page import Page, Tab
from olviz.views.completion.bound import Bound
from olviz.views.completion.filling import Filling
from olviz.views.completion.methods import Methods
from olviz.views.completion.parts import Parts
from olviz.views.completion.tuning import Tuning

digits = Filling()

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
        Tab("Fill it in", digits, name="filling", knobs="C"),
        Tab("Parts", Parts(), name="parts", knobs="C"),
        Tab("Methods", Methods(), name="methods", knobs="C,penalty"),
        Tab("Which C?", Tuning(), name="tuning", knobs="C"),
        Tab("Bound", Bound(), name="bound", knobs="C"),
    ],
)
